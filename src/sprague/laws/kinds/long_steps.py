"""One heap whose value is constant on runs that grow far beyond any table.

With the runs below a heap known, its options give its value. So this kind asks the rule at heaps
that grow geometrically, and bisects wherever the set of the options' values has changed.
"""

import bisect
import contextlib
import functools
import itertools
import operator
from typing import NamedTuple

import numpy as np

from sprague.core.budgets import budgeted
from sprague.core.digits import brief
from sprague.core.errors import InputError, LimitError, RuleError
from sprague.core.game import Game, ruleset_of
from sprague.core.limits import MOST_OPTIONS_AT_ONCE, Pulse
from sprague.core.nim_sums import mex
from sprague.core.positions import Position, parts_of
from sprague.formulas.claims import Claim
from sprague.formulas.expressions import op
from sprague.formulas.primitives import Steps
from sprague.laws.kinds.sample import Sample

NAME = "steps at growing thresholds"
_FEWEST_HEAPS = 4096
_MOST_LATE_RUNS = 8
_MOST_RUNS = 400
_LARGEST_HEAP = 10**19
# The options of all probes together.
_MOST_OPTIONS = 5 * 10**6


class _OutOfReach(Exception):
    """A heap has too many options, or one whose value is not known."""


def has_long_runs(sample: Sample) -> bool:
    values = sample.values
    if values.ndim != 1 or len(values) < _FEWEST_HEAPS or not sample.legal[1:].all():
        return False
    changes = np.flatnonzero(np.diff(values))
    late = changes[changes >= len(values) // 16]
    return len(late) <= _MOST_LATE_RUNS and 0 < len(changes) <= _MOST_RUNS // 8


class Staircase(NamedTuple):
    """`heaps` has the first and the last heap that is known of each run."""

    claim: Claim
    tested: str
    heaps: list[int]

    def allows(self, other: Claim) -> bool:
        """Whether another claim agrees with this one at the ends of the runs."""
        try:
            if other.gives_values:
                return all(other((heap,)) == self.claim((heap,)) for heap in self.heaps)
            return all(other.loses((heap,)) == self.claim.loses((heap,)) for heap in self.heaps)
        except (InputError, LimitError):
            return False


def fit(game: Game, sample: Sample, seconds: float) -> Staircase | None:
    """None if no run is found to end beyond the table."""
    runs = _Runs(game, sample)
    in_table = len(runs.steps.starts)
    with (
        contextlib.suppress(_OutOfReach, RuleError, LimitError),
        budgeted(seconds),
    ):
        runs.extend()
    starts = runs.steps.starts
    if len(starts) == in_table:
        return None
    steps = runs.steps.of(sample.piles[0])
    expr = steps if sample.gives_values else op("==", steps, 1)
    tested = f"heaps 0 to {len(sample.values) - 1:,}, and some up to {brief(runs.known)}"
    heaps = [heap for start in starts if start > 1 for heap in (start - 1, start)]
    return Staircase(Claim(expr, 1, gives_values=sample.gives_values), tested, [*heaps, runs.known])


class _Runs:
    """`steps` is right up to the heap `known`."""

    def __init__(self, game: Game, sample: Sample) -> None:
        self._ruleset, self._misere = ruleset_of(game), game.misere
        self._gives_values = sample.gives_values
        values = np.maximum(sample.values, 0)
        starts = [0, *(np.flatnonzero(np.diff(values)) + 1).tolist()]
        self.steps = Steps(tuple(starts), tuple(values[starts].tolist()))
        self.known = len(values) - 1
        self._budget = _MOST_OPTIONS

    def extend(self) -> None:
        reached = self._reached(self.known)
        while self.known < _LARGEST_HEAP and len(self.steps.starts) < _MOST_RUNS:
            beyond = 4 * self.known
            if self._reached(beyond) == reached:
                self.known = beyond
                continue
            last = self.known
            while beyond - last > 1:
                middle = (last + beyond) // 2
                last, beyond = (
                    (middle, beyond) if self._reached(middle) == reached else (last, middle)
                )
            reached = self._reached(beyond)
            if (verdict := self._verdict(reached)) != self.steps.values[-1]:
                self.steps = Steps((*self.steps.starts, beyond), (*self.steps.values, verdict))
            self.known = beyond

    def _verdict(self, reached: set[int]) -> int:
        if self._gives_values:
            return mex(reached)
        return int(1 not in reached and (bool(reached) or not self._misere))

    def _reached(self, heap: int) -> set[int]:
        """The verdicts of the options, if the last run goes on up to this heap."""
        Pulse("looking for thresholds")()
        position = self._ruleset.cell((heap,))
        if position is None or self._ruleset.builds_more_than(position, 10 * MOST_OPTIONS_AT_ONCE):
            raise _OutOfReach
        options = list(itertools.islice(self._ruleset.options(position), self._budget // 2))
        if len(options) == self._budget // 2:
            raise _OutOfReach
        self._budget -= len(options)
        if set(map(type, options)) != {int}:
            return {self._verdict_of(option, heap) for option in options}
        if min(options) < 0 or max(options) >= heap:
            raise _OutOfReach
        options.sort()
        firsts = [bisect.bisect_left(options, start) for start in self.steps.starts]
        spans = zip(self.steps.values, firsts, [*firsts[1:], len(options)], strict=True)
        return {value for value, first, stop in spans if first < stop}

    def _verdict_of(self, option: Position, heap: int) -> int:
        parts = [self._ruleset.piles_of(part) or (-1,) for part in parts_of(option)]
        is_known = all(len(piles) == 1 and 0 <= piles[0] < heap for piles in parts)
        if not is_known or (len(parts) != 1 and not self._gives_values):
            raise _OutOfReach
        verdicts = (self.steps(piles[0]) for piles in parts)
        return functools.reduce(operator.xor, verdicts, 0)
