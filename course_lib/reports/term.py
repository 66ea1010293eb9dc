"""`course report` without an assignment: each student's way through the course."""

from dataclasses import dataclass
from statistics import fmean, median

from course_lib.gradebook.finals import Final, Result, Role, TermRecord
from course_lib.gradebook.status import Standing, Status
from course_lib.reports.patterns import spread
from course_lib.reports.phrases import rule_of_term, why_no_final
from course_lib.reports.render import render
from course_lib.wording import points

_STRUGGLING = 0.5  # of the points marked so far


@dataclass(frozen=True)
class _Step:
    result: Result

    @property
    def standing(self) -> Standing:
        return self.result.standing

    @property
    def share(self) -> float | None:
        """Of the points that are marked. A closed assignment that was missed counts 0."""
        if not self.standing.hand_in or self.result.role is Role.EXCUSED:
            return 0.0 if self.result.is_missed else None
        marked = sum(m.question.maximum for m in self.standing.marks if m.status is Status.GRADED)
        return self.standing.total / marked if self.standing.total is not None and marked else None

    @property
    def low(self) -> bool:
        return self.share is not None and self.share < _STRUGGLING


@dataclass(frozen=True)
class _Progress:
    final: Final
    steps: list[_Step]

    @property
    def share(self) -> float | None:
        shares = [step.share for step in self.steps if step.share is not None]
        return fmean(shares) if shares else None

    @property
    def absence(self) -> str:
        if not (missed := self.final.lately_missed):
            return ""
        last = [step.result.assignment for step in self.steps if step.standing.hand_in][-1:]
        since = f"nothing since {last[0]}" if last else "has never handed in"
        return f"{since}; missed {', '.join(result.assignment for result in missed)}"

    @property
    def worry(self) -> str:
        worries = []
        due = [step for step in self.steps if step.result.role is not Role.EXCUSED]
        if missing := sum(not (step.standing.hand_in or step.standing.reason) for step in due):
            worries.append(f"{missing} of {len(due)} not handed in")
        if self.share is not None and self.share < _STRUGGLING:
            worries.append("under half the points")
        return ", ".join(worries)

    @property
    def arithmetic(self) -> str:
        """Or why there is none."""
        final = self.final
        if final.mark is None:
            return why_no_final(final) if any(r.standing.closed for r in final.results) else ""
        terms = (
            f"{r.weight:g} × " * (r.weight != 1) + f"{points(r.points or 0)}/{r.standing.maximum:g}"
            for r in final.counted
        )
        weight = sum(result.weight for result in final.counted)
        return f"({' + '.join(terms)}) ÷ {weight:g} × {final.scale:g} = {points(final.mark)}"


def progress_page(title: str, term: TermRecord) -> str:
    """It shows the assignments that were collected or are closed."""
    columns = {}
    for name, standings in term.standings.items():
        works = [standing for standing in standings.values() if standing.is_owner]
        totals = [work.total for work in works if work.total is not None]
        maximum = max((one.maximum for one in standings.values()), default=0.0)
        if works or any(one.closed for one in standings.values()):
            columns[name] = _figures(name, totals, maximum) | {"handed_in": len(works)}
    rows = [
        _Progress(final, [_Step(one) for one in final.results if one.assignment in columns])
        for final in term.finals()
    ]
    finals = [mark for row in rows if (mark := row.final.mark) is not None]
    return render(
        "progress.html",
        course=title,
        columns=[*columns.values()],
        finals=_figures("Final marks", finals, term.settings.scale),
        rows=rows,
        rule=rule_of_term(term),
    )


def _figures(name: str, marks: list[float], maximum: float) -> dict[str, object]:
    middle, bins = median(marks) if marks else None, spread(marks, maximum)[1]
    return {"name": name, "maximum": maximum, "median": middle, "bins": bins}
