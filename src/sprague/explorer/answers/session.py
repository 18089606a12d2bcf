"""The game that a request is about, and the request's other fields."""

import functools
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from sprague.catalogue.loading import file_of, load, load_with_start
from sprague.core.errors import InputError
from sprague.core.game import Game, ruleset_of
from sprague.core.positions import Piles, Position, parts_of
from sprague.explorer.answers.parameters import changed_parameters, changed_spec
from sprague.explorer.subject import Subject
from sprague.files.numbers import parse_number
from sprague.files.settings import reading_files, without_files
from sprague.study.examples import Example, example_of, shown_in_catalogue, some_openings
from sprague.study.scopes import Scope, openings_in, scopes_of

if TYPE_CHECKING:
    from sprague.explorer.answers.replay import Replay

_Value = TypeVar("_Value")


class Session:
    """A game, with the command's position and openings, and what this process has made of it."""

    def __init__(
        self, game: Game, spec: str, start: Position = None, openings: Game | None = None
    ) -> None:
        self.game, self.spec, self.start, self.openings = game, spec, start, openings
        self.scopes: dict[tuple[Position, bool], list[Scope]] = {}
        self.replay: Replay | None = None

    @functools.cached_property
    def example(self) -> Example:
        if self.openings:
            return example_of(self.game, some_openings(self.openings))
        return example_of(self.game, shown_in_catalogue(self.game, self.spec))


class Request:
    """The page's fields are checked as they are read."""

    def __init__(self, session: Session, details: dict[str, Any]) -> None:
        self.session, self.game, self._details = session, session.game, details

    def field(self, name: str, kind: type[_Value]) -> _Value:
        return _field(self._details, name, kind)

    def numbers(self, name: str) -> Piles:
        """They may come as text, since JavaScript would round a large one."""
        found = tuple(map(parse_number, self.texts(name)))
        if min(found, default=0) < 0:
            raise InputError(f"the request's {name} must be whole numbers")
        return found

    def texts(self, name: str) -> list[str]:
        return list(map(str, self.field(name, list)))

    @functools.cached_property
    def position(self) -> Position:
        """The one that the page was given, or else the command's, or else an example."""
        if text := self.field("like", str):
            return self.game.parse(text)
        if self.session.start is not None:
            return self.session.start
        if self.session.example.position is None:
            raise InputError("the rule does not show its kind of position; type one under Play")
        return self.session.example.position

    @property
    def like(self) -> Position:
        """The part on which the table and the law rest."""
        return next(iter(parts_of(self.position)), 0)

    def scopes(self, like: Position, *, is_given: bool) -> list[Scope]:
        known, openings = self.session.scopes, self.session.openings
        if (like, is_given) not in known:
            found = scopes_of(self.game, like, is_given=is_given, openings=openings)
            known.clear()
            known[like, is_given] = found
        return known[like, is_given]

    @property
    def scope(self) -> Scope:
        scopes = self.scopes(self.like, is_given=self.field("isGiven", bool))
        return next((own for own in scopes if own.key == self.field("scope", str)), scopes[0])


def _field(details: dict[str, Any], name: str, kind: type[_Value]) -> _Value:
    value = details.get(name)
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise InputError(f"the request's {name} must be of the type {kind.__name__}")
    return value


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
        subject, named = self._subject, _field(chosen, "spec", str)
        misere = subject.misere if chosen.get("misere") is None else _field(chosen, "misere", bool)
        typed = _field(chosen, "params", dict)
        if not named and subject.spec and subject.path:
            with reading_files(**subject.files._asdict()):
                return self._of_file(subject.spec, misere, typed)
        if not (spec := named or subject.spec):
            raise InputError("choose a game from the catalogue")
        if file_of(spec := changed_spec(spec, typed)) is not None:
            raise InputError("a page cannot name a file; give it to `sprague explore`")
        with without_files():
            game = load(spec, misere=misere)
        with reading_files(**subject.files._asdict()):
            return Session(game, spec, None if named else self._start_in(game))

    def _of_file(self, spec: str, misere: bool, typed: dict[str, Any]) -> Session:
        subject = self._subject

        def loaded(params: dict[str, Any]) -> Session:
            if subject.start is None:
                return Session(load(spec, misere=misere, loopy=subject.loopy, **params), spec)
            openings = load_with_start(
                spec, subject.start, misere=misere, loopy=subject.loopy, params=params
            )
            return Session(openings_in(openings).game, spec, openings=openings)

        session = loaded(dict(subject.params))
        if changes := changed_parameters(session.game, typed):
            session = loaded({**subject.params, **changes})
        session.start = self._start_in(session.game)
        return session

    def _start_in(self, game: Game) -> Position:
        return game.parse(self._subject.position) if self._subject.position else None
