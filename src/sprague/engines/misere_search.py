"""Misère outcomes by searching the whole sum.

Under misère play a player who cannot move wins; otherwise the mover wins exactly when some
option loses. The parts' values say too little here: heaps of 1 and 1 have XOR 0 and win. So
the search runs over whole sums, and leaves a state at its first losing option.
"""

from collections.abc import Iterator

from sprague.core.answers import Justification, Outcome
from sprague.core.play import Play, misere_justification
from sprague.core.positions import Position
from sprague.core.ruleset import Ruleset
from sprague.engines.search import depth_first
from sprague.engines.search_budget import (
    BYTES_PER_POSITION,
    SearchBudget,
)
from sprague.engines.sum_states import State, SumStates, largest_part


class MisereSearch(Play):
    misere = True
    bytes_per_position = 2 * BYTES_PER_POSITION

    def __init__(self, ruleset: Ruleset) -> None:
        super().__init__(ruleset)
        self._states = SumStates(ruleset)
        self._wins: dict[State, bool] = {(): True}

    def explain(self) -> str:
        return "The misère search: the whole sum is searched, up to the first winning move."

    @property
    def is_empty(self) -> bool:
        return len(self._wins) == 1

    def forget(self) -> None:
        self._states, self._wins = SumStates(self.ruleset), {(): True}

    def justification(self, position: Position) -> Justification:
        has_moves = bool(self._states.state(position))
        return misere_justification(self.outcome(position), has_moves=has_moves)

    def outcome_at_hand(self, part: Position) -> Outcome | None:
        states = self._states
        state = states.state(part) if self.ruleset.has_canonical_forms else states.known(part)
        if state is None or state not in self._wins:
            return None
        return Outcome.N if self._wins[state] else Outcome.P

    def outcome(self, position: Position) -> Outcome:
        root = self._states.state(position)
        if root not in self._wins:
            budget = SearchBudget(
                self.ruleset, largest_part(position), self._wins, self._states.met
            )
            depth_first(root, self._evaluate, self._wins, budget, self._states.position)
        return Outcome.N if self._wins[root] else Outcome.P

    def _shortcut(self, state: State) -> bool | None:
        """Whether the mover wins, if that is known without looking at the options."""
        return None

    def _evaluate(self, state: State) -> Iterator[State]:
        wins = self._wins
        if (known := self._shortcut(state)) is not None:
            wins[state] = known
            return
        for successor in self._states.successors(state):
            yield successor
            if not wins[successor]:
                wins[state] = True
                return
        wins[state] = False
