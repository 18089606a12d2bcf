from collections.abc import Callable, Sequence
from typing import TypeAlias

_Report: TypeAlias = Callable[[float], None]
_Vector: TypeAlias = Sequence[int]

class QuotientValues:
    def __init__(self, board: int, threads: int, report: _Report, /) -> None: ...
    def value(self, p: int, /) -> int: ...
    def prefix(self, p: int, k: int, /) -> int: ...
    def count_lengths(self, p: int, target: int, /) -> int: ...
    def lengths(self, p: int, target: int, after: int, most: int, /) -> list[tuple[int, int]]: ...

def line_values(
    sides: _Vector,
    rays: Sequence[_Vector],
    leaps: Sequence[_Vector],
    symmetric: bool,
    table: memoryview,
    report: _Report,
    /,
) -> None: ...
def line_outcomes(
    sides: _Vector, rays: Sequence[_Vector], leaps: Sequence[_Vector], most: int, report: _Report, /
) -> bytes: ...
def range_mex(
    lows: memoryview, stops: memoryview, values: memoryview, report: _Report, /
) -> None: ...
def subtraction(
    amounts: memoryview, values: memoryview, most_sets: int, report: _Report, /
) -> None: ...
