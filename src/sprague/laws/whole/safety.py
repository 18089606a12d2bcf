"""Whether the rule may be asked for the options of a huge position.

Some rules build a list of a billion items in one call, which nothing can interrupt. So the rule
is first asked about ever larger positions of the same form, and none may take long.
"""

import contextlib
import random
from collections.abc import Iterator

from sprague.core import allowances
from sprague.core.budgets import budgeted
from sprague.core.errors import LimitError
from sprague.core.game import Game
from sprague.core.limits import Pulse
from sprague.core.positions import Position
from sprague.laws.whole.forms import Form, Number
from sprague.laws.whole.small_search import SmallSearch

_OPTIONS = 8
_SHORT = 6
# Beyond these, a cost that grows has shown.
_LONGEST, _LARGEST = 300, 10**8


def _sizes(length: int, number: int) -> Iterator[tuple[int, int]]:
    """Small steps, so that none costs much more than the one before."""
    own = 2
    while (own := own * 2) < 2 * min(number, _LARGEST):
        yield min(length, _SHORT), own
    own = _SHORT
    while (own := own + 1 + own // 8) <= min(length, _LONGEST):
        yield own, max(min(number, _LARGEST), 1)


class Safety:
    def __init__(self, game: Game, form: Form) -> None:
        self._search, self._form = SmallSearch(game), form
        self._is_quick: dict[tuple[int, int], bool] = {}

    def allows(self, position: Position) -> bool:
        length, number = self._form.extent(position)
        return all(map(self._quick_at, _sizes(length, 1 << number.bit_length())))

    def _quick_at(self, size: tuple[int, int]) -> bool:
        if size not in self._is_quick:
            form, (length, top) = self._form, size
            position = top if isinstance(form, Number) else form.draw(random.Random(0), length, top)
            is_quick = False
            with contextlib.suppress(LimitError), budgeted(allowances.PROBE) as budget:
                self._search.options(position, _OPTIONS)
                is_quick = budget.used < allowances.QUICK_OPTIONS
            Pulse("checking the rule's cost")()
            self._is_quick[size] = is_quick
        return self._is_quick[size]
