"""What holds of every explorer: its text alternative, its still picture and its French."""

import re
from importlib import import_module

import ipywidgets as widgets
import pytest

from course_lib.kit.explorers import frame
from course_lib.kit.i18n import speaking

NAMES = "confusion cross_entropy descent dice digits drawing entropy floats kmeans mse perceptron"
each_explorer = pytest.mark.parametrize("name", [*NAMES.split(), "softmax", "training"])


def explore(name):
    return getattr(import_module(f"course_lib.kit.explorers.{name}"), f"explore_{name}")()


@pytest.mark.slow
@each_explorer
def test_the_words_follow_the_figure_and_have_decimal_commas_in_french(name, monkeypatch):
    shown = []
    monkeypatch.setattr(frame, "display", lambda data, **more: shown.append((data, more)))
    with speaking("fr"):
        explorer = explore(name)
        controls = list(explorer.controls.values())
        (data, more), _ = shown
        said = [explorer.text, explorer.alt, data["text/plain"]]
        said += [more["metadata"]["image/png"]["alt"]]
        if sliders := [one for one in controls if hasattr(one, "max")]:
            sliders[0].value = sliders[0].max
        else:
            controls[1].click()
    assert explorer.alt != said[1] and explorer.title not in explorer.alt
    steps = (one for one in controls if isinstance(one, widgets.SelectionSlider))
    said += [explorer.text, explorer.alt, *(text for one in steps for text, _ in one.options)]
    assert [text for text in said if re.search(r"\d\.\d|\d,\d+, -?\d", text)] == []
    assert len(data["image/png"]) < len(explorer.png)


def test_a_pose_is_for_the_still_picture_only(monkeypatch):
    shown = []
    monkeypatch.setattr(frame, "display", lambda data, **more: shown.append(data))
    explorer = explore("kmeans")
    assert "Step 3" in shown[0]["text/plain"]
    assert explorer.text.startswith("Start") and explorer.controls["Steps made"].value == 0
