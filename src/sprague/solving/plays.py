"""The conventions of play, with the planner inside."""

from collections.abc import Iterator

from sprague.core.answers import Justification, Outcome
from sprague.core.engine import Engine
from sprague.core.game import Game, play_of
from sprague.core.normal_play import NormalPlay
from sprague.core.play import Play, Policy, Step, misere_justification
from sprague.core.positions import Arity, IntArray, Position, Shape, Sum
from sprague.engines.search_budget import with_room
from sprague.solving.found_laws import FoundLaws
from sprague.solving.methods import Boxes, Methods
from sprague.solving.parts import Outline
from sprague.solving.planned_engine import PlannedEngine
from sprague.solving.planner import Planner
from sprague.solving.searching import searching_from


class PlannedPlay(NormalPlay):
    def __init__(self, planner: Planner) -> None:
        super().__init__(PlannedEngine(planner))
        self.planner = planner

    @classmethod
    def of(cls, methods: Methods) -> "PlannedPlay":
        computing = Game(cls(Planner(methods, None, Policy.COMPUTE)))
        return cls(Planner(methods, FoundLaws(computing, methods), Policy.PROVE))

    def under(self, policy: Policy) -> "PlannedPlay":
        return PlannedPlay(self.planner.under(policy))

    def advice_on(self, position: Position) -> str | None:
        return self.planner.advice(lambda guessing: PlannedPlay(guessing).outcome(position))


class LonePlannedPlay(Play):
    """Misère or loopy play. The planner takes a lone part, and `whole` takes sums."""

    def __init__(self, whole: Play, planner: Planner) -> None:
        super().__init__(whole.ruleset)
        self.misere, self.loopy = whole.misere, whole.loopy
        self.whole, self.planner = whole, planner
        self._lone = PlannedEngine(planner)

    @classmethod
    def of(cls, whole: Play) -> "LonePlannedPlay":
        # No box engine knows of draws.
        kind = _WithoutBoxes if whole.loopy else Methods
        methods = kind(whole.ruleset, (), _Outcomes(whole), misere=True)
        computing = Game(cls(whole, Planner(methods, None, Policy.COMPUTE)))
        return cls(whole, Planner(methods, FoundLaws(computing, methods), Policy.PROVE))

    def under(self, policy: Policy) -> "LonePlannedPlay":
        return LonePlannedPlay(self.whole, self.planner.under(policy))

    def advice_on(self, position: Position) -> str | None:
        return self.planner.advice(
            lambda guessing: LonePlannedPlay(self.whole, guessing).outcome(position)
        )

    def explain(self) -> str:
        return self._lone.explain()

    def outcome(self, position: Position) -> Outcome:
        if type(position) is Sum:
            with searching_from(self.ruleset, position, needs_value=self.loopy):
                return with_room(self.whole, lambda: self.whole.outcome(position))
        if self.loopy and not self._law_for(position):
            return self.whole.outcome(position)
        return Outcome.P if self._lone.loses(position) else Outcome.N

    def justification(self, position: Position) -> Justification:
        if law := self._law_for(position):
            return law.justification(self.planner.methods.as_numbers(position))
        if type(position) is Sum or self.loopy or self.whole.outcome_at_hand(position):
            return self.whole.justification(position)
        has_moves = any(True for _ in self.ruleset.options(position))
        return misere_justification(self.outcome(position), has_moves=has_moves)

    def winning_steps(self, position: Position) -> Iterator[Step]:
        if self._law_for(position):
            return ((0, option) for option in self._lone.options_worth(position, 0))
        return self.whole.winning_steps(position) if self.loopy else super().winning_steps(position)

    def count_winning_steps(self, position: Position) -> int:
        if self._law_for(position):
            return self._lone.count_options_worth(position, 0)
        return super().count_winning_steps(position)

    def cheap_grundy(self, position: Position) -> int | None:
        return None if self._law_for(position) else self.whole.cheap_grundy(position)

    def losing(self, shape: Shape) -> IntArray:
        return self._lone.losing(shape)

    def _law_for(self, position: Position) -> Engine | None:
        if type(position) is Sum:
            return None
        engine = self.planner.engine_for(self.planner.methods.as_numbers(position), False)
        return engine if self.planner.is_a_law(engine) else None


class _WithoutBoxes(Methods):
    compiled = None

    def boxes_for(self, arity: Arity) -> Boxes:
        return Boxes()


class _Outcomes(Engine):
    """A play as an engine, with 0 for a losing part and 1 for any other."""

    def __init__(self, play: Play) -> None:
        super().__init__(play.ruleset)
        self._play = play
        self.bytes_per_position = play.bytes_per_position

    def explain(self) -> str:
        return self._play.explain()

    def value(self, part: Position) -> int:
        return int(self._play.outcome(part) is not Outcome.P)

    def at_hand(self, part: Position, *, needs_value: bool) -> int | None:
        outcome = self._play.outcome_at_hand(part)
        return None if outcome is None else int(outcome is not Outcome.P)

    @property
    def is_empty(self) -> bool:
        return self._play.is_empty

    def forget(self) -> None:
        self._play.forget()


def outline_of(game: Game, position: Position) -> Outline | None:
    """How positions like this one fall into independent parts, if the rule shows that they do."""
    play = play_of(game)
    finder = play.planner.methods.parts if isinstance(play, PlannedPlay) else None
    engine = finder and finder.engine_for(position, Policy.PROVE)
    return engine.outline() if engine else None
