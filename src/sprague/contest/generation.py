"""Random tests, in which every other position loses.

A random position nearly always wins, and a wrong program nearly always says so. Formulas fail where
they round or overflow, so numbers and their differences are often near a Fibonacci number or a
power.
"""

import bisect
import functools
import itertools
import random
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sprague.contest.kinds import Members
from sprague.contest.losing import made_losing
from sprague.contest.oracle import Oracle
from sprague.contest.problems import Query, Test
from sprague.core.columns import LARGEST_PILE, LEAST_FOR_ARRAYS
from sprague.core.errors import InputError
from sprague.core.limits import Pulse
from sprague.core.positions import Piles, with_pile

_TRIES, _TRIES_WHEN_LONG = 40, 3
_SHARE_AT_FULL_SIZE = 0.3
# So many numbers of a position are drawn with care, and the rest evenly.
_CAREFUL_NUMBERS = 100
_LONG_POSITION = 2000
# Statements bound the sum of the lengths in one input. It may always be this large.
_NUMBERS_IN_AN_INPUT = 20_000
_GAMES_IN_AN_INPUT = 4
# `check` repeats positions after so many, as a program's speed does not depend on their variety.
MOST_FRESH_FOR_CHECKING = 40


class Size(NamedTuple):
    """`scale` is the share of each bound's digits that is used.

    A test that is "full" has the most positions or the longest one. "least" and "most" put every
    number at that bound.
    """

    scale: float
    style: Literal["mixed", "full", "least", "most"] = "mixed"


def rising_sizes(count: int) -> list[Size]:
    rising = max(round(count * (1 - _SHARE_AT_FULL_SIZE)), 1)
    sizes = [Size(min((index + 1) / rising, 1)) for index in range(count)]
    if count - rising >= 3:
        sizes[-3:] = [Size(1, "least"), Size(1, "most"), Size(1, "full")]
    return sizes


def landmarks(most: int) -> list[int]:
    """Fibonacci numbers, and powers of 2 and 10."""
    found, (a, b) = {0}, (1, 2)
    while a <= most:
        found.add(a)
        a, b = b, a + b
    for base in (2, 10):
        found |= set(itertools.takewhile(most.__ge__, map(base.__pow__, itertools.count())))
    return sorted(found)


def _scaled(least: int, most: int, scale: float, spare: int = 0) -> int:
    """A number between the bounds, whose distance from the least has this share of the digits."""
    bits = (most - least).bit_length() * scale
    reach = int(2 ** (bits % 1) * 2**20) << int(bits) >> 20
    return min(least + reach + spare, most)


def _evenly(draw: random.Random, least: int, top: int, count: int) -> list[int]:
    span = top - least + 1
    if count < LEAST_FOR_ARRAYS or top > LARGEST_PILE:
        return [least + draw.getrandbits(top.bit_length() + 8) % span for _ in range(count)]
    import numpy as np

    # NumPy's own generators may give other numbers for a seed in another version.
    words = np.frombuffer(draw.randbytes(8 * count), "<u8")
    return list((words % np.uint64(span) + np.uint64(least)).tolist())


class Generator:
    def __init__(self, oracle: Oracle, seed: int, most_fresh: int | None = None) -> None:
        self._oracle, self._problem = oracle, oracle.problem
        self._random, self._most_fresh = random.Random(seed), most_fresh
        tops = [self._problem.most, *(own[-1] for own in self._problem.parameters.values())]
        self._landmarks = landmarks(max(tops))
        self._pulse = Pulse("making positions")
        self.losing = self.made = 0

    def tests(self, sizes: list[Size]) -> Iterator[Test]:
        for index, size in enumerate(sizes):
            if test := self.test(size, is_crowded=index % 3 == 0):
                yield test
        if not self.made:
            raise InputError(
                f"no random numbers made a legal position of {self._problem.game.name}"
            )

    def test(self, size: Size, *, is_crowded: bool) -> Test:
        """It is empty if no legal position turned up."""
        problem = self._problem
        room = max(problem.counts[-1], _NUMBERS_IN_AN_INPUT)
        is_one_long = problem.counts[-1] * problem.batch > room and not is_crowded
        wanted = problem.batch
        # Positions of one length gain nothing from having an input to themselves.
        is_alone = is_one_long and size.style != "mixed" and len(problem.counts) > 1
        if size.style == "least" or is_alone:
            wanted = 1
        elif size.style == "mixed":
            most = max(_scaled(1, wanted, size.scale), min(wanted, 100))
            wanted = most if is_crowded else self._random.randint(1, 3 if is_one_long else most)
        longest = max(room // wanted, problem.counts[0])
        first = self._values(size)
        games = [first, *(self._values(size, first) for _ in range(_GAMES_IN_AN_INPUT - 1))]
        found: dict[bool, list[Query]] = {False: [], True: []}
        test: list[Query] = []
        for index in range(min(wanted, self._most_fresh or wanted)):
            # Only the first position of a test is at the bounds themselves.
            own = size if index == 0 or size.style == "full" else Size(size.scale)
            values = self._random.choice(games) if index else first
            if query := self._query(values, own, longest, self._wants_loss()):
                loses = self._oracle.loses(query)
                found[loses].append(query)
                test.append(query)
                self.made, self.losing = self.made + 1, self.losing + loses
        if size.style in ("mixed", "full"):
            self._random.shuffle(test)  # The answers would alternate.
        return (*test, *self._repeats(found, wanted - len(test)))

    def _repeats(self, found: dict[bool, list[Query]], count: int) -> list[Query]:
        """So many more of the same positions, of which half lose."""
        if not (self._most_fresh and all(found.values())):
            return []
        self.made, self.losing = self.made + count, self.losing + count // 2
        losing = itertools.islice(itertools.cycle(found[True]), count // 2)
        winning = itertools.islice(itertools.cycle(found[False]), count - count // 2)
        return [*losing, *winning]

    def _wants_loss(self) -> bool:
        if 2 * self.losing == self.made:
            return self._random.random() < 0.5
        return 2 * self.losing < self.made

    def _values(self, size: Size, first: Piles | None = None) -> Piles:
        """Values of the parameters. Those that an input shares are as in its `first` position."""
        problem, values = self._problem, []
        for index, (name, own) in enumerate(problem.parameters.items()):
            least, top = own[0], _scaled(own[0], own[-1], size.scale, problem.counts[0])
            if first is not None and name in problem.shared:
                values.append(first[index])
            elif first is None and size.style in ("least", "most"):
                values.append(least if size.style == "least" else top)
            elif name == problem.bound:
                is_top = size.style == "full" or self._random.random() < 0.5
                values.append(top if is_top else self._random.randint(max(top // 2, least), top))
            else:
                values.append(self._number(least, top, spread=0.8))
        return tuple(values)

    def _query(self, values: Piles, size: Size, longest: int, wants_loss: bool) -> Query | None:
        oracle, legal = self._oracle, None
        if size.style in ("least", "most"):
            extreme = Query(values, self._extreme(values, size, longest))
            if oracle.allows(extreme):
                return extreme
        for attempt in range(1, _TRIES + 1):
            self._pulse()
            query = Query(values, self._numbers(values, size, longest))
            if not oracle.allows(query):
                continue
            legal, is_long = query, len(query.numbers) > _LONG_POSITION
            if wants_loss or (self._random.random() < 0.3 and not is_long):
                legal = made_losing(oracle, query, self._random) or query
            if not wants_loss and legal != query:
                legal = self._nudged(legal)
            if oracle.loses(legal) == wants_loss or (is_long and attempt >= _TRIES_WHEN_LONG):
                break
        return legal

    def _extreme(self, values: Piles, size: Size, longest: int) -> Piles:
        problem = self._problem
        least, top = problem.least, problem.top(values)
        count = problem.counts[0] if size.style == "least" else min(problem.counts[-1], longest)
        if isinstance(problem.kind, Members):
            members = range(least, top + 1)
            return tuple(members[:count] if size.style == "least" else members[-count:])
        if problem.kind.name == "tree":
            return (1,) * count
        return (least if size.style == "least" else top,) * count

    def _numbers(self, values: Piles, size: Size, longest: int) -> Piles:
        problem, draw = self._problem, self._random
        least, top, counts = problem.least, problem.top(values), problem.counts
        if problem.bound is None and problem.kind.has_sizes:
            top = _scaled(least, top, size.scale, counts[0])
        most = min(max(_scaled(counts[0], counts[-1], size.scale), counts[0] + 4), counts[-1])
        most = min(most, longest)
        if size.style != "full":
            most = min(draw.choice((counts[0] + 2, counts[0] + 9, most)), most)
        count = most if size.style == "full" else draw.randint(counts[0], most)
        return problem.kind.draw(
            draw, count, functools.partial(self._sizes, least, max(top, least))
        )

    def _sizes(self, least: int, top: int, count: int) -> list[int]:
        draw, is_set = self._random, isinstance(self._problem.kind, Members)
        careful = min(count, _CAREFUL_NUMBERS)
        sizes = [self._number(least, top, 0.8 if is_set else 0.4) for _ in range(careful)]
        sizes += _evenly(draw, least, top, count - careful)
        if count > 1 and not is_set and draw.random() < 0.5:
            gap = self._landmark(top // 3)
            first = draw.randint(max(least, 2 * gap), max(top - gap, least))
            places = draw.sample(range(careful), 2)
            sizes[places[0]], sizes[places[1]] = first, first + gap
        return sizes

    def _number(self, least: int, top: int, spread: float) -> int:
        """Up to the share `spread`, every magnitude is as likely as any other."""
        kind = self._random.random()
        if kind < 0.15:
            return max(self._landmark(top), least)
        if kind < 0.2:
            return least if kind < 0.175 else top
        if kind < spread:
            top = max(top >> int(self._random.random() * (top.bit_length() + 1)), least)
        return least + self._random.getrandbits(top.bit_length() + 8) % (top - least + 1)

    def _landmark(self, top: int) -> int:
        end = bisect.bisect_right(self._landmarks, top)
        below = self._landmarks[max(end - 6, 0) : end]
        return min(max(self._random.choice(below) + self._random.choice((-1, 0, 0, 0, 1)), 0), top)

    def _nudged(self, query: Query) -> Query:
        numbers = query.numbers
        index = self._random.randrange(len(numbers))
        changed = with_pile(numbers, index, numbers[index] + self._random.choice((-1, 1)))
        near = Query(query.values, changed)
        return near if self._oracle.allows(near) else query
