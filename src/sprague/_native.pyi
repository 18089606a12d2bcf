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

class Dfa:
    def __init__(
        self, letters: int, next: _Vector, accepts: _Vector, report: _Report, /
    ) -> None: ...
    @property
    def accepts(self) -> list[int]: ...
    def __len__(self) -> int: ...
    def transitions(self) -> bytes: ...
    def complement(self) -> Dfa: ...
    def product(
        self,
        other: Dfa,
        base: int,
        count: int,
        own: _Vector,
        others: _Vector,
        is_union: bool,
        most: int,
        report: _Report,
        /,
    ) -> Dfa | None: ...
    def project(
        self, base: int, count: int, kept: _Vector, most: int, report: _Report, /
    ) -> Dfa | None: ...

class Octal:
    def __init__(
        self, to_none: _Vector, to_one: _Vector, to_two: _Vector, to_unequal: _Vector, /
    ) -> None: ...
    def extend(
        self, values: memoryview, given: int, stop: int, threads: int, report: _Report, /
    ) -> None: ...
    @property
    def known(self) -> int: ...
    @property
    def largest(self) -> int: ...
    @property
    def last_rare(self) -> int: ...

def split_values(
    kinds: Sequence[tuple[int, bool, str, Sequence[bool]]],
    added: int,
    values: memoryview,
    most_value: int,
    report: _Report,
    /,
) -> bool: ...
def proved_period(
    values: memoryview, parts: int, least: int, slack: int, report: _Report, /
) -> tuple[int, int]: ...
