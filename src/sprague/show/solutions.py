"""A solution as sentences and as JSON."""

import itertools
from collections.abc import Set
from typing import Any

from sprague.core.answers import Basis, Move, Outcome, Solution, wording_of
from sprague.core.digits import decimal
from sprague.core.game import Game, ruleset_of
from sprague.core.huge_sets import BYTES_PER_LISTED_CELL, HugeSet
from sprague.core.limits import require_memory
from sprague.core.nesting import SAFE_DEPTH, is_deep
from sprague.core.notation import literal_text, typed_text
from sprague.core.positions import Position, Sum, as_piles, is_piles, parts_of, source_text

VERDICTS = {
    Outcome.N: "The player to move wins.",
    Outcome.P: "The player to move loses.",
    Outcome.D: "It is a draw.",
}
_SHORT_VERDICTS = {Outcome.N: "wins (N)", Outcome.P: "loses (P)", Outcome.D: "draws (D)"}
_MOST_CHARACTERS_OF_CELLS = 200


def position_json(position: Position, *, in_full: bool = False) -> Any:
    """Tuples and sets become lists, and a sum becomes {"sum": [...]}.

    A part that is too deep for readers and writers of JSON becomes its text.
    """
    if type(position) is Sum:
        return {"sum": [position_json(part, in_full=in_full) for part in position.parts]}
    if is_deep(position, SAFE_DEPTH):
        return source_text(position)
    return _shallow_json(position, in_full)


def _shallow_json(position: Position, in_full: bool) -> Any:
    if type(position) is int:
        return position
    if is_piles(position):
        return list(position)
    if type(position) is Sum:
        return position_json(position, in_full=in_full)
    if isinstance(position, HugeSet):
        if not in_full:
            return position.as_json()
        return [list(cell) if type(cell) is tuple else cell for cell in position.listing()]
    if isinstance(position, Set):
        require_memory(len(position) * BYTES_PER_LISTED_CELL, "listing the cells")
        numeric = len({type(item) is int for item in position}) == 1 and all(
            map(as_piles, position)
        )
        position = tuple(sorted(position, key=None if numeric else source_text))
    if isinstance(position, tuple):
        return [_shallow_json(item, in_full) for item in position]
    return position if isinstance(position, int | str | None) else repr(position)


def move_json(move: Move, *, in_full: bool) -> dict[str, Any]:
    wording = wording_of(move)
    return {"to": position_json(move.to, in_full=in_full), "text": wording.text, **wording.details}


def solution_json(solution: Solution, *, in_full: bool) -> dict[str, Any]:
    move = solution.winning_move
    return {
        "position": position_json(solution.position),
        "outcome": solution.outcome,
        "grundy": solution.grundy,
        "winning_move": move and move_json(move, in_full=in_full),
        "basis": solution.basis,
        "reason": solution.reason,
    }


def move_text(game: Game, move: Move, *, in_full: bool) -> str:
    """The move, and the position after it unless the move's words already give that."""
    wording = wording_of(move)
    if wording.gives_option and type(move.to) is not Sum:
        return wording.text
    return f"{wording.text}; that leaves {position_text(game, move.to, in_full)}"


def position_text(game: Game, position: Position, in_full: bool) -> str:
    if type(position) is not Sum:
        return _part_text(game, position, in_full) or "nothing"
    return " + ".join([_part_text(game, part, in_full) for part in position.parts]) or "nothing"


def retypable_text(game: Game, position: Position) -> str:
    """Text that the game reads as this position again, unless it has a huge set."""
    ruleset, texts = ruleset_of(game), []
    for part in parts_of(position):
        text = _part_text(game, part, not isinstance(part, HugeSet))
        is_misread = text == typed_text(part) and not (
            is_piles(part) and part[1:] and min(part) >= 0
        )
        texts.append(literal_text(part) if is_misread and ruleset.remake else text)
    return " + ".join(texts) or "nothing"


def solution_lines(game: Game, solution: Solution, *, in_full: bool) -> list[str]:
    asked = position_text(game, solution.position, in_full)
    lines = [
        f"{game.name}{' (misère)' * game.misere}: {asked}",
        VERDICTS[solution.outcome],
        f"Why: {solution.reason}",
    ]
    if solution.winning_move:
        lines.append(f"Play: {move_text(game, solution.winning_move, in_full=in_full)}")
    if solution.grundy is not None:
        lines.append(f"Grundy value: {decimal(solution.grundy)}")
    return [*lines, f"Basis: {solution.basis}"]


def solution_line(game: Game, solution: Solution, *, in_full: bool) -> str:
    """One line, for a file of positions."""
    line = f"{ruleset_of(game).text(solution.position)}: {_SHORT_VERDICTS[solution.outcome]}"
    if solution.grundy is not None:
        line += f", value {decimal(solution.grundy)}"
    if solution.basis is Basis.CONJECTURED:
        line += ", by a conjecture"
    if solution.winning_move:
        line += f"; {move_text(game, solution.winning_move, in_full=in_full)}"
    return line


def _part_text(game: Game, part: Position, in_full: bool) -> str:
    if in_full:
        return ruleset_of(game).full_text(part)
    text = ruleset_of(game).part_text(part)
    if len(text) <= _MOST_CHARACTERS_OF_CELLS:
        return text
    is_list = isinstance(part, frozenset | tuple) and as_piles(part) is None and " " in text
    if is_list and len(part) > 5:
        return f"{len(part):,} in all: {' '.join(itertools.islice(text.split(), 5))} ..."
    return text
