"""From a rule's description to the methods that suit it, the best first."""

import contextlib
import functools
import itertools
import math
import time
from collections.abc import Callable, Iterator
from typing import TypeAlias

from sprague.core.errors import RuleError
from sprague.core.positions import Piles, Shape
from sprague.core.ruleset import Ruleset
from sprague.engines.automatic import Plan
from sprague.engines.line_sieve import LineSieve
from sprague.engines.sweep import Sweep
from sprague.engines.tabulator import Tabulator, seconds_for
from sprague.rules.code_writer import RULE_FAILURES, options_function, value_function
from sprague.rules.description import Description
from sprague.rules.expressions import Unreadable
from sprague.rules.families import families
from sprague.rules.shapes.lines import find_lines

_Options: TypeAlias = Callable[..., Iterator[object]]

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
        compare_with_rule(ruleset, description)
    except Unreadable as error:
        return Plan([], [f"No faster engine: {error}."], lambda _: math.inf)
    plain_seconds = functools.lru_cache(8)(functools.partial(_plain_seconds, options))
    tabulators: list[Tabulator] = []
    notes = ["The special methods are for normal play."] * misere
    try:
        if not misere:
            tabulators += _by_structure(ruleset, description)
    except Unreadable as error:
        notes.append(f"No line sieve or other special method: {error}.")
    sweep = Sweep(description, plain_seconds, misere=misere)
    return Plan([*tabulators, sweep], notes, plain_seconds)


def _by_structure(ruleset: Ruleset, description: Description) -> list[Tabulator]:
    found = families(description)
    if len(description.piles) > 1:
        return [LineSieve(*find_lines(description, found))]
    from sprague.engines.heap_planning import for_one_heap

    return for_one_heap(ruleset, description, found)


def _sample(shape: Shape, count: int) -> Iterator[Piles]:
    """Cells spread evenly over the box: each axis steps by a different irrational fraction."""
    steps = [math.isqrt((4 * axis + 2) << 32) for axis in range(len(shape))]
    for index in range(count):
        yield tuple(
            side * (index * step & 0xFFFF) >> 16 for side, step in zip(shape, steps, strict=True)
        )


def compare_with_rule(ruleset: Ruleset, description: Description) -> None:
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


def _plain_seconds(options: _Options, shape: Shape) -> float:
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
