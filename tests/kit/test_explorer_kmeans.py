"""The explorer of k-means: its steps, what the lesson says of it, a student's functions."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_lib.kit.explorers.kmeans import MOST_CENTRES, POINTS, SIZE, START, explore_kmeans
from course_lib.reference.clustering import assign, inertia, kmeans, move_centres

PLANE = "The plane: place a centre"


def press(explorer, *labels):
    for label in labels:
        explorer.controls[label].click()


def started(preset, start, *functions):
    explorer = explore_kmeans(*functions)
    with explorer.together():
        explorer.controls["Points"].value = preset
        press(explorer, "Remove all centres")
        for centre in start:
            explorer.controls[PLANE].click(*centre)
    return explorer


def crosses(explorer):
    lines = explorer.figure.axes[0].lines
    return np.concatenate([line.get_xydata() for line in lines if line.get_marker() == "X"])


def shown_inertia(explorer):
    return float(re.search(r"Inertia: (\d+\.\d)", explorer.text)[1])


def test_each_step_is_the_references_and_can_be_undone():
    explorer, data, centres = explore_kmeans(), POINTS["clouds"], np.array(START)
    for step in range(1, 8):
        press(explorer, "Step")
        if step % 2:
            assignments = assign(data, centres)
        else:
            centres = move_centres(data, assignments, centres)
        assert_allclose(crosses(explorer), centres)
        assert shown_inertia(explorer) == round(inertia(data, assignments, centres), 1)
    assert "Finished" in explorer.text
    press(explorer, "Back", "Back")
    assert "Step 5, assign: 3 points change cluster" in explorer.text
    press(explorer, "Rewind")
    assert_allclose(crosses(explorer), START)


@pytest.mark.slow
@pytest.mark.parametrize("functions", [(), (assign, move_centres)], ids=["lesson", "lab"])
@pytest.mark.parametrize(
    ("preset", "start", "said"),
    [
        ("clouds", [(2, 4), (2, 6), (8, 5)], 345),
        ("bands", [(5, 4), (5, 6)], 612),
        ("bands", [(2, 5), (8, 5)], 259),
        ("clouds", [(2, 5), (7.5, 7.5), (7.5, 2.5), (0.5, 0.5)], 82),  # The last stays empty.
    ],
)
def test_the_suggested_starts_end_as_the_notebooks_say(preset, start, said, functions):
    explorer = started(preset, start, *functions)
    press(explorer, "To the end")
    assert round(shown_inertia(explorer)) == said
    assert_allclose(crosses(explorer), kmeans(POINTS[preset], np.array(start), 99)[0])


def test_a_click_adds_a_centre_and_rewinds_until_there_is_no_room():
    explorer = explore_kmeans()
    press(explorer, "To the end")
    explorer.controls[PLANE].click(9, 5)
    assert_allclose(crosses(explorer), [*START, (9, 5)])
    for place in range(3):
        explorer.controls[PLANE].click(place, 1)
    assert "room for 6" in explorer.problem
    assert len(crosses(explorer)) == MOST_CENTRES


def test_no_centre_then_random_ones():
    explorer = started("even", [])
    press(explorer, "Step")
    assert "at least one centre" in explorer.text
    press(explorer, "Random centres")
    assert [centre in POINTS["even"].tolist() for centre in crosses(explorer).tolist()] == [1] * 3


def test_random_centres_do_not_lose_those_that_were_placed():
    explorer = started("clouds", [(1, 2), (3, 4)])
    explorer.controls["Points"].value = "bands"
    press(explorer, "Random centres", "Back to my centres")
    assert_allclose(crosses(explorer), [(1, 2), (3, 4)])


def test_every_point_is_in_view():
    assert all(((points > 0) & (points < SIZE)).all() for points in POINTS.values())


def unwritten(*arguments):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("functions", "message"),
    [
        ((unwritten, unwritten), "assign is not written yet"),
        ((assign, unwritten), "move_centres is not written yet"),
        ((lambda x, c: assign(x, c) + 1, move_centres), "whole numbers from 0 to 2"),
        ((lambda x, c: assign(c, x), move_centres), "shape (75,)"),
        ((assign, lambda x, a, c: c * np.nan), "nan"),
    ],
)
def test_a_faulty_function_gives_a_message(functions, message):
    explorer = explore_kmeans(*functions)
    press(explorer, "Step")
    assert message in explorer.problem


def test_a_run_that_never_settles_is_stopped():
    explorer = explore_kmeans(assign, lambda x, a, c: np.roll(c, 1, axis=0))
    press(explorer, "To the end")
    assert "limit of 30 moves" in explorer.text
