"""Which positions a rule takes: its source says what it cannot be, and trying it does the rest."""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from sprague.core.errors import InputError, RuleError
from sprague.core.positions import Arity, Piles, Position, Sum, parts_of
from sprague.rules.front.bytecode import Usage
from sprague.rules.user.position_kind import NO_USE, Use, uses_of_position

_TRIED_OPTIONS = 100
_TYPE_TESTS = frozenset({"isinstance", "type", "hasattr"})


class _Unrepeatable(tuple[int, ...]):
    """Piles for a rule that may be about heaps, where `n * 10**9` would fill the memory."""

    def __mul__(self, _: object) -> NoReturn:
        raise TypeError("piles are multiplied")

    __rmul__ = __mul__


class Probe:
    """`options` runs the rule, with its `where`. `usages` is of all the code that it reaches."""

    def __init__(
        self,
        name: str,
        rule: Any,
        options: Callable[[Position], Iterator[Any]],
        usages: list[Usage],
    ) -> None:
        self._name, self._rule, self._options, self._usages = name, rule, options, usages

    @functools.cached_property
    def _uses(self) -> Use:
        found = uses_of_position(self._rule)
        if not found:
            # The position may be tested under another name.
            is_tested = any(usage.outer & _TYPE_TESTS for usage in self._usages)
            found = Use.TESTED | Use.COLLECTION if is_tested else NO_USE
        if any(usage.catches for usage in self._usages) and Use.COLLECTION in found:
            found |= Use.TESTED if found & (Use.NUMBER | Use.NUMBER_OR_SET) else NO_USE
        return found

    @property
    def _is_for_sets_or_text(self) -> bool:
        may_be_other = self._uses & (Use.TESTED | Use.NUMBER)
        return bool(self._uses & (Use.SET | Use.STRING)) and not may_be_other

    @functools.cached_property
    def takes_heaps(self) -> bool:
        return self._takes_heap(3)

    @functools.cached_property
    def _moves_from_a_small_heap(self) -> bool | None:
        return self._has_move(3)

    def _may_be_heap(self, number: int) -> bool:
        """The number itself is tried only if a small heap leaves that open."""
        return (
            self._takes_heap(number) if self._moves_from_a_small_heap is False else self.takes_heaps
        )

    def _takes_heap(self, heap: int) -> bool:
        # A move settles it, and is quicker to find than the source is to read.
        if has_move := self._has_move(heap):
            return True
        is_other = bool(self._uses & (Use.COLLECTION | Use.SET | Use.STRING))
        is_number = Use.NUMBER in self._uses
        if has_move is None:
            return is_number and not is_other
        return is_number or not is_other or Use.TESTED in self._uses

    @functools.cached_property
    def _may_be_tuple(self) -> bool:
        """Of heap rules, only those that show no arithmetic, or a use as a collection too."""
        if self._is_for_sets_or_text:
            return False
        does_arithmetic = self._uses & (Use.NUMBER | Use.NUMBER_OR_SET | Use.PRODUCT)
        return Use.COLLECTION in self._uses or not does_arithmetic or not self.takes_heaps

    def _as_tried(self, piles: Piles) -> Piles:
        is_safe = Use.COLLECTION in self._uses or not self.takes_heaps
        return piles if is_safe else _Unrepeatable(piles)

    def takes(self, arity: Arity) -> bool:
        if arity is None:
            return self.takes_heaps
        if not self._may_be_tuple:
            return False
        try:
            if options := self._tried(arity):
                return all(map(_is_of_piles, options))
        except RuleError:
            return False
        # With so few piles it has no move. More of them show whether they are piles at all.
        return not self.takes_heaps and not any(map(self._is_other_kind, (arity + 1, arity + 2)))

    def _tried(self, count: int) -> list[Position]:
        piles = self._as_tried(tuple(range(3, 3 + count)))
        return list(itertools.islice(self._options(piles), _TRIED_OPTIONS))

    def _is_other_kind(self, count: int) -> bool:
        try:
            return not all(map(_is_of_piles, self._tried(count)))
        except RuleError as error:
            return _is_about_types(error)

    def from_numbers(self, numbers: Piles) -> Position:
        """Heaps, one tuple of piles, or one set."""
        if numbers and self._may_be_heap(numbers[0]):
            if len(numbers) == 1:
                return numbers[0]
            is_tuple = self._may_be_tuple and self._has_move(self._as_tried(numbers))
            return numbers if is_tuple else Sum(*numbers)
        if not self._is_for_sets_or_text:
            return numbers
        if Use.STRING in self._uses:
            raise InputError(
                f"a position of {self._name} holds text; write it in quotes, as in \"'0110'\""
            )
        if len(set(numbers)) < len(numbers):
            raise InputError(
                f"a position of {self._name} is a set, so no number may repeat; "
                'write it as in "{2, 3}"'
            )
        return frozenset(numbers)

    def _has_move(self, position: Position) -> bool | None:
        """None if the rule does not take the position's type."""
        try:
            return any(True for _ in self._options(position))
        except RuleError as error:
            return None if _is_about_types(error) else False


def _is_about_types(error: RuleError) -> bool:
    return isinstance(error.__cause__, TypeError | AttributeError)


def _is_of_piles(option: Position) -> bool:
    return not any(isinstance(part, frozenset | str) for part in parts_of(option))
