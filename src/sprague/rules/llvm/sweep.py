"""The dense sweep as one function in LLVM's assembly language, around a rule of any origin.

engines/compiled/dense_table.py runs it, and says why it is right. It returns a `Status` or a
`Failure`. Axes are numbered in the design's order, so that the last one runs along the memory.

    values      The box's cells in row-major order. A known value v is stored as ~v
    mirror      The known values once more, transposed, if the program `uses_mirror`
    seen        For each value, the stamp of the latest evaluation in which an option had it
    stack       The indices of the cells that wait for their values; it has `stack_size` words
    state       What one call leaves for the next, by `State`, and then the cursor on each axis
    outside     It gets the offsets of an option outside the box
    box         For each axis, its side and the start and stop of the goal; then the goal's band
    heap        The program's constants, and room for the rule
    most_work   It pauses when its work passes this
    mode        A `Mode`
"""

import array
import contextlib
import enum
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sprague.rules.llvm.assembly import Assembly, Block, Failure, Operand

FUNCTION_NAME = "sweep"
# What a cell holds in place of a value. An open cell waits for the values of its options.
UNSEEN, OPEN, FAILED = range(3)
LONGEST_SIDE = 2**31 - 1
# With so many bits of a value, the options' values are a set in one word.
BITS_OF_A_SET = 6
MOST_BITS = 22
# An iteration of a loop counts as 1.
WORK_OF_A_CELL = 4

# A mex can take as long as the moves do, and `machine_code` unrolls no loops.
_MEX_UNROLLING = 4
_ARRAYS = ("values", "mirror", "seen", "stack", "state", "outside", "box", "heap")
_PARAMETERS = [
    *(f"i64* noalias %{name}" for name in _ARRAYS),
    *(f"i64 %{name}" for name in ("stack_size", "most_work", "mode")),
]


class Status(enum.IntEnum):
    """None of these is a `Failure`, which is positive."""

    FINISHED = 0
    PAUSED = -1
    OUTSIDE = -2
    CYCLE = -3
    FULL_STACK = -4
    LARGE_VALUE = -5


class Mode(enum.IntEnum):
    # It returns at the first cell that has no value.
    STRICT = 0
    # It marks such a cell as failed, with those that depend on it, and goes on.
    LENIENT = 1
    # It only empties the stack, and makes the open cells unseen.
    UNWIND = 2


class State(enum.IntEnum):
    """A gap is the last offset less the one before. These are of the cells taken off the stack."""

    ROWS_LEFT = 0
    CELLS_LEFT = 1
    HEIGHT = 2
    STAMP = 3
    WORK = 4
    LEAST_GAP = 5
    MOST_GAP = 6


class Axis(NamedTuple):
    """`number` is the index of one of the position's numbers, which is `low` at the offset 0."""

    number: int
    is_filled_downwards: bool = False
    low: int = 0


class Design(NamedTuple):
    """What a program is written for. Values stay below 2 ** `value_bits`."""

    axes: tuple[Axis, ...]
    value_bits: int
    cell_bits: int
    has_many_options: bool
    misere: bool


class SweepProgram(NamedTuple):
    """`size` is about the number of its instructions."""

    text: str
    constants: "array.array[int]"
    design: Design
    uses_mirror: bool
    size: int


class SweepWriter:
    def __init__(self, code: Assembly, design: Design) -> None:
        self._code, self._design, self._axes = code, design, design.axes
        self._uses_mirror = False
        self._exits = {status: code.new_block() for status in Status}
        count = len(self._axes)
        self._sides = [self._bounded(code.load(3 * axis, "box")) for axis in range(count)]
        words = range(len(State) + count)
        self._saved = [code.new_variable(code.load(index, "state")) for index in words]
        self._state = dict(zip(State, self._saved, strict=False))
        self._height, self._cursor = self._state[State.HEIGHT], self._saved[len(State) :]
        # The cell that is being evaluated: its offsets, its index, and its place on the stack.
        self._at = [code.new_variable() for _ in range(count)]
        self._cell, self._depth = code.new_variable(), code.new_variable()
        # The values of its options as a set, or else whether it has any.
        self._reached = code.new_variable()
        self._piles: list[Operand] = []
        self._next_cell, self._failed = code.new_block(), code.new_block()
        self._reason = code.new_variable()

    @contextlib.contextmanager
    def evaluating(self) -> Iterator[list[Operand]]:
        """What is written inside is the rule, at the position with these numbers."""
        code = self._code
        with code.when(code.compare("eq", "%mode", Mode.UNWIND.value)):
            self._unwind()
        code.continue_in(self._next_cell)
        self._choose_cell()
        offsets = [self._bounded(variable.get()) for variable in self._at]
        numbers = {
            axis.number: code.operate("add nsw", offset, axis.low)
            for axis, offset in zip(self._axes, offsets, strict=True)
        }
        self._piles = [numbers[index] for index in range(len(numbers))]
        code.start_afresh()
        self._set_cell(self._cell.get(), OPEN)
        self._reached.set(0)
        if self._design.value_bits > BITS_OF_A_SET:
            self._state[State.STAMP].advance(1)
        yield self._piles
        self._finish_cell(offsets)
        self._write_failures()
        self._write_exits()

    def skip_unless(self, is_legal: Operand) -> None:
        """A cell that is no legal position stays unseen."""
        code = self._code
        with code.when(code.compare("eq", is_legal, 0)):
            self._leave_cell(UNSEEN)
            code.current = code.new_block()

    def value_of(self, part: Sequence[Operand]) -> Operand:
        """The part's value, or 0 if it has none yet and goes on the stack."""
        code = self._code
        offsets = [code.operate("sub", part[axis.number], axis.low) for axis in self._axes]
        is_moved = [part[axis.number] != self._piles[axis.number] for axis in self._axes]
        self._require_inside(offsets, is_moved)
        # A loop over such parts would stride across the rows.
        if is_moved == [True, False] and self._design.has_many_options:
            self._uses_mirror = True
            stored = self._stored(self._index_of(offsets[::-1], self._sides[::-1]), "mirror")
        else:
            stored = self._stored(self._index_of(offsets, self._sides))
        inverse = code.new_variable(stored)
        push, end = code.new_block(), code.new_block()
        code.expect(code.compare("slt", stored, 0), push)
        code.go(end)
        code.current = push
        self._push(self._index_of(offsets, self._sides))
        inverse.set(-1)
        code.continue_in(end)
        return code.operate("xor", inverse.get(), -1)

    def reach(self, value: Operand) -> None:
        """Notes that an option has this value."""
        code = self._code
        if self._design.value_bits > BITS_OF_A_SET:
            code.store(value, self._state[State.STAMP].get(), "seen")
            self._reached.set(1)
        else:
            bit = code.operate("shl", 1, value)
            self._reached.set(code.operate("or", self._reached.get(), bit))

    def program(self, constants: "array.array[int]") -> SweepProgram:
        text = self._code.function_text(FUNCTION_NAME, _PARAMETERS, len(constants))
        return SweepProgram(text, constants, self._design, self._uses_mirror, self._code.size)

    def _choose_cell(self) -> None:
        """Goes on with the top of the stack, or else with the next cell of the goal."""
        code, work = self._code, self._state[State.WORK]
        code.expect(
            code.compare("slt", work.advance(WORK_OF_A_CELL), "%most_work"),
            self._exits[Status.PAUSED],
        )
        from_stack, chosen = code.new_block(), code.new_block()
        code.expect(code.compare("eq", self._height.get(), 0), from_stack)
        self._take_from_goal()
        code.go(chosen)
        code.current = from_stack
        self._take_from_stack()
        code.continue_in(chosen)

    def _take_from_goal(self) -> None:
        code, left, next_row = self._code, self._state[State.CELLS_LEFT], self._code.new_block()
        code.expect(code.compare("sgt", left.get(), 0), next_row)
        left.advance(-1)
        offsets: list[Operand] = [variable.get() for variable in self._cursor]
        self._cursor[-1].advance(-1 if self._axes[-1].is_filled_downwards else 1)
        cell = self._index_of(offsets, self._sides)
        code.go_if(code.compare("slt", self._stored(cell), 0), self._next_cell)
        code.store(0, cell, "stack")
        self._height.set(1)
        self._start_cell(cell, offsets, 0)
        in_row, code.current = code.current, next_row
        self._start_row()
        code.current = in_row

    def _start_row(self) -> None:
        code, rows, count = self._code, self._state[State.ROWS_LEFT], len(self._axes)
        code.expect(code.compare("sgt", rows.get(), 0), self._exits[Status.FINISHED])
        rows.advance(-1)
        starts = [code.load(3 * axis + 1, "box") for axis in range(count)]
        stops = [code.load(3 * axis + 2, "box") for axis in range(count)]
        lengths = [code.operate("sub", *ends) for ends in zip(stops, starts, strict=True)]
        # The rows are counted down, and so is each digit of that count.
        for axis, digit in enumerate(self._digits(rows.get(), lengths[:-1])):
            if self._axes[axis].is_filled_downwards:
                self._cursor[axis].set(code.operate("add", starts[axis], digit))
            else:
                self._cursor[axis].set(
                    code.operate("sub", stops[axis], code.operate("add", digit, 1))
                )
        start, stop = starts[-1], stops[-1]
        if count > 1:
            before = self._cursor[-2].get()
            start = code.greatest(start, code.operate("add", before, code.load(3 * count, "box")))
            stop = code.least(stop, code.operate("add", before, code.load(3 * count + 1, "box")))
        self._state[State.CELLS_LEFT].set(code.operate("sub", stop, start))
        is_downwards = self._axes[-1].is_filled_downwards
        self._cursor[-1].set(code.operate("sub", stop, 1) if is_downwards else start)
        code.go(self._next_cell)

    def _take_from_stack(self) -> None:
        code = self._code
        depth = code.operate("sub", self._height.get(), 1)
        cell = code.load(depth, "stack")
        with code.when(code.compare("slt", self._stored(cell), 0)):
            self._height.set(depth)
            code.go(self._next_cell)
            code.current = code.new_block()
        offsets = self._digits(cell, self._sides)
        if len(offsets) > 1:
            gap = code.operate("sub", offsets[-1], offsets[-2])
            least, most = self._state[State.LEAST_GAP], self._state[State.MOST_GAP]
            least.set(code.least(least.get(), gap))
            most.set(code.greatest(most.get(), gap))
        self._start_cell(cell, offsets, depth)

    def _start_cell(self, cell: Operand, offsets: Sequence[Operand], depth: Operand) -> None:
        self._cell.set(cell)
        self._depth.set(depth)
        for variable, offset in zip(self._at, offsets, strict=True):
            variable.set(offset)

    def _finish_cell(self, offsets: list[Operand]) -> None:
        """If options went on the stack, the cell is evaluated again after them."""
        code = self._code
        self._state[State.WORK].advance(code.counter("fuel"))
        top = code.operate("add", self._depth.get(), 1)
        code.expect(code.compare("eq", self._height.get(), top), self._next_cell)
        stored = code.operate("xor", self._mex(), -1)
        if self._uses_mirror:
            self._set_cell(self._index_of(offsets[::-1], self._sides[::-1]), stored, "mirror")
        self._leave_cell(stored)

    def _leave_cell(self, stored: Operand) -> None:
        self._set_cell(self._cell.get(), stored)
        self._height.set(self._depth.get())
        self._code.go(self._next_cell)

    def _push(self, cell: Operand) -> None:
        """A strict run tries a failed cell again, and so learns why it fails."""
        code, held = self._code, self._stored(cell)
        code.expect(code.compare("ne", held, OPEN), self._failing(Status.CYCLE))
        is_hopeless = code.operate("and", code.compare("eq", held, FAILED), "%mode")
        code.expect(code.compare("eq", is_hopeless, 0), self._failed)
        height = self._height.get()
        code.expect(code.compare("ne", height, "%stack_size"), self._exits[Status.FULL_STACK])
        code.store(self._height.advance(1), cell, "stack")

    def _require_inside(self, offsets: Sequence[Operand], is_moved: list[bool]) -> None:
        code = self._code
        # LLVM makes slower code of a branch for each axis.
        is_inside: Operand = 1
        for offset, side in itertools.compress(zip(offsets, self._sides, strict=True), is_moved):
            is_inside = code.operate("and", is_inside, code.compare("ult", offset, side))
        outside = code.new_block()
        code.expect(is_inside, outside)
        inside, code.current = code.current, outside
        for axis, offset in enumerate(offsets):
            code.store(axis, offset, "outside")
        code.go(self._failing(Status.OUTSIDE))
        code.current = inside

    def _mex(self) -> Operand:
        """The least value that no option has. Under misère play it is 1 without moves."""
        code, design, reached = self._code, self._design, self._reached.get()
        least = code.new_variable(code.compare("eq", reached, 0) if design.misere else 0)
        if design.value_bits > BITS_OF_A_SET:
            with code.loop() as end:
                for _ in range(_MEX_UNROLLING):
                    stamp = code.load(least.get(), "seen")
                    code.go_if(code.compare("ne", stamp, self._state[State.STAMP].get()), end)
                    least.advance(1)
        else:
            least.advance(code.low_zeros(code.operate("xor", reached, -1)))
        is_small = code.compare("ne", least.get(), 1 << design.value_bits)
        code.expect(is_small, self._exits[Status.LARGE_VALUE])
        return least.get()

    def _failing(self, reason: int) -> Block:
        """A block that gives up the cell."""
        code = self._code
        before, code.current = code.current, code.new_block()
        self._reason.set(int(reason))
        code.go(self._failed)
        block, code.current = code.current, before
        return block

    def _write_failures(self) -> None:
        code = self._code
        for failure in (Failure.RAISES, Failure.ORDER_MATTERS):
            code.handlers[failure] = self._failing(failure)
        code.current = self._failed
        self._state[State.WORK].advance(code.counter("fuel"))
        with code.when(code.compare("eq", "%mode", Mode.STRICT.value)):
            self._return(self._reason.get())
            code.current = code.new_block()
        self._leave_cell(FAILED)

    def _unwind(self) -> None:
        code = self._code
        with code.loop() as end:
            code.go_if(code.compare("eq", self._height.get(), 0), end)
            self._height.advance(-1)
            cell = code.load(self._height.get(), "stack")
            self._set_cell(cell, code.least(self._stored(cell), UNSEEN))
        code.go(self._exits[Status.FINISHED])
        code.current = code.new_block()

    def _write_exits(self) -> None:
        code = self._code
        for status, block in self._exits.items():
            code.current = block
            self._return(status.value)
        for failure in (Failure.LONG_TEXT, Failure.LARGE_MEMBER, Failure.TOO_MUCH_WORK):
            code.current = code.handlers[failure] = code.new_block()
            self._return(failure.value)

    def _return(self, result: Operand) -> None:
        for index, variable in enumerate(self._saved):
            self._code.store(index, variable.get(), "state")
        self._code.return_word(result)

    def _stored(self, cell: Operand, table: str = "values") -> Operand:
        return self._code.load_narrow(cell, self._design.cell_bits, table)

    def _set_cell(self, cell: Operand, stored: Operand, table: str = "values") -> None:
        self._code.store_narrow(cell, stored, self._design.cell_bits, table)

    def _bounded(self, word: Operand) -> Operand:
        """A side or an offset, unchanged. From the mask LLVM learns which checks it can drop."""
        return self._code.operate("and", word, LONGEST_SIDE)

    def _index_of(self, offsets: Sequence[Operand], sides: Sequence[Operand]) -> Operand:
        code, index = self._code, offsets[0]
        for offset, side in zip(offsets[1:], sides[1:], strict=True):
            index = code.operate("add nuw nsw", code.operate("mul nuw nsw", index, side), offset)
        return index

    def _digits(self, number: Operand, bases: Sequence[Operand]) -> list[Operand]:
        code = self._code
        digits: list[Operand] = []
        for base in reversed(bases[1:]):
            digits.insert(0, code.operate("urem", number, base))
            number = code.operate("udiv", number, base)
        return [number, *digits] if bases else []
