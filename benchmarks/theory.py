"""Work on coins, trees and graphs that `run.py` times: python benchmarks/theory.py WORK [SIZE]

Each prints its answer. Those that time themselves print the seconds first.
"""

import random
import sys
import tempfile
import time
import zlib
from math import isqrt
from pathlib import Path

import numpy as np

import sprague as sg


def euler_459():
    def squares(x):
        for side in range(1, isqrt(x) + 1):
            yield range(x - side * side + 1, x + 1)

    def triangles(y):
        for k in range(1, y + 1):
            if k * (k + 1) // 2 > y:
                break
            yield range(y - k * (k + 1) // 2 + 1, y + 1)

    side = range(1, 10**6 + 1)
    print(sg.tartan(sg.turning(squares), sg.turning(triangles)).count_winning_moves((side, side)))


def euler_400():
    smaller, tree = (), ((),)
    for _ in range(10_000 - 2):
        smaller, tree = tree, (tree, smaller)
    print(sg.load("tree-pruning").count_winning_moves(tree) % 10**18)


def deep_tree():
    """AtCoder AGC017 D at its largest: a path of 10^5, and a random tree that is nearly as deep."""
    draw = random.Random(17)
    for reach in (1, 3):
        edges = [(max(1, v - draw.randint(1, reach)), v) for v in range(2, 10**5 + 1)]
        print(sg.load("hackenbush:1").solve(edges).grundy)


def shiritori():
    """AtCoder ABC209 E: a verdict for each of 2 * 10^5 words."""
    draw = random.Random(209)
    words = [
        "".join(draw.choices("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN", k=6))
        for _ in range(200_000)
    ]
    game = sg.graph(((word[:3], word[-3:]) for word in words), loopy=True)
    verdicts = [game.outcome(word[-3:]) for word in words]
    print(*map(verdicts.count, "PND"))


def nim_products():
    left, right = np.random.default_rng(64).integers(0, 2**64, (2, 10**6), np.uint64)
    started = time.perf_counter()
    products = sg.nim_product(left, right)
    print(time.perf_counter() - started, np.bitwise_xor.reduce(products), sep="\n")


def board(game, size):
    """`sprague solve` leaves the value out where the winner is far cheaper."""
    with sg.limits(memory="16GB", seconds=3600):
        print(sg.load(game).grundy(size))


def on_graph(game):
    edges = tuple(tuple(map(int, line.split())) for line in sys.stdin)
    print(sg.load(game).grundy(edges))


def graph(kind, vertices, step):
    """Ten random edges a vertex. Times `read` or `solve`, which finds all labels of all vertices.

    Nearly all of a plain random graph draws, so in a `mixed` one 999 edges in 1,000 lead down.
    """
    draw = np.random.default_rng(7)
    edges = draw.integers(0, int(vertices), (10 * int(vertices), 2))
    if kind != "random":
        is_down = draw.random(len(edges)) < (0.999 if kind == "mixed" else 1)
        edges[is_down] = -np.sort(-edges[is_down])
        edges = edges[edges[:, 0] != edges[:, 1]]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.txt")
        with path.open("w") as file:
            for block in np.array_split(edges, 100):
                file.write("%d %d\n" * len(block) % tuple(block.ravel().tolist()))
        started = time.perf_counter()
        game = sg.graph(path, loopy=kind != "acyclic")
        read = time.perf_counter()
        labels = sg.label_graph(game)
        seconds = {"read": read - started, "solve": time.perf_counter() - read}[step]
    print(seconds, zlib.crc32(labels.values.tobytes() + labels.remoteness.tobytes()), sep="\n")


if __name__ == "__main__":
    globals()[sys.argv[1].replace("-", "_")](*sys.argv[2:])
