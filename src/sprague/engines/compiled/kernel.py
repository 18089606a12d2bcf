"""One program for a rule, with the table of its search and its checks against the rule itself."""

import contextlib
import enum
import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from sprague._native import Search
from sprague.core.errors import RuleError
from sprague.core.positions import Position, Sum, parts_of, short_text
from sprague.core.ruleset import Ruleset
from sprague.engines.compiled.machine_code import machine_code
from sprague.engines.labelled_graph import LabelledGraph
from sprague.formulas.expressions import Unreadable
from sprague.rules.llvm.layout import Unfit
from sprague.rules.llvm.transfer import Program

_SAMPLES, _MOST_OPTIONS_IN_ALL = 64, 1000
_LEAST_SAMPLES = 4
_MOST_OPTIONS_COMPARED = 5000
_GROWTH_BETWEEN_CHECKS = 4


class Stop(enum.IntEnum):
    """Why the kernel has no answer. native/search/keys.hpp has the same list."""

    RAISES = 1
    LONG_TEXT = 2
    LARGE_MEMBER = 3
    TOO_MUCH_WORK = 4
    ORDER_MATTERS = 5
    CYCLE = 6
    LARGE_VALUE = 7
    WIDE_KEY = 8
    MEMORY = 9
    FALLING = 10
    SPLITS = 11


class Stopped(Exception):
    def __init__(self, stop: int) -> None:
        self.stop = Stop(stop)


class Kernel:
    """What it knows of a part is 2v + 1 if the value is v, and 2v if that is v or more."""

    def __init__(self, ruleset: Ruleset, program: Program, *, misere: bool) -> None:
        if misere and program.splits:
            raise Unreadable("a move splits, and under misère play sums must be searched whole")
        self._ruleset, self.layout = ruleset, program.layout
        self._code = machine_code(program.text)
        self._search = Search(
            self._code.address,
            memoryview(program.constants),
            program.layout.is_one_number,
            program.splits,
            ruleset.has_canonical_forms,
            misere,
        )
        self._checked_size = 0

    @property
    def size(self) -> int:
        return len(self._search)

    @property
    def steps(self) -> int:
        return self._search.steps

    def takes(self, part: Position) -> bool:
        try:
            self.layout.numbers(part)
        except Unfit:
            return False
        return True

    def known(self, part: Position) -> int:
        """Nothing counts as known until the latest work has been checked."""
        with contextlib.suppress(Unfit):
            return 0 if self._is_due else self._search.find(self.layout.numbers(part))
        return 0

    def settle(
        self, part: Position, most: int, memory: int, report: Callable[[float], None]
    ) -> int:
        """Finds the value, or that it is above `most`. Raises Stopped or Unreadable."""
        return self._checked(self._search.settle(self.layout.numbers(part), most, memory, report))

    def settle_rows(
        self,
        rows: memoryview,
        most: int,
        known: memoryview,
        memory: int,
        report: Callable[[float], None],
    ) -> None:
        """The same for each row of numbers."""
        self._checked(self._search.settle_rows(rows, most, known, memory, report))

    def vertex(self, part: Position) -> int | None:
        """Its vertex, if an exploration has reached it."""
        with contextlib.suppress(Unfit):
            vertex = self._search.vertex(self.layout.numbers(part))
            return None if vertex < 0 else vertex
        return None

    def explore(
        self, root: Position, graph: LabelledGraph, memory: int, report: Callable[[float], None]
    ) -> None:
        """Adds the root to the graph, and then all that is new of what it reaches.

        Raises Stopped. After any exception it must be dropped.
        """
        batch = self._search.explore(self.layout.numbers(root), graph.size, memory, report)
        if isinstance(batch, int):
            raise Stopped(-batch)
        count, sources, targets = batch
        graph.add(count, memoryview(sources).cast("i"), memoryview(targets).cast("i"))

    def options(self, part: Position) -> list[list[Position]]:
        """The parts of each option. Raises Stopped."""
        return self._options(self.layout.numbers(part))

    def check_plays_from(self, root: Position) -> None:
        """Raises Unreadable if the rule differs from the program, in some random plays."""
        self._compare(self._played_from(root))

    @property
    def _is_due(self) -> bool:
        return self.size > _GROWTH_BETWEEN_CHECKS * self._checked_size

    def _checked(self, result: int) -> int:
        if result < 0:
            raise Stopped(-result)
        if self._is_due:
            met = self._search.sample(_SAMPLES)
            random.Random(0).shuffle(met)
            self._compare(map(self.layout.position, met))
            self._checked_size = self.size
        return result

    def _options(self, numbers: Sequence[int]) -> list[list[Position]]:
        options = self._search.options(numbers)
        if isinstance(options, int):
            raise Stopped(-options)
        return [list(map(self.layout.position, parts)) for parts in options]

    def _played_from(self, root: Position) -> Iterator[Position]:
        part, choose = root, random.Random(0).choice
        while True:
            yield part
            options = self._search.options(self.layout.numbers(part))
            parts = [] if isinstance(options, int) else list(itertools.chain(*options))
            part = self.layout.position(choose(parts)) if parts else root

    def _compare(self, parts: Iterator[Position]) -> None:
        compared = 0
        for count, part in enumerate(itertools.islice(parts, _SAMPLES), 1):
            options = self._search.options(self.layout.numbers(part))
            if isinstance(options, list) and len(options) <= _MOST_OPTIONS_COMPARED:
                self._require_same(part, options)
            compared += len(options) if isinstance(options, list) else _MOST_OPTIONS_IN_ALL
            if count >= _LEAST_SAMPLES and compared > _MOST_OPTIONS_IN_ALL:
                return

    def _require_same(self, part: Position, options: list[list[list[int]]]) -> None:
        """Neither the order of the options nor their repeats bear on a value."""
        compiled = {_as_bag(list(map(self.layout.position, parts))) for parts in options}
        try:
            own = itertools.islice(self._ruleset.options(part), len(options) + 1)
            is_same = compiled == {_as_bag(canonical_parts(self._ruleset, o)) for o in own}
        except RuleError:
            is_same = False
        if not is_same:
            raise Unreadable(f"its options at {short_text(part)} are not what was read")


def canonical_parts(ruleset: Ruleset, position: Position) -> Sequence[Position]:
    parts = parts_of(position)
    return Sum(*map(ruleset.canonical, parts)).parts if ruleset.has_canonical_forms else parts


def _as_bag(parts: Sequence[Position]) -> frozenset[tuple[Position, int]]:
    return frozenset(Counter(parts).items())
