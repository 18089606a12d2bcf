"""Blocks that may do only so much work, and the account from which one question pays."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sprague.core import allowances
from sprague.core.errors import Limit, LimitError
from sprague.core.limits import TRY_ANYWAY, Watched, current_limits
from sprague.core.watchdog import Interruption
from sprague.core.work import Budget, OutOfBudget, charged_to, extend_budgets, open_budgets


class OverBudget(LimitError):
    """The work of a `budgeted` block was cut short. It comes out of that block, and no other."""

    def __init__(self, *args: object, budget: Budget | None = None) -> None:
        super().__init__(*args, limit=Limit.BUDGET)
        self.budget = budget


@contextmanager
def budgeted(given: Budget | float, what: str = "the work") -> Iterator[Budget]:
    """Raises OverBudget if the block needs more. A number is a budget of processor time."""
    budget = given if isinstance(given, Budget) else Budget(given)
    watched = Watched(current_limits().memory, current_limits().deadline, budget)
    try:
        with charged_to((*open_budgets(), budget)), watched:
            yield budget
        # A rule may have caught the interruption, and ended with too few options.
        if not watched.was_overrun:
            return
    except OutOfBudget as stop:
        if stop.budget is not budget:
            raise
    except (Interruption, Exception):
        if not watched.was_overrun:
            raise
    used = max(budget.used, budget.seconds)
    raise OverBudget(
        f"{what} had no end in sight after {used:.2g} s of work. {TRY_ANYWAY}", budget=budget
    )


@contextmanager
def at_most(given: Budget | float) -> Iterator[Budget]:
    """A block that just ends when its budget does."""
    try:
        with budgeted(given) as budget:
            yield budget
    except OverBudget as error:
        if error.budget is not budget:
            raise


def lifted(allowance: float) -> float:
    """The allowance, raised in step with a time limit that is longer than a question usually is."""
    return allowance * max((current_limits().seconds or 0) / allowances.QUESTION, 1)


class Account:
    """A `with` block for one question. Questions inside it share the outermost account."""

    def __init__(self) -> None:
        self._end: float | None = None

    def __enter__(self) -> "Account":
        running = _account.get() or self
        self._token = _account.set(running)
        return running

    def __exit__(self, *_: object) -> None:
        _account.reset(self._token)

    @property
    def left(self) -> float:
        """What methods with no end in sight may still do. It starts to run when it is first read.

        A time limit or a fixed budget takes its place, and then this is infinite.
        """
        if current_limits().seconds or any(budget.is_fixed for budget in open_budgets()):
            return math.inf
        if self._end is None:
            self._end = time.thread_time() + allowances.QUESTION
        return self._end - time.thread_time()

    def leave(self, seconds: float) -> None:
        """Raise what is left to at least so much."""
        if self._end is not None:
            self._end = max(self._end, time.thread_time() + seconds)

    def note_progress(self) -> None:
        self.leave(allowances.AFTER_PROGRESS)
        extend_budgets(allowances.AFTER_PROGRESS)

    def renew(self) -> None:
        """The question has its answer, and what follows is another piece of work."""
        self._end = None


_account: ContextVar[Account | None] = ContextVar("account", default=None)
