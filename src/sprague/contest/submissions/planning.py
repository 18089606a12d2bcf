"""Chooses what a submission computes: a proved law, or else a table, or else a conjecture."""

import contextlib
import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Literal

from sprague.contest.laws import law_of_piles, law_of_positions
from sprague.contest.problems import Problem
from sprague.contest.structure import parts_outline, typical_position, with_values
from sprague.contest.submissions.law_routines import (
    piles_routine,
    standing_of,
    whole_routine,
    widest,
)
from sprague.contest.submissions.listings import listed_case
from sprague.contest.submissions.solvers import Case, Routine
from sprague.contest.submissions.tables.routine import table_routine
from sprague.contest.submissions.theorem_routines import (
    known_routine,
    multiples_routine,
    pruning_routine,
)
from sprague.contest.submissions.workloads import Workload
from sprague.core import allowances
from sprague.core.budgets import lifted
from sprague.core.errors import InputError, Limit, LimitError
from sprague.core.game import Game, ruleset_of
from sprague.core.notation import listed
from sprague.core.positions import Arity
from sprague.formulas.exports.cpp_types import LARGEST_PILE
from sprague.formulas.expressions import Unreadable
from sprague.formulas.intervals import Interval
from sprague.laws.law import Law, function_claim
from sprague.laws.whole.law import WholeLaw
from sprague.solving.parts import KnownValue

_MOST_PILES_BY_CASES, _MOST_VALUES_BY_CASES = 5, 12
# Without --max, a law is written for the first of these at which it is exact and quick.
_USUAL_BOUNDS = (LARGEST_PILE, 10**12, 10**9, 10**6)


def workload_of(problem: Problem, language: str, use: str) -> Workload:
    """How often one input calls a routine that is put to this use."""
    calls = problem.batch * (problem.counts[-1] if use in ("each", "odd") else 1)
    own = (values for name, values in problem.parameters.items() if name not in problem.shared)
    choices = math.prod(values[-1] - values[0] + 1 for values in own)
    return Workload(language, calls, problem.batch if choices > 1 else 1)


class Planner:
    """`has_max` and `has_counts` say whether the user gave those bounds, or they are defaults."""

    def __init__(
        self, language: str, *, needs_values: bool, guess: bool, has_max: bool, has_counts: bool
    ) -> None:
        self._language, self._needs_values, self._guess = language, needs_values, guess
        self._has_max, self._has_counts = has_max, has_counts
        # Why each way that was tried gave nothing.
        self.obstacles: list[str] = []
        self._listings: dict[Game, list[Case] | None] = {}

    def candidates(self, problem: Problem) -> Iterator[list[Case]]:
        """Ways to answer the problem, the best first."""
        ways: list[Callable[[Problem], list[Case] | None]] = [self._by_parts]
        if problem.kind.name == "piles" and problem.counts[-1] <= _MOST_PILES_BY_CASES:
            few = [self._by_counts, self._as_a_whole]
            ways += few if self._has_counts or len(problem.counts) == 1 else few[::-1]
        else:
            ways.append(self._as_a_whole)
        ways += [self._by_values, self._by_listing]
        yield from filter(None, (way(problem) for way in ways))

    def _by_parts(self, problem: Problem) -> list[Case] | None:
        outline, names = parts_outline(problem), tuple(problem.parameters)
        if outline is None:
            if names and (problem.counts[-1] > 1 or problem.kind.name == "set"):
                every = listed(names)
                self.obstacles.append(f"its parts were not shown independent for every {every}")
            return None
        each, whole = (workload_of(problem, self._language, use) for use in ("each", "whole"))
        routine = None
        with self._obstacles_noted():
            if outline.last_multiple:
                return [Case(multiples_routine(outline.last_multiple, problem, each), "each")]
            if outline.known:
                return [Case(self._known_routine(outline.known, problem, each), "each")]
            if outline.is_pruning:
                return [Case(pruning_routine(problem, whole), "whole")]
            assert outline.game is not None
            use: Literal["odd", "each"] = "odd" if outline.are_counts else "each"
            routine = self._routine(problem, outline.game, None, use)
        return routine and [Case(routine, use)]

    def _known_routine(self, known: KnownValue, problem: Problem, workload: Workload) -> Routine:
        def made(top: int) -> Routine:
            return known_routine(known, Interval(problem.least, top), workload)

        return widest(made, self._tops(problem), workload)

    def _by_counts(self, problem: Problem) -> list[Case] | None:
        ruleset, cases = ruleset_of(problem.game), []
        for count in problem.counts:
            arity = None if count == 1 and ruleset.takes(None) else count
            routine = None
            if ruleset.takes(arity) and _are_its_piles(problem, count):
                routine = self._routine(problem, problem.game, arity, "arguments")
            if routine:
                cases.append(Case(routine, "arguments", count if len(problem.counts) > 1 else None))
            elif self._has_counts or not cases:
                return None
            else:
                break
        return cases

    def _as_a_whole(self, problem: Problem) -> list[Case] | None:
        if problem.parameters:
            return None
        # The induction over the piles cannot prove a law of a rule that takes just so many.
        if problem.kind.name == "piles" and len(problem.counts) == 1 and not self._guess:
            count, takes = problem.counts[0], ruleset_of(problem.game).takes
            if takes(count) and not (takes(count + 1) or takes(count + 2)):
                return None
        game, like = problem.game, typical_position(problem, problem.game)
        for example in [None, like] if problem.kind.name == "piles" else [like]:
            law = law_of_positions(
                game,
                example,
                lifted(allowances.EXPORTED_WHOLE_LAW),
                needs_values=self._needs_values,
            )
            if isinstance(law, WholeLaw):
                routine = self._whole_routine(law, problem)
                return routine and [Case(routine, "whole")]
        self.obstacles.append("no law was found for positions of every length")
        return None

    def _whole_routine(self, law: WholeLaw, problem: Problem) -> Routine | None:
        workload, claim = workload_of(problem, self._language, "whole"), law.checker.claim

        def made(top: int) -> Routine:
            bounded = dataclasses.replace(problem, most=top)
            basis, standing = law.basis, standing_of(law)
            return whole_routine(
                claim, bounded, workload, basis, standing, prints_values=self._needs_values
            )

        with self._obstacles_noted():
            if (law.proof or not self._by_listing(problem)) and self._is_accepted(law):
                return widest(made, self._tops(problem), workload)
        return None

    def _by_values(self, problem: Problem) -> list[Case] | None:
        """A case for each value of the parameters, if they have few."""
        ranges = problem.parameters
        count = math.prod(own[-1] - own[0] + 1 for own in ranges.values())
        if not ranges or count > _MOST_VALUES_BY_CASES:
            return None
        cases = []
        for numbers in itertools.product(*ranges.values()):
            values = dict(zip(ranges, numbers, strict=True))
            game = with_values(problem.game, values)
            fixed = dataclasses.replace(
                problem, game=game, parameters={}, bound=None, reads_as_the_end=None
            )
            if not (found := next(self.candidates(fixed), None)):
                return None
            cases += [case._replace(values=values) for case in found]
        return cases

    def _by_listing(self, problem: Problem) -> list[Case] | None:
        if problem.parameters or not (problem.kind.has_sizes and self._has_max):
            return None
        if problem.game not in self._listings:
            self._listings[problem.game] = None
            with self._obstacles_noted():
                case = listed_case(problem, self._language, needs_values=self._needs_values)
                self._listings[problem.game] = [case]
        return self._listings[problem.game]

    def _tops(self, problem: Problem) -> list[int]:
        """The bounds on a position's numbers for which a law may be written, the best first."""
        if self._has_max or not problem.kind.has_sizes:
            return [problem.most]
        return [*(top for top in _USUAL_BOUNDS if top > problem.most), problem.most]

    def _routine(self, problem: Problem, game: Game, arity: Arity, use: str) -> Routine | None:
        """For a use other than "arguments", the game is that of one part."""
        workload, ranges = workload_of(problem, self._language, use), problem.parameters
        needs_values = self._needs_values or use != "arguments"
        least, tops = (
            (0, [problem.counts[-1]]) if use == "odd" else (problem.least, self._tops(problem))
        )
        table = None
        with self._obstacles_noted():
            if not (self._has_max or use == "odd"):
                raise LimitError("a table needs --max")
            sizes = range(least, tops[-1] + 1)
            table = table_routine(game, arity, sizes, ranges, workload, needs_values=needs_values)
        is_quick = table is not None and not workload.is_slow(table.cost)
        if not is_quick and self._by_listing(problem):
            # That list comes later, and only a proved law is better.
            table, is_quick = None, True
        is_needed = not is_quick and self._is_needed(problem, arity)
        seconds = lifted(allowances.EXPORTED_LAW) if is_needed else allowances.LAW_BESIDE_A_TABLE
        law = law_of_piles(game, arity, ranges, seconds, needs_values=needs_values)

        def made(top: int) -> Routine:
            assert law is not None
            claim, sizes = function_claim(law), Interval(least, top)
            # An XOR of values is kept in 64 bits too.
            return piles_routine(
                claim,
                sizes,
                ranges,
                workload,
                law.basis,
                standing_of(law),
                prints_values=needs_values,
            )

        routines = [table] if table else []
        if law is None:
            subject = "one heap" if arity is None else f"{arity} pile{'s' * (arity > 1)}"
            self.obstacles.append(f"no law was found for {subject}")
        elif (law.proof or not is_quick) and self._is_accepted(law):
            with self._obstacles_noted():
                routines.insert(0, widest(made, tops, workload))
        best = min(routines, key=lambda routine: workload.is_slow(routine.cost), default=None)
        if best and use == "odd":
            return best._replace(largest=self._tops(problem)[0])
        return best

    def _is_needed(self, problem: Problem, arity: Arity) -> bool:
        """Nobody has asked for more than three piles, unless the counts were given."""
        return self._has_counts or len(problem.counts) == 1 or (arity or 1) <= 3

    def _is_accepted(self, law: Law) -> bool:
        if not (law.proof or self._guess):
            self.obstacles.append(f"a conjecture fits, which --guess accepts ({law.reason})")
        return bool(law.proof or self._guess)

    @contextlib.contextmanager
    def _obstacles_noted(self) -> Iterator[None]:
        """A block that just ends if its way is refused."""
        try:
            yield
        except (InputError, LimitError, Unreadable) as error:
            if isinstance(error, LimitError) and error.limit is Limit.TIME:
                raise
            self.obstacles.append(str(error))


def _are_its_piles(problem: Problem, count: int) -> bool:
    """Whether the numbers are the position's piles. In Fibonacci Nim one number means two piles."""
    ruleset = ruleset_of(problem.game)
    numbers = tuple(range(problem.least + 1, problem.least + 1 + count))
    try:
        return ruleset.piles_of(ruleset.from_numbers(numbers)) == numbers
    except InputError:
        return True
