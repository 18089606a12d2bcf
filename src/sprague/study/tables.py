"""A window of a scope's table, even if the rule raises at some of its cells."""

import contextlib
import itertools
import math

from sprague.core import allowances
from sprague.core.boxes import ILLEGAL
from sprague.core.budgets import OverBudget, at_most, budgeted
from sprague.core.errors import CycleError, InputError, RuleError
from sprague.core.game import ruleset_of
from sprague.core.limits import paced
from sprague.core.positions import IntArray, Piles, Shape
from sprague.study.scopes import OPENINGS, Scope

UNSOLVED = -3
_MOST_CELLS_ONE_BY_ONE = 2**16


def window_table(scope: Scope, shape: Shape, others: Piles) -> IntArray:
    """The values in this shape, at these further piles. Without values 0 loses, 1 wins, 2 draws.

    A cell may be ILLEGAL. It is UNSOLVED if the rule fails there, as it may beyond its data, or if
    it is an opening that takes long.
    """
    from sprague.show.tables import outcome_table

    game, box = scope.table, (*shape, *(pile + 1 for pile in others))
    ruleset_of(game).check_shape(box)
    if scope.key == OPENINGS:  # Each may cost many times as much as the one before.
        return _one_by_one(scope, shape, others)
    try:
        if scope.table is not scope.game:
            return _lone_values(scope, shape)
        table = outcome_table(game, box) if game.misere or game.loopy else game.table(box)
    except (RuleError, CycleError):
        if math.prod(shape) > _MOST_CELLS_ONE_BY_ONE:
            raise
        if (table := _one_by_one(scope, shape, others)).max() < 0:
            raise
        return table
    index: tuple[slice | int, ...] = (*map(slice, shape), *others)
    return table[index]


def _lone_values(scope: Scope, shape: Shape) -> IntArray:
    import numpy as np

    table = np.full(shape, ILLEGAL)
    for number in paced(range(shape[0])):
        with contextlib.suppress(InputError):
            table[number] = scope.solved_at((number,)).value
    return table


def _one_by_one(scope: Scope, shape: Shape, others: Piles) -> IntArray:
    import numpy as np

    table, longest = np.full(shape, UNSOLVED), round(_MOST_CELLS_ONE_BY_ONE ** (1 / len(shape)))
    with at_most(allowances.PICTURE):
        corner = (min(side, longest) for side in shape)
        for index in sorted(itertools.product(*map(range, corner)), key=max):
            with contextlib.suppress(RuleError, CycleError, OverBudget), budgeted(allowances.MENU):
                try:
                    _, outcome, value = scope.solved_at((*index, *others))
                    table[index] = "PND".index(outcome) if value is None else value
                except InputError:
                    table[index] = ILLEGAL
    return table
