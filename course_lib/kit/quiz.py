"""Clickable practice quizzes for lessons. No mark rests on them, and tries are not counted.

    # Practice quiz: run this cell.
    from course_lib.kit.quiz import Number, OneChoice, Several, TrueFalse, practice, right, wrong

    practice(
        OneChoice("2 + 2?", wrong("22", "That joins two texts."), right("4", "Two pairs.")),
        Several("Which are even?", right("2", "Twice 1."), wrong("3", "One is left over.")),
        TrueFalse("0 is even.", True, "It is twice 0."),
        Number("Half of 3?", 1.5, "Twice 1.5 is 3.", hint="Share it.", traps={6: "That is twice."}),
    )

All texts are plain, and choices are shown in the order given. Set the cell's metadata to
`{"jupyter": {"source_hidden": true}}`: JupyterLab then shows its first line only, not the key.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

import ipywidgets as widgets
from IPython.display import display

from course_lib.kit import readings
from course_lib.kit.cases import Item
from course_lib.kit.decimals import localised
from course_lib.kit.explorers.page import companion
from course_lib.kit.i18n import _

_STYLE = """<style>
.course-quiz { max-width: 794px; padding: 8px 12px; border-radius: 6px;
  border: 1px solid var(--jp-border-color1, #bbb); }
.course-quiz .widget-html-content { line-height: 1.5; font-size: 14px; }
.course-quiz .course-question :focus-visible {
  outline: 2px solid var(--jp-brand-color1, #1976d2) !important; outline-offset: -2px; }
.course-question { margin-top: 10px; }
.course-question .widget-button { width: fit-content; height: auto; min-height: 28px;
  padding: 4px 12px; line-height: 1.4; white-space: normal; border-radius: 4px; }
.course-question .course-choice { width: auto; text-align: left; }
.course-question .widget-checkbox { width: auto; height: auto; }
.course-question .widget-checkbox label { white-space: normal; }
.course-question .widget-checkbox input { margin-left: 4px; outline-offset: 1px !important; }
.course-question .widget-text > .widget-label { width: auto; }
.course-verdict p { margin: 4px 0; padding: 6px 10px; border-left: 4px solid #E69F00;
  background: rgba(230, 159, 0, 0.15); }
.course-verdict p.course-right { border-color: #009E73; background: rgba(0, 158, 115, 0.15); }
</style>"""


@dataclass(frozen=True)
class Option:
    """A choice, and why it is right or wrong."""

    text: str
    why: str
    is_right: bool


def right(text: str, why: str) -> Option:
    """A right choice."""
    return Option(text, why, True)


def wrong(text: str, why: str) -> Option:
    """A wrong choice. `why` is shown to whoever picks it, so it should not name the right one."""
    return Option(text, why, False)


class PracticeQuestion:
    """What all kinds share: a text, controls, and a verdict that changes at each try."""

    def __init__(self, text: str, options: tuple[Option, ...] = ()) -> None:
        self.text = text
        self.options = options
        self.solved = False
        self._typed: str | None = None  # The page hides a verdict while the field holds another.
        self.verdict = widgets.HTML().add_class("course-verdict")

    def controls(self) -> list[widgets.Widget]:
        """The widgets with which to answer."""
        raise NotImplementedError

    def key(self) -> list[str]:
        """The answer with its reasons, for the static form."""
        return [f"{'✓' if o.is_right else '✗'} {o.text} — {o.why}" for o in self.options]

    def _forget(self, change: object = None) -> None:
        """A verdict is of one answer, and goes when that changes."""
        self.solved = False
        self.verdict.value = ""

    def _judge(self, is_right: bool, *reasons: str) -> None:
        lead = "✓ " + _("Right.") if is_right else "✗ " + _("Not quite: try again.")
        self._tell(is_right, f"<b>{escape(lead)}</b><br>" + "<br>".join(map(escape, reasons)))

    def _tell(self, is_right: bool, html: str) -> None:
        self.solved = is_right
        kind = "course-right" if is_right else "course-wrong"
        typed = "" if self._typed is None else f' data-answer="{escape(self._typed)}"'
        self.verdict.value = f'<p class="{kind}"{typed}>{html}</p>'


class OneChoice(PracticeQuestion):
    """A question with one right choice. A click answers it."""

    def __init__(self, text: str, *options: Option) -> None:
        if sum(option.is_right for option in options) != 1:
            raise ValueError(f"This question needs exactly one right choice: {text}")
        super().__init__(text, options)

    def controls(self) -> list[widgets.Widget]:
        buttons = [widgets.Button(description=option.text) for option in self.options]

        def pick(picked: widgets.Button) -> None:
            option = self.options[buttons.index(picked)]
            for button in buttons:
                button.icon = ""
                button.remove_class("course-picked")
            picked.add_class("course-picked")
            picked.icon = "check" if option.is_right else "times"
            self._judge(option.is_right, option.why)

        for button in buttons:
            button.add_class("course-choice").on_click(pick)
        return buttons


class TrueFalse(OneChoice):
    """A statement. `why` is shown after either answer."""

    def __init__(self, text: str, answer: bool, why: str) -> None:
        super().__init__(text, Option(_("True"), why, answer), Option(_("False"), why, not answer))

    def controls(self) -> list[widgets.Widget]:
        return [widgets.HBox(super().controls())]

    def key(self) -> list[str]:
        return [f"{option.text} — {option.why}" for option in self.options if option.is_right]


class Several(PracticeQuestion):
    """A question whose right choices must all be ticked, and no other."""

    def __init__(self, text: str, *options: Option) -> None:
        if not any(option.is_right for option in options):
            raise ValueError(f"This question needs a right choice: {text}")
        super().__init__(text, options)

    def controls(self) -> list[widgets.Widget]:
        boxes = [widgets.Checkbox(description=option.text, indent=False) for option in self.options]

        def check(button: widgets.Button) -> None:
            ticked = [option for option, box in zip(self.options, boxes, strict=True) if box.value]
            faults = [f"{option.text} — {option.why}" for option in ticked if not option.is_right]
            if any(option.is_right and option not in ticked for option in self.options):
                faults.append(_("At least one right choice is not ticked yet."))
            self._judge(not faults, *(faults or [f"{o.text} — {o.why}" for o in ticked]))

        for box in boxes:
            box.observe(self._forget, "value")
        button = widgets.Button(description=_("Check"))
        button.on_click(check)
        return [widgets.HTML(f"<i>{escape(_('Tick all that apply.'))}</i>"), *boxes, button]


class Number(PracticeQuestion):
    """A number to type, with a point or a comma.

    `traps` maps likely wrong numbers to their explanations; any other wrong number gets `hint`.
    """

    def __init__(
        self,
        text: str,
        answer: float,
        why: str,
        *,
        tolerance: float = 0.0,
        hint: str = "",
        traps: Mapping[float, str] | None = None,
    ) -> None:
        super().__init__(text)
        self.answer, self.why, self.hint = answer, why, hint
        self.tolerance = tolerance + 1e-9
        self.traps = traps or {}

    def controls(self) -> list[widgets.Widget]:
        # Enter, or leaving the field, sends the text; the button judges what was sent.
        field = widgets.Text(description=_("Your answer"), continuous_update=False)
        button = widgets.Button(description=_("Check"))
        field.observe(lambda change: self._read(field.value), "value")
        button.on_click(lambda button: self._read(field.value))
        return [widgets.HBox([field, button])]

    def key(self) -> list[str]:
        return [localised(f"{self.answer:g}") + f" — {self.why}"]

    def _read(self, text: str) -> None:
        self._typed = text
        value = readings.read(Item("answer", "number"), text, self.text).value
        if not isinstance(value, (int, float)):
            self._tell(False, escape(_("Type one number, such as 0.5 or 0,5.")))
        elif "%" in text and readings.style_of(self.text).percent != 1:
            self._tell(False, escape(_("This asks for a plain number: type it without %.")))
        elif abs(value - self.answer) <= self.tolerance:
            self._judge(True, self.why)
        else:
            met = [why for trap, why in self.traps.items() if abs(value - trap) <= self.tolerance]
            self._judge(False, *(met or [self.hint]))


def practice(*questions: PracticeQuestion) -> None:
    """Show a quiz, and with it a static form for viewers that cannot show widgets."""
    title = _("Practice quiz: it is not marked, and you can try as often as you like.")
    score = widgets.HTML().add_class("course-score")

    def count(change: object = None) -> None:
        text = _("Right so far: {solved} of {total}.")
        solved = sum(question.solved for question in questions)
        score.value = escape(text.format(solved=solved, total=len(questions)))

    blocks = []
    for number, question in enumerate(questions, 1):
        question.verdict.observe(count, "value")
        heading = widgets.HTML(f"<b>{number}.</b> {escape(question.text)}")
        heading.add_class("course-title")
        block = widgets.VBox([heading, *question.controls(), question.verdict])
        blocks.append(block.add_class("course-question"))
    count()
    quiz = widgets.VBox(
        [widgets.HTML(f'{_STYLE}<b class="course-title">{escape(title)}</b>'), *blocks, score]
    )
    quiz.add_class("course-quiz")
    static = _static(title, questions)
    display({**quiz._repr_mimebundle_(), **static}, raw=True)
    display(companion(static["text/html"]), raw=True)


def _static(title: str, questions: tuple[PracticeQuestion, ...]) -> dict[str, str]:
    page, lines = "", [title]
    for number, question in enumerate(questions, 1):
        choices = "".join(f"<li>{escape(option.text)}</li>" for option in question.options)
        key = "<br>".join(map(escape, question.key()))
        page += (
            f"<li>{escape(question.text)}<ul>{choices}</ul>"
            f"<details><summary>{escape(_('Show the answer'))}</summary>{key}</details></li>"
        )
        lines += [f"{number}. {question.text}", *(f"   - {o.text}" for o in question.options)]
    note = _("Run the cell in JupyterLab to answer here.")
    return {
        "text/html": f"<p><b>{escape(title)}</b></p><ol>{page}</ol><p><i>{escape(note)}</i></p>",
        "text/plain": "\n".join(lines),
    }
