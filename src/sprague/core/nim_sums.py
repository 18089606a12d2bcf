"""What several methods need of Grundy values: the mex, which of them cancel, and a transform."""

import functools
import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray


def mex(values: Iterable[int | None]) -> int:
    reached, least = set(values), 0
    while least in reached:
        least += 1
    return least


def nim_sum(values: Iterable[int]) -> int:
    return functools.reduce(operator.xor, values, 0)


def eliminate(numbers: Iterable[int]) -> tuple[dict[int, int], list[int]]:
    """A basis; and for each number that earlier ones span, the set of indices with the XOR 0."""
    basis: dict[int, int] = {}
    made_of: dict[int, int] = {}
    free = []
    for index, number in enumerate(numbers):
        used = 1 << index
        while (length := number.bit_length()) in basis:
            number, used = number ^ basis[length], used ^ made_of[length]
        if number:
            basis[length], made_of[length] = number, used
        else:
            free.append(used)
    return basis, free


def walsh_hadamard(counts: "NDArray[Any]") -> "NDArray[Any]":
    """The Walsh-Hadamard transform of 2^b counts.

    Entry m adds the counts whose index has an even number of the bits of m, and subtracts the rest.
    """
    transform = counts.copy()
    for level in range(len(counts).bit_length() - 1):
        pairs = transform.reshape(-1, 2, 1 << level)
        pairs[:, 0], pairs[:, 1] = pairs[:, 0] + pairs[:, 1], pairs[:, 0] - pairs[:, 1]
    return transform
