"""The steps from which all work on strings, tuples and lists is built."""

from collections.abc import Sequence

from sprague.formulas.expressions import Unreadable
from sprague.rules.llvm.assembly import Operand
from sprague.rules.llvm.flow import Flow
from sprague.rules.llvm.kinds import Mismatch
from sprague.rules.llvm.numbers import Numbers
from sprague.rules.llvm.packed_data import Rows
from sprague.rules.llvm.set_order import Effect, effect_of_storing
from sprague.rules.llvm.values import (
    BOOL,
    CHAR,
    INT,
    NOTHING,
    STR,
    Consumer,
    Interval,
    Kind,
    PackedRow,
    Row,
    Value,
    Word,
    described,
    is_known,
    tuple_items,
    type_of,
)

_MOST_UNROLLED = 3
_MOST_UNROLLED_OF_SEVERAL_KINDS = 64
_SPARE_ITEMS = 8


class Sequences:
    def __init__(self, flow: Flow, numbers: Numbers) -> None:
        self._flow, self._numbers, self._storage = flow, numbers, flow.storage
        self._code, self._kinds, self._heap = flow.code, flow.storage.kinds, flow.storage.heap

    def stored(self, sequence: Value) -> Word:
        """The sequence at run time, with one kind for all its items."""
        kind = self._kinds.of(sequence)
        self._flow.order.note_collection_read(kind.site)
        if kind.name == "row":
            kind = Kind("tuple", (self._kinds.item(kind),))
        kind = STR if kind == CHAR else kind
        return Word(kind, self._storage.word(sequence, kind))

    def length(self, sequence: Value) -> Value:
        if isinstance(sequence, Row):
            return len(sequence.items)
        if is_known(sequence):
            return len(sequence)
        if isinstance(sequence, PackedRow):
            return sequence.length if type(sequence.length) is int else Word(INT, sequence.length)
        self._flow.order.note_collection_read(sequence.kind.site)
        return 1 if sequence.kind == CHAR else Word(INT, self._length(sequence))

    def item(self, sequence: Value, index: Value) -> Value:
        if isinstance(sequence, PackedRow):
            return sequence.item(self._within(index, sequence.length))
        if (packed := self._flow.findings.packed.sequence(sequence)) is None:
            stored = self.stored(sequence)
            return self._item(stored, self._checked_index(stored, index))
        self._storage.bounds.add(len(sequence))
        place = self._within(index, len(sequence))
        if isinstance(packed, Rows):
            return self._packed_row(sequence, packed, place)
        return self._storage.packed_item(packed, place)

    def _packed_row(self, constant: Value, rows: Rows, index: Operand) -> PackedRow:
        code, storage = self._code, self._storage
        storage.bounds.add(len(rows.longest))
        length: Operand = len(rows.longest)
        start: Operand = code.operate("mul", index, length)
        if rows.starts:
            start = storage.packed_item(rows.starts, index).operand
            stop = storage.packed_item(rows.starts, code.operate("add", index, 1)).operand
            length = code.operate("sub", stop, start)
        kind = self._kinds.of(rows.longest)
        return PackedRow(
            Kind("tuple", (rows.items.kind,)) if kind.name == "row" else kind,
            length,
            lambda place: storage.packed_item(rows.items, code.operate("add", start, place)),
            lambda: self._heap.item(self.stored(constant).operand, index),
        )

    def piece(self, sequence: Value, start: Value, stop: Value) -> Word:
        """The slice with the step 1. An end may be None."""
        code, stored = self._code, self.stored(sequence)
        length = self._length(stored)
        first = 0 if start is None else self._clamped(start, length)
        end = length if stop is None else self._clamped(stop, length)
        count = code.greatest(code.operate("sub", end, first), 0)
        if not self._storage.is_on_heap(stored.kind):
            return Word(STR, self._storage.texts.piece(stored.operand, first, count))
        copy = self._heap.new_sequence(count)
        self._heap.copy_items(copy, 0, stored.operand, first, count)
        return self._like(stored.kind, self._kinds.item(stored.kind), copy)

    def joined(self, first: Value, second: Value) -> Word:
        """Both are of one type."""
        heap, both = self._heap, [self.stored(first), self.stored(second)]
        if not self._storage.is_on_heap(both[0].kind):
            return Word(STR, self._storage.texts.joined(both[0].operand, both[1].operand))
        item = self._kinds.join_all(self._kinds.item(side.kind) for side in both)
        left, right = (self._with_items(side, item) for side in both)
        middle, rest = heap.length(left), heap.length(right)
        copy = heap.new_sequence(self._code.operate("add", middle, rest))
        heap.copy_all(copy, 0, left)
        heap.copy_all(copy, middle, right)
        return self._like(both[0].kind, item, copy)

    def copied(self, sequence: Value, name: str) -> Word:
        """A list or a tuple with the items of one that lies on the heap."""
        stored = self.stored(sequence)
        length = self._heap.length(stored.operand)
        copy = self._heap.new_sequence(length)
        self._heap.copy_all(copy, 0, stored.operand)
        return self._like(Kind(name), self._kinds.item(stored.kind), copy)

    def new_list(self, items: Sequence[Value]) -> Word:
        kind = Kind("list", site=self._flow.new_site("list"))
        self._kinds.widen(kind, self._kinds.of_all(items))
        words = [self._storage.word(item, self._kinds.item(kind)) for item in items]
        return Word(kind, self._heap.sequence_of(words, 0 if items else _SPARE_ITEMS))

    def append(self, items: Value, item: Value) -> None:
        address = self.changing(items, "append")
        for is_shuffled in self._flow.order.shufflers_of(items.kind.site):
            if not self._flow.is_order_free:
                self._flow.findings.require_shuffled_sequences()
                has_items = self._code.compare("ne", self._heap.length(address), 0)
                self._heap.shuffle_if(address, self._code.operate("and", is_shuffled, has_items))
        self._heap.append(address, self._word_for(items, item))

    def set_item(self, items: Value, index: Value, item: Value) -> None:
        address = self.changing(items, effect_of_storing(item))
        self._heap.set_item(address, self._checked_index(items, index), self._word_for(items, item))

    def drop_last(self, items: Value) -> None:
        self._heap.set_length(self.changing(items, None), self._checked_index(items, -1))

    def is_shuffled(self, sequence: Value) -> Value:
        """Whether the order of its items is unknown, as a word or as False."""
        if not (self._flow.findings.has_shuffled_sequences and isinstance(sequence, Word)):
            return False
        is_on_heap = self._storage.is_on_heap(sequence.kind)
        return is_on_heap and Word(BOOL, self._heap.is_shuffled(sequence.operand))

    def set_shuffled(self, items: Word, is_shuffled: Value) -> None:
        self._heap.set_shuffled(self.changing(items, None), self._numbers.integer(is_shuffled))

    def changing(self, collection: Value, effect: Effect) -> Operand:
        """The address of a list or a set that is about to be changed."""
        if not isinstance(collection, Word) or collection.kind.site is None:
            raise Unreadable(f"it changes {described(collection)} that it has not made")
        self._flow.order.note_change(collection.kind.site, effect)
        self._heap.require_changeable(collection.operand)
        return collection.operand

    def feed(self, sequence: Value, take: Consumer) -> None:
        """As in Python, a list's length is looked at again in each round."""
        items = tuple(sequence) if type(sequence) is list else tuple_items(sequence)
        if items is not None and self._is_unrolled(items):
            for item in items:
                take(item)
            return
        if isinstance(sequence, PackedRow) or self._flow.findings.packed.sequence(sequence):
            indices = Interval(0, self.length(sequence), 1)
            self.feed_range(indices, lambda index: take(self.item(sequence, index)))
            return
        stored = self.stored(sequence)

        def take_at(index: Word) -> None:
            item = self._item(stored, index.operand, in_any_order=True)
            # An earlier round may have shuffled the list.
            if (is_shuffled := self.is_shuffled(sequence)) is False:
                take(item)
            else:
                self._flow.in_any_order(take, is_shuffled.operand, stored.kind.site)(item)

        def goes_on(index: Operand) -> Operand:
            return self._code.compare("slt", index, self._length(stored))

        self._flow.count(0, 1, goes_on, take_at)

    def feed_range(self, numbers: Interval | range, take: Consumer) -> None:
        code = self._code
        start, stop, step = map(self._numbers.integer, (numbers.start, numbers.stop, numbers.step))

        def goes_on(number: Operand) -> Operand:
            below, above = code.compare("slt", number, stop), code.compare("sgt", number, stop)
            return code.select(code.compare("sgt", step, 0), below, above)

        self._flow.count(start, step, goes_on, take)

    def _is_unrolled(self, items: Sequence[Value]) -> bool:
        if len(items) <= _MOST_UNROLLED:
            return True
        try:
            self._kinds.of_all(items)
        except Mismatch:
            return len(items) <= _MOST_UNROLLED_OF_SEVERAL_KINDS
        return False

    def _word_for(self, items: Word, item: Value) -> Operand:
        if type_of(items) is not list:
            raise Unreadable(f"{described(items)} is changed as if it were a list")
        self._kinds.widen(items.kind, self._kinds.of(item))
        return self._storage.word(item, self._kinds.item(items.kind))

    def _with_items(self, stored: Word, item: Kind) -> Operand:
        own = Word(Kind("tuple", (self._kinds.item(stored.kind),)), stored.operand)
        return self._storage.word(own, Kind("tuple", (item,)))

    def _like(self, model: Kind, item: Kind, address: Operand) -> Word:
        """A sequence that has just been made, with the type of the model."""
        made = Word(Kind("tuple", (item,)), address)
        if model.name != "list":
            return Word(made.kind._replace(name=model.name), address)
        kind = Kind("list", site=self._flow.new_site("list"))
        self._kinds.widen(kind, item)
        return Word(kind, self._with_items(made, self._kinds.item(kind)))

    def _length(self, stored: Word) -> Operand:
        if self._storage.is_on_heap(stored.kind):
            return self._heap.length(stored.operand)
        return self._storage.texts.length(stored.operand)

    def _item(self, stored: Word, index: Operand, *, in_any_order: bool = False) -> Value:
        kind = self._kinds.item(stored.kind)
        if kind == NOTHING:
            self._flow.fail()
        if self._storage.is_on_heap(stored.kind):
            load = self._heap.item_in_any_order if in_any_order else self._heap.item
            return self._storage.value(load(stored.operand, index), kind)
        return Word(CHAR, self._storage.texts.character(stored.operand, index))

    def _from_start(self, index: Value, length: Operand) -> Operand:
        code, number = self._code, self._numbers.integer(index)
        return code.select(
            code.compare("slt", number, 0), code.operate("add", number, length), number
        )

    def _checked_index(self, stored: Word, index: Value) -> Operand:
        return self._within(index, self._length(stored))

    def _within(self, index: Value, length: Operand) -> Operand:
        place = self._from_start(index, length)
        self._code.require(self._code.compare("ult", place, length))
        return place

    def _clamped(self, end: Value, length: Operand) -> Operand:
        return self._code.least(self._code.greatest(self._from_start(end, length), 0), length)
