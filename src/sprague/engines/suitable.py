"""From a rule's description to the methods that suit it, the best first."""

import contextlib
import functools
import itertools
import math
import operator
from typing import NamedTuple

from sprague.core import allowances
from sprague.core.boxes import spread_cells
from sprague.core.budgets import at_most
from sprague.core.positions import Piles, Shape, as_piles, parts_of
from sprague.core.ruleset import Ruleset
from sprague.core.work import Budget, spend
from sprague.engines.line_sieve import LineSieve
from sprague.engines.sweep import Sweep
from sprague.engines.tabulator import Tabulator, seconds_for
from sprague.formulas.expressions import Unreadable
from sprague.rules.piles.code_writer import RULE_FAILURES
from sprague.rules.piles.reading import Reading
from sprague.rules.piles.rounds import most_rounds
from sprague.rules.shapes.lines import find_lines

_SAMPLED_CELLS, _SAMPLED_SIDE, _SAMPLED_OPTIONS = 12, 10, 40


class Suitable(NamedTuple):
    """`notes` say what stood in the way of a faster method."""

    tabulators: list[Tabulator]
    notes: list[str]


def suitable_tabulators(ruleset: Ruleset, reading: Reading, *, misere: bool) -> Suitable:
    """Raises Unreadable if there is none."""
    if misere and reading.description.splits:
        raise Unreadable("a move splits, and under misère play sums must be searched whole")
    cell_seconds = functools.cache(functools.partial(_cell_seconds, reading))

    def plain_seconds(shape: Shape) -> float:
        return seconds_for(math.prod(shape), cell_seconds(_rounded_down(shape)) * 1e9)

    steps = functools.partial(_sample_steps, reading)
    sweep = Sweep(reading.description, plain_seconds, steps, misere=misere)
    if misere:
        return Suitable([sweep], ["The special methods are for normal play."])
    try:
        return Suitable([*_by_structure(ruleset, reading), sweep], [])
    except Unreadable as error:
        return Suitable([sweep], [f"No line sieve or other special method: {error}."])


def _by_structure(ruleset: Ruleset, reading: Reading) -> list[Tabulator]:
    if len(reading.description.piles) > 1:
        return [LineSieve(*find_lines(reading.description, reading.families))]
    from sprague.engines.suitable_for_heaps import for_one_heap

    return for_one_heap(ruleset, reading.description, reading.families)


def _rounded_down(shape: Shape) -> Shape:
    """Each side to three binary digits, so that many questions share one estimate."""
    shifts = (max(side.bit_length() - 3, 0) for side in shape)
    return tuple(side >> shift << shift for side, shift in zip(shape, shifts, strict=True))


def _sample_steps(reading: Reading) -> list[Piles]:
    """What the first moves from some small positions add to their piles."""
    steps: list[Piles] = []
    shape = (_SAMPLED_SIDE,) * len(reading.description.piles)
    with at_most(Budget(allowances.FIRST_OPTIONS, is_counted=True)):
        for piles in spread_cells(shape, _SAMPLED_CELLS):
            with contextlib.suppress(*RULE_FAILURES):
                options = itertools.islice(reading.options(*piles), _SAMPLED_OPTIONS)
                parts = (as_piles(part) or piles for own in options for part in parts_of(own))
                steps += (tuple(map(operator.sub, part, piles)) for part in parts)
    return steps


def _cell_seconds(reading: Reading, shape: Shape) -> float:
    """About how long the plain search takes for a cell of the box."""
    sampled = 0
    with at_most(Budget(allowances.FIRST_OPTIONS, is_counted=True)) as budget:
        for piles in spread_cells(shape, _SAMPLED_CELLS):
            sampled += 1
            spend(allowances.MOVE)
            with contextlib.suppress(*RULE_FAILURES):
                moves = reading.options(*piles)
                while count := len(list(itertools.islice(moves, 1000))):
                    spend(count * allowances.MOVE)
        return budget.used / sampled
    return max(budget.used / sampled, _rounds_in_the_middle(reading, shape) * allowances.MOVE)


def _rounds_in_the_middle(reading: Reading, shape: Shape) -> float:
    """Those of the rule's longest loop at the middle of the box, or 0 if nobody knows."""
    piles = {pile: side // 2 for pile, side in zip(reading.description.piles, shape, strict=True)}
    with contextlib.suppress(Unreadable):
        rounds = (most_rounds(family, piles) for family in reading.families)
        return min(max((own for own in rounds if own < math.inf), default=0), 10**30)
    return 0
