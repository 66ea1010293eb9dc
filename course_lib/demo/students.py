"""Simulated students, who make the course's known mistakes and leave some work undone."""

import json
import random
import re
from contextlib import suppress

from course_lib.authoring.definitions import Definition, load_definitions
from course_lib.authoring.source import Source
from course_lib.authoring.standalone import Unsuitable, standalone
from course_lib.folder import Course
from course_lib.kit import cases
from course_lib.kit.cases import Exercise, Quiz
from course_lib.kit.place import working_in
from course_lib.notebook.cells import Notebook
from course_lib.notebook.markers import solved
from course_lib.notebook.skeleton import Slot


class Simulator:
    """Completes the released notebook of one assignment."""

    def __init__(self, course: Course, assignment: str) -> None:
        first = Source(course, assignment).notebooks[0]
        self.released = (course.release / assignment / first.path.name).read_bytes()
        self.slots = {slot.id: slot for slot in first.slots if slot.is_answer}
        with working_in(first.path.parent):
            self.definitions = load_definitions(course, assignment)
        hidden = cases.load(course.hidden_file(assignment))
        self.mistakes: dict[str, dict[str, str]] = {}
        for name, definition in self.definitions.items():
            if isinstance(definition, Definition) and isinstance(frozen := hidden[name], Exercise):
                hanging = {
                    m.name for m in frozen.mistakes if any(o.failure == "slow" for o in m.outcomes)
                }
                self.mistakes[name] = {}
                for function, *_ in definition.mistakes:
                    if function.__name__ not in hanging and frozen.form == "function":
                        with suppress(Unsuitable):
                            self.mistakes[name][function.__name__] = standalone(function, name)

    def notebook(self, answers: dict[str, str | None]) -> Notebook:
        """The solution, except for these answers; None leaves one blank."""
        notebook = json.loads(self.released)
        for cell in notebook["cells"]:
            name = cell["metadata"].get("nbgrader", {}).get("grade_id")
            if name in self.slots:
                answer = answers.get(name, solved(self.slots[name].released))
                cell["source"] = cell["source"] if answer is None else answer
        return notebook

    def hand_in(self, number: int) -> Notebook:
        """The work of one student. The same number gives the same work."""
        rng = random.Random(number)
        skill = rng.uniform(0.45, 1.0)
        answers: dict[str, str | None] = {}
        for name, slot in self.slots.items():
            if name.startswith("recap") or rng.random() < skill:
                continue
            answers[name] = None if rng.random() < 0.2 else self._wrong(name, slot, rng)
        return self.notebook(answers)

    def shorten_texts(self, notebook: Notebook, number: int) -> None:
        """Leave some sentences out of each written answer, so that there is something to judge."""
        rng = random.Random(number)
        for cell in notebook["cells"]:
            slot = self.slots.get(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))
            if slot and slot.is_written and cell["source"] == solved(slot.released):
                sentences = re.split(r"(?<=\.)\s+(?=[A-ZÀ-Ý])", solved(slot.released))
                kept = [sentence for sentence in sentences if rng.random() < 0.7]
                cell["source"] = " ".join(kept or sentences[:1])

    def _wrong(self, name: str, slot: Slot, rng: random.Random) -> str | None:
        right = solved(slot.released)
        if isinstance(quiz := self.definitions.get(name), Quiz):
            for item in rng.sample(quiz.items, (len(quiz.items) + 2) // 3):
                guesses: dict[str, object] = {
                    "truth": not item.answer,
                    "choice": rng.choice(item.options or "a"),
                    "number": [1] * item.size if item.size else rng.randrange(3),
                }
                guess = guesses[item.form]
                right = re.sub(rf"(?m)^{item.name} = .*", f"{item.name} = {guess!r}", right)
            return right
        if not (known := list(self.mistakes.get(name, {}).values())):
            return None
        if rng.random() < 0.1:  # a slip that nobody listed
            return right.replace("np.", "numpy.", 1)
        # As in a real class, a few mistakes are far commoner than the rest.
        return rng.choices(known, [1 / rank**2 for rank in range(1, len(known) + 1)])[0]
