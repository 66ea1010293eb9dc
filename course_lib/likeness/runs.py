"""What a notebook's file keeps by chance: the ids of added cells, and marks of one run."""

import re
from collections.abc import Iterator, Mapping

from course_lib.notebook.cells import joined, mapping, text_of
from course_lib.notebook.stills import WIDGET

RawCell = Mapping[str, object]
# As Jupyter and VS Code draw them, or as Colab does.
_DRAWN = re.compile(r"(?=.*\d)(?:[0-9a-f]{8}(?:-[0-9a-f-]{27})?|[0-9a-f]{16,32})|[\w-]{12}")
_OF_ONE_RUN = re.compile(r"\bat 0x[0-9a-fA-F]{10,16}|\b\d\d:\d\d:\d\d\.\d{6}")
_BY_CHANCE = re.compile(r"default_rng\(\)|\b(?:time|perf_counter)\(\)")
_UNLESS_SEEDED = re.compile(r"\brandom\.(?!seed|default_rng|RandomState|Random)\w+\(")
_FIGURE = re.compile(r"(?<![\d.])\d{1,12}\.\d{6,20}")
_LONGEST, _MOST_FIGURES = 20_000, 20


def drawn_ids(cell: RawCell) -> Iterator[str]:
    """Not those that a person or a counter may have made."""
    for id in (cell.get("id"), mapping(cell.get("metadata")).get("id")):
        if isinstance(id, str) and _DRAWN.fullmatch(id) and len({*id}) > 4:
            is_colabs = sum(c.isupper() for c in id) > 1 and "cell" not in id.lower()
            yield from [id] * (len(id) != 12 or is_colabs)


def marks_of_run(cell: RawCell, is_seeded: bool = False) -> Iterator[str]:
    """Times, addresses in memory, widgets' ids and draws. `is_seeded` is of the notebook."""
    metadata = mapping(cell.get("metadata"))
    for name in ("execution", "ExecuteTime"):  # in a full room, two cells do start at one time
        times = sorted({t[:40] for t in mapping(metadata.get(name)).values() if isinstance(t, str)})
        if times and re.search(r"\.\d*[1-9]", "".join(times)):
            yield f"run from {times[0]} to {times[-1]}"
    ids = [metadata.get("outputId")]  # Colab's
    for data in (mapping(output.get("data")) for output in _outputs(cell)):
        ids.append(mapping(data.get(WIDGET)).get("model_id"))
    yield from (f"output {id}" for id in ids if isinstance(id, str) and _DRAWN.fullmatch(id))
    if text := _printed(cell):
        yield from _OF_ONE_RUN.findall(text)[:_MOST_FIGURES]
        source = text_of(cell)
        is_drawn = _BY_CHANCE.search(source) or (not is_seeded and _UNLESS_SEEDED.search(source))
        if is_drawn and (figures := figures_under(cell)):
            yield " ".join(figures)


def figures_under(cell: RawCell) -> list[str]:
    """Those too long to be met twice by chance; not 0.9999999, which is a rounding of 1."""
    found = _FIGURE.findall(_printed(cell))
    return [figure for figure in found if len({*figure} - {"0", "."}) > 3][:_MOST_FIGURES]


def _outputs(cell: RawCell) -> list[RawCell]:
    outputs = cell.get("outputs")
    return [*map(mapping, outputs)] if isinstance(outputs, list) else []


def _printed(cell: RawCell) -> str:
    texts = (
        one.get("text") or mapping(one.get("data")).get("text/plain") for one in _outputs(cell)
    )
    return "\n".join(map(joined, texts))[:_LONGEST]
