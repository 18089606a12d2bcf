"""Whether a search can be expected to finish, for positions of any kind.

Random plays from the root give a sample of positions, each spelled as a row of symbols. The
estimate is the number of rows in which each symbol follows its neighbour as it did, at that
place, in some sampled row. That is about right for subsets, sorted piles and boards, and too high
where distant symbols depend on each other. It can refuse a question but never change an answer.
"""

import contextlib
import itertools
import math
import random
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from sprague.core import allowances
from sprague.core.budgets import at_most
from sprague.core.limits import current_limits
from sprague.core.positions import Piles, Position, Sum, parts_of, size_of
from sprague.core.ruleset import Ruleset
from sprague.core.work import Budget, spend
from sprague.engines.reach import sizes_reached
from sprague.engines.search_budget import price_of_a_move

_MOST_OPTIONS = 20_000
_MOST_STEPS = 300
_MOST_SYMBOLS = 2000
MOST_PILES_BY_SIZES = 8
_BYTES_PER_ENTRY = 100
_BYTES_WHEN_COMPILED = 24
# The estimate is rough, and a search for an outcome leaves most positions unvisited.
_DOUBT = 3
_ASTRONOMICAL = 10**200
_END = object()


class Outlook(NamedTuple):
    """Of a search that visits every position. `positions` is 0 if the plays showed too little."""

    positions: int = 0
    memory: int = 0
    seconds: float = math.inf

    @property
    def expected_seconds(self) -> float:
        """It is infinite if the search seems not to fit the memory."""
        return self.seconds if self.memory <= _DOUBT * current_limits().memory else math.inf

    def compiled(self) -> "Outlook":
        """That of the compiled search."""
        memory = self.positions * _BYTES_WHEN_COMPILED
        return Outlook(self.positions, memory, self.seconds / allowances.SPEED_UP_WHEN_COMPILED)


def outlook_from(ruleset: Ruleset, root: Position) -> Outlook:
    plays = _Plays(ruleset)
    with at_most(2 * allowances.PROBE), contextlib.suppress(_TooLarge, RecursionError):
        plays.play_from(root)
        earlier = plays.rows.count()
        plays.play_from(root)
        # A count that still grows with the sample has further to go.
        positions = plays.rows.count() ** 3 // earlier**2
        # Short plays see little of a large number's range.
        if 0 < len(_numbers_in(root)) <= MOST_PILES_BY_SIZES:
            positions = max(positions, math.prod(sizes_reached(ruleset, root, _numbers_in)))
        positions = min(positions, _ASTRONOMICAL)
        return Outlook(
            positions,
            positions * (_BYTES_PER_ENTRY + plays.bytes // plays.visits),
            positions * plays.work / plays.visits,
        )
    return Outlook()


class _TooLarge(Exception):
    pass


class _Rows:
    """For each place, the pairs of neighbouring symbols that have been seen there."""

    def __init__(self) -> None:
        self._pairs: defaultdict[int, set[tuple[Hashable, Hashable]]] = defaultdict(set)

    def add(self, position: Position) -> None:
        row = [None, *itertools.islice(_symbols(position), _MOST_SYMBOLS), _END]
        if len(row) > _MOST_SYMBOLS:
            raise _TooLarge
        for place, pair in enumerate(itertools.pairwise(row)):
            self._pairs[place].add(pair)

    def count(self) -> int:
        total = 0
        ways: dict[Hashable, int] = {None: 1}
        for place in range(len(self._pairs)):
            following: defaultdict[Hashable, int] = defaultdict(int)
            for before, symbol in self._pairs[place]:
                following[symbol] += ways.get(before, 0)
            total += following.pop(_END, 0)
            ways = following
        return total


def _symbols(position: Position) -> Iterator[Hashable]:
    if isinstance(position, str | bytes):
        yield from position
    elif isinstance(position, frozenset):
        yield from sorted(position, key=hash)
    elif isinstance(position, tuple):
        for item in position:
            if isinstance(item, tuple | frozenset | str):
                yield from ("(", *itertools.islice(_symbols(item), _MOST_SYMBOLS), ")")
            else:
                yield item
    else:
        yield position


def _numbers_in(position: Position) -> Piles:
    if isinstance(position, frozenset):
        return ()
    symbols = itertools.islice(_symbols(position), _MOST_SYMBOLS)
    return tuple(int(symbol) for symbol in symbols if isinstance(symbol, int))


class _Plays:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._chance = random.Random(0)
        self.rows = _Rows()
        self.visits = self.bytes = 0
        # What the search would count for these visits.
        self.work = 0.0
        # That, and the work of keeping the rows.
        self._steps = 0.0

    def play_from(self, root: Position) -> None:
        """Plays take turns at choosing any option, and the largest of a few, which lasts longer."""
        end = self._steps + allowances.OUTLOOK / 2
        for choices in itertools.cycle((1, 3, 10)):
            parts = parts_of(root)
            for _ in range(_MOST_STEPS):
                if not parts:
                    break
                options = self._visit(self._chance.choice(parts))
                picked = self._chance.choices(options, k=choices) if options else [Sum()]
                parts = parts_of(max(picked, key=size_of))
                if self._steps > end:
                    return
            # A play that is still growing says nothing of how far it will go.
            if parts and size_of(parts[0]) > size_of(root) + _MOST_STEPS // 2:
                raise _TooLarge

    def _visit(self, part: Position) -> list[Position]:
        self.rows.add(part)
        meter = Budget(math.inf)
        options = list(itertools.islice(self._ruleset.value_options(part), _MOST_OPTIONS))
        if len(options) == _MOST_OPTIONS:
            raise _TooLarge
        if self._ruleset.has_canonical_forms:
            options = [Sum(*map(self._ruleset.canonical, parts_of(own))) for own in options]
        work = max((len(options) + 1) * price_of_a_move(part), meter.used / allowances.SLACK)
        self.work += work
        self._steps += work + allowances.INQUIRY
        spend(work)
        self.visits += 1
        self.bytes += sys.getsizeof(part)
        return options
