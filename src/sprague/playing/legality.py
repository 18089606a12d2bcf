"""Whether one part can move to an option, where the moves are too many to list."""

import contextlib
from collections import Counter
from collections.abc import Iterable

from sprague.catalogue.mixed import in_own_game
from sprague.core import allowances
from sprague.core.answers import Basis
from sprague.core.budgets import budgeted
from sprague.core.errors import LimitError
from sprague.core.game import Game, play_of, ruleset_of
from sprague.core.limits import Pulse
from sprague.core.normal_play import NormalPlay
from sprague.core.positions import Position, Sum, as_piles, is_piles
from sprague.formulas.claims import Claim
from sprague.formulas.expressions import Unreadable, all_of, op, pile_variables
from sprague.laws.prover import Prover


def is_option(game: Game, part: Position, option: Position) -> bool:
    """Whether the part has a move to the option. Raises LimitError if no method can tell."""
    move = in_own_game(game, part, option)
    if move is None:
        return False
    for method in (_ask_ruleset, _ask_prover, _ask_engine, _search_options):
        with contextlib.suppress(Unreadable, LimitError), budgeted(allowances.LEGALITY):
            if (is_legal := method(*move)) is not None:
                return is_legal
    raise LimitError("there are too many moves to find that one among them")


def _is_among(wanted: object, items: Iterable[object]) -> bool:
    pulse = Pulse("checking the move")
    for item in items:
        pulse()
        if item == wanted or (type(item) is Sum and _is_reordered(item, wanted)):
            return True
    return False


def _is_reordered(option: Sum, other: object) -> bool:
    return type(other) is Sum and Counter(option.parts) == Counter(other.parts)


def _ask_ruleset(game: Game, part: Position, option: Position) -> bool | None:
    return ruleset_of(game).allows(part, option)


def _search_options(game: Game, part: Position, option: Position) -> bool:
    return _is_among(option, ruleset_of(game).options(part))


def _ask_engine(game: Game, part: Position, option: Position) -> bool | None:
    """An engine with a theorem lists the few options of one value directly."""
    play = play_of(game)
    if (
        not isinstance(play, NormalPlay)
        or play.engine.justification(part).basis is not Basis.PROVED
    ):
        return None
    return _is_among(option, play.engine.options_worth(part, game.grundy(option)))


def _ask_prover(game: Game, part: Position, option: Position) -> bool | None:
    """The prover finds the moves into any set, and so into the set of this option alone."""
    piles, wanted = as_piles(part), as_piles(option)
    if not piles or not wanted or type(part) is not type(option) or len(piles) != len(wanted):
        return None
    prover = Prover(game, len(piles) if is_piles(part) else None)
    if prover.description.splits:
        return None
    pairs = zip(pile_variables(len(piles)), wanted, strict=True)
    claim = Claim(all_of(op("==", *pair) for pair in pairs), len(piles), gives_values=False)
    return any(count for count, _ in prover.options_worth(claim, piles, 0))
