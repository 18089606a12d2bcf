"""Node Kayles and Arc Kayles, by the pruned search over connected sets of vertices.

A set of vertices is a bitmask. A path stands for a heap of Dawson's Chess (Node Kayles) or of
Dawson's Kayles (Arc Kayles), whose values are periodic, and a move in a cycle leaves a path. Any
other set is handed to placements.py, unless it is too large for that.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sprague.core.digits import places_in
from sprague.core.engine import Unsuited
from sprague.core.positions import Position, Sum
from sprague.engines.placements import MOST_CELLS, MOST_MOVES, Move, Placements
from sprague.engines.pruned_search import PrunedSearch, Question
from sprague.engines.search_budget import SearchBudget
from sprague.files.typed_positions import TypedRuleset

_MOST_KERNELS = 4


class _Subgraphs(TypedRuleset):
    """A part is a mask, or -k for a Nim heap of k, which stands for a graph of known value."""

    name = "kayles on a graph"
    has_canonical_forms = True

    def __init__(
        self, neighbours: list[int], by_arcs: bool, path_value: Callable[[int], int]
    ) -> None:
        self._neighbours, self._by_arcs, self.path_value = neighbours, by_arcs, path_value

    def read(self, part: int) -> int:
        return part

    def piles_of(self, part: int) -> None:
        """A mask is no heap, and its size says nothing about the length of a search."""
        return

    def options(self, part: int) -> Iterator[int]:
        if part < 0:
            yield from range(0, part, -1)
        else:
            yield from (part & ~move.removes for move in self.moves(part))

    def moves(self, part: int) -> Iterator[Move]:
        for vertex in places_in(part):
            own, near = 1 << vertex, self._neighbours[vertex] & part
            if self._by_arcs:
                edges = (own | 1 << other for other in places_in(near & -own))
                yield from (Move(ends, ends) for ends in edges)
            else:
                yield Move(own, own | near)

    def cycle_value(self, size: int) -> int:
        return int(not self.path_value(max(size - (2 if self._by_arcs else 3), 0)))

    def has_loops(self, part: int) -> bool:
        return any(self._neighbours[vertex] >> vertex & 1 for vertex in places_in(part))

    def canonical(self, part: int) -> Position:
        if part <= 0:
            return part
        neighbours, pieces, heap = self._neighbours, [], 0
        while part:
            piece = fresh = part & -part
            ends, is_thin = 0, True
            while fresh:
                reached = 0
                for vertex in places_in(fresh):
                    near = neighbours[vertex] & part
                    reached |= near
                    ends += near.bit_count()
                    is_thin &= near.bit_count() <= 2 and not near >> vertex & 1
                fresh = reached & ~piece
                piece |= fresh
            part ^= piece
            size = piece.bit_count()
            if not is_thin:
                pieces.append(piece)
            elif ends < 2 * size:
                heap ^= self.path_value(size)
            else:
                heap ^= self.cycle_value(size)
        return Sum(-heap, *pieces)


class _Kernel(NamedTuple):
    """The native search for the subsets of `vertices`, each of which has a cell."""

    vertices: int
    cells: dict[int, int]
    search: Placements


def _renumbered(cells: dict[int, int], mask: int) -> int:
    return sum(1 << cells[vertex] for vertex in places_in(mask))


class KaylesSearch(PrunedSearch):
    """Its positions are masks over the vertices, which `neighbours` joins."""

    ruleset: _Subgraphs

    def __init__(
        self, neighbours: list[int], *, by_arcs: bool, path_value: Callable[[int], int]
    ) -> None:
        super().__init__(_Subgraphs(neighbours, by_arcs, path_value))
        # The latest comes first.
        self._kernels: list[_Kernel] = []

    def size_of(self, part: int) -> int:
        return max(part, 0).bit_count()

    def _try_values(
        self, part: int, most: float, budget: SearchBudget, path: dict[Position, None]
    ) -> Iterator[Question]:
        if kernel := self._kernel_for(part):
            with contextlib.suppress(Unsuited):
                self._try_natively(kernel, part, most)
                return
        yield from super()._try_values(part, most, budget, path)

    def _try_natively(self, kernel: _Kernel, part: int, most: float) -> None:
        cells = _renumbered(kernel.cells, part)
        spare_bytes = sum(other.search.bytes for other in self._kernels if other is not kernel)
        while (value := self._floors.get(part, 0)) <= most:
            if kernel.search.has_value(cells, value, spare_bytes):
                self.values[part] = value
                return
            self._floors[part] = value + 1

    def _kernel_for(self, part: int) -> _Kernel | None:
        if not 0 < self.size_of(part) <= MOST_CELLS:
            return None
        for kernel in self._kernels:
            if not part & ~kernel.vertices:
                return kernel
        graph, cells = self.ruleset, {vertex: at for at, vertex in enumerate(places_in(part))}
        if len(moves := list(graph.moves(part))) > MOST_MOVES:
            return None
        renumbered = functools.partial(_renumbered, cells)
        sizes = () if graph.has_loops(part) else range(len(cells) + 1)
        thin_values = list(map(graph.path_value, sizes)), list(map(graph.cycle_value, sizes))
        search = Placements(len(cells), (Move(*map(renumbered, m)) for m in moves), thin_values)
        self._kernels = [_Kernel(part, cells, search), *self._kernels[: _MOST_KERNELS - 1]]
        return self._kernels[0]
