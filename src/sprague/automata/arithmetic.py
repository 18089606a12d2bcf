"""Linear equations, inequalities and congruences as automata.

After some digits, the weighted sum of the tracks is high * place(m) + low * place(m - 1) plus
what the m digits to come add. Each track adds less than place(m), and place(m - 1) / place(m)
lies between 1 / (k + 1) and 1. So once (high, low) is far enough from 0 the sign is settled,
and finitely many states are left. `check_adder` proves the result right by induction.
"""

import functools
from collections.abc import Sequence
from typing import TypeAlias

from sprague.automata.automaton import Automaton, Letter, explore, valid
from sprague.automata.numeration import Numeration

_Sum: TypeAlias = tuple[int, int]

# A larger constant gets a track of its own, so that it costs its digits and not its size.
_LARGEST_INLINE_CONSTANT = 32


def _weighted(factors: Sequence[int], letter: Letter) -> int:
    return sum(map(int.__mul__, factors, letter))


@functools.lru_cache(4096)
def compare(
    numeration: Numeration, factors: tuple[int, ...], constant: int, *, equal: bool
) -> Automaton:
    """sum(factors * tracks) + constant is 0 if `equal`, else at least 0."""
    if abs(constant) > _LARGEST_INLINE_CONSTANT:
        wider = compare(numeration, (*factors, 1 if constant > 0 else -1), 0, equal=equal)
        extra = wider.tracks[-1]
        return (wider & among(numeration, frozenset([abs(constant)])).on(extra)).exists([extra])
    may_fall = sum(-factor for factor in factors if factor < 0) + max(-constant, 0)
    may_rise = sum(factor for factor in factors if factor > 0) + max(constant, 0)
    scale = numeration.k + 1

    def step(state: _Sum | bool, letter: Letter) -> _Sum | bool:
        if isinstance(state, bool):
            return state
        high, low = numeration.shifted(*state, _weighted(factors, letter))
        ends = (high + low) * scale, high * scale + low
        if min(ends) > may_fall * scale:
            return not equal
        return False if max(ends) < -may_rise * scale else (high, low)

    def accepts(state: _Sum | bool) -> bool:
        if isinstance(state, bool):
            return state
        return sum(state) + constant == 0 if equal else sum(state) + constant >= 0

    start: _Sum | bool = (0, 0)
    return explore(numeration, len(factors), start, step, accepts)


@functools.lru_cache(4096)
def congruent(
    numeration: Numeration, factors: tuple[int, ...], modulus: int, residues: frozenset[int]
) -> Automaton:
    """sum(factors * tracks) % modulus is among the residues."""

    def step(state: _Sum, letter: Letter) -> _Sum:
        high, low = numeration.shifted(*state, _weighted(factors, letter))
        return high % modulus, low

    return explore(numeration, len(factors), (0, 0), step, lambda s: sum(s) % modulus in residues)


@functools.lru_cache(1024)
def among(numeration: Numeration, numbers: frozenset[int]) -> Automaton:
    """One track, which is one of finitely many numbers. A state is a node of their trie."""
    children, ends = {(0, 0): 0}, set()
    for number in numbers:
        node = 0
        for digit in numeration.digits(number):
            node = children.setdefault((node, digit), len(children))
        ends.add(node)
    return explore(
        numeration,
        1,
        0,
        lambda node, letter: children.get((node, letter[0]), -1),
        ends.__contains__,
    )


@functools.cache
def check_adder(numeration: Numeration) -> None:
    """Prove x + 0 = x and x + (y + 1) = (x + y) + 1, with successors from the digits' order."""

    def order(sign: int, letter: Letter) -> int:
        return sign or (letter[0] > letter[1]) - (letter[0] < letter[1])

    less, equal = (explore(numeration, 2, 0, order, sign.__eq__) for sign in (-1, 0))
    follows = less.on("x", "y") & ~(less.on("x", "z") & less.on("z", "y")).exists("z")
    adds = compare(numeration, (1, 1, -1), 0, equal=True)
    zero = valid(numeration, "y") & ~less.on("x", "y").exists("x")
    with_next = (follows.on("y", "v") & adds.on("x", "v", "w")).exists("v")
    next_of_sum = (adds.on("x", "y", "z") & follows.on("z", "w")).exists("z")
    with_zero = (zero & adds.on("x", "y", "z")).exists("y")
    for left, right in ((with_zero, equal.on("x", "z")), (with_next, next_of_sum)):
        if not ((left & ~right) | (right & ~left)).is_empty:
            raise AssertionError(f"the adder for {numeration.name} is wrong")
