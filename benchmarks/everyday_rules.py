"""Rules as contest statements give them, for benchmarks/sweep.py."""

from sprague import Sum


def take_1_3_4(n):
    for take in (1, 3, 4):
        if take <= n:
            yield n - take


def up_to_seven(n):
    for take in range(1, min(n, 7) + 1):
        yield n - take


def any_amount(n):
    yield from range(n)


def at_most_half(n):
    for take in range(1, n // 2 + 1):
        yield n - take


def up_to_hundreds(n):
    for take in range(3, min(n, 300) + 1):
        yield n - take


def lasker(n):
    yield from range(n)
    for a in range(1, n // 2 + 1):
        yield Sum(a, n - a)


def kayles(n):
    for pins in (1, 2):
        for left in range(n - pins + 1):
            yield Sum(left, n - pins - left)


def wythoff(piles):
    a, b = piles
    for take in range(1, a + 1):
        yield a - take, b
    for take in range(1, b + 1):
        yield a, b - take
    for take in range(1, min(a, b) + 1):
        yield a - take, b - take


def king(piles):
    a, b = piles
    for da, db in ((1, 0), (0, 1), (1, 1)):
        if da <= a and db <= b:
            yield a - da, b - db


def one_or_all(piles):
    for i, pile in enumerate(piles):
        for left in range(pile):
            yield (*piles[:i], left, *piles[i + 1 :])
    for take in range(1, min(piles) + 1):
        yield tuple(pile - take for pile in piles)


def nim(piles):
    for i, pile in enumerate(piles):
        for left in range(pile):
            yield (*piles[:i], left, *piles[i + 1 :])


def up_to_three_from_one(piles):
    for i, pile in enumerate(piles):
        for take in range(1, min(pile, 3) + 1):
            yield (*piles[:i], pile - take, *piles[i + 1 :])


def staircase(piles):
    for i, pile in enumerate(piles):
        for count in range(1, pile + 1):
            after = list(piles)
            after[i] -= count
            if i > 0:
                after[i - 1] += count
            yield tuple(after)
