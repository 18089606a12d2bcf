"""Finds a law for every value of some parameters: tabulate many games, fit, prove, and grow."""

import itertools
from collections.abc import Iterator

from sprague.core.budgets import budgeted
from sprague.core.errors import InputError, Limit, LimitError
from sprague.core.game import ruleset_of
from sprague.core.positions import short_text
from sprague.core.questions import question
from sprague.core.refusals import Refusals
from sprague.core.work import Budget
from sprague.formulas.claims import Claim
from sprague.formulas.expressions import Expr
from sprague.laws.coverage import unseen_part
from sprague.laws.findings import NOTHING_TESTED, Findings
from sprague.laws.kinds.sample import Sample
from sprague.laws.parameters import cases, tables, templates
from sprague.laws.parameters.law import ParametricLaw
from sprague.laws.parameters.prover import ParametricProver
from sprague.laws.parameters.rows import Rows
from sprague.laws.windows import window_formulas
from sprague.proofs.proof import Proof

_KINDS = [
    "periods that are linear in the parameters, with cases on residues and sizes",
    "recursions of a sliding window",
    "laws of single games whose constants are linear in the parameters",
]
_MOST_PROVED_A_ROUND = 2
_SHARE_FOR_VALUES = 0.6


@question
def search_for_all(
    prover: ParametricProver, seconds: float, *, proved_only: bool = False, values: bool = False
) -> Findings:
    """With `values`, a law of the losing positions alone is not sought."""
    if not (isinstance(seconds, int | float) and seconds > 0):
        raise InputError(f"seconds must be a positive number, not {short_text(seconds)}")
    if next(prover.for_all.small_values(), None) is None:
        raise InputError("no small values of the parameters meet the condition of for_all")
    search, ran_out_of_time = _Search(prover, seconds, values), False
    try:
        with budgeted(search.budget):
            if prover.has_rules or not proved_only:
                search.run()
    except LimitError as error:
        ran_out_of_time = error.limit in (Limit.TIME, Limit.BUDGET)
    law = search.proved or search.conjecture()
    withheld = search.unseen if search.open and not law else None
    return Findings(
        law, _KINDS, search.tested, search.refuted, withheld, ran_out_of_time, not proved_only
    )


class _Search:
    def __init__(self, prover: ParametricProver, seconds: float, values_only: bool) -> None:
        self._prover, self._values_only = prover, values_only
        self.budget = Budget(seconds)
        self._seen: set[tuple[Expr, bool]] = set()
        self.proved: ParametricLaw | None = None
        # The undecided claims that agree with every table so far, with their results.
        self.open: list[tuple[Claim, Proof]] = []
        # Those of them that were fitted before the latest tables.
        self._confirmed: list[tuple[Claim, Proof]] = []
        self.refuted: list[Proof] = []
        self.tested = NOTHING_TESTED
        self.unseen: str | None = "no larger table has confirmed it"

    def conjecture(self) -> ParametricLaw | None:
        if self.unseen or not self._confirmed:
            return None
        claim, proof = max(self._confirmed, key=lambda pair: pair[0].gives_values)
        return ParametricLaw(self._prover, claim, proof, self.tested)

    def run(self) -> None:
        for rows in tables.growing(self._prover):
            outcomes = rows.outcomes() if rows.gives_values else rows
            self.open = [
                (claim, proof)
                for claim, proof in self.open
                if (rows if claim.gives_values else outcomes).agree_with(claim.expr)
            ]
            self._confirmed, self.tested = list(self.open), self._text(rows)
            if self._confirmed:
                self.unseen = self._unseen_part(outcomes)
                if not self.unseen:
                    return
            if rows.gives_values:
                self._try_values(rows)
            if not self.proved and not (self._values_only and rows.gives_values):
                self._try(outcomes)
            if self.proved:
                return

    def _try_values(self, rows: Rows) -> None:
        """Unless only values will do, some time is left for the losing positions."""
        share = 1 if self._values_only else _SHARE_FOR_VALUES
        with Refusals(), budgeted(self.budget.left * share):
            self._try(rows)

    def _try(self, rows: Rows) -> None:
        fresh = (e for e in self._formulas(rows) if (e, rows.gives_values) not in self._seen)
        for expr in itertools.islice(fresh, _MOST_PROVED_A_ROUND):
            self._seen.add((expr, rows.gives_values))
            claim = self._prover.claim(expr, gives_values=rows.gives_values)
            proof = self._prover.decide(claim, self.budget.left / 2, test_if_open=False)
            if proof.proved:
                self.proved = ParametricLaw(self._prover, claim, proof, self.tested)
            elif proof.reason:
                self.open.append((claim, proof))
            else:
                self.refuted.append(proof)
            if proof.status != "refuted":
                return

    def _formulas(self, rows: Rows) -> Iterator[Expr]:
        windows: list[Expr] = []
        if rows.gives_values and self._prover.has_rules:
            windows = list(filter(rows.agree_with, window_formulas(self._prover.rules)))
        # A heap whose bound keeps rising has no period.
        yield from windows[:1]
        fitters = (cases, templates) if len(rows.piles) == 1 else (templates, cases)
        for fitter in fitters:
            yield from fitter.formulas(rows)

    def _unseen_part(self, outcomes: Rows) -> str | None:
        """Why the tables may not have shown all that the rule does, if they may not."""
        prover, (values, table) = self._prover, outcomes.rows[-1]
        rule = ruleset_of(prover.game_at(values))
        largest = min(map(max, zip(*(row.values for row in outcomes.rows), strict=True)))
        for constant in set(rule.constants()).difference(values):
            if 2 * abs(constant) > largest:
                return f"the rule has the number {constant:,}, which the parameters did not pass"
        sample = Sample(table.astype("int32"), outcomes.piles, gives_values=False)
        return unseen_part(rule, prover.arity, sample)

    def _text(self, rows: Rows) -> str:
        last = rows.rows[-1]
        return (
            f"{len(rows.rows)} games, up to {self._prover.values_text(last.values)} "
            f"with piles below {last.table.shape[0]:,}"
        )
