"""A graph of moves whose vertices are labelled, in C++, by working back from the ends.

Remoteness. A vertex wins as soon as one option is known to lose, and loses once every option is
known to win. Taking vertices in order of the moves left labels exactly those from which a player
can force the end; from any other the mover can reach another such vertex, and none that loses,
so it is a draw. Each move is looked at twice.

Values. Vertices that reach no cycle get their mex in topological order. The others are taken in
rounds k = 0, 1, ...: a vertex gets k if it has options of all lower values and none of k, and
each of its options without a value has an option of k. What is left has an infinite value.
A round is linear, and looks only at what can still change. Source: Smith, "Graphs and composite
games" (1966); Fraenkel and Yesha, "Theory of annihilation games" (1982).
"""

import array
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from sprague._native import Graph
from sprague.core.answers import Outcome, SmithValue
from sprague.core.limits import Pulse
from sprague.core.positions import Position
from sprague.core.safe_points import uninterrupted
from sprague.engines.search_budget import (
    BYTES_PER_POSITION,
    MOVES_PER_CHECK,
    SearchBudget,
    collector_paused,
)

BYTES_PER_MOVE = 20

Budgeter: TypeAlias = Callable[[dict[Position, int]], SearchBudget]


class LabelledGraph:
    """Vertices are numbered from 0. Labels are worked out when first asked for."""

    def __init__(self, *, misere: bool) -> None:
        self.misere = misere
        self.size = 0
        self.kernel = Graph(misere)
        self._timed = self._valued = 0

    @uninterrupted
    def add(self, count: int, sources: memoryview, targets: memoryview) -> None:
        """New vertices, with all their moves."""
        self.kernel.add(count, sources, targets)
        self.size += count

    @property
    def has_all_outcomes(self) -> bool:
        return self._timed == self.size

    def find_remoteness(self) -> None:
        if self._timed < self.size:
            self.kernel.find_remoteness(Pulse("retrograde analysis"))
            self._timed = self.size

    def find_values(self) -> None:
        if self._valued < self.size:
            self.kernel.find_values(Pulse("labelling the graph"))
            self._valued = self.size

    def remoteness(self, vertex: int) -> int | None:
        if vertex >= self._timed:
            self.find_remoteness()
        moves = self.kernel.remoteness(vertex)
        return None if moves < 0 else moves

    def outcome(self, vertex: int) -> Outcome:
        moves = self.remoteness(vertex)
        if moves is None:
            return Outcome.D
        return Outcome.P if moves % 2 == self.misere else Outcome.N

    def value(self, vertex: int) -> int | None:
        if vertex >= self._valued:
            self.find_values()
        value = self.kernel.value(vertex)
        return None if value < 0 else value

    def smith_value(self, vertex: int) -> SmithValue:
        if (value := self.value(vertex)) is not None:
            return SmithValue(value)
        values = map(self.value, self.kernel.moves(vertex))
        return SmithValue(None, frozenset(value for value in values if value is not None))

    def cycle_from(self, vertex: int) -> Sequence[int]:
        """In a graph of one batch, a path that ends where it has been; or none."""

        def reaches_cycle(vertex: int) -> bool:
            return self.value(vertex) is None or self.kernel.rank(vertex) >= self.kernel.acyclic

        if not reaches_cycle(vertex):
            return ()
        path: dict[int, None] = {}
        while vertex not in path:
            path[vertex] = None
            vertex = next(filter(reaches_cycle, self.kernel.moves(vertex)))
        return [*path, vertex]


class Explorer:
    """Numbers all that can be reached from the positions asked about, and adds it to a graph."""

    def __init__(
        self, successors: Callable[[Position], Iterable[Position]], *, misere: bool
    ) -> None:
        self.graph = LabelledGraph(misere=misere)
        self._successors = successors
        self._numbers: dict[Position, int] = {}

    def known(self, position: Position) -> int | None:
        return self._numbers.get(position)

    def vertex(self, position: Position, budgeter: Budgeter) -> int:
        if position not in self._numbers:
            count, size = len(self._numbers), self.graph.size
            try:
                self._explore(position, budgeter(self._numbers))
            finally:  # an exploration that was cut short leaves nothing behind
                while len(self._numbers) - count > self.graph.size - size:
                    self._numbers.popitem()
        return self._numbers[position]

    @collector_paused()
    def _explore(self, root: Position, budget: SearchBudget) -> None:
        numbers, sources, targets = self._numbers, array.array("i"), array.array("i")
        numbers[root] = first = self.graph.size
        found = [root]  # it grows as the loop runs
        for source, position in enumerate(found, first):
            for successor in self._successors(position):
                target = numbers.get(successor)
                if target is None:
                    target = numbers[successor] = first + len(found)
                    found.append(successor)
                sources.append(source)
                targets.append(target)
                if not len(targets) % MOVES_PER_CHECK:
                    kept = len(found) * BYTES_PER_POSITION // 2
                    budget.check({}, kept + len(targets) * BYTES_PER_MOVE)
        self.graph.add(len(found), memoryview(sources), memoryview(targets))
