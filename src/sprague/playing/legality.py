"""Whether one part can move to an option, where the moves are too many to list."""

import contextlib

from sprague.core.errors import LimitError
from sprague.core.game import Game
from sprague.core.limits import Pulse, limits
from sprague.core.positions import Position, as_piles, is_piles, parts_of
from sprague.games.heap_games import CodeRule
from sprague.games.mixed import Mixed
from sprague.laws.language.claims import Claim
from sprague.laws.proving.prover import Prover
from sprague.rules.codes import Code, is_first
from sprague.rules.description import pile_variables
from sprague.rules.expressions import Unreadable, all_of, op

_SECONDS = 5


def is_option(game: Game, part: Position, option: Position) -> bool:
    """Raises LimitError if it cannot tell."""
    ruleset = game._ruleset
    if isinstance(ruleset, Mixed) and type(option) is tuple:
        return part[0] == option[0] and is_option(ruleset.games[part[0]], part[1], option[1])
    if isinstance(ruleset, CodeRule):
        return _code_allows(ruleset.code, part, option)
    with contextlib.suppress(Unreadable, LimitError), limits(seconds=_SECONDS):
        return _rule_allows(game, part, option)
    with contextlib.suppress(LimitError), limits(seconds=_SECONDS):
        pulse = Pulse("checking the move")
        for other in ruleset.options(part):
            pulse()
            if other == option:
                return True
        return False
    raise LimitError("there are too many moves to find that one among them")


def _code_allows(code: Code, heap: int, option: Position) -> bool:
    heaps = tuple(filter(None, parts_of(option)))
    removed = heap - sum(heaps)
    digit = dict(code.digits).get(removed, ())
    if code.repeating and removed >= code.repeat_from:
        digit = code.repeating[(removed - code.repeat_from) % len(code.repeating)]
    return heap > 0 and not is_first(digit, len(digit), heaps)


def _rule_allows(game: Game, part: Position, option: Position) -> bool:
    """The prover finds the moves into any set, and so into the set of this option alone."""
    piles, wanted = as_piles(part), as_piles(option)
    if not piles or not wanted or type(part) is not type(option) or len(piles) != len(wanted):
        raise Unreadable("they are not piles of one form")
    prover = Prover(game, len(piles) if is_piles(part) else None)
    if prover.description.splits:
        raise Unreadable("a move splits")
    pairs = zip(pile_variables(len(piles)), wanted, strict=True)
    claim = Claim(all_of(op("==", *pair) for pair in pairs), len(piles), gives_values=False)
    return any(count for count, _ in prover.options_worth(claim, piles, 0))
