"""A position as the sum of its members.

For piles and tokens that is the Sprague-Grundy theorem. For coins, see coins/line.py: its order
without endless descents is there because the game of a lone head ends.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from operator import xor
from typing import Any

from sprague.catalogue.users.parts.by_game import ByGame
from sprague.catalogue.users.parts.lone import Lone, Valued
from sprague.catalogue.users.parts.many_piles import ManyPiles
from sprague.core.answers import Justification, weakest
from sprague.core.columns import LEAST_FOR_MOVES
from sprague.core.digits import decimal
from sprague.core.engine import Unsuited
from sprague.core.errors import CycleError, InputError, RuleError
from sprague.core.huge_sets import HugeSet
from sprague.core.limits import paced
from sprague.core.normal_play import xor_sentence
from sprague.core.play import Policy
from sprague.core.positions import Position
from sprague.core.ruleset import Ruleset
from sprague.rules.ir.interpreter import FAILURES
from sprague.rules.parts.listing import size_of
from sprague.rules.parts.splits import Member, Move
from sprague.rules.parts.values import Model
from sprague.solving.parts import Decomposition, LonePart, Outline

_MOST_BUILT_PLACES = 10**5
# If the members' moves come in another order than the rule's, so few options are simply tried.
_MOST_TRIED_ITEMS = 10**5
_MOST_REMEMBERED = 16
_MOST_VALUES_NAMED = 12
_LENGTH_FOR_LONE_PARTS = 40
# After these, the rule itself will say what is wrong, if anything is.
_FAULTS = (CycleError, InputError, RuleError, *FAILURES)
_WORDS = {
    Model.PILES: ("A move changes one pile and looks at no other.", "The piles"),
    Model.TOKENS: ("Each token is a game of its own.", "The places with an odd count"),
    Model.COINS: ("As in any coin-turning game, the heads are independent.", "The heads"),
    Model.PLACES: ("As in any coin-turning game, the members are independent.", "They"),
}


class SumOfParts(Decomposition):
    def __init__(self, ruleset: Ruleset, lone: Lone, policy: Policy) -> None:
        super().__init__(ruleset)
        self._lone, self._split, self._policy = lone, lone.split, policy
        # By id, since hashing a position costs its length. Each entry holds its position.
        self._latest: dict[int, tuple[Position, Valued]] = {}
        self._latest_many: ManyPiles | None = None

    def explain(self) -> str:
        return f"Independent parts. {_WORDS[self._split.view.model][0]} {self._lone.explain()}"

    def outline(self) -> Outline | None:
        view = self._split.view
        if not self._split.treats_numbers_alike:
            return None
        found = self._lone.outline()
        return found and found._replace(
            are_distinct=view.model is Model.PLACES, are_counts=view.model is Model.TOKENS
        )

    def lone_part(self) -> LonePart | None:
        split, view = self._split, self._split.view

        def parts(position: Position) -> Iterable[int]:
            if isinstance(position, HugeSet):
                return position
            return (member.item for member in split.members(position))

        if view.is_row:
            is_fixed = split.uses_length or view.length is not None
            length = max(self._lone.length, 0 if is_fixed else _LENGTH_FOR_LONE_PARTS)
            empty, full = view.symbols if view.model is Model.COINS else (0, 1)

            def row(place: int) -> Position:
                cells = tuple(full if at == place else empty for at in range(length))
                return "".join(map(str, cells)) if view.kind is str else cells

            return LonePart(row, parts, length - 1)
        if view.kind is int:
            return LonePart(lambda place: 1 << place, parts)
        is_number = split.treats_numbers_alike and view.coordinates == 0
        return LonePart(lambda number: view.kind([number]), parts) if is_number else None

    def _valued(self, part: Position) -> Valued:
        if id(part) not in self._latest:
            if len(self._latest) >= _MOST_REMEMBERED:
                self._latest.clear()
            try:
                self._latest[id(part)] = part, self._evaluate(part)
            except _FAULTS:
                raise Unsuited from None
        return self._latest[id(part)][1]

    def _evaluate(self, part: Position) -> Valued:
        if isinstance(part, HugeSet):
            return self._lone.described_value(part, self._policy)
        members = self._split.members(part)
        if self._split.view.model is Model.TOKENS:
            # Play must end, and the rule must hold, for tokens that cancel too.
            self._lone.valued(self._split.movers(part), self._policy)
        return self._lone.valued(members, self._policy)

    def value(self, part: Position) -> int:
        return reduce(xor, self._valued(part).values, 0)

    def justification(self, part: Position) -> Justification:
        values, each = self._valued(part)
        return self._justifier(each)(values)

    def _justifier(self, each: set[Justification]) -> Callable[[Sequence[int]], Justification]:
        """From the values of a position's members, which rest on `each`, to its justification."""
        basis = weakest(own.basis for own in each)
        why, subject = _WORDS[self._split.view.model]
        general = {own.reason for own in each if own.is_general and own.reason}
        reasons = sorted(
            own.replace("By the proved", "For one part, by the proved") for own in general
        )

        def justification(values: Sequence[int]) -> Justification:
            if 1 < len(values) <= _MOST_VALUES_NAMED:
                total = xor_sentence(subject, list(values))
            else:
                total = f"The XOR of their values is {decimal(reduce(xor, values, 0))}."
            return Justification(basis, " ".join([why, total, *reasons]))

        return justification

    def applies_to_all(self, parts: Sequence[Position], *, needs_value: bool) -> bool:
        """Other views are true only of some tuples of piles."""
        return self._split.view.model in (Model.PILES, Model.TOKENS)

    def _many(self, parts: Sequence[Position]) -> ManyPiles | None:
        lone = self._lone
        if not (isinstance(lone, ByGame) and lone.goes_by_columns) or len(parts) < LEAST_FOR_MOVES:
            return None
        if self._latest_many is None or self._latest_many.positions is not parts:
            try:
                self._latest_many = ManyPiles(lone, self._policy, parts)
            except _FAULTS:
                raise Unsuited from None
        return self._latest_many

    def part_values(self, parts: Sequence[Position]) -> list[int]:
        many = self._many(parts)
        return many.totals if many else super().part_values(parts)

    def part_losses(self, parts: Sequence[Position]) -> list[bool]:
        return [value == 0 for value in self.part_values(parts)]

    def part_justifications(
        self, parts: Sequence[Position], has_reasons: bool
    ) -> list[Justification]:
        if (many := self._many(parts)) is None:
            return list(map(self.justification, paced(parts)))
        justification = self._justifier(many.justifications)
        if not has_reasons:
            return [justification(())] * len(parts)
        return list(map(justification, paced(zip(*many.columns, strict=True))))

    def first_options_worth(
        self, parts: Sequence[Position], values: Sequence[int], most: int
    ) -> list[list[Position]]:
        if many := self._many(parts):
            return many.first_options(values, most)
        return super().first_options_worth(parts, values, most)

    def counts_worth(self, parts: Sequence[Position], values: Sequence[int]) -> list[int]:
        many = self._many(parts)
        return many.counts(values) if many else super().counts_worth(parts, values)

    def _targets(self, part: Position, value: int) -> Iterator[tuple[Member, int]]:
        """Each member, with the value that a move must leave of it."""
        change = self.value(part) ^ value
        if not change:
            return
        if isinstance(part, HugeSet):
            for member in map(Member, part, itertools.repeat(0)):
                yield member, self._lone.valued([member], self._policy).values[0] ^ change
            return
        known = dict(zip(self._split.members(part), self._valued(part).values, strict=True))
        for member in self._split.movers(part):
            if member not in known:
                (known[member],) = self._lone.valued([member], self._policy).values
            yield member, known[member] ^ change

    def options_worth(self, part: Position, value: int) -> Iterator[Position]:
        if not self._lone.is_in_order and self._has_few_options(part):
            yield from super().options_worth(part, value)
            return
        seen: set[Position] = set()
        targets = self._targets(part, value)
        if self._split.view.coordinates is None and not self._has_few_options(part):
            # A law of a row may be unable to show that no move raises its value.
            change = self.value(part) ^ value
            targets = iter(sorted(targets, key=lambda target: target[1] > target[1] ^ change))
        for member, left in targets:
            for move in self._lone.moves_worth(member, left, self._policy):
                option = self._option(part, member, move)
                if not self._split.program.merges:
                    yield option
                elif option not in seen:
                    seen.add(option)
                    yield option

    def count_options_worth(self, part: Position, value: int) -> int:
        if self._split.program.merges:
            return super().count_options_worth(part, value)
        return self._lone.count_of_all(self._targets(part, value), self._policy)

    def _has_few_options(self, part: Any) -> bool:
        if isinstance(part, HugeSet) or self.ruleset.builds_more_than(part, _MOST_TRIED_ITEMS):
            return False
        movers, left = self._split.movers(part), _MOST_TRIED_ITEMS
        for member in movers:
            for move in self._split.moves(member, self._lone.length):
                if (left := left - 10 - len(movers) - _size(move)) < 0:
                    return False
        return True

    def _option(self, part: Position, member: Member, move: Move) -> Position:
        view = self._split.view
        is_set = view.model is Model.PLACES and view.kind is not int
        if isinstance(part, HugeSet) or (is_set and _size(move) > _MOST_BUILT_PLACES):
            if (described := self._lone.described(part, move)) is not None:
                return described
            part = frozenset(part.listing()) if isinstance(part, HugeSet) else part
        return self._split.option(part, member, move)


def _size(move: Move) -> int:
    return sum(size_of(piece) for group in move.groups for piece in group.pieces)
