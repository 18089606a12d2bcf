"""The line sieve, for moves along rays and finitely many leaps.

Cells are visited in lexicographic order, so every option comes first. The options along a ray
are exactly the earlier cells of the line through this cell. So each line keeps the set of
values seen on it, and a cell's value is the lowest bit missing from its lines' sets and from
its leaps' values. Words that one line has full are skipped. If the piles are symmetric, a cell
with two piles out of order copies its mirror image's value.

For outcomes a line needs one bit: whether it holds a losing cell. The lines through a row are
consecutive bits, so 64 cells are ruled out at once, and no table is kept.
"""

import math

from sprague._native import line_outcomes, line_values
from sprague.core.boxes import ILLEGAL
from sprague.core.engine import Cost
from sprague.core.limits import Pulse, current_limits, require_memory
from sprague.core.positions import IntArray, Piles, Shape, is_symmetric
from sprague.engines.tabulator import Grid, Tabulator, new_cells, seconds_for, table_bytes

_BYTES_PER_LOSING_CELL, _NANOSECONDS_A_LOSING_CELL = 40, 60


class LineSieve(Tabulator):
    """`legal` lists inequalities, each the factors of the piles and then a constant."""

    name = "the line sieve"
    sieves_outcomes = True

    def __init__(
        self,
        rays: tuple[Piles, ...],
        leaps: tuple[Piles, ...] = (),
        legal: tuple[Piles, ...] = (),
    ) -> None:
        self._rays, self._leaps, self._legal = rays, leaps, legal
        self._has_symmetric_moves = is_symmetric(rays) and is_symmetric(leaps)
        self.is_symmetric = self._has_symmetric_moves and not legal

    def explain(self) -> str:
        rays, leaps = len(self._rays), len(self._leaps)
        moves = f"{rays} ray{'s' * (rays != 1)} and {leaps} leap{'s' * (leaps != 1)}"
        return f"The line sieve (C++): the moves are {moves}."

    def _inside(self, shape: Shape) -> tuple[list[Piles], list[Piles]]:
        def fits(step: Piles) -> bool:
            return all(size < side for size, side in zip(step, shape, strict=True))

        return list(filter(fits, self._rays)), list(filter(fits, self._leaps))

    def cost(self, shape: Shape) -> Cost:
        rays, leaps = self._inside(shape)
        lengths = (_longest_line(ray, shape) for ray in rays)
        words = max(sum(lengths) + len(leaps), max(shape) if rays else 0) // 64 + 2
        lines = sum(_pivot_size(ray) * math.prod(shape[_pivot(ray) + 1 :]) for ray in rays)
        scanned = min(words, sum(sorted(shape)[:-1]) // 64 + 1)
        steps = math.prod(shape) * (len(rays) * (scanned + 8) + 8 * len(leaps) + 8)
        return Cost(seconds_for(steps, 0.15), table_bytes(shape) + lines * words * 12)

    def losing_cost(self, shape: Shape) -> Cost:
        rays, leaps = self._inside(shape)
        bits = shape[-1]
        for ray in rays:
            pivot = _pivot(ray)
            rounds = shape[pivot] // ray[pivot]
            later = zip(shape[pivot + 1 :], ray[pivot + 1 :], strict=True)
            bits += ray[pivot] * math.prod(side + rounds * size for side, size in later)
        rows = math.prod(shape[:-1])
        steps = rows * (shape[-1] // 64 + 40) * (len(rays) + len(leaps) + 1)
        # Only a ray keeps the losing cells few, as each of its lines has at most one.
        lengths = (_longest_line(ray, shape) for ray in rays)
        losing = math.prod(shape) // max([len(leaps) + 1, *lengths])
        seconds = seconds_for(steps, 0.3) + seconds_for(losing, _NANOSECONDS_A_LOSING_CELL)
        return Cost(seconds, bits // 8 + rows * _BYTES_PER_LOSING_CELL)

    def fill(self, shape: Shape) -> Grid:
        grid = Grid(shape, new_cells(math.prod(shape)))
        mirrors = self._has_symmetric_moves
        line_values(shape, *self._inside(shape), mirrors, grid.cells, Pulse(self.name))
        if self._legal:
            import numpy as np

            grid.corner(shape)[self._illegal(np.indices(shape, sparse=True))] = ILLEGAL
        return grid

    def fill_losing(self, shape: Shape) -> Grid:
        most = min(current_limits().memory // _BYTES_PER_LOSING_CELL, 2**62)
        found = memoryview(line_outcomes(shape, *self._inside(shape), most, Pulse(self.name)))
        count = len(found) // 8
        require_memory(count * _BYTES_PER_LOSING_CELL, f"a list of over {count:,} losing positions")
        if self._legal:
            import numpy as np

            indices = np.frombuffer(found, np.int64)
            found = memoryview(indices[~self._illegal(np.unravel_index(indices, shape))].tobytes())
        return Grid(shape, found.cast("q") if found else memoryview(b""), has_values=False)

    def _illegal(self, piles: tuple[IntArray, ...]) -> IntArray:
        import numpy as np

        illegal = np.zeros(np.broadcast_shapes(*(pile.shape for pile in piles)), bool)
        for *factors, constant in self._legal:
            illegal |= (
                sum(f * pile for f, pile in zip(factors, piles, strict=True) if f) < -constant
            )
        return illegal


def _longest_line(ray: Piles, shape: Shape) -> int:
    return min(side // step for step, side in zip(ray, shape, strict=True) if step)


def _pivot(step: Piles) -> int:
    return next(axis for axis, size in enumerate(step) if size)


def _pivot_size(step: Piles) -> int:
    return step[_pivot(step)]
