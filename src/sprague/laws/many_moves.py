"""The wanted moves of very many positions at once, by a finder's automata on whole arrays."""

from collections.abc import Sequence

import numpy as np

from sprague.core.columns import Columns
from sprague.core.limits import paced
from sprague.core.positions import IntArray, Position
from sprague.formulas.vectors import fits_machine_integers, on_arrays
from sprague.laws.move_finder import FamilyFinder, MoveFinder

# Rows are taken so many at a time, divided by the number of moves that each may give.
_CELLS_AT_ONCE = 2**20


class ManyMoves:
    """Each method raises OverflowError if a number does not fit 63 bits."""

    def __init__(self, finder: MoveFinder, piles: Columns, targets: Sequence[int]) -> None:
        self._finder, self._piles = finder, np.column_stack(piles)
        columns = [*piles, np.array(targets, np.int64)]
        self._named = dict(zip(finder.variables, columns, strict=True))
        self._largest = max(int(column.max()) for column in columns)

    def counts(self) -> list[int]:
        total = np.zeros(len(self._piles), object)
        for family in self._finder.families:
            total += family.automata.all_loops.count_rows(self._given(family, slice(None)))
        return list(map(int, total))

    def first_options(self, most: int) -> list[list[Position]]:
        """In the rule's order."""
        found: list[list[Position]] = [[] for _ in self._piles]
        step = max(_CELLS_AT_ONCE // most, 1)
        for start in range(0, len(found), step):
            self._add_options(found, slice(start, start + step), most)
        return found

    def _add_options(self, found: list[list[Position]], chosen: slice, most: int) -> None:
        families = self._finder.families
        each = [self._first_rounds(family, chosen, most) for family in families]
        if not each:
            return
        depth = max(rounds.shape[1] for _, rounds in each)
        # For each move: its row, its moment as `Site.moment` gives that, and its family.
        keys = []
        for number, (family, (rows, rounds)) in enumerate(zip(families, each, strict=True)):
            site, key = family.statement.site, np.zeros((len(rows), 2 * depth + 3), np.int64)
            end = 2 * len(site.loops) + 1
            key[:, 0], key[:, end], key[:, -1] = rows + chosen.start, site.number, number
            key[:, 1:end:2], key[:, 2:end:2] = site.loops, rounds
            keys.append(key)
        moves = np.concatenate(keys)
        moves = moves[np.lexsort(moves.T[::-1])]
        moves = moves[_ranks(moves[:, 0]) < most]
        options = [family.statement.option_function for family in families]
        ends = [2 * len(family.statement.site.loops) + 1 for family in families]
        piles = self._piles[moves[:, 0]].tolist()
        for move, own in zip(paced(moves.tolist()), piles, strict=True):
            number = move[-1]
            found[move[0]].append(options[number](*own, *move[2 : ends[number] : 2]))

    def _first_rounds(
        self, family: FamilyFinder, chosen: slice, most: int
    ) -> tuple[IntArray, IntArray]:
        """The family's first moves, as their rows and their rounds."""
        given = self._given(family, chosen)
        width, rows = given.shape[1], np.arange(len(given))
        if not family.automata.rounds:
            rows = np.flatnonzero(family.automata.all_loops.count_rows(given))
            return rows, given[rows, width:]
        for depth in range(len(family.automata.rounds)):
            owners, rounds = family.automata.one_loop(depth).least_of_rows(given, most)
            is_early = _ranks(rows[owners]) < most
            owners, rounds = owners[is_early], rounds[is_early]
            rows, given = rows[owners], np.column_stack([given[owners], rounds])
        return rows, given[:, width:]

    def _given(self, family: FamilyFinder, chosen: slice) -> IntArray:
        named = {variable: column[chosen] for variable, column in self._named.items()}
        given = np.zeros((len(self._piles[chosen]), len(family.terms)), np.int64)
        for place, term in enumerate(family.terms):
            if not fits_machine_integers(term, self._largest):
                raise OverflowError
            given[:, place] = on_arrays(term, named)
        return given


def _ranks(rows: IntArray) -> IntArray:
    """For each of some rising numbers, how many equal ones come before it."""
    ranks: IntArray = np.arange(len(rows)) - np.searchsorted(rows, rows)
    return ranks
