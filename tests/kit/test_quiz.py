import ipywidgets as widgets
import pytest

from course_lib.kit import quiz
from course_lib.kit.quiz import Number, OneChoice, Several, TrueFalse, practice, right, wrong


def test_one_choice_explains_the_choice_made_and_allows_another_try():
    question = OneChoice("2 + 2?", wrong("22", "Joined."), right("4", "Added."), wrong("0", "No."))
    joined, added, _ = question.controls()
    joined.click()
    assert "Joined." in question.verdict.value and "Added." not in question.verdict.value
    assert not question.solved
    added.click()
    assert question.solved and "Added." in question.verdict.value


@pytest.mark.parametrize("answer", [True, False])
def test_true_or_false(answer):
    question = TrueFalse("So?", answer, "Because.")
    for button in question.controls()[0].children:
        button.click()
        assert question.solved == (button.description == str(answer))


@pytest.mark.parametrize(
    ("ticked", "solved", "said"),
    [
        ("", False, "not ticked yet"),
        ("2", False, "not ticked yet"),
        ("234", False, "Odd."),
        ("24", True, "Twice 2."),
    ],
)
def test_several_needs_all_the_right_choices_and_no_other(ticked, solved, said):
    question = Several("Even?", right("2", "Twice 1."), wrong("3", "Odd."), right("4", "Twice 2."))
    _, *boxes, check = question.controls()
    for box in boxes:
        box.value = box.description in ticked
    check.click()
    assert question.solved == solved
    assert said in question.verdict.value


@pytest.mark.parametrize("changed", range(3))
def test_a_verdict_goes_when_a_tick_changes(changed):
    question = Several("Even?", right("2", "Twice 1."), wrong("3", "Odd."), right("4", "Twice 2."))
    _, *boxes, check = question.controls()
    boxes[0].value = boxes[2].value = True
    check.click()
    assert question.solved
    boxes[changed].value = not boxes[changed].value
    assert (question.solved, question.verdict.value) == (False, "")


@pytest.mark.parametrize(
    ("asked", "typed", "said"),
    [
        ("What is the weight?", "2.4%", "plain number"),
        ("What is the weight?", "240 %", "plain number"),
        ("What percentage is wrong?", "2.4%", "Why."),
        ("Quel est le rappel, en pour cent ?", "2,4 %", "Why."),
    ],
)
def test_a_percentage_is_taken_only_where_one_is_asked_for(asked, typed, said):
    question = Number(asked, 2.4, "Why.")
    question.controls()[0].children[0].value = typed
    assert said in question.verdict.value
    assert question.solved == (said == "Why.")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        *[(text, "Why.") for text in ("-1.5", "-1,5", " −1,50 ", "-1.49", "-15e-1", "-3/2")],
        ("1,5", "Sign."),
        ("-1.48", "Hint."),
        *[(text, "Type one number") for text in ("", "abc", "nan", "1e999", "1,5,2")],
    ],
)
def test_a_typed_number(typed, said):
    question = Number("?", -1.5, "Why.", tolerance=0.01, hint="Hint.", traps={1.5: "Sign."})
    field, check = question.controls()[0].children
    field.value = typed
    check.click()
    assert said in question.verdict.value
    assert question.solved == (said == "Why.")


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (OneChoice, [wrong("a", "")]),
        (OneChoice, [right("a", ""), right("b", "")]),
        (Several, [wrong("a", "")]),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(kind, options):
    with pytest.raises(ValueError, match="right choice: Which"):
        kind("Which?", *options)


def test_the_static_form_folds_the_key_away_and_keeps_text_as_text(monkeypatch):
    shown = []
    monkeypatch.setattr(quiz, "display", lambda bundle, raw: shown.append(bundle))
    practice(OneChoice("Is a<b?", right("<i>", "Reason."), wrong("No", "Other.")))
    bundle, script = shown
    visible, folded = bundle["text/html"].split("<details>")
    assert "a&lt;b" in visible and "&lt;i&gt;" in visible
    assert "Reason." in folded and "Reason." not in visible + bundle["text/plain"]
    assert "Run the cell" in folded and "a&lt;b" in script["application/javascript"]
    assert set(widgets.HTML()._repr_mimebundle_()) < set(bundle)
