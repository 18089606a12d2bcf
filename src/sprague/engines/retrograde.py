"""Play that may cycle, where endless play is a draw.

A lone part is settled by its remoteness. Under normal play a sum is settled by its parts' Smith
values: finite values add by XOR; one infinite part wins if it can move to the XOR of the others,
and else draws; two infinite parts draw. Under misère play, or if a move splits a part, the graph
of whole sums is labelled instead.

Moving to any losing position may go round for ever, so winning moves come in an order whose first
makes progress. Alone, that is by remoteness. In a sum it is by the total of the values, and then
of the ranks in which they were found: whatever the loser does, the winner has a reply that
lowers that pair (Fraenkel and Yesha, 1982).
"""

import contextlib
import functools
import operator
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol

from sprague.core.answers import Basis, Justification, Outcome, SmithValue
from sprague.core.boxes import tabulate
from sprague.core.engine import Unsuited
from sprague.core.errors import InputError
from sprague.core.notation import listed
from sprague.core.play import Play, Step, steps
from sprague.core.positions import (
    IntArray,
    Position,
    Shape,
    Sum,
    parts_of,
    replace_part,
    short_text,
)
from sprague.core.ruleset import Ruleset
from sprague.engines.labelled_graph import Explorer, LabelledGraph
from sprague.engines.search_budget import BYTES_PER_POSITION, SearchBudget
from sprague.engines.sum_states import SumStates, largest_part

if TYPE_CHECKING:
    from sprague.engines.compiled.search import CompiledSearch


class Splits(Exception):
    """A part has an option that is a sum."""


class PartGraph(Protocol):
    graph: LabelledGraph

    def vertex(self, part: Position) -> int:
        """Raises Splits."""


class ExploredParts:
    """The plain exploration and the `compiled` one add to the same graph.

    A position may so get two vertices. They have the same labels, as each has all its moves.
    """

    def __init__(
        self, ruleset: Ruleset, compiled: "CompiledSearch | None" = None, *, misere: bool
    ) -> None:
        self._ruleset = ruleset
        self._explorer = Explorer(self._successors, misere=misere)
        self._splitting: set[Position] = set()
        self.graph = self._explorer.graph
        self._compiled = compiled

    def _lone(self, option: Position) -> Position:
        if type(option) is not Sum and not self._ruleset.has_canonical_forms:
            return option
        pieces = [p for part in parts_of(option) for p in parts_of(self._ruleset.canonical(part))]
        if len(pieces) != 1:
            raise Splits
        return pieces[0]

    def _successors(self, part: Position) -> Iterator[Position]:
        return map(self._lone, self._ruleset.options(part))

    def vertex(self, part: Position) -> int:
        if part in self._splitting:
            raise Splits
        try:
            if (vertex := self._known_vertex(piece := self._lone(part))) is not None:
                return vertex
            return self._explorer.vertex(
                piece, functools.partial(SearchBudget, self._ruleset, part)
            )
        except Splits:
            self._splitting.add(part)
            raise

    def has(self, part: Position) -> bool:
        """Whether it is known without a look at the rule."""
        return not self._ruleset.has_canonical_forms and self._known_vertex(part) is not None

    def explore_compiled(self, position: Position) -> None:
        """Gives a vertex to each part, in machine code. Raises Unsuited."""
        assert self._compiled is not None
        try:
            pieces = list(map(self._lone, parts_of(position)))
        except Splits:
            raise Unsuited("a canonical form is a sum") from None
        for piece in pieces:
            if self._known_vertex(piece) is None:
                self._compiled.explore(piece, self.graph)

    def _known_vertex(self, piece: Position) -> int | None:
        vertex = self._explorer.known(piece)
        return self._compiled.vertex_at_hand(piece) if vertex is None and self._compiled else vertex


class _Vertex(NamedTuple):
    graph: LabelledGraph
    number: int


class Retrograde(Play):
    loopy = True
    bytes_per_position = 2 * BYTES_PER_POSITION

    def __init__(self, ruleset: Ruleset, *, misere: bool, parts: PartGraph | None = None) -> None:
        super().__init__(ruleset)
        self.misere = misere
        self._parts = parts or ExploredParts(ruleset, misere=misere)
        self._states = SumStates(ruleset)
        self._sums = Explorer(self._states.successors, misere=misere)

    def explain(self) -> str:
        sums = "sums are labelled whole" if self.misere else "sums go by Smith's values"
        return f"Retrograde analysis (C++): positions are labelled from the ends, and {sums}."

    def _whole(self, position: Position) -> _Vertex:
        if len(parts := parts_of(position)) == 1:
            with contextlib.suppress(Splits):
                return _Vertex(self._parts.graph, self._parts.vertex(parts[0]))

        def budgeter(known: dict[Position, int]) -> SearchBudget:
            return SearchBudget(self.ruleset, largest_part(position), known, self._states.met)

        return _Vertex(self._sums.graph, self._sums.vertex(self._states.state(position), budgeter))

    def _tokens(self, position: Position) -> list[int] | None:
        """The parts' vertices, if Smith's values apply."""
        with contextlib.suppress(Splits):
            return None if self.misere else list(map(self._parts.vertex, parts_of(position)))
        return None

    def _summed(self, position: Position) -> list[int] | None:
        return None if len(parts_of(position)) == 1 else self._tokens(position)

    def outcome(self, position: Position) -> Outcome:
        if self._summed(position) is not None:
            return self.smith_value(position).outcome
        graph, vertex = self._whole(position)
        return graph.outcome(vertex)

    def remoteness(self, position: Position) -> int | None:
        graph, vertex = self._whole(position)
        return graph.remoteness(vertex)

    def smith_value(self, position: Position) -> SmithValue:
        if self.misere:
            raise self._without_values()
        if (tokens := self._tokens(position)) is None:
            graph, vertex = self._whole(position)
            return graph.smith_value(vertex)
        return functools.reduce(
            operator.add, map(self._parts.graph.smith_value, tokens), SmithValue(0)
        )

    def cheap_grundy(self, position: Position) -> int | None:
        return None if self.misere else self.smith_value(position).finite

    def grundy(self, position: Position) -> int:
        value = self.smith_value(position)
        if value.finite is None:
            raise InputError(
                f"{short_text(position)} has no Grundy value, as play can go on for ever: its "
                f"Smith value is {value}. Ask for the outcome, or for game.smith_value"
            )
        return value.finite

    def table(self, shape: Shape) -> IntArray:
        if self.misere:
            raise self._without_values()
        return tabulate(self.ruleset, shape, self.grundy, self.bytes_per_position)

    def justification(self, position: Position) -> Justification:
        if tokens := self._summed(position):
            values = listed(map(self._parts.graph.smith_value, tokens))
            total = self.smith_value(position)
            reason = f"The parts have the Smith values {values}, whose sum is {total}."
        elif (length := self.remoteness(position)) is None:
            reason = "Both players can avoid losing for ever."
        else:
            reason = f"The winner can force the end within {length:,} move{'s' * (length != 1)}."
        return Justification(Basis.COMPUTED, reason)

    def winning_steps(self, position: Position) -> Iterator[Step]:
        if self.outcome(position) is not Outcome.N:
            return iter(())
        tokens = self._summed(position)
        progress = self._by_remoteness(position) if tokens is None else self._by_values(tokens)
        found = [(key, step) for step in steps(self.ruleset, position) if (key := progress(step))]
        return (step for _, step in sorted(found, key=operator.itemgetter(0)))

    def _by_remoteness(self, position: Position) -> Callable[[Step], tuple[int, ...]]:
        def progress(step: Step) -> tuple[int, ...]:
            graph, vertex = self._whole(replace_part(position, *step))
            return (graph.remoteness(vertex) or 0,) if graph.outcome(vertex) is Outcome.P else ()

        return progress

    def _by_values(self, tokens: list[int]) -> Callable[[Step], tuple[int, ...]]:
        graph = self._parts.graph
        values = list(map(graph.value, tokens))
        total = functools.reduce(operator.xor, (value or 0 for value in values), 0)
        endless = values.index(None) if None in values else None

        def progress(step: Step) -> tuple[int, ...]:
            index, option = step
            own, target = values[index] or 0, self._parts.vertex(option)
            if endless not in (None, index) or graph.value(target) != total ^ own:
                return ()
            return (total ^ own) - own, graph.kernel.rank(target) - graph.kernel.rank(tokens[index])

        return progress
