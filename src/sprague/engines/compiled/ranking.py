"""The order in which a box is best filled: that of a lexicographic ranking function.

It is fitted to a sample of moves. The sweep is right in any order, so this bears only on speed.
"""

from collections.abc import Iterable

from sprague.core.positions import Piles
from sprague.rules.llvm.sweep import Axis


def filling_order(count: int, steps: Iterable[Piles]) -> tuple[Axis, ...]:
    """A step is an option's numbers less the position's. The slowest axis comes first."""
    undecided, waiting, order = set(steps), list(range(count)), []
    while waiting:
        rises = {index: sum(step[index] > 0 for step in undecided) for index in waiting}
        falls = {index: sum(step[index] < 0 for step in undecided) for index in waiting}
        index = min(waiting, key=lambda index: min(rises[index], falls[index]))
        order.append(Axis(index, is_filled_downwards=rises[index] > falls[index]))
        waiting.remove(index)
        undecided = {step for step in undecided if not step[index]}
    return tuple(order)
