"""Times one piece of work on a plain rule, in process. Prints the seconds, then the answer.

    python benchmarks/rules.py WORK [warm | recursion]

`warm` does the work once untimed and then on a new game; `recursion` uses functools.cache.
"""

import functools
import itertools
import random
import sys
import time
from pathlib import Path

import numpy as np

import sprague as sg

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def example(spec, **params):
    return sg.load(f"{EXAMPLES / spec}", **params)


def checksum(table):
    return int(np.sum(table, dtype=np.int64)), int(np.ravel(table)[-1])


def by_recursion(game, shape):
    rule = functools.partial(game._ruleset.rule, **game._ruleset.params)

    @functools.cache
    def grundy(position):
        reached = set()
        for option in rule(position):
            if type(option) is sg.Sum:
                reached.add(grundy(option.parts[0]) ^ grundy(option.parts[1]))
            else:
                reached.add(grundy(option))
        return next(value for value in itertools.count() if value not in reached)

    return [grundy(position) for position in itertools.product(*map(range, shape))]


def prime_factor_count(n):
    count, divisor = 0, 2
    while divisor * divisor <= n:
        while n % divisor == 0:
            n //= divisor
            count += 1
        divisor += 1
    return count + (n > 1)


def semiprimes(n, banned):
    for take in range(2, n + 1):
        if take != banned and prime_factor_count(take) <= 2:
            yield n - take


def euler_260():
    losing = example("piles.py:stone_game").losing((1001,) * 3)
    return losing[(np.diff(losing) >= 0).all(axis=1)].sum()


def maharaja():
    losing = example("piles.py:maharaja").losing((17_000, 28_000))
    return checksum(losing[losing[:, 0] <= losing[:, 1]][:10_000].reshape(10_000, 2))


def beans():
    draw = random.Random(38).randint
    reach = [draw(1, bowl) for bowl in range(1, 10**5)]
    return checksum(example("heaps.py:bean", reach=reach).table(10**5))


TABLES = {
    "st-wythoff": ("piles.py:st_wythoff", (120, 120)),
    "cut-rectangle": ("piles.py:cut_rectangle", (330, 330)),
    "wythoff": ("piles.py:wythoff", (301, 301)),
    "number-3": ("piles.py:one_or_all", (301, 301, 301)),
}
PROBLEMS = {
    "euler-260": euler_260,
    "euler-306": lambda: (
        10**6 - sg.count_losing(example("heaps.py:paper_strip"), range(1, 10**6 + 1))
    ),
    "euler-310": lambda: sg.count_losing(
        example("heaps.py:subtract_a_square"), range(10**5 + 1), copies=3, ordered=False
    ),
    "maharaja": maharaja,
    "arc038c": beans,
    "cf1091h": lambda: checksum(sg.game(semiprimes, banned=6).table(200_001)),
}


def main(work, mode="cold"):
    if work in PROBLEMS:
        print(PROBLEMS[work]())
        return
    spec, shape = TABLES[work]
    if mode == "warm":
        example(spec).table(shape)
    game, started = example(spec), time.perf_counter()
    table = by_recursion(game, shape) if mode == "recursion" else game.table(shape)
    print(time.perf_counter() - started)
    print(*checksum(table))


if __name__ == "__main__":
    main(*sys.argv[1:])
