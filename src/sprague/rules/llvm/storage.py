"""Any value as one word of a given kind, and back."""

import struct

from sprague.core.positions import Sum
from sprague.formulas.expressions import Unreadable
from sprague.rules.llvm.assembly import Assembly, Operand
from sprague.rules.llvm.heap import Heap
from sprague.rules.llvm.kinds import Kinds, Mismatch
from sprague.rules.llvm.packed_data import Items
from sprague.rules.llvm.packed_texts import PackedTexts, packed_text
from sprague.rules.llvm.values import (
    BOOL,
    CHAR,
    FLOAT,
    INT,
    NONE,
    NONE_WORD,
    NOTHING,
    RANGE,
    STR,
    Interval,
    Kind,
    Row,
    Value,
    Word,
    is_known,
)


class Storage:
    """A tuple, a range and a set that can change are sequences on the heap.

    The last has one item, which is the frozenset of its members.
    """

    def __init__(self, code: Assembly, kinds: Kinds) -> None:
        self.code, self.kinds, self.findings = code, kinds, kinds.findings
        self.heap = Heap(code, marks_shuffled=self.findings.has_shuffled_sequences)
        self.texts = PackedTexts(code, self.findings.character_bits)
        self._constants: dict[tuple[int, Kind], tuple[Value, int]] = {}
        self._packed_addresses: dict[int, int] = {}
        # The integers in the code and the lengths of its data, at which play may stop.
        self.bounds: set[int] = set()

    def is_on_heap(self, kind: Kind) -> bool:
        """Whether a collection of this kind is a sequence of words."""
        if kind == STR:
            return self.findings.has_long_texts
        if kind.name == "frozenset":
            return self.findings.has_large_sets
        return kind.name in ("row", "tuple", "list", "sum")

    def contents(self, kind: Kind) -> Kind:
        return self.kinds.frozenset_of(self.kinds.item(kind))

    def value(self, word: Operand, kind: Kind) -> Value:
        """`kind` is not NOTHING."""
        if kind == NONE:
            return None
        if kind == RANGE:
            return Interval(*self._fields(word, (INT, INT, INT)))
        if kind.name == "row":
            return Row(tuple(self._fields(word, kind.items)))
        return Word(kind, word)

    def _fields(self, word: Operand, kinds: tuple[Kind, ...]) -> list[Value]:
        return [self.value(self.heap.item(word, index), kind) for index, kind in enumerate(kinds)]

    def word(self, value: Value, kind: Kind) -> Operand:
        """`kind` must hold the value's own."""
        if is_known(value):
            if type(value) is int:
                self.bounds.add(value)
            return self._constant(value, kind)
        if kind.name == "optional" and self.kinds.of(value).name != "optional":
            word = self.word(value, kind.items[0])
            self.code.require(self.code.compare("ne", word, NONE_WORD))
            return word
        if kind.name == "sum" and self.kinds.of(value).name != "sum":
            return self.heap.sequence_of([self.word(value, kind.items[0])])
        if isinstance(value, Interval):
            ends = (value.start, value.stop, value.step)
            return self.heap.sequence_of([self.word(end, INT) for end in ends])
        if isinstance(value, Row):
            kinds = self._kinds_of_items(kind, len(value.items))
            return self.heap.sequence_of(list(map(self.word, value.items, kinds)))
        return self._converted(value, kind)

    def packed_item(self, items: Items, index: Operand) -> Word:
        """`index` is known to be that of an item."""
        if id(items) not in self._packed_addresses:
            self._packed_addresses[id(items)] = self.heap.constant_bytes(self._with_places(items))
        address = self._packed_addresses[id(items)]
        if items.bits == 8:
            byte = self.code.operate("add", 8 * address, index)
            return Word(items.kind, self.code.load_narrow(byte, 8, "heap", is_signed=False))
        return Word(items.kind, self.code.load(self.code.operate("add", address, index)))

    def _with_places(self, items: Items) -> bytes:
        """On the heap a character is its place in the alphabet."""
        if items.kind != CHAR:
            return items.data
        self.findings.add_characters(items.letters)
        places = bytes(map(self.findings.alphabet.index, items.letters))
        return items.data.translate(bytes.maketrans(items.letters.encode("latin-1"), places))

    def _converted(self, value: Word, kind: Kind) -> Operand:
        if self._is_laid_alike(value.kind, kind):
            return value.operand
        if value.kind == CHAR and self.is_on_heap(STR):
            return self.heap.sequence_of([value.operand])
        if value.kind == CHAR:
            return self.texts.of_character(value.operand)
        if not self.is_on_heap(kind):
            raise Mismatch("a value that may be None is of several kinds")
        heap, own, wanted = self.heap, self.kinds.item(value.kind), self.kinds.item(kind)
        length = heap.length(value.operand)
        copy = heap.new_sequence(length)

        def convert(index: str) -> None:
            item = self.value(heap.item(value.operand, index), own)
            heap.set_item(copy, index, self.word(item, wanted))

        self.code.for_each_below(length, convert)
        return copy

    def _is_laid_alike(self, own: Kind, wanted: Kind) -> bool:
        if own in (wanted, NOTHING) or {own, wanted} == {INT, BOOL}:
            return True
        if own.site is not None and wanted.site is not None:
            self.kinds.join(own, wanted)
            return True
        if own.name == "row" and wanted.name in ("row", "tuple"):
            kinds = self._kinds_of_items(wanted, len(own.items))
            return all(map(self._is_laid_alike, own.items, kinds))
        return own.name == wanted.name and self._is_laid_alike(own.items[0], wanted.items[0])

    def _kinds_of_items(self, kind: Kind, count: int) -> tuple[Kind, ...]:
        return kind.items if kind.name == "row" else (self.kinds.item(kind),) * count

    def _constant(self, value: Value, kind: Kind) -> int:
        if value is None and kind.name != "sum":
            return NONE_WORD
        if kind.name == "optional":
            return self._constant(value, kind.items[0])
        if kind in (INT, BOOL):
            if not NONE_WORD < value < -NONE_WORD:
                raise Unreadable("a constant needs more than 63 bits")
            return int(value)
        if kind == FLOAT:
            return int.from_bytes(struct.pack("<d", value), "little", signed=True)
        if kind == CHAR:
            self.findings.add_characters(value)
            return self.findings.alphabet.index(value)
        if (id(value), kind) not in self._constants:
            self._constants[id(value), kind] = value, self._constant_collection(value, kind)
        return self._constants[id(value), kind][1]

    def _constant_collection(self, value: Value, kind: Kind) -> int:
        if kind == RANGE:
            ends = (value.start, value.stop, value.step)
            return self.heap.constant_sequence([self._constant(end, INT) for end in ends])
        if kind.name == "set":
            return self.heap.constant_sequence([self._constant(value, self.contents(kind))])
        if kind.name == "frozenset" and not self.is_on_heap(kind):
            return sum(1 << int(member) for member in value)
        if kind.site is not None:
            self.kinds.join(self.kinds.of(value), kind)
        if kind.name == "sum":
            value = value.parts if type(value) is Sum else (value,)
        items = sorted(value) if kind.name == "frozenset" else value
        self.bounds.add(len(items))
        words = self._constant_items(items, kind)
        if not self.is_on_heap(kind):
            if (text := packed_text(words, self.findings.character_bits)) is not None:
                return text
            self.findings.require_long_texts()
        return self.heap.constant_sequence(words)

    def _constant_items(self, items: Value, kind: Kind) -> list[int]:
        if kind.name == "row" or self.kinds.item(kind) not in (INT, BOOL, CHAR):
            return list(map(self._constant, items, self._kinds_of_items(kind, len(items))))
        # Long data has few distinct items.
        words = {item: self._constant(item, self.kinds.item(kind)) for item in set(items)}
        return list(map(words.__getitem__, items))
