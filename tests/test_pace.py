"""Each assignment has a core of 90 minutes, times its parts, and keeps what was released."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest
from pace import FURTHER, SOURCE, sections

import course_lib.edition

NAMES = sorted(path.name for path in SOURCE.iterdir())
FIRST = ZipFile(Path(course_lib.edition.__file__).parent / "bases" / "en.zip")
each = pytest.mark.parametrize("name", NAMES)


def cells(name, first=False):
    """By id, as they are now or as version 0.1.0 had them."""
    path = f"source/{name}/{name}.ipynb"
    content = FIRST.read(path) if first else (SOURCE.parent / path).read_bytes()
    return {cell["id"]: cell for cell in json.loads(content)["cells"]}


def tags(cell):
    return cell["metadata"].get("nbgrader", {})


@each
def test_a_core_takes_90_minutes_and_2000_words_at_most(name):
    core = [one for one in sections(name) if one.is_core]
    assert sum(one.minutes for one in core) <= 90
    assert sum(one.stated or round(one.minutes) for one in core) <= 90
    assert sum(one.words for one in core) <= 2000


@each
def test_going_further_comes_last_and_is_short(name):
    (further,) = [one for one in sections(name) if not one.is_core]
    assert further.heading.startswith(FURTHER)
    assert further.minutes <= 50 and further.words <= 1100


@each
def test_each_section_says_how_long_it_takes(name):
    _, *headed = sections(name)
    assert [one.heading for one in headed if abs((one.stated or -9) - one.minutes) > 2.5] == []


@each
def test_the_opening_gives_the_points_of_the_whole_and_of_the_core(name):
    found = sections(name)
    numbers = re.findall(r"\d+(?:\.\d+)?", "".join(cells(name)["title"]["source"]))
    assert f"{sum(one.points for one in found):g}" in numbers
    assert f"{sum(one.points for one in found if one.is_core):g}" in numbers


@each
def test_every_cell_of_the_first_release_keeps_its_id_its_kind_and_its_points(name):
    def kind(cell):
        fields = ("grade_id", "grade", "solution", "points")
        return cell["cell_type"], *(tags(cell).get(field) or None for field in fields)

    now, first = cells(name), cells(name, first=True)
    assert {id: kind(now[id]) for id in first if id in now} == {
        id: kind(cell) for id, cell in first.items()
    }


@each
def test_there_is_no_more_to_mark_by_hand(name):
    def written(cells):
        return {id for id, one in cells.items() if tags(one).get("grade") and tags(one)["solution"]}

    assert written(cells(name)) == written(cells(name, first=True))
