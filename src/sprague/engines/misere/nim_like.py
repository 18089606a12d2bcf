"""Misère sums whose parts act as Nim heaps of their normal values.

They do if no move splits, and every part of value 0 that has a move has one to the value 1.
Bouton's argument for misère Nim then goes through: the XOR 1 loses if no value is above 1, and
else the XOR 0.

Source: Ferguson, "On sums of graph games with last player losing" (1974).
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import xor

from sprague.core.answers import Basis, Justification
from sprague.core.engine import Engine, EngineOfSums
from sprague.core.play import Step
from sprague.core.positions import IntArray, Position, Shape, Sum, parts_of
from sprague.engines.tame_misere import tame_sum_reason


class NimLikeSums(EngineOfSums):
    """`normal` has the values under normal play, and `why` says why the parts act so."""

    def __init__(self, normal: Engine, why: str) -> None:
        super().__init__(normal.ruleset)
        self.normal, self._why = normal, why
        # A solution asks about its sum several times, and that may have a million parts.
        self._latest: tuple[Position, list[int]] = Sum(), []

    def explain(self) -> str:
        return f"{self._why} They act as Nim heaps of their values. {self.normal.explain()}"

    def _values(self, position: Position) -> list[int]:
        if type(position) is not Sum:
            return [self.normal.value(position)]
        if self._latest[0] is not position:
            self._latest = position, self.normal.part_values(position.parts)
        return self._latest[1]

    def loses(self, part: Position) -> bool:
        values = self._values(part)
        return reduce(xor, values, 0) == (max(values, default=0) < 2)

    def justification(self, part: Position) -> Justification:
        values = self._values(part) or [0]
        bases = {own.basis for own in self.normal.justifications(parts_of(part))}
        basis = Basis.CONJECTURED if Basis.CONJECTURED in bases else Basis.PROVED
        return Justification(basis, tame_sum_reason(self._why, values, max(values) < 2))

    def losing(self, shape: Shape) -> IntArray:
        import numpy as np

        return np.argwhere(self.normal.table(shape) == 1)

    def part_losses(self, parts: Sequence[Position]) -> list[bool]:
        return [value == 1 for value in self.normal.part_values(parts)]

    def part_justifications(
        self, parts: Sequence[Position], has_reasons: bool
    ) -> list[Justification]:
        basis, values = self.justification(max(parts)).basis, self.normal.part_values(parts)
        reasons = {own: tame_sum_reason(self._why, [own], own < 2) for own in set(values)}
        return [Justification(basis, reasons[value]) for value in values]

    def first_options_worth(
        self, parts: Sequence[Position], values: Sequence[int], most: int
    ) -> list[list[Position]]:
        return self.normal.first_options_worth(parts, [1] * len(parts), most)

    def counts_worth(self, parts: Sequence[Position], values: Sequence[int]) -> list[int]:
        return self.normal.counts_worth(parts, [1] * len(parts))

    def winning_steps(self, position: Position) -> Iterator[Step]:
        for index, part, wanted in self._targets(position):
            yield from ((index, option) for option in self.normal.options_worth(part, wanted))

    def count_winning_steps(self, position: Position) -> int:
        targets = list(self._targets(position))
        parts, wanted = [own[1] for own in targets], [own[2] for own in targets]
        return sum(self.normal.counts_worth(parts, wanted))

    def _targets(self, position: Position) -> Iterator[tuple[int, Position, int]]:
        """Each part that may have a winning move, after its index and before the value it needs."""
        values = self._values(position)
        total = reduce(xor, values, 0)
        large = sum(value > 1 for value in values)
        for index, (part, value) in enumerate(zip(parts_of(position), values, strict=True)):
            others_are_fickle = large == (value > 1)
            wanted = total ^ value ^ others_are_fickle
            if wanted != value:
                yield index, part, wanted
