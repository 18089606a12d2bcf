"""Grows the misère quotient of one game's heaps, or of the parts below some positions."""

import array
import bisect
import contextlib
import math
from collections.abc import Iterable, Sequence

from sprague.core.columns import common_kind
from sprague.core.positions import Position
from sprague.core.ruleset import Ruleset
from sprague.engines.misere.numbered_parts import CodeHeaps, ListedParts, NumberedParts
from sprague.engines.misere.quotient_search import Growth, QuotientSearch
from sprague.engines.take_and_break.windows import find_cycle
from sprague.formulas.expressions import Op, Unreadable, nodes
from sprague.proofs.quotients import Quotient, Repetition, checked
from sprague.rules.codes import Code
from sprague.rules.described import Described

# With these a rule is no code, and its many cases would take long to show that.
_OF_NO_CODE = ("&", "|", "^", "call")
_FIRST_HEAPS = 32
# A period is sought each time the heaps have grown by this factor.
_GROWTH = 1.125


def code_of(ruleset: Ruleset) -> Code | None:
    """The take-and-break code that has the rule's moves, if there is one that adds no tokens."""
    if not isinstance(ruleset, Described):
        return None
    if (code := ruleset.own_code) is not None:
        return code if all(removed >= 0 for removed, _ in code.digits) else None
    from sprague.rules.shapes.breaks import find_breaks

    with contextlib.suppress(Unreadable):
        reading = ruleset.reading(None)
        terms = (n for family in reading.families for e in family.expressions() for n in nodes(e))
        if any(type(term) is Op and term.name in _OF_NO_CODE for term in terms):
            return None
        code = find_breaks(reading.description, reading.families).code()
        reading.check_before_proof()
        return code if reading.description.is_heap else None
    return None


class QuotientFinder:
    """With a code, it takes only heaps. Its work may be interrupted, and taken up again."""

    def __init__(self, ruleset: Ruleset, code: Code | None) -> None:
        self.ruleset, self.code = ruleset, code
        self.parts: NumberedParts = CodeHeaps(code) if code else ListedParts(ruleset)
        self._search = QuotientSearch(self.parts.moves)
        self._repetition: Repetition | None = None
        # Without a code: how many parts each heap from 0 needs, together with the smaller heaps.
        self._counts: list[int] = []
        self._verified: Quotient | None = None

    @property
    def has_period(self) -> bool:
        return self._repetition is not None

    @property
    def last_heap(self) -> int:
        """All heaps up to this one have their elements. It is -1 if none has."""
        return self._heap_of(self._search.count) - 1

    @property
    def growth(self) -> list[Growth]:
        """By heaps. The steps that one heap needs count as one."""
        by_heap = {self._heap_of(own.part): own for own in self._search.growth}
        return [own._replace(part=heap) for heap, own in by_heap.items()]

    def _heap_of(self, number: int) -> int:
        return number if self.code else bisect.bisect_right(self._counts, number)

    def verified(self) -> Quotient:
        """The quotient of all that has been reached."""
        search, known = self._search, self._verified
        if known is None or (len(known.elements), known.repetition) != (
            search.count,
            self._repetition,
        ):
            known = checked(search.monoid, self.parts.moves, search.elements, self._repetition)
            self._verified = known
        return known

    def has_met(self, parts: Iterable[Position]) -> bool:
        return None not in map(self.parts.known_numbers, parts)

    def has_reached(self, parts: Sequence[Position]) -> bool:
        count = math.inf if self.has_period else self._search.count
        if self.has_period and common_kind(parts) is None:
            return True
        each = map(self.parts.known_numbers, parts)
        return all(own is not None and max(own, default=-1) < count for own in each)

    def reach_parts(self, parts: Iterable[Position]) -> None:
        if self.code:
            self.reach_heap(max(parts, default=0))
            self._run_ahead()
            return
        numbers = [number for part in parts for number in self.parts.numbers(part)]
        self._search.reach(max(numbers, default=-1) + 1)

    def reach_heap(self, heap: int) -> None:
        """It stops early once a period is proved."""
        while self.last_heap < heap and not self.has_period:
            if self.code:
                count = min(max(int(self._search.count * _GROWTH), _FIRST_HEAPS), heap + 1)
                self.parts.list_moves(count)
                self._search.reach(count)
                self._seek_period(self.code)
                continue
            if len(self._counts) == self.last_heap + 1:
                if (part := self.ruleset.cell((len(self._counts),))) is not None:
                    self.parts.numbers(part)
                self._counts.append(len(self.parts.moves))
            self._search.reach(self._counts[-1])

    def _run_ahead(self) -> None:
        """Heaps that need no new element are cheap, and save verifying again for each one."""
        if self.code and self.code.breaks and not self.has_period:
            count = int(self._search.count * _GROWTH) + _FIRST_HEAPS
            self.parts.list_moves(count)
            self._search.reach_without_growth(count)

    def _seek_period(self, code: Code) -> None:
        cycle = find_cycle(code, memoryview(array.array("h", self._search.elements)))
        if cycle and cycle.window_end <= self._search.count:
            self._repetition = Repetition(code, cycle.preperiod, cycle.period)
