"""What the array game and the other games on a line of coins have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Set

from sprague.core.positions import Piles
from sprague.files.typed_positions import TypedRuleset


class OnALine(TypedRuleset):
    """A position is a set of places on a line. Two such games have a product."""

    holds_places = True

    @abstractmethod
    def turns(self, head: int) -> Iterator[range | frozenset[int]]:
        """For each move that this head leads, the places that turn over."""

    def after_turning(self, part: Set[int], places: frozenset[int]) -> Set[int]:
        return frozenset(part) ^ places

    def cell(self, index: Piles) -> Set[int]:
        return frozenset(index) - {0}
