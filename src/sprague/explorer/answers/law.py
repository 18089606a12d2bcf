"""The game's law, with its argument and its exports."""

import contextlib
from typing import TYPE_CHECKING, Any

from sprague.core.errors import InputError, LimitError
from sprague.core.limits import current_limits
from sprague.explorer.answers.session import Request
from sprague.explorer.answers.table import window_of
from sprague.study.scopes import Scope

if TYPE_CHECKING:
    from sprague.laws.law import Law

_SHARE_FOR_DISCOVERY = 0.5
_HEAPS_FOR_A_PERIOD = 1000
_EXPORTS = ("python", "cpp", "latex")


def discover(request: Request) -> dict[str, Any]:
    from sprague.laws.findings import NOTHING_TESTED
    from sprague.study.laws import findings_in

    scope = request.scope
    if scope.known:
        return {"theorem": f"g(n) = {scope.known.formula}", "reason": scope.known.reason}
    scopes = request.scopes(request.like, is_given=request.field("isGiven", bool))
    seconds = _SHARE_FOR_DISCOVERY * (current_limits().seconds or 1)
    found_in, findings = findings_in(scope, scopes, request.like, seconds)
    record: dict[str, Any] = {"about": found_in.about, "period": _period(scope)}
    if findings is None or (law := findings.law) is None:
        tested = findings and findings.tested != NOTHING_TESTED and findings.tested
        return record | {"tested": tested, "withheld": findings and findings.withheld}
    return record | {
        "law": str(law),
        "formula": law.formula,
        "basis": law.basis,
        "tested": law.tested,
        "reason": law.reason,
        "obligations": law.proof.obligations if law.proof else (),
        "howToWin": _how_to_win(law),
        "exports": _exports(law),
    }


def _period(scope: Scope) -> dict[str, Any] | None:
    from sprague.show.patterns import period_in, period_sentence

    game = scope.game
    if scope.key != "1" or game.misere or game.loopy:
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


def argument(request: Request) -> dict[str, Any]:
    """Why a proved formula holds: in words, or for Lean. It is proved again, as tabs share this."""
    from sprague.study.guesses import Guess

    proof = Guess(request.scope, request.field("formula", str)).proof(request.like)
    if not proof.proved:
        raise LimitError(f"the formula was not proved a second time: {proof.reason}")
    return {"text": proof.law.export("lean") if request.field("lean", bool) else proof.law.why()}


def lines(request: Request) -> dict[str, Any]:
    from sprague.formulas.parser import parse_claim
    from sprague.show.law_lines import law_lines

    shape, others = window_of(request)
    claim = parse_claim(request.field("formula", str), len(shape) + len(others))
    found = law_lines(claim, shape, others) if len(shape) == 2 else []
    return {"lines": [line.round(2).tolist() for line in found]}
