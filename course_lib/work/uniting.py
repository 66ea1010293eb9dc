"""Two copies of one notebook made one, with nothing of either lost unseen."""

from collections import defaultdict

from course_lib.notebook.cells import Cell, Notebook, text_of
from course_lib.notebook.pieces import same_text
from course_lib.notebook.skeleton import Skeleton, Slot
from course_lib.work.correcting import with_cells


def united(
    mine: Notebook, other: Notebook, skeleton: Skeleton, yields: bool = False
) -> tuple[Notebook, list[int]]:
    """Both are rebuilt on the skeleton. With it come the slots where each has a text of its own.

    There, `mine` stays, unless it `yields`.
    """
    places = {slot.cell.get("id"): index for index, slot in enumerate(skeleton.slots)}
    texts, index = {text_of(cell) for cell in mine["cells"]}, -1
    rivals: dict[int, Cell] = {}
    added: dict[int, list[Cell]] = defaultdict(list)
    for cell in other["cells"]:
        if cell.get("id") in places:
            rivals[index := places[cell.get("id")]] = cell
        elif text_of(cell) not in texts:
            added[index].append(cell)
    cells, disputed = added[-1], []
    for cell in mine["cells"]:
        if (index := places.get(cell.get("id"), -1)) not in rivals:
            cells.append(cell)
            continue
        slot, rival = skeleton.slots[index], rivals[index]
        is_mine, is_theirs = _is_written(cell, slot), _is_written(rival, slot)
        if is_mine and is_theirs and not same_text(text_of(cell), text_of(rival)):
            disputed += [] if slot.is_recap else [index]
        gives_way = (is_theirs and (yields or not is_mine)) or not (is_mine or cell.get("outputs"))
        cells += [rival if gives_way else cell, *added[index]]
    return with_cells(mine, cells), disputed


def _is_written(cell: Cell, slot: Slot) -> bool:
    return bool(text_of(cell).strip()) and not same_text(text_of(cell), slot.released)
