"""A student's machine, and the kits that reach it."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from bs4 import BeautifulSoup
from courses import cell
from environments import CHECKOUT

from course_lib.authoring.kit_zip import write_kit
from course_lib.edition.base import FIRST_BASES
from course_lib.folder import Course
from course_lib.notebook.cells import read, text_of
from course_lib.notebook.markers import solved, stub, without_secrets
from course_lib.notebook.skeleton import Skeleton
from course_lib.work.preparing import prepare


def committed_course(folder):
    """This repository's course as it is released, which needs no proof."""
    for part in ("source", "release", "notebooks"):
        shutil.copytree(CHECKOUT / part, folder / part)
    shutil.copy(CHECKOUT / "language.txt", folder)
    return Course(folder)


def name_of(assignment):
    return f"release/{assignment}/{assignment}.ipynb"


def solutions(assignment, course=None):
    """By cell id, without the recap."""
    root = course.root if course else CHECKOUT
    slots = Skeleton.of("", read(root / f"source/{assignment}/{assignment}.ipynb"), {}).slots
    return {s.cell["id"]: solved(s.released) for s in slots if s.is_answer and not s.is_recap}


def change(path, edit):
    notebook = read(path)
    edit(notebook)
    path.write_text(json.dumps(notebook))


def write_in(path, texts):
    change(path, lambda notebook: [cell(notebook, id).update(source=t) for id, t in texts.items()])


def texts_in(path):
    return {one.get("id"): text_of(one) for one in read(path)["cells"]}


def snapshot(folder):
    paths = (path for path in Path(folder).rglob("*") if "__pycache__" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


def first_kit(folder, *assignments, language="en"):
    """As version 0.1.0 made it, but for its toolbox."""
    (folder / "course_lib/kit").mkdir(parents=True)
    (folder / "start.py").touch()
    (folder / "language.txt").write_text(f"{language}\n")
    for assignment in assignments:
        path = folder / name_of(assignment)
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(first_release(assignment, language)))
        shutil.copy(CHECKOUT / "release" / assignment / "checks.json", path.parent)
    return folder


def first_release(assignment, language, is_solved=False):
    from course_lib.kit.i18n import speaking

    base = zipfile.Path(FIRST_BASES / f"{language}.zip", f"source/{assignment}/{assignment}.ipynb")
    notebook = json.loads(base.read_bytes())
    with speaking(language):
        for slot in Skeleton.of("", notebook, {}).slots:
            answer = solved(slot.released) if is_solved else stub(slot)
            slot.cell["source"] = without_secrets(answer if slot.is_answer else slot.released)
    return notebook


class Student:
    def __init__(self, home, python=sys.executable):
        self.home, self.python, self.kits = home, python, 0
        (home / "Downloads").mkdir(parents=True)

    def download(self, course, *assignments):
        """A kit of the course as it is now, unzipped."""
        self.kits += 1
        write_kit(course, assignments, archive := course.root / f"week{self.kits}.zip")
        return self.unzip(archive)

    def unzip(self, archive):
        shutil.unpack_archive(archive, self.home / "Downloads")
        return self.home / "Downloads" / archive.stem

    def prepare(self, kit, **options):
        """What they are told, as one text."""
        self.work, news = prepare(kit, self.home, **options)
        return "\n".join(line for one in news for line in (one.text, *one.details))

    @property
    def environment(self):
        ours = ("PYTHONPATH", "MPLBACKEND", "VIRTUAL_ENV")
        return {k: v for k, v in os.environ.items() if k not in ours} | {"HOME": str(self.home)}

    def start(self, kit, *arguments, flags=()):
        command = [self.python, *flags, kit / "start.py", *arguments]
        return subprocess.run(
            command, cwd=self.home, env=self.environment, capture_output=True, text=True
        )

    def path(self, assignment):
        return self.work / name_of(assignment)

    def term(self):
        """The start page's rows, as lists of texts, by their file to hand in or first lesson."""
        (shown,) = cell(read(self.work / "notebooks/00-start.ipynb"), "your-term")["outputs"]
        rows = BeautifulSoup(shown["data"]["text/html"], "html.parser").select("tbody tr")
        return {
            (row.small or row.a).get_text(): [td.get_text(" ") for td in row.select("td")]
            for row in rows
        }
