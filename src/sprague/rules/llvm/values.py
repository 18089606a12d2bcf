"""What a variable can hold while a rule is compiled, and the kinds of value that fit a word.

A value is a Python object that is known, or a `Word`, or a `Row`, an `Interval` or a `Stream`,
which exist only at compile time.
"""

import types
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeAlias

from sprague.core.positions import Sum
from sprague.rules.llvm.assembly import Operand

Value: TypeAlias = Any
Consumer: TypeAlias = Callable[[Value], None]


class Kind(NamedTuple):
    """A "row" is a tuple with a kind for each of its `items`. Other collections have one for all.

    A list or a set can change, so the kind of its items is kept for the `site` that made it.
    """

    name: str
    items: tuple["Kind", ...] = ()
    site: Hashable = None


# This is the kind of the items of a collection that is always empty.
NOTHING = Kind("nothing")
INT, FLOAT, NONE, RANGE = Kind("int"), Kind("float"), Kind("none"), Kind("range")
# This is an integer that may be a bool.
BOOL = Kind("bool")
# This is a string of one character, as its place in the alphabet.
CHAR = Kind("char")
STR = Kind("str", (CHAR,))

NUMBERS = (int, bool, float)
SEQUENCES = (str, tuple, list)
SETS = (set, frozenset)
# The word for None. No other value may have it where None is possible.
NONE_WORD = -(2**63)
# A set whose members are below this is a mask of bits.
MASK_BITS = 63

_TYPES: dict[str, type] = {
    "int": int,
    "bool": bool,
    "float": float,
    "char": str,
    "str": str,
    "tuple": tuple,
    "list": list,
    "set": set,
    "frozenset": frozenset,
    "sum": Sum,
    "optional": object,
}


class Unknown:
    """The base of every value that is not a plain Python object."""


class Word(Unknown):
    """A value that exists at run time."""

    def __init__(self, kind: Kind, operand: Operand) -> None:
        self.kind, self.operand = kind, operand


class PackedRow(Word):
    """A row of a rule's data, with its `length` and a way to write the `item` at an index.

    Looking into it needs no word of its own, so `write_word` writes that only where it is used.
    """

    def __init__(
        self,
        kind: Kind,
        length: Operand,
        item: Callable[[Operand], Word],
        write_word: Callable[[], Operand],
    ) -> None:
        self.kind, self.length, self.item, self._write_word = kind, length, item, write_word

    @property
    def operand(self) -> Operand:  # type: ignore[override]
        return self._write_word()


class Table(Unknown):
    """A dict that the rule has made, as two lists."""

    def __init__(self, keys: Word, values: Word) -> None:
        self.keys, self.values = keys, values


class Row(Unknown):
    """A tuple, or with `is_sum` a Sum, of which some item is not known."""

    def __init__(self, items: tuple[Value, ...], *, is_sum: bool = False) -> None:
        self.items, self.is_sum = items, is_sum


class Interval(Unknown):
    """A range whose ends are not all known."""

    def __init__(self, start: Value, stop: Value, step: Value) -> None:
        self.start, self.stop, self.step = start, stop, step


class Stream(Unknown):
    """An iterator. `feed` writes the loop that hands each of its items to a consumer."""

    def __init__(self, feed: Callable[[Consumer], None]) -> None:
        self.feed = feed


class Mixed(Unknown):
    """What a variable holds where branches that gave it different kinds of value meet."""


_COMPILE_TIME_TYPES: dict[type, type] = {
    Interval: range,
    Stream: types.GeneratorType,
    Table: dict,
}


def type_of(value: Value) -> type:
    """The type that the value has in Python. It is `object` for one that may be None."""
    if isinstance(value, Word):
        return _TYPES[value.kind.name]
    if isinstance(value, Row):
        return Sum if value.is_sum else tuple
    return _COMPILE_TIME_TYPES.get(type(value), type(value))


def is_known(value: Value) -> bool:
    return not isinstance(value, Unknown)


def tuple_items(value: Value) -> tuple[Value, ...] | None:
    if isinstance(value, Row):
        return None if value.is_sum else value.items
    return value if type(value) is tuple else None


def is_optional(value: Value) -> bool:
    return isinstance(value, Word) and value.kind.name == "optional"


def described(value: Value) -> str:
    name = type_of(value).__name__
    return f"{'an' if name[0].lower() in 'aeio' else 'a'} {name}"


def row_of(items: Iterable[Value]) -> Value:
    items = tuple(items)
    return items if all(map(is_known, items)) else Row(items)
