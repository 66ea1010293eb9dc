"""Which answers went to which assistant, and which flags the instructor has seen."""

from dataclasses import dataclass

import msgspec

from course_lib.assessment.records import Record
from course_lib.gradebook.database import Gradebook, to_json


@dataclass(frozen=True)
class Lent:
    """One answer in a pack."""

    pack: str
    marker: str
    pile: str
    owner: str
    record: Record  # of the answer as it was then
    merged: float = 0.0  # when the marker gave the mark that was last taken back


def save_packed(book: Gradebook, assignment: str, one: Lent) -> None:
    """A pack that is made again keeps what was merged from it."""
    values = {"pack": one.pack, "marker": one.marker, "pile": one.pile, "owner": one.owner}
    book.insert(
        "course_lib_packed",
        "REPLACE" if one.merged else "IGNORE",
        **values,
        assignment=assignment,
        record=to_json(one.record),
        merged=one.merged,
    )


def read_pack(book: Gradebook, assignment: str, pack: str) -> list[Lent]:
    """An answer may have gone to one marker in several packs: their latest mark is the one."""
    query = """SELECT marker, pile, owner, record, (SELECT max(merged) FROM course_lib_packed b
        WHERE (b.assignment, b.owner, b.marker, b.pile) = (a.assignment, a.owner, a.marker, a.pile))
        AS merged FROM course_lib_packed a WHERE assignment = ? AND pack = ?"""
    read = msgspec.json.Decoder(Record).decode
    return [
        Lent(pack, row["marker"], row["pile"], row["owner"], read(row["record"]), row["merged"])
        for row in book.sql(query, assignment, pack)
    ]


def seen_flags(book: Gradebook, assignment: str) -> set[tuple[str, str]]:
    """Each as its hand-in's owner and a digest."""
    rows = book.sql("SELECT owner, flag FROM course_lib_seen WHERE assignment = ?", assignment)
    return {(owner, flag) for owner, flag in rows}


def set_seen(book: Gradebook, assignment: str, owner: str, flag: str, is_seen: bool) -> None:
    key = assignment, owner, flag
    book.sql("DELETE FROM course_lib_seen WHERE (assignment, owner, flag) = (?, ?, ?)", *key)
    if is_seen:
        book.sql("INSERT INTO course_lib_seen VALUES (?, ?, ?)", *key)
