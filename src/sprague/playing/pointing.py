"""The moves that a player may mean by pointing at some places of a position's views."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sprague.core import allowances
from sprague.core.errors import InputError, LimitError
from sprague.core.game import Game, ruleset_of
from sprague.core.notation import listed
from sprague.core.play import Step, steps
from sprague.core.positions import Position, Sum, is_piles, parts_of
from sprague.core.views import Effect, GraphView, GridView, PilesView, StripView, face_words
from sprague.core.work import Budget
from sprague.playing.legality import is_option
from sprague.playing.menu import Menu

# A pile with more tokens is not drawn.
MOST_TOKENS = 60
_MOST_PARTS, _MOST_MOVES = 30, 200_000


class Place(NamedTuple):
    """A "spot" is a cell, a coin or a vertex, and an "edge" an edge, as a touch names them.

    A "token" is at a pile and the amount that is taken down to it. In a row it is numbered.
    """

    part: int
    kind: str
    at: tuple[int, ...]


class Way(NamedTuple):
    """One way to point at a move. Its first place leads it. A move's `number` counts from 1."""

    number: int | None
    step: Step
    places: tuple[Place, ...]


class Meant(NamedTuple):
    """The ways with all the `places`, smallest first. Unless `is_whole`, there may be more."""

    places: Sequence[Place]
    ways: list[Way]
    is_whole: bool


class Pointing:
    """`rows` are the parts that are heaps which a move can split, so that tokens have an order."""

    def __init__(self, game: Game, position: Position, menu: Menu) -> None:
        self._game, self._position, self._parts = game, position, parts_of(position)
        drawn = self._parts if len(self._parts) <= _MOST_PARTS else ()
        self.views = list(map(ruleset_of(game).view, drawn))
        splits = (at for at, option in menu.steps if type(option) is Sum and option.parts[1:])
        self.rows = {at for at in splits if type(self._parts[at]) is int}
        self._turns = self._is_whole = False

    def ways_of(self, number: int | None, step: Step) -> list[Way]:
        """There are none if the view cannot show the move."""
        index, option = step
        if index >= len(self.views) or (view := self.views[index]) is None:
            return []
        if index in self.rows:
            runs = _runs(self._parts[index], parts_of(option))
            found = [tuple(Place(index, "token", (0, at)) for at in run) for run in runs]
            return [Way(number, step, places) for places in found]
        places = []
        for effect, at, amount in ruleset_of(self._game).touches(self._parts[index], option):
            self._turns |= effect is Effect.TURN
            where = at if isinstance(at, tuple) else (at,)
            if not isinstance(view, PilesView):
                places.append(Place(index, "edge" if effect is Effect.CUT else "spot", where))
            elif effect is Effect.TAKE:
                places.append(Place(index, "token", (*where, amount)))
        return [Way(number, step, tuple(places))] if places else []

    def shown(self, way: Way) -> Iterator[Place]:
        """Its places, and the tokens above any that it takes from a pile."""
        for place in way.places:
            if place.kind != "token" or place.part in self.rows:
                yield place
            else:
                pile, amount = place.at
                above = range(1, min(amount, MOST_TOKENS) + 1)
                yield from (place._replace(at=(pile, token)) for token in above)

    @functools.cached_property
    def _ways(self) -> list[Way]:
        ways, budget = list[Way](), Budget(allowances.LEGALITY)
        for number, step in enumerate(steps(ruleset_of(self._game), self._position), 1):
            if number > _MOST_MOVES or budget.is_spent():
                return ways
            ways += self.ways_of(number, step)
        self._is_whole = True
        return ways

    def meant_by(self, places: Sequence[Place]) -> Meant:
        """If no move has them all, the last starts a new choice. InputError says why it cannot."""
        names = list(map(self._name, places))
        for chosen in (places, places[-1:]):
            if (ways := self._having(chosen)) or not self._is_whole:
                return Meant(chosen, ways, self._is_whole)
        last = places[-1]
        if last.kind == "token" and last.part not in self.rows:
            raise InputError(f"no move takes {names[-1]}")
        verb = "starts at" if self._turns and len(places) == 1 else "includes"
        raise InputError(f"no move {verb} {listed(names)}")

    def _having(self, places: Sequence[Place]) -> list[Way]:
        ways = [way for way in self._ways if all(place in way.places for place in places)]
        led = [way for way in ways if way.places[0] == places[0]]
        # A turn of coins is known by its head, and a bite of Chomp by its first square. Either
        # half of a domino may come first, and so may either of two piles.
        is_known_by_lead = len({way.places[0] for way in self._ways}) == len(self._ways)
        if self._turns or (is_known_by_lead and led):
            ways = led
        ways += [] if self._is_whole else self._turning(places)
        distinct: dict[Step, Way] = {}
        for way in sorted(ways, key=lambda way: len(way.places)):
            index, option = way.step
            left = tuple(sorted(filter(None, parts_of(option)))) if index in self.rows else option
            distinct.setdefault((index, left), way)
        return list(distinct.values())

    def _turning(self, places: Sequence[Place]) -> list[Way]:
        """The move that turns just these, though the list of moves has not come so far."""
        index = places[0].part
        part, spots = self._parts[index], frozenset(place.at[0] for place in places)
        option = ruleset_of(self._game).after_turning(part, spots)
        with contextlib.suppress(LimitError):
            if option is not None and is_option(self._game, part, option):
                return self.ways_of(None, (index, option))
        return []

    def _name(self, place: Place) -> str:
        view = self.views[place.part] if place.part < len(self.views) else None
        with contextlib.suppress(IndexError):
            match view, place.kind, place.at:
                case PilesView(), "token", (_, token) if place.part in self.rows:
                    return f"counter {token}"
                case PilesView(sizes, noun), "token", (pile, amount):
                    return f"{amount} from {f'{noun} {pile + 1}' if sizes[1:] else 'the heap'}"
                case StripView(marked=marked, faces=faces), "spot", (spot,):
                    return f"place {spot} ({face_words(view)[faces[spot not in marked]]})"
                case GridView(rows), "spot", (row, column):
                    face = face_words(view)[rows[row][column]]
                    return f"row {row + 1}, column {column + 1} ({face})"
                case GraphView(vertices), "spot", (vertex,):
                    return f"the vertex {vertices[vertex] or vertex}"
                case GraphView(), "edge", _:
                    return "that edge"
        raise InputError("the position has no such place")


def _runs(heap: int, left: tuple[Position, ...]) -> set[range]:
    """Where in a row a move may take its tokens. One that only splits has the token at the cut."""
    if heap > MOST_TOKENS or not (left == () or is_piles(left)) or (taken := heap - sum(left)) < 0:
        return set()
    cuts = range(1, len(left)) or (0,)
    starts = {sum(side) for cut in cuts for side in (left[:cut], left[cut:])}
    return {range(at + 1, at + taken + 1) if taken else range(at, at + 1) for at in starts}
