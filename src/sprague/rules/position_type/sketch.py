"""What is known of the type of a value. Sketches of values that have one type are merged."""

import enum
import itertools
from collections.abc import Mapping, Set
from typing import Any

_MOST_ITEMS, _MOST_DEPTH = 8, 4


class Trait(enum.Flag):
    NUMBER = enum.auto()
    # An operand of `-`, `&`, `|` or `^`, and so a number or a set.
    NUMBER_OR_SET = enum.auto()
    ORDERED = enum.auto()
    FLAG = enum.auto()
    TEXT = enum.auto()
    SET = enum.auto()
    COLLECTION = enum.auto()


NO_TRAIT = Trait(0)


class Sketch:
    """Only the attributes of a `root` count. A collection has a `member`, `fields`, or both.

    `values` are the constants that it meets. `length` is one that the rule insists on, and
    `built_lengths` are those of the tuples that it writes out.
    """

    def __init__(self, traits: Trait = NO_TRAIT) -> None:
        self.traits, self._parent = traits, self
        self.member: Sketch | None = None
        self.fields: dict[int, Sketch] = {}
        self.values: dict[Any, None] = {}
        self.length: int | None = None
        self.built_lengths: set[int] = set()

    @property
    def root(self) -> "Sketch":
        sketch = self
        while sketch._parent is not sketch:
            sketch._parent = sketch._parent._parent
            sketch = sketch._parent
        return sketch

    def has(self, traits: Trait) -> bool:
        """Whether it has any of them."""
        return bool(self.root.traits & traits)

    def mark(self, traits: Trait) -> "Sketch":
        self.root.traits |= traits
        return self

    def any_member(self) -> "Sketch":
        """The sketch of all its members. Its fields are then taken to be alike."""
        root = self.mark(Trait.COLLECTION).root
        if root.member is None:
            root.member = Sketch()
        return root.member.merge(*root.fields.values())

    def field(self, index: int) -> "Sketch":
        root = self.mark(Trait.COLLECTION).root
        return self.any_member() if root.member else root.fields.setdefault(index, Sketch())

    def merge(self, *others: "Sketch") -> "Sketch":
        waiting = [(self, other) for other in others]
        while waiting:
            kept, gone = (sketch.root for sketch in waiting.pop())
            if kept is gone:
                continue
            gone._parent = kept
            kept.traits |= gone.traits
            kept.values |= gone.values
            kept.built_lengths |= gone.built_lengths
            kept.length, kept.member = kept.length or gone.length, kept.member or gone.member
            waiting += [(kept.fields.setdefault(at, own), own) for at, own in gone.fields.items()]
            if kept.member:
                alike = [*kept.fields.values(), gone.member or kept.member]
                waiting += [(kept.member, own) for own in alike]
        return self


def row_of(items: list[Sketch]) -> Sketch:
    row = Sketch(Trait.COLLECTION)
    row.fields, row.built_lengths = dict(enumerate(items)), {len(items)}
    return row


def sketch_of(value: Any, depth: int = 0) -> Sketch:
    """Only the first few items of a collection are looked at."""
    if isinstance(value, bool):
        return Sketch(Trait.FLAG)
    sketch = Sketch(Trait.TEXT if isinstance(value, str) else NO_TRAIT)
    if isinstance(value, int | str):
        sketch.values[value] = None
    elif isinstance(value, range):
        sketch.any_member().mark(Trait.NUMBER)
    elif isinstance(value, tuple | list | Set | Mapping) and depth < _MOST_DEPTH:
        items = [sketch_of(item, depth + 1) for item in itertools.islice(value, _MOST_ITEMS)]
        if isinstance(value, tuple) and len(value) < _MOST_ITEMS:
            return row_of(items)
        sketch.any_member().merge(*items)
        sketch.mark(Trait.SET if isinstance(value, Set) else NO_TRAIT)
    return sketch
