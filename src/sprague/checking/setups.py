"""From a game and the command's options to what the program is asked, and how."""

from typing import NamedTuple

from sprague.checking.generation import Generator
from sprague.checking.layouts import Layout, judge_layout, named_piles, template_layout
from sprague.checking.problems import Problem
from sprague.checking.program import Program
from sprague.checking.trial import Trial
from sprague.core.answers import Outcome
from sprague.core.errors import InputError
from sprague.core.game import Game
from sprague.games.array_game import ArrayBoard
from sprague.games.judges import find_judge
from sprague.games.pile_games import NumberGame
from sprague.games.turning import CoinLine
from sprague.laws.proving.forms import choose_form

_DEFAULT_MOST = 100
_DEFAULT_PILES = 5
_DEFAULT_BATCH = 20
# The contests' own bounds. Programs for Wythoff's game are expected to use its formula.
_MOST_IN_CF282D, _PILES_IN_CF282D, _COUNTS_IN_HAOI2015 = 299, 3, 100
_MOST_IN_WYTHOFF = 10**18
_PROBES = 8


class Wishes(NamedTuple):
    """The command's options; None is the default."""

    judge: str | None = None
    template: str | None = None
    words: dict[Outcome, str] | None = None
    values: bool = False
    least: int = 0
    most: int | None = None
    counts: range | None = None
    batch: int | None = None


def set_up(game: Game, program: Program, wishes: Wishes) -> Trial:
    ruleset, judge = game._ruleset, wishes.judge and wishes.judge.lower()
    own = {ArrayBoard: "haoi2015", NumberGame: "cf282d"}.get(type(ruleset))
    if judge:
        find_judge(judge)
        if judge == "haoi2015" != own:
            raise InputError("the format haoi2015 is for the array game, such as array:1e9")
    layout = template_layout(wishes.template or "{piles}")
    if judge or (own and not wishes.template):
        judge = judge or own or ""
        layout = judge_layout(judge)
    layout = layout._replace(words=wishes.words or layout.words, asks_values=wishes.values)
    trial = Trial(_problem(game, layout, judge, wishes), layout, program)
    if own and ruleset.pile_count and not (wishes.judge or wishes.template):
        # Two piles have no judge of their own, so the program shows which input it reads.
        plain = Layout("{piles}", words=wishes.words, asks_values=wishes.values)
        layouts = [layout, plain, layout._replace(words=wishes.words)]
        return max((trial._replace(layout=each) for each in layouts), key=_small_tests_passed)
    return trial


def _problem(game: Game, layout: Layout, judge: str | None, wishes: Wishes) -> Problem:
    ruleset, most, batch = game._ruleset, _DEFAULT_MOST, _DEFAULT_BATCH
    if isinstance(ruleset, ArrayBoard):
        if "{n}" not in layout.head + layout.template:
            raise InputError("the array game's --input needs its length, {n}")
        most, batch = ruleset.length, _COUNTS_IN_HAOI2015
    elif isinstance(ruleset, NumberGame):
        most = _MOST_IN_WYTHOFF if ruleset.pile_count else _MOST_IN_CF282D
    if wishes.batch and not layout.head:
        raise InputError("--batch needs an input with {tests}")
    most = most if wishes.most is None else wishes.most
    counts = wishes.counts or _counts(game, layout, judge)
    if counts[0] < named_piles(layout):
        raise InputError(f"--input names {named_piles(layout)} piles, but there may be {counts[0]}")
    return Problem(game, wishes.least, most, counts, (wishes.batch or batch) if layout.head else 1)


def _counts(game: Game, layout: Layout, judge: str | None) -> range:
    ruleset, varies = game._ruleset, "{count}" in layout.template
    if isinstance(ruleset, ArrayBoard | CoinLine):
        return range(1, (_COUNTS_IN_HAOI2015 if judge else 2 * _DEFAULT_PILES) + 1 if varies else 2)
    forms = [form for form in (None, *range(1, 7)) if ruleset.takes(form)]
    if not forms:
        raise InputError(f"the positions of {game.name} are not numbers, so no input can hold them")
    if len(forms) == 1 and forms[0]:
        return range(forms[0], forms[0] + 1)
    if varies:
        return range(1, (_PILES_IN_CF282D if judge else _DEFAULT_PILES) + 1)
    count = named_piles(layout) or choose_form(game, None) or 1
    return range(count, count + 1)


def _small_tests_passed(trial: Trial) -> int:
    small = Problem(trial.problem.game, 1, 20, trial.problem.counts, 1)
    trial, passed = trial._replace(problem=small), 0
    for test in Generator(small, 0).tests(_PROBES):
        failure = trial.failure(test)
        if failure and failure.kind != "wrong":
            break
        passed += failure is None
    return passed
