"""Where a lesson's links and pictures lead on the site. Only what a kit would hold is copied."""

import hashlib
import mimetypes
import os
import unicodedata
from base64 import b64decode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote, unquote_to_bytes

from bs4 import Tag

from course_lib.authoring.lesson_files import lesson_files
from course_lib.folder import Course
from course_lib.kit.i18n import _
from course_lib.notebook.cells import joined, mapping
from course_lib.site.lesson_text import element
from course_lib.site.lessons import Lesson, anchor

_ELSEWHERE = ("http:", "https:", "mailto:", "//")


def _spelling(name: object) -> str:
    """One for both ways to write an accent, as a Mac's disk has the other."""
    return unicodedata.normalize("NFC", str(name))


class Addresses:
    """It gathers the `files` that the pages need, and `remarks` on what they cannot have."""

    def __init__(self, course: Course, lessons: Sequence[Lesson]) -> None:
        self.files: dict[str, bytes] = {}
        self.remarks: list[str] = []
        self._course = course
        self._pages = {_spelling(lesson.path): lesson.notes for lesson in lessons}
        self._given = {_spelling(path): path for path in lesson_files(course).values()}

    def settle(self, part: Tag, place: str, attachments: object = None) -> None:
        """Point each address in it inside the site, or else leave only words."""
        attached = {_spelling(unquote(name)): data for name, data in mapping(attachments).items()}
        for mark in part.select("[id], a[name]"):
            mark["id"] = anchor(str(mark.attrs.pop("name", None) or mark.get("id", "")))
        for link in part.select("a[href]"):
            self._link(link, place, attached)
        for medium in part.select("audio, video"):
            if source := medium.select_one("source[src]"):
                medium.attrs.setdefault("src", source["src"])
            medium.clear()
            medium["controls"] = ""
        for medium in part.select("img, audio, video, iframe, source"):
            self._medium(medium, place, attached)

    def _link(self, link: Tag, place: str, attached: Mapping[str, object]) -> None:
        address = str(link["href"]).strip()
        if address.lower().startswith(_ELSEWHERE):
            return
        name, _sign, within = address.partition("#")
        path = self._path(name)
        if not name or _spelling(path) in self._pages:
            page = self._pages[_spelling(path)] if name else ""
            link["href"] = f"{page}#{anchor(unquote(within))}" if within else page or "#"
        elif copy := self._copy(name, attached):
            link["href"] = copy
        elif any(map(path.is_relative_to, (self._course.release, self._course.source))):
            link.name, link.attrs = "span", {"class": "assignment"}
        else:
            self.remarks.append(f"{place}: {_lacking(name)}, so its link is only words.")
            link.unwrap()

    def _medium(self, medium: Tag, place: str, attached: Mapping[str, object]) -> None:
        address, words = str(medium.get("src", "")).strip(), str(medium.get("alt", ""))
        if address.lower().startswith(_ELSEWHERE):
            self.remarks.append(f"{place}: {address} is on the web, so the site only links to it.")
            tag = "span" if medium.find_parent("a") else f'a href="{escape(address)}"'
            medium.replace_with(element(f"<{tag}>{escape(words or address)}"))
        elif not (copy := self._copy(address, attached)):
            self.remarks.append(f"{place}: {_lacking(address)}, so it is not shown.")
            notice = f"{_('This picture cannot be shown:')} {words or unquote(address[:80])}"
            medium.replace_with(element(f"<em>{escape(notice)}</em>"))
        elif medium.name in ("iframe", "source"):
            medium.replace_with(element(f'<a href="{copy}">{escape(unquote(address[:80]))}</a>'))
        else:
            medium["src"] = copy
            if medium.name == "img":
                medium["alt"] = words or _("Figure")

    def _path(self, address: str) -> Path:
        return Path(os.path.normpath(self._course.lessons / unquote(address.partition("?")[0])))

    def _copy(self, address: str, attached: Mapping[str, object]) -> str:
        """Its address on the site; "" if it may not go there."""
        if address.startswith("attachment:"):
            bundle = mapping(attached.get(_spelling(unquote(address.partition(":")[2]))))
            address = next((f"data:{kind};base64,{joined(bundle[kind])}" for kind in bundle), "")
        if address.startswith("data:"):
            kind, _sign, data = address.removeprefix("data:").partition(",")
            is_coded = kind.endswith(";base64") and not data.lstrip().startswith("<")
            with suppress(ValueError):
                content = b64decode(unquote(data)) if is_coded else unquote_to_bytes(data)
                ending = mimetypes.guess_extension(kind.partition(";")[0]) or ".bin"
                name = f"pictures/{hashlib.sha256(content).hexdigest()[:16]}{ending}"
                self.files[name] = content
                return name
        elif path := self._given.get(_spelling(self._path(address))):
            name = f"files/{_spelling(path.relative_to(self._course.lessons).as_posix())}"
            self.files[name] = path.read_bytes()
            return quote(name)
        return ""


def _lacking(address: str) -> str:
    return f"{unquote(address[:80]) or 'a picture'} is not among the files that students get"
