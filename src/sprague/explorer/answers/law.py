"""The game's law, and the user's guess."""

import contextlib
import itertools
from typing import TYPE_CHECKING, Any

from sprague.core.errors import InputError, LimitError
from sprague.core.game import Game, ruleset_of
from sprague.core.limits import Pulse, current_limits
from sprague.core.positions import IntArray, Piles, Position, Shape, parts_of
from sprague.explorer.answers.game import start_of
from sprague.explorer.answers.session import Request
from sprague.explorer.answers.table import window_of
from sprague.show.solutions import move_text, position_text

if TYPE_CHECKING:
    from sprague.formulas.claims import Claim
    from sprague.laws.law import Law

_SHARE_FOR_DISCOVERY = 0.5
_HEAPS_FOR_A_PERIOD = 1000
_EXPORTS = ("python", "cpp", "latex")
# This is a prediction where the formula has no value, and no table has it.
_NO_VALUE = -2


def discover(request: Request) -> dict[str, Any]:
    from sprague.laws.discover import findings_for

    game, count = request.game, request.field("piles", int)
    like = None if count else _example(request)
    seconds = _SHARE_FOR_DISCOVERY * (current_limits().seconds or 1)
    findings = findings_for(
        game, piles=count or None, like=like, values=False, for_all=None, seconds=seconds
    )
    law = request.session.laws[count] = findings.law
    record: dict[str, Any] = {"law": law and str(law), "tested": findings.tested}
    record["period"] = _period(game) if count == 1 else None
    if law is None:
        return record | {"withheld": findings.withheld}
    return record | {
        "basis": law.basis,
        "tested": law.tested,
        "reason": law.reason,
        "obligations": law.proof.obligations if law.proof else (),
        "howToWin": _how_to_win(law),
        "exports": _exports(law),
    }


def _example(request: Request) -> Position:
    typed = request.field("start", str)
    start = request.game.parse(typed) if typed else start_of(request.session)
    if start is None or not parts_of(start):
        raise InputError("type a position under Play, and a law is sought for those like it")
    return parts_of(start)[0]


def _period(game: Game) -> dict[str, Any] | None:
    from sprague.show.patterns import period_in, period_sentence

    if game.misere or game.loopy or ruleset_of(game).holds_places:
        return None
    with contextlib.suppress(LimitError):
        if found := period_in(game, game.table(_HEAPS_FOR_A_PERIOD)):
            return {"length": found.period, "text": period_sentence(found)}
    return None


def _how_to_win(law: "Law") -> list[str]:
    if law.gives_values:
        aim = "Move to a position whose value is 0. In a sum, make the XOR of the values 0."
    else:
        aim = "Move to a position that the law calls losing."
    return [aim, *(law.proof.strategy if law.proof else ())]


def _exports(law: "Law") -> dict[str, str]:
    sources = {}
    for language in _EXPORTS:
        with contextlib.suppress(InputError, LimitError):
            sources[language] = law.export(language)
    return sources


def lines(request: Request) -> dict[str, Any]:
    from sprague.show.law_lines import law_lines

    shape, others = window_of(request)
    law = request.session.laws.get(len(shape) + len(others))
    found = law_lines(law, shape, others) if law and len(shape) == 2 else []
    return {"lines": [line.round(2).tolist() for line in found]}


def predict(request: Request) -> bytes:
    """32-bit integers: whether the guess gives values, and then what it gives at each cell."""
    import numpy as np

    from sprague.formulas.parser import parse_claim

    shape, others = window_of(request)
    claim = parse_claim(request.field("guess", str), len(shape) + len(others))
    if claim.gives_values and (request.game.misere or request.game.loopy):
        raise InputError("values do not decide this game; state the losing positions")
    cells = np.clip(_evaluated(claim, shape, others), _NO_VALUE, 2**31 - 1)
    return np.append(int(claim.gives_values), cells).astype("<i4").tobytes()


def _evaluated(claim: "Claim", shape: Shape, others: Piles) -> IntArray:
    import numpy as np

    from sprague.formulas.vectors import fits_machine_integers, on_arrays

    if not claim.is_recursive and fits_machine_integers(claim.expr, max(*shape, *others, 0)):
        axes = (*np.indices(shape, sparse=True), *map(np.asarray, others))
        return on_arrays(claim.expr, dict(zip(claim.piles, axes, strict=True)))
    pulse = Pulse("the guess")
    cells: list[int] = []
    for index in itertools.product(*map(range, shape)):
        if not len(cells) & 1023:
            pulse()
        try:
            cells.append(min(max(claim((*index, *others)), _NO_VALUE), 2**31 - 1))
        except InputError:
            cells.append(_NO_VALUE)
    return np.array(cells)


def prove(request: Request) -> dict[str, Any]:
    from sprague.laws import prove as proving

    game, count = request.game, request.field("piles", int)
    proof = proving.prove(game, request.field("guess", str), piles=count or "any")
    place = proof.counterexample if proof.status == "refuted" else None
    piles = None if place is None else ruleset_of(game).piles_of(place)
    if piles is None and type(place) is int:
        piles = (place,)
    return {
        "status": proof.status,
        "claim": proof.claim,
        "details": [*filter(None, [proof.failure, proof.reason]), *proof.obligations],
        "move": proof.move and move_text(game, proof.move, in_full=False),
        "counterexample": None if place is None else position_text(game, place, True),
        "cell": piles and [str(pile) for pile in piles],
    }
