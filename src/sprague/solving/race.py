"""The one loop that runs methods: they take turns, and each round has twice the effort.

A method joins at its own round, and offers attempts. An attempt has a full turn once the effort
reaches its price, and one that may be lucky has a share of the rounds before that. The first
to answer wins, so a question costs a small multiple of its best method.

When one attempt is left, or the question's account is empty, those that remain run one after the
other. Each goes on only while it can be expected to finish.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from sprague.core import allowances
from sprague.core.budgets import Account, OverBudget, budgeted
from sprague.core.engine import Unsuited
from sprague.core.errors import Limit, LimitError, RuleError
from sprague.core.work import Budget, Forecast, spend
from sprague.solving.ledger import Ledger
from sprague.solving.refusal import Stop, refusal, time_is_up

_Answer = TypeVar("_Answer", covariant=True)
_Found = TypeVar("_Found")


def _free() -> float:
    return 0


def _unknown() -> float:
    return math.inf


@dataclass(frozen=True, eq=False)
class Attempt(Generic[_Answer]):
    """`run` answers, or raises Unsuited or LimitError. After a stop it is called again."""

    name: str
    run: Callable[[], _Answer]
    # The effort from which it has full turns.
    price: Forecast = _free
    # All the work that it is expected to need. This may itself take work to find.
    forecast: Forecast = _unknown
    least_turn: float = allowances.FIRST_ROUND
    # Its share of the rounds below its price.
    long_shot: float = 0
    # Whether it has a first turn before anybody asks its price.
    opens: bool = False
    longest_opening: float = allowances.LONGEST_OPENING
    is_counted: bool = False
    # With no end in sight, it draws on the question's account.
    is_open_ended: bool = True
    # It keeps limits of its own, and so runs without a budget.
    plans_itself: bool = False
    is_proof: bool = False
    is_guess: bool = False
    # It waits for a sure method that is expected to finish soon. A guess also waits for a proof.
    defers: bool = False
    # The name of a slower way to do the same, which waits unless this one proves unsuited.
    supersedes: str = ""
    # How long the user's code may pass a turn before it is interrupted.
    overrun: float = allowances.RULE_OVERRUN


class Method(NamedTuple, Generic[_Answer]):
    """`offer` gives nothing where the method does not apply. It is called at the round `start`."""

    name: str
    start: float
    offer: Callable[[], Iterable[Attempt[_Answer]]]
    # Whether the work of the game's earlier questions brings its turn forward.
    takes_credit: bool = False


class _Runner(Generic[_Found]):
    def __init__(self, attempt: Attempt[_Found]) -> None:
        self.attempt = attempt
        self.last_turn = self.used = 0.0
        self.is_out = False
        self.error: Exception | None = None

    @property
    def expected(self) -> float:
        """A table that has passed its estimate is still expected, a little later each time."""
        later = 0 if self.attempt.is_open_ended else 4 * self.last_turn
        return max(self.attempt.forecast(), later)


class Race(Generic[_Found]):
    """`reserve` is the part of the account that is kept for a conjecture after a refusal."""

    def __init__(
        self,
        subject: Callable[[], str],
        methods: Iterable[Method[_Found]],
        ledger: Ledger | None = None,
        *,
        reserve: float = 0,
    ) -> None:
        self._subject, self._methods = subject, methods
        self._ledger, self._reserve = ledger or Ledger(), reserve
        self._entered: dict[str, list[_Runner[_Found]]] = {}
        self._answers: list[_Found] = []
        self._account = Account()

    def run(self, last_round: float = math.inf) -> _Found:
        """With `last_round`, only attempts that look cheap enough are made. Raises LimitError."""
        with Account() as self._account:
            self._account.leave(self._reserve + allowances.LEAST_FOR_A_PART)
            try:
                if self._in_rounds(last_round) or (last_round == math.inf and self._to_the_end()):
                    return self._answers[0]
            except LimitError as error:
                if error.limit is Limit.TIME:
                    time_is_up(error, self._stops())
                raise
        raise refusal(self._subject(), self._stops())

    def _in_rounds(self, last_round: float) -> bool:
        effort = allowances.FIRST_ROUND
        while effort <= last_round:
            have_all_entered = True
            for method in self._methods:
                credit = self._ledger.credit(method.name) if method.takes_credit else 0
                if method.name not in self._entered and max(effort, credit) < method.start:
                    have_all_entered = False
                    continue
                for runner in self._runners_of(method):
                    turn = self._turn(runner, max(effort, credit), last_round == math.inf)
                    if turn:
                        self._ledger.note_turn(method.name, turn)
                        if self._takes_turn(runner, turn):
                            return True
            if have_all_entered and len(self._contenders()) <= (last_round == math.inf):
                return False
            effort *= 2
        return False

    def _runners_of(self, method: Method[_Found]) -> Iterator[_Runner[_Found]]:
        """An offer that is not needed is never made."""
        if method.name in self._entered:
            yield from self._entered[method.name]
            return
        runners = self._entered[method.name] = []
        for attempt in method.offer():
            runners.append(_Runner(attempt))
            yield runners[-1]

    def _runners(self) -> list[_Runner[_Found]]:
        return [runner for runners in self._entered.values() for runner in runners]

    def _is_standing(self, runner: _Runner[_Found]) -> bool:
        """One that is superseded comes back only if it might do what the other could not."""
        if runner.is_out:
            return False
        for other in self._runners():
            if other.attempt.supersedes != runner.attempt.name or not other.last_turn:
                continue
            if not other.is_out:
                return False
            if isinstance(other.error, LimitError) and (
                other.error.limit is not Limit.SCOPE or runner.attempt.price() > allowances.UNASKED
            ):
                return False
        return True

    def _contenders(self) -> list[_Runner[_Found]]:
        """Those that a later round could give a turn."""
        return [
            runner
            for runner in filter(self._is_standing, self._runners())
            if (runner.attempt.long_shot or runner.attempt.price() < math.inf)
            and self._left_for(runner) > 0
        ]

    def _left_for(self, runner: _Runner[_Found]) -> float:
        if not runner.attempt.is_open_ended:
            return math.inf
        guesses = [own for own in self._runners() if own.attempt.is_guess and not own.is_out]
        if runner in guesses:
            return self._account.left
        guessed = sum(own.used for own in guesses)
        reserve = max(allowances.CONJECTURE - guessed, 0) if guesses else self._reserve
        return self._account.left - reserve

    def _turn(self, runner: _Runner[_Found], effort: float, takes_chances: bool) -> float:
        """The budget that it gets in this round, or 0."""
        attempt = runner.attempt
        if not self._is_standing(runner):
            return 0
        if attempt.opens and takes_chances and not runner.last_turn:
            # What has answered before is likely to do so again, with about as much work.
            as_before = 2 * self._ledger.longest_answer(attempt.name)
            return max(attempt.least_turn, min(as_before, attempt.longest_opening))
        if effort >= attempt.price() and not (attempt.defers and effort < self._patience(attempt)):
            turn = max(effort, attempt.least_turn)
        elif effort >= attempt.price() and self._may_go_ahead(runner):
            return self._patience(attempt)
        else:
            turn = effort * attempt.long_shot * takes_chances
        is_worth_it = turn >= max(attempt.least_turn, 2 * runner.last_turn)
        return turn if is_worth_it and (attempt.plans_itself or self._left_for(runner) > 0) else 0

    def _may_go_ahead(self, waiting: _Runner[_Found]) -> bool:
        """A proof does not wait for a slow rival, but has one try that is as long."""
        is_fresh = waiting.attempt.is_proof and not waiting.last_turn
        is_far_off = self._patience(waiting.attempt) > allowances.BEFORE_A_PROOF
        return is_fresh and is_far_off and self._left_for(waiting) > 0

    def _patience(self, waiting: Attempt[_Found]) -> float:
        """The effort that the other sure methods get before this one has a turn."""
        rivals = [
            own for own in self._contenders() if not (own.attempt.defers or own.attempt.is_guess)
        ]
        soonest = min((rival.expected for rival in rivals), default=math.inf)
        if soonest <= allowances.BEFORE_GUESSING:
            return soonest
        may_be_proved = waiting.is_guess and any(own.attempt.is_proof for own in self._contenders())
        return allowances.PROOF_BEFORE_GUESSING if may_be_proved else 0

    def _takes_turn(self, runner: _Runner[_Found], turn: float) -> bool:
        attempt, runner.last_turn = runner.attempt, turn
        if attempt.plans_itself:
            return self._succeeds(runner, None)
        left = self._left_for(runner)
        # The account is in processor time, of which counted work may take more than its price.
        if attempt.is_counted and turn * allowances.SLACK <= left:
            budget = Budget(turn, is_counted=True, overrun=attempt.overrun)
        else:
            budget = Budget(min(turn, left), overrun=attempt.overrun)
        return self._succeeds(runner, budget)

    def _to_the_end(self) -> bool:
        waiting = self._contenders()
        others = [runner for runner in self._runners() if runner not in waiting]
        for runner in waiting + others:
            attempt = runner.attempt
            left = min(self._left_for(runner), self._account.left)
            if self._is_standing(runner) and (left > 0 or attempt.forecast is not _unknown):
                runner.last_turn = math.inf
                seconds = max(left, allowances.FIRST_ROUND)
                budget = Budget(seconds, forecast=attempt.forecast, overrun=attempt.overrun)
                if self._succeeds(runner, None if attempt.plans_itself else budget):
                    return True
        return False

    def _succeeds(self, runner: _Runner[_Found], budget: Budget | None) -> bool:
        attempt = runner.attempt
        spend(allowances.INQUIRY)
        try:
            with budgeted(budget, attempt.name) if budget else nullcontext():
                self._answers.append(attempt.run())
        except OverBudget as error:
            runner.error, runner.is_out = error.with_traceback(None), error.budget is not budget
        except LimitError as error:
            if error.limit is Limit.TIME:
                raise
            self._retire(runner, error)
        except (Unsuited, RecursionError) as error:
            self._retire(runner, error)
        except RuleError as error:
            # A deep tree may overflow Python's stack in one method and not in another.
            if not isinstance(error.__cause__, RecursionError):
                raise
            self._retire(runner, error)
        finally:
            used = budget.used if budget else 0
            # Work with few safe points may have passed its turn by far.
            runner.used, runner.last_turn = runner.used + used, max(runner.last_turn, used / 2)
        if self._answers:
            self._ledger.note_answer(attempt.name, runner.used if attempt.is_counted else 0)
            if runner.used > allowances.LAWS:
                self._account.note_progress()
        return bool(self._answers)

    def _retire(self, runner: _Runner[_Found], error: Exception) -> None:
        # The traceback would keep alive all that the method had built.
        runner.is_out, runner.error = True, error.with_traceback(None)
        error.__context__ = None

    def _stops(self) -> Sequence[Stop]:
        replaced = {own.attempt.supersedes for own in self._runners() if own.last_turn}
        ran = [own for own in self._runners() if own.last_turn]
        return [
            Stop(own.attempt.name, own.error, own.used, own.is_out)
            for own in ran
            if own.attempt.name not in replaced or own.is_out or own.last_turn == math.inf
        ]
