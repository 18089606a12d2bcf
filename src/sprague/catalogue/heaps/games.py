"""The games of this family, each with its engines."""

from sprague.catalogue.heaps.rules import CodeRule
from sprague.core.engine import Engine
from sprague.core.errors import InputError, LimitError
from sprague.core.game import Game
from sprague.engines.take_and_break.engine import Heaps
from sprague.files.typed_positions import parse_numbers
from sprague.rules.code_notation import parse_code
from sprague.rules.codes import TAKE, Code
from sprague.solving.conventions import searched
from sprague.solving.game_engines import GameEngines
from sprague.solving.plays import PlannedPlay

_LARGEST_EXCLUDED = 10**5


def code_game(name: str, code: Code | str, misere: bool) -> Game:
    ruleset = CodeRule(name, parse_code(code) if isinstance(code, str) else code)
    if misere and not ruleset.code.is_subtraction:
        return searched(ruleset, misere=True)
    normal = PlannedPlay.of(GameEngines(ruleset, [_engine_for(ruleset)], None))
    if not misere:
        return Game(normal)
    from sprague.catalogue.heaps.ferguson import MisereSubtraction

    return Game(MisereSubtraction(normal))


def _engine_for(ruleset: CodeRule) -> Engine:
    excluded = ruleset.code.excluded_amounts
    if excluded is None:
        return Heaps(ruleset, ruleset.code)
    from sprague.engines.all_but import AllBut

    return AllBut(ruleset, excluded, takes_least_first=True)


def heaps_of(code: str) -> Heaps:
    """For games in which these heaps turn up."""
    ruleset = CodeRule(code, parse_code(code))
    return Heaps(ruleset, ruleset.code)


def _amounts(text: str) -> list[int]:
    # Here 1,100,200 can only be a list.
    amounts = {n for word in text.strip("{}").split(",") for n in parse_numbers(word, "an amount")}
    if 0 in amounts:
        raise InputError("an amount must be at least 1")
    return sorted(amounts)


def subtraction(text: str, misere: bool) -> Game:
    amounts = _amounts(text)
    return code_game(f"subtraction:{text}", Code(tuple((n, TAKE) for n in amounts)), misere)


def all_but(text: str, misere: bool) -> Game:
    excluded = _amounts(text)
    if excluded[-1] > _LARGEST_EXCLUDED:
        raise LimitError(f"an excluded amount may be up to {_LARGEST_EXCLUDED:,}")
    allowed = sorted(set(range(1, excluded[-1])) - set(excluded))
    code = Code(tuple((n, TAKE) for n in allowed), excluded[-1] + 1, (TAKE,))
    return code_game(f"all-but:{text}", code, misere)
