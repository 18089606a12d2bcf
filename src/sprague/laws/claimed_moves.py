"""What a claim says about the moves of a position of any size."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Protocol

from sprague.core.errors import Limit, LimitError
from sprague.core.positions import Piles
from sprague.formulas.claims import Claim
from sprague.formulas.expressions import Expr, Op, Unreadable, Var, all_of, less, nodes, op
from sprague.laws.fixed_terms import with_fixed_terms
from sprague.laws.found_moves import FoundMoves, Yield
from sprague.laws.move_finder import MoveFinder, Wanted, wanted_moves
from sprague.laws.periodic_moves import has_long_table, moves_by_periods
from sprague.proofs.backends.portfolio import Portfolio, is_arithmetic
from sprague.proofs.certificate import VALUE, MoveFamily, Rules
from sprague.proofs.logic import Formula, atom, both, either
from sprague.proofs.moves import at_part, some_move
from sprague.proofs.options import ClaimedLosses, ClaimedValues
from sprague.proofs.value_codes import ValueCodes, value_codes
from sprague.proofs.windows import OPTION, leads_to_option

_OWN_VALUE = Var("x")
# An automaton has a state for each residue or carry, and z3 has no such cost.
_LARGEST_FACTOR_FOR_AUTOMATA = 128
_MOST_EXTRA_DIGITS, _WORD_BITS = 10**4, 60
_MOST_TRACKED_PILES = 3


class _Finder(Protocol):
    def at(self, piles: Piles, target: int) -> FoundMoves: ...


class ClaimedMoves:
    """Automata are built on first use. Every question may raise Unreadable or LimitError."""

    def __init__(
        self, portfolio: Portfolio, rules: Rules, yields: Sequence[Yield], claim: Claim
    ) -> None:
        self._backend, self._rules = portfolio.automata, rules
        self._yields, self._claim = yields, claim
        exprs = [*rules.expressions, *([] if claim.is_recursive else [claim.expr])]
        is_large = portfolio.z3_leads or any(map(_has_large_factor, exprs))
        self.needs_z3 = is_large and is_arithmetic(exprs)
        is_plain = claim.gives_values and not claim.is_recursive
        self._codes = value_codes(rules, claim.expr) if is_plain else ValueCodes(claim.expr)
        self.has_long_period = is_plain and has_long_table(claim)

    def worth(self, piles: Piles, value: int) -> FoundMoves:
        """The moves to a value. For a claim without values, the moves that surely win."""
        if self.has_long_period:
            found = moves_by_periods(self._rules, self._yields, self._claim, piles, value)
            if found is not None:
                return found
        if self._codes.shift is not None and value > max(piles).bit_length() + _MOST_EXTRA_DIGITS:
            raise LimitError("the value is too large to be a count of digits", limit=Limit.EFFORT)
        return self._to_value.at(piles, self._codes.of(value))

    def _finder(self, target: Var, meets: Callable[[MoveFamily], Formula]) -> _Finder:
        if not self.needs_z3:
            with contextlib.suppress(Unreadable):
                return self._by_automata(target, wanted_moves(self._rules, target, meets))
        from sprague.laws.solved_moves import SolvedMoves

        return SolvedMoves(self._rules, self._yields, target, meets)

    def _by_automata(self, target: Var, wanted: Callable[[MoveFamily], Wanted]) -> MoveFinder:
        return MoveFinder(self._backend, self._yields, (*self._rules.piles, target), wanted)

    def _is_worth_value(self, family: MoveFamily) -> Formula:
        if not self._claim.gives_values:
            return ClaimedLosses(self._rules, self._claim.expr).option_loses(family)
        return ClaimedValues(self._rules, self._codes).option_is_worth(family, VALUE)

    def _by_fixed_terms(self, family: MoveFamily) -> Wanted:
        claimed = at_part(self._rules, self._claim.expr, family.parts[0])
        is_worth = op("==", claimed, VALUE) if self._claim.gives_values else claimed
        return with_fixed_terms(all_of([family.condition, is_worth]), family.rounds)

    @property
    def has_many_piles(self) -> bool:
        """Whether a track for each pile would make the automata large, and none is needed."""
        is_plain = self._codes.shift is None and not self._claim.is_recursive
        keeps_whole = all(len(family.parts) == 1 for family in self._rules.families)
        return is_plain and keeps_whole and len(self._rules.piles) > _MOST_TRACKED_PILES

    @functools.cached_property
    def _to_value(self) -> _Finder:
        if self.has_many_piles and not self.needs_z3:
            with contextlib.suppress(Unreadable):
                return self._by_automata(VALUE, self._by_fixed_terms)
        return self._finder(VALUE, self._is_worth_value)

    def worth_for_many(self, values: Sequence[int]) -> tuple[MoveFinder, Sequence[int]]:
        """The finder for `worth`, and its target for each value. Raises Unreadable without one."""
        if self.has_long_period or (self._codes.shift is not None and max(values) > _WORD_BITS):
            raise Unreadable("the automata would be too large")
        targets = values if self._codes.shift is None else list(map(self._codes.of, values))
        if not self.needs_z3 and isinstance(self._to_value, MoveFinder):
            return self._to_value, targets
        return self._large_automata, targets

    @functools.cached_property
    def _large_automata(self) -> MoveFinder:
        """For one position z3 is the quicker, but it must be asked for each."""
        return self._by_automata(VALUE, wanted_moves(self._rules, VALUE, self._is_worth_value))

    @functools.cached_property
    def to_loss_or_open(self) -> _Finder:
        """For a claim without values: the moves that surely win, and those that it leaves open."""
        if all(len(family.parts) < 2 for family in self._rules.families):
            return self._to_value
        claimed = ClaimedLosses(self._rules, self._claim.expr)
        return self._finder(
            VALUE,
            lambda family: either(claimed.option_loses(family), claimed.option_is_open(family)),
        )

    @functools.cached_property
    def to_heap(self) -> _Finder:
        """For a game whose moves leave one heap: the moves to a given heap."""
        return self._finder(OPTION, leads_to_option)

    @functools.cached_property
    def values_can_rise(self) -> bool:
        """For a claim of values: whether any position has an option of a greater value."""
        rules = self._rules
        claimed = ClaimedValues(rules, self._codes)
        reaches = some_move(
            rules, rules.families, lambda family: claimed.option_is_worth(family, VALUE)
        )
        has_own = claimed.part_is_worth(rules.piles, _OWN_VALUE)
        return self._backend.is_possible(both(has_own, atom(less(_OWN_VALUE, VALUE)), reaches))


def _has_large_factor(expr: Expr) -> bool:
    """A long table is no reason to leave automata, as z3 would be slower still."""
    scalings = [n for n in nodes(expr) if type(n) is Op and n.name in ("*", "//", "%")]
    factors = (abs(arg) for node in scalings for arg in node.args if isinstance(arg, int))
    has_table = any(type(node) is Op and node.name == "at" for node in nodes(expr))
    return max(factors, default=0) > _LARGEST_FACTOR_FOR_AUTOMATA and not has_table
