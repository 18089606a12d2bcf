"""Chomp: take a square with all to its right and below, but never the poisoned corner.

A position is its rows' lengths. Play reaches every position that fits inside, and none falls into
independent parts, so pruning saves little and a sweep is faster: the positions are numbered in
lexicographic order, which puts each after its options, and a value takes two bytes. A number is a
sum over the rows, so each move of a column costs one subtraction. Who wins comes from
chomp_sieve.py, which reaches much further.

Some positions need no sweep. A hook is Nim on its two arms. Two rows lose exactly when the first
is one longer. A rectangle wins, because any good reply to taking its last square could have been
played at once; a square wins by leaving a hook with equal arms. Source: Gale, "A curious
Nim-type game" (1974).
"""

import contextlib
import itertools
from collections.abc import Iterator

from sprague._native import chomp_values
from sprague.catalogue.boards.chomp_numbering import Numbering, fits_inside
from sprague.catalogue.boards.chomp_rules import bitten, transposed
from sprague.catalogue.boards.chomp_sieve import Sieve
from sprague.core import allowances
from sprague.core.answers import Basis, Justification
from sprague.core.digits import rounded
from sprague.core.engine import Engine
from sprague.core.errors import LimitError
from sprague.core.limits import Pulse, fits_memory, require_memory, require_time
from sprague.core.positions import IntArray, Piles, Shape
from sprague.core.ruleset import Ruleset
from sprague.engines.tabulator import new_cells, seconds_for

_MOST_SQUARES = 2**16 - 2


def _is_hook(rows: Piles) -> bool:
    return rows[1:2] in ((), (1,))


class _Sweep:
    def __init__(self, rows: Piles) -> None:
        if sum(rows) > _MOST_SQUARES:
            raise LimitError(f"Chomp's values are computed on up to {_MOST_SQUARES:,} squares")
        self._numbering = Numbering(rows)
        self.count = self._numbering.count
        self.seconds = seconds_for(self.count * sum(rows), 0.6)
        self._values: memoryview | None = None

    def covers(self, rows: Piles) -> bool:
        return fits_inside(rows, self._numbering.rows)

    def value(self, rows: Piles) -> int:
        if self._values is None:
            what = f"Chomp on {rounded(self.count)} positions"
            require_memory(2 * self.count, what)
            require_time(self.seconds, what)
            values = new_cells(self.count // 2 + 1).cast("B").cast("H")[: self.count]
            chomp_values(self._numbering.offsets, values, Pulse(what))
            self._values = values
        return self._values[self._numbering.index(rows)]


class Chomp(Engine):
    def __init__(self, ruleset: Ruleset) -> None:
        super().__init__(ruleset)
        self._sweep, self._sieve = _Sweep((1,)), Sieve((1,))

    def explain(self) -> str:
        return (
            "A sweep (C++) of all the positions that fit inside, numbered without gaps. A sieve "
            "finds the losing ones without their values."
        )

    def _sieved(self, rows: Piles) -> Piles:
        """The position as the sieve has it. A new sieve gets the way up with the fewest tails."""
        if self._sieve.covers(rows):
            return rows
        turned = transposed(rows) if rows[0] <= _MOST_SQUARES else rows
        if not self._sieve.covers(turned):
            self._sieve = Sieve(max(rows, turned))
        return turned if self._sieve.covers(turned) else rows

    def _sweep_for(self, rows: Piles) -> _Sweep:
        return self._sweep if self._sweep.covers(rows) else _Sweep(rows)

    def value(self, part: Piles) -> int:
        if _is_hook(part):
            return (part[0] - 1) ^ (len(part) - 1)
        if self._verdict(part) is False:
            return 0
        sweep = self._sweep_for(part)
        value, self._sweep = sweep.value(part), sweep
        return value

    def _verdict(self, rows: Piles) -> bool | None:
        """Whether the mover wins, if a theorem says."""
        if _is_hook(rows):
            return rows[0] != len(rows)
        if rows[0] == 2:
            rows = transposed(rows)
        if len(rows) == 2:
            return rows[0] != rows[1] + 1
        return rows[0] == rows[-1] or None

    def loses(self, part: Piles) -> bool:
        wins = self._verdict(part)
        if wins is not None:
            return not wins
        rows = self._sieved(part)
        return self._sieve.loses(rows)

    def cheap_value(self, part: Piles) -> int | None:
        if _is_hook(part):
            return self.value(part)
        if self.loses(part):
            return 0
        with contextlib.suppress(LimitError):
            sweep = self._sweep_for(part)
            if sweep is self._sweep or (
                sweep.seconds < allowances.OWN_EXTRA_VALUE and fits_memory(2 * sweep.count)
            ):
                return self.value(part)
        return None

    def justification(self, part: Piles) -> Justification:
        if self._verdict(part) is None:
            return super().justification(part)
        if _is_hook(part):
            reason = f"A hook is Nim on its arms, of {part[0] - 1} and {len(part) - 1}."
        elif 2 in (len(part), part[0]):
            reason = "Two rows or columns lose exactly when the first is one longer."
        else:
            reason = (
                "A rectangle wins: any good reply to taking the last square can be played at once."
            )
        return Justification(Basis.PROVED, reason)

    def options_worth(self, part: Piles, value: int) -> Iterator[Piles]:
        """A square's move to a hook comes first."""
        width, height = part[0], len(part)
        if _is_hook(part):
            if (arm := value ^ (height - 1)) < width - 1:
                yield bitten(part, 0, arm + 1)
            if (arm := value ^ (width - 1)) < height - 1:
                yield part[: arm + 1]
            return
        if not value and height == 2:
            if width != part[1] + 1:
                yield (part[1] + 1, part[1]) if width > part[1] else (width, width - 1)
            return
        first = bitten(part, 1, 1) if not value and width == height else None
        if first:
            yield first
        if value:
            self._sweep = self._sweep_for(part)
        elif width > 2:
            self._sieved(part)
        for option in self.ruleset.options(part):
            if option != first and self.has_value(option, value):
                yield option

    def table(self, shape: Shape) -> IntArray:
        if rows := _largest_in(shape):
            self._sweep = self._sweep_for(rows)
        return super().table(shape)

    def losing(self, shape: Shape) -> IntArray:
        rows = _largest_in(shape)
        return Sieve(rows).losing(len(shape)) if rows and 0 not in shape else super().losing(shape)


def _largest_in(shape: Shape) -> Piles:
    return tuple(side - 1 for side in itertools.accumulate(shape, min) if side > 1)
