"""A rule that reads as a take-and-break code, at heaps of any size.

The code's proved period gives the values. The moves are the rule's own, which may differ from the
code's in their order, their form and their repeats.
"""

import contextlib
import functools
import itertools
from collections.abc import Iterator, Sequence

from sprague.core.answers import Basis, Justification
from sprague.core.columns import Columns
from sprague.core.engine import Engine, Unsuited
from sprague.core.game import Game
from sprague.core.positions import IntArray, Position, Shape
from sprague.engines.take_and_break.engine import Heaps
from sprague.formulas.claims import Claim
from sprague.formulas.expressions import Expr, Table, Unreadable, less, op, pile_variables
from sprague.laws.law_engine import LawEngine
from sprague.laws.periodic_counts import counts_by_period
from sprague.laws.prover import Prover

_FEW_OPTIONS = 10**5
_LEAST_FOR_AUTOMATA = 200


def periodic_claim(values: Sequence[int], preperiod: int, period: int, saltus: int) -> Claim:
    """`values` are those of the heaps from 0, through one whole period."""
    (heap,) = pile_variables(1)
    heaps = (preperiod + (residue - preperiod) % period for residue in range(period))
    offsets = Table(values[n] - saltus * (n // period) for n in heaps)
    expr: Expr = op("at", op("%", heap, period), data=offsets)
    if saltus:
        expr = op("+", op("*", saltus, op("//", heap, period)), expr)
    if preperiod:
        expr = op("if", less(heap, preperiod), op("at", heap, data=Table(values[:preperiod])), expr)
    return Claim(expr, 1, gives_values=True)


def period_engine(game: Game, heaps: Heaps) -> Engine | None:
    """None if the rule turns out to differ from what was read."""
    prover = Prover(game, None)
    try:
        return _PeriodEngine(prover, heaps) if prover.description.is_heap else None
    except Unreadable:
        return None


class _PeriodEngine(Engine):
    def __init__(self, prover: Prover, heaps: Heaps) -> None:
        super().__init__(heaps.ruleset)
        assert heaps.cycle is not None
        self._prover, self._heaps, self._cycle = prover, heaps, heaps.cycle

    def explain(self) -> str:
        return self._heaps.explain()

    def value(self, part: int) -> int:
        return self._heaps.value(part)

    def values_at(self, columns: Columns) -> IntArray:
        return self._heaps.values_at(columns)

    def justification(self, part: int) -> Justification:
        return self._heaps.justification(part)

    def options_worth(self, part: int, value: int) -> Iterator[Position]:
        """A first move nearly always comes early, and then no automaton is needed."""
        found = 0
        if not self.ruleset.builds_more_than(part, _FEW_OPTIONS):
            options = iter(self.ruleset.options(part))
            for option in itertools.islice(options, max(self._cycle.window_end, 1000)):
                if self.whole_value(option) == value:
                    found += 1
                    yield option
            if not any(True for _ in options):
                return
        yield from itertools.islice(self._as_a_law.options_worth(part, value), found, None)

    def count_options_worth(self, part: int, value: int) -> int:
        return self._as_a_law.count_options_worth(part, value)

    def first_options_worth(
        self, parts: Sequence[Position], values: Sequence[int], most: int
    ) -> list[list[Position]]:
        if len(parts) >= _LEAST_FOR_AUTOMATA:
            with contextlib.suppress(Unsuited):
                return self._as_a_law.first_options_on_arrays(parts, values, most)
        return super().first_options_worth(parts, values, most)

    def counts_worth(self, parts: Sequence[Position], values: Sequence[int]) -> list[int]:
        if len(parts) < _LEAST_FOR_AUTOMATA or self._prover.description.merges:
            return self._as_a_law.counts_worth(parts, values)
        cycle = self._cycle.preperiod, self._cycle.period
        return counts_by_period(self._heaps.code, cycle, parts, values, self._as_a_law.counts_worth)

    def table(self, shape: Shape) -> IntArray:
        return self._heaps.table(shape)

    def losing(self, shape: Shape) -> IntArray:
        return self._heaps.losing(shape)

    @functools.cached_property
    def _as_a_law(self) -> LawEngine:
        preperiod, period = self._cycle.preperiod, self._cycle.period
        values = list(map(self.value, range(preperiod + period)))
        claim = periodic_claim(values, preperiod, period, 0)
        return LawEngine(self._prover, claim, Justification(Basis.PROVED, self._cycle.theorem))
