"""From a rule's description to the methods that suit it, the best first."""

import contextlib
import functools
import itertools
import math
import random
import time
from collections.abc import Callable, Iterator

from sprague.core.errors import RuleError
from sprague.core.positions import Piles, Shape
from sprague.core.ruleset import Ruleset
from sprague.engines.automatic import Plan
from sprague.engines.line_sieve import LineSieve
from sprague.engines.octal import Octal
from sprague.engines.range_mex import RangeMex
from sprague.engines.subtraction import Subtraction
from sprague.engines.sweep import Sweep
from sprague.engines.tabulator import Tabulator, seconds_for
from sprague.rules.code_writer import RULE_FAILURES, options_function, value_function
from sprague.rules.description import Description
from sprague.rules.expressions import Unreadable
from sprague.rules.families import families
from sprague.rules.shapes.amounts import Amounts
from sprague.rules.shapes.breaks import find_breaks
from sprague.rules.shapes.intervals import find_interval
from sprague.rules.shapes.lines import find_lines

_SAMPLED_CELLS = 12
_SAMPLING_SECONDS = 0.03
_COMPARED_CELLS = 24
_COMPARED_OPTIONS = 200


def plan_for(
    ruleset: Ruleset, describe: Callable[[], Description], *, misere: bool = False
) -> Plan:
    try:
        description = describe()
        options = options_function(description)
        if misere and description.splits:
            raise Unreadable("a move splits, and under misère play sums must be searched whole")
        _compare_with_rule(ruleset, description)
    except Unreadable as error:
        return Plan([], [f"No faster engine: {error}."], lambda _: math.inf)
    plain_seconds = functools.lru_cache(8)(functools.partial(_plain_seconds, options))
    tabulators: list[Tabulator] = []
    notes = []
    try:
        if not misere:
            tabulators += _by_structure(description)
    except Unreadable as error:
        notes.append(f"No line sieve or other special method: {error}.")
    try:
        tabulators.append(Sweep(description, plain_seconds, misere=misere))
    except Unreadable as error:
        notes.append(f"No compiled sweep: {error}.")
    return Plan(tabulators, notes, plain_seconds)


def _by_structure(description: Description) -> list[Tabulator]:
    found = families(description)
    makers: list[Callable[[], Tabulator]] = [lambda: LineSieve(*find_lines(description, found))]
    if len(description.piles) == 1 and description.splits:
        makers = [lambda: Octal(find_breaks(description, found))]
    elif len(description.piles) == 1:
        makers.append(lambda: RangeMex(find_interval(description, found)))
        makers.append(lambda: Subtraction(Amounts(description, found)))
    tabulators, failures = [], []
    for make in makers:
        try:
            tabulators.append(make())
        except Unreadable as error:
            failures.append(error)
    if not tabulators:
        raise failures[0]
    return tabulators


def _sample(shape: Shape, count: int) -> Iterator[Piles]:
    draw = random.Random(0).randrange
    return (tuple(draw(side) for side in shape) for _ in range(count))


def _compare_with_rule(ruleset: Ruleset, description: Description) -> None:
    """A check on the reader, and on rules that change their mind, at some small positions."""
    options = options_function(description)
    is_legal = value_function(description.piles, description.legal)
    side = 40 if len(description.piles) == 1 else 7
    for piles in _sample((side,) * len(description.piles), _COMPARED_CELLS):
        position = piles[0] if description.is_heap else piles
        try:
            if not is_legal(*piles):
                continue
            # This goes first: unlike the rule, it stops a loop that never ends.
            described = list(itertools.islice(options(*piles), _COMPARED_OPTIONS))
        except RULE_FAILURES:
            continue
        actual = None
        with contextlib.suppress(RuleError):
            actual = list(itertools.islice(ruleset.options(position), _COMPARED_OPTIONS))
        # A rule that returns a set has its own order, and no repeats.
        if actual is None or (len(described) < _COMPARED_OPTIONS and set(actual) != set(described)):
            raise Unreadable(f"at {position} the rule does not do what its source says")


def _plain_seconds(options: Callable[..., Iterator[object]], shape: Shape) -> float:
    """About how long the plain search would take over the whole box; at least, if very long."""
    started, sampled = time.perf_counter(), 0
    for piles in _sample(shape, _SAMPLED_CELLS):
        sampled += 1
        with contextlib.suppress(*RULE_FAILURES):
            moves = options(*piles)
            while list(itertools.islice(moves, 1000)):
                if time.perf_counter() - started > _SAMPLING_SECONDS:
                    break
        if time.perf_counter() - started > _SAMPLING_SECONDS:
            break
    each = 3 * (time.perf_counter() - started) / sampled
    return seconds_for(math.prod(shape), each * 1e9)
