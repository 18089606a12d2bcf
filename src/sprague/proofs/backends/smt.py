"""Decides obligations with z3, over the integers.

Only z3's "unsat" makes an obligation hold. z3 is imported when the first one is decided. No one
of its methods suits every problem, so they take turns, with more effort in each round.
"""

import decimal
import functools
import itertools
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from sprague.core import allowances
from sprague.core.errors import Limit, LimitError
from sprague.core.limits import Pulse, current_limits
from sprague.core.work import Budget, open_budgets
from sprague.formulas.expressions import Expr, Unreadable, Var, chained, op, substitute
from sprague.proofs.backend import Fails, Holds, Obligation, Unknown, Verdict
from sprague.proofs.backends import lemmas
from sprague.proofs.backends.smtlib import Domain, Facts, Problem

# In z3's own count of steps. A million take about a quarter of a second.
_FIRST_EFFORT = 200_000
_GROWTH = 5
_LEAST_TIMEOUT = 0.001
_LEAST_SHARE_OF_THE_PROCESSOR = 0.7
ALL_ROUNDS = 4
_MOST_REFINEMENTS = 12
# The older of z3's two solvers for linear arithmetic, which is the faster with many residues.
_SIMPLEX = "simplex"


@functools.cache
def _z3() -> Any:
    import z3  # type: ignore[import-untyped]

    return z3


class _Method(NamedTuple):
    """`tactic` is one of z3's, or `_SIMPLEX`. A method gets `share` times a round's effort."""

    tactic: str
    facts: tuple[Facts, ...] = ()
    domain: Domain = Domain.INTEGERS
    share: int = 1


def _methods(problem: Problem) -> list[_Method]:
    linear = ("qsat", "smt") if problem.has_quantifiers else (_SIMPLEX, "smt")
    if not problem.has_products:
        return list(map(_Method, linear))
    # A linear problem is nearly always decided, if only as having a false solution.
    methods = [_Method(linear[0], (Facts.PRODUCTS,), Domain.FREE_PRODUCTS, share=4)]
    for more in filter(problem.has_facts, (Facts.RESIDUES, Facts.DIFFERENCES)):
        methods.append(_Method(linear[0], (Facts.PRODUCTS, more), Domain.FREE_PRODUCTS, share=2))
    if problem.has_meaning_in_reals:
        methods.append(_Method("qfnra-nlsat", (Facts.GAPS,), Domain.REALS))
    methods.append(_Method("smt", (Facts.PRODUCTS,)))
    return methods if problem.has_quantifiers else [*methods, _Method("qfnra-nlsat")]


class SmtBackend:
    """It gives up after `rounds` rounds, each of which is five times as long as the last."""

    def __init__(self, rounds: int = ALL_ROUNDS) -> None:
        self._rounds = rounds

    def decide(self, obligation: Obligation) -> Verdict:
        """A violation is the first of those with the least sum, as far as z3 can quickly tell."""
        sizes = [chained("+", obligation.variables), *obligation.variables[:-1]]
        return self._verdict(obligation, sizes, is_exact=False)

    def first_violation(self, obligation: Obligation) -> Verdict:
        """As `decide`, but a violation is the first in lexicographic order."""
        return self._verdict(obligation, obligation.variables, is_exact=True)

    def any_violation(self, obligation: Obligation) -> Verdict:
        return self._verdict(obligation, [], is_exact=False)

    def _verdict(self, obligation: Obligation, sizes: Sequence[Expr], *, is_exact: bool) -> Verdict:
        try:
            search = _Search(obligation)
            verdict = search.verdict([], self._rounds)
            settled: list[Expr] = []
            for size in sizes:
                if isinstance(verdict, Fails):
                    verdict = search.least(verdict, size, settled, self._rounds if is_exact else 0)
                if isinstance(verdict, Fails):
                    settled.append(op("==", size, search.measured(size, verdict)))
        except Unreadable as error:
            return Unknown(str(error))
        except LimitError as error:
            return Unknown(str(error), error.limit)
        return verdict


class _Search:
    """Questions about one obligation. They raise Unreadable or LimitError."""

    def __init__(self, obligation: Obligation) -> None:
        self._variables = obligation.variables
        self._problem = Problem(obligation)
        # A context of its own keeps the result apart from earlier questions and other threads.
        self._context = _z3().Context()

    def measured(self, size: Expr, violation: Fails) -> int:
        found = substitute(size, dict(zip(self._variables, violation.where, strict=True)))
        assert isinstance(found, int)
        return found

    def least(self, known: Fails, size: Expr, settled: list[Expr], rounds: int) -> Fails | Unknown:
        """A violation of the least size. With no `rounds`, a quick try at that is enough."""
        low = 0
        for turn in itertools.count():
            high = self.measured(size, known)
            if low >= high:
                break
            # There is often just one violation, or else a small one.
            bound = high - 1 if turn % 8 == 0 else min((low + high) // 2, low * low + 8)
            verdict = self.verdict([*settled, op("<=", size, min(bound, high - 1))], rounds or 1)
            if isinstance(verdict, Unknown):
                return verdict if rounds else known
            if isinstance(verdict, Fails):
                known = verdict
            else:
                low = min(bound, high - 1) + 1
        return known

    def verdict(self, demands: list[Expr], rounds: int) -> Verdict:
        """`demands` are further conditions on a violation."""
        for _ in range(_MOST_REFINEMENTS):
            model = self._solution(demands, rounds)
            if isinstance(model, Holds | Unknown):
                return model
            corrections = self._corrections(model)
            if not corrections:
                return Fails(tuple(self._value(model, own.name) for own in self._variables))
            self._problem.add_facts(corrections)
        return Unknown("z3 would need more facts about gcd, primes or XOR", Limit.SCOPE)

    def _corrections(self, model: Any) -> list[Expr]:
        """The true values of the terms to which the solution gives false ones."""
        if not self._problem.loose_terms:
            return []
        values: dict[Var, Expr] = {v: self._value(model, v.name) for v in self._problem.variables}
        found = []
        for name, node in self._problem.loose_terms.items():
            args = [substitute(arg, values) for arg in node.args]
            numbers = [arg for arg in args if isinstance(arg, int)]
            if numbers == args and substitute(node, values) != self._value(model, name):
                found.append(lemmas.at_numbers(node, numbers))
        return found

    def _value(self, model: Any, name: str) -> int:
        term = model.eval(_z3().Int(name, self._context), model_completion=True)
        return int(decimal.Decimal(term.as_string()))  # int() refuses very long numbers.

    def _solution(self, demands: list[Expr], rounds: int) -> Any:
        """A model of z3, or else `Holds` or `Unknown`."""
        z3, problem = _z3(), self._problem
        extra = "".join(f"\n(assert {problem.condition(demand)})" for demand in demands)
        methods = _methods(problem)
        for effort in (_FIRST_EFFORT * _GROWTH**turn for turn in range(rounds)):
            for method in list(methods):
                script = problem.script(method.facts, method.domain)
                solver, answer, reason = self._checked(
                    method, script + extra, effort * method.share
                )
                if answer == z3.unsat:
                    return Holds()
                if answer == z3.sat and method.domain is Domain.INTEGERS:
                    return solver.model()
                if not _wants_more_effort(reason):
                    methods.remove(method)
        if methods:
            return Unknown("z3 found no answer with the effort that it was given", Limit.EFFORT)
        return Unknown("z3 has no method that decides it", Limit.SCOPE)

    def _checked(self, method: _Method, script: str, effort: int) -> tuple[Any, Any, str]:
        """The solver, its answer, and its reason if that is "unknown".

        z3's own time-out is on the wall clock, so a run that got less of the processor than it was
        allowed is made again with a longer one.
        """
        z3 = _z3()
        seconds = min([effort / allowances.Z3_STEPS_A_SECOND, *(b.left for b in open_budgets())])
        timeout = seconds = max(seconds, _LEAST_TIMEOUT)
        while True:
            solver = self._solver(method, effort, timeout)
            meter, time_out_at = Budget(seconds), time.monotonic() + timeout
            try:
                solver.from_string(script)
                answer = solver.check()
                reason = solver.reason_unknown() if answer == z3.unknown else ""
            except z3.Z3Exception as error:
                answer, reason = z3.unknown, str(error)
            was_starved = meter.used < _LEAST_SHARE_OF_THE_PROCESSOR * seconds
            if not (answer == z3.unknown and was_starved and time.monotonic() > time_out_at):
                return solver, answer, reason
            timeout *= max(seconds / max(meter.used, _LEAST_TIMEOUT), 2)

    def _solver(self, method: _Method, effort: int, timeout: float) -> Any:
        z3, limits = _z3(), current_limits()
        Pulse("the prover")()
        tactic = z3.Tactic("smt" if method.tactic == _SIMPLEX else method.tactic, self._context)
        if method.tactic == _SIMPLEX:
            tactic = z3.With(tactic, **{"arith.solver": 2}, ctx=self._context)
        solver = z3.AndThen("simplify", tactic, ctx=self._context).solver()
        if limits.deadline is not None:
            timeout = min(timeout, max(limits.deadline - time.monotonic(), 0))
        megabytes = min(limits.memory // 2**20 + 1, 2**31)
        solver.set(rlimit=effort, timeout=int(timeout * 1000) + 1, max_memory=megabytes)
        return solver


def _wants_more_effort(reason: str) -> bool:
    """`reason` is z3's own word for why it stopped. Raises LimitError if a limit was why."""
    if "keyboard" in reason:  # z3 takes Ctrl-C for itself.
        raise KeyboardInterrupt
    Pulse("the prover")()
    if "memory" in reason or "memout" in reason:
        raise LimitError("z3 passed the memory budget", limit=Limit.MEMORY)
    return any(word in reason for word in ("timeout", "cancel", "resource", "interrupt"))
