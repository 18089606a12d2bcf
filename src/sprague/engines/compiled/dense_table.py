"""A box of positions, whose values the compiled sweep fills in.

The cells of a goal are taken in an order in which most options come first. An option without a
value yet goes on a stack, and its cell is evaluated again afterwards. So every value is the mex of
its options' values, whatever the order, and a run that is stopped leaves a correct table.

Under misère play a position without moves gets the value 1. The positions of value 0 are then
the losing ones, as long as no move splits.
"""

import array
import ctypes
import functools
import math
import time
from collections.abc import Callable, Sequence
from typing import Literal

from sprague.core.limits import current_limits
from sprague.core.positions import IntArray, Piles, Shape
from sprague.engines.compiled.machine_code import MachineCode, machine_code
from sprague.engines.tabulator import new_cells
from sprague.rules.llvm import sweep
from sprague.rules.llvm.assembly import HEAP_WORDS, Failure
from sprague.rules.llvm.sweep import Mode, State, Status, SweepProgram

COMPLAINTS: dict[int, str] = {
    Failure.RAISES: "the rule raises, or an integer passes 64 bits",
    Failure.TOO_MUCH_WORK: "a loop of the rule may never end",
    Failure.ORDER_MATTERS: "the options may depend on the order of a set's members",
    Status.OUTSIDE: "its options leave every box that fits in memory",
    Status.CYCLE: "play can cycle",
    Status.FULL_STACK: "too many options lack a value at once",
    Status.LARGE_VALUE: "a value is too large",
}
# No gap between two offsets is so large.
ANY_GAP = 2**32

_SECONDS_BETWEEN_PULSES = 0.05
_FIRST_STRIDE = 1024
_LEAST_STACK = 10**5
_FORMATS: dict[int, Literal["b", "h", "i"]] = {8: "b", 16: "h", 32: "i"}


def table_bytes(program: SweepProgram, sides: Shape) -> int:
    return math.prod(sides) * program.design.cell_bits // 8 * (1 + program.uses_mirror)


def new_heap(program: SweepProgram) -> memoryview:
    """The program's constants and room for its rule. Tables of one thread may share it."""
    heap = new_cells(len(program.constants) + HEAP_WORDS, "q")
    heap[: len(program.constants)] = program.constants
    return heap


class DenseTable:
    """Its arguments have a position's order of numbers, and count from the axes' lows."""

    def __init__(self, program: SweepProgram, heap: memoryview, sides: Shape) -> None:
        design, cells = program.design, math.prod(sides)
        self.sides, self._order = sides, [axis.number for axis in design.axes]
        self._text = program.text
        # Untouched pages cost nothing.
        self.cells = new_cells(cells, _FORMATS[design.cell_bits])
        mirror = new_cells(cells if program.uses_mirror else 1, _FORMATS[design.cell_bits])
        seen = new_cells(2**design.value_bits + 1, "q")
        height = min(4 * cells + _LEAST_STACK, current_limits().memory // 16 + 1)
        self._stack, self._state = new_cells(height, "q"), new_cells(len(State) + len(sides), "q")
        self._outside, self._box = new_cells(len(sides), "q"), new_cells(3 * len(sides) + 2, "q")
        self._box[:-2:3] = array.array("q", self._in_order(sides))
        self._state[State.LEAST_GAP], self._state[State.MOST_GAP] = ANY_GAP, -ANY_GAP
        self._arrays = [
            self.cells,
            mirror,
            seen,
            self._stack,
            self._state,
            self._outside,
            self._box,
        ]
        self._arrays.append(heap)
        self._rows = self._row_length = 0

    @property
    def work(self) -> int:
        """About the cells that it has evaluated, and the iterations of their loops."""
        return self._state[State.WORK]

    @property
    def fraction_done(self) -> float:
        """Of the goal."""
        left = self._state[State.ROWS_LEFT] * self._row_length + self._state[State.CELLS_LEFT]
        return 1 - max(left, 0) / max(self._rows * self._row_length, 1)

    @property
    def is_in_order(self) -> bool:
        """Whether no option waits on the stack."""
        return self._state[State.HEIGHT] <= 1

    @property
    def gaps(self) -> range:
        """How far the last axis was beyond the one before, at the cells that were on the stack."""
        return range(self._state[State.LEAST_GAP], self._state[State.MOST_GAP] + 1)

    @property
    def outside(self) -> Piles:
        """The offsets of the latest option that was outside the box."""
        return tuple(offset for _, offset in sorted(zip(self._order, self._outside, strict=True)))

    def value(self, offsets: Piles) -> int | None:
        if not all(0 <= offset < side for offset, side in zip(offsets, self.sides, strict=True)):
            return None
        index = 0
        for axis in self._order:
            index = index * self.sides[axis] + offsets[axis]
        return ~self.cells[index] if self.cells[index] < 0 else None

    def take_values(self, goal: Sequence[range]) -> IntArray:
        """The 32-bit values over the goal, with -1 where there is none. The table is used up."""
        import numpy as np

        in_order = np.asarray(self.cells).reshape(self._in_order(self.sides))
        stored = in_order.transpose(np.argsort(self._order))
        inside = stored[tuple(slice(offsets.start, offsets.stop) for offsets in goal)]
        values: IntArray = np.ascontiguousarray(inside, np.int32)
        return np.invert(values, out=values)

    def aim_at(self, goal: Sequence[range], gaps: range | None = None) -> None:
        """Drops the earlier goal. Cells with other `gaps` are evaluated only as options."""
        self._call(Mode.UNWIND, 0)
        ranges = [goal[axis] for axis in self._order]
        for axis, offsets in enumerate(ranges):
            self._box[3 * axis + 1], self._box[3 * axis + 2] = offsets.start, offsets.stop
        self._box[-2], self._box[-1] = (gaps.start, gaps.stop) if gaps else (-ANY_GAP, ANY_GAP)
        self._rows, self._row_length = math.prod(map(len, ranges[:-1])), len(ranges[-1])
        self._state[State.ROWS_LEFT], self._state[State.CELLS_LEFT] = self._rows, 0

    def run(self, mode: Mode, report: Callable[[int], None], most_work: float = math.inf) -> int:
        """Goes on with the goal, and returns a `Status` or a `Failure`. `report` gets new work."""
        stride, status = _FIRST_STRIDE, int(Status.PAUSED)
        while status == Status.PAUSED and self.work < most_work:
            work, started = self.work, time.thread_time()
            status = self._call(mode, int(min(work + stride, most_work)))
            is_quick = time.thread_time() - started < _SECONDS_BETWEEN_PULSES
            stride = stride * 2 if is_quick else stride // 2 + 1
            if status == Status.PAUSED:
                report(self.work - work)
        return status

    @functools.cached_property
    def _code(self) -> MachineCode:
        return machine_code(self._text, sweep.FUNCTION_NAME)

    def _call(self, mode: Mode, most_work: int) -> int:
        addresses = [ctypes.addressof(ctypes.c_char.from_buffer(own)) for own in self._arrays]
        parameters = [*[ctypes.c_void_p] * len(addresses), *[ctypes.c_int64] * 3]
        # A call through ctypes releases the GIL.
        function = ctypes.CFUNCTYPE(ctypes.c_int64, *parameters)(self._code.address)
        status: int = function(*addresses, len(self._stack), most_work, mode)
        return status

    def _in_order(self, numbers: Piles) -> list[int]:
        return [numbers[axis] for axis in self._order]
