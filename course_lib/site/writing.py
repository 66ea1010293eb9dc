"""Put the site in a folder that may hold other files, and touch only those that are its own."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from course_lib.files import write_whole
from course_lib.folder import Course, CourseError, read_stored

MANIFEST = ".course-site.json"
_FORMAT = 1
_NO_JEKYLL = ".nojekyll"  # without it, GitHub Pages leaves out _static/


def check_folder(course: Course, folder: Path) -> None:
    """All of it will be published, and none of it may be taken for the course's own material."""
    place = folder.resolve()
    if place.exists() and not place.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for the site.")
    if course.root.is_relative_to(place):
        raise CourseError(
            f"{folder} holds the course, with its solutions. Give the site a folder of its own, "
            "such as: course site site"
        )
    for own in course.source, course.release, course.exercises, course.lessons, course.private:
        if place.is_relative_to(own.resolve()):
            raise CourseError(f"The site cannot go in {own.name}/. Try: course site site")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """A file is ours while it holds what we wrote. Their list goes first, in case of a kill."""
    folder = folder.resolve()
    remedy = "Name a new folder for the site."
    listed: dict[str, list[str]] = read_stored(folder / MANIFEST, _FORMAT, remedy).get("files", {})
    wanted = {name: _digest(content) for name, content in files.items()}
    found = {name: _found(folder, name) for name in {*listed, *wanted}}
    ours = {name for name, digests in listed.items() if found[name] in digests}
    if foreign := [n for n in sorted(wanted) if n not in ours and found[n] not in ("", wanted[n])]:
        raise CourseError(
            f"{folder} has files that this command did not write, or that were edited since, "
            f"where the site's would go: {', '.join(foreign[:5])}{', ...' * (len(foreign) > 5)}. "
            "Nothing was changed. Move them, or name another folder."
        )

    def record(digests: Mapping[str, list[str]]) -> None:
        text = json.dumps({"format": _FORMAT, "files": digests}, indent=0, sort_keys=True)
        write_whole(folder / MANIFEST, text)

    record({n: [found[n]] * (n in ours) + [wanted.get(n, "-")] for n in {*ours, *wanted}})
    for name in sorted(wanted, key=lambda name: name.endswith(".html")):
        if found[name] != wanted[name]:
            write_whole(folder / name, files[name])
    for name in ours - set(wanted):
        (folder / name).unlink()
        with suppress(OSError):  # they are not empty
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    with suppress(FileExistsError):
        (folder / _NO_JEKYLL).touch(exist_ok=False)
    record({name: [digest] for name, digest in wanted.items()})


def _found(folder: Path, name: str) -> str:
    """The digest of the file there, "" if the place is free, and "?" if something else has it."""
    path = folder / name
    if path.resolve() != path or not path.is_relative_to(folder):
        return "?"
    if path.is_file():
        return _digest(path.read_bytes())
    return "?" if path.exists() or any(parent.is_file() for parent in path.parents) else ""
