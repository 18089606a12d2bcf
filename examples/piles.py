"""Games on several piles. Try `sprague solve examples/piles.py:one_or_all 3 5 6`."""

from itertools import combinations, product

import sprague as sg


@sg.game
def one_or_all(piles):
    """Codeforces 282D: take from one pile, or the same amount from all."""
    for i, pile in enumerate(piles):
        for left in range(pile):
            yield (*piles[:i], left, *piles[i + 1 :])
    for take in range(1, min(piles) + 1):
        yield tuple(pile - take for pile in piles)


def queen(position):
    a, b = position
    for take in range(1, a + 1):
        yield a - take, b
    for take in range(1, b + 1):
        yield a, b - take
    for take in range(1, min(a, b) + 1):
        yield a - take, b - take


wythoff = sg.game(queen)


@sg.game
def maharaja(position):
    """Maharaja Nim: Wythoff's queen may also leap like a knight."""
    yield from queen(position)
    a, b = position
    for da, db in ((1, 2), (2, 1)):
        if a >= da and b >= db:
            yield a - da, b - db


@sg.game(s=2, t=2)
def st_wythoff(position, s, t):
    """Fraenkel's (s, t)-Wythoff: amounts x <= y from both piles need y < s * x + t."""
    a, b = position
    for left in range(a):
        yield left, b
    for left in range(b):
        yield a, left
    for x in range(1, a + 1):
        for y in range(1, b + 1):
            if max(x, y) < s * min(x, y) + t:
                yield a - x, b - y


@sg.game
def stone_game(piles):
    """Project Euler 260: take the same amount from one, two or all three piles."""
    for count in (1, 2, 3):
        for chosen in combinations(range(3), count):
            for take in range(1, min(piles[i] for i in chosen) + 1):
                yield tuple(sorted(p - take if i in chosen else p for i, p in enumerate(piles)))


@sg.game
def euclid(position):
    """Project Euler 325: take a multiple of the smaller pile from the larger."""
    small, large = sorted(position)
    if small > 0:
        for times in range(1, large // small + 1):
            yield tuple(sorted((small, large - times * small)))


@sg.game
def fibonacci_nim(position):
    """Project Euler 366: take at most twice what was taken last."""
    stones, most = position
    for take in range(1, min(stones, most) + 1):
        yield stones - take, 2 * take


@sg.game(k=2)
def moore(piles, k):
    """Moore's Nim: lower up to k piles, each by its own amount."""
    for option in product(*(range(pile + 1) for pile in piles)):
        if 1 <= sum(left < pile for left, pile in zip(option, piles, strict=True)) <= k:
            yield option


@sg.game
def cut_rectangle(rectangle):
    """Cut a rectangle in two along a grid line; no piece may be a single cell."""
    width, height = rectangle
    for x in range(1, width // 2 + 1):
        if x * height > 1:
            yield sg.Sum((x, height), (width - x, height))
    for y in range(1, height // 2 + 1):
        if y * width > 1:
            yield sg.Sum((width, y), (width, height - y))
