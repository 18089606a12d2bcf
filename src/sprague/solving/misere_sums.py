"""The two methods for misère sums, and for heaps that split: quotients, and the search."""

import contextlib
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sprague.core import allowances
from sprague.core.budgets import budgeted, lifted
from sprague.core.columns import common_kind
from sprague.core.engine import Unsuited
from sprague.core.errors import CycleError, RuleError
from sprague.core.limits import deadline_passed
from sprague.core.positions import Position, Sum, parts_of
from sprague.core.ruleset import Ruleset
from sprague.core.work import charged_to
from sprague.engines.misere.simplified_search import SimplifiedSearch
from sprague.engines.sum_states import State
from sprague.rules.described import Described

if TYPE_CHECKING:
    from sprague.rules.codes import Code
    from sprague.solving.quotient_answers import QuotientAnswers
    from sprague.solving.quotient_finder import QuotientFinder

_FEW_TOKENS = 12


def _are_heaps(parts: Sequence[Position]) -> bool:
    return not parts or common_kind(parts) is None


def _may_split(ruleset: Ruleset) -> bool:
    if not isinstance(ruleset, Described) or ruleset.own_code is not None:
        return True
    from sprague.formulas.expressions import Unreadable

    with contextlib.suppress(Unreadable):
        return ruleset.reading(None).description.splits
    return False


class MisereSums(SimplifiedSearch):
    """The search. It looks up the sums that a partial quotient covers."""

    def __init__(self, ruleset: Ruleset) -> None:
        super().__init__(ruleset)
        self._partial: QuotientAnswers | None = None
        self._elements: dict[int, int | None] = {}

    def forget(self) -> None:
        self._elements = {}
        super().forget()

    def use_partial(self, finder: "QuotientFinder") -> None:
        """From now on the search looks up the sums that the finder has reached."""
        from sprague.solving.quotient_answers import QuotientAnswers

        self._elements = {}
        self._partial = QuotientAnswers(finder)

    def _shortcut(self, state: State) -> bool | None:
        if self._partial is not None:
            elements = [self._element(self._partial, number) for number in state]
            if None not in elements:
                table = self._partial.quotient.table
                return not table.loses[table.product(own or 0 for own in elements)]
        return super()._shortcut(state)

    def _element(self, partial: "QuotientAnswers", number: int) -> int | None:
        if number not in self._elements:
            self._elements[number] = partial.element_if_covered(self._states.position((number,)))
        return self._elements[number]


class Quotients:
    """The quotients that have been sought for one game. Each goes on from where it stopped."""

    def __init__(self, search: MisereSums) -> None:
        self._search, self._ruleset = search, search.ruleset
        # The finder for a code is under True.
        self._finders: dict[bool, QuotientFinder] = {}
        # Those whose latest step is still not done.
        self._stuck: set[bool] = set()
        self._answers: dict[bool, QuotientAnswers] = {}

    @functools.cached_property
    def code(self) -> "Code | None":
        from sprague.solving.quotient_finder import code_of

        return code_of(self._ruleset)

    @property
    def is_a_splitting_code(self) -> bool:
        is_suited = self._ruleset.takes_heaps and _may_split(self._ruleset)
        code = self.code if is_suited else None
        return code is not None and any(split.heaps > 1 for split in code.splits)

    def applies(self, position: Position) -> bool:
        """A lone part that never splits is left to the other methods."""
        if type(position) is Sum:
            return True
        return type(position) is int and position > _FEW_TOKENS and self.is_a_splitting_code

    def is_promising(self, position: Position) -> bool:
        """Whether a quotient has reached these parts, or that of a finite code may soon."""
        parts = parts_of(position)
        if _are_heaps(parts) and sum(parts) > _FEW_TOKENS and self.code is not None:
            if True not in self._stuck:
                return self.code.has_window
            return self._finders[True].has_reached(parts)
        return False in self._finders and self._finders[False].has_reached(parts)

    def engine_for(self, position: Position) -> "QuotientAnswers":
        """Raises Unsuited or LimitError if the quotient does not reach the position's parts."""
        from sprague.solving.quotient_answers import QuotientAnswers

        parts = parts_of(position)
        by_code = _are_heaps(parts) and self.code is not None
        finder = self._finder(parts, by_code)
        if not finder.has_reached(parts):
            self._answers.pop(by_code, None)
            self._reach(finder, parts, by_code)
        if by_code not in self._answers:
            self._answers[by_code] = QuotientAnswers(finder)
        return self._answers[by_code]

    def _reach(self, finder: "QuotientFinder", parts: Sequence[Position], by_code: bool) -> None:
        self._stuck.add(by_code)
        try:
            with budgeted(lifted(allowances.QUOTIENT), "the search for one"):
                finder.reach_parts(parts)
            self._stuck.remove(by_code)
        except (CycleError, RuleError):
            # The search may still answer without meeting the cycle or the fault.
            raise Unsuited from None
        finally:
            if by_code in self._stuck and not deadline_passed():
                with charged_to(()):
                    self._search.use_partial(finder)

    def _finder(self, parts: Sequence[Position], by_code: bool) -> "QuotientFinder":
        from sprague.solving.quotient_finder import QuotientFinder

        finder = self._finders.get(by_code)
        # The part at which an earlier question got stuck need not lie below new parts.
        if finder is None or (by_code in self._stuck and not finder.has_met(parts)):
            self._finders[by_code] = QuotientFinder(self._ruleset, self.code if by_code else None)
            self._answers.pop(by_code, None)
        return self._finders[by_code]

    def extent(self) -> str | None:
        """A sentence on how far the quotient of a code's heaps has got."""
        finder = self._finders.get(True)
        if finder is None or finder.has_period:
            return None
        return f"The partial misère quotient covers the heaps up to {finder.last_heap:,}"
