"""The seeded inputs of the cases, as the bytes that each program reads."""

import io
import itertools
import random


def array_queries(length: int) -> bytes:
    """The judge's largest input: 100 queries of up to 100 cells, spread over all magnitudes."""
    draw = random.Random(2015).random
    lines = [length, 100]
    for _ in range(100):
        cells = {int(length ** draw()) for _ in range(100)}
        lines += [len(cells), *cells]
    return "\n".join(map(str, lines)).encode()


def heap_lines(count: int) -> bytes:
    draw, lines = random.Random(count).randrange, io.BytesIO()
    lines.writelines(b"%d\n" % draw(10**9) for _ in range(count))
    return lines.getvalue()


def letters(count: int, alphabet: bytes) -> bytes:
    return random.Random(count).randbytes(count).translate((alphabet * 256)[:256])


def maze(side: int) -> bytes:
    """A tenth of its squares are walls."""
    squares = letters(side * side, b".........#")
    return b"\n".join(squares[start : start + side] for start in range(0, side * side, side))


def deck(count: int) -> bytes:
    every_card = [rank + suit for rank in "6789TJQKA" for suit in "SDCH"]
    return " ".join(random.Random(count).sample(every_card, count)).encode()


def edge_lines(count: int, is_edge) -> bytes:
    pairs = itertools.combinations(range(count), 2)
    return "".join(f"{a} {b}\n" for a, b in pairs if is_edge(a, b)).encode()


def grid_graph(height: int, width: int) -> bytes:
    return edge_lines(height * width, lambda a, b: b - a == width or (b - a == 1 and b % width))


def random_graph(count: int) -> bytes:
    """A vertex has six neighbours on average."""
    draw = random.Random(count).random
    return edge_lines(count, lambda a, b: draw() < 6 / count)


def queens_graph(side: int) -> bytes:
    def attacks(a: int, b: int) -> bool:
        down, across = b // side - a // side, abs(b % side - a % side)
        return down == 0 or across in (0, down)

    return edge_lines(side * side, attacks)
