"""What the page needs to know of a game before it asks anything else."""

import contextlib
from typing import Any

from sprague.catalogue.index import CATALOGUE
from sprague.catalogue.loading import file_of
from sprague.core.errors import SpragueError
from sprague.core.game import ruleset_of
from sprague.core.notation import pile_names
from sprague.core.positions import parts_of
from sprague.explorer.answers.parameters import controls
from sprague.explorer.answers.session import Request
from sprague.show.solutions import retypable_text
from sprague.study.scopes import Scope


def describe(request: Request) -> dict[str, Any]:
    """Later requests must send `like` and `isGiven` back."""
    game, session = request.game, request.session
    entry = CATALOGUE.get(session.spec.partition(":")[0].lower())
    position, like = None, request.field("like", str)
    with contextlib.suppress(SpragueError):  # Play says what is wrong with a typed position.
        position = game.parse(like) if like else None
    if position is None:
        position, like = session.start, ""
    is_given = position is not None
    position, fault = (position, None) if is_given else session.example
    if not is_given and position is not None:
        like = retypable_text(game, position)
    parts = () if position is None else parts_of(position)
    scopes = request.scopes(parts[0], is_given=is_given) if parts else []
    return {
        "name": game.name,
        "rules": entry and entry.rules,
        "misere": game.misere,
        "hasValues": not (game.misere or game.loopy),
        "hasDraws": game.loopy,
        "parameters": controls(game, session.spec, is_file=file_of(session.spec) is not None),
        "scopes": list(map(_scope_json, scopes)),
        "like": like,
        "isGiven": is_given,
        "start": None if position is None else retypable_text(game, position),
        "fault": fault and str(fault),
        "notes": ruleset_of(game).notes,
    }


def _scope_json(scope: Scope) -> dict[str, Any]:
    return {
        "key": scope.key,
        "title": scope.title,
        "about": scope.about,
        "names": pile_names(scope.sides),
        "last": scope.last,
    }
