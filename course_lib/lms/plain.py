"""No LMS: a zip or a folder of notebooks in; a table or JSON out."""

import csv
import io
import json
import re
from collections import Counter
from dataclasses import asdict

from course_lib.assessment.assignment import Assignment
from course_lib.assessment.findings import finding_of
from course_lib.gradebook.hand_ins import Sender
from course_lib.gradebook.status import Mark, Standing, Status
from course_lib.lms.archives import Packed
from course_lib.lms.download import Download, Wanted, is_archive, is_notebook, stem
from course_lib.names import as_text, letters
from course_lib.reports.phrases import lateness, unsettled
from course_lib.wording import points


def sort(entries: list[Packed], download: Download, asked: Wanted) -> None:
    def owner(title: str) -> str:
        """`losses - Ana` and `Ana_losses` are Ana's; `losses (1)` is nobody's."""
        edge = r"[\s_.-]"
        for own in map(re.escape, dict.fromkeys([*asked.notebooks, asked.assignment])):
            title = re.sub(rf"(?i)^{own}({edge}+|$)|{edge}+{own}$", "", title)
        return title if letters(re.sub(r"\(\d+\)", "", title)) else ""

    def title(parts: tuple[str, ...]) -> str:
        return parts[0] if len(parts) > 1 else stem(parts[0])

    work = [e.parts for e in entries if is_notebook(e.parts[-1]) or is_archive(e.parts[-1])]
    work = work or [e.parts for e in entries if len(entries) == 1]  # a PDF that was sent alone
    around: tuple[str, ...] = ()  # the folders that wrap the whole class
    while len({parts[0] for parts in work}) == 1 and all(len(parts) > 1 for parts in work):
        inner = [parts[1:] for parts in work]
        if not any(owner(title(parts)) for parts in inner) or inner == [inner[0][-1:]]:
            break
        around, work = (*around, work[0][0]), inner

    inside = {e: e.parts[len(around) :] for e in entries if e.parts[: len(around)] == around}
    titles = {title(parts) for parts in (*work, *(p for p in inside.values() if len(p) > 1))}
    # Two titles of one owner are two people, unless each is of another notebook.
    kinds = Counter((owner(t), *(n in t for n in asked.notebooks[1:])) for t in titles)
    twice = {name for (name, *_), number in kinds.items() if number > 1}
    for entry in entries:
        parts = inside.get(entry)
        if not parts or title(parts) not in titles:
            download.left.append((entry.path, "neither a notebook nor in a student's folder"))
        elif not (name := owner(title(parts))):
            download.left.append((entry.path, "its name does not say whose it is"))
        else:
            sender = Sender(title(parts) if name in twice else name)
            download.add(sender, entry, *(parts[1:] or parts))


def total(standing: Standing, provisional: bool) -> float | None:
    """Here the status stands beside it, so answers that await marking do not hold it back."""
    return standing.so_far if provisional else standing.total


def as_table(assignment: Assignment, students: list[Standing], provisional: bool = False) -> bytes:
    """A line for each student, a column for each question."""
    fixed = ["student", "name", "email", "status", "total", "maximum", "penalty"]
    names = {q.place: q.place[1].removeprefix("test_") for q in assignment.questions}
    uses = Counter([*fixed, "notes", *names.values()])
    titles = [name if uses[name] == 1 else "/".join(place) for place, name in names.items()]
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow([*fixed, *map(as_text, titles), "notes"])
    for one in students:
        person, hand_in = one.person, one.hand_in
        team = f"team {hand_in.owner}" if hand_in and not one.is_owner else ""
        why = (
            unsettled(one, assignment.name)
            if (hand_in or one.reason) and one.settled is None
            else ""
        )
        notes = [team, why, lateness(one), *one.flags]
        figures: list[float | None] = [None, one.maximum, None, *(None for _ in titles)]
        if (mark := total(one, provisional)) is not None:
            figures = [mark, one.maximum, one.lateness.penalty, *(m.points for m in one.marks)]
        table.writerow(
            [
                *map(as_text, (person.id, person.name, person.email, one.status)),
                *("" if figure is None else points(figure) for figure in figures),
                as_text("; ".join(str(note) for note in notes if note)),
            ]
        )
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read accents.


def as_json(assignment: Assignment, students: list[Standing], provisional: bool = False) -> bytes:
    """The standings, for other programs."""

    def answer(mark: Mark) -> dict[str, object]:
        current = provisional or mark.status is not Status.OUT_OF_DATE
        diagnosis = finding_of(mark.evidence) if current else None
        return {
            "name": mark.question.name,
            "points": mark.points if current else None,
            "maximum": mark.question.maximum,
            "status": mark.status,
            "diagnosis": diagnosis and asdict(diagnosis),
        }

    rows = [
        {
            "student": one.person.id,
            "status": one.status,
            "total": total(one, provisional),
            "reason": one.reason and str(one.reason),
            "answers": [
                *map(answer, one.marks or (Mark(q, one.status) for q in assignment.questions))
            ],
        }
        for one in students
    ]
    return (json.dumps(rows, ensure_ascii=False, indent=1) + "\n").encode(errors="replace")
