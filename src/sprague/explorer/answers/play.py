"""A match, replayed from its start and its moves, as the page's address holds them."""

import itertools
import re
from typing import Any

from sprague.core.answers import Move
from sprague.core.digits import decimal
from sprague.core.errors import InputError
from sprague.core.game import Game, move_of, ruleset_of
from sprague.core.play import steps
from sprague.core.positions import Position, parts_of
from sprague.core.views import PilesView, View
from sprague.explorer.answers.game import start_of
from sprague.explorer.answers.session import Request
from sprague.playing.match import Match
from sprague.show.solutions import VERDICTS, move_text, position_text

# In a list of moves this stands for Sprague's own.
_REPLY = "!"
_MOST_MOVES, _MOST_TOUCHES, _MOST_PARTS = 1500, 100_000, 30
_LONGEST_TEXT = 300


def solution_record(game: Game, position: Position) -> dict[str, Any]:
    solution = game.solve(position)
    move = solution.winning_move
    return {
        "position": position_text(game, position, True),
        "outcome": solution.outcome,
        "verdict": VERDICTS[solution.outcome],
        "value": None if solution.grundy is None else decimal(solution.grundy),
        "basis": solution.basis,
        "reason": solution.reason,
        "winningMove": move and move_text(game, move, in_full=False),
    }


def play(request: Request) -> dict[str, Any]:
    game, match = request.game, _replayed(request)
    parts = parts_of(match.position)
    views = [ruleset_of(game).view(part) for part in parts] if len(parts) <= _MOST_PARTS else []
    moves, has_all = _listed_moves(match, views)
    record = {
        "position": position_text(game, match.position, False),
        "parts": [
            {"text": _cut(ruleset_of(game).part_text(part)), "view": _view_json(view)}
            for part, view in zip(parts, views, strict=False)
        ],
        "moves": moves,
        "hasAllMoves": has_all,
        "history": [
            {"text": _cut(str(turn.move)), "isMistake": turn.is_mistake} for turn in match.turns
        ],
        "isOver": not match.menu.moves,
        "lastMoverWon": not game.misere,
    }
    if request.field("advice", str) == "why":
        record["why"] = solution_record(game, match.position)
    elif request.field("advice", str) == "hint":
        record["hint"] = _hint(match, len(moves))
    return record


def _replayed(request: Request) -> Match:
    session, game = request.session, request.game
    wanted = [request.field("start", str), *request.texts("moves")]
    if session.match is None or session.match[0] != wanted[: len(session.match[0])]:
        start = game.parse(wanted[0]) if wanted[0] else start_of(session)
        if start is None:
            raise InputError("type a position to start from")
        session.match = wanted[:1], Match(game, start, person_starts=True)
    (done, match), session.match = session.match, None  # A stop half-way must not leave it torn.
    for text in wanted[len(done) :]:
        match.play(_move_meant(match, text))
    session.match = wanted, match
    return match


def _move_meant(match: Match, text: str) -> Move:
    if not match.menu.moves:
        raise InputError("the game is over")
    if text == _REPLY:
        return match.reply()
    if not (numbered := re.fullmatch(r"#([1-9][0-9]{0,3})", text)):
        return match.menu.meant_by(text)
    # The menu is cut off by a clock, so it may be shorter than when the move was chosen.
    later = itertools.islice(
        steps(ruleset_of(match.game), match.position), int(numbered[1]) - 1, None
    )
    if (step := next(later, None)) is None:
        raise InputError(f"there is no move {text}")
    return move_of(match.game, match.position, step)


def _listed_moves(match: Match, views: list[View | None]) -> tuple[list[dict[str, Any]], bool]:
    game, ruleset, parts = match.game, ruleset_of(match.game), parts_of(match.position)
    listed: list[dict[str, Any]] = []
    room = _MOST_TOUCHES
    for move, (index, option) in zip(
        match.menu.moves[:_MOST_MOVES], match.menu.steps, strict=False
    ):
        is_drawn = index < len(views) and views[index] is not None
        touches = ruleset.touches(parts[index], option) if is_drawn else []
        if (room := room - len(touches)) < 0:
            break
        listed.append(
            {
                "text": _cut(move_text(game, move, in_full=False)),
                "part": index,
                "touches": [[effect, place, decimal(amount)] for effect, place, amount in touches],
            }
        )
    return listed, match.menu.is_whole and len(listed) == len(match.menu.moves)


def _hint(match: Match, listed: int) -> dict[str, Any]:
    best = match.best_move(match.position) if match.menu.moves else None
    if best is None:
        return {"text": None, "move": None}
    alike = (index for index, move in enumerate(match.menu.moves[:listed]) if move.to == best.to)
    return {"text": move_text(match.game, best, in_full=False), "move": next(alike, None)}


def _view_json(view: View | None) -> dict[str, Any] | None:
    if view is None:
        return None
    record = {"kind": type(view).__name__, **view._asdict()}
    if isinstance(view, PilesView):  # JavaScript would round a large number.
        record["sizes"] = list(map(decimal, view.sizes))
    return record


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
