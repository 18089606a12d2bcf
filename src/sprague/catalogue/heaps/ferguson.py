"""Misère sums of subtraction games, whose heaps act as Nim heaps by Ferguson's theorem."""

from collections.abc import Iterator

from sprague.core.answers import Justification, Outcome
from sprague.core.play import Play, Policy, Step
from sprague.core.positions import IntArray, Position, Shape
from sprague.engines.misere.nim_like import NimLikeSums
from sprague.solving.plays import PlannedPlay

_THEOREM = "By Ferguson's theorem, the heaps of a subtraction game are tame."


class MisereSubtraction(Play):
    misere = True
    engine: NimLikeSums

    def __init__(self, normal: PlannedPlay) -> None:
        super().__init__(normal.ruleset)
        self._normal_play = normal
        self.engine = NimLikeSums(normal.engine, _THEOREM)

    def under(self, policy: Policy) -> Play:
        return MisereSubtraction(self._normal_play.under(policy))

    def explain(self) -> str:
        return self.engine.explain()

    def outcome(self, position: Position) -> Outcome:
        return Outcome.P if self.engine.loses(position) else Outcome.N

    def justification(self, position: Position) -> Justification:
        return self.engine.justification(position)

    def losing(self, shape: Shape) -> IntArray:
        return self.engine.losing(shape)

    def winning_steps(self, position: Position) -> Iterator[Step]:
        return self.engine.winning_steps(position)

    def count_winning_steps(self, position: Position) -> int:
        return self.engine.count_winning_steps(position)
