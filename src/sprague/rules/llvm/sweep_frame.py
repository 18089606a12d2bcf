"""The dense sweep as the frame of a user's rule, whose position is a few integers."""

from collections.abc import Iterator
from typing import NamedTuple

from sprague.formulas.expressions import Unreadable
from sprague.rules.llvm.assembly import Operand
from sprague.rules.llvm.flow import Unreachable
from sprague.rules.llvm.frames import Frame, Rule
from sprague.rules.llvm.layout import Layout
from sprague.rules.llvm.operators import Operators
from sprague.rules.llvm.sweep import Design, SweepProgram, SweepWriter
from sprague.rules.llvm.values import BOOL, INT, Kind, Row, Value, Word, tuple_items


class RuleSweep(NamedTuple):
    """`bounds` are the integers in the rule and the lengths of its data."""

    program: SweepProgram
    layout: Layout
    bounds: list[int]


class SweepFrame(Frame[RuleSweep]):
    def __init__(self, design: Design, operators: Operators) -> None:
        super().__init__(operators)
        self._kind, self._misere = self._findings.position, design.misere
        self._sweep = SweepWriter(self._code, design)
        # The XOR of the values of the option's parts so far.
        self._total = self._code.new_variable()

    def write(self, rule: Rule) -> None:
        with self._sweep.evaluating() as numbers:
            position = _position(self._kind, iter(numbers))
            try:
                self._sweep.skip_unless(self._operators.numbers.integer(rule.is_legal(position)))
                rule.give_options(position)
            except Unreachable:
                self._code.current = self._code.new_block()
        if self._misere and self._findings.splits:
            raise Unreadable("a move splits, and under misère play sums must be searched whole")

    def program(self) -> RuleSweep:
        program = self._sweep.program(self._storage.heap.constants)
        return RuleSweep(program, Layout(self._findings), sorted(self._storage.bounds))

    def start_option(self) -> None:
        self._total.set(0)

    def write_part(self, part: Value, size: Value) -> None:
        value = self._sweep.value_of(list(self._numbers(part, self._kind)))
        self._total.set(self._code.operate("xor", self._total.get(), value))

    def end_option(self) -> None:
        self._sweep.reach(self._total.get())

    def _numbers(self, value: Value, kind: Kind) -> Iterator[Operand]:
        if (items := tuple_items(value)) is None:
            yield self._storage.word(value, kind)
            return
        for item, item_kind in zip(items, kind.items, strict=True):
            yield from self._numbers(item, item_kind)


def _position(kind: Kind, numbers: Iterator[Operand]) -> Value:
    if kind.name == "row":
        return Row(tuple(_position(item, numbers) for item in kind.items))
    if kind not in (INT, BOOL):
        raise Unreadable("a position is not a fixed number of integers")
    return Word(kind, next(numbers))
