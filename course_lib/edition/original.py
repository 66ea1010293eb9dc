"""The English course, from which every edition is made."""

from __future__ import annotations

from pathlib import Path

_PACKED = Path(__file__).parent / "template"
# A wheel carries the course inside the package; a checkout is itself the course.
ORIGINAL = _PACKED if _PACKED.is_dir() else Path(__file__).parents[2]
FOLDERS = ("notebooks", "source", "exercises")


def course_files(root: Path = ORIGINAL) -> list[Path]:
    """The lessons, assignments and exercises, relative to the root."""
    found = (path for folder in FOLDERS for path in (root / folder).rglob("*") if path.is_file())
    return sorted(
        name
        for name in (path.relative_to(root) for path in found)
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    )
