"""The planner: it gives each job to the table of methods, and notes what the answer rests on."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Generic

from sprague.core import allowances
from sprague.core.answers import Basis, Justification, Outcome
from sprague.core.budgets import Account, budgeted
from sprague.core.engine import Engine
from sprague.core.errors import SpragueError
from sprague.core.evidence import Evidence, rests_on
from sprague.core.play import Policy
from sprague.core.positions import Position
from sprague.rules.described import Described
from sprague.solving.found_laws import FoundLaws
from sprague.solving.game_engines import GameEngines
from sprague.solving.inquiry import Answered, Inquiry
from sprague.solving.jobs import Answer, Job, Value
from sprague.solving.methods import GUESSING, METHODS, Row
from sprague.solving.race import Method, Race

_VERDICTS = {Outcome.N: "wins", Outcome.P: "loses", Outcome.D: "draws"}


class _Methods(Generic[Answer]):
    """The rows of the table, each bound to one inquiry when the race comes to it."""

    def __init__(self, rows: Sequence[Row], inquiry: Inquiry[Answer]) -> None:
        self._rows, self._inquiry = rows, inquiry

    def __iter__(self) -> Iterator[Method[Answered[Answer]]]:
        for name, start, _, offer, takes_credit in self._rows:
            yield Method(name, start, functools.partial(offer, self._inquiry), takes_credit)


class Planner:
    """Planners of one game with different policies share their `engines` and `laws`."""

    def __init__(
        self, engines: GameEngines, laws: FoundLaws, policy: Policy, rows: Sequence[Row] = ()
    ) -> None:
        self.ruleset = engines.ruleset
        self.engines, self.laws, self.policy = engines, laws, policy
        self._rows = [row for row in rows or METHODS if row.policy.value <= policy.value]

    def __reduce__(self) -> tuple[type["Planner"], tuple[GameEngines, FoundLaws, Policy]]:
        return Planner, (self.engines, self.laws, self.policy)

    def under(self, policy: Policy) -> "Planner":
        """Discovery gets a planner that only computes, and nothing that it asks may raise that."""
        if policy is self.policy or self.policy is Policy.COMPUTE:
            return self
        return Planner(self.engines, self.laws, policy)

    def answer(self, job: Job[Answer], last_round: float = math.inf) -> Answered[Answer]:
        """Raises LimitError if no method answers."""
        self.engines.latest_kinds = [job.kind]
        methods = _Methods(self._rows, Inquiry(self.engines, self.laws, self.policy, job))
        reserve = allowances.CONJECTURE * self._gives_advice
        race = Race(job.subject, methods, self.engines.ledgers[job.kind], reserve=reserve)
        answered = race.run(last_round)
        if answered.engine is not None and answered.engine is not self.engines.search:
            self.laws.note_use(answered.engine)
            rests_on(functools.partial(answered.engine.justification, job.part))
        return answered

    def engine_for(self, part: Position, needs_value: bool) -> Engine:
        """The one that answers for this part. Asking it again costs little."""
        engine = self.answer(Value(part, needs_value)).engine
        assert engine is not None
        return engine

    def is_a_law(self, engine: Engine) -> bool:
        is_general = engine is self.engines.search or not engine.finds_moves
        return not is_general and engine not in self.engines.own

    def advice(self, outcome_by: Callable[["Planner"], Outcome]) -> str | Outcome | None:
        """After a refusal: the conjecture that fits, if one does, and its verdict."""
        if not self._gives_advice:
            return None
        guessing = Planner(self.engines, self.laws, Policy.GUESS, GUESSING)
        with Account() as account, Evidence() as evidence:
            try:
                with budgeted(min(account.left, allowances.QUESTION)):
                    outcome = outcome_by(guessing)
                    guess = evidence.added_to(Justification(Basis.PROVED, ""))
            except SpragueError:
                return "No conjecture was found either, so --guess is unlikely to help"
        if guess.basis is not Basis.CONJECTURED:
            return outcome
        return (
            f"CONJECTURED, not proved: the player to move {_VERDICTS[outcome]}. "
            f"{guess.reason.strip()} To take that as the answer, add --guess, or guess=True"
        )

    @property
    def _gives_advice(self) -> bool:
        is_users = isinstance(self.ruleset, Described) and self.ruleset.is_users_code
        return is_users and self.policy is Policy.PROVE
