"""A routine that fills a table from the rule's own moves, where no law is known."""

import contextlib
import functools
import itertools
import math
from collections.abc import Mapping

from sprague.contest.submissions.cpp_table import cpp_table
from sprague.contest.submissions.inputs import variable_for
from sprague.contest.submissions.python_table import python_table
from sprague.contest.submissions.solvers import Routine, TablePlan
from sprague.core import allowances
from sprague.core.answers import Basis
from sprague.core.budgets import budgeted
from sprague.core.digits import brief, rounded
from sprague.core.errors import LimitError
from sprague.core.game import Game, ruleset_of
from sprague.core.limits import Pulse
from sprague.core.notation import pile_names
from sprague.core.positions import Arity, as_piles, parts_of
from sprague.core.refusals import Refusals
from sprague.formulas.expressions import Unreadable
from sprague.rules.code_writer import RULE_FAILURES, options_function
from sprague.rules.described import Described
from sprague.rules.description import Description
from sprague.rules.parametric import ParametricRule
from sprague.rules.python.ruleset import PythonRule

# At four bytes a cell, a judge's usual 256 MB hold so many.
_MOST_CELLS = 5 * 10**7
# Each may be a level of recursion.
_MOST_REMEMBERED = 20_000
_MOST_MOVES_FOLLOWED, _MOVES_IN_A_SECOND = 10**6, 5 * 10**8


def table_routine(
    game: Game, arity: Arity, sizes: range, parameters: Mapping[str, range], *, needs_values: bool
) -> Routine:
    """Raises LimitError, with the reason why there is none."""
    count = arity or 1
    description = _description(game, arity, tuple(parameters))
    if game.loopy or (game.misere and description.splits):
        raise LimitError("a table cannot hold the draws or the sums of this game")
    cells = (sizes[-1] + 1) ** count
    is_dense = cells <= _MOST_CELLS
    if not is_dense and (parameters or not _reaches_few(description, sizes)):
        raise LimitError(f"a table would have {rounded(cells)} positions")
    spelt = [*pile_names(count), *(f"given_{variable_for(name)}" for name in parameters)]
    plan = TablePlan(
        description,
        count,
        dict(zip(description.piles, spelt, strict=True)),
        (*[sizes] * count, *parameters.values()),
        is_dense,
        needs_values or description.splits,
        game.misere,
    )
    standing = (
        f"Computed, with no guess: the rule's own moves fill a table, for numbers up to "
        f"{brief(sizes[-1])}."
    )
    moves = _moves_visited(description, plan.bounds, count) if is_dense else 0
    if is_slow := moves > _MOVES_IN_A_SECOND:
        standing += f" That may be TOO SLOW: it has about {rounded(moves)} moves."
    source = functools.partial(_source, plan)
    return Routine(source, plan.gives_values, tuple(parameters), Basis.COMPUTED, standing, is_slow)


def _description(game: Game, arity: Arity, parameters: tuple[str, ...]) -> Description:
    ruleset = ruleset_of(game)
    try:
        if parameters and isinstance(ruleset, PythonRule):
            lifted = ParametricRule(ruleset, arity, parameters, 1)
            return lifted.reading((arity or 1) + len(parameters)).description
        if isinstance(ruleset, Described):
            return ruleset.reading(arity).description
    except Unreadable as error:
        raise LimitError(f"the rule cannot be written as a table's loop: {error}") from None
    raise LimitError("its moves cannot be written as a table's loop")


def _moves_visited(description: Description, bounds: tuple[range, ...], count: int) -> int:
    """An estimate, from the position in the middle of the table."""
    middle = [(own[0] + own[-1] + 1) // 2 for own in bounds]
    found = 1
    with Refusals(), budgeted(allowances.PROBE), contextlib.suppress(*RULE_FAILURES):
        options = options_function(description)(*middle)
        found += sum(1 for _ in itertools.islice(options, _MOST_MOVES_FOLLOWED))
    return found * math.prod(own[-1] + 1 for own in bounds[:count])


def _reaches_few(description: Description, sizes: range) -> bool:
    """Whether play from some of the largest positions meets so few that recursion can follow it."""
    options, count = options_function(description), len(description.piles)
    for start in (sizes[-1], sizes[-1] - 1, sizes[-1] * 2 // 3):
        waiting, moves = [(start,) * count], 0
        seen = set(waiting)
        while waiting:
            with contextlib.suppress(*RULE_FAILURES):
                for option in itertools.islice(options(*waiting.pop()), _MOST_MOVES_FOLLOWED):
                    fresh = {as_piles(part) or () for part in parts_of(option)} - seen - {()}
                    seen |= fresh
                    waiting += fresh
                    moves += 1
                    if len(seen) > _MOST_REMEMBERED or moves >= _MOST_MOVES_FOLLOWED:
                        return False
            Pulse("sizing the table")()
    return True


def _source(plan: TablePlan, language: str) -> str:
    try:
        return cpp_table(plan) if language == "cpp" else python_table(plan)
    except Unreadable as error:
        raise LimitError(f"the rule cannot be written as a table's loop: {error}") from None
