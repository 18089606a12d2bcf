"""Games on one heap. Try `sprague solve examples/heaps.py:lasker 3 4 7`."""

from math import gcd, isqrt

import sprague as sg


@sg.game
def lasker(n):
    """Lasker's Nim: take any amount, or split the heap in two."""
    yield from range(n)
    for a in range(1, n // 2 + 1):
        yield sg.Sum(a, n - a)


@sg.game(takes=(1, 3, 4))
def sticks(n, takes):
    """CSES, Stick Game: take one of a few fixed amounts."""
    for take in takes:
        if take <= n:
            yield n - take


@sg.game
def paper_strip(n):
    """Project Euler 306: cross out two neighbouring cells of a strip."""
    for left in range(n - 1):
        yield sg.Sum(left, n - 2 - left)


@sg.game
def subtract_a_square(n):
    """Project Euler 310: take a positive square."""
    for root in range(1, isqrt(n) + 1):
        yield n - root * root


@sg.game
def coprime_nim(n):
    """Project Euler 560: take an amount that shares no factor with the heap."""
    for take in range(1, n + 1):
        if gcd(take, n) == 1:
            yield n - take


@sg.game(k=3)
def strange_nim(n, k):
    """AtCoder ARC091 F: take at most a k-th of the heap."""
    for take in range(1, n // k + 1):
        yield n - take


@sg.game
def grundys_game(n):
    """Split the heap into two of different sizes."""
    for a in range(1, (n + 1) // 2):
        yield sg.Sum(a, n - a)


@sg.game(reach=(1, 2, 1, 2, 4, 3))
def bean(bowl, reach):
    """AtCoder ARC038 C: carry a bean to one of the reach[bowl - 1] bowls just below."""
    if bowl > 0:
        yield from range(bowl - reach[bowl - 1], bowl)


@sg.game
def lone_mock_turtle(place):
    """Mock Turtles with one head: turn it, and up to two coins below. Places count from 0."""
    yield sg.Sum()
    for first in range(place):
        yield first
        for second in range(first):
            yield sg.Sum(first, second)


@sg.game
def lone_ruler(place):
    """Ruler with one head: turn a run of coins that ends at it. Places count from 1."""
    for lowest in range(1, place + 1):
        yield sg.Sum(*range(lowest, place))


@sg.game(n=100)
def lone_white_cell(x, n):
    """HAOI 2015 with one white cell: flip x, 2x, ..., kx."""
    for k in range(1, n // x + 1):
        yield sg.Sum(*range(2 * x, k * x + 1, x))
