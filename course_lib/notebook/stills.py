"""What is left of a widget or a progress bar where no kernel runs."""

import re
from collections.abc import Mapping

WIDGET = "application/vnd.jupyter.widget-view+json"


def is_moving(data: Mapping[str, object]) -> bool:
    return WIDGET in data or str(data.get("text/html", "")).startswith("<progress")


def still_of(data: Mapping[str, object]) -> str:
    """An explorer's picture, in base64; "" for anything else."""
    found = re.search(r'data:image/png;base64,([^"]+)', str(data.get("text/html", "")))
    return found[1] if found else ""
