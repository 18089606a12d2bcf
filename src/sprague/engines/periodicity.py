"""The period that a sequence seems to have. Seeming proves nothing."""

from collections.abc import Sequence


def apparent_period(symbols: Sequence[object]) -> tuple[int, int] | None:
    """(preperiod, period) with the least sum, if it repeats twice and over half the sequence.

    Read backwards, each prefix's shortest period follows from its longest border, as in the
    search of Knuth, Morris and Pratt. So this takes linear time.
    """
    backwards = symbols[::-1]
    borders = [0] * (len(symbols) + 1)
    border, best = 0, 0
    for length in range(2, len(symbols) + 1):
        while border and backwards[length - 1] != backwards[border]:
            border = borders[border]
        border += backwards[length - 1] == backwards[border]
        borders[length] = border
        if border > borders[best] and 2 * border >= length and 2 * length >= len(symbols):
            best = length
    return (len(symbols) - best, best - borders[best]) if best else None
