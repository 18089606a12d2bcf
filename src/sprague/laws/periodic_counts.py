"""Counts the wanted moves of very many large heaps, for a rule that reads as an octal code.

Such a rule compares the parts and their difference only with small constants. So away from the ends
and the middle, each split is yielded equally often, and whether it is wanted repeats with the
period. Two more periods in the heap therefore add the same number of wanted moves each time.
"""

from collections.abc import Callable, Sequence

from sprague.rules.codes import Code
from sprague.rules.shapes.breaks import LARGEST_CONSTANT


def counts_by_period(
    code: Code,
    cycle: tuple[int, int],
    heaps: Sequence[int],
    values: Sequence[int],
    count_exactly: Callable[[list[int], list[int]], list[int]],
) -> list[int]:
    """`cycle` is the preperiod and the period. `count_exactly` is asked about small heaps only."""
    preperiod, step = cycle[0], 2 * cycle[1]
    removal = max((removed for removed, _ in code.digits), default=0)
    start = removal + 2 * (preperiod + step) + 8 * (LARGEST_CONSTANT + 2)
    reduced = [min(heap, start + (heap - start) % step) for heap in heaps]
    firsts = set(zip(reduced, values, strict=True))
    asked = sorted(firsts | {(heap + step, value) for heap, value in firsts if heap >= start})
    counts = count_exactly([heap for heap, _ in asked], [value for _, value in asked])
    known = dict(zip(asked, counts, strict=True))
    found = []
    for heap, first, value in zip(heaps, reduced, values, strict=True):
        count = known[first, value]
        if heap > first:
            count += (heap - first) // step * (known[first + step, value] - count)
        found.append(count)
    return found
