"""The gettext catalogues of the French edition: one for each notebook, one for the library."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import read_mo, write_mo
from babel.messages.pofile import PoFileError, read_po, write_po

from course_lib.edition.fidelity import faults
from course_lib.edition.messages import MessageId, library_messages
from course_lib.edition.original import ORIGINAL, course_files
from course_lib.edition.translate import SUFFIXES, translate_file
from course_lib.edition.units import Translate, Unit
from course_lib.files import write_whole
from course_lib.folder import CourseError

LIBRARY = Path(__file__).parents[1]
LOCALE = Path(__file__).parent / "locale"
LANGUAGE = "fr"
HEADER = r"""# French edition. The translation is model-written.
msgid ""
msgstr ""
"Project-Id-Version: course-lib fr\n"
"Report-Msgid-Bugs-To: none\n"
"Last-Translator: none\n"
"Language: fr\n"
"Language-Team: French\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\n"
"Content-Type: text/plain; charset=utf-8\n"
"""


@dataclass(frozen=True)
class Catalogue:
    """A .po file, and the files whose text it holds."""

    path: Path
    sources: tuple[Path, ...]

    def wanted(self) -> list[tuple[MessageId, str]]:
        """Today's English texts in reading order, each with a note for the translator."""
        found: list[tuple[MessageId, str]] = []

        def record(unit: Unit) -> str:
            found.append((unit.text, unit.note))
            return unit.text

        for source in self.sources:
            translate_file(source, record)
        return found

    def read(self) -> Catalog:
        content = self.path.read_bytes() if self.path.exists() else HEADER.encode()
        try:
            return read_po(io.BytesIO(content), ignore_obsolete=True, abort_invalid=True)
        except (PoFileError, ValueError) as error:
            raise CourseError(f"{self.path}: {error}") from error

    def write(self, catalog: Catalog) -> None:
        for message in catalog:  # Babel reads the earlier text of an entry back as a comment
            notes = message.user_comments
            message.user_comments = [one for one in notes if message.fuzzy or one[:1] != "|"]
        buffer = io.BytesIO()
        write_po(buffer, catalog, width=100, ignore_obsolete=True, include_previous=True)
        write_whole(self.path, buffer.getvalue().decode().rstrip() + "\n")

    def update(self) -> None:
        """Follow the English. A text that changed a little keeps its translation, as fuzzy."""
        template = Catalog()
        for text, note in self.wanted():
            if text not in template:
                template.add(text, auto_comments=[note])
        catalog = self.read()
        # An entry that was never translated has nothing to hand on to one that resembles it.
        for message in [message for message in catalog if not any(_forms(message.string))]:
            del catalog[message.id]
        catalog.update(template, update_creation_date=False)
        self.write(catalog)

    def translator(self) -> Translate:
        """Text with no finished translation, such as an instructor's own, stays as it is."""
        known = {m.id: str(m.string) for m in self.read() if m.string and not m.fuzzy}
        return lambda unit: known.get(unit.text, unit.text)

    def problems(self) -> Iterator[str]:
        wanted = dict.fromkeys(_forms(text) for text, _ in self.wanted())
        present = {_forms(message.id): message for message in self.read() if message.id}
        for text in wanted | present:
            if text not in wanted:
                found = ["stale"]
            else:
                found = entry_problems(present[text]) if text in present else ["missing"]
            for problem in found:
                yield f"{self.path.name}: {text[0][:60]!r}: {problem}"


class LibraryCatalogue(Catalogue):
    """The library's messages, which the kit reads from a compiled .mo file."""

    def wanted(self) -> list[tuple[MessageId, str]]:
        return [message for source in self.sources for message in library_messages(source)]

    def compiled(self) -> bytes:
        buffer = io.BytesIO()
        write_mo(buffer, self.read())
        return buffer.getvalue()

    def compile(self) -> None:
        self.path.with_suffix(".mo").write_bytes(self.compiled())

    def problems(self) -> Iterator[str]:
        yield from super().problems()
        binary = self.path.with_suffix(".mo")
        if not binary.exists() or _entries(binary.read_bytes()) != _entries(self.compiled()):
            yield f"{binary.name} is stale"


def entry_problems(message: Message) -> list[str]:
    sources, translations = _forms(message.id), _forms(message.string)
    if not all(translations) or len(translations) != len(sources):
        return ["missing"]
    if message.fuzzy:
        return ["fuzzy"]
    # A French singular also serves for 0, so it may show a count that the English one leaves out.
    return [
        fault
        for source, translation in zip(sources, translations, strict=True)
        if any(faults(sources[-1], translation))
        for fault in faults(source, translation)
    ]


def _forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def _entries(binary: bytes) -> dict[tuple[str, ...], tuple[str, ...]]:
    return {_forms(m.id): _forms(m.string) for m in read_mo(io.BytesIO(binary)) if m.id}


def course_catalogues(root: Path = ORIGINAL, folder: Path = LOCALE / LANGUAGE) -> list[Catalogue]:
    """One for each notebook. An assignment's also holds its file of exercises."""
    sources: dict[str, list[Path]] = {}
    for name in sorted(course_files(root), key=lambda name: name.suffix):
        if name.suffix in SUFFIXES and "data" not in name.parts:
            sources.setdefault(name.stem, []).append(root / name)
    return [Catalogue(folder / f"{stem}.po", tuple(paths)) for stem, paths in sources.items()]


def library_catalogue() -> LibraryCatalogue:
    path = LIBRARY / "kit" / "locale" / LANGUAGE / "LC_MESSAGES" / "messages.po"
    return LibraryCatalogue(path, (LIBRARY,))


def orphans(catalogues: list[Catalogue], folder: Path = LOCALE / LANGUAGE) -> list[str]:
    """A problem for each .po file whose notebook is gone."""
    strays = set(folder.glob("*.po")) - {catalogue.path for catalogue in catalogues}
    return [f"{path.name} is stale: no notebook has that name" for path in sorted(strays)]
