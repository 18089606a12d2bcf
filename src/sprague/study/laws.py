"""The search for the law of a scope."""

from sprague.core.positions import Position, is_piles
from sprague.laws.discover import findings_for
from sprague.laws.findings import Findings
from sprague.laws.whole.likeness import forms_of
from sprague.study.scopes import ANY, OPENINGS, Scope


def findings_in(
    scope: Scope, scopes: list[Scope], like: Position, seconds: float
) -> tuple[Scope, Findings | None]:
    """None if no formula is sought. Where whole positions have no law, their openings may."""
    openings = next((own for own in scopes if own.key == OPENINGS and scope.key == ANY), None)
    findings = _findings(scope, like, seconds / 2 if openings else seconds)
    if openings and not (findings and findings.law):
        other = _findings(openings, like, seconds / 2)
        if other and other.law:
            return openings, other
    return scope, findings


def _findings(scope: Scope, like: Position, seconds: float) -> Findings | None:
    game = scope.lawful
    if game is None or (not scope.sides and (game.loopy or not forms_of(like))):
        return None
    is_of_piles = not scope.sides and is_piles(like)
    return findings_for(
        game,
        piles=ANY if is_of_piles else scope.sides or None,
        like=None if is_of_piles or scope.sides else like,
        values=False,
        for_all=None,
        seconds=seconds,
    )
