"""Moodle: how it names the files of a download and of feedback, its worksheet and its times."""

import re
from dataclasses import replace
from datetime import datetime
from functools import cache

from babel.dates import get_month_names

from course_lib.folder import CourseError
from course_lib.gradebook.hand_ins import Receipt, Sender
from course_lib.gradebook.seats import Seat
from course_lib.lms.archives import Packed
from course_lib.lms.download import Download
from course_lib.lms.roster import MOODLE
from course_lib.lms.worksheet import Listing, Row, Worksheet
from course_lib.names import file_name, letters, words

_ALLOW_UPDATING = (
    "In Moodle's upload form, tick 'Allow updating records that have been modified more recently "
    "in Moodle than in the spreadsheet'. Without it, Moodle skips a corrected mark, and a French "
    "site may skip any."
)
_FOLDER = re.compile(
    r"(?P<folder>(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_(?P<plugin>[a-z0-9]+)_?)"
    r"(?P<file>.*)",
    re.DOTALL,
)
# Each column's title in English, then in French.
_TITLES = {
    "number": ("Identifier", "Identifiant"),
    "name": ("Full name", "Nom complet"),
    "email": ("Email address", "Adresse de courriel", "Adresse e-mail", "Courriel"),
    "login": ("Username", "Nom d'utilisateur"),
    "code": ("ID number", "Numéro d'identification", "Matricule"),
    "status": ("Status", "Statut"),
    "team": ("Group", "Groupe"),
    "mark": ("Grade", "Note"),
    "maximum": ("Maximum grade", "Note maximale"),
    "open": ("Grade can be changed", "La note peut être modifiée"),
    "time": ("Last modified (submission)", "Dernière modification (travail remis)"),
}
_CLOCK = re.compile(r"(\d{1,2}):(\d\d)(?::(\d\d))?\s*(?:([ap])\.?m\b)?", re.IGNORECASE)
_LATE = re.compile(r"\blate$|^en retard", re.IGNORECASE)
_DRAFT = re.compile(r"^(draft|brouillon)", re.IGNORECASE)
_REOPENED = re.compile(r"^(re-?opened|rouvert|r\S{1,3}ouvert)", re.IGNORECASE)
_NOTHING = re.compile(r"^(no submission|pas de |non remis|aucun)", re.IGNORECASE)
_EXTENSION = re.compile(r"^(extension granted|prolongation accord)[^:]*:(.*)", re.IGNORECASE)


@cache
def _months() -> dict[str, int]:
    return {
        words(name)[0]: month
        for language in ("en", "fr")
        for month, name in get_month_names("wide", locale=language).items()
    }


def read_time(text: str) -> datetime:
    """A time of the worksheet, by its own clock. Raises ValueError if it could be misread."""
    clock = _CLOCK.search(text)
    if not clock:
        raise ValueError(text)
    day = text[: clock.start()] + text[clock.end() :]
    if iso := re.fullmatch(r"\s*(\d{4})-(\d\d)-(\d\d)[T\s]*", day):
        year, month, date = map(int, iso.groups())
    else:
        (month,) = (_months()[word] for word in words(day) if word in _months())
        date, year = map(int, re.findall(r"\d+", day))
        if year < 2000:
            raise ValueError(text)
    hour = int(clock[1])
    if clock[4]:
        hour = hour % 12 + (12 if clock[4].lower() == "p" else 0)
    return datetime(year, month, date, hour, int(clock[2]), int(clock[3] or 0))


def named(entries: list[Packed]) -> bool:
    return any(_FOLDER.match(part) for entry in entries for part in entry.parts)


def sort(entries: list[Packed], download: Download) -> None:
    for entry in entries:
        depth, match = next(
            ((i, m) for i, part in enumerate(entry.parts) if (m := _FOLDER.match(part))), (0, None)
        )
        if not match:
            download.left.append((entry.path, "not named as Moodle names a hand-in"))
        elif match["plugin"] != "file":
            download.left.append((entry.path, "text typed into Moodle, not a file handed in"))
        else:
            name = "" if match["name"] == "Participant" else match["name"]
            sender = Sender(name, MOODLE, match["number"] or "")
            path = [part for part in (match["file"], *entry.parts[depth + 1 :]) if part]
            delivery = download.add(sender, entry, *(path or ["file"]))
            delivery.folder = "" if match["file"] else match["folder"]


def feedback_folder(receipt: Receipt, seat: Seat | None) -> str:
    """Moodle reads the id that follows the first underscore: a participant's, or a group's."""
    sender = receipt.sender
    name, id = (sender.name, sender.number) if sender.lms == MOODLE else ("", "")
    if seat and seat.lms == MOODLE and not seat.team:
        name, id = seat.name, seat.number
    if not id or receipt.folder.split("_")[1:2] == [id]:
        return receipt.folder if id else ""
    # Every version of Moodle takes the closing underscore.
    return f"{file_name(name or 'Participant').replace('_', ' ')}_{id}_assignsubmission_file_"


class MoodleSheet(Worksheet):
    lms, titles, needed = MOODLE, _TITLES, {"mark"}
    identifier = r"\D*(\d+)"
    comment_titles = ("Feedback comments", "Feedback par commentaires")
    takes_extra_credit = False
    when_cleared = "which stays there until you remove it or send the new one"

    def _name(self, cells: list[str]) -> str:
        name = " ".join(self._text(cells, "name").split())
        return "" if re.fullmatch(r"Participant\s*\d+", name) else name

    def _find_marks(self, assignment: str, title: str | None) -> None:
        if title:
            raise CourseError("--column is for Canvas: Moodle's worksheet has one for marks.")
        if "maximum" not in self._columns:
            raise CourseError(
                f"{self.path} has no column 'Maximum grade' or 'Note maximale'. In Moodle, the "
                "assignment must be graded in points, not on a scale."
            )

    def _usual_decimal_sign(self) -> str:
        """Moodle reads a comma only in a language that writes one."""
        return "," if letters(self._header[self._columns["mark"]]) == "note" else "."

    def _row(self, line: int, cells: list[str], seat: Seat) -> Row:
        status = re.split(r" [-–—] ", " ".join(self._cell(cells, "status").split()))

        def says(pattern: re.Pattern[str]) -> re.Match[str] | None:
            return next(filter(None, map(pattern.search, status)), None)

        # Merely opening the form gives a time to a student who has handed in nothing.
        time = None if says(_NOTHING) else self._time(line, self._cell(cells, "time"))
        late = bool(says(_LATE)) if any(status) and not says(_NOTHING) else None
        listing = Listing(time, bool(says(_REOPENED)), late, bool(says(_DRAFT)), self.saved)
        listing = replace(listing, empty=bool(says(_NOTHING)))
        until = self._time(line, extension[2]) if (extension := says(_EXTENSION)) else None
        seat = replace(seat, until=until, has_work=bool(time))
        return Row(line, cells, seat, listing, self._cell(cells, "open").lower() in ("no", "non"))

    def _time(self, line: int, text: str) -> datetime | None:
        try:
            return read_time(text) if text.strip(" '-–—") else None
        except ValueError:
            raise self._error(
                line,
                f"'{text.strip()}' is not a time as Moodle writes it. "
                "Download the sheet again, or write it as 2026-10-26 14:05.",
            ) from None

    def advice(self) -> list[str]:
        separator = f"The sheet's separator is {self.separator!r}: choose it in the upload form."
        return [*super().advice(), _ALLOW_UPDATING, *[separator] * (self.separator != ",")]
