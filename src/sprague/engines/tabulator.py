"""What a method that fills a whole box of piles must offer."""

import array
import bisect
import math
import mmap
import operator
import struct
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Literal

from sprague.core.boxes import CELL_BYTES
from sprague.core.columns import Columns
from sprague.core.engine import Cost
from sprague.core.positions import BoolArray, IntArray, Piles, Shape


class Grid:
    """Over a box, either every value, or the flat indices of the losing cells in rising order."""

    def __init__(self, shape: Shape, cells: memoryview, *, has_values: bool = True) -> None:
        self.shape, self.cells, self.has_values = shape, cells, has_values
        self._strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]

    def covers(self, piles: Piles) -> bool:
        return all(map(operator.lt, piles, self.shape))

    def value(self, piles: Piles) -> int:
        """Without values: 0 for a losing cell, else 1."""
        index = sum(map(operator.mul, piles, self._strides))
        if self.has_values:
            return self.cells[index]
        at = bisect.bisect_left(self.cells, index)
        return int(at == len(self.cells) or self.cells[at] != index)

    def corner(self, shape: Shape) -> IntArray:
        """A view of the values in a smaller box."""
        import numpy as np

        return np.asarray(self.cells).reshape(self.shape)[tuple(map(slice, shape))]

    def losses_at(self, columns: Columns) -> BoolArray:
        import numpy as np

        indices = np.ravel_multi_index(tuple(columns), self.shape)
        cells = np.asarray(self.cells)
        if self.has_values:
            losses: BoolArray = cells[indices] == 0
            return losses
        return np.searchsorted(cells, indices, "right") > np.searchsorted(cells, indices)

    def losing(self, shape: Shape) -> IntArray:
        import numpy as np

        if self.has_values:
            return np.argwhere(self.corner(shape) == 0)
        rows = np.column_stack(np.unravel_index(np.frombuffer(self.cells, np.int64), self.shape))
        return rows if shape == self.shape else rows[(rows < shape).all(axis=1)]


def new_cells(count: int, code: Literal["b", "h", "i", "q"] = "i") -> memoryview:
    """Zeroed room for values of 32 bits, or of another type of the module `struct`.

    Not from NumPy: a small question would wait for it to load, and the huge pages that it asks
    for can take several times longer to touch than the sieve takes to fill them.
    """
    try:
        pages = mmap.mmap(-1, max(count, 1) * struct.calcsize(code), access=mmap.ACCESS_COPY)
    except OSError:
        raise MemoryError from None
    return memoryview(pages).cast(code)[:count]


def cells_of(numbers: Iterable[int]) -> memoryview:
    return memoryview(array.array("i", numbers))


class Tabulator(ABC):
    name: str
    # Piles in any order have the same value.
    is_symmetric = False
    # `fill_losing` is cheaper than `fill`.
    sieves_outcomes = False

    @abstractmethod
    def explain(self) -> str: ...

    @abstractmethod
    def cost(self, shape: Shape) -> Cost: ...

    @abstractmethod
    def fill(self, shape: Shape) -> Grid:
        """The grid may cover more than `shape`, none of whose sides is 0."""

    def losing_cost(self, shape: Shape) -> Cost:
        return self.cost(shape)

    def fill_losing(self, shape: Shape) -> Grid:
        return self.fill(shape)


def table_bytes(shape: Shape) -> int:
    return math.prod(shape) * CELL_BYTES


def seconds_for(steps: int, nanoseconds_each: float) -> float:
    return min(steps, 10**200) * nanoseconds_each * 1e-9
