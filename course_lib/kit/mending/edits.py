"""Every small edit of a program: within a line, of a whole statement, or of its place."""

from functools import lru_cache

from course_lib.kit.mending.expression_edits import changes_within
from course_lib.kit.mending.layout_edits import edits_of_layout
from course_lib.kit.mending.program import Edit, Line, Program, keyword_of
from course_lib.kit.mending.scope import Change, Scope, Setting, scopes_of
from course_lib.kit.mending.statement_edits import changes_of


def edits_at(program: Program, index: int, rank: int, setting: Setting) -> list[Edit]:
    """Those of one rank that belong to one line, always in the same order."""
    (depth, text, origin), scope = program[index], scopes_of(program, setting)[index]
    edits = [
        Edit(sort, rank, index, index + 1, (Line(depth, new, origin),))
        for sort, its_rank, new in _changes(text, scope)
        if its_rank == rank
    ]
    return edits + [edit for edit in edits_of_layout(program, index, scope) if edit.rank == rank]


@lru_cache(maxsize=2048)
def _changes(text: str, scope: Scope) -> list[Change]:
    """Each new text once, at its best rank."""
    within = () if keyword_of(text) in ("print", "assert") else changes_within(text, scope)
    best: dict[str, Change] = {text: ("", 0, text)}
    for change in sorted((*changes_of(text, scope), *within), key=lambda change: change[1]):
        best.setdefault(change[2], change)
    return [*best.values()][1:]
