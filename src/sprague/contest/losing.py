"""Ways from a random position, which nearly always wins, to one that loses."""

import contextlib
import functools
import itertools
import operator
import random
from collections.abc import Iterator

from sprague.contest.kinds import Members
from sprague.contest.oracle import Oracle
from sprague.contest.problems import Query
from sprague.core.errors import LimitError
from sprague.core.nim_sums import eliminate
from sprague.core.positions import Piles, with_pile

_MOVES_CONSIDERED = 3
_STEPS_DOWN = 30
_HEAPS_REPLACED = 8
# Values of up to 60 bits are spanned by so many others.
_PARTS_SAMPLED = 80
# A move in a longer position may take seconds to find.
_MOST_NUMBERS_MOVED_IN = 2000


def losing_near(oracle: Oracle, query: Query) -> Iterator[Query]:
    """The position itself if it loses, and else those that its first winning moves reach."""
    if not oracle.allows(query):
        return
    if oracle.loses(query):
        yield query
        return
    with contextlib.suppress(LimitError):
        moves = oracle.game_for(query.values).winning_moves(oracle.position(query))
        for move in itertools.islice(moves, _MOVES_CONSIDERED):
            # Typed again, the numbers may mean another position than the move left.
            found = Query(query.values, oracle.problem.kind.numbers_of(move.to) or ())
            if oracle.allows(found) and oracle.loses(found):
                yield found


def made_losing(oracle: Oracle, query: Query, chance: random.Random) -> Query | None:
    for numbers in _candidates(oracle, query, chance):
        found = Query(query.values, numbers)
        if oracle.allows(found) and oracle.loses(found):
            return found
    return None


def _candidates(oracle: Oracle, query: Query, chance: random.Random) -> Iterator[Piles]:
    problem, numbers = oracle.problem, query.numbers
    is_short = len(numbers) <= _MOST_NUMBERS_MOVED_IN
    if problem.kind.name == "tree":
        # An edge to a leaf changes the value of most games on trees.
        yield from (numbers[:-cut] for cut in range(1, min(len(numbers), 8 if is_short else 2)))
        yield _twinned(numbers[: len(numbers) // 2 - 1])
        return
    is_sum = oracle.adds_values and len(numbers) > 1
    if oracle.has_cheap_values and problem.kind.name == "piles" and (is_sum or len(numbers) == 1):
        yield from _with_one_replaced(oracle, query, chance)
    if is_sum and len(problem.counts) > 1:
        yield from _cancelling(oracle, query, chance)
    # In a sum with many lengths, another draw is quicker than a move.
    wants_move = is_short and not (is_sum and len(problem.counts) > 1) and problem.bound is None
    if wants_move and (near := list(losing_near(oracle, query))):
        yield chance.choice(near).numbers
    if len(numbers) > 1 and not isinstance(problem.kind, Members):
        # In many games the second player can copy the first.
        yield tuple(chance.sample(numbers[: len(numbers) // 2] * 2, len(numbers) // 2 * 2))
    steps = range(1, _STEPS_DOWN if is_short and not is_sum else 3)
    yield from (with_pile(numbers, 0, numbers[0] - step) for step in steps)


def _with_one_replaced(oracle: Oracle, query: Query, chance: random.Random) -> Iterator[Piles]:
    """Values often rise with the heap, one by one. Then a heap of any lower value is at hand."""
    numbers, total = query.numbers, oracle.value(query)
    indices = chance.sample(range(len(numbers)), min(len(numbers), _HEAPS_REPLACED))
    values = oracle.lone_values(query.values, tuple(numbers[index] for index in indices))
    for index, value in zip(indices, values, strict=True):
        heap = numbers[index] - value + (value ^ total)
        is_in_range = oracle.problem.least <= heap <= oracle.problem.top(query.values)
        if is_in_range and oracle.lone_values(query.values, (heap,)) == [value ^ total]:
            yield with_pile(numbers, index, heap)


def _cancelling(oracle: Oracle, query: Query, chance: random.Random) -> Iterator[Piles]:
    """The numbers without a few whose values have the XOR of all; or else some that cancel."""
    numbers = query.numbers
    sampled = chance.sample(range(len(numbers)), min(len(numbers), _PARTS_SAMPLED))
    values = oracle.lone_values(query.values, tuple(numbers[index] for index in sampled))
    is_whole = len(sampled) == len(numbers)
    total = functools.reduce(operator.xor, values) if is_whole else oracle.value(query)
    _, cancelling = eliminate([*values, total])

    def chosen(bits: int) -> set[int]:
        return {index for place, index in enumerate(sampled) if bits >> place & 1}

    if cancelling and cancelling[-1] >> len(sampled):
        dropped = chosen(cancelling.pop())
        yield tuple(number for index, number in enumerate(numbers) if index not in dropped)
    kept = chosen(functools.reduce(operator.xor, cancelling, 0))
    yield tuple(numbers[index] for index in sorted(kept))


def _twinned(parents: Piles) -> Piles:
    """A root with two copies of the tree below it."""
    size = len(parents) + 1
    return (1, *(parent + 1 for parent in parents), 1, *(p + 1 + size for p in parents))
