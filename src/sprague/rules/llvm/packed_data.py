"""A rule's long strings, lists, grids and sets, as flat arrays that every pass can share.

The heap's own layout has a word for each item, and is made item by item in each pass. For a
problem's data that would take much longer than the sweep.
"""

import array
import contextlib
import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from sprague.rules.llvm.values import BOOL, CHAR, INT, NONE_WORD, SEQUENCES, Kind, Value

_Packed = TypeVar("_Packed")

_LEAST_ITEMS = 32
# Shorter tuples of one length have a kind for each item, and are unpacked at compile time.
_LEAST_ROW = 9
_KINDS = {int: INT, bool: BOOL, str: CHAR}
_LETTERS_AT_A_TIME = 1000
_MOST_CELLS_A_MEMBER, _SPARE_CELLS = 64, 10**5


class Items(NamedTuple):
    """Each has 8 or 64 bits. A character stands as its code, and `letters` has all that occur."""

    data: bytes
    bits: int
    kind: Kind
    letters: str = ""


class Rows(NamedTuple):
    """All their items in turn. If they differ in length, `starts` has each one's, and the end."""

    items: Items
    longest: Value
    starts: Items | None


class Members(NamedTuple):
    """A flag for each cell of the box around a set of integers, or of tuples of them."""

    flags: Items
    lows: tuple[int, ...]
    sides: tuple[int, ...]
    are_tuples: bool


class PackedData:
    """Looks through each constant once. None means that it is not worth packing, or cannot be."""

    def __init__(self) -> None:
        # Each entry holds its constant, so that the id stays its own.
        self._found: dict[tuple[object, int], tuple[Value, Any]] = {}

    def sequence(self, constant: Value) -> Items | Rows | None:
        return self._once(_sequence, constant) if type(constant) in SEQUENCES else None

    def members(self, constant: Value) -> Members | None:
        return self._once(_members, constant)

    def _once(self, pack: Callable[[Value], _Packed], constant: Value) -> _Packed:
        if (pack, id(constant)) not in self._found:
            self._found[pack, id(constant)] = constant, pack(constant)
        packed: _Packed = self._found[pack, id(constant)][1]
        return packed


def _sequence(constant: Value) -> Items | Rows | None:
    if len(constant) >= _LEAST_ITEMS and (items := _items([constant])):
        return items
    if type(constant) is str or len(types := set(map(type, constant))) != 1:
        return None
    if types.pop() not in SEQUENCES or sum(lengths := list(map(len, constant))) < _LEAST_ITEMS:
        return None
    is_ragged, longest = min(lengths) < max(lengths), max(constant, key=len)
    if type(longest) is not list and len(longest) < _LEAST_ROW and not is_ragged:
        return None
    starts = _integers([list(itertools.accumulate(lengths, initial=0))]) if is_ragged else None
    items = _items(constant)
    return items and Rows(items, longest, starts)


def _items(rows: Value) -> Items | None:
    types = {str} if type(rows[0]) is str else set(map(type, itertools.chain.from_iterable(rows)))
    kind = _KINDS.get(types.pop())
    if kind is None or types:
        return None
    with contextlib.suppress(ValueError, OverflowError):
        return _characters(rows) if kind == CHAR else _integers(rows)._replace(kind=kind)
    return None


def _integers(rows: Value) -> Items:
    """Raises ValueError or OverflowError if one does not fit a word."""
    with contextlib.suppress(ValueError):
        return Items(b"".join(map(bytes, rows)), 8, INT)
    words = array.array("q", itertools.chain.from_iterable(rows))
    if NONE_WORD in words:
        raise ValueError
    return Items(words.tobytes(), 64, INT)


def _characters(rows: Value) -> Items:
    """Raises ValueError unless each item is one character that fits a byte."""
    if type(rows[0]) is not str:
        if set(map(len, set().union(*rows))) != {1}:
            raise ValueError
        rows = map("".join, rows)
    codes = rest = "".join(rows).encode("latin-1")
    # Deleting the letters that have been seen is much faster than making a set of them all.
    letters = b""
    while rest:
        letters += bytes(set(rest[:_LETTERS_AT_A_TIME]))
        rest = rest.translate(None, letters)
    return Items(codes, 8, CHAR, letters.decode("latin-1"))


def _members(constant: Value) -> Members | None:
    if len(constant) < _LEAST_ITEMS:
        return None
    are_tuples = set(map(type, constant)) == {tuple} and len(set(map(len, constant))) == 1
    columns = list(zip(*constant, strict=True)) if are_tuples else [tuple(constant)]
    if not columns or set(map(type, itertools.chain(*columns))) != {int}:
        return None
    lows = tuple(map(min, columns))
    sides = tuple(max(column) + 1 - low for column, low in zip(columns, lows, strict=True))
    if math.prod(sides) > _MOST_CELLS_A_MEMBER * len(constant) + _SPARE_CELLS:
        return None
    indices = [0] * len(constant)
    for column, low, side in zip(columns, lows, sides, strict=True):
        indices = [index * side + n - low for index, n in zip(indices, column, strict=True)]
    flags = bytearray(math.prod(sides))
    for index in indices:
        flags[index] = 1
    return Members(Items(bytes(flags), 8, BOOL), lows, sides, are_tuples)
