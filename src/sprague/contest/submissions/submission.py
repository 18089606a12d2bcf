"""A submission for a problem, tried against the game before it is given out."""

import dataclasses
import textwrap
from typing import Any, NamedTuple

from sprague.contest.generation import Generator, Size
from sprague.contest.layouts import FIELD, Layout
from sprague.contest.oracle import Oracle
from sprague.contest.problems import Problem
from sprague.contest.setups import Wishes, set_up
from sprague.contest.submissions.cpp_program import cpp_program
from sprague.contest.submissions.inputs import length_source, reading_steps
from sprague.contest.submissions.planning import Planner
from sprague.contest.submissions.python_program import python_program
from sprague.contest.submissions.solvers import Case
from sprague.core import allowances
from sprague.core.answers import Basis, weakest
from sprague.core.budgets import budgeted, lifted
from sprague.core.digits import brief
from sprague.core.errors import InputError, LimitError
from sprague.core.game import Game, ruleset_of
from sprague.core.notation import listed
from sprague.formulas.evaluator import EVALUATION_FAILURES
from sprague.formulas.exports.cpp_types import LARGEST_PILE

PROGRAMS = {"cpp": cpp_program, "python": python_program}
_COMMENT_WIDTH, _LONGEST_STANDING = 97, 600
# The trial's positions are small, so that the plain search can answer them.
_TRIAL_TESTS, _TRIAL_SPAN, _TRIAL_COUNTS = 24, 9, 5


class Submission(NamedTuple):
    source: str
    basis: Basis
    # A sentence for each part of the program, on what it rests on.
    standings: list[str]


def submission_for(game: Game, wishes: Wishes, language: str) -> Submission:
    if game.loopy:
        raise InputError("a game with draws cannot be exported")
    problem, layout = set_up(game, wishes._replace(parameters=_read_parameters(game, wishes)))
    if not layout.letters:
        length_source(problem, layout)
    reading_steps(layout)
    tops = [problem.most, *(own[-1] for own in problem.parameters.values())]
    if language == "cpp" and max(tops) > LARGEST_PILE:
        raise InputError("C++ reads numbers up to 10^18; for larger ones give --language python")
    has_judge = bool(wishes.judge or (ruleset_of(game).judge and not wishes.template))
    planner = Planner(
        language,
        needs_values=wishes.values,
        guess=wishes.guess,
        has_max=has_judge or wishes.most is not None or problem.bound in wishes.parameters,
        has_counts=has_judge or wishes.counts is not None,
    )
    cases = _best_cases(planner, problem, layout)
    standings = list(map(_standing, cases))
    comment = _comment(problem, layout, standings)
    basis = weakest(case.routine.basis for case in cases)
    return Submission(PROGRAMS[language](problem, layout, cases, comment), basis, standings)


def _best_cases(planner: Planner, problem: Problem, layout: Layout) -> list[Case]:
    """A law with a condition, outside which its program stops, is the last resort."""
    partial: list[Case] = []
    for cases in planner.candidates(problem):
        fault, is_complete = _trial(problem, layout, cases)
        if fault:
            planner.obstacles.append(fault)
        elif is_complete:
            return cases
        else:
            partial = partial or cases
    if partial:
        remark = " The program STOPS at a position that the law does not speak of."
        routines = (
            case.routine._replace(standing=case.routine.standing + remark) for case in partial
        )
        return [case._replace(routine=own) for case, own in zip(partial, routines, strict=True)]
    reasons = "; ".join(dict.fromkeys(planner.obstacles)) or "no method suits its positions"
    raise LimitError(f"{problem.game.name} cannot be exported for this input: {reasons}")


def _read_parameters(game: Game, wishes: Wishes) -> dict[str, range]:
    """A program that reads a parameter must answer for what it reads, not for one value."""
    ranges, given = dict(wishes.parameters), ruleset_of(game).parameters()
    for name in FIELD.findall(wishes.template or ""):
        if name in given and name not in ranges:
            value = given[name]
            if type(value) is not int:
                raise InputError(
                    f"an exported program can read only a parameter that is one number. Leave "
                    f"{{{name}}} out of --input, and its value is built in"
                )
            ranges[name] = range(min(value, 1), LARGEST_PILE + 1)
    return ranges


def _standing(case: Case) -> str:
    conditions = [f"{name} = {value}" for name, value in case.values.items()]
    conditions += [f"{case.pile_count} pile{'s' * (case.pile_count != 1)}"] * (
        case.pile_count is not None
    )
    text = case.routine.standing
    if len(text) > _LONGEST_STANDING:
        text = f"{text.partition(':')[0]}: the law is the function {case.routine.name} below."
    if case.use in ("each", "odd"):
        parts = "numbers" if case.use == "each" else "places with an odd count"
        text += f" The {parts} are independent games, so the position's value is the XOR of theirs."
    return f"For {listed(conditions)}. {text}" if conditions else text


def _comment(problem: Problem, layout: Layout, standings: list[str]) -> list[str]:
    game = problem.game
    shown = "\\n".join(filter(None, [layout.head, layout.template])).replace("\n", "\\n")
    bounds = "".join(
        f", with {name} >= {brief(own[0])}" for name, own in problem.parameters.items()
    )
    title = f'{game.name}{" (misere)" * game.misere}, by Sprague. It reads "{shown}"{bounds}.'
    lines = (line for text in [title, *standings] for line in textwrap.wrap(text, _COMMENT_WIDTH))
    return ["".join(c if c.isprintable() else "?" for c in line) for line in lines]


def _trial(problem: Problem, layout: Layout, cases: list[Case]) -> tuple[str | None, bool]:
    """What is wrong with the program's Python form on small tests, and whether it answers them all.

    This catches numbers that are taken for other piles than the game takes them for.
    """
    program: dict[str, Any] = {"__name__": "submission"}
    exec(compile(python_program(problem, layout, cases, []), "<submission>", "exec"), program)
    oracle, is_complete = Oracle(_shrunk(problem, cases)), True
    has_conditions = any(case.use == "whole" for case in cases)
    with budgeted(lifted(allowances.PROGRAM_TRIAL), "the trial of the program"):
        for test in Generator(oracle, 0).tests([Size(1, "least"), *[Size(1)] * _TRIAL_TESTS]):
            text = layout.text(oracle.problem, test)
            try:
                if list(map(str, program["main"](text))) != layout.expected(oracle, test):
                    return f"the program that was found is wrong on {text!r}", False
            except (*EVALUATION_FAILURES, RecursionError) as error:
                if not (has_conditions and type(error) is ValueError):
                    return f"the program that was found fails on {text!r}; --min may help", False
                is_complete = False
    return None, is_complete


def _shrunk(problem: Problem, cases: list[Case]) -> Problem:
    counts = problem.counts[:_TRIAL_COUNTS]
    if all(case.pile_count for case in cases):
        counts = counts[: len({case.pile_count for case in cases})]
    span = max(_TRIAL_SPAN if counts[-1] <= 3 else _TRIAL_COUNTS, counts[0])
    return dataclasses.replace(
        problem,
        most=min(problem.most, problem.least + span) if problem.kind.has_sizes else problem.most,
        counts=counts,
        batch=min(problem.batch, 2),
        parameters={name: own[:_TRIAL_SPAN] for name, own in problem.parameters.items()},
    )
