"""The games of this family, each with its engines, which load only when it is asked for."""

from sprague.catalogue.piles.nim_rules import Nim, NumberGame
from sprague.core.digits import brief
from sprague.core.errors import InputError
from sprague.core.game import Game
from sprague.files.numbers import parse_number
from sprague.solving.conventions import computed_by, searched, with_theorems


def _read_k(text: str) -> int:
    if (k := parse_number(text)) < 1:
        raise InputError(f"K must be at least 1, not {brief(k)}")
    return k


def moore(text: str, misere: bool) -> Game:
    from sprague.catalogue.piles.classic_rules import MoorePiles, moore_options
    from sprague.catalogue.piles.moore import Moore

    k = _read_k(text)
    rule = MoorePiles(f"moore:{k}", moore_options, k=k)
    return searched(rule, misere=True) if misere else with_theorems(rule, Moore(rule, k))


def k_wythoff(text: str, misere: bool) -> Game:
    from sprague.catalogue.piles.classic_rules import PileRule, k_wythoff_options
    from sprague.catalogue.piles.k_wythoff import KWythoff

    k = _read_k(text)
    rule = PileRule(f"k-wythoff:{k}", k_wythoff_options, 2, k=k)
    return searched(rule, misere=True) if misere else with_theorems(rule, KWythoff(rule, k))


def fibonacci_nim(misere: bool) -> Game:
    from sprague.catalogue.piles.classic_rules import FibonacciHeap, fibonacci_options
    from sprague.catalogue.piles.fibonacci_nim import FibonacciNim

    rule = FibonacciHeap("fibonacci-nim", fibonacci_options, 2)
    return searched(rule, misere=True) if misere else with_theorems(rule, FibonacciNim(rule))


def staircase(misere: bool) -> Game:
    from sprague.catalogue.piles.classic_rules import Stairs, staircase_options
    from sprague.catalogue.piles.staircase import Staircase

    rule = Stairs("staircase", staircase_options)
    return searched(rule, misere=True) if misere else computed_by(Staircase(rule))


def euclid(misere: bool) -> Game:
    from sprague.catalogue.piles.classic_rules import PileRule, euclid_options
    from sprague.catalogue.piles.euclid import Euclid

    rule = PileRule("euclid", euclid_options, 2)
    return searched(rule, misere=True) if misere else computed_by(Euclid(rule))


def welter(misere: bool) -> Game:
    from sprague.catalogue.piles.classic_rules import Strip, welter_options
    from sprague.catalogue.piles.welter import Welter

    rule = Strip("welter", welter_options)
    return searched(rule, misere=True) if misere else computed_by(Welter(rule))


def nim(misere: bool) -> Game:
    from sprague.catalogue.piles.bouton import Bouton, MisereBouton

    return Game(MisereBouton(Nim())) if misere else computed_by(Bouton(Nim()))


def number_game(misere: bool) -> Game:
    return _one_or_all(NumberGame("number"), misere)


def wythoff(misere: bool) -> Game:
    return _one_or_all(NumberGame("wythoff", pile_count=2), misere)


def _one_or_all(ruleset: NumberGame, misere: bool) -> Game:
    from sprague.catalogue.piles.number_engines import NumberEngines
    from sprague.solving.plays import PlannedPlay

    if misere:
        return searched(ruleset, misere=True)
    return Game(PlannedPlay.of(NumberEngines(ruleset)))
