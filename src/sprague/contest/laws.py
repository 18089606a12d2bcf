"""The laws that a submission, or the answers to its tests, may rest on."""

from collections.abc import Mapping
from typing import Literal

from sprague.core.errors import InputError
from sprague.core.game import Game
from sprague.core.positions import Position
from sprague.laws.discover import findings_for
from sprague.laws.law import Law

# A law for all values is easier to find from a small bound, and covers more.
_LARGEST_LEAST_VALUE = 4


def law_of_piles(
    game: Game,
    count: int | None,
    parameters: Mapping[str, range],
    seconds: float,
    *,
    needs_values: bool,
) -> Law | None:
    """A law for so many piles, or for one heap, and for all values of the parameters."""
    bounds = (f"{name} >= {min(own[0], _LARGEST_LEAST_VALUE)}" for name, own in parameters.items())
    for_all = " and ".join(bounds) or None
    try:
        return findings_for(
            game, piles=count or 1, like=None, values=needs_values, for_all=for_all, seconds=seconds
        ).law
    except InputError:  # Such a game has no laws of this kind.
        return None


def law_of_positions(
    game: Game, like: Position | None, seconds: float, *, needs_values: bool
) -> Law | None:
    """A law for positions like this one, or else for any number of piles."""
    piles: Literal["any"] | None = "any" if like is None else None
    try:
        return findings_for(
            game, piles=piles, like=like, values=needs_values, for_all=None, seconds=seconds
        ).law
    except InputError:
        return None
