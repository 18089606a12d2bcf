"""A claim about any number of piles, decided for one length at a time."""

from typing import NamedTuple

from sprague.core.game import Game, ruleset_of
from sprague.core.work import Budget
from sprague.formulas.whole.claims import WholeClaim
from sprague.formulas.whole.printer import whole_sentence
from sprague.formulas.whole.unrolling import unrolled, unrolled_term
from sprague.laws.arities import MOST_PILES
from sprague.laws.prover import Prover
from sprague.proofs.proof import Proof

# The prover's work doubles with each pile, or worse.
_LENGTHS_TRIED = range(1, 7)


def decide_at_length(game: Game, claim: WholeClaim, count: int, seconds: float) -> Proof:
    """Proved means: true of every legal tuple of `count` piles from 0.

    Refuted means that the whole claim is false, as it speaks of every tuple of this length.
    """
    text = whole_sentence(claim)
    if claim.subject != "piles" or not 1 <= count <= MOST_PILES:
        return Proof(text, reason=f"one length is proved only for 1 to {MOST_PILES} piles")
    if not ruleset_of(game).takes(count):
        return Proof(text, reason=f"{game.name} has no positions of that length")
    fixed = unrolled(claim, count)
    if fixed is None:
        return Proof(text, reason="the formula cannot be written out for a fixed length")
    proof = Prover(game, count).decide(fixed, seconds, test_if_open=False)
    if proof.status == "refuted" and unrolled_term(claim.domain, count) != 1:
        return Proof(text, reason="the formula is not right at every tuple of that length")
    return proof


class Lengths(NamedTuple):
    """The lengths that are proved, and the first that is not, with its result."""

    proved: list[int]
    failure: tuple[int, Proof] | None

    def __str__(self) -> str:
        if not self.proved:
            return "no length is proved"
        *others, last = self.proved
        listed = f"{', '.join(map(str, others))} and {last}" if others else str(last)
        return f"it is proved for {listed} {'pile' if self.proved == [1] else 'piles'}"


def decide_small_lengths(game: Game, claim: WholeClaim, seconds: float) -> Lengths:
    """Goes through the lengths of which the claim speaks, up to the first that is not proved."""
    budget = Budget(seconds)
    proved: list[int] = []
    for count in _LENGTHS_TRIED:
        if unrolled_term(claim.domain, count) == 0 or not ruleset_of(game).takes(count):
            continue
        proof = decide_at_length(game, claim, count, budget.left)
        if not proof.proved:
            return Lengths(proved, (count, proof))
        proved.append(count)
    return Lengths(proved, None)
