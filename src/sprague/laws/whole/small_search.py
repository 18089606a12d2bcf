"""The plain search on small positions, with an allowance of moves for each.

Counting moves, and not seconds, makes a sample the same on every machine.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from typing import TypeVar

from sprague.core import allowances
from sprague.core.answers import Outcome
from sprague.core.budgets import budgeted
from sprague.core.errors import CycleError, InputError, LimitError, RuleError
from sprague.core.game import Game, ruleset_of
from sprague.core.limits import Pulse
from sprague.core.positions import Position, is_piles
from sprague.core.ruleset import Ruleset
from sprague.core.work import spend
from sprague.engines.misere_search import MisereSearch
from sprague.engines.pruned_search import PrunedSearch

_Answer = TypeVar("_Answer")


class _OutOfMoves(Exception):
    """The position is not small after all."""


_FAILURES = (_OutOfMoves, InputError, RuleError, CycleError)


class _Metered(Ruleset):
    """The same moves, counted. Each position that is opened counts as a move too."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset, self.name = ruleset, ruleset.name
        self.has_canonical_forms = ruleset.has_canonical_forms
        self.moves = self.last_move = 0
        self.sorts = False
        self.opened: list[Position] = []

    def options(self, part: Position) -> Iterator[Position]:
        self.moves += 1
        self.opened.append(part)
        for option in self._ruleset.options(part):
            self.moves += 1
            if self.moves > self.last_move:
                raise _OutOfMoves
            yield tuple(sorted(option)) if self.sorts and is_piles(option) else option

    def canonical(self, part: Position) -> Position:
        return self._ruleset.canonical(part)

    def read(self, part: Position) -> Position:
        part = self._ruleset.read(part)
        return tuple(sorted(part)) if self.sorts and is_piles(part) else part

    def parse_part(self, text: str) -> Position:
        return self._ruleset.parse_part(text)

    def parse(self, text: str) -> Position:
        return self._ruleset.parse(text)


class SmallSearch:
    """Its questions give None for a position that is too large, illegal, or fails the rule."""

    def __init__(self, game: Game, ruleset: Ruleset | None = None) -> None:
        """The moves are those of `ruleset`, if one is given."""
        self.ruleset, self.misere = ruleset or ruleset_of(game), game.misere
        self._metered = _Metered(self.ruleset)
        self._normal = PrunedSearch(self._metered)
        self._misere = MisereSearch(self._metered) if game.misere else None
        self.stalls = 0

    @property
    def moves(self) -> int:
        """How many it has looked at in all."""
        return self._metered.moves

    @property
    def opened(self) -> list[Position]:
        """The positions whose options it has looked at, in order."""
        return self._metered.opened

    @property
    def ignores_order(self) -> bool:
        return self._metered.sorts

    def ignore_order(self) -> None:
        """From now on it sorts the piles. That is for a game whose piles seem to be alike."""
        self._metered.sorts = True

    def options(self, position: Position, most: int) -> tuple[list[Position], bool]:
        """The rule's first options, and whether it is known to have no others."""
        found: list[Position] = []

        def is_whole() -> bool:
            options = self.ruleset.options(self.ruleset.read(position))
            found.extend(itertools.islice(options, most))
            return not any(True for _ in options)

        return found, bool(self._within(most, is_whole))

    def value(self, position: Position, most_moves: int) -> int | None:
        return self._within(most_moves, lambda: self._normal.value(self._metered.read(position)))

    def loses(self, position: Position, most_moves: int) -> bool | None:
        def loses() -> bool:
            part = self._metered.read(position)
            if self._misere:
                return self._misere.outcome(part) is Outcome.P
            return self._normal.loses(part)

        return self._within(most_moves, loses)

    def _within(self, moves: int, ask: Callable[[], _Answer]) -> _Answer | None:
        """A question that runs out of time is charged all its moves, and counts as a stall."""
        spend()
        metered = self._metered
        metered.last_move = self.moves + moves
        try:
            # A rule that sifts a huge list can take long over few moves.
            with budgeted(allowances.PROBE) if moves else contextlib.nullcontext():
                return ask()
        except _FAILURES:
            return None
        except LimitError:
            Pulse("solving small positions")()
            metered.moves = metered.last_move + 1
            self.stalls += 1
            return None
