"""Very many positions at once, as one NumPy array for each pile."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from sprague.core.positions import OTHER, IntArray, Kind, Position, Shape, kind_of

Columns: TypeAlias = "Sequence[IntArray]"

# Fewer positions are not worth loading NumPy for.
LEAST_FOR_ARRAYS = 2000
# A move takes far longer to find alone than a value does.
LEAST_FOR_MOVES = 16
# Sums of a few piles then still fit in 64 bits.
LARGEST_PILE = 2**60


def common_kind(parts: Sequence[Position]) -> Kind:
    """The arity that they all have, as `kind_of` gives it for one."""
    types = set(map(type, parts))
    if types == {int}:
        return None if min(parts) >= 0 else OTHER
    if types != {tuple} or len(set(map(len, parts))) > 1:
        return OTHER
    piles = itertools.chain.from_iterable
    are_piles = set(map(type, piles(parts))) == {int} and min(piles(parts)) >= 0
    return len(parts[0]) if are_piles else OTHER


def rows_by_kind(parts: Sequence[Position]) -> dict[Kind, list[int]]:
    """The indices of the parts that have each kind."""
    if (kind := common_kind(parts)) != OTHER:
        return {kind: list(range(len(parts)))}
    rows: defaultdict[Kind, list[int]] = defaultdict(list)
    for row, part in enumerate(parts):
        rows[kind_of(part)].append(row)
    return rows


def box_around_all(parts: Sequence[Position]) -> Shape:
    """The least box that holds these piles, which have one arity."""
    columns = [parts] if type(parts[0]) is int else zip(*parts, strict=True)
    return tuple(max(column) + 1 for column in columns)


def columns_of(parts: Sequence[Position], least: int = LEAST_FOR_ARRAYS) -> "Columns | None":
    """None unless they are many, of one arity, and small enough."""
    if len(parts) < least or (kind := common_kind(parts)) == OTHER:
        return None
    import numpy as np

    piles = parts if kind is None else list(itertools.chain.from_iterable(parts))
    if max(piles) > LARGEST_PILE:
        return None
    return list(np.array(piles, np.int64).reshape(len(parts), -1).T)
