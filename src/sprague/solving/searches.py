"""A search as an attempt in the race, with the estimates that give its price."""

import contextlib
import functools
import itertools
import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar

from sprague.core import allowances
from sprague.core.budgets import budgeted
from sprague.core.engine import Engine, Unsuited
from sprague.core.errors import Limit, LimitError, RuleError
from sprague.core.limits import MOST_OPTIONS_AT_ONCE, current_limits, fits_memory, within_time
from sprague.core.play import Play
from sprague.core.positions import Position, Shape, Sum, parts_of, short_text, size_of
from sprague.core.refusals import Refusals
from sprague.core.ruleset import Ruleset
from sprague.core.work import Budget, spend
from sprague.engines.search_budget import price_of_a_move, with_room
from sprague.solving.race import Attempt
from sprague.solving.sizes import has_only_labels, is_vast

if TYPE_CHECKING:
    from sprague.engines.compiled.data_sweep import DataSweep
    from sprague.engines.outlook import Outlook

_Answer = TypeVar("_Answer")

PLAIN, COMPILED, SWEPT = "the search", "the compiled search", "the compiled sweep"
_LARGER_BOX = _STEPS_OF_A_CELL = 4
_BYTES_PER_OPTION = 40
_OPTIONS_COUNTED = 500
_OPTIONS_FOLLOWED = 8
_ASTRONOMICAL = 10**100
# The estimate of what play reaches is rough, so this allows for several times too many positions.
_MOST_COMPILED_PER_BYTE = 1 / 8
# A sum that must be searched whole has no more.
_MOST_PARTS = 60


class Search:
    """The searches from one position, or over the box `shape` that has it as its far corner."""

    def __init__(self, ruleset: Ruleset, root: Position, shape: Shape | None = None) -> None:
        # A corner is given as numbers, which may stand for a set of heads or for a board.
        corner = None if shape is None else ruleset.cell(tuple(max(side - 1, 0) for side in shape))
        self._ruleset, self._root, self._shape = ruleset, root if corner is None else corner, shape

    def plain(self, search: Engine | Play, ask: Callable[[], _Answer]) -> Attempt[_Answer]:
        was_empty = search.is_empty

        def run() -> _Answer:
            self._require_few_options()
            with self._ruleset.running():
                return with_room(search, ask, was_empty=was_empty)

        may_be_lucky = self._shape is None and not self._is_greedy
        may_be_interrupted = self._ruleset.may_be_interrupted
        return Attempt(
            PLAIN,
            run,
            price=lambda: math.inf if self._is_greedy else self.price,
            forecast=lambda: self._forecast(is_compiled=False),
            long_shot=allowances.LONG_SHOT * may_be_lucky,
            opens=may_be_lucky,
            is_counted=True,
            is_open_ended=self._shape is None,
            overrun=allowances.RULE_OVERRUN if may_be_interrupted else allowances.QUESTION,
        )

    def compiled(
        self, search: Engine, ask: Callable[[], _Answer], *, is_ready: bool
    ) -> Attempt[_Answer]:
        """The system is not made to refuse it memory, which LLVM would not survive."""
        return Attempt(
            COMPILED,
            functools.partial(with_room, search, ask, was_empty=search.is_empty),
            price=lambda: self.price / allowances.SPEED_UP_WHEN_COMPILED,
            forecast=lambda: self._forecast(is_compiled=True),
            least_turn=allowances.FIRST_ROUND if is_ready else allowances.LEAST_COMPILED_TURN,
            long_shot=allowances.COMPILED_LONG_SHOT * (self._shape is None),
            opens=is_ready,
            is_counted=True,
            is_open_ended=self._shape is None,
            supersedes=PLAIN,
        )

    def swept(
        self, sweep: "DataSweep", ask: Callable[[], _Answer], *, has_tables: bool
    ) -> Iterator[Attempt[_Answer]]:
        """Where other engines fill the root's own box, this is only for play that leaves it far."""
        with self._ruleset.running():
            outline = None if self._is_greedy else sweep.outline(self._root, self._shape)
        if outline is None or not fits_memory(own_cells := outline.cells(0)):
            return
        cells = own_cells if self._shape else outline.cells(sweep.largest_size)
        if has_tables and cells <= _LARGER_BOX * own_cells:
            return
        steps = min(cells, current_limits().memory) * (
            _STEPS_OF_A_CELL + max(self.root_moves, outline.most_options) / 2
        )
        seconds = allowances.COMPILATION + steps * allowances.SWEPT_STEP
        is_long = steps * allowances.MOVE > allowances.LONG_FOR_A_PLAIN_SEARCH
        price = seconds * allowances.EARLY_SWEEP if is_long or not sweep.is_empty else seconds
        yield Attempt(
            SWEPT,
            ask,
            price=lambda: price if within_time(seconds) else math.inf,
            forecast=lambda: seconds,
            least_turn=allowances.OVER_ESTIMATE * seconds,
            is_counted=True,
            is_open_ended=False,
        )

    def smallest_first(self, search: Engine, ask: Callable[[], _Answer]) -> Attempt[_Answer]:
        """One short try. Small options are quick to settle, and one that loses is enough."""

        def run() -> _Answer:
            budget = Budget(allowances.SMALLEST_FIRST, is_counted=True)
            with Refusals(), budgeted(budget), self._ruleset.running(), search.smallest_first():
                return ask()
            raise Unsuited

        return Attempt("small options first", run, plans_itself=True, defers=True)

    @property
    def is_a_long_shot(self) -> bool:
        """Whether only luck could end it, and it is safe to try for that."""
        is_safe = not self._is_greedy and self._ruleset.may_be_interrupted
        return self.price > allowances.QUESTION and is_safe

    @property
    def fits_when_compiled(self) -> bool:
        return self._positions <= _MOST_COMPILED_PER_BYTE * current_limits().memory

    @functools.cached_property
    def price(self) -> float:
        """Of the plain search, if it visits all that play reaches. It is 0 if nobody knows."""
        if self._positions in (0, math.inf):
            return self._positions
        # A usual position is taken to have half as many moves as the root.
        moves = self.root_moves / 2 * price_of_a_move(self._root)
        return self._positions * (moves + allowances.POSITION)

    @property
    def root_moves(self) -> float:
        """Where they are too many to count, they are taken to be as many as the tokens."""
        if self._root_options < _OPTIONS_COUNTED:
            return self._root_options
        return max(_OPTIONS_COUNTED, min(size_of(self._root), _ASTRONOMICAL))

    @functools.cached_property
    def _positions(self) -> float:
        from sprague.engines.reach import sizes_reached

        if self._shape is not None:
            return min(math.prod(self._shape), _ASTRONOMICAL)
        if len(parts_of(self._root)) > _MOST_PARTS:
            return math.inf
        if any(map(is_vast, parts_of(self._root)[:1])):
            return 0 if self._is_narrow else math.inf
        if (piles := self._ruleset.piles_of(self._root)) is None:
            return 0
        if self._root_options == _OPTIONS_COUNTED:
            # Short plays see only the first options, and the others may move any pile.
            return min(math.prod(abs(pile) + 1 for pile in piles), _ASTRONOMICAL)
        with Refusals(), budgeted(allowances.PROBE), self._ruleset.running():
            return min(math.prod(sizes_reached(self._ruleset, self._root)), _ASTRONOMICAL)
        return math.inf

    @functools.cached_property
    def _is_narrow(self) -> bool:
        """Whether play seems to reach few positions, vast as they are.

        That is so if large numbers are only labels, or if the options of the root's options are
        mostly the same few, as in one heap.
        """
        if type(self._root) is Sum or self._is_greedy:
            return False
        unfinished = contextlib.suppress(RuleError)  # The search will meet the fault, if it must.
        with unfinished, Refusals(), budgeted(allowances.FIRST_OPTIONS), self._ruleset.running():
            first = self._first_options(self._root)
            if not 1 < len(first) < _OPTIONS_COUNTED:
                return False
            if has_only_labels(self._root, first):
                return True
            followed = first[:: 1 + len(first) // _OPTIONS_FOLLOWED]
            parts = (part for option in followed for part in parts_of(option))
            second = [option for part in parts for option in self._first_options(part)]
            return 2 * len(set(second).difference(first)) < len(second)
        return False

    def _first_options(self, part: Position) -> list[Position]:
        options = []
        for option in itertools.islice(self._ruleset.value_options(part), _OPTIONS_COUNTED):
            spend()
            options.append(option)
        return options

    @functools.cached_property
    def _root_options(self) -> int:
        """Their number, or `_OPTIONS_COUNTED` if they are more or come slowly."""
        try:
            with Refusals(), budgeted(allowances.PROBE), self._ruleset.running():
                if not self._is_greedy:
                    options = self._ruleset.value_options(self._root)
                    return sum(1 for _ in itertools.islice(options, _OPTIONS_COUNTED))
        except RuleError:
            return 0  # The search will meet the fault, if it must.
        return _OPTIONS_COUNTED

    def _forecast(self, *, is_compiled: bool) -> float:
        from sprague.engines.outlook import MOST_PILES_BY_SIZES

        speed_up = allowances.SPEED_UP_WHEN_COMPILED if is_compiled else 1
        piles = self._ruleset.piles_of(self._root)
        is_known = piles is not None and len(piles) <= MOST_PILES_BY_SIZES
        if self._shape is not None or (is_known and self.price / speed_up > allowances.UNASKED):
            return self.price / speed_up
        if self._is_greedy or (is_vast(self._root) and not self._is_narrow):
            return math.inf
        return (self._outlook.compiled() if is_compiled else self._outlook).expected_seconds

    @functools.cached_property
    def _outlook(self) -> "Outlook":
        from sprague.engines.outlook import outlook_from

        with self._ruleset.running():
            return outlook_from(self._ruleset, self._root)

    @functools.cached_property
    def _is_greedy(self) -> bool:
        """Whether the rule builds a long list of options, during which it cannot be stopped."""
        return self._builds_more_than(MOST_OPTIONS_AT_ONCE)

    def _builds_more_than(self, most: int) -> bool:
        runs_the_rule = self._ruleset.value_options == self._ruleset.options
        return runs_the_rule and self._ruleset.builds_more_than(self._root, most)

    def _require_few_options(self) -> None:
        most = current_limits().memory // _BYTES_PER_OPTION
        if (self._is_greedy or most < MOST_OPTIONS_AT_ONCE) and self._builds_more_than(most):
            raise LimitError(
                f"at {short_text(self._root)} the rule collects more options than fit the memory "
                "budget; let it yield them one by one",
                limit=Limit.MEMORY,
            )
