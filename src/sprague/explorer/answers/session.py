"""The game that a request is about, and the request's other fields."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from sprague.catalogue.loading import file_of, load, read_param
from sprague.core.errors import InputError
from sprague.core.game import Game, ruleset_of
from sprague.core.positions import Piles, Position
from sprague.explorer.subject import Subject
from sprague.files.settings import reading_files, without_files

if TYPE_CHECKING:
    from sprague.laws.law import Law
    from sprague.playing.match import Match

_Value = TypeVar("_Value")


class Session:
    """A game, with what this process has found out about it."""

    def __init__(self, game: Game, spec: str, start: Position | None) -> None:
        self.game, self.spec, self.start = game, spec, start
        self.laws: dict[int, Law | None] = {}
        # The match so far, after its start and its moves as the page gave them.
        self.match: tuple[list[str], Match] | None = None


class Request:
    """The page's fields are checked as they are read."""

    def __init__(self, session: Session, details: dict[str, Any]) -> None:
        self.session, self.game, self._details = session, session.game, details

    def field(self, name: str, kind: type[_Value]) -> _Value:
        return _field(self._details, name, kind)

    def numbers(self, name: str) -> Piles:
        found = self.field(name, list)
        if not all(type(number) is int and number >= 0 for number in found):
            raise InputError(f"the request's {name} must be whole numbers")
        return tuple(found)

    def texts(self, name: str) -> list[str]:
        return list(map(str, self.field(name, list)))


def _field(details: dict[str, Any], name: str, kind: type[_Value]) -> _Value:
    value = details.get(name)
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise InputError(f"the request's {name} must be of the type {kind.__name__}")
    return value


def is_adjustable(value: object) -> bool:
    """The page may set only numbers. A rule could take text for a file's name, or for code."""
    return isinstance(value, int) or (
        isinstance(value, tuple | list | set | frozenset) and all(type(n) is int for n in value)
    )


class Sessions:
    """It keeps the latest game only, so that the memory budget holds."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._latest: tuple[str, Session] | None = None

    def answer(self, respond: Callable[[Request], _Value], details: dict[str, Any]) -> _Value:
        chosen = _field(details, "game", dict)
        key = json.dumps(chosen, sort_keys=True)
        if self._latest is None or self._latest[0] != key:
            self._latest = None
            self._latest = key, self._opened(chosen)
        with without_files():
            return respond(Request(self._latest[1], details))

    def drop_if_spoilt(self) -> None:
        """After a request was stopped half-way."""
        if self._latest and not ruleset_of(self._latest[1].game).may_be_interrupted:
            self._latest = None

    def _opened(self, chosen: dict[str, Any]) -> Session:
        subject, spec = self._subject, _field(chosen, "spec", str)
        misere = subject.misere if chosen.get("misere") is None else _field(chosen, "misere", bool)
        if spec:
            if file_of(spec) is not None:
                raise InputError("a page cannot name a file; give it to `sprague explore`")
            with without_files():
                return Session(load(spec, misere=misere), spec, None)
        if subject.spec is None:
            raise InputError("choose a game from the catalogue")
        with reading_files(**subject.files._asdict()):
            game = load(subject.spec, misere=misere, loopy=subject.loopy, **subject.params)
            if changes := _changed_parameters(game, _field(chosen, "params", dict)):
                changes = {**subject.params, **changes}
                game = load(subject.spec, misere=misere, loopy=subject.loopy, **changes)
            start = game.parse(subject.position) if subject.position else None
        return Session(game, subject.spec, start)


def _changed_parameters(game: Game, typed: dict[str, Any]) -> dict[str, Any]:
    current, changes = ruleset_of(game).parameters(), {}
    for name, text in typed.items():
        if name not in current:
            continue  # The file may have lost it since the address was made.
        _, value = read_param(f"{name}={''.join(str(text).split())}")
        if not (is_adjustable(current[name]) and is_adjustable(value)):
            raise InputError(f"the page can set {name} only from numbers to numbers")
        if isinstance(before := current[name], tuple | list | set | frozenset):
            kind = tuple if isinstance(before, tuple) else type(before)
            value = kind([value] if isinstance(value, int) else value)
        changes[name] = value
    return changes
