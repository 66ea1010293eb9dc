"""What a work folder remembers of its own past: what it took in, and what it told the student."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path

from course_lib.work.manifest import STATE

JOURNAL = f"{STATE}/journal.json"
_KEPT = 10  # pieces of news


class Refusal(Exception):
    """Why nothing was done, and the next step, in one line."""


@dataclass
class News:
    """Code stands between backticks."""

    text: str
    details: list[str] = field(default_factory=list)
    day: str = field(default_factory=lambda: date.today().isoformat())


@dataclass
class Journal:
    seen: set[str] = field(default_factory=set)  # the digests of files that were brought along
    news: list[News] = field(default_factory=list)  # the latest first

    @classmethod
    def of(cls, root: Path) -> Journal:
        """Losing it loses no work."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads((root / JOURNAL).read_bytes())
            return cls(set(stored["seen"]), [News(**one) for one in stored["news"]])
        return cls()

    def dumps(self) -> bytes:
        news = [*map(asdict, self.news[:_KEPT])]
        return json.dumps({"seen": sorted(self.seen), "news": news}).encode()
