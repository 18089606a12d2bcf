"""Offers the planner the parts of a user's positions. The reader loads only when it may help."""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sprague.core.game import Game
from sprague.core.huge_sets import HugeSet
from sprague.core.play import Policy
from sprague.core.positions import Position
from sprague.rules.described import RuleSource
from sprague.rules.user.ruleset import PythonRule
from sprague.solving.conventions import searched
from sprague.solving.parts import Decomposition, Local, Obstacle, Outline, PartFinder

if TYPE_CHECKING:
    from sprague.catalogue.users.parts.choice import Decompositions
    from sprague.catalogue.users.parts.cores import Cores
    from sprague.catalogue.users.parts.on_boards import OnBoards

# One option of a position with more members, or with larger ones, may be too dear for a glance.
_MANY_MEMBERS = 64
_LARGE_MEMBER = 10**4
_FEW_BITS = 12
_MOST_FIELDS = 8


class RuleParts(PartFinder):
    """Under misère play a position has only its core, since sums have no theory there."""

    def __init__(self, ruleset: PythonRule, misere: bool = False) -> None:
        self._ruleset, self._misere = ruleset, misere
        self._latest: tuple[Position, Policy, Decomposition | None] | None = None
        self._decompositions: Decompositions | None = None
        self._on_boards: OnBoards | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleParts, (self._ruleset, self._misere)

    def comes_first(self, part: Position) -> bool:
        if isinstance(part, HugeSet) or _is_record(part):
            return True
        if type(part) not in (tuple, frozenset, str) or self._ruleset.where is not None:
            return False
        # Once a set or a string has split, a search of the next one would only be in the way.
        latest, _, engine = self._latest or (None, None, None)
        if engine and type(part) is type(latest) and type(part) is not tuple:
            return True
        if len(part) > _MANY_MEMBERS or any(type(own) is tuple for own in part):
            return True
        # Few piles may well be a game for the engines on boxes, which need no second reading.
        is_few_piles = type(part) is tuple and len(part) <= 3
        return not is_few_piles and any(type(own) is int and own > _LARGE_MEMBER for own in part)

    def engine_for(self, part: Position, policy: Policy) -> Decomposition | None:
        if self._latest is None or self._latest[0] is not part or self._latest[1] is not policy:
            engine = self._by_members(part, policy) or self._by_core(part, policy)
            self._latest = part, policy, engine
        return self._latest[2]

    def _by_members(self, part: Position, policy: Policy) -> Decomposition | None:
        if not self._may_split(part):
            return None
        if self._decompositions is None:
            from sprague.catalogue.users.parts.choice import Decompositions

            self._decompositions = Decompositions(self._ruleset, part, self._game_of)
        return self._decompositions.engine_for(part, policy)

    def _by_core(self, part: Position, policy: Policy) -> Decomposition | None:
        has_fields = _is_record(part) or (type(part) is tuple and 1 < len(part) <= _MOST_FIELDS)
        if not has_fields or self._ruleset.where is not None:
            return None
        return self._cores.engine_for(part, policy)

    def may_be_local(self, part: Position) -> bool:
        if type(part) is tuple and set(map(type, part)) == {int}:
            is_row = len(part) > _MOST_FIELDS and len(set(part)) <= _MOST_FIELDS
            return self._may_split(part) and (is_row or (len(part) <= 4 and self._shifts))
        if type(part) is int:
            return self._may_split(part | 1 << _FEW_BITS)
        return self._may_split(part) and not isinstance(part, HugeSet)

    def local(self, part: Position, *, reads: bool) -> Local | None:
        if self._on_boards is None and reads:
            from sprague.catalogue.users.parts.on_boards import OnBoards

            self._on_boards = OnBoards(self._ruleset)
        if self._on_boards is None:
            return None
        return (self._on_boards.found_for if reads else self._on_boards.known_for)(part)

    def outline_for_all_values(
        self, part: Position, least_values: Mapping[str, int]
    ) -> Outline | None:
        from sprague.catalogue.users.parts.all_values import outline_for_all_values

        if not self._may_split(part):
            return None
        return outline_for_all_values(self._ruleset, part, least_values)

    def explain(self) -> str | None:
        engine = self._latest and self._latest[2]
        return engine.explain() if engine else None

    def obstacle(self, *, of_parts: bool) -> Obstacle | None:
        # No answer rests on this reading, so the ruleset need not note it.
        source = RuleSource(self._ruleset.rule, self._ruleset.params)
        if unread := source.obstacle(self._latest[0] if self._latest else ()):
            return Obstacle("proof", unread)
        reason = self._decompositions.obstacle() if of_parts and self._decompositions else None
        return Obstacle("independent parts", reason) if reason else None

    def _may_split(self, part: Position) -> bool:
        if self._ruleset.where is not None or self._misere:
            return False
        if type(part) is int:
            return part.bit_length() > _FEW_BITS and self._shifts
        return type(part) in (tuple, frozenset, str) or isinstance(part, HugeSet)

    @functools.cached_property
    def _shifts(self) -> bool:
        """Whether the rule could be treating a number as a set of bits."""
        import dis

        code = getattr(self._ruleset.rule, "__code__", None)
        from sprague.rules.front.bytecode import nested_code

        steps = (
            (step for own in nested_code(code) for step in dis.get_instructions(own))
            if code
            else ()
        )
        return any(step.argrepr in ("<<", ">>") for step in steps)

    @functools.cached_property
    def _cores(self) -> "Cores":
        from sprague.catalogue.users.parts.cores import Cores

        return Cores(self._ruleset, self._game_of)

    def _game_of(self, derived: PythonRule) -> Game:
        return game_of(derived, misere=self._misere)


def game_of(ruleset: PythonRule, *, misere: bool, loopy: bool = False) -> Game:
    """Return the game of a user's rule, or of one that is derived from it."""
    return searched(ruleset, misere=misere, loopy=loopy, parts=RuleParts(ruleset, misere))


def _is_record(part: Position) -> bool:
    return hasattr(part, "_fields") or hasattr(part, "__dataclass_fields__")
