"""The compiled sweep as a tabulator: the plain search on a box of piles, in machine code.

compiled/dense_table.py says why it is right. An option beyond the box makes the box grow. Wherever
machine integers could part from Python's (overflow, a negative pile, a cycle, an exception, a loop
that may not end), the sweep gives up and the plain search decides.
"""

import functools
import math
import time
from collections.abc import Callable, Sequence

from sprague.core import allowances
from sprague.core.engine import Cost, Unsuited
from sprague.core.limits import Pulse, fits_memory, require_time
from sprague.core.positions import Piles, Shape, short_text
from sprague.core.work import require_room_for
from sprague.engines.compiled.dense_table import COMPLAINTS, DenseTable, new_heap, table_bytes
from sprague.engines.compiled.machine_code import is_compiled
from sprague.engines.compiled.ranking import filling_order
from sprague.engines.tabulator import Grid, Tabulator
from sprague.formulas.expressions import Unreadable
from sprague.rules.llvm import sweep
from sprague.rules.llvm.described_sweep import sweep_of_description
from sprague.rules.llvm.sweep import Design, Mode, Status, SweepProgram
from sprague.rules.piles.description import Description, Emit, Loop, walk

_CELL_BITS = 32


class Sweep(Tabulator):
    """`sample_steps` gives what some moves add to the piles."""

    name = "the compiled sweep"

    def __init__(
        self,
        description: Description,
        plain_seconds: Callable[[Shape], float],
        sample_steps: Callable[[], Sequence[Piles]],
        *,
        misere: bool,
    ) -> None:
        self._description, self._misere = description, misere
        self._plain_seconds, self._sample_steps = plain_seconds, sample_steps

    @functools.cached_property
    def _program(self) -> SweepProgram:
        description = self._description
        statements = [type(statement) for statement in walk(description.body)]
        has_many = Loop in statements or statements.count(Emit) >= 2**sweep.BITS_OF_A_SET
        bits = sweep.MOST_BITS if has_many or description.splits else sweep.BITS_OF_A_SET
        axes = filling_order(len(description.piles), self._sample_steps())
        design = Design(axes, bits, _CELL_BITS, has_many, self._misere)
        try:
            return sweep_of_description(description, design)
        except Unreadable as error:
            raise Unsuited(str(error)) from None

    def explain(self) -> str:
        return "The compiled sweep (LLVM), once the work left pays for compiling."

    def cost(self, shape: Shape) -> Cost:
        memory = math.prod(shape) * _CELL_BITS // 8
        if not fits_memory(memory):
            return Cost(math.inf, memory)
        try:
            seconds = self._seconds_to_start() + self._seconds_to_run(shape)
            return Cost(seconds, table_bytes(self._program, shape))
        except Unsuited:
            return Cost(0, memory)  # `fill` will say so at once

    def _seconds_to_start(self) -> float:
        if is_compiled(self._program.text):
            return 0
        return allowances.SWEEP_START + self._program.size * allowances.SWEEP_INSTRUCTION

    def _seconds_to_run(self, shape: Shape) -> float:
        return self._plain_seconds(shape) / allowances.SPEED_UP_WHEN_SWEPT

    def fill(self, shape: Shape) -> Grid:
        sides, heap = shape, new_heap(self._program)
        while max(sides) <= sweep.LONGEST_SIDE and fits_memory(table_bytes(self._program, sides)):
            if sides != shape:
                # Its turn was priced for a box that the options do not leave.
                require_room_for(self._seconds_to_run(sides))
            table = DenseTable(self._program, heap, sides)
            if self._fills(table, shape):
                return Grid(shape, table.take_values(list(map(range, shape))).reshape(-1).data)
            if min(table.outside) < 0:
                raise Unsuited(f"the option {short_text(table.outside)} has a negative pile")
            sides = tuple(
                max(2 * side, pile + 1) if pile >= side else side
                for side, pile in zip(sides, table.outside, strict=True)
            )
        raise Unsuited(COMPLAINTS[Status.OUTSIDE])

    def _fills(self, table: DenseTable, goal: Shape) -> bool:
        """False if an option is outside the box."""
        pulse, started = Pulse(self.name), time.thread_time()

        def report(_: int) -> None:
            done, taken = table.fraction_done, time.thread_time() - started
            pulse(done)
            if taken > allowances.BEFORE_EXTRAPOLATING and table.is_in_order and 0 < done < 1:
                require_time(taken * (1 - done) / done, self.name)

        table.aim_at(list(map(range, goal)))
        status = table.run(Mode.STRICT, report)
        if status not in (Status.FINISHED, Status.OUTSIDE):
            raise Unsuited(COMPLAINTS[status])
        return status == Status.FINISHED
