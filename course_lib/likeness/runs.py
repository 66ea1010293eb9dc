"""What a notebook's file keeps by chance: the ids of added cells, and marks of one run."""

import json
import re
from collections.abc import Iterator, Mapping

from course_lib.notebook.cells import joined, mapping, text_of

# As Jupyter and VS Code draw them, or as Colab does.
_DRAWN = re.compile(r"(?=.*\d)(?:[0-9a-f]{8}(?:-[0-9a-f-]{27})?|[0-9a-f]{16,32})|[\w-]{12}")
_OF_ONE_RUN = re.compile(
    r"\bat 0x[0-9a-fA-F]{10,}|CPU times: .*\n?Wall time: .*|\d\S* \w+ ± .* loop"
)
_UNSEEDED = re.compile(r"default_rng\(\)|\brandom\.(?!seed|default_rng|RandomState|Random)\w+\(")
_DIGITS = re.compile(r"\d\.\d{6,}")
_LONGEST = 20_000


def drawn_ids(cell: Mapping[str, object]) -> Iterator[str]:
    """Not those that a person or a counter may have made."""
    for id in (cell.get("id"), mapping(cell.get("metadata")).get("id")):
        if isinstance(id, str) and _DRAWN.fullmatch(id) and len({*id}) > 4:
            is_colabs = sum(c.isupper() for c in id) > 1 and "cell" not in id.lower()
            yield from [id] * (len(id) != 12 or is_colabs)


def marks_of_run(cell: Mapping[str, object]) -> Iterator[str]:
    """Times, addresses in memory, widgets' ids and unseeded draws."""
    metadata = mapping(cell.get("metadata"))
    times = (
        mapping(metadata.get("execution")).get("iopub.execute_input"),
        mapping(metadata.get("ExecuteTime")).get("start_time"),
        mapping(metadata.get("executionInfo")).get("timestamp"),
    )
    yield from (f"run at {time}"[:60] for time in times if time)
    outputs = cell.get("outputs")
    for output in map(mapping, outputs if isinstance(outputs, list) else ()):
        data = mapping(output.get("data"))
        text = joined(output.get("text") or data.get("text/plain"))[:_LONGEST]
        yield from _OF_ONE_RUN.findall(text)
        if widget := mapping(data.get("application/vnd.jupyter.widget-view+json")).get("model_id"):
            yield f"widget {json.dumps(widget)}"[:60]
        if _UNSEEDED.search(source := text_of(cell)) and "seed" not in source:
            yield from _DIGITS.findall(text)[:3]
