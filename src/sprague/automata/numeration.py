"""Ways to write whole numbers, most significant digit first."""

from typing import NamedTuple


class Numeration(NamedTuple):
    """Base k; or, if `is_ostrowski`, the system in which k-Wythoff's game is simple.

    Its places are 1, k + 1, and then k times the last plus the one before. Digits go up to k,
    and a k is followed by a 0. For k = 1 that is Zeckendorf's system.
    """

    k: int
    is_ostrowski: bool = False

    @property
    def digit_count(self) -> int:
        return self.k + self.is_ostrowski

    @property
    def name(self) -> str:
        if not self.is_ostrowski:
            return f"base {self.k}"
        return (
            "Zeckendorf numeration" if self.k == 1 else f"Ostrowski numeration for {self.k}-Wythoff"
        )

    def places(self, count: int) -> list[int]:
        """The lowest `count`, rising."""
        found, before, place = [], 1, 1
        for _ in range(count):
            found.append(place)
            before, place = place, self.k * place + before * self.is_ostrowski
        return found

    def digits(self, number: int) -> list[int]:
        """Without leading zeros, so none for 0."""
        if self == BINARY:
            return [int(bit) for bit in f"{number:b}".lstrip("0")]
        found: list[int] = []
        for place in reversed(self.places(3 * number.bit_length() // 2 + 1)):
            digit, number = divmod(number, place)
            if digit or found:
                found.append(digit)
        return found

    def value(self, digits: list[int]) -> int:
        high = low = 0
        for digit in digits:
            high, low = self.shifted(high, low, digit)
        return high + low

    def shifted(self, high: int, low: int, digit: int) -> tuple[int, int]:
        """One more digit, for a number held as high * place(m) + low * place(m - 1).

        m is the number of digits to come, and place(-1) is 1.
        """
        return self.k * high + low + digit, high * self.is_ostrowski


BINARY = Numeration(2)
ZECKENDORF = Numeration(1, is_ostrowski=True)
