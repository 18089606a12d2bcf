"""The compiled sweep for a user's rule on a few integers, whatever data it looks into.

It needs no description of piles, and no box that is known in advance: see growing_box.py. Its
values are checked against the rule's own options, in some random plays.
"""

import contextlib
import itertools
import random
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from sprague.core.boxes import require_table_memory, spread_cells
from sprague.core.engine import Engine, Unsuited
from sprague.core.errors import RuleError
from sprague.core.nim_sums import mex, nim_sum
from sprague.core.positions import IntArray, Position, Shape, short_text
from sprague.engines.compiled.outline import Outline, numbers_of, outline_from
from sprague.rules.user.ruleset import PythonRule

if TYPE_CHECKING:
    from sprague.engines.compiled.growing_box import GrowingBox

_CHECKED_POSITIONS, _CHECKED_OPTIONS = 64, 2000
_SAMPLED_CELLS = 8


class DataSweep(Engine):
    finds_moves = False

    def __init__(self, ruleset: PythonRule, *, misere: bool) -> None:
        super().__init__(ruleset)
        self._rule, self._misere = ruleset, misere
        self._box: GrowingBox | None = None
        # Whether the box has agreed with the rule since it last ran.
        self._is_checked = False
        self._outline: tuple[Position, Shape | None, Outline | None] | None = None
        self.has_answered, self.complaint = False, ""

    def __reduce__(self) -> tuple[Any, ...]:
        return _afresh, (self._rule, self._misere)

    def explain(self) -> str:
        return "The compiled sweep (LLVM), over the box of the positions that play reaches."

    def applies(self, part: Position, *, needs_value: bool) -> bool:
        return not self.complaint and numbers_of(part) is not None

    def outline(self, root: Position, shape: Shape | None = None) -> Outline | None:
        """Of play from the root, and from all over the box of this shape."""
        if self._outline is None or self._outline[:2] != (root, shape):
            cells = map(self.ruleset.cell, spread_cells(shape, _SAMPLED_CELLS)) if shape else ()
            starts = [root, *(cell for cell in cells if cell is not None)]
            self._outline = root, shape, outline_from(self.ruleset, starts)
        return self._outline[2]

    @property
    def largest_size(self) -> int:
        """How far a rising number may go, to judge by the rule's data and numbers."""
        return self._rule.largest_size()

    @property
    def is_empty(self) -> bool:
        return self._box is None

    def forget(self) -> None:
        self._box = None

    def at_hand(self, part: Position, *, needs_value: bool) -> int | None:
        return self._box.known(part) if self._box and self._is_checked else None

    def value(self, part: Position) -> int:
        if (found := self.at_hand(part, needs_value=True)) is not None:
            return found
        with self._running(part) as box:
            value = box.value(part)
            self._check(box, part)
        self._is_checked = True
        return value

    def table(self, shape: Shape) -> IntArray:
        require_table_memory(shape)
        numbers = tuple(side - 1 for side in shape)
        corner = numbers[0] if len(shape) == 1 and self.ruleset.takes_heaps else numbers
        with self._running(corner, shape) as box:
            box.fill(corner, shape)
            for cell in map(self.ruleset.cell, spread_cells(shape, _SAMPLED_CELLS)):
                self._check(box, cell, _CHECKED_OPTIONS // _SAMPLED_CELLS)
            self._box = None
            return box.take_values(shape)

    def losing(self, shape: Shape) -> IntArray:
        import numpy as np

        return np.argwhere(self.table(shape) == 0)

    @contextlib.contextmanager
    def _running(self, root: Position, shape: Shape | None = None) -> Iterator["GrowingBox"]:
        from sprague.engines.compiled.growing_box import GrowingBox
        from sprague.formulas.expressions import Unreadable
        from sprague.rules.llvm.program import Compiler

        self._is_checked = False
        try:
            if self._box is None:
                if (outline := self.outline(root, shape)) is None:
                    raise Unsuited("a position is not a fixed number of integers")
                compiler = Compiler(self._rule.source(), self._rule.hook)
                self._box = GrowingBox(compiler, root, outline, misere=self._misere)
            yield self._box
        except (Unreadable, Unsuited) as error:
            self._box, self.complaint = None, f"The compiled sweep gave up: {error}."
            raise Unsuited(str(error)) from None
        self.has_answered = True

    def _check(self, box: "GrowingBox", root: Position, most: int = _CHECKED_OPTIONS) -> None:
        from sprague.engines.compiled.kernel import canonical_parts

        part, choose = root, random.Random(0).choice
        for _ in range(_CHECKED_POSITIONS * (root is not None)):
            try:
                listed = list(itertools.islice(self.ruleset.options(part), most + 1))
            except RuleError:
                raise _disagreement(part) from None
            options = [canonical_parts(self.ruleset, option) for option in listed]
            values = [[box.known(piece) for piece in option] for option in options]
            if any(None in own for own in values):
                raise _disagreement(part)
            reached = {nim_sum(filter(None, own)) for own in values}
            expected = mex(reached) if options or not self._misere else 1
            most -= len(options)
            if box.known(part) in reached or (most >= 0 and box.known(part) != expected):
                raise _disagreement(part)
            if most < 0:
                return
            part = choose([piece for option in options for piece in option] or [root])


def _disagreement(part: Position) -> Unsuited:
    return Unsuited(f"the options at {short_text(part)} are not what was read")


def _afresh(ruleset: PythonRule, misere: bool) -> DataSweep:
    return DataSweep(ruleset, misere=misere)
