"""What several methods need of Grundy values: the mex, and which of them cancel."""

from collections.abc import Iterable


def mex(values: Iterable[int | None]) -> int:
    reached, least = set(values), 0
    while least in reached:
        least += 1
    return least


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
