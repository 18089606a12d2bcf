"""Draws positions that fit a sketch. Only running the rule can tell which of them it takes."""

import enum
import itertools
import random
from collections.abc import Iterator
from typing import NamedTuple

from sprague.core.positions import Position
from sprague.rules.position_type.sketch import Sketch, Trait

# The number of members and the largest number of each draw. The first are best to play on.
_SIZES = ((3, 9), (4, 5), (3, 3), (2, 2), (6, 12), (2, 30))
_DRAWS_OF_A_SIZE = 6
_MOST_DEPTH, _MOST_LETTERS = 4, 4
_LETTERS_FOR_A_NUMBER = 3


class _Open(enum.Enum):
    """What stands for a member of which the rule shows nothing."""

    LETTER = enum.auto()
    NUMBER = enum.auto()
    TREE = enum.auto()


class _Draw(NamedTuple):
    """If it `rises`, the numbers of a row are distinct, positive and in order."""

    chance: random.Random
    length: int
    top: int
    opening: _Open
    rises: bool

    def value(self, sketch: Sketch, depth: int = 0) -> Position:
        sketch = sketch.root
        if sketch.has(Trait.TEXT):
            return self._text(sketch, self.length * (1 if depth else _LETTERS_FOR_A_NUMBER))
        if sketch.has(Trait.COLLECTION) and not sketch.has(Trait.NUMBER):
            return self._collection(sketch, depth) if depth < _MOST_DEPTH else ()
        if _is_open(sketch) and self.opening is _Open.TREE:
            return self._tree(depth)
        if sketch.has(Trait.FLAG) and not _is_number(sketch):
            return self.chance.random() < 0.5
        if not _is_number(sketch) and sketch.values:
            return self.chance.choice([*sketch.values, *[0, 1] * (len(sketch.values) < 2)])
        return self.chance.randint(int(self.rises), self.top)

    def _tree(self, depth: int) -> Position:
        count = self.chance.randint(0, 2) if depth < _MOST_DEPTH - 1 else 0
        return tuple(sorted(self._tree(depth + 1) for _ in range(count)))

    def _text(self, sketch: Sketch, length: int) -> str:
        words = [word for word in sketch.values if type(word) is str and word]
        if not sketch.has(Trait.COLLECTION) and words:
            return self.chance.choice(words)
        words += map(str, sketch.member.root.values) if sketch.member else ()
        letters = sorted({*"".join(words)})[:_MOST_LETTERS]
        letters += [digit for digit in "01" if digit not in letters][: max(2 - len(letters), 0)]
        if words and self.chance.random() < 0.3:
            return self.chance.choice(words)[: self.length]
        return "".join(self.chance.choices(letters, k=length))

    def _collection(self, sketch: Sketch, depth: int) -> Position:
        is_set = sketch.has(Trait.SET | Trait.NUMBER_OR_SET)
        length = sketch.length
        if length is None and sketch.fields and sketch.member is None:
            length = max(max(sketch.fields) + 1, *sketch.built_lengths, 0)
        if length is not None and not is_set:
            return tuple(self.value(sketch.field(at), depth + 1) for at in range(length))
        member = sketch.any_member().root
        if member is sketch:
            return self._tree(depth)
        is_letter = member.has(Trait.TEXT) and not member.has(Trait.COLLECTION)
        if self.opening is _Open.LETTER and not is_set and (is_letter or _is_open(member)):
            return self._text(sketch, self.length * (1 if depth else _LETTERS_FOR_A_NUMBER))
        count = max(self.length, max(sketch.fields, default=0) + 1)
        is_symbol = not _is_number(member) and not member.has(Trait.COLLECTION) and member.values
        count *= _LETTERS_FOR_A_NUMBER if is_symbol and not depth else 1
        members = [self.value(member, depth + 1) for _ in range(count)]
        if self.rises and _is_number(member) and not member.has(Trait.COLLECTION):
            members = sorted(self.chance.sample(range(1, max(self.top, count) + 1), count))
        return frozenset(members) if is_set else tuple(members)


def _is_number(sketch: Sketch) -> bool:
    return sketch.has(Trait.NUMBER | Trait.NUMBER_OR_SET | Trait.ORDERED)


def _is_open(sketch: Sketch) -> bool:
    return not sketch.traits & ~Trait.ORDERED and not sketch.values


def drawn_positions(sketch: Sketch) -> Iterator[Position]:
    """The same ones each time. There are none for a number, or if nothing is known."""
    if sketch.has(Trait.COLLECTION | Trait.TEXT) or (sketch.root.values and not _is_number(sketch)):
        chance = random.Random(0)
        for opening, (length, top), turn in itertools.product(
            _Open, _SIZES, range(_DRAWS_OF_A_SIZE)
        ):
            yield _Draw(chance, length, top, opening, rises=turn % 2 == 0).value(sketch)
