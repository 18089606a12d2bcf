"""Sequences in the compiled function's memory, which is used afresh for each position.

An address counts words. A sequence is three words: its length, its capacity and its items' address.
If the program `marks_shuffled` sequences, a fourth says whether the order of its items is unknown.
The function then fails where it would take an item by its index.

Constants come first in the memory, and no run changes them.
"""

import array
from collections.abc import Sequence

from sprague.rules.llvm.assembly import HEAP_WORDS, Assembly, Failure, Operand

_LENGTH, _CAPACITY, _ITEMS, _IS_SHUFFLED = range(4)


class Heap:
    def __init__(self, code: Assembly, *, marks_shuffled: bool) -> None:
        self._code, self._marks_shuffled = code, marks_shuffled
        self._header_words = 4 if marks_shuffled else 3
        self.constants = array.array("q")

    def constant_sequence(self, words: Sequence[int]) -> int:
        address = len(self.constants)
        header = [len(words), len(words), address + self._header_words, 0]
        self.constants.extend(header[: self._header_words])
        self.constants.extend(words)
        return address

    def constant_bytes(self, data: bytes) -> int:
        address, spare = len(self.constants), -len(data) % self.constants.itemsize
        self.constants.frombytes(data + bytes(spare))
        return address

    def allocate(self, count: Operand) -> str:
        """`count` is not negative, and far from overflowing."""
        code = self._code
        start = code.advance("allocated", count)
        fits = code.compare("ule", code.counter("allocated"), HEAP_WORDS)
        code.require(fits, Failure.TOO_MUCH_WORK)
        return code.operate("add", "%pool", start)

    def new_sequence(self, length: Operand, capacity: Operand | None = None) -> str:
        """Its items are not yet written."""
        code = self._code
        capacity = length if capacity is None else capacity
        address = self.allocate(code.operate("add", capacity, self._header_words))
        self._set_field(address, _LENGTH, length)
        self._set_field(address, _CAPACITY, capacity)
        self._set_field(address, _ITEMS, code.operate("add", address, self._header_words))
        self.set_shuffled(address, 0)
        return address

    def sequence_of(self, words: Sequence[Operand], spare: int = 0) -> str:
        address = self.new_sequence(len(words), len(words) + spare)
        for index, word in enumerate(words, self._header_words):
            self._set_field(address, index, word)
        return address

    def length(self, sequence: Operand) -> str:
        return self._field(sequence, _LENGTH)

    def set_length(self, sequence: Operand, length: Operand) -> None:
        self._set_field(sequence, _LENGTH, length)

    def is_shuffled(self, sequence: Operand) -> Operand:
        return self._field(sequence, _IS_SHUFFLED) if self._marks_shuffled else 0

    def set_shuffled(self, sequence: Operand, is_shuffled: Operand) -> None:
        if self._marks_shuffled:
            self._set_field(sequence, _IS_SHUFFLED, is_shuffled)

    def shuffle_if(self, sequence: Operand, test: Operand) -> None:
        if self._marks_shuffled:
            self.set_shuffled(sequence, self._code.operate("or", self.is_shuffled(sequence), test))

    def item_in_any_order(self, sequence: Operand, index: Operand) -> str:
        """For a loop that goes through all the items, and allows for their being shuffled."""
        return self._code.load(self._stored_place(sequence, index))

    def item(self, sequence: Operand, index: Operand) -> str:
        return self._code.load(self._place(sequence, index))

    def set_item(self, sequence: Operand, index: Operand, word: Operand) -> None:
        self._code.store(self._place(sequence, index), word)

    def copy_items(
        self, target: Operand, at: Operand, source: Operand, start: Operand, count: Operand
    ) -> None:
        self._copy(self._place(target, at), self._place(source, start), count)

    def copy_all(self, target: Operand, at: Operand, source: Operand) -> None:
        """The target is shuffled afterwards if the source is."""
        places = self._stored_place(target, at), self._stored_place(source, 0)
        self._copy(*places, self.length(source))
        self.shuffle_if(target, self.is_shuffled(source))

    def require_changeable(self, address: Operand) -> None:
        """A change to a constant would outlive the call."""
        self._code.require(self._code.compare("uge", address, "%pool"))

    def append(self, sequence: Operand, word: Operand) -> None:
        code, length = self._code, self.length(sequence)
        is_full = code.compare("eq", length, self._field(sequence, _CAPACITY))
        code.current, following = code.fork(is_full)
        capacity = code.operate("add", code.operate("shl", length, 1), 4)
        items = self.allocate(capacity)
        self._copy(items, self._field(sequence, _ITEMS), length)
        self._set_field(sequence, _CAPACITY, capacity)
        self._set_field(sequence, _ITEMS, items)
        code.go(following)
        code.current = following
        code.store(self._stored_place(sequence, length), word)
        self.set_length(sequence, code.operate("add", length, 1))

    def _copy(self, target: Operand, source: Operand, count: Operand) -> None:
        code = self._code

        def copy_one(index: str) -> None:
            word = code.load(code.operate("add", source, index))
            code.store(code.operate("add", target, index), word)

        code.for_each_below(count, copy_one)

    def _place(self, sequence: Operand, index: Operand) -> str:
        if self._marks_shuffled:
            is_in_order = self._code.compare("eq", self.is_shuffled(sequence), 0)
            self._code.require(is_in_order, Failure.ORDER_MATTERS)
        return self._stored_place(sequence, index)

    def _stored_place(self, sequence: Operand, index: Operand) -> str:
        return self._code.operate("add", self._field(sequence, _ITEMS), index)

    def _field(self, address: Operand, field: int) -> str:
        return self._code.load(self._code.operate("add", address, field))

    def _set_field(self, address: Operand, field: int, word: Operand) -> None:
        self._code.store(self._code.operate("add", address, field), word)
