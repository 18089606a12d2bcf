"""Play that may cycle. Retrograde analysis is its one method, on the rule or its machine code."""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from sprague.core import allowances
from sprague.core.answers import Outcome, SmithValue
from sprague.core.boxes import require_table_memory
from sprague.core.play import Play, Policy
from sprague.core.positions import IntArray, Position, Shape, Sum, parts_of, short_text
from sprague.core.ruleset import Ruleset
from sprague.engines.compiled.search import compiled_search_of
from sprague.engines.retrograde import ExploredParts, Retrograde
from sprague.solving.race import Attempt, Method, Race
from sprague.solving.searches import COMPILED, PLAIN, Search

_Answer = TypeVar("_Answer")


def _never() -> float:
    return math.inf


class LoopyPlay(Retrograde):
    def __init__(self, ruleset: Ruleset, *, misere: bool) -> None:
        self._compiled = compiled_search_of(ruleset, misere=False)
        self._explored = ExploredParts(ruleset, self._compiled, misere=misere)
        super().__init__(ruleset, misere=misere, parts=self._explored)

    def outcome(self, position: Position) -> Outcome:
        return self._raced(super().outcome, position)

    def smith_value(self, position: Position) -> SmithValue:
        return self._raced(super().smith_value, position)

    def remoteness(self, position: Position) -> int | None:
        return self._raced(super().remoteness, position)

    def table(self, shape: Shape) -> IntArray:
        self._explore_from_corner(shape)
        return super().table(shape)

    def losing(self, shape: Shape) -> IntArray:
        self._explore_from_corner(shape)
        return super().losing(shape)

    def _explore_from_corner(self, shape: Shape) -> None:
        """Play from there often reaches most of the box, and one long exploration is compiled."""
        require_table_memory(shape, self.bytes_per_position)
        if (
            0 not in shape
            and (corner := self.ruleset.cell(tuple(s - 1 for s in shape))) is not None
        ):
            self.outcome(corner)

    def _raced(self, ask: Callable[[Position], _Answer], position: Position) -> _Answer:
        """An exploration cannot go on after a stop, so no price is ever reached.

        The plain one has its opening. Then the compiled one, if any, runs to its end.
        """
        if type(position) is not Sum and self._explored.has(position):
            return ask(position)
        search, compiled = Search(self.ruleset, position), self._compiled

        def offer_plain() -> Iterator[Attempt[_Answer]]:
            attempt = search.plain(self, functools.partial(ask, position))
            opening = allowances.PLAIN_EXPLORATION
            yield replace(attempt, long_shot=0, price=_never, least_turn=opening)

        def explore_and_ask() -> _Answer:
            self._explored.explore_compiled(position)
            return ask(position)

        def offer_compiled() -> Iterator[Attempt[_Answer]]:
            parts = parts_of(position)
            is_of_parts = len(parts) == 1 or not self.misere
            applies = compiled and all(compiled.applies(part, needs_value=True) for part in parts)
            if compiled and is_of_parts and applies and search.fits_when_compiled:
                attempt = search.compiled(compiled, explore_and_ask, is_ready=False)
                yield replace(attempt, price=_never)

        methods = [
            Method(COMPILED, allowances.COMPILING, offer_compiled),
            Method(PLAIN, 0, offer_plain),
        ]
        return Race(lambda: short_text(position), methods).run()

    def under(self, policy: Policy) -> Play:
        return self._guessing if policy is Policy.GUESS else self

    @functools.cached_property
    def _guessing(self) -> Play:
        from sprague.solving.plays import OutcomePlay

        return OutcomePlay.of(self).under(Policy.GUESS)
