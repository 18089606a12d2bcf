"""The games that have names."""

from collections.abc import Callable
from typing import NamedTuple

from sprague.core.game import Game
from sprague.core.numbers import parse_number
from sprague.games import heap_games, pile_games
from sprague.games.array_game import array_game


class Entry(NamedTuple):
    """`make` takes the text after the colon, and whether play is misère."""

    spec: str
    rules: str
    example: str
    make: Callable[[str, bool], Game]

    @property
    def name(self) -> str:
        return self.spec.partition(":")[0]

    @property
    def takes_argument(self) -> bool:
        return ":" in self.spec


def _named_code(name: str, code: str, rules: str) -> Entry:
    def make(_: str, misere: bool) -> Game:
        return heap_games.code_game(name, code, misere)

    return Entry(name, f"{rules} The code is {code}.", f"{name} 12 7 5", make)


_ENTRIES = (
    Entry(
        "array:N",
        "On cells 1..N, pick a white cell x and flip x, 2x, ..., kx (HAOI 2015).",
        "array:1e9 2 3 40",
        lambda length, misere: array_game(parse_number(length), misere),
    ),
    Entry(
        "nim",
        "Take any amount from one pile.",
        "nim 3 4 5",
        lambda _, misere: pile_games.nim(misere),
    ),
    Entry(
        "number",
        "Take any amount from one pile, or the same amount from all (Codeforces 282D).",
        "number 3 5 6",
        lambda _, misere: pile_games.number_game(misere),
    ),
    Entry(
        "wythoff",
        "Of two piles, take any amount from one, or the same amount from both.",
        "wythoff 3 5 + 4 7",
        lambda _, misere: pile_games.wythoff(misere),
    ),
    Entry(
        "subtraction:AMOUNTS",
        "Take one of these amounts from a heap.",
        "subtraction:1,3,4 10^100",
        heap_games.subtraction,
    ),
    Entry(
        "all-but:AMOUNTS",
        "Take any amount but these from a heap.",
        "all-but:2,3,7 12 7 5",
        heap_games.all_but,
    ),
    _named_code("kayles", "0.77", "Knock down one pin of a row, or two neighbours."),
    _named_code("dawsons-kayles", "0.07", "Knock down two neighbouring pins."),
    _named_code("dawsons-chess", "0.137", "Take a cell of a row, with its neighbours."),
    _named_code("officers", "0.6", "Take one token, and leave one or two heaps."),
    _named_code("treblecross", "0.007", "Take three neighbouring cells of a row."),
    _named_code("grundy", "4!.0", "Split a heap into two of different sizes."),
    _named_code("lasker", "4.[3]", "Take any amount, or split a heap in two."),
)
CATALOGUE = {entry.name: entry for entry in _ENTRIES}
