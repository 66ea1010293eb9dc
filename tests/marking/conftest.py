import pytest
from courses import copy_of
from marking_class import graded_class


@pytest.fixture(scope="session")
def graded(template, simulator, tmp_path_factory):
    return graded_class(template, simulator, tmp_path_factory.mktemp("marking") / "course")


@pytest.fixture
def course(graded, tmp_path):
    return copy_of(graded, tmp_path / "course")
