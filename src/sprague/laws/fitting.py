"""Fits the kinds of law to tables, and shares a budget among them."""

import contextlib

from sprague.core.budgets import budgeted
from sprague.core.errors import LimitError
from sprague.core.limits import Pulse
from sprague.core.work import Budget
from sprague.formulas.expressions import Expr
from sprague.laws.kinds import Effort, Kind, kinds_for
from sprague.laws.kinds.phrases import length
from sprague.laws.kinds.sample import Sample

# Of the budget that is left, one kind may take this share for one table.
_SHARE_FOR_A_KIND = 1 / 5


class Fitting:
    """Each kind sees each table once. One that has passed its share sees no larger table."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._found: dict[tuple[Sample, Effort], list[Expr]] = {}
        self._too_slow: set[tuple[Kind, bool]] = set()

    @property
    def ran_out_of_time(self) -> bool:
        return bool(self._too_slow)

    def formulas(self, sample: Sample, effort: Effort) -> list[Expr]:
        """Those that the kinds of this effort fit to the table, shortest first."""
        if (sample, effort) not in self._found:
            kinds = [kind for kind in kinds_for(len(sample.piles)) if kind.effort is effort]
            exprs = dict.fromkeys(expr for kind in kinds for expr in self._fit(kind, sample))
            self._found[sample, effort] = sorted(exprs, key=length)
        return self._found[sample, effort]

    def _fit(self, kind: Kind, sample: Sample) -> list[Expr]:
        if (kind, sample.gives_values) in self._too_slow:
            return []
        found: list[Expr] = []
        with contextlib.suppress(LimitError), budgeted(self.budget.left * _SHARE_FOR_A_KIND):
            for expr in kind.fit(sample):
                found.append(expr)
            return found
        Pulse("the search for a law")()
        self._too_slow.add((kind, sample.gives_values))
        return found
