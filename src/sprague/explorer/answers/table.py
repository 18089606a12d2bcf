"""The table: its values, one cell's moves, or a list where positions are no piles."""

import contextlib
import itertools
import math
from typing import Any

from sprague.core.answers import Outcome
from sprague.core.digits import decimal
from sprague.core.errors import InputError
from sprague.core.game import ruleset_of
from sprague.core.positions import Piles, Shape
from sprague.explorer.answers.session import Request
from sprague.explorer.answers.texts import move_words, solution_record
from sprague.files.typed_positions import parse_numbers
from sprague.playing.menu import Menu
from sprague.show.solutions import retypable_text
from sprague.study import examples
from sprague.study.tables import window_table

MOST_CELLS = 2**24
_MOST_WINNING_MOVES, _MOST_WORDED, _MOST_SMALL = 200, 5, 120


def window_of(request: Request) -> tuple[Shape, Piles]:
    """The sides of the table that is shown, and the piles that choose its slice."""
    shape, others = request.numbers("shape"), request.numbers("slice")
    if not (1 <= len(shape) <= 2 and 0 < math.prod(shape) <= MOST_CELLS):
        raise InputError(f"the page shows a table of up to {MOST_CELLS:,} cells")
    return shape, others


def values(request: Request) -> bytes:
    """32-bit integers, as `window_table` gives them."""
    shape, others = window_of(request)
    return window_table(request.scope, shape, others).astype("<i4").tobytes()


def locate(request: Request) -> dict[str, Any]:
    index, sides = parse_numbers(request.field("text", str), "a number"), request.scope.sides
    if len(index) != sides:
        raise InputError(f"a cell has {sides} number{'s' * (sides > 1)}, not {len(index)}")
    return {"cell": list(map(decimal, index))}


def cell(request: Request) -> dict[str, Any]:
    scope = request.scope
    game, position = scope.position_at(request.numbers("index"))
    menu, record = Menu(game, position), solution_record(game, position)
    winning = []
    if record["outcome"] is Outcome.N:
        winning = list(itertools.islice(game.winning_moves(position), _MOST_WINNING_MOVES))
    usual = ruleset_of(request.game).parameters()
    own = {} if game is request.game else ruleset_of(game).parameters()
    return record | {
        "params": {name: str(value) for name, value in own.items() if value != usual[name]},
        "options": list({own for move in menu.moves for own in scope.cells_of(move.to)}),
        "hasAllOptions": menu.is_whole,
        "winning": list({own for move in winning for own in scope.cells_of(move.to)}),
        "winningMoves": [move_words(game, move) for move in winning[:_MOST_WORDED]],
        "winningCount": len(winning),
    }


def small_positions(request: Request) -> dict[str, Any]:
    """Each says whether the guess fails there."""
    game, guess = request.game, None
    if text := request.field("guess", str):
        from sprague.study.guesses import Guess

        with contextlib.suppress(InputError):  # Its proof will say what is wrong with it.
            guess = Guess(request.scope, text)
    return {
        "positions": [
            {
                "text": retypable_text(game, solved.position),
                "outcome": solved.outcome,
                "value": solved.value,
                "fails": bool(guess and guess.failure(solved)),
            }
            for solved in examples.small_positions(game, request.like, _MOST_SMALL)
        ]
    }
