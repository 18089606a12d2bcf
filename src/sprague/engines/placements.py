"""Games in which a move needs some cells and removes some, and no cell comes back.

Node Kayles, Arc Kayles and most games of placing pieces are such. The pruned search of
pruned_search.py runs on bitmasks, in C++ and on all cores. A position falls into the components
that no move joins. A large one goes by the least of its images under the game's symmetries. It is
worth 0 if a symmetry pairs its cells so that no move can spoil its own image.
"""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sprague._native import Placements as Kernel
from sprague.core import allowances
from sprague.core.digits import places_in
from sprague.core.engine import Unsuited
from sprague.core.limits import Pulse, current_limits, thread_count
from sprague.core.work import note
from sprague.engines.symmetries import automorphisms

# These agree with native/placements.cpp.
MOST_CELLS, MOST_MOVES, _LARGEST_VALUE = 512, 4096, 30
_LEAST_CELLS_FOR_SYMMETRIES = 24
_MOST_SYMMETRIES = 16


class Move(NamedTuple):
    """Both are bitmasks. It needs one or two cells, and removes at least one of those."""

    needs: int
    removes: int


class Placements:
    """Its methods raise Unsuited for a value above 30, or a very deep search.

    `thin_values` are those of a path and of a cycle of each length, if the game has such.
    """

    def __init__(
        self,
        count: int,
        moves: Iterable[Move],
        thin_values: tuple[Sequence[int], Sequence[int]] = ((), ()),
    ) -> None:
        listed = list(dict.fromkeys(moves))
        needs = [places_in(move.needs) for move in listed]
        removes = [places_in(move.removes) for move in listed]
        symmetries = _symmetries(count, listed) if count >= _LEAST_CELLS_FOR_SYMMETRIES else []
        self._kernel = Kernel(count, needs, removes, symmetries, *thin_values)

    @property
    def bytes(self) -> int:
        return self._kernel.bytes

    @property
    def work(self) -> float:
        """That of all its questions so far."""
        return self._kernel.expanded * allowances.PLACEMENT

    def value(self, cells: int, spare_bytes: int = 0) -> int:
        return next(k for k in itertools.count() if self.has_value(cells, k, spare_bytes))

    def has_value(self, cells: int, value: int, spare_bytes: int = 0) -> bool:
        """It leaves `spare_bytes` of the memory budget to others."""
        if value > _LARGEST_VALUE:
            return self.value(cells, spare_bytes) == value
        kernel, pulse = self._kernel, Pulse("the search")
        memory, counted = max(current_limits().memory * 9 // 10 - spare_bytes, 0), kernel.expanded

        def report(_: float) -> None:
            nonlocal counted
            note((kernel.expanded - counted) * allowances.PLACEMENT)
            counted = kernel.expanded
            pulse(detail=f"{counted:,} positions")

        try:
            return kernel.has_value(places_in(cells), value, memory, thread_count(), report)
        except OverflowError as error:
            raise Unsuited(str(error)) from None


def _symmetries(count: int, moves: list[Move]) -> list[list[int]]:
    neighbours = [0] * count
    for needs, removes in moves:
        for cell, other in itertools.product(places_in(needs), places_in(needs | removes)):
            if cell != other:
                neighbours[cell] |= 1 << other
                neighbours[other] |= 1 << cell
    every_move, found = set(moves), []
    for images in itertools.islice(automorphisms(neighbours), _MOST_SYMMETRIES):
        mapped = (Move(*(sum(1 << images[c] for c in places_in(own)) for own in m)) for m in moves)
        if images != sorted(images) and every_move.issuperset(mapped):
            found.append(images)
    return found
