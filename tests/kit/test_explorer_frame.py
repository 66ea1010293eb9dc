"""What all explorers share: a student's failing function, redrawing, and the still picture."""

import base64
import io
import re
import sys
import threading

import numpy as np
import pytest
from matplotlib.image import imread

from course_lib.kit.explorers import frame
from course_lib.kit.explorers.frame import Explorer, Problem, call
from course_lib.notebook.stills import still_of


def explore_square(square):
    explorer = Explorer("square", "A <square>", height=1.5, width=2)
    x = explorer.slider("Number", 2, -3, 3)
    (axes,) = explorer.axes()
    axes.set(xlim=(-3, 3), ylim=(0, 9))
    (dot,) = axes.plot([], [], "o")
    explorer.moving(dot)

    def draw():
        y = call(square, "square", x.value, shape=(), seconds=0.1)
        dot.set_data([x.value], [y])
        return f"{y:g}"

    return explorer.show(draw)


def unwritten(x):
    raise NotImplementedError


def endless(x):
    while True:
        x += 1


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (..., "needs your function square"),
        (unwritten, "square is not written yet"),
        (endless, "ran for too long"),
        (lambda x: x / 0, "ZeroDivisionError"),
        (lambda: 4, "TypeError"),
        (sys.exit, "SystemExit"),
        (print, "returned nothing"),
        (lambda x: "4", "something else (str)"),
        (lambda x: 4j, "something else (complex)"),
        (lambda x: [1, [2, 3]], "something else (list)"),
        (lambda x: [x, x], "one number, but it returned shape (2,)"),
        (lambda x: np.log(-x), "nan or inf"),
    ],
)
def test_a_failing_function_gives_a_message(function, message):
    explorer = explore_square(function)
    assert message in explorer.problem
    assert explorer.text == ""


def test_an_endless_function_is_stopped_off_the_main_thread():
    """JupyterLab has the kernel deal with widgets in a thread of their own."""
    release, seen = threading.Event(), []

    def stuck(x):
        while not release.is_set():
            pass

    thread = threading.Thread(target=lambda: seen.append(explore_square(stuck).problem))
    thread.start()
    thread.join(20)
    release.set()
    thread.join()
    assert "ran for too long" in seen[0]


def test_the_message_goes_when_the_function_works_again():
    explorer = explore_square(lambda x: 6 / x)
    explorer.controls["Number"].value = 0
    assert "ZeroDivisionError" in explorer.problem
    explorer.controls["Number"].value = 3
    assert (explorer.problem, explorer.text) == ("", "2")


def test_a_function_cannot_change_the_explorers_data():
    data = np.ones(3)
    assert list(call(lambda x: x.__imul__(2), "double", data, shape=(3,))) == [2, 2, 2]
    assert list(data) == [1, 1, 1]


def test_a_wrong_shape_is_named():
    with pytest.raises(Problem, match=re.escape("shape (3,), but it returned shape (3, 1)")):
        call(lambda: np.ones((3, 1)), "f", shape=(3,))


def test_moving_back_leaves_no_trace():
    explorer = explore_square(lambda x: x * x)
    first = explorer.png
    explorer.controls["Number"].value = 1
    assert explorer.png != first
    explorer.controls["Number"].value = 2
    assert explorer.png == first


def test_a_button_that_moves_several_controls_draws_once():
    explorer, drawn = Explorer("pair", "Pair", height=1, width=1), []
    a, b = explorer.slider("A", 0, 0, 9), explorer.slider("B", 0, 0, 9)

    def move():
        a.value, b.value = 3, 4

    button = explorer.button("Move", move)
    explorer.show(lambda: drawn.append((a.value, b.value)) or "")
    button.click()
    assert drawn == [(0, 0), (3, 4)]


def test_one_output_holds_the_widget_and_a_still_picture(monkeypatch):
    shown = []
    monkeypatch.setattr(frame, "display", lambda data, **more: shown.append((data, more)))
    explorer = explore_square(lambda x: x * x)
    (bundle, more), (script, _) = shown
    assert more["metadata"]["image/png"]["alt"] == "A <square>. 4"
    assert still_of(bundle) == bundle["image/png"]
    assert bundle["image/png"] in script["application/javascript"]
    assert bundle["application/vnd.jupyter.widget-view+json"]["model_id"] == (
        explorer.widget.model_id
    )
    picture = base64.b64decode(bundle["image/png"])
    assert imread(io.BytesIO(picture)).shape[:2] == (180, 240)
    assert bundle["text/plain"] == "A <square>\n4"


def test_a_students_error_stays_text():
    def marked_up(x):
        raise ValueError("<u>oops</u>")

    explorer = explore_square(marked_up)
    pages = [getattr(child, "value", "") for child in explorer.widget.children]
    page = "".join(map(str, [*pages, explorer.bundle()["text/html"]]))
    assert page.count("&lt;u&gt;oops") == 4
    assert "<u>" not in page and "<square>" not in page
