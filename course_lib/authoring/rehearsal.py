"""Grade an assignment's solution and its blank notebook, confined as hand-ins will be."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import cast

from nbformat import NotebookNode

from course_lib.assessment import hindrances
from course_lib.assessment.assess import assess_notebook
from course_lib.assessment.assignment import noise_of, questions_of
from course_lib.assessment.hindrances import Hindrance
from course_lib.assessment.kept_back import KeptBack, students_own
from course_lib.assessment.passes import said_in
from course_lib.assessment.records import Record
from course_lib.assessment.running import errors_of
from course_lib.assessment.workplace import Workplace
from course_lib.authoring.source import SourceNotebook
from course_lib.kit.cases import Frozen
from course_lib.notebook.cells import Notebook
from course_lib.notebook.markers import solved
from course_lib.notebook.matching import match
from course_lib.notebook.repair import Entry, Repaired, repair
from course_lib.notebook.skeleton import Skeleton, Slot
from course_lib.sandbox.processes import Launcher

_CONFINED = (
    "Grading is confined. Put a file in data/; for a process, set c.Limits.subprocesses = True. "
    "For multiprocessing or the network, release and grade with --unconfined."
)


@dataclass
class Rehearsal:
    """Of one notebook. In a plain nbgrader one, what nbgrader allows is a note and no fault."""

    source: SourceNotebook
    master: NotebookNode
    released: NotebookNode
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.skeleton = Skeleton.of(self.source.name, cast(Notebook, self.released), {})
        self.skeleton.noise = noise_of(self.source.course)
        self._originals = dict(zip(map(id, self.skeleton.slots), self.source.slots, strict=True))
        for slot, cell in zip(self.skeleton.slots, self.master.cells, strict=True):
            slot.master = cell.source

    def work(self, is_solved: bool) -> Repaired:
        cells = [
            cell | {"source": solved(slot.released)} if slot.is_answer and is_solved else cell
            for slot, cell in zip(self.source.slots, self.released.cells, strict=True)
        ]
        return repair(self.skeleton, match(self.skeleton, cells))

    def run(self, work: Repaired, is_solved: bool, place: Workplace) -> None:
        records, _ = assess_notebook(work, (*questions_of(self.skeleton, {}),), place, {}, "")
        found = {record.place[1]: record for record in records}
        for slot, entry in ((entry.slot, entry) for entry in work.entries if entry.slot):
            if is_solved:
                self._of_solution(work, slot, entry, found.get(slot.id), place.lack_of(entry))
            else:
                self._of_blank(slot, entry, found.get(slot.id))
        if is_solved:
            label = self.source.label
            self.faults += [f"{label}: the solution needs a repair: {n}" for n in work.repairs]

    def _of_solution(
        self,
        work: Repaired,
        slot: Slot,
        entry: Entry,
        record: Record | None,
        lack: Hindrance | None,
    ) -> None:
        said = hindrances.of_message(said_in(entry.outputs))
        lack = lack or (said if said == hindrances.OUTSIDE else None)
        is_refused = said == hindrances.REFUSED
        is_refused |= bool(record and hindrances.REFUSED.what in record.evidence.summary)
        raised = "".join(f"raises {e['traceback'][-1]}" for e in errors_of(entry)[:1])
        if slot.is_test and record and record.points != slot.points:
            got = "no mark" if record.points is None else f"{record.points:g} of {slot.points:g}"
            why = [f"It {raised}." * bool(raised), *_reasons(record), _CONFINED * is_refused]
            why += [f"{lack.step}."] if lack else []
            is_unproved = record.points is not None and self._has_no_solution(work, slot)
            text = f"the solution earns {got}. {' '.join(filter(None, why))}".strip()
            self._tell(slot, text, is_unproved)
        elif raised and not slot.is_test and "raises-exception" not in _tags(slot):
            text = f"the solution {raised}" + f". {_CONFINED}" * is_refused
            text += f". It {lack.what}. {lack.step}." if lack else ""
            self._tell(slot, text, not is_refused and lack != hindrances.OUTSIDE)
        elif is_refused:
            self.notes.append(f"{self._place(slot)}: a command here is not run. {_CONFINED}")

    def _has_no_solution(self, work: Repaired, test: Slot) -> bool:
        """The source may leave the work to the student as well: in a cell, or in a file."""
        asked = work.skeleton.answer_to(test.id)
        source = self._originals[id(asked)].released if asked else ""
        own = students_own(self.source.course, self.source.path.parent.name)
        return bool(own) or not source.strip() or _is_stub(source)

    def _of_blank(self, slot: Slot, entry: Entry, record: Record | None) -> None:
        if slot.is_test and record and record.points:
            earned = f"a blank notebook earns {record.points:g} of {slot.points:g} points"
            self._tell(slot, earned, True)
        may_raise = slot.is_test or self.source.is_plain or "raises-exception" in _tags(slot)
        if (errors := errors_of(entry)) and not may_raise:
            self._tell(slot, f"a blank notebook raises {errors[0]['traceback'][-1]}", False)

    def _tell(self, slot: Slot, text: str, is_allowed_if_plain: bool) -> None:
        told = self.notes if is_allowed_if_plain and self.source.is_plain else self.faults
        told.append(f"{self._place(slot)}: {text}")

    def _place(self, slot: Slot) -> str:
        return self.source.place(self._originals[id(slot)])


def rehearse(
    rehearsals: list[Rehearsal], exercises: Frozen, kept_back: KeptBack, launcher: Launcher
) -> None:
    """The notebooks of an assignment share their folder, in turn."""
    for one in rehearsals:
        one.skeleton.exercises = exercises
        one.skeleton.files = {**kept_back.given, **kept_back.for_tests}
    for is_solved in (True, False):
        works = [one.work(is_solved) for one in rehearsals]
        with Workplace(works, {}, kept_back, launcher) as place:
            for one, work in zip(rehearsals, works, strict=True):
                one.run(work, is_solved, place)


def _tags(slot: Slot) -> list[str]:
    return slot.cell["metadata"].get("tags", [])


def _is_stub(source: str) -> bool:
    code = [line.strip() for line in source.split("\n") if line.strip()[:1] not in ("", "#")]
    return not code or code[-1] in ("pass", "...") or "NotImplementedError" in code[-1]


def _reasons(record: Record) -> Iterator[str]:
    evidence = record.evidence
    yield evidence.summary if evidence.kind != "test" or record.points is None else ""
    yield from (reply.item for reply in evidence.replies if not reply.right)
    if evidence.card and record.points is not None:
        yield f"\n{evidence.card.text()}"
    if evidence.state == "library":
        yield "\nTo allow that library, give the exercise numpy_only=False."
