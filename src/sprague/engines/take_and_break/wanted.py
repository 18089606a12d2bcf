"""The options of a heap that pass a test, found without listing all where a period is known."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sprague.core.digits import brief
from sprague.core.errors import LimitError
from sprague.core.limits import Pulse
from sprague.core.positions import Position
from sprague.rules.codes import IN_TWO, Code, Split, as_option, is_first


class SmallerParts(NamedTuple):
    """Each of the `repeating` ones stands for all that lie whole periods above it."""

    early: list[int]
    repeating: list[int]


class WantedOptions:
    """`cycle` is a preperiod and a period of the heaps, as far as the test can tell them apart.

    Of some smaller parts, `select` gives those that pass together with the rest of a total.
    """

    def __init__(
        self,
        code: Code,
        cycle: tuple[int, int] | None,
        is_wanted: Callable[[tuple[int, ...]], bool],
        select: Callable[[int, range], list[int]],
    ) -> None:
        self.code, self.cycle, self.is_wanted, self._select = code, cycle, is_wanted, select
        self._by_residue: dict[int, SmallerParts] = {}

    def listed(self, heap: int) -> Iterator[Position]:
        """In the order of the code's own rule."""
        for removed, digit in self.code.removals(heap):
            for index, split in enumerate(digit):
                found = self._partitions(heap - removed, split)
                yield from (as_option(parts) for parts in found if is_first(digit, index, parts))

    def total(self, heap: int) -> int:
        if self.code.breaks is None:
            return sum(1 for _ in self.listed(heap))
        count = 0
        for removed, digit in self.code.removals(heap):
            for split in digit:
                if split in IN_TWO:
                    early, repeating = self.smaller_parts(heap - removed, split)
                    last = _last_smaller(heap - removed, split)
                    count += len(early) + sum((last - x) // self._period + 1 for x in repeating)
                else:
                    count += len(list(self._partitions(heap - removed, split)))
        return count

    @property
    def _period(self) -> int:
        return self.cycle[1] if self.cycle else 1

    def smaller_parts(self, total: int, split: Split) -> SmallerParts:
        """Those of the splits in two that pass."""
        stop = _last_smaller(total, split) + 1
        if self.cycle is None:
            return SmallerParts(self._select(total, range(1, stop)), [])
        # Past the preperiod both parts are periodic.
        start, period = max(self.cycle[0], 1), self.cycle[1]
        is_large = stop >= start + period
        if is_large and total % period in self._by_residue:
            return self._by_residue[total % period]
        found = self._select(total, range(1, min(stop, start + period)))
        parts = SmallerParts([x for x in found if x < start], [x for x in found if x >= start])
        if is_large:
            self._by_residue[total % period] = parts
        return parts

    def _partitions(self, total: int, split: Split) -> Iterator[tuple[int, ...]]:
        if split in IN_TWO:
            (early, repeating), last = self.smaller_parts(total, split), _last_smaller(total, split)
            shifts = range(0, last + 1 if repeating else 0, self._period)
            later = (x + shift for shift in shifts for x in repeating if x + shift <= last)
            yield from ((x, total - x) for x in itertools.chain(early, later))
            return
        found, pulse = split.partitions(total), Pulse("looking for a move")
        edge = 2 * sum(self.cycle) + 1 if self.cycle else 0
        is_cut_short = split.heaps > 2 and total > split.heaps * edge > 0 and total > 10**4
        if is_cut_short:
            # If any split passes, so does one whose smaller parts are all this small.
            smaller = itertools.combinations_with_replacement(range(1, edge), split.heaps - 1)
            found = ((*parts, total - sum(parts)) for parts in smaller)
        has_any = False
        for parts in found:
            pulse()
            if self.is_wanted(parts):
                has_any = True
                yield parts
        if has_any and is_cut_short:
            raise LimitError(
                f"the splits of {brief(total)} into {split.heaps} heaps are too many to list"
            )


def _last_smaller(total: int, split: Split) -> int:
    return (total - (split.modifier == "!")) // 2
