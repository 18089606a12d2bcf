"""Nim, the number game and Wythoff's game."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sprague.core.errors import InputError
from sprague.core.game import Game
from sprague.core.normal_play import NormalPlay
from sprague.core.positions import Form, Piles, Position, short_text, whole_number, with_pile
from sprague.engines.automatic import Automatic, Plan
from sprague.engines.bouton import Bouton, MisereBouton, piles_of
from sprague.engines.line_sieve import LineSieve
from sprague.engines.one_or_all import OneOrAll
from sprague.engines.search import PlainSearch
from sprague.games.described import described_game
from sprague.rules.described import Described

if TYPE_CHECKING:
    from sprague.rules.description import Description


def nim_options(part: int | Piles) -> Iterator[Position]:
    for place, pile in enumerate(piles_of(part)):
        for size in range(pile):
            yield with_pile(part, place, size)


def number_options(part: int | Piles) -> Iterator[Position]:
    yield from nim_options(part)
    piles = piles_of(part)
    if len(piles) > 1:
        for amount in range(1, min(piles) + 1):
            yield tuple(pile - amount for pile in piles)


class Nim(Described):
    name = "nim"
    rule = staticmethod(nim_options)

    def describe(self, form: Form) -> "Description":
        from sprague.rules.python.reader import read_rule

        return read_rule(self.rule, {}, None, form)

    def takes(self, form: Form) -> bool:
        return self.pile_count in (None, form)

    def read(self, part: Position) -> int | Piles:
        if isinstance(part, list):
            raise InputError(
                f"{short_text(part)} is not a position: use a tuple for several piles, "
                "or sg.Sum for independent parts"
            )
        if isinstance(part, tuple):
            return tuple(whole_number(pile, "a pile") for pile in part)
        return whole_number(part, "a pile")

    def from_numbers(self, numbers: Piles) -> Position:
        return numbers[0] if len(numbers) == 1 else numbers

    def options(self, part: int | Piles) -> Iterator[Position]:
        return self.rule(part)


class NumberGame(Nim):
    rule = staticmethod(number_options)
    prefers_heaps = False

    def __init__(self, name: str, pile_count: int | None = None) -> None:
        self.name = name
        self.pile_count = pile_count

    def read(self, part: Position) -> int | Piles:
        piles = super().read(part)
        count = len(piles_of(piles))
        if not count or self.pile_count not in (None, count):
            raise InputError(
                f"a position of {self.name} has {self.pile_count or 'one or more'} piles, "
                f"not {count}: {short_text(part)}"
                + ". Join independent parts with + or sg.Sum"
                * (count > 2)
            )
        return piles


def nim(misere: bool) -> Game:
    return Game(MisereBouton(Nim()) if misere else NormalPlay(Bouton(Nim())))


def number_game(misere: bool) -> Game:
    return _one_or_all(NumberGame("number"), misere)


def wythoff(misere: bool) -> Game:
    return _one_or_all(NumberGame("wythoff", pile_count=2), misere)


def _one_or_all(ruleset: NumberGame, misere: bool) -> Game:
    if misere:
        return described_game(ruleset, misere=True)
    return Game(NormalPlay(OneOrAll(Automatic(PlainSearch(ruleset), _sieve_plan))))


def _sieve_plan(form: Form) -> Plan:
    piles = range(form or 1)
    rays = {tuple(int(pile == one) for pile in piles) for one in piles} | {(1,) * len(piles)}
    return Plan([LineSieve(tuple(rays))] if len(piles) <= 32 else [], [], lambda _: math.inf)
