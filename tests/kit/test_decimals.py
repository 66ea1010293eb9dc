"""The French edition's decimal commas, in texts and in what matplotlib paints."""

import matplotlib.pyplot as plt
import pytest
from matplotlib.backends.backend_agg import RendererAgg

from course_lib.kit.decimals import localised
from course_lib.kit.i18n import speaking

FRENCH = {
    "eta = 0.1": "eta = 0,1",
    "12.5%, puis 50 %.": "12,5~%, puis 50~%.",
    "w = (0.5, -1, 2e-3)": "w = (0,5~; -1~; 2e-3)",
    "(0.5,1.5) et 0.2, 0.3": "(0,5~; 1,5) et 0,2~; 0,3",
    "à l’époque 3, 0.5 suffit": "à l’époque 3, 0,5 suffit",
    "1.5e-07": "1,5e-07",
    r"$\mathdefault{2.5\times10^{-0.5}}$ 0.5": r"$\mathdefault{2{,}5\times10^{-0{,}5}}$ 0,5",
    r"$\approx0.5\%$": r"$\approx0{,}5\,\%$",
    "tapez `eta = 0.1` pour 0.1": "tapez `eta = 0.1` pour 0,1",
    "Python 3.10.12, v1.2, 7.png, (28, 28)": "Python 3.10.12, v1.2, 7.png, (28, 28)",
}


@pytest.mark.parametrize("text", FRENCH)
def test_french_numbers(text):
    with speaking("fr"):
        assert localised(text).replace("\u00a0", "~") == FRENCH[text]
        assert localised(localised(text)) == localised(text)
    with speaking("en"):
        assert localised(text) == text


def test_a_plain_figure_is_painted_with_commas_and_keeps_its_own_texts(monkeypatch):
    painted = []
    monkeypatch.setattr(RendererAgg, "draw_text", lambda *given, **_: painted.append(given[4]))
    figure, (left, right) = plt.subplots(1, 2)
    left.semilogy([0.1, 0.2], [2.1, 2.9], label="eta = 0.1")
    left.set_title("12.5%")
    left.annotate("0.75", (0.15, 2.5))
    left.legend()
    figure.colorbar(right.imshow([[0, 0.5]]))
    with speaking("fr"):
        figure.canvas.draw()
    plt.close(figure)
    assert {"eta = 0,1", "12,5\u00a0%", "0,75", "0,3"} <= {*painted}
    assert any("2{,}4" in text for text in painted)
    assert not any("." in text for text in painted)
    assert left.get_title() == "12.5%"
