"""What the self-check of a recap tells someone who missed a lab."""

import shutil

import pytest
from environments import CHECKOUT
from kernels import kernel_in

RELEASE = CHECKOUT / "release/tp4-multiclass"
BLANK = "def {}({}):\n    raise NotImplementedError()\n"
RECAP = BLANK.format("stable_softmax", "logits") + BLANK.format("binarize", "image, threshold")
CHECK = "check('stable_softmax', 'binarize', 'to_vector', 'build_data')"


@pytest.fixture(params=[True, False], ids=["ids", "no-ids"])
def kernel(request, monkeypatch):
    with kernel_in(RELEASE, monkeypatch, request.param) as kernel:
        kernel.run(RECAP, "recap")
        yield kernel


def test_one_card_for_all_that_is_blank_or_absent(kernel):
    card = kernel.card(CHECK)
    assert (card.tone, card.state) == ("waiting", "not-attempted")
    assert "`stable_softmax`, `binarize`, `to_vector`, `build_data` are" in card.title
    for words in ("fills itself", "go on", "no points", "recorded results"):
        assert words in card.text()
    assert "raise" not in card.text()


def test_the_others_keep_their_own_cards(kernel):
    kernel.run(RECAP + "def to_vector(binary):\n    return binary\nbuild_data = 3", "recap")
    kernel.run(BLANK.format("one_hot", "label, n_classes"), "one_hot")
    wrong, taken, todays, missed = kernel.run(CHECK.replace(")", ", 'one_hot')"))
    assert wrong.tone == "mend" and "holds a value" in taken.text()
    assert "Replace the line" in todays.text()
    assert "work, `stable_softmax`, `binarize` are" in missed.title


def test_no_recorded_results_are_promised_where_there_are_none(tmp_path, monkeypatch):
    shutil.copy(RELEASE / "checks.json", tmp_path)
    with kernel_in(tmp_path, monkeypatch) as kernel:
        kernel.run(RECAP, "recap")
        text = kernel.card("check('stable_softmax', 'binarize')").text()
    assert "will wait" in text and "recorded" not in text
