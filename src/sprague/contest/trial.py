"""One test's verdict."""

import dataclasses
from typing import NamedTuple

from sprague.contest.generation import Generator, Size
from sprague.contest.layouts import Layout
from sprague.contest.oracle import Oracle
from sprague.contest.problems import Test
from sprague.contest.program import Program, Run
from sprague.contest.setups import Wishes, set_up
from sprague.core.game import Game, ruleset_of

_PROBES, _LARGEST_PROBED = 8, 20


class Failure(NamedTuple):
    """`kind` is "wrong", "crash" or "timeout"."""

    kind: str
    test: Test
    expected: list[str]
    run: Run


class Trial(NamedTuple):
    oracle: Oracle
    layout: Layout
    program: Program

    def failure(self, test: Test) -> Failure | None:
        expected = self.layout.expected(self.oracle, test)
        answers = " ".join(expected)
        run = self.program.run(self.layout.text(self.oracle.problem, test), answers)
        if not run.fault and self.layout.answers(run.output) == answers.split():
            return None
        return Failure(run.fault or "wrong", test, expected, run)


def trial_of(game: Game, program: Program, wishes: Wishes) -> Trial:
    problem, layout = set_up(game, wishes)
    trial = Trial(Oracle(problem, needs_values=wishes.values, guess=wishes.guess), layout, program)
    ruleset = ruleset_of(game)
    if ruleset.judge and ruleset.pile_count and not (wishes.judge or wishes.template):
        # Two piles have no judge of their own, so the program shows which input it reads.
        plain = Layout("{piles}", words=wishes.words, asks_values=wishes.values)
        layouts = [layout, plain, layout._replace(words=wishes.words)]
        return max((trial._replace(layout=each) for each in layouts), key=_small_tests_passed)
    return trial


def _small_tests_passed(trial: Trial) -> int:
    small = Oracle(dataclasses.replace(trial.oracle.problem, least=1, most=_LARGEST_PROBED))
    trial, passed = trial._replace(oracle=small), 0
    for test in Generator(small, 0).tests([Size(1)] * _PROBES):
        failure = trial.failure(test)
        if failure and failure.kind != "wrong":
            break
        passed += failure is None
    return passed
