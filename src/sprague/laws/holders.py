"""Follows a value through a sliding window of heaps, whose values are all different.

The value first appears where the window grows to its size. Each time the window drops the heap
that holds it, the heap that comes in takes it over.
"""

import bisect
from collections.abc import Callable

from sprague.core.limits import Pulse

_MOST_KEPT = 1000


class Holders:
    def __init__(self, window_start: Callable[[int], int]) -> None:
        self._window_start = window_start
        # For each value that was asked for, its holders so far.
        self._chains: dict[int, list[int]] = {}

    def below(self, value: int, heap: int) -> int:
        """The heap in the window below `heap` with this value, or else one outside it."""
        window_start, pulse = self._window_start, Pulse("following a value")
        if value not in self._chains:
            first = _first_reaching(lambda n: n - window_start(n), value, 0, heap)
            if first > heap:
                return first
            if len(self._chains) == _MOST_KEPT:
                self._chains.clear()
            self._chains[value] = [first]
        chain, start = self._chains[value], window_start(heap)
        while chain[-1] < start:
            pulse()
            chain.append(_first_reaching(window_start, chain[-1] + 1, chain[-1], heap))
        return chain[bisect.bisect_left(chain, start)]


def _first_reaching(rising: Callable[[int], int], least: int, start: int, last: int) -> int:
    """The first number from `start` to `last` where the function reaches `least`, or `last` + 1."""
    stop = last + 1
    while start < stop:
        middle = (start + stop) // 2
        if rising(middle) >= least:
            stop = middle
        else:
            start = middle + 1
    return start
