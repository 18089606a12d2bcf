"""Outcomes, moves and counts from a verified misère quotient. The moves are the rule's own."""

import functools
import itertools
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from sprague.core.answers import Basis, Justification
from sprague.core.boxes import require_table_memory
from sprague.core.columns import LARGEST_PILE, LEAST_FOR_MOVES, columns_of
from sprague.core.engine import EngineOfSums
from sprague.core.limits import Pulse, paced
from sprague.core.play import Step
from sprague.core.positions import IntArray, Position, Shape, Sum, parts_of
from sprague.engines.take_and_break.wanted import WantedOptions
from sprague.engines.take_and_break.windows import periodic_histogram
from sprague.rules.described import Described
from sprague.solving.quotient_finder import QuotientFinder

if TYPE_CHECKING:
    from sprague.laws.coded_moves import CodedMoves
    from sprague.laws.found_moves import FoundMoves
    from sprague.proofs.quotients import Repetition

_IDENTITY = 0
# Up to here a rule's options are simply tried.
_LARGEST_HEAP_LISTED = 5000


class QuotientAnswers(EngineOfSums):
    """For positions whose parts the finder has reached."""

    def __init__(self, finder: QuotientFinder) -> None:
        super().__init__(finder.ruleset)
        self._finder = finder
        self.quotient = finder.verified()
        self._table = self.quotient.table
        self._latest: tuple[Position, tuple[list[int], int]] | None = None
        self._wanted_beside: dict[int, WantedOptions] = {}

    def explain(self) -> str:
        return "A verified misère quotient."

    def applies_to_all(self, parts: Sequence[Position], *, needs_value: bool) -> bool:
        return self._finder.has_reached(parts)

    def element(self, position: Position) -> int:
        if type(position) is Sum:
            return self._of_sum(position)[1]
        return self._table.product(map(self.quotient.element, self._finder.parts.numbers(position)))

    def _of_sum(self, position: Sum) -> tuple[list[int], int]:
        """The element of each part, and their product."""
        elements = list(map(self.element, position.parts))
        return elements, self._table.product(elements)

    def _of_whole(self, position: Position) -> tuple[list[int], int]:
        """A solution asks about its sum several times, and that may have a million parts."""
        if self._latest is None or self._latest[0] is not position:
            self._latest = position, self._of_sum(Sum(position))
        return self._latest[1]

    def element_if_covered(self, part: Position) -> int | None:
        numbers = self._finder.parts.known_numbers(part)
        if numbers is None or not all(map(self.quotient.covers, numbers)):
            return None
        return self._table.product(map(self.quotient.element, numbers))

    def loses(self, position: Position) -> bool:
        return bool(self._table.loses[self._of_whole(position)[1]])

    def part_losses(self, parts: Sequence[Position]) -> list[bool]:
        return [bool(self._table.loses[self.element(part)]) for part in paced(parts)]

    def part_justifications(
        self, parts: Sequence[Position], has_reasons: bool
    ) -> list[Justification]:
        by_outcome = {loses: self._justification(loses) for loses in (False, True)}
        return [by_outcome[loses] for loses in self.part_losses(parts)]

    def justification(self, position: Position) -> Justification:
        return self._justification(self.loses(position))

    def _justification(self, loses: bool) -> Justification:
        verdict = "is one" if loses else "is not one"
        if repetition := self.quotient.repetition:
            _, preperiod, period = repetition
            reason = (
                f"The misère quotient has order {self._table.order:,}, and the heaps' elements "
                f"have period {period:,} from heap {preperiod:,}."
            )
        else:
            reason = "The parts lie in a verified misère quotient."
        return Justification(Basis.PROVED, f"{reason} The position's element {verdict} that loses.")

    def winning_steps(self, position: Position) -> Iterator[Step]:
        for index, (part, rest) in enumerate(self._with_rests(position)):
            yield from ((index, option) for option in self._options(part, rest))

    def count_winning_steps(self, position: Position) -> int:
        by_rest: defaultdict[int, Counter[Position]] = defaultdict(Counter)
        for part, rest in self._with_rests(position):
            by_rest[rest][part] += 1
        return sum(
            sum(map(operator.mul, self._counts(list(parts), rest), parts.values()))
            for rest, parts in by_rest.items()
        )

    def first_options_worth(
        self, parts: Sequence[Position], values: Sequence[int], most: int
    ) -> list[list[Position]]:
        """Large heaps with one residue share their automata."""
        by_residue: defaultdict[int, list[int]] = defaultdict(list)
        if (repetition := self._splitting_repetition) and not self._has_own_code:
            for heap in parts:
                if 2 * len(self.quotient.elements) < heap <= LARGEST_PILE:
                    by_residue[heap % repetition.period].append(heap)
        found: dict[Position, list[Position]] = {}
        for heaps in by_residue.values():
            if columns := columns_of(heaps, LEAST_FOR_MOVES):
                from sprague.laws.many_moves import ManyMoves

                finder = self._coded.finder(heaps[0], self._wanted(_IDENTITY))
                options = ManyMoves(finder, columns, [0] * len(heaps)).first_options(most)
                found.update(zip(heaps, options, strict=True))
        for part in paced(parts):
            if part not in found:
                found[part] = list(itertools.islice(self._options(part, _IDENTITY), most))
        return [found[part] for part in parts]

    def counts_worth(self, parts: Sequence[Position], values: Sequence[int]) -> list[int]:
        return self._counts(parts, _IDENTITY)

    def _counts(self, parts: Sequence[Position], rest: int) -> list[int]:
        def count_exactly(heaps: Sequence[Position], _: object = None) -> list[int]:
            return [self._count(heap, rest) for heap in paced(heaps)]

        repetition = self._splitting_repetition
        if repetition is None or self._has_own_code or self._coded.merges:
            return count_exactly(parts)
        from sprague.laws.periodic_counts import counts_by_period

        code, preperiod, period = repetition
        return counts_by_period(code, (preperiod, period), parts, [0] * len(parts), count_exactly)

    def _with_rests(self, position: Position) -> Iterator[tuple[Position, int]]:
        """Each part, with the element of all the others. There are none if the position loses."""
        parts, times = () if self.loses(position) else parts_of(position), self._table.times
        elements = self._of_whole(position)[0]
        before = itertools.accumulate(elements, times, initial=0)
        after = list(itertools.accumulate(elements[:0:-1], times, initial=0))[::-1]
        return zip(parts, map(times, before, after), strict=False)

    def _test_beside(self, rest: int) -> Callable[[int], bool]:
        """Whether an option with this element leaves a losing sum."""
        row, loses = self._table.row(rest), self._table.loses
        return lambda element: bool(loses[row[element]])

    def _options(self, part: Position, rest: int) -> Iterator[Position]:
        if self._has_own_code:
            return self._wanted(rest).listed(part)
        if self._is_too_large_to_list(part):
            return self._solved(part, rest).options()
        return self._tried(part, self._test_beside(rest))

    def _count(self, part: Position, rest: int) -> int:
        if self._has_own_code:
            return self._wanted(rest).total(part)
        if self._is_too_large_to_list(part):
            return self._solved(part, rest).total()
        return sum(1 for _ in self._tried(part, self._test_beside(rest)))

    @property
    def _has_own_code(self) -> bool:
        is_code = isinstance(self.ruleset, Described) and self.ruleset.own_code is not None
        return is_code and self._finder.code is not None

    @functools.cached_property
    def _splitting_repetition(self) -> "Repetition | None":
        repetition = self.quotient.repetition
        splits = repetition is not None and any(own.heaps > 1 for own in repetition.code.splits)
        return repetition if splits else None

    def _is_too_large_to_list(self, part: Position) -> bool:
        is_periodic = self._splitting_repetition is not None
        return is_periodic and part > _LARGEST_HEAP_LISTED + len(self.quotient.elements)

    def _tried(self, part: Position, wins: Callable[[int], bool]) -> Iterator[Position]:
        pulse = Pulse("looking for a move")
        for option in self.ruleset.options(part):
            pulse()
            if wins(self.element(option)):
                yield option

    def _solved(self, heap: int, rest: int) -> "FoundMoves":
        return self._coded.finder(heap, self._wanted(rest)).at((heap,), 0)

    @functools.cached_property
    def _coded(self) -> "CodedMoves":
        from sprague.laws.coded_moves import CodedMoves

        return CodedMoves(self.ruleset)

    def _wanted(self, rest: int) -> WantedOptions:
        if rest not in self._wanted_beside:
            self._wanted_beside[rest] = self._passing(self._test_beside(rest))
        return self._wanted_beside[rest]

    def _passing(self, wins: Callable[[int], bool]) -> WantedOptions:
        assert self._finder.code is not None
        element, repetition = self.quotient.element, self.quotient.repetition

        def is_wanted(heaps: Sequence[int]) -> bool:
            return wins(self._table.product(map(element, heaps)))

        def select(total: int, smaller: range) -> list[int]:
            return [heap for heap in smaller if is_wanted((heap, total - heap))]

        cycle = repetition and (repetition.preperiod, repetition.period)
        return WantedOptions(self._finder.code, cycle, is_wanted, select)

    def losing(self, shape: Shape) -> IntArray:
        """It is asked this only for the heaps of a code."""
        import numpy as np

        require_table_memory(shape)
        (count,) = shape
        elements, repetition = self.quotient.elements, self.quotient.repetition
        loses = np.array(self._table.loses, bool)[list(elements)]
        if repetition and count > len(loses):
            _, preperiod, period = repetition
            repeated = np.resize(loses[preperiod : preperiod + period], count - preperiod)
            loses = np.concatenate([loses[:preperiod], repeated])
        return np.argwhere(loses[:count])

    def histogram(self, heaps: range) -> Counter[int]:
        """How many of a code's heaps in a rising range have each element."""
        if self.quotient.repetition is None:
            return Counter(map(self.quotient.element, heaps))
        _, preperiod, period = self.quotient.repetition
        return periodic_histogram(heaps, preperiod, period, self.quotient.element)
