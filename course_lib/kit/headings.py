"""The titles in a notebook's texts."""

import re

# Without the points or the minutes that may end it.
HEADING = re.compile(r"^#+ +(.*?)(?:\s*\([^()]*\d[^()]*\))?\s*$", re.MULTILINE)


def headings_in(text: str) -> list[str]:
    return HEADING.findall(re.sub(r"(?s)```.*?```", "", text))
