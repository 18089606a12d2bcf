"""The words of a refusal: which methods ran, what stopped each, and what to try."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from sprague.core.budgets import OverBudget
from sprague.core.errors import Limit, LimitError, RuleError
from sprague.core.limits import MORE_MEMORY, TRY_ANYWAY
from sprague.core.notation import listed

_REMEDIES = (MORE_MEMORY, TRY_ANYWAY)
_TRIED = "Methods that had a turn:"


class Stop(NamedTuple):
    """How one attempt ended. Unless it `is_out`, it was still taking turns."""

    name: str
    error: Exception | None
    used: float
    is_out: bool

    @property
    def reason(self) -> str:
        if isinstance(self.error, RecursionError):
            return "the position is nested too deeply for Python to search from it"
        if isinstance(self.error, OverBudget) and not self.is_out:
            return f"it had no end in sight after {self.used:.2g} s of work. {TRY_ANYWAY}"
        return str(self.error or "")


def refusal(subject: str, stops: Sequence[Stop]) -> Exception:
    """An attempt that ended without a reason did not apply after all, and is left out."""
    for stop in stops:
        if isinstance(stop.error, RuleError):
            return stop.error
    stops = [stop for stop in stops if stop.reason]
    if not stops:
        return LimitError(f"no method applies to {subject}")
    if len(stops) == 1 and stops[0].is_out and isinstance(stops[0].error, LimitError):
        return stops[0].error
    lines = [f"no method reaches {subject}:"]
    for stop in stops:
        first, _, rest = _without_remedies(stop.reason).partition("\n")
        lines += [f"- {stop.name}: {first}", *textwrap.indent(rest, "  ").splitlines()]
    lines += [own for own in _REMEDIES if any(own in stop.reason for stop in stops)]
    return LimitError("\n".join(lines), limit=_limit_of(stops))


def time_is_up(error: LimitError, stops: Sequence[Stop]) -> None:
    """Add the methods that ran to the error of the user's time limit."""
    names = list(dict.fromkeys(stop.name for stop in stops if stop.reason or not stop.is_out))
    if len(names) > 1 and _TRIED not in str(error):
        error.args = (f"{error}. {_TRIED} {listed(names, most=len(names))}",)


def _without_remedies(reason: str) -> str:
    for remedy in _REMEDIES:
        reason = reason.replace(f". {remedy}", "").replace(f"\n{remedy}", "")
    return reason


def _limit_of(stops: Sequence[Stop]) -> Limit:
    """More time helps if any method was stopped for the lack of it."""
    limits = {stop.error.limit for stop in stops if isinstance(stop.error, LimitError)}
    if limits & {Limit.BUDGET, Limit.EFFORT}:
        return Limit.EFFORT
    return Limit.MEMORY if Limit.MEMORY in limits else Limit.SCOPE
