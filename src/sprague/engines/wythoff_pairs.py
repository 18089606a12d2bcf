"""Wythoff's losing pairs (1907), in exact integer arithmetic.

The pairs are (A(k), A(k) + k) for k >= 0, with A(k) = floor(k * phi), and their mirror images.
By Beatty's theorem each positive number is in exactly one pair, and each difference k clearly
is. So each row, column and diagonal holds one losing position, which gives the at most three
winning moves. As sqrt(5) * k is irrational for k > 0, A(k) = (k + isqrt(5 * k * k)) // 2.
"""

import math
from collections.abc import Iterator

from sprague.core.limits import require_memory
from sprague.core.positions import IntArray, Piles, Shape

_BYTES_PER_PAIR = 80


def lower(k: int) -> int:
    return (k + math.isqrt(5 * k * k)) // 2


def partner(pile: int) -> int:
    """The other pile of the one losing pair that has this pile."""
    # How many of A(1), A(2), ... are at most `pile`: floor((pile + 1) / phi).
    k = lower(pile + 1) - (pile + 1)
    return pile + k if lower(k) == pile else k


def loses(a: int, b: int) -> bool:
    return min(a, b) == lower(abs(a - b))


def losing_options(a: int, b: int) -> Iterator[Piles]:
    if (size := partner(b)) < a:
        yield size, b
    if (size := partner(a)) < b:
        yield a, size
    if (amount := min(a, b) - lower(abs(a - b))) > 0:
        yield a - amount, b - amount


def losing_pairs(shape: Shape) -> IntArray:
    rows, columns = shape
    # A partner is over 0.6 of its pile, so later rows have theirs outside the box.
    rows = min(rows, 2 * columns)
    require_memory(rows * _BYTES_PER_PAIR, "the list of losing positions")
    import numpy as np

    pairs = ((a, b) for a in range(rows) if (b := partner(a)) < columns)
    return np.fromiter(pairs, np.dtype((np.int64, 2)))
