"""Right answers in any style get full marks, and wrong ones that nobody listed do not."""

import runpy
from functools import cache
from pathlib import Path

import pytest

from course_lib.authoring.freeze import freeze, public_part
from course_lib.authoring.source import Source
from course_lib.folder import Course
from course_lib.kit.calls import Namespace
from course_lib.kit.explain import explain
from course_lib.kit.verdict import State, judge

COURSE = Course(Path(__file__).parents[1])
SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 7))]
ANSWERS = {path.stem: runpy.run_path(path) for path in Path(__file__).parent.glob("answers/*.py")}


@cache
def frozen(assignment, seed):
    return freeze(COURSE, Source(COURSE, assignment), seed)


def verdicts(assignment, seed, kind, public=False):
    exercises = frozen(assignment, seed)
    exercises = public_part(exercises) if public else exercises
    instructor = Source(COURSE, assignment).code_for(["np", *exercises])
    for name, sources in ANSWERS[assignment][kind].items():
        for source in sources:
            names = {}
            exec(instructor, names)
            exec(source, names)
            yield source, judge(exercises[name], Namespace(names))


@pytest.mark.parametrize("assignment", COURSE.assignments())
def test_every_scored_function_has_answers_of_both_kinds(assignment):
    functions = {n for n, e in frozen(assignment, 1).items() if e.points and hasattr(e, "cases")}
    assert functions <= ANSWERS[assignment]["RIGHT"].keys()
    assert functions <= ANSWERS[assignment]["WRONG"].keys()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("assignment", COURSE.assignments())
def test_right_answers_get_full_marks(assignment, seed):
    for source, verdict in verdicts(assignment, seed, "RIGHT"):
        assert verdict.share == 1, f"{source}\n{explain(verdict).text()}"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("assignment", COURSE.assignments())
def test_wrong_answers_lose_points(assignment, seed):
    for source, verdict in verdicts(assignment, seed, "WRONG"):
        assert verdict.share < 1, source
        assert explain(verdict).html()


@pytest.mark.parametrize("assignment", COURSE.assignments())
def test_the_self_check_accepts_right_answers(assignment):
    for source, verdict in verdicts(assignment, 1, "RIGHT", public=True):
        assert verdict.state is State.RIGHT, source
