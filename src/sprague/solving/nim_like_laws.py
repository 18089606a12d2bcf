"""Proves that a game's parts act as Nim heaps under misère play, from their law of values.

If a lone part loses exactly where its normal value is 1, then a part of value 0 with a move wins,
and so has a move to the value 1. That is all that `NimLikeSums` needs.
"""

from sprague.core import allowances
from sprague.core.budgets import lifted
from sprague.core.engine import Unsuited
from sprague.core.errors import LimitError
from sprague.core.game import Game
from sprague.core.positions import Position
from sprague.engines.misere.nim_like import NimLikeSums
from sprague.formulas.claims import Claim
from sprague.formulas.expressions import op
from sprague.laws.law import Law, claim_of, engine_of
from sprague.laws.prover import Prover

_WHY = "By a proof, a lone part loses exactly where its normal value is 1, so the parts are tame."


def nim_like_sums(misere: Game, normal: Law, part: Position) -> NimLikeSums:
    """`normal` is the proved law of such parts' values. Raises Unsuited or LimitError."""
    values = claim_of(normal)
    if values.is_recursive:
        raise Unsuited("the law of the normal values is a recursion, which the prover cannot use")
    claim = Claim(op("==", values.expr, 1), len(values.piles), gives_values=False)
    prover = Prover(misere, None if type(part) is int else len(part))
    proof = prover.decide(claim, lifted(allowances.SIDE_PROOF), test_if_open=False)
    if proof.limit is not None:
        raise LimitError(proof.reason, limit=proof.limit)
    if not proof.proved:
        raise Unsuited(proof.reason or "a lone part does not lose just where its value is 1")
    return NimLikeSums(engine_of(normal), _WHY)
