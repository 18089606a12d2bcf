"""A game's positions and moves, with no word on who wins."""

import itertools
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

from sprague.core.answers import Wording
from sprague.core.digits import decimal
from sprague.core.errors import InputError
from sprague.core.notation import listed, typed_text
from sprague.core.positions import Arity, Piles, Position, Shape, Sum, as_piles, is_piles, parts_of

if TYPE_CHECKING:
    from sprague.core.views import Touch, View

_LIKELY_HEAPS, _LIKELY_PILES = (12, 13, 7, 5, 20, 2, 40, 100), (7, 10, 5, 3, 6, 4)
_LIKELY_VERTICES = 50


class Ruleset(ABC):
    """Its methods take one part, never a sum, unless they say otherwise."""

    name: str
    # How many numbers one part has, if that is fixed.
    pile_count: int | None = None
    # Of a game that takes both heaps and tuples: whether a law is about one heap by default.
    prefers_heaps = True
    cycle_advice = "If endless play is a draw, say so with loopy=True or --loopy"
    has_canonical_forms = False
    # Whether `options` takes a part that is too deep to hash.
    lists_deep_options = False
    # What a reader of its file should be told, though it is no error.
    notes: tuple[str, ...] = ()
    # Every part, if the game is played on a given graph.
    vertices: Sequence[Position] | None = None
    # Whether a part is a set of places that count from 1; and the last place, if there is one.
    holds_places = False
    last_place: int | None = None
    # The contest judge whose format programs for this game are likely to use.
    judge: str | None = None
    # If a user's rule made the game: this makes it again, with `misere` and changed parameters.
    remake: Callable[..., Any] | None = None

    @property
    def takes_heaps(self) -> bool:
        """Whether a table with one side is of ints, and not of tuples of one pile."""
        return self.pile_count is None

    @property
    def has_illegal_piles(self) -> bool:
        """Whether `cell` can give None."""
        return False

    def constants(self) -> Iterable[int]:
        """Numbers of the game on which a law might depend."""
        return ()

    def letters(self) -> str:
        """The single characters that the rule names, of which its strings may be made."""
        return ""

    def likely_positions(self) -> Iterator[Position]:
        """Small values that may be positions of the game, the likeliest first."""
        yield from itertools.islice(self.vertices or (), _LIKELY_VERTICES)
        if self.holds_places:
            yield frozenset(_LIKELY_PILES[:3])
        if self.takes(None):
            sizes = (factor * abs(n) + 1 for n in sorted(self.constants()) for factor in (3, 1))
            yield from (*_LIKELY_HEAPS, *itertools.islice(sizes, _LIKELY_VERTICES))
        for count in (2, 3, 1, 4, 5, 6):
            if self.takes(count):
                yield from (_LIKELY_PILES[:count], tuple(range(1, count + 1)))

    def parameters(self) -> Mapping[str, object]:
        """The rule's parameters by name, those left at their defaults included."""
        return {}

    def pile_names(self) -> Sequence[str]:
        """What the rule calls its piles, in their order, if it names them."""
        return ()

    def piles_of(self, part: Position) -> Piles | None:
        """The opposite of `cell`. It also takes the numbers themselves, and has None for a sum."""
        return as_piles(part)

    def takes(self, arity: Arity) -> bool:
        """Whether the game seems to have positions of this arity."""
        return arity == self.pile_count

    @abstractmethod
    def read(self, part: Position) -> Position:
        """A user's value in the form that `options` takes; InputError if it is no position."""

    @abstractmethod
    def options(self, part: Position) -> Iterator[Position]:
        """One option, which may be a sum, for each move."""

    def compact_options(self, part: Position) -> Iterator[Position]:
        """Like `options`, but a sum may hold a `Repeated` in place of many equal parts."""
        return self.options(part)

    @property
    def value_options(self) -> Callable[[Position], Iterator[Position]]:
        """Like `options`, for normal play. A sum may lack pairs of equal parts, which cancel."""
        return self.options

    def running(self, most_bytes: int | None = None) -> AbstractContextManager[None]:
        """A block in which `options` is called, and should need no more memory than this."""
        return nullcontext()

    @property
    def may_be_interrupted(self) -> bool:
        """False if a call of `options` that is stopped half-way could spoil later calls."""
        return True

    def builds_more_than(self, part: Position, most: int) -> bool:
        """Whether `options` is known to hold so many in memory before it gives the first."""
        return False

    def canonical(self, part: Position) -> Position:
        """The same game in a form, maybe a sum, that other positions share."""
        return part

    def from_numbers(self, numbers: Piles) -> Position:
        """The position, maybe a sum, that these typed numbers mean."""
        return numbers

    def cell(self, index: Piles) -> Position | None:
        """The position at an index of a table, or None if it is not legal."""
        return index[0] if len(index) == 1 and self.takes_heaps else index

    def check_shape(self, shape: Shape) -> None:
        """Raise InputError if the game has no table of this shape."""
        if self.pile_count not in (None, len(shape)):
            raise InputError(
                f"a table of {self.name} has {self.pile_count} sides, not {len(shape)}"
            )

    def wording(self, part: Position, option: Position) -> Wording:
        """The move in the game's own words."""
        plain = _pile_wording(part, option)
        return plain or Wording(f"move to {self.text(option)}", gives_option=True)

    def view(self, part: Position) -> "View | None":
        """How the part looks. None means that it can only be written."""
        from sprague.core.views import PilesView

        piles = as_piles(part)
        return PilesView(piles) if piles else None

    def touches(self, part: Position, option: Position) -> "list[Touch]":
        """What a move changes in the view of a part that has one.

        What the player chooses, such as the leading head, comes first. The list may be empty if
        the view cannot show the move, as with a split that takes nothing.
        """
        from sprague.core.views import pile_touches

        before, after = as_piles(part), as_piles(option)
        if type(part) is int and is_piles(heaps := parts_of(option)):
            after = (sum(heaps),)
        return [] if before is None or after is None else pile_touches(before, after)

    def allows(self, part: Position, option: Position) -> bool | None:
        """Whether there is such a move; None if only a search of the options can tell."""
        return None

    def option_described(self, part: Position, phrase: str) -> Position | None:
        """The option, maybe not legal, that a player's phrase in lower case means.

        None means that the phrase is not understood. InputError says why it does not fit.
        """
        return None

    def piles_to_take_from(self, part: Position) -> Piles:
        """The piles that a player may mean by "take 1 from pile 2"."""
        return as_piles(part) or ()

    def after_taking(self, part: Position, chosen: Sequence[int], amount: int) -> Position:
        """The option, maybe not legal, with this amount gone from each pile at these indices."""
        if type(part) is int:
            return part - amount
        indices = set(chosen)
        return tuple(pile - amount if i in indices else pile for i, pile in enumerate(part))

    def after_turning(self, part: Position, places: frozenset[int]) -> Position | None:
        """The option, maybe not legal, with just these places of the part's strip turned."""
        return None

    def part_text(self, part: Position) -> str:
        """The part as the command line takes it, or a summary if it is a huge set."""
        return typed_text(part)

    def full_text(self, part: Position) -> str:
        """The part as the command line takes it, however long that is."""
        return self.part_text(part)

    @abstractmethod
    def parse_part(self, text: str) -> Position:
        """The value, not yet read, that the command line means by this text."""

    def check_unchanged(self) -> None:  # noqa: B027 (only a user's rule can change)
        """Before each question: raise RuleError if the rule has changed since an earlier one."""

    def read_whole(self, position: Position) -> Position:
        self.check_unchanged()
        if type(position) is not Sum:
            return self.read(position)
        if self.takes_all(position.parts):
            # The play remembers a sum by identity, and each question must gather its own evidence.
            return Sum(*position.parts)
        return Sum(*map(self.read, position.parts))

    def takes_all(self, parts: Sequence[Position]) -> bool:
        """Whether very many parts are positions as they stand, and so need no `read` each."""
        return False

    @abstractmethod
    def parse(self, text: str) -> Position:
        """The whole position that the command line means by this text."""

    def text(self, position: Position) -> str:
        """A whole position as the command line takes it."""
        if type(position) is not Sum:
            return self.part_text(position) or "nothing"
        return " + ".join(map(self.part_text, position.parts)) or "nothing"


def heap_wording(heap: int, left: Piles) -> Wording:
    """Words for a move that takes from a heap, splits it, or does both."""
    source, taken = f"the heap of {decimal(heap)}", heap - sum(left)
    if len(left) > 1 and not taken:
        return Wording(f"split {source} into {listed(left)}", {}, (source,))
    text = f"take {decimal(taken)} from {source}"
    if len(left) > 1:
        text += f", leaving heaps of {listed(left)}"
    return Wording(text, {}, (source,))


def _pile_wording(part: Position, option: Position) -> Wording | None:
    """Words for a move that only takes from piles or splits a heap."""
    if type(part) is int:
        heaps = parts_of(option)
        if not is_piles(heaps) or (heaps and min(heaps) < 0) or sum(heaps) > part:
            return None
        return heap_wording(part, heaps)
    if not (is_piles(part) and is_piles(option) and len(part) == len(option)):
        return None
    amounts = list(map(operator.sub, part, option))
    if not any(amounts) or min(amounts) < 0:
        return None
    if amounts.count(amounts[0]) == len(amounts) > 1:
        which = "both" if len(amounts) == 2 else "all"
        return Wording(f"take {decimal(amounts[0])} from {which} piles")
    takes = [f"{decimal(take)} from pile {place}" for place, take in enumerate(amounts, 1) if take]
    if len(takes) == 1:
        return Wording(f"take {takes[0]}")
    return Wording(f"take {listed(takes, most=len(takes))}")
