"""The runs that lessons replay are those that the reference gives today."""

from itertools import product

import numpy as np
import pytest

from course_lib.authoring import recordings
from course_lib.kit.explorers.recorded import DIGITS, ETAS, FILE, JUDGED_COUNT, SIZES, recorded


def assert_same_runs(model, sizes):
    sets = recordings.examples(model)
    assert [len(labels) for _, labels in sets] == [max(SIZES), JUDGED_COUNT]
    for eta, size in product(ETAS, sizes):
        errors, pictures = recordings.run(model, eta, size, sets)
        place = ETAS.index(eta), SIZES.index(size)
        kept_errors, kept_pictures = (
            recorded(f"{model}_{name}")[place] for name in ("errors", "weights")
        )
        if model == "softmax" and eta >= 0.1:  # Rounding, which differs by machine, is amplified.
            late, kept_late = errors[10:, 1].mean(), kept_errors[10:, 1].mean()
            assert late == pytest.approx(kept_late, rel=0.25)
        else:
            assert errors.tolist() == kept_errors.tolist()
            assert np.abs(pictures - kept_pictures).max() <= 1


def test_the_short_runs_of_the_perceptron():
    assert_same_runs("perceptron", SIZES[:1])


@pytest.mark.slow
@pytest.mark.parametrize("model", DIGITS)
def test_every_run(model):
    assert_same_runs(model, SIZES)


@pytest.mark.slow
def test_the_models():
    for name, array in recordings.models().items():
        np.testing.assert_allclose(recorded(name), array, atol=2e-3)


def test_the_file_is_small():
    assert FILE.stat().st_size < 250_000
