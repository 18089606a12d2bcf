"""Which constants a rule may use, and which functions may be run.

Data has an exact built-in type, or is NumPy's or a record, and so is all that it holds. A subclass
may give any operation another meaning. A function is pure if all it reaches is listed here.
"""

import bisect
import dataclasses
import functools
import inspect
import itertools
import math
import operator
import sys
import types
from collections.abc import Callable
from typing import Any

from sprague.core.errors import SpragueError
from sprague.core.positions import Sum
from sprague.formulas.expressions import Unreadable
from sprague.rules.front.bytecode import outer_value, usage_of
from sprague.rules.front.records import is_named_tuple, is_plain_enum, is_record_class
from sprague.rules.front.values import Value, described, not_read
from sprague.rules.ir.operations import field_names

_SCALARS = frozenset({int, bool, float, str, bytes, range, type(None)})
_VIEWS: frozenset[type] = frozenset(map(type, ({}.keys(), {}.values(), {}.items())))
_CHANGEABLE = frozenset({list, set, dict, bytearray})
_FLAT = frozenset({list, tuple, set, frozenset})
_CONTAINERS = _CHANGEABLE | _VIEWS | {tuple, frozenset, str, bytes, range}
_READING_ATTRIBUTES = frozenset(
    {"get", "count", "index", "keys", "values", "items", "copy", "union", "intersection"}
    | {"difference", "symmetric_difference", "issubset", "issuperset", "isdisjoint"}
    | {"size", "shape", "ndim", "tolist", "item", "min", "max", "sum", "any", "all"}
)
_PURE_MODULES = (dataclasses, math, itertools, functools, operator, bisect)
_PURE_FUNCTIONS: tuple[object, ...] = (
    *(abs, all, any, bin, bool, chr, dict, divmod, enumerate, filter, float, frozenset, hex, int),
    *(isinstance, len, list, map, max, min, oct, ord, pow, range, reversed, round, set, sorted),
    *(str, sum, tuple, zip, bytes, bytearray, int.bit_count, int.bit_length, Sum),
    *(dataclasses.replace, itertools.dropwhile, itertools.groupby, itertools.zip_longest),
    *(functools.reduce, bisect.bisect_left, bisect.bisect_right),
    *(itertools.accumulate, itertools.chain, itertools.combinations, itertools.compress),
    *(itertools.combinations_with_replacement, itertools.count, itertools.islice),
    *(itertools.pairwise, itertools.permutations, itertools.product, itertools.takewhile),
    itertools.repeat,
    *(operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod, operator.neg),
    *(operator.and_, operator.or_, operator.xor, operator.index),
    *filter(inspect.isbuiltin, vars(math).values()),
)
_NUMPY_FUNCTIONS = ("arange", "array", "flatnonzero", "nonzero", "ones", "zeros", "int64")
_PURE_IDS = frozenset(map(id, _PURE_FUNCTIONS))
_MISSING = object()


def known_result(function: Callable[..., Any], *args: Any, **keywords: Any) -> Value:
    try:
        return function(*args, **keywords)
    except (SpragueError, MemoryError):
        raise
    except Exception as error:
        raise Unreadable(f"it may raise {type(error).__name__}: {error}") from None


def is_array(value: Value) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and type(value) is numpy.ndarray and value.dtype.kind in "biuf"


def _is_scalar_type(kind: type) -> bool:
    if kind in _SCALARS or is_plain_enum(kind):
        return True
    numpy = sys.modules.get("numpy")
    return (
        numpy is not None
        and kind.__module__ == "numpy"
        and issubclass(kind, numpy.number | numpy.bool_)
    )


def is_container(value: Value) -> bool:
    """Whether `len`, iteration and indexing have their usual meaning."""
    return type(value) in _CONTAINERS or is_array(value) or is_named_tuple(type(value))


def is_cached(function: Value) -> bool:
    return type(function) is functools._lru_cache_wrapper


def _finds_attributes_as_usual(kind: type) -> bool:
    lookup = inspect.getattr_static(kind, "__getattribute__")
    return isinstance(lookup, types.WrapperDescriptorType)


def property_getter(owner: Value, name: str) -> Value:
    """The function behind a property, or None."""
    found = inspect.getattr_static(type(owner), name, None)
    return (
        found.fget if type(found) is property and _finds_attributes_as_usual(type(owner)) else None
    )


def _is_listed(value: Value) -> bool:
    numpy = sys.modules.get("numpy")
    return id(value) in _PURE_IDS or (
        numpy is not None and any(value is getattr(numpy, name) for name in _NUMPY_FUNCTIONS)
    )


def attribute(owner: Value, name: str) -> Value:
    """`owner.name`, if finding it runs none of the user's code."""
    kind = type(owner)
    if kind is types.ModuleType or kind is Sum or owner is itertools.chain:
        return known_result(getattr, owner, name)
    if kind in _CONTAINERS or _is_scalar_type(kind) or is_array(owner):
        is_frozen = kind in _SCALARS or kind in (tuple, frozenset)
        if name in _READING_ATTRIBUTES or (is_frozen and not name.startswith("_")):
            return known_result(getattr, owner, name)
    elif _finds_attributes_as_usual(kind):
        found = inspect.getattr_static(owner, name, _MISSING)
        is_field = is_named_tuple(kind) and name in owner._fields
        is_plain = not hasattr(type(found), "__get__") or is_cached(found)
        binds = (types.FunctionType, types.MemberDescriptorType, staticmethod, classmethod)
        is_listed = id(found) in _PURE_IDS
        if found is not _MISSING and (is_field or is_plain or is_listed or type(found) in binds):
            return known_result(getattr, owner, name)
    raise not_read(f"the attribute `{name}` of {described(owner)}")


class Purity:
    """It remembers each large value that it has looked through."""

    def __init__(self) -> None:
        # Each entry holds its value, so that the id stays its own.
        self._types: dict[int, tuple[Value, set[type] | None]] = {}

    def is_data(self, value: Value) -> bool:
        return self._types_in(value) is not None

    def require_data(self, *values: Value) -> None:
        for value in values:
            if not self.is_data(value):
                what = "what it holds" if is_container(value) else "its type"
                advice = "use a tuple, a named tuple or a frozen dataclass"
                raise Unreadable(
                    f"{described(value)} is not read: {what} is not exactly built in; {advice}"
                )

    def _types_in(self, value: Value) -> set[type] | None:
        """The types of the containers in a value, or None if it is not data."""
        if _is_scalar_type(type(value)):
            return set()
        if id(value) not in self._types:
            self._types[id(value)] = value, _container_types(value)
        return self._types[id(value)][1]

    def may_run(self, function: Value, args: list[Value]) -> bool:
        """Whether the call has no effect, and gives the same result every time."""
        waiting, seen = [function, *args], {}
        changes = reaches_changeable = False
        while waiting:
            value = waiting.pop()
            if id(value) in seen or _is_listed(value):
                continue
            seen[id(value)] = value
            if (held := self._types_in(value)) is not None:
                reaches_changeable |= not _CHANGEABLE.isdisjoint(held) or _has_views(held)
                waiting += filter(is_record_class, held)
            elif isinstance(value, type) and (is_record_class(value) or is_plain_enum(value)):
                waiting += filter(inspect.isfunction, _methods_of(value))
            elif is_cached(value) and not inspect.isgeneratorfunction(value.__wrapped__):
                waiting.append(value.__wrapped__)
            elif type(value) is functools.partial:
                waiting += [value.func, *value.args, *value.keywords.values()]
            elif type(value) is types.BuiltinFunctionType:
                owner = value.__self__
                is_reading = value.__name__ in _READING_ATTRIBUTES or type(owner) in _SCALARS
                if owner is None or not is_reading:
                    return False
                waiting.append(owner)
            elif type(value) is types.FunctionType:
                usage = usage_of(value.__code__)
                if usage.changed or usage.imports or any(n[0] == "_" for n in usage.attributes):
                    return False
                changes |= usage.changes_objects
                waiting += _reached_by(value)
            else:
                return False
        # What a cached function returns is shared with its later callers.
        reaches_changeable |= any(is_cached(v) and v is not function for v in seen.values())
        return not (changes and reaches_changeable)


def _has_views(kinds: set[type]) -> bool:
    """Whether one of them shows memory that other code may change."""
    return any(kind in _VIEWS or kind.__module__ == "numpy" for kind in kinds)


def _reached_by(function: types.FunctionType) -> list[Value]:
    usage = usage_of(function.__code__)
    found = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    for name in usage.outer:
        value = outer_value(function, name, _MISSING)
        if any(value is module for module in _PURE_MODULES):
            found += [member for key, member in vars(value).items() if key in usage.attributes]
        else:
            found.append(value)
    return found


def _methods_of(kind: type) -> list[Value]:
    members = (member for name, member in vars(kind).items() if not name.startswith("_"))
    return [getattr(member, "fget", getattr(member, "__func__", member)) for member in members]


def _container_types(value: Value) -> set[type] | None:
    found: set[type] = set()
    level, seen = [value], set()
    while level:
        inner: list[Value] = []
        if (kinds := set(map(type, level))) <= _FLAT and _SCALARS.issuperset(
            map(type, itertools.chain.from_iterable(level))
        ):
            return found | kinds
        for item in level:
            kind = type(item)
            if kind in _SCALARS or id(item) in seen or _is_scalar_type(kind):
                continue
            seen.add(id(item))
            found.add(kind)
            if kind is Sum:
                inner += item.parts
            elif kind is slice:
                inner += [item.start, item.stop, item.step]
            elif is_record_class(kind):
                inner += [getattr(item, name) for name in field_names(kind)]
            elif not is_container(item):
                return None
            elif not is_array(item):
                members = [*item, *item.values()] if kind is dict else list(item)
                if not _SCALARS.issuperset(map(type, members)):
                    inner += members
        level = inner
    return found
