"""A law for all values, from laws of single games that differ only in their constants.

So every kind of law also serves parameters, where its constants are linear in them.
"""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from sprague.core import allowances
from sprague.core.budgets import budgeted
from sprague.core.errors import LimitError
from sprague.core.limits import Pulse
from sprague.core.positions import Piles
from sprague.formulas.expressions import Expr, Op, op
from sprague.laws.kinds import Effort, kinds_for
from sprague.laws.kinds.sample import Sample
from sprague.laws.parameters.rows import Row, Rows
from sprague.laws.synthesis.sums import sum_of

# Laws for 0 and 1 have lost the constants that they would have had.
_LEAST_TYPICAL = 2


def formulas(rows: Rows) -> Iterator[Expr]:
    """Each agrees with all the rows."""
    typical = [row for row in rows.rows if min(row.values) >= _LEAST_TYPICAL]
    alike: dict[object, dict[Piles, Expr]] = defaultdict(dict)
    for row in typical[: 2 + 3 * len(rows.parameters)]:
        for expr in _laws_of(row, rows):
            laws = alike[_shape(expr)]
            laws.setdefault(row.values, expr)
            if len(laws) >= len(rows.parameters) + 2:
                general = _generalised(list(laws.values()), list(laws), rows)
                if general is not None and rows.agree_with(general):
                    yield general


def _laws_of(row: Row, rows: Rows) -> list[Expr]:
    sample = Sample(row.table.astype(np.int32), rows.piles, gives_values=rows.gives_values)
    found: list[Expr] = []
    for kind in kinds_for(len(rows.piles)):
        Pulse("the search for a law")()
        if kind.effort is Effort.QUICK:
            with contextlib.suppress(LimitError), budgeted(allowances.TEMPLATE):
                found += kind.fit(sample)
    return found


def _shape(expr: Expr) -> object:
    if type(expr) is Op:
        return expr.name, expr.data, tuple(map(_shape, expr.args))
    return None if isinstance(expr, int) else expr


def _generalised(exprs: Sequence[Expr], values: list[Piles], rows: Rows) -> Expr | None:
    """`exprs` have one shape, and are the laws for `values`."""
    first = exprs[0]
    if all(expr == first for expr in exprs):
        return first
    if type(first) is not Op:
        columns = np.array([(*own, 1) for own in values])
        solution = np.linalg.lstsq(columns.astype(float), np.array(exprs, float), rcond=None)[0]
        *factors, constant = (round(number) for number in solution)
        if (columns @ [*factors, constant]).tolist() != list(exprs):
            return None
        return sum_of(dict(zip(rows.parameters, factors, strict=True)), constant)
    each = zip(*(expr.args for expr in exprs if type(expr) is Op), strict=True)
    args = [_generalised(own, values, rows) for own in each]
    found = [arg for arg in args if arg is not None]
    return op(first.name, *found, data=first.data) if found == args else None
