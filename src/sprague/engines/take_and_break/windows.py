"""Periods of finite codes, proved by checking a window.

Let a move remove at most t tokens and leave at most k heaps, and let n0 >= 1. If G(n + p) = G(n)
for n0 <= n < k * n0 + (k - 1) * p + t, then it holds for all n >= n0. docs/heap-games.md has the
argument. For k = 2 this is the theorem of Guy and Smith (1956).
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from sprague._native import proved_period
from sprague.core.limits import Pulse
from sprague.rules.codes import TAKE, Code


class Cycle(NamedTuple):
    preperiod: int
    period: int
    theorem: str
    # The heaps below this suffice for the proof.
    window_end: int

    def earliest(self, heap: int) -> int:
        """The first heap that has this heap's value by the period."""
        beyond = heap - self.preperiod
        return heap if beyond < 0 else self.preperiod + beyond % self.period


def find_cycle(code: Code, values: memoryview) -> Cycle | None:
    largest = max(code.digits[-1][0], 0) if code.digits else 0
    if not code.has_window or len(values) <= largest:
        return None
    parts = max([1, *(split.heaps for split in code.splits)])
    # In a subtraction game an empty heap is a heap like any other.
    subtracts = all(digit == TAKE for _, digit in code.digits) and largest > 0
    preperiod, period = proved_period(
        values, parts, int(not subtracts), largest, Pulse("the period")
    )
    if not period:
        return None
    theorems = {1: "the window for subtraction games", 2: "the Guy-Smith theorem"}
    theorem = theorems.get(parts, f"the window for splits into {parts} heaps")
    return Cycle(preperiod, period, theorem, parts * (max(preperiod, 1) + period) + largest)


def periodic_histogram(
    heaps: range, preperiod: int, period: int, label: Callable[[int], int]
) -> Counter[int]:
    """How many heaps of a rising range have each label, where the labels repeat."""
    early = range(heaps.start, min(heaps.stop, preperiod), heaps.step)
    counts, late = Counter(map(label, early)), heaps[len(early) :]
    for heap in late[:period]:
        counts[label(heap)] += (late[-1] - heap) // (late.step * period) + 1
    return counts
