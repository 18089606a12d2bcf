"""Outcomes where play may cycle, by working back from the ends.

A state wins as soon as one option is known to lose, and loses once every option is known to
win. Taking states in order of the moves left, this labels exactly those from which a player
can force the end; from any other the mover can always reach another unlabelled state, and none
that loses, so it is a draw. Each move is looked at twice.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator

from sprague.core.answers import Basis, Grounds, Outcome
from sprague.core.play import Play, Step
from sprague.core.positions import Position, replace_part
from sprague.core.ruleset import Ruleset
from sprague.engines.search_budget import (
    BYTES_PER_POSITION,
    MOVES_PER_CHECK,
    SearchBudget,
    collector_paused,
)
from sprague.engines.sum_states import State, SumStates, largest_part

_BYTES_PER_MOVE = 10


class Retrograde(Play):
    loopy = True
    bytes_per_position = 4 * BYTES_PER_POSITION

    def __init__(self, ruleset: Ruleset, *, misere: bool) -> None:
        super().__init__(ruleset)
        self.misere = misere
        self._states = SumStates(ruleset)
        # The outcome, and how many moves perfect play lasts (0 for a draw).
        self._labels: dict[State, tuple[Outcome, int]] = {
            (): (Outcome.N if misere else Outcome.P, 0)
        }

    def explain(self) -> str:
        return "Retrograde analysis: the whole sum is explored, then labelled from the ends."

    def outcome(self, position: Position) -> Outcome:
        return self._label(position)[0]

    def grounds(self, position: Position) -> Grounds:
        outcome, length = self._label(position)
        if outcome is Outcome.D:
            return Grounds(Basis.COMPUTED, "Both players can avoid losing for ever.")
        moves = f"{length:,} move{'s' * (length != 1)}"
        return Grounds(Basis.COMPUTED, f"The winner can force the end within {moves}.")

    def winning_steps(self, position: Position) -> Iterator[Step]:
        """The quickest wins first: a slower one may lead back here."""
        found = super().winning_steps(position)
        return iter(sorted(found, key=lambda step: self._label(replace_part(position, *step))[1]))

    def _label(self, position: Position) -> tuple[Outcome, int]:
        root = self._states.state(position)
        if root not in self._labels:
            self._labels |= self._work_back(*self._explore(root, position))
        return self._labels[root]

    @collector_paused()
    def _explore(
        self, root: State, position: Position
    ) -> tuple[dict[State, int], dict[State, list[State]]]:
        """The number of moves from each new state, and the new states that lead to each."""
        moves_from = {root: 0}
        parents: dict[State, list[State]] = defaultdict(list)
        budget = SearchBudget(self.ruleset, largest_part(position), moves_from, self._states.met)
        waiting, moves = [root], 0
        while waiting:
            state = waiting.pop()
            for successor in self._states.successors(state):
                moves += 1
                if moves % MOVES_PER_CHECK == 0:
                    kept = len(moves_from) * 3 * BYTES_PER_POSITION
                    budget.check({}, kept + moves * _BYTES_PER_MOVE)
                moves_from[state] += 1
                parents[successor].append(state)
                if successor not in moves_from and successor not in self._labels:
                    moves_from[successor] = 0
                    waiting.append(successor)
        return moves_from, parents

    def _work_back(
        self, open_moves: dict[State, int], parents: dict[State, list[State]]
    ) -> dict[State, tuple[Outcome, int]]:
        labels = dict.fromkeys(open_moves, (Outcome.D, 0))
        earlier = ((state, *self._labels[state]) for state in parents if state in self._labels)
        queue: list[tuple[int, State, Outcome]]
        queue = sorted((n, state, outcome) for state, outcome, n in earlier if outcome != Outcome.D)
        while queue:
            length, state, outcome = heapq.heappop(queue)
            for parent in parents.get(state, ()):
                open_moves[parent] -= 1
                if labels[parent][0] is Outcome.D and (
                    outcome is Outcome.P or not open_moves[parent]
                ):
                    result = Outcome.N if outcome is Outcome.P else Outcome.P
                    labels[parent] = (result, length + 1)
                    heapq.heappush(queue, (length + 1, parent, result))
        return labels
