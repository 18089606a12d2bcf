"""How the planner learns that a position is a sum of independent games.

Whoever knows the rule's source gives the planner a `PartFinder`. The theory of sums is that of
normal play, so under misère play a position can have only one part.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from sprague.core.engine import Engine
from sprague.core.game import Game
from sprague.core.play import Policy
from sprague.core.positions import Position


class KnownValue(NamedTuple):
    """A theorem's `formula` for the value of the number n by itself, and why it holds."""

    formula: str
    reason: str


class Outline(NamedTuple):
    """The value of a position of numbers, as the XOR of a value for each number.

    That is the value of a heap in `game`. If the numbers `are_counts` of tokens, the heaps are the
    indices of the odd ones. If a move turns the multiples of a cell up to `last_multiple`, or a
    theorem gives the `known` value, the part needs no game.
    """

    game: Game | None
    are_distinct: bool = False
    are_counts: bool = False
    # A number, or the name of the parameter that gives it. Nothing is said of cells beyond it.
    last_multiple: int | str | None = None
    known: KnownValue | None = None
    # The position is a tree of nested tuples instead, from which a move removes a subtree.
    is_pruning: bool = False


class LonePart(NamedTuple):
    """The `position` that has only the part n, for n up to `last`, and the parts of a position."""

    position: Callable[[int], Position]
    parts: Callable[[Position], Iterable[int]]
    last: int | None = None


class Obstacle(NamedTuple):
    """Something in a rule's source, with its line, and what it `costs`."""

    costs: str
    reason: str


class Decomposition(Engine):
    """An engine that answers from the values of a position's independent parts."""

    # Whether its one part is the position in other words, with the same moves.
    is_same_game = False

    def outline(self) -> Outline | None:
        """How any position of this kind is valued, whatever its length, if that can be said."""
        return None

    def lone_part(self) -> LonePart | None:
        """None unless one number tells which part it is."""
        return None

    def takes_together(self, parts: Sequence[Position]) -> bool:
        """Whether it answers for all these, and faster together than one by one."""
        return False


class Local(NamedTuple):
    """The engines for local moves. A search is likely to do as well as the `long_shot`."""

    promising: Engine | None
    long_shot: Engine | None = None


class PartFinder(ABC):
    @abstractmethod
    def comes_first(self, part: Position) -> bool:
        """Whether the position is so large that the rule should not even be glanced at."""

    @abstractmethod
    def engine_for(self, part: Position, policy: Policy) -> Decomposition | None:
        """An engine that values the parts under this policy, if the position is known to split."""

    @abstractmethod
    def may_be_local(self, part: Position) -> bool:
        """Whether the position could be a board, or a token with one."""

    @abstractmethod
    def local(self, part: Position, *, reads: bool) -> Local | None:
        """The engine for a board on which moves are local. Unless it `reads`, only a known one."""

    @abstractmethod
    def outline_for_all_values(
        self, part: Position, least_values: Mapping[str, int]
    ) -> Outline | None:
        """How positions like this one split, for all values of these parameters from the least."""

    @abstractmethod
    def obstacle(self, *, of_parts: bool) -> Obstacle | None:
        """What in the rule is not read, or else, `of_parts`, why its positions do not split."""

    @abstractmethod
    def explain(self) -> str | None:
        """How positions like that of the latest question split, if they are known to."""
