"""Misère play of a readable rule: a lone position may be swept, and a sum is searched."""

from collections.abc import Callable

from sprague.core.answers import Outcome
from sprague.core.engine import Engine
from sprague.core.positions import Form, IntArray, Position, Shape, Sum
from sprague.core.ruleset import Ruleset
from sprague.engines.automatic import Automatic, Plan
from sprague.engines.misere_search import MisereSearch


class _Wins(Engine):
    """The search as an engine, with 0 for a losing position and 1 for any other."""

    def __init__(self, search: MisereSearch) -> None:
        super().__init__(search.ruleset)
        self._search = search
        self.bytes_per_position = search.bytes_per_position

    def explain(self) -> str:
        return MisereSearch.explain(self._search)

    def value(self, part: Position) -> int:
        return int(MisereSearch.outcome(self._search, part) is Outcome.N)


class MisereSweep(MisereSearch):
    def __init__(self, ruleset: Ruleset, planner: Callable[[Form], Plan]) -> None:
        super().__init__(ruleset)
        self._lone = Automatic(_Wins(self), planner)

    def explain(self) -> str:
        return self._lone.explain()

    def outcome(self, position: Position) -> Outcome:
        if type(position) is Sum:
            return super().outcome(position)
        return Outcome.P if self._lone.loses(position) else Outcome.N

    def losing(self, shape: Shape) -> IntArray:
        return self._lone.losing(shape)
