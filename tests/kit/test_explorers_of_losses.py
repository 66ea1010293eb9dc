"""The explorers of lessons 1 to 4: their figures, their extremes, and a student's functions."""

import gc
import itertools
import random
import re
import tracemalloc

import ipywidgets as widgets
import matplotlib.pyplot as plt
import pytest

from course_lib.kit.explorers import frame
from course_lib.kit.explorers.cross_entropy import explore_cross_entropy
from course_lib.kit.explorers.dice import explore_dice
from course_lib.kit.explorers.entropy import explore_entropy
from course_lib.kit.explorers.floats import explore_floats
from course_lib.kit.explorers.frame import Explorer
from course_lib.kit.explorers.mse import explore_mse
from course_lib.kit.explorers.softmax import explore_softmax
from course_lib.reference import information, losses

RIGHT = {
    explore_mse: [losses.mse],
    explore_dice: [losses.dice],
    explore_softmax: [losses.softmax],
    explore_entropy: [information.entropy],
    explore_cross_entropy: [information.cross_entropy],
    explore_floats: [information.stable_softmax, information.log_softmax],
}
each_explorer = pytest.mark.parametrize("explore", RIGHT)


@pytest.fixture
def unpainted(monkeypatch):
    """Skip the pixels, where only the read-out matters."""
    monkeypatch.setattr(Explorer, "_paint", lambda self: None)
    monkeypatch.setattr(frame, "packed", lambda png: "")


def settings_of(explorer):
    """The values that each control can take."""
    values = {}
    for label, control in explorer.controls.items():
        if hasattr(control, "options"):
            values[label] = [value for _, value in control.options]
        elif hasattr(control, "step"):
            count = round((control.max - control.min) / control.step)
            values[label] = [control.min + i * control.step for i in range(count + 1)]
    return values


def corners(explorer):
    values = settings_of(explorer)
    for corner in itertools.product(*[(each[0], each[-1]) for each in values.values()]):
        yield dict(zip(values, corner, strict=True))


def anywhere(explorer, count):
    rng, values = random.Random(0), settings_of(explorer)
    return [{label: rng.choice(each) for label, each in values.items()} for _ in range(count)]


def move(explorer, settings):
    with explorer.together():
        for label, value in settings.items():
            control = explorer.controls[label]
            if isinstance(control, widgets.Button):
                control.click()
            else:
                control.value = value


def numbers(text):
    return [float(each) for each in re.findall(r"-?(?:\d+\.?\d*(?:e[-+]\d+)?|\binf\b)", text)]


@each_explorer
def test_the_read_out_agrees_with_the_reference(explore, unpainted):
    lesson, assignment = explore(), explore(*RIGHT[explore])
    for settings in [*corners(lesson), *anywhere(lesson, 20)]:
        move(lesson, settings)
        move(assignment, settings)
        assert lesson.problem == assignment.problem == ""
        # The last digit shown may be rounded either way.
        assert numbers(lesson.text) == pytest.approx(numbers(assignment.text), abs=1.1e-3)


@pytest.mark.slow
@each_explorer
def test_every_extreme_is_drawn(explore):
    explorer, pictures = explore(), set()
    for settings in corners(explorer):
        move(explorer, settings)
        assert explorer.text and not explorer.problem
        pictures.add(explorer.png)
    assert len(pictures) >= 4


@each_explorer
@pytest.mark.parametrize("factor", [-1, 1e30])
def test_a_students_wrong_number_is_shown_as_it_is(explore, factor):
    functions = [lambda *arguments, f=f: factor * f(*arguments) for f in RIGHT[explore]]
    explorer = explore(*functions)
    assert "your" in explorer.text.lower()
    shown = numbers(explorer.text)
    assert min(shown) < 0 if factor < 0 else max(shown) > 1e28


@each_explorer
def test_an_unwritten_function_gives_a_message(explore, unpainted):
    def unwritten(*arguments):
        raise NotImplementedError

    assert f"{RIGHT[explore][0].__name__} is not written yet" in explore(unwritten).problem


def test_floats_shows_the_nan_of_a_softmax_that_is_not_stable(unpainted):
    explorer = explore_floats(losses.softmax, information.log_softmax)
    move(explorer, {"Add to all": 800})
    assert "With your functions: probabilities nan, nan, nan; logarithms -3.35" in explorer.text


def test_the_pages_rounding_error_is_not_an_error_of_the_estimate(unpainted):
    explorer = explore_mse()
    explorer.controls["Estimate B"].set_state({"value": 7.000000000000001})
    assert "squares: 4, 0, 9" in explorer.text


RARE = {"Rare object": None}
CERTAIN = {"Reference: rain (%)": 100}


@pytest.mark.parametrize(
    ("explore", "settings", "expected"),
    [
        (explore_mse, {"Five errors of 2": None}, "is 4.00"),
        (explore_mse, {"One error of 10": None}, "is 20.00"),
        (explore_dice, RARE | {"Estimate: radius": 0}, "0.000, and pixel accuracy is 0.989"),
        (explore_dice, RARE | {"Estimate: column": 29}, "Dice is 0.533"),
        (
            explore_dice,
            {"Estimate: column": 29, "Estimate: row": 30, "Estimate: radius": 16},
            "Dice is 0.88",
        ),
        (explore_dice, RARE | {"Masks": (True, True)}, "Dice is 0.6"),
        (explore_softmax, {"Add to all": 5}, "cat 65.2 %"),
        (explore_softmax, {"Temperature": 0.2}, "cat 99.3 %"),
        (explore_entropy, {"Blue marbles": 10, "Orange marbles": 0}, "is 0.000"),
        (explore_entropy, {"Blue marbles": 10, "Orange marbles": 1}, "is 0.305"),
        (explore_entropy, {"Blue marbles": 5, "Pink marbles": 5}, "is 1.099"),
        (explore_entropy, {"Blue marbles": 0, "Orange marbles": 0}, "The box is empty"),
        (explore_cross_entropy, {"Estimate: rain (%)": 70}, "cross-entropy is 0.611"),
        (explore_cross_entropy, {"Estimate: rain (%)": 99}, "cross-entropy is 1.389"),
        (explore_cross_entropy, CERTAIN | {"Estimate: rain (%)": 5}, "cross-entropy is 2.996"),
        (explore_floats, {"Add to all": 80}, "finite numbers"),
        (explore_floats, {"Add to all": 90}, "Overflow"),
        (explore_floats, {"Add to all": -120}, "0 / 0 is nan"),
        (explore_floats, {"Far apart": None}, "logarithms -120, -2.13"),
    ],
)
def test_the_lessons_say_what_the_explorers_show(explore, settings, expected, unpainted):
    explorer = explore()
    move(explorer, settings)
    assert expected in explorer.text


@pytest.mark.slow
@each_explorer
def test_nothing_piles_up_over_150_moves(explore):
    explorer = explore()
    moves = anywhere(explorer, 150)

    def census():
        gc.collect()
        live = sum(isinstance(each, widgets.Widget) for each in gc.get_objects())
        return live, len(explorer.figure.findobj()), plt.get_fignums()

    move(explorer, moves[-1])
    before = census()
    for settings in moves[:100]:
        move(explorer, settings)
    tracemalloc.start()  # For the last moves only: it slows them down.
    for settings in moves[100:]:
        move(explorer, settings)
    after = census()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert after == before
    assert kept < 25 * len(explorer.png)  # Keeping each picture would make it 50.
