"""Times the Grundy value of one position of a plain rule, in process.

    python benchmarks/searches.py RULE [warm | cold | recursion | bytes]

It prints the seconds and then the value. `warm` does the work once untimed and then on a new game.
`recursion` uses functools.cache. `bytes` prints the growth of the peak memory for each position in
place of the seconds. searches.cpp has the same rules, written by hand.
"""

import functools
import resource
import sys
import time

import sprague as sg
from sprague.core.game import play_of


def bitmask(mask, size=21):
    """Cross out a number, with its double or not. Bit i stands for the number i + 1."""
    for i in range(size):
        if mask >> i & 1:
            rest = mask ^ 1 << i
            yield rest
            if rest >> (2 * i + 1) % size & 1:
                yield rest ^ 1 << (2 * i + 1) % size


def sparse_bitmask(mask, size=32):
    """Slide a coin down to a free cell, by up to four cells."""
    for i in range(size):
        if mask >> i & 1:
            for j in range(max(i - 4, 0), i):
                if not mask >> j & 1:
                    yield mask ^ 1 << i ^ 1 << j


def numbers(used, largest=20, target=160):
    """LeetCode 464: add an unused number to the total, until that reaches the target."""
    if sum(used) < target:
        for x in range(1, largest + 1):
            if x not in used:
                yield used | {x}


def string(s):
    """Erase a character, or two neighbours that differ."""
    for i in range(len(s)):
        yield s[:i] + s[i + 1 :]
        if s[i : i + 2] in ("ab", "ba"):
            yield s[:i] + s[i + 2 :]


STARTS = {
    bitmask: 2**21 - 1,
    sparse_bitmask: 0b111111 << 26,
    numbers: frozenset(),
    string: "abaabbabbbaababaabbbabaababba",
}
ENDS = {int: 0, frozenset: frozenset(range(1, 21)), str: "ab"}


def by_recursion(rule, start):
    @functools.cache
    def grundy(position):
        reached = {grundy(option) for option in rule(position)}
        value = 0
        while value in reached:
            value += 1
        return value

    return grundy(start)


def peak_bytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def bytes_a_position(rule, start):
    game = sg.game(rule)
    search = play_of(game).planner.engines.compiled
    search.value(ENDS[type(start)])  # The compiler's own memory is no part of the figure.
    before = peak_bytes()
    value = search.value(start)
    print((peak_bytes() - before) / search.size, value, sep="\n")


def main(name, mode="cold"):
    rule = globals()[name]
    start = STARTS[rule]
    if mode == "bytes":
        bytes_a_position(rule, start)
        return
    if mode == "warm":
        sg.game(rule).grundy(start)
    game, started = sg.game(rule), time.perf_counter()
    value = by_recursion(rule, start) if mode == "recursion" else game.grundy(start)
    print(time.perf_counter() - started, value, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
