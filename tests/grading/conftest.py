import pytest
from courses import copy_of, released

from course_lib.demo.students import Simulator


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    return released(tmp_path_factory.mktemp("template") / "course", "losses", "entropy")


@pytest.fixture(scope="session")
def simulator(template):
    return Simulator(template, "losses")


@pytest.fixture
def course(template, tmp_path):
    return copy_of(template, tmp_path / "course")
