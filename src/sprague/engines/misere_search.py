"""Misère outcomes by searching the whole sum.

Under misère play a player who cannot move wins; otherwise the mover wins exactly when some
option loses. The parts' values say too little here: heaps of 1 and 1 have XOR 0 and win. So
the search runs over whole sums, and leaves a state at its first losing option.
"""

from collections.abc import Iterator

from sprague.core.answers import Basis, Grounds, Outcome
from sprague.core.play import Play
from sprague.core.positions import Position
from sprague.core.ruleset import Ruleset
from sprague.engines.search import cycle_error
from sprague.engines.search_budget import (
    BYTES_PER_POSITION,
    MOVES_PER_CHECK,
    SearchBudget,
    collector_paused,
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

    def grounds(self, position: Position) -> Grounds:
        if not self._states.state(position):
            return Grounds(Basis.COMPUTED, "There is no move, and under misère play that wins.")
        some = "a" if self.outcome(position) is Outcome.N else "no"
        return Grounds(
            Basis.COMPUTED, f"Under misère play, {some} move leads to a losing position."
        )

    def outcome(self, position: Position) -> Outcome:
        root = self._states.state(position)
        if root not in self._wins:
            budget = SearchBudget(
                self.ruleset, largest_part(position), self._wins, self._states.met
            )
            self._search(root, budget)
        return Outcome.N if self._wins[root] else Outcome.P

    @collector_paused()
    def _search(self, root: State, budget: SearchBudget) -> None:
        path: dict[State, None] = {root: None}
        stack = [self._evaluate(root, budget, path)]
        while stack:
            needed = next(stack[-1], None)
            if needed is None:
                stack.pop()
                path.popitem()
            elif needed in path:
                raise cycle_error(self.ruleset, list(map(self._states.position, [*path, needed])))
            else:
                path[needed] = None
                stack.append(self._evaluate(needed, budget, path))

    def _evaluate(
        self, state: State, budget: SearchBudget, path: dict[State, None]
    ) -> Iterator[State]:
        wins = self._wins
        for successor in self._states.successors(state):
            budget.moves_left -= 1
            if budget.moves_left < 0:
                budget.moves_left = MOVES_PER_CHECK
                budget.check(path, len(self._states.met) * BYTES_PER_POSITION)
            if successor not in wins:
                yield successor
            if not wins[successor]:
                wins[state] = True
                return
        wins[state] = False
