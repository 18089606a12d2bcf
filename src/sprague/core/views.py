"""How a position looks and what a move does to it, as plain data that any front end can draw."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias

# A position with more cells, places or edges than this has no view, and is only written.
MOST_CELLS = 10**4


class PilesView(NamedTuple):
    """Piles of tokens. A touch names a pile by its index."""

    sizes: tuple[int, ...]
    noun: str = "pile"
    caption: str = ""


class StripView(NamedTuple):
    """A row of numbered places. A touch names a place by its number.

    `faces` has one character for a marked place, and then one for any other.
    """

    first: int
    last: int
    marked: tuple[int, ...]
    faces: str


class GridView(NamedTuple):
    """Rows, which may differ in length, with one character for each cell.

    A touch names a cell as (row, column), both from 0.
    """

    rows: tuple[str, ...]
    # Whether the position has no shorter text than these rows.
    is_written_out: bool = False


class GraphView(NamedTuple):
    """Edges and `marked`, the token or the ground, hold indices of the named `vertices`.

    A touch names a vertex or an edge by its index, and its effect says which.
    """

    vertices: tuple[str, ...]
    edges: tuple[tuple[int, int], ...]
    marked: tuple[int, ...] = ()
    is_directed: bool = False


class TitledView(NamedTuple):
    """A part of a mix of games, under the name of its game."""

    title: str
    view: "View"


View: TypeAlias = PilesView | StripView | GridView | GraphView | TitledView


class Effect(StrEnum):
    # Tokens leave or reach a pile, a place or a vertex.
    TAKE = "take"
    ADD = "add"
    # A coin or a cell turns over.
    TURN = "turn"
    # A cell is covered or eaten, or a vertex goes.
    REMOVE = "remove"
    # An edge goes.
    CUT = "cut"


class Touch(NamedTuple):
    """One change that a move makes to the view of the position before it."""

    effect: Effect
    place: int | tuple[int, int]
    amount: int = 1


def face_words(view: StripView | GridView) -> dict[str, str]:
    """What each of the view's characters shows."""
    words = {"H": "head", "t": "tail"}
    if isinstance(view, GridView):
        return words | {".": "free", "#": "covered", "o": "square", "x": "poisoned"}
    return words | {"o": "white" if "#" in view.faces else "coin", "#": "black", ".": "empty"}


def pile_touches(before: tuple[int, ...], after: tuple[int, ...]) -> list[Touch]:
    """The piles that fall, and then those that rise. Piles that are gone count as emptied."""
    padded = (*after, *[0] * (len(before) - len(after)))
    changes = list(enumerate(new - old for old, new in zip(before, padded, strict=False)))
    taken = [Touch(Effect.TAKE, index, -change) for index, change in changes if change < 0]
    return taken + [Touch(Effect.ADD, index, change) for index, change in changes if change > 0]
