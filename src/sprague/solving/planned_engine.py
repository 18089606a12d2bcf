"""The planner as one engine, which makes a job of each question."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from sprague.core import allowances
from sprague.core.answers import Justification
from sprague.core.boxes import require_table_memory
from sprague.core.columns import common_kind, rows_by_kind
from sprague.core.engine import Engine
from sprague.core.errors import Limit, LimitError
from sprague.core.evidence import unrecorded
from sprague.core.play import Policy
from sprague.core.positions import (
    OTHER,
    IntArray,
    Position,
    Shape,
    Sum,
    as_piles,
    kind_of,
    size_of,
    with_flags_of,
)
from sprague.core.refusals import Refusals
from sprague.core.repeats import MOST_PARTS_BUILT, built, reduced
from sprague.solving.jobs import Each, HasValue, Table, Value
from sprague.solving.move_jobs import MoveCount, NextMove, Scan
from sprague.solving.planner import Planner
from sprague.solving.sizes import has_few_piles

_Each = TypeVar("_Each")

_FEW_PARTS = 32
# No box with more cells is cheap, so the rule need not be read to find that out.
_MOST_CHEAP_CELLS = 10**10
_CELLS_OF_SMALLER_BOXES = (_MOST_CHEAP_CELLS, 2**24, 2**20, 2**14, 2**8)


class PlannedEngine(Engine):
    def __init__(self, planner: Planner) -> None:
        super().__init__(planner.ruleset)
        self.planner, self.engines = planner, planner.engines

    @functools.cached_property
    def _computing(self) -> "PlannedEngine":
        return PlannedEngine(self.planner.under(Policy.COMPUTE))

    def explain(self) -> str:
        if self.engines.parts and (by_parts := self.engines.parts.explain()):
            return by_parts
        if self.engines.latest_local:
            return self.engines.latest_local.explain()
        if self.planner.policy is not Policy.COMPUTE and (law := self.planner.laws.latest()):
            return f"A law, for positions too large to compute. {law.explain()}"
        return self.engines.explain()

    def for_deep_parts(self) -> Engine:
        from sprague.solving.deep_parts import DeepParts

        return DeepParts(self, self.engines)

    def value(self, part: Position) -> int:
        part = self.engines.as_numbers(part)
        if (found := self.engines.at_hand(part, kind_of(part), True)) is not None:
            return found
        theorem = self.engines.unrivalled(part, False)
        if theorem and not theorem.applies(part, needs_value=True) and theorem.loses(part):
            return 0
        return self.planner.answer(Value(part, True)).answer

    def loses(self, part: Position) -> bool:
        part = self.engines.as_numbers(part)
        found = self.engines.at_hand(part, kind_of(part), False)
        return (self.planner.answer(Value(part, False)).answer if found is None else found) == 0

    def has_value(self, part: Position, value: int) -> bool:
        if not value or kind_of(part) != OTHER or self.engines.own:
            return super().has_value(part, value)
        part = self.engines.as_numbers(part)
        if (found := self.engines.at_hand(part, OTHER, True)) is not None:
            return found == value
        return self.planner.answer(HasValue(part, value)).answer

    def cheap_value(self, part: Position) -> int | None:
        """The value gets a few rounds of the methods that look cheap enough."""
        part = self.engines.as_numbers(part)
        engine, planner = self.planner.engine_for(part, False), self.planner
        is_own = engine in self.engines.own
        with Refusals():
            if self._has_values(engine, part):
                return engine.cheap_value(part)
            if engine.loses(part):
                return 0
            cells = math.prod(pile + 1 for pile in (as_piles(part) or ())[:_FEW_PARTS])
            if is_own and cells > _MOST_CHEAP_CELLS:
                return None
            # A search may have been lucky where a law is needed. Other methods have had their say.
            was_searched = engine in (self.engines.search, self.engines.compiled)
            may_prove = was_searched and has_few_piles(self.ruleset, part)
            planner = planner.under(Policy.PROVE if may_prove else Policy.COMPUTE)
            if not was_searched and not has_few_piles(self.ruleset, part):
                return planner.answer(Value(part, True), allowances.STRUCTURE).answer
            earlier = min(self.engines.ledgers[kind_of(part)].total, allowances.EXTRA_VALUE)
            return planner.answer(Value(part, True), allowances.EXTRA_VALUE + 3 * earlier).answer
        return None

    def _has_values(self, engine: Engine, part: Position) -> bool:
        """Whether the engine that knows who wins has the value for about as little."""
        if engine in self.engines.own:
            return engine.applies(part, needs_value=True)
        return engine.gives_values and self.planner.is_a_law(engine)

    def justification(self, part: Position) -> Justification:
        part = self.engines.as_numbers(part)
        return self.planner.engine_for(part, False).justification(part)

    def justifications(self, parts: Sequence[Position]) -> Iterable[Justification]:
        """Of many parts only some are asked, as the planner has noted all that the others used."""
        if len(parts) > _FEW_PARTS and not self.engines.own:
            parts = parts[:1]
        return super().justifications(parts)

    def options_worth(self, part: Position, value: int) -> Iterator[Position]:
        piles = self.engines.as_numbers(part)
        options = _all_built(self._found_options(piles, value))
        return options if piles is part else (with_flags_of(part, own) for own in options)

    def _found_options(self, part: Position, value: int) -> Iterator[Position]:
        """While the options are tried one by one, another method may take over at any move."""
        scan, given = self._scan(part, value), list[Position]()
        while True:
            first, rest = self.planner.answer(NextMove(part, value, scan, given)).answer
            yield from first
            if rest is not None or not first:
                yield from rest or ()
                return
            given += first

    def count_options_worth(self, part: Position, value: int) -> int:
        part = self.engines.as_numbers(part)
        return self.planner.answer(MoveCount(part, value, self._scan(part, value))).answer

    def _scan(self, part: Position, value: int) -> Scan:
        def is_wanted(option: Position) -> bool:
            if type(option) is not Sum:
                return self.has_value(option, value)
            if self.engines.misere:
                return self.loses(built(option))
            return self.whole_value(reduced(option)) == value

        return Scan(self.ruleset, part, is_wanted)

    def table(self, shape: Shape) -> IntArray:
        if not self.engines.own:
            require_table_memory(shape)
        return self.planner.answer(Table(self.ruleset, shape, True)).answer

    def losing(self, shape: Shape) -> IntArray:
        return self.planner.answer(Table(self.ruleset, shape, False)).answer

    def part_values(self, parts: Sequence[Position]) -> list[int]:
        return self._for_each(
            [parts],
            lambda engine, own: engine.part_values(own),
            lambda engine, part: engine.value(part),
            needs_value=True,
        )

    def part_losses(self, parts: Sequence[Position]) -> list[bool]:
        return self._for_each(
            [parts],
            lambda engine, own: engine.part_losses(own),
            lambda engine, part: engine.loses(part),
            needs_value=False,
        )

    def part_justifications(
        self, parts: Sequence[Position], has_reasons: bool
    ) -> list[Justification]:
        return self._for_each(
            [parts],
            lambda engine, own: engine.part_justifications(own, has_reasons),
            lambda engine, part: engine.justification(part),
            needs_value=False,
        )

    def cheap_values(self, parts: Sequence[Position], losses: Sequence[bool]) -> list[int | None]:
        """The parts have one arity. If not all values are cheap, those of the smaller may be."""
        are_heaps = type(parts[0]) is int
        tops = parts if are_heaps else list(map(max, parts))
        engine = self.planner.engine_for(parts[tops.index(max(tops))], False)
        if self._has_values(engine, parts[0]) and engine.applies_to_all(parts, needs_value=True):
            return list(self.part_values(parts))
        values: list[int | None] = [0 if loses else None for loses in losses]
        for cells in _CELLS_OF_SMALLER_BOXES:
            side = cells ** (1 if are_heaps else 1 / len(parts[0]))
            rows = [row for row, top in enumerate(tops) if top < side and not losses[row]]
            with Refusals():
                found = self._computing._cheap_values_of([parts[row] for row in rows])
                for row, value in zip(rows, found, strict=True):
                    values[row] = value
                break
        return values

    def _cheap_values_of(self, parts: Sequence[Position]) -> list[int]:
        if not parts:
            return []
        return self._for_alike(
            [parts],
            lambda engine, own: engine.part_values(own),
            lambda engine, part: engine.value(part),
            True,
            allowances.EXTRA_VALUE,
        )

    def counts_worth(self, parts: Sequence[Position], values: Sequence[int]) -> list[int]:
        return self._for_each(
            [parts, values],
            lambda engine, *own: engine.counts_worth(*own),
            lambda engine, part, value: engine.count_options_worth(part, value),
            needs_value=any(values),
        )

    def first_options_worth(
        self, parts: Sequence[Position], values: Sequence[int], most: int
    ) -> list[list[Position]]:
        found: list[list[Position]] = self._for_each(
            [parts, values],
            lambda engine, own, wanted: engine.first_options_worth(own, wanted, most),
            lambda engine, part, value: list(
                itertools.islice(engine.options_worth(part, value), most)
            ),
            needs_value=any(values),
        )
        if common_kind(parts) != OTHER:
            return found
        return [
            own if self.engines.as_numbers(part) is part else [with_flags_of(part, o) for o in own]
            for part, own in zip(parts, found, strict=True)
        ]

    def _for_each(
        self,
        columns: list[Sequence[Any]],
        together: Callable[..., list[_Each]],
        alone: Callable[..., _Each],
        *,
        needs_value: bool,
    ) -> list[_Each]:
        """The parts are the first column. Those of one arity are one job."""
        if not columns[0]:
            return []
        if common_kind(columns[0]) != OTHER:
            return self._for_alike(columns, together, alone, needs_value)
        finder, first = self.engines.parts, columns[0][0]
        if finder and len(columns[0]) > _FEW_PARTS and finder.comes_first(first):
            engine = finder.engine_for(first, self.planner.policy)
            if engine and engine.takes_together(columns[0]):
                return together(engine, *columns)
        parts = list(map(self.engines.as_numbers, columns[0]))
        found: dict[int, _Each] = {}
        for kind, rows in rows_by_kind(parts).items():
            own: list[Sequence[Any]] = [[col[row] for row in rows] for col in (parts, *columns[1:])]
            if kind == OTHER:
                rows.sort(key=lambda row: size_of(parts[row]), reverse=True)
                answers = [alone(self, *(column[row] for column in columns)) for row in rows]
            else:
                answers = self._for_alike(own, together, alone, needs_value)
            found.update(zip(rows, answers, strict=True))
        return [found[row] for row in range(len(parts))]

    def _for_alike(
        self,
        columns: list[Sequence[Any]],
        together: Callable[..., list[_Each]],
        alone: Callable[..., _Each],
        needs_value: bool,
        last_round: float = math.inf,
    ) -> list[_Each]:
        if len(columns[0]) == 1 and last_round == math.inf:
            return [alone(self, *(column[0] for column in columns))]
        # Laws race for the whole job, so each part need not look for one again.
        has_rivals = has_few_piles(self.ruleset, columns[0][0])
        for_one = self._computing if has_rivals else self
        if not has_rivals:
            # Its law or its parts must be found outside the short turns of asking one by one.
            with unrecorded():
                self.planner.engine_for(max(columns[0], key=sum), needs_value)
        job = Each(
            columns[0],
            needs_value,
            lambda engine: together(engine, *columns),
            lambda row: alone(for_one, *(column[row] for column in columns)),
            is_of_moves=len(columns) > 1,
        )
        return self.planner.answer(job, last_round).answer


def _all_built(options: Iterator[Position]) -> Iterator[Position]:
    """An option with too many parts is passed over, and refused after the others."""
    is_complete = True
    for option in options:
        if type(option) is not Sum:
            yield option
        elif (whole := built(option)) is not None:
            yield whole
        else:
            is_complete = False
    if not is_complete:
        raise LimitError(
            f"a winning move leaves over {MOST_PARTS_BUILT:,} parts", limit=Limit.MEMORY
        )
