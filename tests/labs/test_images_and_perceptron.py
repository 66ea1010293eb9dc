"""The answer keys of the first two labs are true, and `one_or_eight` is marked as it is checked."""

from itertools import permutations

import numpy as np
import pytest
from whole_runs import REPOSITORY

from course_lib.authoring.definitions import load_definitions
from course_lib.authoring.freeze import freeze, public_part
from course_lib.authoring.source import Source
from course_lib.folder import Course
from course_lib.kit.calls import Namespace
from course_lib.kit.cases import Quiz
from course_lib.kit.data import load_training
from course_lib.kit.verdict import State, judge
from course_lib.reference import images, perceptron

COURSE = Course(REPOSITORY)
CORNERS = np.array([[1.0, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]])
AND = np.array([-1, -1, -1, 1])
XNOR = np.array([1, -1, -1, 1])


def keys(assignment):
    quizzes = [d for d in load_definitions(COURSE, assignment).values() if isinstance(d, Quiz)]
    return {item.name: item.answer for quiz in quizzes for item in quiz.items}


def test_the_keys_on_images_are_what_the_data_shows():
    digits, labels = load_training()
    first = digits[0]
    lit = [images.binarize(first, threshold).sum() for threshold in (0, 127, 255)]
    more, more_labels = load_training(5000)
    ones, eights = (
        [images.max_lit_per_row(image) for image in images.binarize(more[more_labels == d], 127)]
        for d in (1, 8)
    )
    assert keys("tp1-images") == {
        "image_count": len(digits),
        "pixels_per_image": first.size,
        "last_label": labels[-1],
        "pixel_value": first[10, 13],
        "first_row_with_ink": np.flatnonzero(images.row_extrema(first)[1])[0],
        "last_column_with_ink": np.flatnonzero(images.column_extrema(first)[1])[-1],
        "when_threshold_rises": "b" if lit[0] > lit[1] > lit[2] else "a",
        "lit_at_255": lit[2],
        "commonest_for_ones": np.bincount(ones).argmax(),
        "a_cut_can_be_perfect": not set(ones) & set(eights),
    }


def why_no_line_shows(w):
    if not w[1:].any():
        return "c" if w[0] else "b"
    frame = [w @ [1, x1, x2] for x1 in (-1, 2) for x2 in (-1, 2)]
    return "a" if len(set(np.sign(frame))) == 1 else "it shows"


def test_the_keys_on_the_perceptron_are_what_the_runs_show():
    w = np.array([1, -1, 1])
    by_hand = {"a": ([1, 2, 3], -1), "b": ([1, 3, 1], -1), "c": ([1, 3, 2], 1)}
    starts = {"a": [3.5, -1.5, 10], "b": [0, 0, 0], "c": [-4, 1, 1]}
    runs = {name: perceptron.train(np.array(s), CORNERS, AND, 1, 50) for name, s in starts.items()}
    history = [np.zeros(3)]
    for x, y in list(zip(CORNERS, AND, strict=True)) * 4:
        if perceptron.margin(history[-1], x, y) <= 0:
            history.append(perceptron.update(history[-1], x, y, 1))
    rng = np.random.default_rng(1234)
    random_runs = [perceptron.train(rng.random(3), CORNERS, AND, 1, 50)[1] for _ in range(1000)]
    stuck, updates = perceptron.train(np.array(starts["a"]), CORNERS, XNOR, 1, 30)
    after, count = perceptron.epoch(stuck, CORNERS, XNOR, 1)
    assert keys("tp2-perceptron") == {
        "score_of_a": w @ by_hand["a"][0],
        **{
            f"after_{name}": perceptron.update(w, np.array(x), y, 0.5).tolist()
            for name, (x, y) in by_hand.items()
        },
        **{f"epochs_from_{name}": np.count_nonzero(run[1]) for name, run in runs.items()},
        "same_line_from_every_start": np.linalg.matrix_rank([r[0] for r in runs.values()]) == 1,
        "why_order_matters": "c",  # the next test rules out the others
        "reason_at_update_1": why_no_line_shows(history[1]),
        "reason_at_update_7": why_no_line_shows(history[7]),
        "starts_that_fail": sum(0 not in run for run in random_runs),
        "most_epochs": max(map(np.count_nonzero, random_runs)),
        "updates_in_last_epoch": updates[29],
        "same_weights_prove_convergence": not (np.array_equal(after, stuck) and count),
    }


def test_the_order_changes_the_updates_although_every_run_converges_on_whole_numbers():
    orders = np.array(list(permutations(range(4))))
    totals = perceptron.updates_by_order(np.zeros(3), CORNERS, AND, 1, 50, orders)
    runs = [perceptron.train(np.zeros(3), CORNERS[order], AND[order], 1, 50) for order in orders]
    assert totals[0] == 18 and set(totals) == {18, 20, 22}
    assert all(updates[-1] == 0 and not np.any(w % 1) for w, updates in runs)


@pytest.fixture(scope="module")
def verdicts():
    """What the self-check and the grader each make of a rule."""
    frozen = freeze(COURSE, Source(COURSE, "tp1-images"), seed=1)
    exercises = public_part(frozen)["one_or_eight"], frozen["one_or_eight"]
    return lambda rule: [judge(e, Namespace({"one_or_eight": rule})) for e in exercises]


@pytest.mark.slow
@pytest.mark.parametrize(("errors", "passes"), [(0, True), (210, True), (211, False)])
def test_one_image_tips_the_self_check_and_the_mark_together(verdicts, errors, passes):
    public = next(load_definitions(COURSE, "tp1-images")["one_or_eight"].cases(None))
    answers = public.expect.labels.copy()
    answers[np.flatnonzero(answers == 8)[:errors]] = 1  # some ones look exactly alike
    table = dict(zip((image.tobytes() for image in public.arguments[0]), answers, strict=True))

    checked, graded = verdicts(lambda binary: table[binary.tobytes()])

    assert (checked.state is State.RIGHT, graded.share) == (passes, float(passes))
