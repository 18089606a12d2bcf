"""A search that asks only "is the value k?", and so can leave most options unvisited.

A part has the value k exactly when it has no smaller value and no option has the value k. So the
values are tried from 0 up, and each try ends at the first option that has that value. For k = 0
that is the first winning move. Of an option that is a sum, all parts but one are evaluated in
full, and the last is asked for the one value that would give k.

Source: Lemoine and Viennot, "Nimbers are inevitable" (2012).
"""

import contextlib
import itertools
import math
from collections.abc import Iterator

from sprague.core import allowances
from sprague.core.budgets import budgeted
from sprague.core.positions import Position, Sum, parts_of, size_of
from sprague.core.refusals import Refusals
from sprague.core.ruleset import Ruleset
from sprague.core.work import Budget, spend
from sprague.engines.search import PlainSearch, cycle_error
from sprague.engines.search_budget import (
    MOVES_PER_CHECK,
    SearchBudget,
    collector_paused,
    price_of_a_move,
)

_MOST_SORTED_OPTIONS = 4096

# A part, and the largest of its values that matters.
Question = tuple[Position, float]


class PrunedSearch(PlainSearch):
    """Without canonical forms a whole value comes from the plain search, which repeats nothing."""

    def __init__(self, ruleset: Ruleset) -> None:
        super().__init__(ruleset)
        # For a part whose value is unknown, the least that it can still be.
        self._floors: dict[Position, int] = {}
        self._pruning_work = 0.0
        self._sorts_options = False

    def explain(self) -> str:
        if self.ruleset.has_canonical_forms:
            return 'The pruned search: it asks "is the value k?" of canonical forms, for rising k.'
        return (
            "The plain search: each position is evaluated once, and an outcome stops at the first "
            "winning move."
        )

    def size_of(self, part: Position) -> int:
        """A guess at which parts take longest."""
        return size_of(part)

    @contextlib.contextmanager
    def smallest_first(self) -> Iterator[None]:
        """Try small options first. They are quick to settle, and one that loses is enough."""
        self._sorts_options = True
        try:
            yield
        finally:
            self._sorts_options = False

    def _in_order(self, part: Position) -> Iterator[Position]:
        options = iter(self._options(part))
        if not self._sorts_options:
            return options
        first, budget = [], Budget(allowances.FIRST_OPTIONS)
        for option in itertools.islice(options, _MOST_SORTED_OPTIONS):
            first.append(option)
            if budget.is_spent():
                break
        spend(len(first) * price_of_a_move(part))
        return itertools.chain(sorted(first, key=size_of), options)

    def at_hand(self, part: Position, *, needs_value: bool) -> int | None:
        if self.ruleset.has_canonical_forms:
            return self._known_total(self._pieces(part))
        if not needs_value and self._floors.get(part):
            return 1
        return self.values.get(part)

    def forget(self) -> None:
        super().forget()
        self._floors = {}

    def value(self, part: Position) -> int:
        total = 0
        for piece in self._pieces(part):
            self._settle(piece, math.inf)
            total ^= self.values[piece]
        return total

    def cheap_value(self, part: Position) -> int | None:
        work = 2 * (allowances.EXTRA_VALUE + self._pruning_work)
        with Refusals(), budgeted(Budget(work, is_counted=True)):
            return self.value(part)
        return None

    def loses(self, part: Position) -> bool:
        return self.has_value(part, 0)

    def has_value(self, part: Position, value: int) -> bool:
        answer: list[bool] = []
        for question in self._test(self._pieces(part), value, answer):
            self._settle(*question)
        return answer[0]

    def _pieces(self, position: Position) -> list[Position]:
        """Canonical parts, the largest last."""
        pieces = parts_of(position)
        if self.ruleset.has_canonical_forms:
            pieces = tuple(p for part in pieces for p in parts_of(self.ruleset.canonical(part)))
        return list(pieces) if len(pieces) < 2 else sorted(pieces, key=self.size_of)

    def _test(self, pieces: list[Position], value: int, answer: list[bool]) -> Iterator[Question]:
        """Appends whether the sum has the value, once what it asks for has been settled."""
        values = self.values
        unknown = [piece for piece in pieces if piece not in values]
        for piece in unknown[:-1]:
            if piece not in values:
                yield piece, math.inf
        last = [piece for piece in unknown[-1:] if piece not in values]
        for piece in pieces:
            value ^= values.get(piece, 0)
        if last and self._floors.get(last[0], 0) <= value:
            yield last[0], value
        answer.append(values.get(last[0]) == value if last else value == 0)

    @collector_paused()
    def _settle(self, root: Position, most: float) -> None:
        """Find the value, or that it is above `most`."""
        if root in self.values:
            return
        if most and not self.ruleset.has_canonical_forms:
            self._search(root)
            return
        budget = SearchBudget(self.ruleset, root, self.values, floors=self._floors)
        path: dict[Position, None] = {root: None}
        stack = [self._try_values(root, most, budget, path)]
        while stack:
            for needed, bound in stack[-1]:
                if needed in path:
                    raise cycle_error(self.ruleset, [*path, needed])
                if bound and not self.ruleset.has_canonical_forms:
                    self._search(needed)
                    continue
                path[needed] = None
                stack.append(self._try_values(needed, bound, budget, path))
                break
            else:
                stack.pop()
                path.popitem()
        self._pruning_work += budget.spent

    def _try_values(
        self, part: Position, most: float, budget: SearchBudget, path: dict[Position, None]
    ) -> Iterator[Question]:
        values, floors = self.values, self._floors
        is_plain = not self.ruleset.has_canonical_forms
        value = floors.get(part, 0)
        # Kept for the next values, if there will be any.
        listed: list[list[Position]] | None = None
        while value <= most:
            if listed is None and value < most:
                listed = self._listed(part, budget, path)
            answer = [bool(listed) and value in map(self._known_total, listed or ())]
            for option in () if answer[0] else listed or self._in_order(part):
                budget.moves_left -= 1
                if budget.moves_left < 0:
                    budget.refill(path)
                if is_plain and type(option) is not Sum:
                    if option not in values and floors.get(option, 0) <= value:
                        yield option, value
                    answer = [values.get(option) == value]
                else:
                    answer = []
                    yield from self._test(option if listed else self._pieces(option), value, answer)
                if answer[0]:
                    break
            if not answer[0]:
                values[part] = value
                floors.pop(part, None)
                return
            value = floors[part] = value + 1

    def _listed(
        self, part: Position, budget: SearchBudget, path: dict[Position, None]
    ) -> list[list[Position]]:
        """The different options, those with the smallest largest part first."""
        found: dict[tuple[Position, ...], None] = {}
        for count, option in enumerate(self._options(part), 1):
            if not count % MOVES_PER_CHECK:
                budget.check(path, len(found) * self.bytes_per_position)
            found[tuple(self._pieces(option))] = None
        return sorted(
            map(list, found), key=lambda pieces: self.size_of(pieces[-1]) if pieces else 0
        )

    def _known_total(self, pieces: list[Position]) -> int | None:
        total = 0
        for piece in pieces:
            if piece not in self.values:
                return None
            total ^= self.values[piece]
        return total
