"""Very many separate positions of one game, answered together."""

import contextlib
import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from sprague.core.answers import Basis, Justification, Move, Outcome, Solution
from sprague.core.budgets import Account
from sprague.core.columns import rows_by_kind
from sprague.core.engine import Engine
from sprague.core.errors import CycleError, InputError, Limit, LimitError, RuleError, SpragueError
from sprague.core.evidence import Evidence
from sprague.core.game import Game, move_of, play_of, ruleset_of
from sprague.core.normal_play import lone_justification
from sprague.core.play import misere_justification
from sprague.core.positions import OTHER, Position
from sprague.core.questions import question
from sprague.core.refusals import Refusals
from sprague.engines.search_budget import collector_paused

# Fewer positions of one arity are asked about alone.
_LEAST_TOGETHER = 32


class Request(NamedTuple):
    """What is wanted beside each solution. Without `has_reasons`, its reason may be empty."""

    counts_moves: bool = False
    most_moves: int = 0
    has_reasons: bool = True


class Report(NamedTuple):
    """A solution, with the number of its winning moves and the first few, if those are wanted."""

    solution: Solution
    move_count: int | None
    moves: Sequence[Move]


def report_on(game: Game, position: Position, request: Request) -> Report:
    solution = game.solve(position)
    with Evidence() as evidence:
        count = game.count_winning_moves(position) if request.counts_moves else None
        every = game.winning_moves(position) if request.most_moves else ()
        moves = list(itertools.islice(every, request.most_moves))
    justification = evidence.added_to(Justification(solution.basis, solution.reason))
    solution.basis, solution.reason = justification.basis, justification.reason
    return Report(solution, count, moves)


@question
@collector_paused()
def reports_on(
    game: Game, positions: Sequence[Position], request: Request
) -> list[Report | LimitError | None]:
    """A position that has None must be asked about alone, which also says where one fails."""
    found: list[Report | LimitError | None] = [None] * len(positions)
    play = play_of(game)
    if play.engine is None or play.loopy:
        return found
    ruleset_of(game).check_unchanged()
    for rows in _rows_by_arity(positions):
        parts = list(dict.fromkeys(positions[row] for row in rows))
        with Account():
            try:
                reports = dict(zip(parts, _reports(game, play.engine, parts, request), strict=True))
            except LimitError as error:
                if error.limit is Limit.TIME:
                    raise
                _mark_first_refusal(game, positions, rows, found)
                continue
            except SpragueError:
                continue
        for row in rows:
            found[row] = reports[positions[row]]
    return found


@question
def values_of(game: Game, positions: Sequence[Position], *, needs_values: bool) -> list[int | None]:
    """Without `needs_values`, 1 stands for any win. One that has None must be asked about alone."""
    found: list[int | None] = [None] * len(positions)
    play = play_of(game)
    if play.engine is None or play.loopy or (needs_values and game.misere):
        return found
    ruleset_of(game).check_unchanged()
    for rows in _rows_by_arity(positions):
        parts = [positions[row] for row in rows]
        with Account(), Refusals(), contextlib.suppress(InputError, RuleError, CycleError):
            if needs_values:
                values = play.engine.part_values(parts)
            else:
                values = [int(not loses) for loses in play.engine.part_losses(parts)]
            for row, value in zip(rows, values, strict=True):
                found[row] = value
    return found


def _rows_by_arity(positions: Sequence[Position]) -> list[Sequence[int]]:
    """Those of each arity that has many."""
    by_kind = rows_by_kind(positions).items()
    return [rows for kind, rows in by_kind if kind != OTHER and len(rows) >= _LEAST_TOGETHER]


def _mark_first_refusal(
    game: Game,
    positions: Sequence[Position],
    rows: Sequence[int],
    found: list[Report | LimitError | None],
) -> None:
    """It draws on the account of the refusal of all, so that the user does not wait twice."""
    for row in rows:
        try:
            game.outcome(positions[row])
        except LimitError as error:
            found[row] = error
            return
        except SpragueError:
            return


def _reports(game: Game, engine: Engine, parts: list[Position], request: Request) -> list[Report]:
    with Evidence() as evidence:
        losses = engine.part_losses(parts)
        justifications = engine.part_justifications(parts, request.has_reasons)
        values = [None] * len(parts) if game.misere else engine.cheap_values(parts, losses)
        winners = [part for part, loses in zip(parts, losses, strict=True) if not loses]
        zeros = [0] * len(winners)
        options = iter(engine.first_options_worth(winners, zeros, max(request.most_moves, 1)))
        counts = iter(engine.counts_worth(winners, zeros) if request.counts_moves else ())
    # What was said of the largest part alone is no reason for the others.
    used = [own for own in evidence.justifications() if own.is_general or _is_a_guess(own)]

    @functools.lru_cache(maxsize=256)
    def justified(own: Justification, loses: bool, has_move: bool) -> Justification:
        if not game.misere:
            own = lone_justification(own, loses=loses)
        elif not own.reason:
            outcome = Outcome.P if loses else Outcome.N
            own = misere_justification(outcome, has_moves=loses or has_move)
        return functools.reduce(Justification.weakened_by, used, own)

    reports = []
    for part, loses, value, own in zip(parts, losses, values, justifications, strict=True):
        moves = [] if loses else [move_of(game, part, (0, option)) for option in next(options)]
        count = (0 if loses else next(counts)) if request.counts_moves else None
        outcome, first = Outcome.P if loses else Outcome.N, moves[0] if moves else None
        solution = Solution(part, outcome, value, first, justified(own, loses, bool(moves)))
        reports.append(Report(solution, count, moves if request.most_moves else ()))
    return reports


def _is_a_guess(justification: Justification) -> bool:
    return justification.basis is Basis.CONJECTURED
