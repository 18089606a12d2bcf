"""A table of values as a labelled grid of text."""

import itertools
from collections.abc import Iterator, Sequence

from sprague.core.boxes import ILLEGAL
from sprague.core.notation import pile_names
from sprague.core.positions import IntArray
from sprague.show.terminal import Screen

_HEAPS_PER_ROW = 10
_LONGEST_ROW = 400


def row_length(period: int | None) -> int:
    """Heaps a period apart stand in one column."""
    if period is None or period > _LONGEST_ROW:
        return _HEAPS_PER_ROW
    return 12 if period == 3 else period if period > 2 else _HEAPS_PER_ROW


def table_text(table: IntArray, screen: Screen, period: int | None) -> Iterator[str]:
    """Rows and columns are labelled with their piles; a dot marks an illegal position."""
    if not table.size:
        return
    width = max(len(str(int(table.max()))), screen.mark_width("0"))
    if table.ndim == 1:
        length = min(row_length(period), len(table))
        columns = [f"+{offset}" for offset in range(length)]
        yield from _grid("n", columns, table, length, width, screen)
        return
    names = pile_names(table.ndim)
    columns = list(map(str, range(table.shape[-1])))
    for count, index in enumerate(itertools.product(*map(range, table.shape[:-2]))):
        if index:
            fixed = ", ".join(f"{name} = {size}" for name, size in zip(names, index, strict=False))
            yield f"\n{fixed}" if count else fixed
        yield from _grid(f"{names[-2]}\\{names[-1]}", columns, table[index], 1, width, screen)


def _grid(
    corner: str, columns: Sequence[str], table: IntArray, step: int, width: int, screen: Screen
) -> Iterator[str]:
    """Columns that do not fit the screen follow in further bands."""
    margin, width = max(len(corner), len(str(len(table) - 1))), max(width, len(columns[-1]))
    band = len(columns)
    if screen.columns is not None:
        bands = -(-band // max((screen.columns - margin - 2) // (width + 1), 1))
        band = -(-band // bands)
    special = {0: screen.marked("0", width), ILLEGAL: ".".rjust(width)}
    for first in range(0, len(columns), band):
        shown = columns[first : first + band]
        yield "\n" * (first > 0) + f"{corner:>{margin}} | {' '.join(c.rjust(width) for c in shown)}"
        yield f"{'-' * margin}-+{'-' * (len(shown) * (width + 1))}"
        for label in range(0, len(table), step):
            row = table[label : label + step].ravel()[first : first + band].tolist()
            if row:
                cells = (special.get(value) or str(value).rjust(width) for value in row)
                yield f"{label:>{margin}} | {' '.join(cells)}"
