"""One task's answer. Whatever goes wrong in Python becomes a result."""

import contextlib
import os

from sprague.catalogue.loading import load, read_param
from sprague.core.answers import Basis
from sprague.core.errors import Limit, LimitError, SpragueError
from sprague.core.game import Game
from sprague.core.limits import limits, memory_text
from sprague.laws.arities import choose_arity
from sprague.laws.discovery import search_for_law
from sprague.laws.findings import NOTHING_TESTED
from sprague.solving.periods import seek_period
from sprague.solving.quotients import seek_quotient
from sprague.survey.sources import unpacked
from sprague.survey.tasks import Result, Status, Task

_LONGEST_DETAIL = 2000


def answer(task: Task) -> Result:
    source, spec = task.member.source, task.member.spec
    with unpacked(source) if source else contextlib.nullcontext("") as folder:
        if source:
            spec = os.path.join(folder, os.path.basename(source.path)) + spec[len(source.path) :]
        result = _guarded(task, spec)
    if source and result.detail:  # so that it reads the same wherever it ran
        typed = os.path.join(os.path.dirname(source.path), "")
        result = result._replace(detail=result.detail.replace(os.path.join(folder, ""), typed))
    return result._replace(detail=result.detail and result.detail[:_LONGEST_DETAIL])


def _guarded(task: Task, spec: str) -> Result:
    question, effort = task.question, task.effort
    try:
        with limits(memory=effort.memory, threads=1):
            params = dict(map(read_param, task.member.params))
            game = load(spec, misere=question.misere, loopy=question.loopy, **params)
            return _ANSWERS[question.kind](game, task)
    except MemoryError:
        return out_of_memory(task)
    except Exception as error:
        if isinstance(error.__cause__, MemoryError):
            return out_of_memory(task)
        status, text = Status.FAILED, str(error)
        if isinstance(error, LimitError) and error.limit is Limit.TIME:
            status = Status.TIMEOUT
        elif isinstance(error, LimitError) and error.limit is Limit.MEMORY:
            status = Status.MEMORY
        elif not isinstance(error, SpragueError):
            status, text = Status.CRASHED, f"{type(error).__name__}: {error}"
        return Result(status, effort, {}, text)


def out_of_memory(task: Task) -> Result:
    detail = f"it needed more than {memory_text(task.effort.memory)} of memory"
    return Result(Status.MEMORY, task.effort, {}, detail)


def _period(game: Game, task: Task) -> Result:
    with limits(seconds=task.effort.seconds):
        found, limit = seek_period(game, task.effort.limit)
    if found is None:
        return Result(Status.UNSOLVED, task.effort, {"limit": limit})
    if found.basis is not Basis.PROVED:
        # A guess stays out of the columns, where it would be taken for a result.
        detail = f"{found} fits the heaps below {limit:,}"
        return Result(Status.CONJECTURED, task.effort, {"limit": limit}, detail)
    columns = {key: getattr(found, key) for key in ("preperiod", "period", "saltus", "theorem")}
    return Result(Status.PROVED, task.effort, {**columns, "limit": limit})


def _law(game: Game, task: Task) -> Result:
    arity = choose_arity(game, task.question.piles)
    with limits(seconds=task.effort.seconds):
        findings = search_for_law(game, arity, task.effort.seconds)
    if findings.law is None and findings.tested == NOTHING_TESTED:
        return Result(Status.TIMEOUT, task.effort, {}, "no table was ready within the limits")
    if (law := findings.law) is None:
        return Result(Status.UNSOLVED, task.effort, {"tested": findings.tested})
    found = {
        "law": str(law),
        "formula": law.formula,
        "basis": str(law.basis),
        "gives_values": law.gives_values,
        "tested": None if law.proof else law.tested,
    }
    return Result(Status(law.basis), task.effort, found, law.reason)


def _quotient(game: Game, task: Task) -> Result:
    with limits(seconds=task.effort.seconds):
        quotient, obstacle = seek_quotient(game, None, None, task.effort.limit)
    found: dict[str, int | None] = {"order": quotient.order, "losing": len(quotient.losing)}
    if quotient.period is not None:
        found |= {"preperiod": quotient.preperiod, "period": quotient.period}
        return Result(Status.PROVED, task.effort, found)
    if quotient.to_heap is None or quotient.to_heap < 0:
        return Result(Status.TIMEOUT, task.effort, {}, "no heap was ready within the limits")
    return Result(
        Status.UNSOLVED, task.effort, found | {"to_heap": quotient.to_heap}, str(obstacle)
    )


_ANSWERS = {"period": _period, "discover": _law, "quotient": _quotient}
