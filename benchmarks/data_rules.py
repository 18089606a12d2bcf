"""Rules on a problem's data, which `run.py` times: python benchmarks/data_rules.py RULE < DATA

Each prints the Grundy value of its start.
"""

import itertools
import sys

import sprague as sg


def maze(token, grid):
    """Step down, right or both, onto a free square."""
    row, column = token
    for down, right in ((1, 0), (0, 1), (1, 1)):
        is_inside = row + down < len(grid) and column + right < len(grid)
        if is_inside and grid[row + down][column + right] == ".":
            yield row + down, column + right


def ends(interval, word):
    """Drop a letter from an end, or equal ones from both."""
    start, stop = interval
    if start >= stop:
        return
    first, last = word[start], word[stop - 1]
    if first == "a" or stop - start <= 2:
        yield start + 1, stop
    if first == "b" or last == "b":
        yield start, stop - 1
    if first == last and stop - start >= 2:
        yield start + 1, stop - 1


def middles(interval, word):
    """Remove a letter whose neighbours are equal."""
    start, stop = interval
    for cut in range(start + 1, stop - 1):
        if word[cut - 1] == word[cut + 1]:
            yield sg.Sum((start, cut), (cut + 1, stop))


def cards(hand, deck):
    """Remove two cards of one rank or one suit."""
    for i, j in itertools.combinations(range(len(deck)), 2):
        is_pair = deck[i][0] == deck[j][0] or deck[i][1] == deck[j][1]
        if is_pair and hand >> i & 1 and hand >> j & 1:
            yield hand ^ 1 << i ^ 1 << j


def clobber(strip):
    """Move any stone onto a neighbour of the other colour."""
    for i in range(len(strip) - 1):
        if strip[i : i + 2] in ("XO", "OX"):
            yield strip[:i] + "." + strip[i] + strip[i + 2 :]
            yield strip[:i] + strip[i + 1] + "." + strip[i + 2 :]


def breathes(strip):
    start = 0
    for stop in range(1, len(strip) + 1):
        if stop == len(strip) or strip[stop] != strip[start]:
            if "." not in strip[max(start - 1, 0) : stop + 1]:
                return False
            start = stop
    return True


def nogo(strip):
    """Place a stone of either colour, so that each group keeps an empty neighbour."""
    for i in range(len(strip)):
        for stone in "XO":
            if strip[i] == "." and breathes(strip[:i] + stone + strip[i + 1 :]):
                yield strip[:i] + stone + strip[i + 1 :]


def main(name):
    lines = sys.stdin.read().split()
    first = lines[0]
    game, start = {
        "maze": lambda: (sg.game(maze, grid=lines), (0, 0)),
        "ends": lambda: (sg.game(ends, word=first), (0, len(first))),
        "middles": lambda: (sg.game(middles, word=first), (0, len(first))),
        "cards": lambda: (sg.game(cards, deck=lines), 2 ** len(lines) - 1),
        "clobber": lambda: (sg.game(clobber), first),
        "nogo": lambda: (sg.game(nogo), first),
    }[name]()
    with sg.limits(seconds=600):
        print(game.grundy(start))


if __name__ == "__main__":
    main(sys.argv[1])
