"""What the page needs to know of a game before it asks anything else."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from typing import Any

from sprague.catalogue.index import CATALOGUE
from sprague.core.answers import Outcome
from sprague.core.errors import InputError, RuleError
from sprague.core.game import Game, ruleset_of
from sprague.core.notation import pile_names
from sprague.core.positions import Position, parts_of, short_text
from sprague.core.views import GraphView, GridView
from sprague.explorer.answers.session import Request, Session, is_adjustable
from sprague.show.solutions import position_text

_MOST_PILES = 6
_EXAMPLE_PILES = (7, 10, 5, 3, 6, 4)
_OPTIONS_TRIED = 50


def describe(request: Request) -> dict[str, Any]:
    game, ruleset = request.game, ruleset_of(request.game)
    entry = CATALOGUE.get(request.session.spec.partition(":")[0].lower())
    start = start_of(request.session)
    counts = pile_counts(game, start)
    piles = ruleset.piles_of(parts_of(start)[0]) if start is not None and parts_of(start) else None
    is_given = request.session.start is not None and len(piles or ()) in counts
    prefers_one = ruleset.takes(None) and ruleset.prefers_heaps
    default = 2 if 2 in counts and not prefers_one else min(counts, default=0)
    return {
        "name": game.name,
        "spec": request.session.spec,
        "rules": entry and entry.rules,
        "misere": game.misere,
        "hasValues": not (game.misere or game.loopy),
        "hasDraws": game.loopy,
        "parameters": [
            {"name": name, "text": _parameter_text(value), "isAdjustable": is_adjustable(value)}
            for name, value in ruleset.parameters().items()
        ],
        "pileCounts": counts,
        "pileNames": {count: pile_names(count) for count in counts},
        "piles": len(piles or ()) if is_given else default,
        "lastPlace": ruleset.last_place,
        "start": None if start is None else position_text(game, start, True),
        "notes": ruleset.notes,
    }


def _parameter_text(value: object) -> str:
    if isinstance(value, tuple | list | set | frozenset) and is_adjustable(value):
        return ", ".join(map(str, sorted(value) if isinstance(value, set | frozenset) else value))
    return short_text(value)


def pile_counts(game: Game, start: Position | None) -> list[int]:
    """The numbers of piles for which the game has a table. Boards are too dear to tabulate."""
    ruleset = ruleset_of(game)
    parts = () if start is None else parts_of(start)
    if ruleset.vertices is not None or any(
        isinstance(ruleset.view(p), GridView | GraphView) for p in parts
    ):
        return []
    if ruleset.holds_places:
        return [1]
    if parts and ruleset.piles_of(parts[0]) is None:
        return []
    counts = range(1, _MOST_PILES + 1)
    return [
        n
        for n in counts
        if (ruleset.takes(n) or (n == 1 and ruleset.takes(None))) and _has_table(game, n)
    ]


def _has_table(game: Game, count: int) -> bool:
    try:
        ruleset_of(game).check_shape((1,) * count)
    except InputError:
        return False
    return True


def start_of(session: Session) -> Position | None:
    """The command's position, or else a small one from which there is a move.

    A rule that fails on every kind of position raises the error from furthest inside it.
    """
    if session.start is not None:
        return session.start
    game, errors = session.game, []
    for example in _examples(session):
        try:
            position = ruleset_of(game).read_whole(example)
            if list(itertools.islice(game.options(position), _OPTIONS_TRIED)):
                return position
        except (InputError, RuleError) as error:
            errors.append(error)
    if errors and all(isinstance(error, RuleError) for error in errors):
        raise max(errors, key=_depth_reached)
    return None


def _depth_reached(error: Exception) -> tuple[bool, int]:
    """A position of the wrong kind fails early, and mostly with a TypeError or a ValueError."""
    lines = map(int, re.findall(r", line ([0-9]+)", str(error)))
    return not isinstance(error.__cause__, TypeError | ValueError), max(lines, default=0)


def _examples(session: Session) -> Iterator[Position]:
    game, ruleset = session.game, ruleset_of(session.game)
    entry = CATALOGUE.get(session.spec.partition(":")[0].lower())
    if ruleset.vertices is not None:
        yield from ruleset.vertices[:_OPTIONS_TRIED]
    if entry and not re.search(r"\^|[0-9]{3}", entry.position):  # It must be small enough to draw.
        with contextlib.suppress(InputError):
            position = game.parse(entry.position.strip("'"))
            if game.outcome(position) is Outcome.P:  # Nobody likes to start from a loss.
                yield from itertools.islice(game.options(position), 1, 2)
            yield position
    if ruleset.takes(None) or not any(map(ruleset.takes, range(1, _MOST_PILES + 1))):
        yield from (12, 2)
    for count in (2, 3, 1, 4, 5, 6):
        if ruleset.takes(count):
            yield _EXAMPLE_PILES[:count]
    letters = ruleset.letters() or "01"
    yield "".join(letters[index % len(letters)] for index in (0, 1, 1, 0, 1, 0, 0, 1))
    yield from (frozenset({2, 3, 7}), ((), ((), ((),))), frozenset({(1, 2), (1, 3), (3, 4)}))
    yield from (_EXAMPLE_PILES[:2], _EXAMPLE_PILES[:3])
