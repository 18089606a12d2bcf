"""Integers to and from decimal text, at any length.

`str` and `int` refuse more than 4,300 digits, and a library should not lift that limit for
the whole process.
"""

import math

_SAFE_DIGITS = 600  # Python's own limit cannot be set below 640
_SAFE = 10**_SAFE_DIGITS


def decimal(number: int) -> str:
    if -_SAFE < number < _SAFE:
        return str(number)
    from decimal import Decimal

    return f"{Decimal(number):f}"


def from_decimal(digits: str) -> int:
    if len(digits) <= _SAFE_DIGITS:
        return int(digits)
    half = len(digits) // 2
    high: int = from_decimal(digits[:-half]) * 10**half
    return high + from_decimal(digits[-half:])


def brief(number: int) -> str:
    """The number itself if it is short, else its magnitude."""
    return str(number) if abs(number) < 10**24 else rounded(number)


def rounded(number: int) -> str:
    """An estimate for a message: 12,345 or 1.2e9."""
    if abs(number) < 10**7:
        return f"{number:,}"
    exponent, fraction = divmod(math.log10(abs(number)) + 1e-9, 1)
    mantissa = math.floor(10**fraction * 10) / 10
    return f"{'-' * (number < 0)}{mantissa:g}e{exponent:.0f}"


def places_in(mask: int) -> list[int]:
    """The places of its binary ones, the lowest first."""
    places = []
    while mask:
        places.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return places
