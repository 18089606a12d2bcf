"""The games that have names."""

from collections.abc import Callable
from typing import NamedTuple

from sprague.core.game import Game
from sprague.core.numbers import parse_number
from sprague.games import pile_games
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
)
CATALOGUE = {entry.name: entry for entry in _ENTRIES}
