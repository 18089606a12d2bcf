"""Budgets of work, and the safe points at which Sprague's own methods stop.

A budget counts priced steps, or else this thread's processor time, so a busy machine changes
nothing. `OutOfBudget` is no `Exception`. It passes all the work inside the budget that ran out,
so that work cannot take it for a failure of its own and remember one.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

from sprague.core import allowances

# It gives the work that a method is expected to need in all, which is infinite if nobody knows.
Forecast: TypeAlias = Callable[[], float]


class Budget:
    """With a `forecast` it is extended for work that is expected to finish. Others are fixed.

    The watchdog interrupts a user's code that goes on for `overrun` beyond it.
    """

    def __init__(
        self,
        seconds: float,
        *,
        is_counted: bool = False,
        forecast: Forecast | None = None,
        overrun: float = allowances.RULE_OVERRUN,
    ) -> None:
        self.seconds, self.is_fixed = seconds, forecast is None
        self.counted = 0.0
        self._is_counted, self._forecast, self._overrun = is_counted, forecast, overrun
        self._started = time.thread_time()
        self._look_again_after(self._most_processor_time)

    @property
    def used(self) -> float:
        taken = time.thread_time() - self._started
        if not self._is_counted:
            return taken
        return max(self.counted, (taken - allowances.LEAST_SLACK) / allowances.SLACK)

    @property
    def left(self) -> float:
        return self.seconds - self.used

    def is_spent(self) -> bool:
        if self._is_counted and self.counted > self.seconds:
            return True
        # Processor time is slow to read, and cannot pass faster than the wall clock does.
        if time.monotonic() < self._next_look:
            return False
        left = self._most_processor_time - (time.thread_time() - self._started)
        if left > 0:
            self._look_again_after(left)
            return False
        return not self._goes_on()

    def is_overrun(self) -> bool:
        """Whether it has run out, and no safe point has come since. Any thread may ask."""
        is_late = time.monotonic() > self._next_look + self._overrun
        return is_late and time.process_time() > self._process_end + self._overrun

    def extend(self, seconds: float) -> None:
        """Leave it at least so much."""
        if seconds > self.left:
            self.seconds = self.used + seconds
            self._look_again_after(seconds)

    @property
    def _most_processor_time(self) -> float:
        if self._is_counted:
            return self.seconds * allowances.SLACK + allowances.LEAST_SLACK
        return self.seconds

    def _look_again_after(self, seconds: float) -> None:
        self._next_look = time.monotonic() + seconds
        self._process_end = time.process_time() + seconds

    def _goes_on(self) -> bool:
        forecast, self._forecast = self._forecast, None
        if forecast is None:
            return False
        # The forecast passes safe points of its own.
        seconds = self.seconds
        self.extend(math.inf)
        expected = forecast()
        self.seconds = seconds
        self._look_again_after(0)
        if expect(expected):
            self.extend(allowances.OVER_ESTIMATE * expected + allowances.BEYOND_ESTIMATE)
        return self.left > 0


class OutOfBudget(BaseException):
    def __init__(self, budget: Budget) -> None:
        self.budget = budget


# The open budgets, from the outermost.
_open: ContextVar[tuple[Budget, ...]] = ContextVar("budgets", default=())


@contextmanager
def charged_to(budgets: tuple[Budget, ...]) -> Iterator[None]:
    token = _open.set(budgets)
    try:
        yield
    finally:
        _open.reset(token)


def open_budgets() -> tuple[Budget, ...]:
    return _open.get()


def spend(work: float = 0) -> None:
    """Count this work. This is a safe point, at which a budget that has run out stops the work."""
    budgets = _open.get()
    for budget in budgets:
        budget.counted += work
    for budget in budgets:
        if budget.is_spent():
            raise OutOfBudget(budget)


def note(work: float) -> None:
    """Count work that is finished, and should not be lost to a stop."""
    for budget in _open.get():
        budget.counted += work


def extend_budgets(seconds: float) -> None:
    """Leave so much in the innermost budgets, as far as they are not fixed."""
    for budget in reversed(_open.get()):
        if budget.is_fixed:
            return
        budget.extend(seconds)


def expect(seconds: float) -> bool:
    """Let work go on that should finish in about so long. Returns False if that is too long."""
    if seconds > allowances.UNASKED:
        return False
    extend_budgets(allowances.OVER_ESTIMATE * seconds + allowances.BEYOND_ESTIMATE)
    return True


def has_room_for(seconds: float) -> bool:
    return all(seconds <= budget.left for budget in _open.get() if budget.is_fixed)


def require_room_for(seconds: float) -> None:
    """Stop now if a fixed budget would stop this work before it is half done."""
    for budget in _open.get():
        if budget.is_fixed and seconds > 2 * max(budget.left, 0):
            raise OutOfBudget(budget)
