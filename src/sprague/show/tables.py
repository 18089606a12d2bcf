"""Tables and lists of positions as lines of text: for a terminal, CSV, JSON or an OEIS b-file."""

import itertools
import json
from collections.abc import Iterable, Iterator
from typing import Any

from sprague.core.boxes import ILLEGAL
from sprague.core.errors import InputError
from sprague.core.notation import pile_names
from sprague.core.positions import IntArray

_HEAPS_PER_ROW = 10
_BLOCK = 1 << 16


def _items(array: IntArray) -> Iterator[Any]:
    """Along the first axis as Python values, without converting the whole array at once."""
    for start in range(0, len(array), _BLOCK):
        yield from array[start : start + _BLOCK].tolist()


def table_text(table: IntArray) -> Iterator[str]:
    """Rows and columns are labelled with their piles; a dot marks an illegal position."""
    if not table.size:
        return
    width = len(str(int(table.max())))
    if table.ndim == 1:
        starts = range(0, len(table), _HEAPS_PER_ROW)
        rows = ((start, table[start : start + _HEAPS_PER_ROW]) for start in starts)
        columns = [f"+{offset}" for offset in range(min(len(table), _HEAPS_PER_ROW))]
        yield from _grid("n", columns, rows, len(table), width)
        return
    names = pile_names(table.ndim)
    columns = list(map(str, range(table.shape[-1])))
    for count, index in enumerate(itertools.product(*map(range, table.shape[:-2]))):
        if index:
            fixed = ", ".join(f"{name} = {size}" for name, size in zip(names, index, strict=False))
            yield f"\n{fixed}" if count else fixed
        corner = f"{names[-2]}\\{names[-1]}"
        yield from _grid(corner, columns, enumerate(table[index]), table.shape[-2], width)


def _grid(
    corner: str, columns: list[str], rows: Iterable[tuple[int, IntArray]], end: int, width: int
) -> Iterator[str]:
    margin, width = max(len(corner), len(str(end - 1))), max(width, len(columns[-1]))
    yield f"{corner:>{margin}} | {' '.join(column.rjust(width) for column in columns)}"
    yield f"{'-' * margin}-+{'-' * (len(columns) * (width + 1))}"
    for label, row in rows:
        cells = ("." if value == ILLEGAL else str(value) for value in row.tolist())
        yield f"{label:>{margin}} | {' '.join(cell.rjust(width) for cell in cells)}"


def table_csv(table: IntArray) -> Iterator[str]:
    """One legal position a row, in every dimension."""
    yield ",".join([*pile_names(table.ndim), "grundy"])
    for index in itertools.product(*map(range, table.shape[:-1])):
        start = "".join(f"{pile}," for pile in index)
        for last, value in enumerate(_items(table[index])):
            if value != ILLEGAL:
                yield f"{start}{last},{value}"


def table_b_file(table: IntArray) -> Iterator[str]:
    """Index and value from 0. Two piles go by complete antidiagonals, as the OEIS has arrays."""
    if table.ndim > 2 or (table == ILLEGAL).any():
        raise InputError("a b-file needs one or two piles, and every position legal; use CSV")
    values = _items(table)
    if table.ndim == 2:
        diagonals = range(min(table.shape))
        values = (table[a, total - a] for total in diagonals for a in range(total + 1))
    return (f"{index} {value}" for index, value in enumerate(values))


def positions_text(positions: IntArray, separator: str = " ") -> Iterator[str]:
    return (separator.join(map(str, row)) for row in _items(positions))


def positions_csv(positions: IntArray) -> Iterator[str]:
    yield ",".join(pile_names(positions.shape[1]))
    yield from positions_text(positions, ",")


def positions_b_file(positions: IntArray) -> Iterator[str]:
    if positions.shape[1] != 1:
        raise InputError("a b-file of losing positions needs a one-heap game; use CSV")
    return (f"{index} {heap}" for index, heap in enumerate(positions_text(positions), 1))


def array_json(header: dict[str, Any], key: str, array: IntArray) -> Iterator[str]:
    """Pieces of one JSON object that has the array under `key`, with null for illegal cells."""
    yield f'{json.dumps(header)[:-1]}, "{key}": ['
    step = max(1, _BLOCK // max(1, array[:1].size))
    for start in range(0, len(array), step):
        items = json.dumps(array[start : start + step].tolist())[1:-1]
        yield ", " * (start > 0) + items.replace(str(ILLEGAL), "null")
    yield "]}\n"
