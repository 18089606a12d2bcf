"""What the planner can be asked: about one part, about very many, or about a whole box."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from sprague.core import allowances
from sprague.core.columns import LEAST_FOR_MOVES, box_around_all
from sprague.core.engine import FREE, Cost, Engine
from sprague.core.limits import Pulse
from sprague.core.positions import (
    OTHER,
    IntArray,
    Kind,
    Position,
    Shape,
    as_piles,
    kind_of,
    short_text,
    size_of,
)
from sprague.core.ruleset import Ruleset
from sprague.solving.race import Attempt
from sprague.solving.searches import Search
from sprague.solving.sizes import MOST_PILES_OF_A_LAW

Answer = TypeVar("Answer")
_Each = TypeVar("_Each")

ONE_BY_ONE = "asking one by one"
_STEPS_AN_OPTION = 3
_MOST_CELLS_OF_A_SMALL_PART = 10**6


class Job(ABC, Generic[Answer]):
    """`part` is the hardest one that it is about, by which the methods are chosen."""

    # Whether the searches and the tables are asked. If not, they serve `piecemeal`.
    takes_searches = takes_tables = True
    # Whether a search may finish long before it has visited all that play reaches.
    may_be_lucky = True
    # The box that a table must cover, if that is more than the part's own.
    shape: Shape | None = None

    def __init__(self, part: Position, needs_value: bool) -> None:
        self.part, self.needs_value = part, needs_value
        self.kind: Kind = kind_of(part)

    @abstractmethod
    def ask(self, engine: Engine) -> Answer: ...

    def subject(self) -> str:
        return short_text(self.part)

    @property
    def is_small(self) -> bool:
        piles = as_piles(self.part) if self.kind != OTHER else None
        if piles is None or len(piles) > MOST_PILES_OF_A_LAW:
            return False
        return math.prod(pile + 1 for pile in piles) <= _MOST_CELLS_OF_A_SMALL_PART

    def suits(self, engine: Engine) -> bool:
        return engine.applies(self.part, needs_value=self.needs_value)

    def suits_law(self, law: Engine) -> bool:
        """A law of the losing positions also has the value of a part that loses."""
        return law.applies(self.part, needs_value=False)

    def cost(self, engine: Engine) -> Cost:
        """What a family's own engine would take."""
        return engine.cost(self.part, needs_value=self.needs_value)

    def is_at_hand(self, engine: Engine) -> bool:
        return False

    def work_by_law(self) -> float:
        """What it takes to answer from a law, once that is found."""
        return 0

    def work_on_a_table(self, search: Search) -> float:
        """What it takes to answer from a table, once that is filled."""
        return 0

    def piecemeal(self) -> Attempt[Answer] | None:
        """A way to answer by smaller questions to the planner."""
        return None


class Value(Job[int]):
    """Without `needs_value`, the answer is 0 for a losing part and 1 for any other."""

    def ask(self, engine: Engine) -> int:
        return engine.value(self.part) if self.needs_value else int(not engine.loses(self.part))

    def is_at_hand(self, engine: Engine) -> bool:
        return engine.at_hand(self.part, needs_value=self.needs_value) is not None


class HasValue(Job[bool]):
    """A search can tell this without finding the whole value."""

    def __init__(self, part: Position, value: int) -> None:
        super().__init__(part, True)
        self._value = value

    def ask(self, engine: Engine) -> bool:
        return engine.has_value(self.part, self._value)


class Table(Job[IntArray]):
    """The values over a box, or its losing positions."""

    may_be_lucky = False
    shape: Shape

    def __init__(self, ruleset: Ruleset, shape: Shape, needs_value: bool) -> None:
        corner = tuple(max(side - 1, 0) for side in shape)
        is_heap = len(shape) == 1 and ruleset.takes_heaps
        super().__init__(corner[0] if is_heap else corner, needs_value)
        self.shape, self._ruleset = shape, ruleset

    def ask(self, engine: Engine) -> IntArray:
        return engine.table(self.shape) if self.needs_value else engine.losing(self.shape)

    def subject(self) -> str:
        return f"a table up to {short_text(self.part)}"

    def suits(self, engine: Engine) -> bool:
        return engine.tabulates(self.shape, needs_value=self.needs_value)

    def suits_law(self, law: Engine) -> bool:
        return (law.gives_values or not self.needs_value) and super().suits_law(law)

    def cost(self, engine: Engine) -> Cost:
        corner = self._ruleset.cell(tuple(max(side - 1, 0) for side in self.shape))
        return FREE if corner is None else engine.cost(corner, needs_value=self.needs_value)

    def work_by_law(self) -> float:
        return min(math.prod(self.shape), 10**30) * allowances.CELL_BY_LAW


class Each(Job[list[_Each]]):
    """One answer for each of many parts of one kind, from `together` or by `alone` for an index."""

    takes_searches = False

    def __init__(
        self,
        parts: Sequence[Position],
        needs_value: bool,
        together: Callable[[Engine], list[_Each]],
        alone: Callable[[int], _Each],
        *,
        is_of_moves: bool,
    ) -> None:
        are_heaps = type(parts[0]) is int
        super().__init__(max(parts, key=None if are_heaps else sum), needs_value)
        self.shape = box_around_all(parts)
        self._parts, self._together, self._alone = parts, together, alone
        self._is_of_moves = is_of_moves
        self._found: dict[int, _Each] = {}
        self._waiting: list[int] | None = None

    def ask(self, engine: Engine) -> list[_Each]:
        return self._together(engine)

    def subject(self) -> str:
        if len(self._parts) == 1:
            return super().subject()
        return f"{len(self._parts):,} parts up to {short_text(self.part)}"

    @property
    def is_small(self) -> bool:
        return len(self._parts) < LEAST_FOR_MOVES and super().is_small

    def suits(self, engine: Engine) -> bool:
        return engine.applies_to_all(self._parts, needs_value=self.needs_value)

    def suits_law(self, law: Engine) -> bool:
        return (law.gives_values or not self.needs_value) and self.suits(law)

    def work_on_a_table(self, search: Search) -> float:
        options = search.root_moves if self._is_of_moves else 0
        each = allowances.ARRAY_STEP + len(self._parts) * allowances.ARRAY_ROW
        return options * _STEPS_AN_OPTION * each

    def work_one_by_one(self, search: Search) -> float:
        options = search.root_moves if self._is_of_moves else 0
        return len(self._parts) * (allowances.INQUIRY + options * allowances.TRIED_OPTION / 2)

    def piecemeal(self) -> Attempt[list[_Each]]:
        return Attempt(
            ONE_BY_ONE,
            self._one_by_one,
            long_shot=allowances.LONG_SHOT,
            opens=len(self._parts) * allowances.INQUIRY < allowances.FIRST_ROUND,
            is_counted=True,
        )

    def _one_by_one(self) -> list[_Each]:
        """The largest go first, as their tables and searches serve the rest."""
        parts, pulse = self._parts, Pulse("going through the parts")
        if self._waiting is None:
            self._waiting = sorted(range(len(parts)), key=lambda index: size_of(parts[index]))
        while self._waiting:
            pulse(len(self._found) / len(parts))
            self._found[self._waiting[-1]] = self._alone(self._waiting[-1])
            self._waiting.pop()
        return [self._found[index] for index in range(len(parts))]
