"""A user's guess at a law: what it says of each position, and whether it is true."""

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sprague.core import allowances
from sprague.core.answers import Outcome
from sprague.core.budgets import at_most
from sprague.core.errors import CycleError, InputError, RuleError
from sprague.core.game import ruleset_of
from sprague.core.positions import Piles, Position, as_piles, is_piles, short_text
from sprague.formulas.claims import Claim
from sprague.formulas.parser import parse_claim, piles_named
from sprague.formulas.statements import sentence
from sprague.formulas.whole.claims import SUBJECTS, WholeClaim
from sprague.formulas.whole.parser import parse_whole
from sprague.formulas.whole.printer import whole_sentence
from sprague.laws.prove import prove
from sprague.proofs.proof import Proof
from sprague.rules.described import Described
from sprague.study.examples import small_positions
from sprague.study.scopes import ANY, Scope, Solved

_OF_WHOLE_POSITIONS = rf"\b({'|'.join(name for name in SUBJECTS if name != 'n')}|factors)\b"
_MOST_TESTED = 1000


class Verdict(NamedTuple):
    """A counterexample is a `cell` of the scope's table, or else a `position` of its game."""

    proof: Proof
    cell: Piles | None = None
    position: Position = None


class Guess:
    """A formula in the scope's numbers or about whole positions, with or without its heading."""

    def __init__(self, scope: Scope, text: str) -> None:
        self._scope, self._text = scope, text
        self.claim: Claim | WholeClaim
        if re.search(_OF_WHOLE_POSITIONS, text) or not (count := scope.sides or piles_named(text)):
            self.claim = parse_whole(text, ruleset_of(scope.game).parameters())
        else:
            self.claim = parse_claim(text, max(count, piles_named(text) or 0))
        if self.claim.gives_values and (scope.game.misere or scope.game.loopy):
            raise InputError("values do not decide this game; state the losing positions")

    def at_cell(self, index: Piles) -> int | None:
        """None where it says nothing. Raises InputError where it has no value."""
        if isinstance(self.claim, Claim):
            return self.claim(index) if len(index) == len(self.claim.piles) else None
        try:
            _, position = self._scope.position_at(index)
        except InputError:
            return None
        return self.at_position(position)

    def at_position(self, position: Position) -> int | None:
        """As `at_cell`."""
        if isinstance(self.claim, WholeClaim):
            return self.claim(position) if self.claim.speaks_of(position) else None
        piles = as_piles(position)
        return self.claim(piles) if piles and len(piles) == len(self.claim.piles) else None

    def failure(self, solved: Solved, index: Piles | None = None) -> str | None:
        """How it is wrong about this position, which may be a cell."""
        place = short_text(solved.position)
        try:
            claimed = self.at_position(solved.position) if index is None else self.at_cell(index)
        except InputError:  # The proof of a law of whole positions also excuses the empty one.
            return f"The formula has no value at {place}." if solved.position else None
        if claimed is None:
            return None
        if self.claim.gives_values:
            wrong = f"{place} has the value {solved.value}, and not {claimed}."
            return None if claimed == solved.value else wrong
        loses = solved.outcome is Outcome.P
        wrong = f"{place} {'loses' if loses else 'does not lose'}, against the claim."
        return None if bool(claimed) == loses else wrong

    @property
    def is_the_known_formula(self) -> bool:
        """Whether a theorem of the scope says just this."""
        known = self._scope.known
        return known is not None and self.claim.expr == parse_claim(known.formula, 1).expr

    def verdict(self, like: Position) -> Verdict:
        """The prover's, if it has one; else that of small positions like this part."""
        proof = self.proof(like)
        if proof.status == "refuted":
            return self._located(proof)
        tested = 0
        for index, solved in () if proof.proved else self._solved(like):
            if failure := self.failure(solved, index):
                refuted = Proof(proof.claim, counterexample=solved.position, failure=failure)
                return Verdict(refuted, index, solved.position)
            tested += 1
        if not tested:
            return Verdict(proof)
        reason = f"None of {tested:,} small positions refutes it, but {proof.reason}."
        return Verdict(Proof(proof.claim, reason=reason))

    def proof(self, like: Position) -> Proof:
        scope, claim = self._scope, self.claim
        if isinstance(claim, WholeClaim):
            if is_piles(like):
                return prove(scope.game, self._text, piles=ANY)
            return Proof(whole_sentence(claim), reason="only a law of piles can be proved")
        if not (scope.sides or as_piles(like)):
            raise InputError(f"these positions are no piles; call one {' or '.join(SUBJECTS[:-1])}")
        is_own = scope.sides == len(claim.piles)
        game = scope.lawful if is_own else scope.game
        if game is None or not isinstance(ruleset_of(game), Described):
            return Proof(sentence(claim), reason="the prover cannot take these positions")
        return prove(game, self._text, piles=len(claim.piles))

    def _located(self, proof: Proof) -> Verdict:
        scope, piles = self._scope, as_piles(proof.counterexample)
        is_of_cells = isinstance(self.claim, Claim) or scope.table is scope.game
        if piles and len(piles) == scope.sides and is_of_cells:
            with contextlib.suppress(InputError):
                return Verdict(proof, piles, scope.position_at(piles)[1])
        return Verdict(proof, None, proof.counterexample)

    def _solved(self, like: Position) -> Iterable[tuple[Piles | None, Solved]]:
        scope = self._scope
        if not scope.sides or (isinstance(self.claim, WholeClaim) and type(like) is not int):
            return [(None, own) for own in small_positions(scope.game, like, _MOST_TESTED)]
        found: list[tuple[Piles | None, Solved]] = []
        with at_most(allowances.PICTURE):
            for index in itertools.islice(_by_size(scope.sides), _MOST_TESTED):
                with contextlib.suppress(InputError, RuleError, CycleError):
                    found.append((index, scope.solved_at(index)))
        return found


def _by_size(sides: int) -> Iterator[Piles]:
    for largest in itertools.count():
        for rest in itertools.product(range(largest + 1), repeat=sides - 1):
            yield from (
                (*rest, last) for last in range(largest * (largest not in rest), largest + 1)
            )
