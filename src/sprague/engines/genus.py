"""Misère Grundy values, and what they say of sums. Source: Winning Ways, chapter 13.

The misère value is the mex of the options' misère values, but 1 where there is no option. It is 0
exactly for a losing position. It does not add by XOR, except among tame games.
"""

from typing import NamedTuple

from sprague.core.game import Game, require_game
from sprague.core.limits import paced
from sprague.core.nim_sums import mex
from sprague.core.positions import Position
from sprague.core.questions import question
from sprague.engines.misere.forms import MisereForm, form_in


class Genus(NamedTuple):
    """A position's Grundy value, and its misère values with 0, 1, 2, ... heaps of 2 added.

    After the ``exponents`` given, the last two alternate. ``str`` gives Winning Ways' notation.

    >>> import sprague as sg
    >>> print(sg.genus(sg.load("kayles"), 5))
    4^146
    """

    grundy: int
    exponents: tuple[int, ...]

    def exponent(self, twos: int) -> int:
        """The misère value with this many heaps of 2 added.

        >>> [Genus(0, (1, 2, 0)).exponent(twos) for twos in range(6)]
        [1, 2, 0, 2, 0, 2]
        """
        last = len(self.exponents) - 1
        return self.exponents[twos if twos <= last else last - (twos - last) % 2]

    def __str__(self) -> str:
        digits = (str(e) if e < 10 else f"({e})" for e in self.exponents)
        return f"{self.grundy}^{''.join(digits)}"


def _from_options(options: list[Genus]) -> Genus:
    """A heap of 2 moves to 0 or 1, and adding a heap of 1 flips a misère value's lowest bit."""
    known = max((len(option.exponents) for option in options), default=0)
    exponents = [mex(option.exponents[0] for option in options) if options else 1]
    while len(exponents) < max(known, 2) + 1 or exponents[-1] != exponents[-3]:
        own = [option.exponent(len(exponents)) for option in options]
        exponents.append(mex([exponents[-1], exponents[-1] ^ 1, *own]))
    while len(exponents) > 2 and exponents[-1] == exponents[-3]:
        exponents.pop()
    return Genus(mex(option.grundy for option in options), tuple(exponents))


@question
def genus(game: Game, position: Position) -> Genus:
    """The genus of a position, whether the game was made for normal or for misère play.

    Under misère play the mover loses exactly when the first exponent is 0. Equal games have one
    genus, so the cost is about that of `misere_form`. Source: Berlekamp, Conway and Guy, Winning
    Ways, chapter 13.

    >>> import sprague as sg
    >>> [str(sg.genus(sg.load("kayles"), heap)) for heap in range(6)]
    ['0^120', '1^031', '2^20', '3^31', '1^031', '4^146']
    """
    root = form_in(require_game(game), position, "genus")
    forms = [root]
    found = {root}
    for form in paced(forms, "the genus"):  # The list grows as the loop runs.
        forms += form.options - found
        found |= form.options
    genera: dict[MisereForm, Genus] = {}
    for form in paced(sorted(forms, key=lambda form: form.birthday), "the genus"):
        genera[form] = _from_options(list({genera[option] for option in form.options}))
    return genera[root]
