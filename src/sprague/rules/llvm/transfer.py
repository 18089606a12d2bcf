"""The frame of the compiled search: a function that lists the options of a position.

    i64 moves(i64* position, i64* heap, i64* output, i64* report)

It returns 0, or else a `Failure`. The heap starts with the program's constants. For each legal
option the output has its count of parts, if the rule splits. For each canonical part it has a size,
if there are canonical forms; its count of numbers, unless that is always 1; and the numbers of
layout.py. The report gets the length of the output and the rounds of loops.
"""

import array
import contextlib
from typing import NamedTuple

from sprague.rules.llvm.assembly import OUTPUT_WORDS, Failure, Operand
from sprague.rules.llvm.flow import Unreachable
from sprague.rules.llvm.frames import Frame, Rule
from sprague.rules.llvm.layout import Layout
from sprague.rules.llvm.operators import Operators
from sprague.rules.llvm.values import INT, NONE, NOTHING, Kind, Row, Value, Word, tuple_items

_PARAMETERS = [f"i64* noalias %{name}" for name in ("position", "heap", "output", "report")]


class Program(NamedTuple):
    text: str
    constants: "array.array[int]"
    layout: Layout
    splits: bool


class Transfer(Frame[Program]):
    def __init__(self, operators: Operators) -> None:
        super().__init__(operators)
        self._layout = Layout(self._findings)

    def write(self, rule: Rule) -> None:
        code = self._code
        with contextlib.suppress(Unreachable):
            rule.give_options(self._read(self._layout.kind))
            code.store(0, code.counter("written"), "report")
            code.store(1, code.counter("fuel"), "report")
            code.return_word(0)

    def program(self) -> Program:
        constants = self._storage.heap.constants
        text = self._code.function_text("moves", _PARAMETERS, len(constants))
        return Program(text, constants, self._layout, self._findings.splits)

    def _read(self, kind: Kind) -> Value:
        storage, heap = self._storage, self._storage.heap
        if kind in (NONE, NOTHING):
            return None
        if kind.name == "row":
            return Row(tuple(map(self._read, kind.items)))
        number = self._code.load(self._code.advance("taken", 1), "position")
        if kind.name == "optional":
            is_present = Word(INT, number)
            return self._flow.choose(is_present, lambda: self._read(kind.items[0]), lambda: None)
        if self._layout.is_number(kind):
            return Word(kind, number)
        sequence, (item,) = heap.new_sequence(number), kind.items

        def read_item(index: str) -> None:
            heap.set_item(sequence, index, storage.word(self._read(item), item))

        self._code.for_each_below(number, read_item)
        return Word(kind, sequence)

    def start_option(self) -> None:
        if self._findings.splits:
            self._code.set_counter("option", self._write_number(0))

    def end_option(self) -> None:
        """The count of its parts stands before them already."""

    def write_part(self, part: Value, size: Value) -> None:
        code, findings = self._code, self._findings
        if findings.splits:
            option = code.counter("option")
            code.store(option, code.operate("add", code.load(option, "output"), 1), "output")
        if size is not None:
            self._write_number(self._operators.numbers.integer(size))
        if self._layout.is_one_number:
            self._write(part, findings.position)
            return
        start = self._write_number(0)
        self._write(part, findings.position)
        count = code.operate("sub", code.counter("written"), code.operate("add", start, 1))
        code.store(start, count, "output")

    def _write(self, value: Value, kind: Kind) -> None:
        operators, storage = self._operators, self._storage
        if kind in (NONE, NOTHING):
            return
        items = tuple_items(value)
        if kind.name == "optional":
            is_present = operators.negated(operators.is_none(value))
            self._write_number(operators.numbers.integer(is_present))
            self._flow.branch(
                is_present, lambda: self._write(operators.present(value), kind.items[0])
            )
        elif kind.name == "row" and items is not None:
            for item, item_kind in zip(items, kind.items, strict=True):
                self._write(item, item_kind)
        elif self._layout.is_number(kind):
            self._write_number(storage.word(value, kind))
        else:
            sequence, (own,) = storage.word(value, kind), kind.items
            length = storage.heap.length(sequence)
            self._write_number(length)
            self._code.for_each_below(
                length,
                lambda i: self._write(storage.value(storage.heap.item(sequence, i), own), own),
            )

    def _write_number(self, number: Operand) -> str:
        """Returns its place in the output."""
        code = self._code
        place = code.advance("written", 1)
        code.require(code.compare("ult", place, OUTPUT_WORDS), Failure.TOO_MUCH_WORK)
        code.store(place, number, "output")
        return place
