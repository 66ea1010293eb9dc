"""A connection to `gradebook.db`, whose tables are nbgrader's and ours.

It speaks SQL, since importing nbgrader takes longer than most commands do.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4

import msgspec

from course_lib.folder import Course

FORMAT = 4
# A hand-in's `owner` is its folder in submitted/: a student's id, or a team's. Values that are
# not searched are JSON. Nothing refers to nbgrader's ids, which its commands may change.
TABLES = (
    "course_lib_format (number INTEGER NOT NULL, needs TEXT NOT NULL)",
    "course_lib_closed (assignment TEXT PRIMARY KEY)",
    "course_lib_excused (assignment TEXT, student TEXT, PRIMARY KEY (assignment, student))",
    "course_lib_address (address TEXT PRIMARY KEY, student TEXT NOT NULL)",
    """course_lib_receipt (assignment TEXT, owner TEXT, receipt TEXT,
        PRIMARY KEY (assignment, owner))""",
    """course_lib_seat (assignment TEXT, student TEXT, seat TEXT,
        PRIMARY KEY (assignment, student))""",
    """course_lib_assessment (assignment TEXT, owner TEXT, hand_in TEXT, basis TEXT, refusal TEXT,
        repairs TEXT, flags TEXT, PRIMARY KEY (assignment, owner))""",
    """course_lib_record (assignment TEXT, owner TEXT, notebook TEXT, cell TEXT, automatic BOOLEAN,
        number INTEGER, answer TEXT, question TEXT, maximum FLOAT, points FLOAT, given_by TEXT,
        evidence TEXT, support TEXT,
        PRIMARY KEY (assignment, owner, notebook, cell, automatic, number))""",
    """course_lib_withdrawn (assignment TEXT, owner TEXT, notebook TEXT, cell TEXT, comment TEXT,
        extra_credit FLOAT, PRIMARY KEY (assignment, owner, notebook, cell))""",
    """course_lib_penalty (assignment TEXT, owner TEXT, notebook TEXT, points FLOAT,
        PRIMARY KEY (assignment, owner, notebook))""",
    """course_lib_rubric (assignment TEXT, notebook TEXT, cell TEXT, criteria TEXT,
        PRIMARY KEY (assignment, notebook, cell))""",
    """course_lib_seen (assignment TEXT, owner TEXT, flag TEXT,
        PRIMARY KEY (assignment, owner, flag))""",
    """course_lib_packed (assignment TEXT, owner TEXT, pack TEXT, marker TEXT, pile TEXT,
        record TEXT, merged FLOAT, PRIMARY KEY (assignment, owner, pack, pile))""",
)
OWNED = [table.split()[0] for table in TABLES if "owner TEXT" in table]
Value = str | float | None


@dataclass(frozen=True)
class Gradebook:
    course: Course
    connection: sqlite3.Connection

    def sql(self, statement: str, *values: Value) -> list[sqlite3.Row]:
        return self.connection.execute(statement, values).fetchall()

    def insert(self, table: str, or_else: str = "ABORT", /, **values: Value) -> None:
        columns, marks = ", ".join(values), ", ".join("?" * len(values))
        self.sql(f"INSERT OR {or_else} INTO {table} ({columns}) VALUES ({marks})", *values.values())

    def ensure(self, table: str, defaults: dict[str, Value] | None = None, /, **key: Value) -> str:
        """The id of the row of nbgrader's that has this key, which is made if there is none."""
        match = " AND ".join(f"{column} = ?" for column in key)
        if found := self.sql(f"SELECT id FROM {table} WHERE {match}", *key.values()):
            return str(found[0]["id"])
        row = {"id": new_id(), **(defaults or {}), **key}
        self.insert(table, **row)
        return str(row["id"])

    def update(self, table: str, id: str, /, **values: Value) -> None:
        columns = ", ".join(f"{column} = ?" for column in values)
        self.sql(f"UPDATE {table} SET {columns} WHERE id = ?", *values.values(), id)

    @contextmanager
    def transaction(self, writes: bool = True) -> Iterator[None]:
        """All or nothing, with no change from the formgrader in between. One may hold others."""
        if self.connection.in_transaction:
            yield
            return
        self.sql("BEGIN IMMEDIATE" if writes else "BEGIN")
        with self.connection:
            yield


def new_id() -> str:
    return uuid4().hex


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def to_column(time: datetime | None) -> str | None:
    """A time in UTC, as SQLAlchemy stores it."""
    return time.isoformat(" ", "microseconds") if time else None


def from_column(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
