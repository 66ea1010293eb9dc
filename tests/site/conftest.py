import pytest
from site_courses import empty_course


@pytest.fixture
def own(tmp_path):
    return empty_course(tmp_path / "course")
