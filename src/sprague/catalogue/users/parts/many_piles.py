"""Very many positions with as many independent piles each, taken one column of piles at a time."""

import operator
from collections.abc import Iterator, Sequence

from sprague.catalogue.users.parts.by_game import ByGame
from sprague.core.answers import Justification
from sprague.core.play import Policy
from sprague.core.positions import Piles, Position


class ManyPiles:
    """The rule goes through the piles from the first to the last."""

    def __init__(self, lone: ByGame, policy: Policy, positions: Sequence[Piles]) -> None:
        self.positions, self._lone, self._policy = positions, lone, policy
        self._piles = list(map(list, zip(*positions, strict=True)))
        self.justifications: set[Justification] = set()
        # For each place, the value of every position's pile there.
        self.columns: list[list[int]] = []
        self.totals = [0] * len(positions)
        for place, piles in enumerate(self._piles):
            values, justifications = lone.game_at(place).valued(piles, policy)
            self.columns.append(values)
            self.justifications |= justifications
            self.totals = list(map(operator.xor, self.totals, values))

    def first_options(self, values: Sequence[int], most: int) -> list[list[Position]]:
        found: list[list[Position]] = [[] for _ in self.positions]
        changes = list(map(operator.xor, self.totals, values))
        rows = [row for row, change in enumerate(changes) if change]
        for place, piles, wanted in self._by_place(rows, changes):
            engine = self._lone.game_at(place).engine(self._policy)
            option_of = self._lone.option_at(place)
            for row, lefts in zip(
                rows, engine.first_options_worth(piles, wanted, most), strict=True
            ):
                for left in lefts:
                    found[row].append(option_of(self.positions[row], left))
            rows[:] = [row for row in rows if len(found[row]) < most]
        return [options[:most] for options in found]

    def counts(self, values: Sequence[int]) -> list[int]:
        found = [0] * len(self.positions)
        changes = list(map(operator.xor, self.totals, values))
        rows = [row for row, change in enumerate(changes) if change]
        for place, piles, wanted in self._by_place(rows, changes):
            engine = self._lone.game_at(place).engine(self._policy)
            for row, count in zip(rows, engine.counts_worth(piles, wanted), strict=True):
                found[row] += count
        return found

    def _by_place(
        self, rows: list[int], changes: list[int]
    ) -> Iterator[tuple[int, list[int], list[int]]]:
        """The piles in these rows, which may grow fewer, and the value that a move must leave."""
        for place, (piles, values) in enumerate(zip(self._piles, self.columns, strict=True)):
            yield place, [piles[row] for row in rows], [values[row] ^ changes[row] for row in rows]
