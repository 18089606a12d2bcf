"""The table: its values, one cell's moves, or a list where positions are no piles."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from typing import Any

from sprague.core import allowances
from sprague.core.answers import Outcome
from sprague.core.budgets import budgeted
from sprague.core.errors import InputError, LimitError
from sprague.core.game import Game, ruleset_of
from sprague.core.positions import Piles, Position, Shape, parts_of
from sprague.core.work import Budget
from sprague.explorer.answers.game import start_of
from sprague.explorer.answers.play import solution_record
from sprague.explorer.answers.session import Request
from sprague.playing.menu import Menu
from sprague.show.solutions import move_text, position_text
from sprague.show.tables import outcome_table

MOST_CELLS = 2**24
_MOST_WINNING_MOVES, _MOST_WORDED = 200, 5
_MOST_SMALL, _MOST_REACHED, _OPTIONS_FOLLOWED = 120, 1500, 40


def window_of(request: Request) -> tuple[Shape, Piles]:
    """The sides of the table that is shown, and the piles that choose its slice."""
    shape, others = request.numbers("shape"), request.numbers("slice")
    if not (1 <= len(shape) <= 2 and 0 < math.prod(shape) <= MOST_CELLS):
        raise InputError(f"the page shows a table of up to {MOST_CELLS:,} cells")
    return shape, others


def values(request: Request) -> bytes:
    """32-bit integers, with -1 for no position. Without values, 0 loses, 1 wins and 2 draws."""
    game, (shape, others) = request.game, window_of(request)
    box = (*shape, *(pile + 1 for pile in others))
    ruleset_of(game).check_shape(box)
    table = outcome_table(game, box) if game.misere or game.loopy else game.table(box)
    index: tuple[slice | int, ...] = (*map(slice, shape), *others)
    return table[index].astype("<i4").tobytes()


def cell(request: Request) -> dict[str, Any]:
    game, ruleset, index = request.game, ruleset_of(request.game), request.numbers("index")
    ruleset.check_shape(tuple(pile + 1 for pile in index))
    position = ruleset.cell(index)
    if position is None:
        raise InputError("that cell is no legal position")
    menu, record = Menu(game, position), solution_record(game, position)
    winning = []
    if record["outcome"] is Outcome.N:
        winning = list(itertools.islice(game.winning_moves(position), _MOST_WINNING_MOVES))
    return record | {
        "options": list({own for move in menu.moves for own in _cells_of(game, move.to)}),
        "hasAllOptions": menu.is_whole,
        "winning": list({own for move in winning for own in _cells_of(game, move.to)}),
        "winningMoves": [move_text(game, move, in_full=False) for move in winning[:_MOST_WORDED]],
        "winningCount": len(winning),
    }


def _cells_of(game: Game, option: Position) -> Iterator[Piles]:
    """A move may leave several heaps, or several heads."""
    ruleset = ruleset_of(game)
    for part in parts_of(option):
        if ruleset.holds_places:
            yield from zip(itertools.islice(part, _MOST_WINNING_MOVES))
        elif piles := ruleset.piles_of(part):
            yield piles


def small_positions(request: Request) -> dict[str, Any]:
    """Some of the smallest positions that play reaches, each with its value."""
    game, typed = request.game, request.field("start", str)
    start = game.parse(typed) if typed else start_of(request.session)
    if start is None:
        raise InputError("type a position under Play, and the small ones that it reaches come here")
    ruleset, guess = ruleset_of(game), request.field("guess", str)
    reached = list(ruleset.vertices[:_MOST_SMALL]) if ruleset.vertices else _reached(game, start)
    if ruleset.takes(2):  # The smallest boards have names such as 2x3.
        boards = (ruleset.cell(sides) for sides in itertools.product(range(1, 5), range(1, 6)))
        reached = list(dict.fromkeys([*(own for own in boards if own is not None), *reached]))
    listed = []
    with contextlib.suppress(LimitError), budgeted(allowances.PICTURE):
        for part in reached[:_MOST_SMALL]:
            outcome = game.outcome(part)
            value = None if game.misere or game.loopy else game.grundy(part)
            listed.append((part, outcome, value))
    fails = _guess_fails(guess, listed) if guess else [False] * len(listed)
    return {
        "positions": [
            {
                "text": position_text(game, part, True),
                "outcome": outcome,
                "value": value,
                "fails": own,
            }
            for (part, outcome, value), own in zip(listed, fails, strict=True)
        ]
    }


def _reached(game: Game, start: Position) -> list[Position]:
    """Depth first, so that the ends of play are met, and then those with few moves first."""
    ruleset, budget = ruleset_of(game), Budget(allowances.PREVIEW)
    moves: dict[Position, int] = {}
    waiting = list(parts_of(start))
    while waiting and len(moves) < _MOST_REACHED and not budget.is_spent():
        if (part := waiting.pop()) not in moves:
            options = list(itertools.islice(ruleset.options(part), _OPTIONS_FOLLOWED))
            moves[part] = len(options)
            waiting += [own for option in options for own in parts_of(option)]
    ordered = sorted(moves, key=lambda part: (moves[part], len(ruleset.part_text(part))))
    # Most positions have the fewest moves, and they would fill the list.
    groups = [list(group) for _, group in itertools.groupby(ordered, moves.__getitem__)]
    share = max(_MOST_SMALL // min(len(groups) or 1, 10), 1)
    return [
        part for group in groups for part in group[: share if len(ordered) > _MOST_SMALL else None]
    ]


def _guess_fails(guess: str, listed: list[tuple[Position, Outcome, int | None]]) -> list[bool]:
    from sprague.formulas.whole.parser import parse_whole

    try:
        claim = parse_whole(guess)
        return [
            claim.speaks_of(part)
            and (
                claim(part) != value
                if claim.gives_values
                else claim.loses(part) != (outcome == "P")
            )
            for part, outcome, value in listed
        ]
    except InputError:  # The proof of the guess will say what is wrong with it.
        return [False] * len(listed)
