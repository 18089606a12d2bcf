"""Play that may cycle. Retrograde analysis is its one method, so only a guess needs the planner."""

import functools

from sprague.core.answers import Outcome, SmithValue
from sprague.core.play import Play, Policy
from sprague.core.positions import Position
from sprague.engines.retrograde import Retrograde
from sprague.solving.searches import searched_alone


class LoopyPlay(Retrograde):
    def outcome(self, position: Position) -> Outcome:
        return searched_alone(self, position, functools.partial(super().outcome, position))

    def smith_value(self, position: Position) -> SmithValue:
        return searched_alone(self, position, functools.partial(super().smith_value, position))

    def under(self, policy: Policy) -> Play:
        return self._guessing if policy is Policy.GUESS else self

    @functools.cached_property
    def _guessing(self) -> Play:
        from sprague.solving.plays import OutcomePlay

        return OutcomePlay.of(self).under(Policy.GUESS)
