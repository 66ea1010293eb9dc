"""`release/` is what `course release` would write today."""

import nbformat
import pytest
from environments import CHECKOUT

from course_lib.authoring.check import prove, trusted_launcher
from course_lib.authoring.definitions import load_definitions
from course_lib.authoring.script import script_of
from course_lib.edition.init import init_course
from course_lib.files import files_in
from course_lib.folder import Course
from course_lib.kit import cases
from course_lib.kit.differences import compare
from course_lib.kit.place import RECORDED_FILE
from course_lib.kit.replays import recorded_in

HERE = Course(CHECKOUT)


@pytest.fixture(scope="module")
def twin(tmp_path_factory):
    course = init_course(tmp_path_factory.mktemp("fresh") / "course")
    with trusted_launcher(course) as launcher:
        yield course, launcher


def fields(value):
    """Records as dictionaries. The last digit of a float depends on the processor."""
    if hasattr(value, "__dataclass_fields__"):
        value = {name: getattr(value, name) for name in value.__dataclass_fields__}
    if isinstance(value, dict):
        return {key: fields(part) for key, part in value.items()}
    return dict(enumerate(map(fields, value))) if isinstance(value, list | tuple) else value


@pytest.mark.parametrize("name", HERE.assignments())
def test_the_assignment_passes_its_check_and_its_release_is_fresh(twin, name):
    proved, folder = prove(twin[0], name, twin[1]), HERE.release / name
    advice = f"run: course release {name}"
    script = script_of(proved.source, load_definitions(twin[0], name), "en")
    written = {f"{name}.ipynb", "checks.json", *[RECORDED_FILE] * bool(script.recaps)}
    assert files_in(folder).keys() == {*written, *proved.files}, advice
    if script.recaps:
        recorded = recorded_in(folder)
        assert (recorded.inputs, recorded.omissions) == (script.digest(proved.source), []), advice
    assert nbformat.read(folder / f"{name}.ipynb", 4) == proved.released[name], advice
    stored = fields(cases.load(folder / "checks.json"))
    assert compare(stored, fields(proved.public), 1e-11) is None, advice


def test_nothing_else_is_released():
    assert sorted(path.name for path in HERE.release.iterdir()) == HERE.assignments()
