"""Tables and lists of positions as CSV, JSON or an OEIS b-file."""

import json
from collections.abc import Container, Iterator, Sequence
from typing import Any

from sprague.core.boxes import ILLEGAL, require_table_memory, tabulate
from sprague.core.errors import InputError
from sprague.core.game import Game, ruleset_of
from sprague.core.notation import pile_names
from sprague.core.positions import IntArray, Shape

_BLOCK = 1 << 16
_MOST_CELLS_FOR_LATEX = 100_000
_HEAPS_A_ROW = 20


def outcome_table(game: Game, shape: Shape) -> IntArray:
    """For a game without values: 0 loses, 1 wins and 2 draws."""
    ruleset = ruleset_of(game)
    if game.loopy:
        return tabulate(ruleset, shape, lambda part: "PND".index(game.outcome(part)), 0)
    losing = game.losing(shape)
    if ruleset.has_illegal_piles:
        table = tabulate(ruleset, shape, lambda _: 1, 0)
    else:
        require_table_memory(shape, 1)
        import numpy as np

        table = np.ones(shape, np.int8)
    table[tuple(losing.T)] = 0
    return table


def _lines(columns: Sequence[IntArray], separator: str) -> str:
    """A line for each row of numbers, none of which is negative. The last line has no end."""
    import numpy as np

    widths = [len(str(column.max())) for column in columns]
    # Each row of these is one place in the lines, so that NumPy works on long stretches.
    letters = np.empty((sum(widths) + len(columns), len(columns[0])), np.uint8)
    end = 0
    for column, width in zip(columns, widths, strict=True):
        end += width + 1
        letters[end - 1] = ord(separator)
        rest = column.astype(np.min_scalar_type(column.max()))
        for place in range(end - 2, end - 2 - width, -1):
            higher = rest // 10
            digits = (rest - 10 * higher).astype(np.uint8) + ord("0")
            letters[place] = digits if place == end - 2 else digits * (rest > 0)
            rest = higher
    letters[-1] = ord("\n")
    return letters.T.tobytes().replace(b"\0", b"")[:-1].decode()


def _blocks(array: IntArray) -> Iterator[tuple[IntArray, IntArray]]:
    """Stretches along the first axis, each after its indices."""
    import numpy as np

    for start in range(0, len(array), _BLOCK):
        block = array[start : start + _BLOCK]
        yield np.arange(start, start + len(block)), block


def table_csv(table: IntArray) -> Iterator[str]:
    """One legal position a row. This and the other writers give one line or many at a time."""
    import numpy as np

    yield ",".join([*pile_names(table.ndim), "grundy"])
    for indices, values in _blocks(table.reshape(-1)):
        is_legal = values != ILLEGAL
        if is_legal.any():
            yield _lines([*np.unravel_index(indices[is_legal], table.shape), values[is_legal]], ",")


def table_b_file(table: IntArray) -> Iterator[str]:
    """Index and value from 0. Two piles go by complete antidiagonals, as the OEIS has arrays."""
    import numpy as np

    if table.ndim > 2 or (table == ILLEGAL).any():
        raise InputError("a b-file needs one or two piles, and every position legal; use CSV")
    if table.ndim == 2:
        totals, rows = np.tril_indices(min(table.shape))
        table = table[rows, totals - rows]
    return (_lines(columns, " ") for columns in _blocks(table))


def positions_text(positions: IntArray, separator: str = " ") -> Iterator[str]:
    return (_lines(list(block.T), separator) for _, block in _blocks(positions))


def positions_csv(positions: IntArray) -> Iterator[str]:
    yield ",".join(pile_names(positions.shape[1]))
    yield from positions_text(positions, ",")


def positions_b_file(positions: IntArray) -> Iterator[str]:
    if positions.shape[1] != 1:
        raise InputError("a b-file of losing positions needs a one-heap game; use CSV")
    return (_lines([indices + 1, heaps], " ") for indices, heaps in _blocks(positions[:, 0]))


def array_json(header: dict[str, Any], key: str, array: IntArray) -> Iterator[str]:
    """Pieces of one JSON object that has the array under `key`, with null for illegal cells."""
    yield f'{json.dumps(header)[:-1]}, "{key}": ['
    step = max(1, _BLOCK // max(1, array[:1].size))
    for start in range(0, len(array), step):
        items = json.dumps(array[start : start + step].tolist())[1:-1]
        yield ", " * (start > 0) + items.replace(str(ILLEGAL), "null")
    yield "]}\n"


def table_latex(table: IntArray) -> Iterator[str]:
    """One heap runs along rows, and two piles make a grid. More piles get a row a position."""
    _require_printable(table)
    names = pile_names(table.ndim)
    if table.ndim == 1:
        rows: list[Sequence[object]] = []
        for start in range(0, len(table), _HEAPS_A_ROW):
            values = table[start : start + _HEAPS_A_ROW].tolist()
            rows += [["$n$", *range(start, start + len(values))], ["$g(n)$", *values]]
        return _tabular(rows, range(len(rows) - 1))
    if table.ndim == 2:
        heading = [rf"${names[0]} \backslash {names[1]}$", *range(table.shape[1])]
        return _tabular([heading, *([a, *row] for a, row in enumerate(table.tolist()))], [0])
    cells = (line.split(",") for line in "\n".join(table_csv(table)).splitlines()[1:])
    return _tabular([[f"${name}$" for name in (*names, "g")], *cells], [0], is_parted=False)


def positions_latex(positions: IntArray) -> Iterator[str]:
    _require_printable(positions)
    heading = [f"${name}$" for name in pile_names(positions.shape[1])]
    return _tabular([heading, *positions.tolist()], [0], is_parted=False)


def _require_printable(array: IntArray) -> None:
    if array.size > _MOST_CELLS_FOR_LATEX:
        raise InputError(f"a table in LaTeX has up to {_MOST_CELLS_FOR_LATEX:,} cells; use CSV")


def _tabular(
    rows: Sequence[Sequence[object]], ruled: Container[int], *, is_parted: bool = True
) -> Iterator[str]:
    """A line follows the `ruled` rows, and the first column if it `is_parted`."""
    width = max(map(len, rows), default=1)
    yield rf"\begin{{tabular}}{{r{'|' * is_parted}{'r' * (width - 1)}}}"
    for number, row in enumerate(rows):
        cells = " & ".join("" if cell == ILLEGAL else str(cell) for cell in row)
        yield rf"{cells} \\" + r" \hline" * (number in ruled)
    yield r"\end{tabular}"
