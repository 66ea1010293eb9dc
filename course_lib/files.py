"""Files: which of a folder's count, their digest, and writing one whole or not at all."""

import errno
import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

Files = Mapping[str, Path]  # by their path inside a folder
Put = Callable[[Path, bytes | None], None]  # gives a file this content, or deletes it
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

# A dot and a space begin Moodle's folder for a student who has one name, and "." for the other.
_HIDDEN = re.compile(r"\.(?! )|(__MACOSX|__pycache__|(?i:thumbs\.db|desktop\.ini))$")


def litter(parts: Sequence[str]) -> str:
    """Why this path is nobody's work, or "" if it may be."""
    if ".ipynb_checkpoints" in parts:
        return "a checkpoint of Jupyter's"
    return "a hidden or system file" if any(map(_HIDDEN.match, parts)) else ""


def files_in(folder: Path) -> dict[str, Path]:
    """The ordinary files under a folder, without links or litter."""
    found = {path.relative_to(folder).parts: path for path in sorted(folder.rglob("*"))}
    return {
        "/".join(parts): path
        for parts, path in found.items()
        if not litter(parts) and path.is_file() and not path.is_symlink()
    }


def digest(files: Files, *texts: str) -> str:
    """Of every name, byte and text. Gradebooks store digests, so the method must stay."""
    total = hashlib.sha256(json.dumps([*files, *texts]).encode())
    for path in files.values():
        with path.open("rb") as stream:
            total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()[:32]


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file so that a reader, or a run after a kill, never sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            yield file
        os.replace(draft, path)
    except OSError as error:  # a full disk names no file
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: Path, content: str | bytes) -> None:
    with writing(path) as file:
        file.write(content.encode(errors="replace") if isinstance(content, str) else content)


def content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


@contextmanager
def all_or_nothing() -> Iterator[Put]:
    """What is put inside the block is put back as it was, should the block fail."""

    def put(path: Path, content: bytes | None) -> None:
        if (before := content_of(path)) == content:
            return
        for folder in reversed([folder for folder in path.parents if not folder.exists()]):
            folder.mkdir()
            undo.callback(shutil.rmtree, folder)
        was = None if before is None else path.stat()
        _put(path, content)
        if was:
            undo.callback(os.utime, path, ns=(was.st_atime_ns, was.st_mtime_ns))
        undo.callback(_put, path, before)

    with ExitStack() as undo:
        yield put
        undo.pop_all()


def _put(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink()
    else:
        write_whole(path.resolve(), content)
