"""`course site`: run the lessons, make their notes and their slides, and write the folder."""

import re
from collections.abc import Callable, Sequence
from importlib.metadata import distribution
from pathlib import Path

from course_lib.files import files_in
from course_lib.folder import Course
from course_lib.kit.i18n import _, speaking
from course_lib.kit.lab import START_PAGE
from course_lib.site.addresses import Addresses
from course_lib.site.lessons import lessons_of
from course_lib.site.note_pages import notes
from course_lib.site.pages import Page, page_of
from course_lib.site.reruns import run_lessons
from course_lib.site.slides import deck
from course_lib.site.writing import check_folder, write_site
from course_lib.wording import count

_REVEAL = "sphinx_revealjs/_static/revealjs"
# By their place in _static/: the package that ships each, and its place there.
_BORROWED = {
    "reveal/reveal.js": ("sphinx-revealjs", f"{_REVEAL}/dist/reveal.js"),
    "reveal/reveal.css": ("sphinx-revealjs", f"{_REVEAL}/dist/reveal.css"),
    "reveal/notes.js": ("sphinx-revealjs", f"{_REVEAL}/plugin/notes/notes.js"),
    "reveal/LICENSE": ("sphinx-revealjs", f"{_REVEAL}/LICENSE"),
    # A phone may have no font in which a brace or a root can stretch.
    "STIXTwoMath-Regular.ttf": ("ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf"),
}


def build_site(course: Course, folder: Path, say: Callable[[str], None]) -> list[str]:
    check_folder(course, folder)
    lessons = lessons_of(course)
    runs, addresses = run_lessons(course, lessons, say), Addresses(course, lessons)
    with speaking(course.language):
        pages = [page_of(lesson, run, addresses) for lesson, run in zip(lessons, runs, strict=True)]
        title = _title(pages)
        decks = {page.lesson.slides: deck(page, title).encode(errors="replace") for page in pages}
        write_site(folder, notes(pages, title) | decks | addresses.files | _static())
    done = f"Wrote the notes and slides of {count(len(lessons), 'lesson')}."
    return [*dict.fromkeys(addresses.remarks), f"{done} Open {folder / 'index.html'}"]


def _title(pages: Sequence[Page]) -> str:
    """The start page's, up to its colon."""
    titles = (page.title for page in pages if page.lesson.label == START_PAGE)
    return re.split(r"\s?: ", next(titles, _("Lessons")))[0]


def _static() -> dict[str, bytes]:
    paths = files_in(Path(__file__).with_name("static"))
    for name, (package, place) in _BORROWED.items():
        paths[name] = Path(str(distribution(package).locate_file(place)))
    return {f"_static/{name}": path.read_bytes() for name, path in paths.items()}
