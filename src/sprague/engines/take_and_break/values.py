"""The values of a take-and-break code's heaps from 0, extended on demand.

Octal codes (native/octal.cpp) use the sparse space method. Call a value common if it has an odd
number of ones under a mask, which may also cover the heap's parity. The XOR of two common or
two rare values is rare. So a split can have a common value only if one part is a rare heap, and
with a good mask those are few: trying them all shows exactly which common values are reached.
A rare value is looked for among the splits until one has it.

Once rare heaps have stopped turning up, 248 heaps are done at a time. One row of bits for each
value holds the recent heaps that have it, so one load tries a small part against 248 totals.
Each heap is guessed to have the least common value that it cannot reach. The guess is right
exactly if every smaller rare value is reached, and that is verified for every heap: by loads
from small parts likely to show it, or else by the exact method. The first wrong guess ends the
run of blocks, and nothing after it is kept. Threads share the verifying.

While rare heaps still turn up, threads take consecutive heaps instead. They mark the values of the
first splits, and scan the others for each value that is missing. For a common value that scan ends
where the rare heaps thin out, and the later ones are tried from a list.

Any other code (native/splits.cpp) runs a knapsack over the heaps known so far: for each number
of parts and each XOR, a row of bits holds the totals that can be made.
"""

import mmap
import time
from typing import TYPE_CHECKING

from sprague._native import Octal, split_values
from sprague.core.digits import rounded
from sprague.core.errors import InputError, Limit, LimitError
from sprague.core.limits import Pulse, current_limits, require_memory, require_time, thread_count
from sprague.rules.codes import Code

if TYPE_CHECKING:
    from sprague.engines.take_and_break.checkpoint import Checkpoint

BYTES_PER_HEAP = 2
_FAR = 2**62


class HeapValues:
    """`values` holds those of the heaps below its length."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.checkpoint: Checkpoint | None = None
        self._room = memoryview(b"")
        self._known = 0
        breaks = code.breaks
        self._octal = breaks and Octal(*([r for r in group if r < _FAR] for group in breaks))

    @property
    def values(self) -> memoryview:
        return self._room[: self._known]

    def resume(self, checkpoint: "Checkpoint") -> None:
        """From now on, also save there."""
        if self._octal is None:
            raise InputError("checkpoints are for finite codes that leave at most two heaps")
        if checkpoint.count > self._known:
            self._reserve(checkpoint.count)
            checkpoint.read_into(self._room)
            self._octal.extend(self._room, checkpoint.count, checkpoint.count, 1, Pulse("resuming"))
            self._known = checkpoint.count
        self.checkpoint = checkpoint

    def _reserve(self, count: int) -> None:
        require_memory(count * BYTES_PER_HEAP, f"the values of {rounded(count)} heaps")
        if count > len(self._room):
            # Untouched pages cost nothing, and room to spare saves copying.
            spare = min(8 * count, current_limits().memory // BYTES_PER_HEAP)
            try:
                pages = mmap.mmap(-1, spare * BYTES_PER_HEAP, access=mmap.ACCESS_COPY)
            except OSError:
                raise MemoryError from None
            room = memoryview(pages).cast("h")
            if self._known:
                room[: self._known] = self.values
            self._room = room

    def extend(self, count: int, goal: int) -> None:
        """Up to `count` heaps, on the way to `goal`, which is what progress is measured by."""
        if count > self._known:
            self._reserve(count)
            if self._octal is None:
                self._by_knapsack(count)
            else:
                self._by_sparse_space(self._octal, count, goal)

    def _by_sparse_space(self, octal: Octal, count: int, goal: int) -> None:
        pulse, started, first = Pulse("heap values"), time.monotonic(), self._known

        def report(_: float) -> None:
            self._known = octal.known
            rate = (self._known - first) / (time.monotonic() - started)
            facts = f"largest value {octal.largest}, last rare heap {octal.last_rare:,}"
            pulse(self._known / goal, f"{rate:,.0f} heaps/s, {facts}")
            if self.checkpoint:
                self.checkpoint.save_if_due(self.values)

        try:
            octal.extend(self._room, self._known, count, thread_count(), report)
        except OverflowError:
            raise LimitError("a value of this game passes 32,767") from None
        finally:
            self._known = octal.known

    def _by_knapsack(self, count: int) -> None:
        code, splits = self.code, self.code.splits
        added = max(-min(dict(code.digits), default=0), 0)
        allows = dict(code.removals(count))
        kinds = [
            (
                s.heaps,
                s.or_more,
                s.modifier or " ",
                [s in allows.get(r, ()) for r in range(-added, count)],
            )
            for s in splits
        ]
        rows = sum(2 * (split.heaps + 2) for split in splits) or 1
        largest = max(self.values, default=1) * count // max(self._known, count // 4, 1)
        require_time(
            count * count * min(largest, count) * rows * 1e-12,
            f"{rounded(count)} heaps of this code",
        )
        most = min(current_limits().memory // (rows * (count // 8 + 64) * 2), 2**15)
        if not split_values(kinds, added, self._room[:count], most, Pulse("heap values")):
            raise LimitError(
                f"the values of {rounded(count)} heaps pass 32,767 or the memory budget",
                limit=Limit.MEMORY,
            )
        self._known = count
