"""Moves and solutions in as many words as the page has room for."""

from typing import Any

from sprague.core.answers import Move, wording_of
from sprague.core.digits import decimal
from sprague.core.game import Game
from sprague.core.positions import Position
from sprague.show.solutions import VERDICTS, retypable_text

_LONGEST_TEXT = 160


def cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."


def move_words(game: Game, move: Move, *, with_option: bool = True) -> str:
    wording = wording_of(move)
    if wording.gives_option and wording.text.startswith("move to "):
        return cut(f"move to {retypable_text(game, move.to)}")
    leaves = f"; that leaves {retypable_text(game, move.to)}" if with_option else ""
    return cut(wording.text + leaves)


def solution_record(game: Game, position: Position) -> dict[str, Any]:
    solution = game.solve(position)
    return {
        "position": retypable_text(game, position),
        "outcome": solution.outcome,
        "verdict": VERDICTS[solution.outcome],
        "value": None if solution.grundy is None else decimal(solution.grundy),
        "basis": solution.basis,
        "reason": solution.reason,
    }
