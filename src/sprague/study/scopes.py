"""What a table, a law or a guess can be about: so many piles, one part, openings, or anything."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final, NamedTuple

from sprague.core.answers import Outcome
from sprague.core.engine import Unsuited
from sprague.core.errors import InputError
from sprague.core.game import Game, ruleset_of
from sprague.core.notation import listed, pile_names
from sprague.core.positions import Piles, Position, is_piles, parts_of, short_text
from sprague.core.views import GraphView, GridView
from sprague.solving.parts import KnownValue, LonePart

if TYPE_CHECKING:
    from sprague.laws.openings.game import Openings

ANY: Final = "any"
PART, OPENINGS = "part", "openings"
_MOST_PILES, _MOST_PARTS_MARKED = 6, 200


class Solved(NamedTuple):
    position: Position
    outcome: Outcome
    # None under misère or loopy play.
    value: int | None


def solved_in(game: Game, position: Position) -> Solved:
    value = None if game.misere or game.loopy else game.grundy(position)
    return Solved(position, game.outcome(position), value)


@dataclass(frozen=True)
class Scope:
    """The positions of `game` that have so many `sides` in a table. With none, it has any.

    `table` has those positions as its cells, up to `last`. `lawful` is the game whose law of that
    many piles is theirs, and None if no formula is to be sought. `about` says what a cell is.
    """

    key: str
    title: str
    game: Game
    sides: int
    table: Game
    lawful: Game | None
    about: str = ""
    last: int | None = None
    lone: LonePart | None = None
    known: KnownValue | None = None

    def position_at(self, index: Piles) -> tuple[Game, Position]:
        """An opening may set parameters, and so be of another game. Raises InputError."""
        cells = ruleset_of(self.table)
        cells.check_shape(tuple(number + 1 for number in index))
        if len(index) != self.sides or (position := cells.cell(index)) is None:
            raise InputError("that cell is no legal position")
        if self.table is self.game:
            return self.game, position
        openings = openings_in(self.table)
        return openings.game_at(index), openings.played(position).position

    def solved_at(self, index: Piles) -> Solved:
        """A lone part skips the race between methods, which would be most of its cost."""
        from sprague.solving.plays import decomposition_of

        game, position = self.position_at(index)
        if self.lone and (engine := decomposition_of(game, position)):
            with contextlib.suppress(Unsuited):
                value = engine.value(position)
                return Solved(position, Outcome.N if value else Outcome.P, value)
        return solved_in(game, position)

    def cells_of(self, option: Position) -> Iterator[Piles]:
        """A move may leave several heaps, or several heads."""
        for part in parts_of(option):
            if self.lone:
                yield from zip(itertools.islice(self.lone.parts(part), _MOST_PARTS_MARKED))
            elif self.table is self.game and (piles := ruleset_of(self.game).piles_of(part)):
                yield piles


def scopes_of(game: Game, like: Position, *, is_given: bool, openings: Game | None) -> list[Scope]:
    """Those for parts like this one, the most useful first.

    If the part `is_given` by the user, its number of piles counts. `openings` are the user's too.
    """
    counts, part = _pile_counts(game, like), _of_one_part(game, like)
    count = len(ruleset_of(game).piles_of(like) or ())
    prefers_one = ruleset_of(game).takes(None) and ruleset_of(game).prefers_heaps
    usual = count if is_given or count > _MOST_PILES else 1 if prefers_one else 2
    usual = usual if usual in counts else count
    scopes = [
        Scope(str(n), f"{n} piles" if n > 1 else "One heap", game, n, game, game)
        for n in counts
        if n > 1 or not part
    ]
    if len(counts) != 1:
        title = "Any number of piles" if counts else "Whole positions"
        scopes.append(Scope(ANY, title, game, 0, game, game))
    scopes.sort(key=lambda scope: (scope.sides != usual, scope.sides > 0 or usual in counts))
    scopes[:0] = [part] if part else []
    if openings:
        return [_of_openings(openings), *scopes]
    return [*scopes, *_openings_like(game, like)] if is_given else scopes


def _pile_counts(game: Game, like: Position) -> list[int]:
    """Boards are too dear to tabulate."""
    ruleset = ruleset_of(game)
    is_board = ruleset.vertices is not None or isinstance(ruleset.view(like), GridView | GraphView)
    if is_board or not (type(like) is int or is_piles(like)) or ruleset.piles_of(like) is None:
        return []
    counts = []
    for count in range(1, _MOST_PILES + 1):
        with contextlib.suppress(InputError):
            ruleset.check_shape((1,) * count)
            counts += [count] * (ruleset.takes(count) or (count == 1 and ruleset.takes(None)))
    return counts


def _of_one_part(game: Game, like: Position) -> Scope | None:
    from sprague.solving.plays import decomposition_of

    ruleset, engine = ruleset_of(game), decomposition_of(game, like)
    if ruleset.holds_places:
        lone = LonePart(lambda place: ruleset.cell((place,)), iter, ruleset.last_place)
    elif engine is None or (found := engine.lone_part()) is None:
        return None
    else:
        lone = found
    from sprague.laws.openings.game import opening_game
    from sprague.laws.openings.starts import Start

    # The number must not be named like a parameter of the rule, which it would set.
    alone = opening_game(game, Start(("the part",), lone.position))
    outline = engine and engine.outline()
    about = "Cell n is the position that has only the part n. "
    if not game.misere:
        about += "A position's value is the XOR of its parts' values. "
        about += (
            (engine or game).explain().removeprefix("Independent parts. ").partition("For one")[0]
        )
    last = outline.last_multiple if outline else None
    return Scope(
        PART,
        "One part",
        game,
        1,
        table=game if ruleset.holds_places else alone,
        lawful=outline.game if outline else None if ruleset.last_place else alone,
        about=about.strip(),
        last=last if isinstance(last, int) else lone.last,
        lone=lone,
        known=outline.known if outline else None,
    )


def openings_in(game: Game) -> "Openings":
    from sprague.laws.openings.game import Openings

    openings = ruleset_of(game)
    assert isinstance(openings, Openings)
    return openings


def _of_openings(table: Game, about: str = "") -> Scope:
    openings = openings_in(table)
    names = openings.start.names
    about = about or f"A cell is the opening start({', '.join(pile_names(len(names)))})."
    return Scope(OPENINGS, "Openings", openings.game, len(names), table, table, about)


def _openings_like(game: Game, like: Position) -> list[Scope]:
    if game.loopy or ruleset_of(game).remake is None or type(like) is int:
        return []
    from sprague.laws.openings.game import opening_game
    from sprague.laws.openings.starts import opening_of
    from sprague.laws.whole.parameters import large_parameters

    if (opening := opening_of(like, large_parameters(ruleset_of(game)))) is None:
        return []
    named = zip(pile_names(len(opening.numbers)), opening.numbers, strict=True)
    numbers = listed(f"{name} = {number}" for name, number in named)
    about = f"A cell is an opening like {short_text(like)}, which has {numbers}."
    return [_of_openings(opening_game(game, opening.start), about)]
