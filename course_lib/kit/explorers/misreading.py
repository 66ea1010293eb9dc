"""Why a drawing may be misread: how it differs from the digits that a model learned from."""

from collections.abc import Callable

import numpy as np

from course_lib.kit.data import load_training
from course_lib.kit.i18n import _

CLASSES = 10
THRESHOLD = 127
SELDOM = 0.1  # A pixel is seldom inked if fewer of a digit's images than this light it.
SURE = 0.75
USUAL = 0.95  # The share of a digit's images whose stray ink counts as usual.


class Habits:
    """Where MNIST's writers put their ink, for each digit."""

    def __init__(self) -> None:
        images, labels = load_training(2000)
        lit = [images[labels == digit] > THRESHOLD for digit in range(CLASSES)]
        self.averages = np.array([each.mean(axis=0) for each in lit])
        self._most_stray = [
            np.quantile((each & (average < SELDOM)).sum((1, 2)) / each.sum((1, 2)), USUAL)
            for each, average in zip(lit, self.averages, strict=True)
        ]

    def stray(self, image: np.ndarray, digit: int) -> np.ndarray:
        """The lit pixels that this digit seldom has."""
        return (image > THRESHOLD) & (self.averages[digit] < SELDOM)

    def _share(self, image: np.ndarray, digit: int) -> float:
        return self.stray(image, digit).sum() / max((image > THRESHOLD).sum(), 1)

    def doubts(self, image: np.ndarray, chances: np.ndarray) -> list[str]:
        """Why not to trust the model's first choice."""
        best, said = int(chances.argmax()), []
        if chances[best] < SURE:
            said.append(_("It is unsure: it gives other digits more than one chance in four."))
        if self._share(image, best) > self._most_stray[best]:
            text = _("Your drawing is unlike most of the {digit}s that it learned from.")
            said.append(text.format(digit=best))
        return said

    def cause(
        self, image: np.ndarray, meant: int, before: float, read: Callable[[np.ndarray], np.ndarray]
    ) -> str:
        """Stray ink is blamed only if the model does better once it is rubbed out."""
        after = read(np.where(self.stray(image, meant), 0, image).astype(image.dtype))[meant]
        if after > before + 0.05:
            text = _(
                "{share:.0f} % of your ink, marked with crosses, lies where MNIST's {digit}s "
                "seldom have any. Without it, the probability of {digit} would rise from "
                "{before:.0f} % to {after:.0f} %."
            )
        else:
            text = _(
                "Rubbing out the ink that MNIST's {digit}s seldom have would not be enough. "
                "Compare your drawing with their average: is its shape or its slant different?"
            )
        share = 100 * self._share(image, meant)
        return text.format(share=share, digit=meant, before=100 * before, after=100 * after)
