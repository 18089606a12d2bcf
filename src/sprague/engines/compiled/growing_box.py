"""A rule's compiled sweep, with a box that grows to hold what play reaches."""

import bisect
import functools
import math
from collections.abc import Callable, Sequence

from sprague.core import allowances
from sprague.core.engine import Unsuited
from sprague.core.limits import Pulse, fits_memory
from sprague.core.positions import IntArray, Piles, Position, Shape
from sprague.core.work import note
from sprague.engines.compiled.dense_table import (
    ANY_GAP,
    COMPLAINTS,
    DenseTable,
    new_heap,
    table_bytes,
)
from sprague.engines.compiled.machine_code import is_compiled
from sprague.engines.compiled.outline import Outline, numbers_of
from sprague.engines.compiled.ranking import filling_order
from sprague.rules.llvm import sweep
from sprague.rules.llvm.assembly import Failure
from sprague.rules.llvm.layout import Unfit
from sprague.rules.llvm.program import Compiler
from sprague.rules.llvm.sweep import Design, Mode, Status
from sprague.rules.llvm.sweep_frame import SweepFrame

# The bits of a value, and those of a cell that holds it.
_WIDTHS = {sweep.BITS_OF_A_SET: 8, 15: 16, sweep.MOST_BITS: 32}
_FEW_OPTIONS = 16
# Play that goes so far below the root and 0 may have no end. The plain search names that fault.
_DEEPEST_FALL = 2000
# A side grows at once to a bound of the rule that is within this factor, and else doubles.
_REACH_OF_A_BOUND = 8
# Nor does it pass this many times the largest bound.
_MOST_BEYOND_BOUNDS = 16
# Following the options from the root gets a unit of work for so many cells, and some more.
_CELLS_PER_PROBING_STEP, _LEAST_PROBING = 32, 100_000
# Play that starts so far from the diagonal, and has not gone this far over it, keeps to one side.
_FAR_FROM_THE_DIAGONAL, _OVER_THE_DIAGONAL = 16, 2


class GrowingBox:
    """Its methods raise Unreadable or Unsuited, and go on from where a budget stopped them.

    The options of a root are first followed for a while, which finds the box, and is enough where
    play reaches few cells. Then the whole box is swept. A cell that play does not reach may have no
    value, so failures count only when the root's options are followed once more.
    """

    def __init__(
        self, compiler: Compiler, root: Position, outline: Outline, *, misere: bool
    ) -> None:
        self._compiler, self._root = compiler, root
        has_many = outline.most_options > _FEW_OPTIONS
        bits = 15 if has_many or outline.splits else sweep.BITS_OF_A_SET
        axes = filling_order(len(outline.root), outline.steps)
        self._compile(Design(axes, bits, _WIDTHS[bits], has_many, misere))
        self._table = DenseTable(self._rule.program, self._heap, (1,) * len(axes))
        self._is_swept = False
        # What the table was last aimed at.
        self._aim: object = None

    def known(self, part: Position) -> int | None:
        try:
            return self._table.value(self._offsets(tuple(self._rule.layout.numbers(part))))
        except Unfit:
            return None

    def value(self, part: Position) -> int:
        numbers = numbers_of(part) or ()
        while (value := self.known(part)) is None:
            if self._makes_room(part, numbers):
                continue
            goal = [range(offset, offset + 1) for offset in self._offsets(numbers)]
            if self._is_swept:
                self._mend(self._run(goal, Mode.STRICT))
            elif self._table.work >= self._probing_work:
                self._sweep_all()
            else:
                self._mend(self._run(goal, Mode.STRICT, self._probing_work))
        return value

    def fill(self, corner: Position, shape: Shape) -> None:
        """Gives a value to each legal position from 0 up to the corner."""
        status: int = Status.PAUSED
        while status != Status.FINISHED:
            if not self._makes_room(corner, numbers_of(corner) or ()):
                self._mend(status := self._run(self._from_zero(shape), Mode.STRICT))

    def take_values(self, shape: Shape) -> IntArray:
        """What `fill` has found, with -1 for illegal cells. The box is used up."""
        return self._table.take_values(self._from_zero(shape))

    def _from_zero(self, shape: Shape) -> list[range]:
        return [range(-low, side - low) for low, side in zip(self._lows, shape, strict=True)]

    @property
    def _design(self) -> Design:
        return self._rule.program.design

    @property
    def _probing_work(self) -> int:
        return _LEAST_PROBING + len(self._table.cells) // _CELLS_PER_PROBING_STEP

    def _offsets(self, numbers: Piles) -> Piles:
        return tuple(number - low for number, low in zip(numbers, self._lows, strict=True))

    def _compile(self, design: Design) -> None:
        rule = self._compiler.program_for(self._root, functools.partial(SweepFrame, design))
        note(0 if is_compiled(rule.program.text) else allowances.COMPILATION)
        self._rule, self._heap = rule, new_heap(rule.program)
        self._lows = [axis.low for axis in sorted(design.axes)]

    def _start_over(self, design: Design | None, sides: Shape) -> None:
        """A design is compiled anew."""
        program = self._rule.program._replace(design=design or self._design)
        if max(sides) > sweep.LONGEST_SIDE or not fits_memory(table_bytes(program, sides)):
            raise Unsuited(COMPLAINTS[Status.OUTSIDE])
        if design:
            self._compile(design)
        self._table = DenseTable(self._rule.program, self._heap, sides)
        self._is_swept, self._aim = False, None

    def _makes_room(self, part: Position, numbers: Piles) -> bool:
        """Whether the program or the box had to change for this position."""
        try:
            self._rule.layout.numbers(part)
        except Unfit:
            raise Unsuited("its positions are of several kinds") from None
        offsets, sides = self._offsets(numbers), self._table.sides
        if all(0 <= offset < side for offset, side in zip(offsets, sides, strict=True)):
            return False
        is_first = len(self._table.cells) == 1
        self._grow(numbers, (lambda number: number) if is_first else self._with_room_to_spare)
        return True

    def _grow(self, numbers: Piles, new_high: Callable[[int], int]) -> None:
        lows, sides = [], []
        for number, low, side in zip(numbers, self._lows, self._table.sides, strict=True):
            high = low + side - 1 if number < low + side else new_high(number)
            lows.append(low if number >= low else min(number, _REACH_OF_A_BOUND * low))
            sides.append(high - lows[-1] + 1)
        axes = tuple(axis._replace(low=lows[axis.number]) for axis in self._design.axes)
        design = None if lows == self._lows else self._design._replace(axes=axes)
        self._start_over(design, tuple(sides))

    def _with_room_to_spare(self, number: int) -> int:
        """Play often stops at a bound, or just after it."""
        bounds = self._rule.bounds
        near = bounds[bisect.bisect_left(bounds, number - 1) :][:1]
        return near[0] + 1 if near and near[0] <= _REACH_OF_A_BOUND * number else 2 * number

    def _mend(self, status: int) -> None:
        """Makes room for what has stopped a strict run, or raises Unsuited."""
        design, sides = self._design, self._table.sides
        if status == Status.OUTSIDE:
            numbers = tuple(map(sum, zip(self._table.outside, self._lows, strict=True)))
            root = numbers_of(self._root) or ()
            highest = _MOST_BEYOND_BOUNDS * max(*self._rule.bounds, *root, _DEEPEST_FALL)
            if min(numbers) < min(0, *root) - _DEEPEST_FALL or max(numbers) > highest:
                raise Unsuited("play goes far beyond the numbers of the rule and its data")
            self._grow(numbers, self._with_room_to_spare)
        elif status == Status.LARGE_VALUE and design.value_bits < sweep.MOST_BITS:
            bits = min(own for own in _WIDTHS if own > design.value_bits)
            self._start_over(design._replace(value_bits=bits, cell_bits=_WIDTHS[bits]), sides)
        elif status in (Failure.LONG_TEXT, Failure.LARGE_MEMBER) and self._compiler.widen(status):
            self._start_over(design, sides)
        elif status not in (Status.FINISHED, Status.PAUSED):
            raise Unsuited(COMPLAINTS.get(status, COMPLAINTS[Failure.RAISES]))

    def _sweep_all(self) -> None:
        """Whatever stops this is left to the strict run, as it may lie where play does not go."""
        self._run(list(map(range, self._table.sides)), Mode.LENIENT)
        self._is_swept = True

    def _likely_gaps(self) -> range | None:
        """Intervals and sorted piles fill only a triangle of the box."""
        order, seen = [axis.number for axis in self._design.axes], self._table.gaps
        root = self._offsets(numbers_of(self._root) or ())
        gap = root[order[-1]] - root[order[-2]] if len(order) > 1 else 0
        if gap > _FAR_FROM_THE_DIAGONAL and abs(seen.start) <= _OVER_THE_DIAGONAL:
            return range(seen.start, ANY_GAP)
        if gap < -_FAR_FROM_THE_DIAGONAL and abs(seen.stop - 1) <= _OVER_THE_DIAGONAL:
            return range(-ANY_GAP, seen.stop)
        return None

    def _run(self, goal: Sequence[range], mode: Mode, most_work: float = math.inf) -> int:
        table, pulse = self._table, Pulse("the compiled sweep")
        if self._aim != (goal, mode):
            table.aim_at(goal, self._likely_gaps() if mode is Mode.LENIENT else None)
            self._aim = goal, mode

        def report(work: int) -> None:
            note(work * allowances.SWEPT_STEP)
            pulse(table.fraction_done if table.is_in_order else None)

        return table.run(mode, report, most_work)
