"""The compiled search: the pruned search of pruned_search.py, in machine code.

rules/llvm/ turns the rule, with its `where` and `canonical`, into a function that lists a
position's options. native/search.cpp packs positions into a few words, and keeps in a flat table
the value of each, or the least that it can still be. All options of a position are looked up before
any is searched, so one that is known to lose settles it at once. An entry rests only on entries
that are there already, so a search that is stopped leaves a correct table.

Wherever machine words could part from Python's values, or play cycles, it gives up and the plain
search decides. Under misère play a position without moves gets the value 1, as in sweep.py.
"""

import contextlib
import functools
import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from sprague.core import allowances
from sprague.core.boxes import require_table_memory
from sprague.core.engine import Engine, Unsuited
from sprague.core.errors import Limit, LimitError
from sprague.core.limits import Pulse, current_limits, over_budget
from sprague.core.positions import IntArray, Position, Shape, short_text
from sprague.core.ruleset import Ruleset
from sprague.core.work import note
from sprague.rules.user.ruleset import PythonRule

if TYPE_CHECKING:
    from sprague.engines.compiled.kernel import Kernel
    from sprague.engines.labelled_graph import LabelledGraph
    from sprague.rules.llvm.program import Compiler

_Answer = TypeVar("_Answer")

_TYPES = (int, tuple, str, frozenset)
_ANY_VALUE = 2**15
# After so many failures, or programs, positions of one type are left to the plain search.
# Machine code scans a list that the plain search has an index of, and beyond this is slower.
_LONGEST_SCAN = 2000
_MOST_FAILURES, _MOST_PROGRAMS = 2, 12
_MOST_MEMBERS = 512
_ROWS_AT_ONCE = 1 << 16
_COMPLAINTS = {
    "RAISES": "the rule raises, or does what machine words cannot follow",
    "TOO_MUCH_WORK": "one position takes too many steps or options",
    "ORDER_MATTERS": "the options may depend on the order of a set's members; use `sorted`",
    "CYCLE": "play can cycle",
    "LARGE_VALUE": "a value passes 32,765",
    "FALLING": "play goes on far below 0",
    "SPLITS": "a move splits",
    "WIDE_KEY": "a position needs more than 512 bits",
}


class _Compilation:
    """The programs for the positions of one type, of which the latest has a kernel."""

    def __init__(self) -> None:
        self.compiler: Compiler | None = None
        self.kernel: Kernel | None = None
        self.programs = 0
        self.failed_at: list[Position] = []


class CompiledSearch(Engine):
    bytes_per_position = 32
    finds_moves = False

    def __init__(self, ruleset: PythonRule, *, misere: bool) -> None:
        super().__init__(ruleset)
        self.rule, self._misere = ruleset, misere
        self._compilations = {own: _Compilation() for own in _TYPES}
        self._has_kernels = False
        self.complaint = ""

    def __reduce__(self) -> tuple[Any, ...]:
        return _afresh, (self.rule, self._misere)

    def explain(self) -> str:
        return "The compiled search (LLVM and C++): positions are packed into a flat hash table."

    def applies(self, part: Position, *, needs_value: bool) -> bool:
        if type(part) not in _TYPES or (type(part) is not int and len(part) > _MOST_MEMBERS):
            return False
        if self.rule.longest_indexed_list > _LONGEST_SCAN:
            return False
        failed_at = self._compilations[type(part)].failed_at
        return len(failed_at) < _MOST_FAILURES and not any(own is part for own in failed_at)

    def is_ready(self, part: Position) -> bool:
        kernel = self._kernel_at_hand(part)
        return kernel is not None and self.applies(part, needs_value=False) and kernel.takes(part)

    @property
    def is_in_use(self) -> bool:
        return not self.is_empty and not self.complaint

    @property
    def size(self) -> int:
        """How many positions it has met."""
        return sum(own.kernel.size for own in self._compilations.values() if own.kernel)

    @property
    def is_empty(self) -> bool:
        return not self.size

    def forget(self) -> None:
        for compilation in self._compilations.values():
            compilation.kernel = None

    def at_hand(self, part: Position, *, needs_value: bool) -> int | None:
        if self._kernel_at_hand(part) is None:
            return None
        pieces, total = self._pieces(part), 0
        for piece in pieces:
            kernel = self._kernel_at_hand(piece)
            known = kernel.known(piece) if kernel else 0
            if not known & 1:
                return 1 if known and len(pieces) == 1 and not needs_value else None
            total ^= known >> 1
        return total

    def value(self, part: Position) -> int:
        total = 0
        for piece in self._pieces(part):
            total ^= self._settled(piece, _ANY_VALUE, part) >> 1
        return total

    def loses(self, part: Position) -> bool:
        return self.has_value(part, 0)

    def has_value(self, part: Position, value: int) -> bool:
        pieces = self._pieces(part)
        if self._misere and len(pieces) != 1:
            raise self._giving_up(part, "under misère play sums must be searched whole")
        for piece in pieces[:-1]:
            value ^= self._settled(piece, _ANY_VALUE, part) >> 1
        return self._settled(pieces[-1], value, part) == 2 * value + 1 if pieces else value == 0

    def table(self, shape: Shape) -> IntArray:
        if self._is_asked_cell_by_cell:
            return super().table(shape)
        return self._box(shape, _ANY_VALUE) >> 1

    def losing(self, shape: Shape) -> IntArray:
        import numpy as np

        if self._is_asked_cell_by_cell:
            return super().losing(shape)
        return np.argwhere(self._box(shape, 0) == 1)

    def vertex_at_hand(self, piece: Position) -> int | None:
        kernel = self._kernel_at_hand(piece)
        return kernel.vertex(piece) if kernel else None

    def explore(self, piece: Position, graph: "LabelledGraph") -> None:
        """Adds all that a canonical position reaches to the graph."""

        def explore(kernel: "Kernel") -> None:
            with _counting(kernel, Pulse("the search")) as report:
                kernel.explore(piece, graph, self._memory, report)

        try:
            self._with_kernel(piece, piece, explore)
        except BaseException:
            self.forget()  # It may have numbered positions that the graph has not got.
            raise

    @property
    def _is_asked_cell_by_cell(self) -> bool:
        return self.ruleset.has_illegal_piles or self.ruleset.has_canonical_forms

    def _box(self, shape: Shape, most: int) -> IntArray:
        import numpy as np

        require_table_memory(shape, 8)
        corner = self.ruleset.cell(tuple(side - 1 for side in shape))
        known, pulse = np.empty(math.prod(shape), np.int32), Pulse("the table")

        def fill(kernel: "Kernel") -> None:
            # A tuple whose length may change starts with that.
            heading = kernel.layout.numbers(corner)[: -len(shape)]
            if kernel.layout.numbers(corner) != [*heading[:1], *(side - 1 for side in shape)]:
                raise self._giving_up(corner, "a pile may be something other than a number")
            for start in range(0, len(known), _ROWS_AT_ONCE):
                cells = np.arange(start, min(start + _ROWS_AT_ONCE, len(known)))
                piles = np.unravel_index(cells, shape)
                rows = np.column_stack(np.broadcast_arrays(*heading, *piles)).astype(np.int64)
                memory = max(self._memory - 2 * known.nbytes, 0)
                with _counting(kernel, functools.partial(pulse, start / len(known))) as report:
                    found = known[start : start + len(rows)].data
                    kernel.settle_rows(rows.data, most, found, memory, report)

        self._with_kernel(corner, corner, fill)
        return known.reshape(shape)

    @property
    def _memory(self) -> int:
        return current_limits().memory * 7 // 8

    def _pieces(self, part: Position) -> list[Position]:
        from sprague.engines.compiled.kernel import canonical_parts

        return list(canonical_parts(self.ruleset, part))

    def _kernel_at_hand(self, part: Position) -> "Kernel | None":
        if not self._has_kernels or type(part) not in _TYPES:
            return None
        return self._compilations[type(part)].kernel

    def _settled(self, piece: Position, most: int, asked: Position) -> int:
        def settle(kernel: "Kernel") -> int:
            pulse = Pulse("the search")
            with _counting(kernel, lambda: pulse(detail=f"{kernel.size:,} positions")) as report:
                return kernel.settle(piece, min(most, _ANY_VALUE), self._memory, report)

        return self._with_kernel(piece, asked, settle)

    def _with_kernel(
        self, piece: Position, asked: Position, work: Callable[["Kernel"], _Answer]
    ) -> _Answer:
        """`piece` is the position that was `asked` about, or a canonical part of that."""
        from sprague.engines.compiled.kernel import Stop, Stopped

        if type(piece) not in _TYPES:
            raise self._giving_up(asked, "a canonical form is of another type")
        compilation = self._compilations[type(piece)]
        while True:
            try:
                with self._giving_up_if_unreadable(asked, compilation):
                    return work(self._kernel_for(piece, compilation))
            except Stopped as stopped:
                stop = stopped.stop
            assert compilation.compiler is not None
            assert compilation.kernel is not None
            if stop is Stop.MEMORY:
                size, compilation.kernel = compilation.kernel.size, None
                raise LimitError(
                    f"the search from {short_text(asked)}, at {size:,} positions, went "
                    f"{over_budget(0)}",
                    limit=Limit.MEMORY,
                )
            if not compilation.compiler.widen(stop):
                raise self._giving_up(asked, _COMPLAINTS[stop.name])
            compilation.kernel = None

    def _kernel_for(self, piece: Position, compilation: _Compilation) -> "Kernel":
        from sprague.engines.compiled.kernel import Kernel
        from sprague.formulas.expressions import Unreadable
        from sprague.rules.llvm.program import Compiler
        from sprague.rules.llvm.transfer import Transfer

        if compilation.kernel is not None and compilation.kernel.takes(piece):
            return compilation.kernel
        compilation.compiler = compilation.compiler or Compiler(self.rule.source(), self.rule.hook)
        program = compilation.compiler.program_for(piece, Transfer)
        compilation.programs += compilation.kernel is not None
        if compilation.programs > _MOST_PROGRAMS:
            raise Unreadable("its positions are of too many kinds")
        kernel = Kernel(self.ruleset, program, misere=self._misere)
        if not kernel.takes(piece):
            raise Unreadable("the position does not fit machine words")
        kernel.check_plays_from(piece)
        compilation.kernel, self._has_kernels = kernel, True
        note(allowances.COMPILATION)
        return kernel

    @contextlib.contextmanager
    def _giving_up_if_unreadable(
        self, asked: Position, compilation: _Compilation
    ) -> Iterator[None]:
        from sprague.formulas.expressions import Unreadable

        try:
            yield
        except Unreadable as error:
            compilation.kernel = compilation.compiler = None
            raise self._giving_up(asked, str(error)) from None

    def _giving_up(self, asked: Position, reason: str) -> Unsuited:
        self._compilations[type(asked)].failed_at.append(asked)
        self.complaint = f"No compiled search: {reason}."
        return Unsuited(reason)


@contextlib.contextmanager
def _counting(kernel: "Kernel", pulse: Callable[[], None]) -> Iterator[Callable[[float], None]]:
    """A report for the kernel, which counts the steps that it has taken."""
    counted = kernel.steps

    def count() -> None:
        nonlocal counted
        note((kernel.steps - counted) * allowances.COMPILED_STEP)
        counted = kernel.steps

    def report(_: float) -> None:
        count()
        pulse()

    yield report
    count()


def compiled_search_of(ruleset: Ruleset, *, misere: bool) -> CompiledSearch | None:
    """Only a user's rule has one."""
    return CompiledSearch(ruleset, misere=misere) if isinstance(ruleset, PythonRule) else None


def _afresh(ruleset: PythonRule, misere: bool) -> CompiledSearch:
    return CompiledSearch(ruleset, misere=misere)
