import pytest
from student import Student, committed_course

from course_lib.work import finding, preparing


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """No result here may depend on the machine's load."""
    monkeypatch.setattr(preparing, "_SURVEY_SECONDS", 120)
    monkeypatch.setattr(finding, "_SECONDS", 120)


@pytest.fixture
def course(tmp_path):
    return committed_course(tmp_path / "ml")


@pytest.fixture
def ada(tmp_path):
    return Student(tmp_path / "ada")
