"""The jobs of finding and counting the options that have a value."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sprague.core import allowances
from sprague.core.engine import Engine
from sprague.core.positions import Position, as_piles, short_text
from sprague.core.ruleset import Ruleset
from sprague.core.work import spend
from sprague.solving.jobs import ONE_BY_ONE, Answer, Job
from sprague.solving.race import Attempt

_LARGEST_SIZE = 10**30


class Scan:
    """Goes through a part's options for those that pass a test, and goes on after a stop."""

    def __init__(
        self, ruleset: Ruleset, part: Position, is_wanted: Callable[[Position], bool]
    ) -> None:
        self._ruleset, self._part, self._is_wanted = ruleset, part, is_wanted
        self._options: Iterator[Position] | None = None
        self._pending: list[Position] = []
        self._passed = self._count = 0

    @property
    def price(self) -> float:
        """Piles are taken to have as many options as tokens."""
        size = sum(map(abs, as_piles(self._part) or ()))
        return min(size, _LARGEST_SIZE) * allowances.TRIED_OPTION

    def following(self) -> list[Position]:
        """The next wanted option, or nothing after the last."""
        while self._pending or self._draws():
            spend(allowances.TRIED_OPTION)
            is_wanted = self._is_wanted(self._pending[0])
            drawn, self._pending, self._passed = self._pending, [], self._passed + 1
            if is_wanted:
                self._count += 1
                return drawn
        return []

    def count(self) -> int:
        while self.following():
            pass
        return self._count

    def _draws(self) -> bool:
        # A rule that is interrupted seems to have ended, so it is kept only once it has yielded.
        options, self._options = self._options, None
        if options is None:
            all_options = self._ruleset.compact_options(self._part)
            options = itertools.islice(all_options, self._passed, None)
        self._pending = list(itertools.islice(options, 1))
        self._options = options
        return bool(self._pending)


class _OfMoves(Job[Answer]):
    takes_searches = takes_tables = False

    def __init__(self, part: Position, value: int, scan: Scan) -> None:
        super().__init__(part, value > 0)
        self._value, self._scan = value, scan

    def subject(self) -> str:
        return f"the moves from {short_text(self.part)}"

    def suits_law(self, law: Engine) -> bool:
        return (law.gives_values or not self.needs_value) and super().suits_law(law)


class Found(NamedTuple):
    """The next option, unless there is none. An engine also gives the `rest`."""

    first: list[Position]
    rest: Iterator[Position] | None


class NextMove(_OfMoves[Found]):
    """The options in `given` have been found already."""

    def __init__(self, part: Position, value: int, scan: Scan, given: list[Position]) -> None:
        super().__init__(part, value, scan)
        self._given = given

    def ask(self, engine: Engine) -> Found:
        options = engine.options_worth(self.part, self._value)
        if self._given:
            options = _without(options, Counter(self._given))
        return Found(list(itertools.islice(options, 1)), options)

    def piecemeal(self) -> Attempt[Found]:
        return Attempt(
            ONE_BY_ONE,
            lambda: Found(self._scan.following(), None),
            price=lambda: self._scan.price,
            long_shot=allowances.SCAN_LONG_SHOT,
            opens=True,
            is_counted=True,
        )


class MoveCount(_OfMoves[int]):
    def ask(self, engine: Engine) -> int:
        return engine.count_options_worth(self.part, self._value)

    def piecemeal(self) -> Attempt[int]:
        return Attempt(
            ONE_BY_ONE,
            self._scan.count,
            price=lambda: self._scan.price,
            forecast=lambda: self._scan.price,
            long_shot=allowances.SCAN_LONG_SHOT,
            opens=True,
            is_counted=True,
        )


def _without(options: Iterator[Position], given: Counter[Position]) -> Iterator[Position]:
    for option in options:
        if given[option]:
            given[option] -= 1
        else:
            yield option
