"""A kit's manifest: which course it is of, when it was made, and what is due when."""

import hashlib
import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from typing import Any

from course_lib.authoring.seed import secret_seed
from course_lib.files import write_whole
from course_lib.folder import Course, Damaged, read_stored
from course_lib.gradebook.lateness import Deadlines
from course_lib.gradebook.opening import is_new, open_gradebook
from course_lib.kit.cases import PUBLIC_FILE
from course_lib.names import folder_name
from course_lib.notebook.cells import Notebook, read
from course_lib.work.manifest import (
    COMMON,
    Manifest,
    Parcel,
    digest_of,
    fingerprints,
    first_fingerprints,
)

FORMAT = 1
_POINTS = re.compile(rb'"points":[\d.]+')  # other points are no change in a self-check


def manifest_of(
    course: Course, notebooks: Mapping[str, Notebook], files: Mapping[str, bytes]
) -> Manifest:
    """`private/kit.json` keeps the course's name, and the time of a kit while it stays the same."""
    kept = _kept(course)
    name = kept.get("name") or folder_name(course.root.name)
    id = kept.get("id") or hashlib.sha256(f"{name} {secret_seed(course)}".encode()).hexdigest()[:6]
    parcels = {COMMON: Parcel(0)}
    for file, notebook in notebooks.items():
        parcels.setdefault(_parcel_of(file), Parcel(0)).notebooks[file] = notebook
    for file, content in files.items():
        parcels[_parcel_of(file)].files[file] = digest_of(
            _POINTS.sub(b"", content) if file.endswith(PUBLIC_FILE) else content
        )
    given = sorted(
        {one for notebook in notebooks.values() for one in fingerprints(notebook["cells"])}
    )
    edition = f"{course.language}-{id}"
    manifest = Manifest(
        edition,
        f"{name}-{edition}",
        course.language,
        parcels,
        _due(course),
        sorted({*given, *kept.get("given", ())}),
        _blanks(course),
    )
    digest, made = digest_of(manifest.dumps()), kept.get("made", 0)
    made = made if digest == kept.get("digest") else round(max(time.time(), made + 0.01), 2)
    stored = {"name": name, "id": id, "digest": digest, "made": made}
    _keep(course, stored)
    return replace(manifest, parcels={n: replace(p, made=made) for n, p in parcels.items()})


def remember_release(course: Course, path: Path) -> None:
    """Before it is replaced: students' copies of it must not be taken for their own writing."""
    with suppress(OSError, ValueError):
        given = fingerprints(read(path)["cells"]) - first_fingerprints()
        _keep(course, {"given": sorted(given.union(_kept(course).get("given", ())))})


def _kept(course: Course) -> dict[str, Any]:
    with suppress(Damaged):
        return read_stored(course.private / "kit.json", FORMAT, "")
    return {}


def _keep(course: Course, more: Mapping[str, object]) -> None:
    stored = {**_kept(course), **more, "format": FORMAT}
    write_whole(course.private / "kit.json", json.dumps(stored))


def _blanks(course: Course) -> str:
    """Students of version 0.1.0 worked inside their kit. A kit unzipped on top must spare that."""
    return "blank" if (course.private / "backups" / "format-1").exists() else ""


def _parcel_of(file: str) -> str:
    return file.split("/")[1] if file.startswith("release/") else COMMON


def _due(course: Course) -> dict[str, str | None]:
    names = sorted(folder.name for folder in course.release.glob("*") if folder.is_dir())
    if is_new(course):
        return dict.fromkeys(names)
    with open_gradebook(course) as book:
        dates = {name: Deadlines(book, name).due for name in names}
    return {
        name: due.replace(tzinfo=UTC).isoformat() if due else None for name, due in dates.items()
    }
