"""A board whose cells are unknown until the rule reads them.

A run of the rule is repeated for each symbol that a cell may hold when it is first read. So the
runs cover every board, and each says exactly which cells it depended on.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from sprague.core.digits import places_in
from sprague.core.limits import Pulse
from sprague.formulas.expressions import Unreadable

_Result = TypeVar("_Result")
_MOST_CELLS_READ = 48
# So many runs of one statement show that it reads many cells, each for every symbol of the others.
_MOST_RUNS = 600


class Explorer:
    """`read` has the cells that the run in hand has read, with the symbols that it was given."""

    def __init__(self, alphabet: Sequence[Any], members: Iterable[Hashable] | None) -> None:
        self.alphabet, self._members = alphabet, None if members is None else list(members)
        self.read: dict[Hashable, Any] = {}
        self._pulse, self._runs = Pulse("reading the moves"), 0

    @property
    def members(self) -> list[Hashable]:
        """All that a board which is a set can hold."""
        if self._members is None:
            raise Unreadable("a move goes through the whole set")
        return self._members

    def symbol_at(self, cell: Hashable) -> Any:
        if cell not in self.read:
            if len(self.read) == _MOST_CELLS_READ:
                raise Unreadable("a move reads many cells")
            self.read[cell] = self.alphabet[0]
        return self.read[cell]

    def in_all_cases(self, run: Callable[[], Iterator[_Result]]) -> Iterator[_Result]:
        """Yield what each run gives. Cells that were read before keep their symbols."""
        read, alphabet, before = self.read, self.alphabet, len(self.read)
        for _ in range(_MOST_RUNS):
            self._runs += 1
            if not self._runs % 256:
                self._pulse()
            yield from run()
            while len(read) > before:
                cell, symbol = read.popitem()
                if symbol != alphabet[-1]:
                    read[cell] = alphabet[alphabet.index(symbol) + 1]
                    break
            else:
                return
        raise Unreadable("a move reads many cells")


class Cell:
    """A cell of a row or a grid, which can be copied without being read."""

    __slots__ = ("explorer", "place")

    def __init__(self, explorer: Explorer, place: Hashable) -> None:
        self.explorer, self.place = explorer, place

    def __bool__(self) -> bool:
        return bool(self.explorer.symbol_at(self.place))


class Text(tuple[Any, ...]):
    """A string, as a tuple of characters and cells."""

    __slots__ = ()


class Members:
    """The board as a set, or as the bits of a number, after some cells have been `written`."""

    def __init__(self, explorer: Explorer, written: Mapping[Hashable, bool]) -> None:
        self.explorer, self.written = explorer, written

    def __contains__(self, cell: Hashable) -> bool:
        return bool(self.written[cell] if cell in self.written else self.explorer.symbol_at(cell))

    def __iter__(self) -> Iterator[Any]:
        return filter(self.__contains__, self.candidates())

    def candidates(self) -> list[Any]:
        return list(dict.fromkeys([*self.explorer.members, *self.written]))

    def writing(self, cells: Iterable[Hashable], is_member: bool) -> "Members":
        return Members(self.explorer, {**self.written, **dict.fromkeys(cells, is_member)})

    def toggling(self, cells: Iterable[Hashable]) -> "Members":
        return Members(self.explorer, {**self.written, **{c: c not in self for c in cells}})


class Bits(NamedTuple):
    """The number `(board & mask) >> shift`."""

    board: Members
    mask: int = -1
    shift: int = 0


class BitLength(NamedTuple):
    """The board's `bit_length`, plus the `offset`."""

    offset: int = 0


class UpToLastBit(NamedTuple):
    """The range from `start` up to a `BitLength`."""

    start: int
    offset: int


def known(value: Any) -> Any:
    """Return the value that Python has here, by reading all the cells in it."""
    kind = type(value)
    if kind is int or kind is bool:
        return value
    if kind is Cell:
        return value.explorer.symbol_at(value.place)
    if kind is tuple or kind is list:
        return kind(map(known, value))
    if kind is Text:
        return "".join(map(known, value))
    if kind is Members:
        return frozenset(value)
    if kind is Bits and value.mask >= 0:
        places = (place for place in places_in(value.mask) if place in value.board)
        return sum(1 << place for place in places) >> value.shift
    if kind in (Bits, BitLength, UpToLastBit):
        raise Unreadable("a move reads all the bits")
    return value
