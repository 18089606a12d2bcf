"""The kind of a value, and the least kind that holds two others."""

import contextlib
import functools
from collections.abc import Hashable, Iterable

from sprague.core.positions import Sum
from sprague.formulas.expressions import Unreadable
from sprague.rules.llvm.findings import Findings
from sprague.rules.llvm.values import (
    BOOL,
    CHAR,
    FLOAT,
    INT,
    MASK_BITS,
    NONE,
    NOTHING,
    RANGE,
    STR,
    Interval,
    Kind,
    Row,
    Value,
    Word,
    described,
)

_SCALARS = {int: INT, bool: BOOL, float: FLOAT, type(None): NONE, range: RANGE, Interval: RANGE}
_LONGEST_ROW = 8
_TUPLES = ("row", "tuple")


class Mismatch(Unreadable):
    """No kind holds both values, or none holds this one."""


class Kinds:
    """One serves one pass."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self._used_sites: set[Hashable] = set()
        # Each entry holds its constant, so that the id stays its own.
        self._of_constants: dict[int, tuple[Value, Kind]] = {}

    def of(self, value: Value) -> Kind:
        if isinstance(value, Word):
            return value.kind
        if type(value) in _SCALARS:
            return _SCALARS[type(value)]
        if isinstance(value, Row):
            return self._of_row(value.items, is_sum=value.is_sum)
        if id(value) not in self._of_constants:
            self._of_constants[id(value)] = value, self._of_constant(value)
        return self._of_constants[id(value)][1]

    def _of_row(self, items: tuple[Value, ...], *, is_sum: bool) -> Kind:
        if is_sum:
            return Kind("sum", (self.of_all(items),))
        if len(items) > _LONGEST_ROW:
            with contextlib.suppress(Mismatch):
                return Kind("tuple", (self.of_all(items),))
        return Kind("row", tuple(map(self.of, items)))

    def _of_constant(self, value: Value) -> Kind:
        if type(value) is str:
            self.findings.add_characters(value)
            return CHAR if len(value) == 1 else STR
        if type(value) is tuple:
            return self._of_row(value, is_sum=False)
        if type(value) is Sum:
            return self._of_row(value.parts, is_sum=True)
        if type(value) not in (list, set, frozenset):
            raise Mismatch(f"{described(value)} is kept in a collection, or chosen at run time")
        item = self.of_all(value)
        if type(value) is not list:
            if not all(type(member) is int and 0 <= member < MASK_BITS for member in value):
                self.findings.require_large_sets()
            self.require_order(item)
        if type(value) is frozenset:
            return self.frozenset_of(item)
        kind = Kind(type(value).__name__, site=("constant", item))
        self.widen(kind, item)
        return kind

    def frozenset_of(self, member: Kind) -> Kind:
        return Kind("frozenset", (member if self.findings.has_large_sets else INT,))

    def of_all(self, values: Iterable[Value]) -> Kind:
        values = list(values)
        types = dict.fromkeys(map(type, values))
        if types.keys() <= _SCALARS.keys():
            return self.join_all(map(_SCALARS.__getitem__, types))
        distinct = dict.fromkeys(values) if types.keys() == {str} else values
        return self.join_all(dict.fromkeys(map(self.of, distinct)))

    def item(self, collection: Kind) -> Kind:
        if collection.site is None:
            return self.join_all(collection.items)
        self._used_sites.add(collection.site)
        return self.findings.items.get(collection.site, NOTHING)

    def widen(self, collection: Kind, item: Kind) -> None:
        """Lets a list or a set hold such items too."""
        before = self.findings.items.get(collection.site, NOTHING)
        after = self.findings.items[collection.site] = self.join(before, item)
        self.findings.have_changed |= after != before and collection.site in self._used_sites

    def require_order(self, kind: Kind) -> None:
        """Sorting needs any two values to compare, which two sets need not."""
        if kind.name in ("set", "frozenset", "optional", "none", "sum", "range"):
            raise Unreadable("such values cannot be sorted, or be members of a set")
        for item in kind.items if kind.site is None else [self.item(kind)]:
            self.require_order(item)

    def join_all(self, kinds: Iterable[Kind]) -> Kind:
        return functools.reduce(self.join, kinds, NOTHING)

    def join(self, a: Kind, b: Kind) -> Kind:
        names = {a.name, b.name}
        if a == b or NOTHING in (a, b):
            return b if a == NOTHING else a
        if "sum" in names:
            return Kind("sum", (self.join(_inside("sum", a), _inside("sum", b)),))
        if names & {"none", "optional"}:
            return Kind("optional", (self.join(_inside("optional", a), _inside("optional", b)),))
        if names == {"int", "bool"}:
            return BOOL
        if names == {"char", "str"}:
            return STR
        if names == {"row"} and len(a.items) == len(b.items):
            return Kind("row", tuple(map(self.join, a.items, b.items)))
        if names <= set(_TUPLES):
            return Kind("tuple", (self.join_all(a.items + b.items),))
        if names == {"frozenset"}:
            return Kind("frozenset", (self.join_all(a.items + b.items),))
        if names in ({"list"}, {"set"}):
            return self._shared(a, b)
        raise Mismatch(f"one value may be of the kinds {a.name} and {b.name}")

    def _shared(self, a: Kind, b: Kind) -> Kind:
        """Items cannot be converted behind another name, so both sites hold the same kind."""
        for one, other in ((a, b), (b, a)):
            self.widen(one, self.findings.items.get(other.site, NOTHING))
        self._used_sites |= {a.site, b.site}
        self.findings.note_aliases(a.site, b.site)
        return min(a, b, key=lambda kind: kind.site if type(kind.site) is int else -1)


def _inside(name: str, kind: Kind) -> Kind:
    if kind.name == name:
        return kind.items[0]
    return NOTHING if kind == NONE and name == "optional" else kind
