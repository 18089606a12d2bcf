"""The types of terms. The front end leaves them open, and the normal form infers them."""

import functools
import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

from sprague.core.positions import Sum


class Type(NamedTuple):
    """A collection has the type of an `item`, and a tuple of a fixed length that of its `fields`.

    If it `is_shuffled`, the order of its items depends on how Python happened to lay out a set.
    """

    name: str
    item: "Type | None" = None
    fields: "tuple[Type, ...] | None" = None
    is_shuffled: bool = False

    @property
    def is_integer(self) -> bool:
        return self.name in ("int", "bool", "int or bool")

    @property
    def is_sequence(self) -> bool:
        return self.name in ("tuple", "list", "str")

    @property
    def is_set(self) -> bool:
        return self.name in ("set", "frozenset")

    @property
    def is_changeable(self) -> bool:
        return self.name in ("list", "set", "dict")


# The type of a term that has not been inferred.
OPEN = Type("open")
# The type of the items of a collection that is always empty.
NOTHING = Type("nothing")
# Any value of a built-in type. Only Python itself can tell what an operation makes of it.
OBJECT = Type("object")
INT, BOOL, FLOAT, NONE = Type("int"), Type("bool"), Type("float"), Type("none")
STR = Type("str", Type("str"))
# NumPy's integers. The first may also be Python's, and the last either kind of bool.
INT64, NUMPY_BOOL, SOME_BOOL = Type("int64"), Type("numpy bool"), Type("some bool")
# NumPy's integers are followed up to this size, which compiled code can hold too.
LARGEST_INT64 = 2**58
RANGE = Type("range", INT)

_OF_SCALARS = {int: INT, bool: BOOL, float: FLOAT, type(None): NONE, str: STR, range: RANGE}
_MOST_FIELDS = 32


def item_type(collection: Type) -> Type:
    return STR if collection.name == "str" else collection.item or OBJECT


def tuple_of(item: Type, *, is_shuffled: bool = False) -> Type:
    return Type("tuple", item, None, is_shuffled)


def frozenset_of(member: Type) -> Type:
    return Type("frozenset", member, None, True)


def row_of(fields: Iterable[Type]) -> Type:
    listed = tuple(fields)
    return Type("tuple", common_type(listed), listed)


def common_type(types: Iterable[Type]) -> Type:
    return functools.reduce(joined, types, NOTHING)


def joined(a: Type, b: Type) -> Type:
    """Return the narrowest type that holds the values of both."""
    if a == b or NOTHING in (a, b):
        return b if a == NOTHING else a
    if a.is_integer and b.is_integer:
        return Type("int or bool")
    if {a, b} <= {BOOL, NUMPY_BOOL, SOME_BOOL}:
        return SOME_BOOL
    if {a, b} == {INT, INT64}:
        return INT64
    if a.name != b.name or a.item is None or b.item is None:
        return OBJECT
    if a.fields is not None and b.fields is not None and len(a.fields) == len(b.fields):
        return row_of(map(joined, a.fields, b.fields))
    return Type(a.name, joined(a.item, b.item), None, a.is_shuffled or b.is_shuffled)


def type_of(value: Any) -> Type:
    """Return the type of a constant. The order of its sets is known, as they are at hand."""
    kind = type(value)
    if kind in _OF_SCALARS:
        return _OF_SCALARS[kind]
    if kind is tuple and len(value) <= _MOST_FIELDS:
        return row_of(map(type_of, value))
    if kind in (tuple, list, set, frozenset, dict):
        return Type(kind.__name__, _type_of_items(value))
    return Type("sum", _type_of_items(value.parts)) if kind is Sum else OBJECT


def _type_of_items(items: Iterable[Any]) -> Type:
    kinds = set(map(type, items))
    if kinds <= _OF_SCALARS.keys():
        return common_type(_OF_SCALARS[kind] for kind in kinds)
    if kinds == {list}:
        return Type("list", _type_of_items(list(itertools.chain.from_iterable(items))))
    return common_type(set(map(type_of, items)))
