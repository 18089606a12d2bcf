"""From a failing test to a smallest one that fails in the same way.

The smallest positions are tried in order first, which settles most faults and proves the result
least. Otherwise the test is cut down step by step. A fault may show on losing positions alone,
so each step is also tried after a winning move.
"""

import itertools
import time
from collections.abc import Iterator

from sprague.contest.generation import landmarks
from sprague.contest.losing import losing_near
from sprague.contest.problems import Query, Test, size_of
from sprague.contest.trial import Failure, Trial
from sprague.core.limits import Pulse
from sprague.core.positions import Piles, with_pile

_SECONDS = 20
_MOST_SCANS = 300
_MOST_SCANNED = 20_000
_MOST_RUNS = 3000


class Shrinker:
    def __init__(self, trial: Trial, failure: Failure) -> None:
        self._trial, self._oracle, self._problem = trial, trial.oracle, trial.oracle.problem
        self.best = failure
        self.is_least = False
        self._tried = {failure.test}
        self._pulse = Pulse("shrinking")
        self._deadline = 0.0

    def shrink(self) -> None:
        self._deadline = time.monotonic() + _SECONDS / 3
        self._scan()
        self._deadline = time.monotonic() + _SECONDS
        if self.is_least:
            return
        self._descend()
        if self._first_failing(self._from_landmarks()):
            self._descend()

    def _is_spent(self) -> bool:
        self._pulse(None, f"{len(self._tried):,} tests")
        return time.monotonic() > self._deadline or len(self._tried) > _MOST_RUNS

    def _fails(self, test: Test) -> Failure | None:
        self._tried.add(test)
        found = self._trial.failure(test)
        return found if found and found.kind == self.best.kind else None

    def _first_failing(self, tests: Iterator[Test]) -> bool:
        for test in tests:
            if self._is_spent():
                break
            is_new = test and test not in self._tried and size_of(test) < size_of(self.best.test)
            if is_new and all(map(self._oracle.allows, set(test))) and (found := self._fails(test)):
                self.best = found
                return True
        return False

    def _scan(self) -> None:
        """Where an input holds several positions, a batch that passes clears them all."""
        found = itertools.islice(self._problem.smallest_first(), _MOST_SCANNED)
        scans = 0
        for _, group in itertools.groupby(found, lambda query: query.values):
            legal = filter(self._oracle.allows, group)
            while batch := tuple(itertools.islice(legal, self._problem.batch)):
                if (scans := scans + 1) > _MOST_SCANS or self._is_spent():
                    return
                singles: list[Test] = [(query,) for query in batch]
                if len(batch) > 1 and not self._fails(batch):
                    singles = [test for test in singles if test == self.best.test]
                for test in singles:
                    if size_of(test) > size_of(self.best.test) or self._is_spent():
                        return
                    if test == self.best.test or self._first_failing(iter([test])):
                        self.is_least = True
                        return

    def _descend(self) -> None:
        while self._first_failing(self._steps(self.best.test)):
            pass

    def _steps(self, test: Test) -> Iterator[Test]:
        if len(test) > 1:
            yield from (test[i:j] for i, j in _pieces(len(test)))
            yield from (test[:i] + test[j:] for i, j in _pieces(len(test)))
        for index, own in enumerate(self._problem.parameters.values()):
            for value in _lowered(max(values[index] for values, _ in test), own[0]):
                yield from self._with_value(test, index, value)
        for index, (values, numbers) in enumerate(test):
            candidates = (Query(values, smaller) for smaller in self._smaller(numbers))
            for query in self._with_losing(candidates):
                yield (*test[:index], query, *test[index + 1 :])

    def _with_value(self, test: Test, index: int, value: int) -> Iterator[Test]:
        """The test with a lower value of the parameter at this index."""
        scaled, plain = [], []
        for values, numbers in test:
            lowered = with_pile(values, index, min(value, values[index]))
            plain.append(Query(lowered, numbers))
            # Scaled with the parameter, numbers keep their quotients by it.
            sizes = [max(n * lowered[index] // max(values[index], 1), 1) for n in numbers]
            is_set = self._problem.kind.name == "set"
            scaled.append(Query(lowered, tuple(sorted(set(sizes)) if is_set else sizes)))
        yield tuple(scaled)
        yield tuple(plain)
        if len(test) == 1:
            yield from ((query,) for query in self._with_losing(iter(plain)))

    def _smaller(self, numbers: Piles) -> Iterator[Piles]:
        least = self._problem.least
        yield from (numbers[:i] + numbers[j:] for i, j in _pieces(len(numbers)))
        for pair in itertools.combinations(range(len(numbers)), 2) if len(numbers) < 12 else ():
            others = tuple(number for index, number in enumerate(numbers) if index not in pair)
            yield others
            yield tuple(sorted([*others, numbers[pair[0]] + numbers[pair[1]]]))
        yield tuple(sorted(numbers))
        for shift in _lowered(max(numbers).bit_length(), 0):
            yield tuple(number >> (max(numbers).bit_length() - shift) for number in numbers)
        for lowest in _lowered(min(numbers), least):
            yield tuple(number - min(numbers) + lowest for number in numbers)
        for index, number in enumerate(numbers):
            yield from (with_pile(numbers, index, n) for n in _lowered(number, least))

    def _with_losing(self, candidates: Iterator[Query]) -> Iterator[Query]:
        """As the failing position loses or wins, so must one that is worth a run."""
        own, *others = self.best.test
        is_verdict = self.best.kind == "wrong" and not (others or self._trial.layout.asks_values)
        must_lose = is_verdict and self._problem.kind.name == "piles" and self._oracle.loses(own)
        for query in candidates:
            yield from losing_near(self._oracle, query) if must_lose else [query]

    def _from_landmarks(self) -> Iterator[Test]:
        """A fault of rounding shows first at a landmark, to which no small step leads."""
        (values, numbers), *others = self.best.test
        if others or self._problem.kind.name != "piles":
            return
        for mark in landmarks(max(numbers)):
            rest = [3 * mark] * (len(numbers) - 1)
            start = Query(values, (2 * mark, *rest) if rest else (mark,))
            found = {start, *losing_near(self._oracle, start)}
            yield from sorted(((query,) for query in found), key=size_of)


def _pieces(count: int) -> Iterator[tuple[int, int]]:
    """Halves, quarters and so on, down to single items."""
    size = count
    while size > 1:
        size = (size + 1) // 2
        yield from ((start, start + size) for start in range(0, count, size))


def _lowered(number: int, least: int) -> Iterator[int]:
    """The least, and then ever nearer to the number."""
    gap = number - least
    while gap > 0:
        yield number - gap
        gap //= 2
