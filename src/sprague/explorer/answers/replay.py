"""A match as the page's address holds it. Each move is a record `mover:digest:how`.

`how` is the move's number, as in #7, or what was typed, or ! for Sprague's choice. The digest is
of the position after it, so that a changed rule cannot turn it into another move.
"""

import contextlib
import functools
import json
import re
import zlib

from sprague.core.answers import Move
from sprague.core.errors import InputError
from sprague.core.game import Game
from sprague.core.positions import Position
from sprague.playing.match import Match
from sprague.playing.pointing import Pointing
from sprague.show.solutions import position_json

_REPLY = "!"


class Outdated(Exception):
    """A recorded move is not possible under this rule."""


class Replay:
    def __init__(self, game: Game, start: Position) -> None:
        self.match = Match(game, start, person_starts=True)
        self.records: list[str] = []

    @property
    def movers(self) -> list[str]:
        return [record.partition(":")[0] for record in self.records]

    @functools.cached_property
    def pointing(self) -> Pointing:
        return Pointing(self.match.game, self.match.position, self.match.menu)

    def repeat(self, record: str) -> None:
        """Raises Outdated."""
        _, digest, how = (*record.split(":", 2), "", "")[:3]
        moves = self.match.menu.moves
        with contextlib.suppress(InputError):
            moves = [self._meant(how), *moves]
        if (move := next((own for own in moves if _digest(own) == digest), None)) is None:
            raise Outdated
        self._play(move, record)

    def add(self, mover: str, how: str) -> None:
        move = self._meant(how)
        listed = (f"#{n}" for n, own in enumerate(self.match.menu.moves, 1) if own.to == move.to)
        self._play(move, f"{mover}:{_digest(move)}:{next(listed, how)}")

    def _play(self, move: Move, record: str) -> None:
        self.match.play(move)
        self.records.append(record)
        vars(self).pop("pointing", None)

    def _meant(self, how: str) -> Move:
        menu = self.match.menu
        if not menu.moves:
            raise InputError("the game is over")
        if numbered := re.fullmatch(r"#([1-9][0-9]{0,5})", how):
            return menu.numbered(int(numbered[1]))
        return self.match.reply() if how == _REPLY else menu.meant_by(how)


def _digest(move: Move) -> str:
    return f"{zlib.crc32(json.dumps(position_json(move.to)).encode()):x}"
