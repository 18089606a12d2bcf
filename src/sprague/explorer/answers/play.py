"""A match: its position and moves, advice, and what a click means."""

import contextlib
from collections import Counter
from typing import Any

from sprague.core import allowances
from sprague.core.answers import Move
from sprague.core.budgets import at_most
from sprague.core.digits import decimal
from sprague.core.errors import InputError, LimitError
from sprague.core.game import move_of
from sprague.core.positions import parts_of
from sprague.core.views import GridView, PilesView, StripView, View, face_words
from sprague.explorer.answers.replay import Outdated, Replay
from sprague.explorer.answers.session import Request
from sprague.explorer.answers.texts import cut, move_words, solution_record
from sprague.playing.pointing import MOST_TOKENS, Place, Way
from sprague.playing.review import NO_MISTAKE, mistake_text
from sprague.show.solutions import retypable_text

_MOVES_A_PAGE = 100
_SPRAGUE = "Sprague"


def play(request: Request) -> dict[str, Any]:
    """With a `mover`, the match goes on by the move that `how` says."""
    try:
        replay = _replayed(request)
    except Outdated:
        return {"isOutdated": True}
    game, match, pointing = request.game, replay.match, replay.pointing
    advice, menu = request.field("advice", str), match.menu
    if advice == "hint":
        best = match.best_move(match.position) if menu.moves else None
        return {"hint": best and _hint_json(replay, best)}
    if advice == "why":
        return {"why": solution_record(game, match.position), "review": _review(replay)}
    count = _MOVES_A_PAGE * max(request.field("pages", int), 1)
    turns = zip(replay.movers, match.turns, strict=True)
    return {
        "records": replay.records,
        "position": cut(retypable_text(game, match.position)),
        "parts": [
            {"text": cut(retypable_text(game, part)), "view": _view_json(view, at in pointing.rows)}
            for at, (part, view) in enumerate(
                zip(parts_of(match.position), pointing.views, strict=False)
            )
        ],
        "moves": [_listed_json(replay, index) for index in range(len(menu.moves))[:count]],
        "hasNextPage": len(menu.moves) > count,
        "hasAllMoves": menu.is_whole,
        "history": [
            {"mover": mover, "text": move_words(game, turn.move, with_option=False)}
            for mover, turn in turns
        ],
        "review": [] if menu.moves else _review(replay),
        "isOver": not menu.moves,
        "lastMoverWon": not game.misere,
    }


def point(request: Request) -> dict[str, Any]:
    """The moves that have the places which were clicked."""
    with contextlib.suppress(Outdated):
        replay, places = _replayed(request), list(map(_place, request.texts("places")))
        game, position = request.game, replay.match.position
        if not places:
            raise InputError("the request has no places")
        meant = replay.pointing.meant_by(places)
        return {
            "places": list(map(_key, meant.places)),
            "moves": [
                _move_json(replay, move_of(game, position, way.step), way.number, way)
                for way in meant.ways[:_MOVES_A_PAGE]
            ],
            "hasAllMoves": meant.is_whole and len(meant.ways) <= _MOVES_A_PAGE,
        }
    return {"isOutdated": True}


def _replayed(request: Request) -> Replay:
    session, records = request.session, request.texts("moves")
    typed = request.field("start", str)
    start = request.game.parse(typed) if typed else request.position
    replay, session.replay = session.replay, None  # A stop half-way must not leave it torn.
    if (
        not replay
        or replay.match.start != start
        or replay.records != records[: len(replay.records)]
    ):
        replay = Replay(request.game, start)
    for record in records[len(replay.records) :]:
        replay.repeat(record)
    if mover := request.field("mover", str):
        replay.add(mover, request.field("how", str))
    session.replay = replay
    return replay


def _review(replay: Replay) -> list[str]:
    """As much of it as is soon known."""
    match, made, lines = replay.match, Counter[str](), []
    with contextlib.suppress(LimitError), at_most(allowances.PICTURE):
        for mover, turn in zip(replay.movers, match.turns, strict=True):
            made[mover] += 1
            if mover != _SPRAGUE and turn.is_mistake:
                lines.append(mistake_text(match, turn, made[mover], mover))
        is_against_sprague = set(made) == {"You", _SPRAGUE} and not match.menu.moves
        if is_against_sprague and (replay.movers[-1] == "You") == match.game.misere and not lines:
            lines.append(NO_MISTAKE)
    return lines


def _listed_json(replay: Replay, index: int) -> dict[str, Any]:
    menu = replay.match.menu
    way = next(iter(replay.pointing.ways_of(index + 1, menu.steps[index])), None)
    return _move_json(replay, menu.moves[index], index + 1, way)


def _hint_json(replay: Replay, best: Move) -> dict[str, Any]:
    alike = (index for index, move in enumerate(replay.match.menu.moves) if move.to == best.to)
    index = next(alike, None)
    return _move_json(replay, best, None, None) if index is None else _listed_json(replay, index)


def _move_json(replay: Replay, move: Move, number: int | None, way: Way | None) -> dict[str, Any]:
    game = replay.match.game
    return {
        "text": move_words(game, move),
        "how": f"#{number}" if number else retypable_text(game, move.to),
        "lead": way and _key(way.places[0]),
        "places": list(map(_key, replay.pointing.shown(way))) if way else [],
    }


def _key(place: Place) -> str:
    return "/".join([str(place.part), place.kind, *map(decimal, place.at)])


def _place(key: str) -> Place:
    try:
        part, kind, *at = key.split("/")
        return Place(int(part), kind, tuple(map(int, at)))
    except ValueError:
        raise InputError("the position has no such place") from None


def _view_json(view: View | None, is_row: bool) -> dict[str, Any] | None:
    if view is None:
        return None
    record = {"kind": type(view).__name__, **view._asdict()}
    if isinstance(view, PilesView):  # JavaScript would round a large number.
        tokens = [size if 0 <= size <= MOST_TOKENS else 0 for size in view.sizes]
        record |= {"sizes": list(map(decimal, view.sizes)), "tokens": tokens, "isRow": is_row}
    if isinstance(view, StripView | GridView):
        record["words"] = face_words(view)
    return record
