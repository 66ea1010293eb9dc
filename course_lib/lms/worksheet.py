"""What every LMS's mark sheet has in common: it is read, and written back cell for cell."""

import csv
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from pathlib import Path
from typing import ClassVar
from unicodedata import normalize

from charset_normalizer import from_bytes

from course_lib.folder import CourseError
from course_lib.gradebook.clock import saved_at
from course_lib.gradebook.seats import Seat
from course_lib.names import as_text, letters
from course_lib.wording import count

Titles = Mapping[str, tuple[str, ...]]  # for each column that we read, what it may be called
_NUMBER = re.compile(r"\d+(?:([.,])\d+)?(?:[Ee]\+?\d{1,2})?")
_QUOTED = re.compile(r'="([^"]*)"')  # how Canvas itself disarms a name
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what spreadsheets save
SAVE_AS = 'Download it again, or save it as "CSV UTF-8".'


@dataclass(frozen=True)
class Listing:
    """What a line says of the student's hand-in."""

    time: datetime | None = None  # by the worksheet's clock
    reopened: bool = False
    late: bool | None = None  # None where it does not say
    draft: bool = False
    saved: datetime | None = None  # when the sheet was, in UTC
    empty: bool = False  # it says that nothing is handed in
    newest: datetime | None = None  # the last time of any line: the sheet is no older

    def order(self) -> tuple[bool, datetime, bool]:
        return self.reopened, self.time or datetime.min, bool(self.late)


@dataclass(eq=False)
class Row:
    """One student's line."""

    line: int
    cells: list[str]
    seat: Seat
    listing: Listing = Listing()
    locked: bool = False

    def __str__(self) -> str:
        seat = self.seat
        return f"{seat.name or 'Participant'} ({seat.email or seat.login or seat.number})"


@dataclass(frozen=True)
class Header:
    place: int  # how many lines stand above it
    separator: str
    columns: dict[str, int]


def read_lines(path: Path) -> list[str]:
    """With the byte-order mark, if there is one."""
    try:
        text = from_bytes(
            path.read_bytes(), cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
        ).best()
    except OSError as error:
        raise CourseError(f"{path} cannot be read ({error.strerror}).") from None
    if text is None:
        raise CourseError(f"{path} is not a CSV file. {SAVE_AS}")
    return list(io.StringIO("\ufeff" * text.bom + str(text), newline=""))


def _title(text: str) -> str:
    """Without accented letters, which a spreadsheet may have garbled."""
    return letters(text).encode("ascii", "ignore").decode()


def find_header(lines: list[str], known: Titles, needed: set[str]) -> Header | None:
    csv.field_size_limit(2**31 - 1)  # Moodle puts a student's whole online text in one cell.
    for (place, line), separator in product(enumerate(lines[:20]), ",;\t"):
        titles = [_title(cell) for cell in next(csv.reader([line], delimiter=separator), [])]
        columns = {
            column: titles.index(_title(title))
            for column, names in known.items()
            for title in reversed(names)
            if _title(title) in titles
        }
        if "number" in columns and needed & columns.keys():
            return Header(place, separator, columns)
    return None


class Worksheet(ABC):
    """An LMS's own sheet, as downloaded or as a spreadsheet saved it again."""

    lms: ClassVar[str]
    titles: ClassVar[Titles]
    needed: ClassVar[set[str]]  # beside "number", any of the columns by which such a sheet is known
    identifier: ClassVar[str]  # a pattern whose group is the LMS's number for a student
    spared: ClassVar[Mapping[str, str]] = {}  # marks that are never replaced, and why
    comment_titles: ClassVar[tuple[str, ...]] = ()  # of a column that students read, if it has one
    when_cleared: ClassVar[str]  # what the LMS does with its mark, on finding the cell empty
    takes_extra_credit: ClassVar[bool] = True

    def __init__(self, path: Path, lines: list[str], header: Header) -> None:
        self.path, self.column = path, ""
        self._start = "\ufeff" if lines[0].startswith("\ufeff") else ""
        self._lines = [lines[0].removeprefix("\ufeff"), *lines[1:]]
        self.skipped, self.separator, self._columns = header.place, header.separator, header.columns
        self.saved = saved_at(path)
        self._table = self._read_table()
        self._header = self._table[0][1]
        # Apart from the other columns, since a line may end before it.
        wanted = set(map(_title, self.comment_titles))
        self._comments = next((n for n, t in enumerate(self._header) if _title(t) in wanted), None)
        self.rows = self._read_rows()
        if not self.rows:
            raise CourseError(f"{path} lists no student.")
        first: dict[str, Row] = {}
        for row in self.rows:
            if (same := first.setdefault(row.seat.number, row)) is not row:
                raise self._error(row.line, f"the student of line {same.line} is listed again.")

    # Reading

    def _error(self, line: int, message: str) -> CourseError:
        return CourseError(f"{self.path}, line {line}: {message}")

    def _read_table(self) -> list[tuple[int, list[str]]]:
        reader = csv.reader(self._lines[self.skipped :], strict=True, delimiter=self.separator)
        table: list[tuple[int, list[str]]] = []
        line = self.skipped + 1
        try:
            for cells in reader:
                if table and any(cell.strip() for cell in cells[len(table[0][1]) :]):
                    raise self._error(line, f"there are more cells than titles. {SAVE_AS}")
                table.append((line, cells))
                line = self.skipped + reader.line_num + 1
        except csv.Error as error:
            raise self._error(line, f"a quotation mark is amiss ({error}). {SAVE_AS}") from None
        return table

    def _cell(self, cells: list[str], column: str) -> str:
        index = self._columns.get(column, len(cells))
        return normalize("NFKC", cells[index]).strip() if index < len(cells) else ""

    def _text(self, cells: list[str], column: str) -> str:
        """Without what we, or Canvas, put around a name that looks like a formula."""
        return re.sub(r"^'(?=\s*[=+@-])", "", _QUOTED.sub(r"\1", self._cell(cells, column)))

    @abstractmethod
    def _name(self, cells: list[str]) -> str | None:
        """Given name first; "" where marking is anonymous; None on a line that is no student's."""

    def _read_rows(self) -> list[Row]:
        rows = []
        for line, cells in self._table[1:]:
            identifier, name = self._cell(cells, "number"), self._name(cells)
            if not re.search(r"\d", identifier) or name is None:
                continue  # a blank line, Canvas's own lines, a total
            match = re.fullmatch(self.identifier, identifier)
            if not match:
                raise self._error(line, f"'{identifier}' is not an identifier of {self.lms}'s.")
            if len(cells) <= max(self._columns.values()):
                raise self._error(line, f"the line is cut short. {SAVE_AS}")
            login, code = self._cell(cells, "login"), self._cell(cells, "code")
            email = (self._cell(cells, "email") or (login if "@" in login else "")).lower()
            seat = Seat(self.lms, match[1], name, email, login, code, self._text(cells, "team"))
            rows.append(self._row(line, cells, seat))
        return rows

    def _row(self, line: int, cells: list[str], seat: Seat) -> Row:
        return Row(line, cells, seat)

    # Filling in

    def choose_column(self, assignment: str, title: str | None = None) -> None:
        """Settle which column takes the marks."""
        self._find_marks(assignment, title)
        for row in self.rows:
            if len(row.cells) <= self._columns["mark"]:
                raise self._error(row.line, f"the line is cut short. {SAVE_AS}")
        figures = map(_NUMBER.fullmatch, self._figures())  # a spreadsheet may leave whole ones only
        self._decimal = next((m[1] for m in figures if m and m[1]), self._usual_decimal_sign())
        self.column = self._header[self._columns["mark"]].strip()
        self.maximum(self.rows[0])

    @abstractmethod
    def _find_marks(self, assignment: str, title: str | None) -> None:
        """Make sure of the columns "mark" and "maximum"."""

    @abstractmethod
    def _usual_decimal_sign(self) -> str: ...

    def _points_line(self, row: Row) -> tuple[int, list[str]]:
        return row.line, row.cells

    def _figures(self) -> list[str]:
        """The cells that show which decimal sign the sheet uses."""
        maximum = self._cell(self._points_line(self.rows[0])[1], "maximum")
        return [maximum, *map(self.mark, self.rows)]

    def maximum(self, row: Row) -> float:
        line, cells = self._points_line(row)
        text = self._cell(cells, "maximum")
        if re.fullmatch(r"[1-9][.,]\d00", text):
            raise self._error(line, f"the maximum '{text}' can be read in two ways. Retype it.")
        if not (maximum := number(text)):
            raise self._error(line, f"the maximum '{text}' is not a number above 0.")
        return maximum

    def mark(self, row: Row) -> str:
        return self._cell(row.cells, "mark")

    def set_mark(self, row: Row, mark: float) -> None:
        row.cells[self._columns["mark"]] = f"{mark:.2f}".replace(".", self._decimal)

    def clear_mark(self, row: Row) -> None:
        row.cells[self._columns["mark"]] = ""

    def comment(self, row: Row) -> str | None:
        """None where the sheet has no such column."""
        return None if self._comments is None else "".join(row.cells[self._comments :][:1])

    def set_comment(self, row: Row, cell: str) -> None:
        assert self._comments is not None
        row.cells += [""] * (self._comments + 1 - len(row.cells))
        row.cells[self._comments] = cell

    def disarm_names(self) -> list[Row]:
        """Keep as text the names that a spreadsheet would run. Neither LMS matches on names."""
        changed = []
        for row in self.rows:
            for index in (
                self._columns[c] for c in ("name", "first", "team") if c in self._columns
            ):
                cell = row.cells[index]
                if as_text(cell) != cell and cell != "-" and not _QUOTED.fullmatch(cell):
                    row.cells[index] = as_text(cell)
                    changed.append(row)
        return list(dict.fromkeys(changed))

    def to_bytes(self) -> bytes:
        """The sheet from its header down, since both systems want the header first."""
        text = io.StringIO()
        ending = "\r\n" if self._lines[self.skipped].endswith("\r\n") else "\n"
        writer = csv.writer(text, lineterminator=ending, delimiter=self.separator)
        writer.writerows(self._written())
        return (self._start + text.getvalue()).encode()

    def _written(self) -> list[list[str]]:
        return [cells for _, cells in self._table]

    def advice(self) -> list[str]:
        """What to know for the upload."""
        left = f"Left out, for the upload: {count(self.skipped, 'line')} above the header."
        return [left] * bool(self.skipped)


def number(text: str) -> float | None:
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
