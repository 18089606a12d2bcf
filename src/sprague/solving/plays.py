"""The conventions of play, with the planner inside."""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from sprague.core.answers import Justification, Outcome
from sprague.core.engine import Engine, EngineOfSums
from sprague.core.game import Game, play_of
from sprague.core.normal_play import NormalPlay
from sprague.core.play import Play, Policy, Step, misere_justification
from sprague.core.positions import Arity, IntArray, Position, Shape, Sum
from sprague.core.ruleset import Ruleset
from sprague.engines.pruned_search import PrunedSearch
from sprague.solving.found_laws import FoundLaws
from sprague.solving.game_engines import Boxes, GameEngines
from sprague.solving.parts import Decomposition, Outline, PartFinder
from sprague.solving.planned_engine import PlannedEngine
from sprague.solving.planner import Planner

if TYPE_CHECKING:
    from sprague.solving.misere_sums import Quotients


class PlannedPlay(NormalPlay):
    def __init__(self, planner: Planner) -> None:
        super().__init__(PlannedEngine(planner))
        self.planner = planner

    @classmethod
    def of(cls, engines: GameEngines) -> "PlannedPlay":
        return cls(_planner(engines, cls, loopy=False))

    def under(self, policy: Policy) -> "PlannedPlay":
        return PlannedPlay(self.planner.under(policy))

    def advice_on(self, position: Position) -> str | Outcome | None:
        return self.planner.advice(lambda guessing: PlannedPlay(guessing).outcome(position))


class OutcomePlay(Play):
    """Misère or loopy play, in which the planner takes a sum as one part. `whole` searches it."""

    engine: PlannedEngine

    def __init__(self, whole: Play, planner: Planner) -> None:
        super().__init__(whole.ruleset)
        self.misere, self.loopy = whole.misere, whole.loopy
        self.whole, self.planner = whole, planner
        self.engine = PlannedEngine(planner)

    @classmethod
    def of(
        cls, whole: Play, quotients: "Quotients | None" = None, parts: PartFinder | None = None
    ) -> "OutcomePlay":
        # No box engine knows of draws.
        kind = _WithoutBoxes if whole.loopy else GameEngines
        engines = kind(
            whole.ruleset, (), _Outcomes(whole), misere=True, parts=parts, quotients=quotients
        )
        return cls(whole, _planner(engines, functools.partial(cls, whole), loopy=whole.loopy))

    def under(self, policy: Policy) -> "OutcomePlay":
        return OutcomePlay(self.whole, self.planner.under(policy))

    def advice_on(self, position: Position) -> str | Outcome | None:
        quotients = self.planner.engines.quotients
        if quotients and quotients.applies(position):
            return quotients.extent()
        return self.planner.advice(
            lambda guessing: OutcomePlay(self.whole, guessing).outcome(position)
        )

    def explain(self) -> str:
        return self.engine.explain()

    def outcome(self, position: Position) -> Outcome:
        if self.loopy and not self._law_for(position):
            return self.whole.outcome(position)
        return Outcome.P if self.engine.loses(position) else Outcome.N

    def justification(self, position: Position) -> Justification:
        if law := self._law_for(position):
            return law.justification(self.planner.engines.as_numbers(position))
        if type(position) is Sum or self.loopy or self.whole.outcome_at_hand(position):
            return self.whole.justification(position)
        has_moves = any(True for _ in self.ruleset.options(position))
        return misere_justification(self.outcome(position), has_moves=has_moves)

    def winning_steps(self, position: Position) -> Iterator[Step]:
        law = self._law_for(position)
        if isinstance(law, EngineOfSums):
            return law.winning_steps(position)
        if self.loopy and not law:
            return self.whole.winning_steps(position)
        if type(position) is Sum:
            return super().winning_steps(position)
        options = () if self.engine.loses(position) else self.engine.options_worth(position, 0)
        return ((0, option) for option in options)

    def count_winning_steps(self, position: Position) -> int:
        law = self._law_for(position)
        if isinstance(law, EngineOfSums):
            return law.count_winning_steps(position)
        if type(position) is Sum or (self.loopy and not law):
            return super().count_winning_steps(position)
        return 0 if self.engine.loses(position) else self.engine.count_options_worth(position, 0)

    def cheap_grundy(self, position: Position) -> int | None:
        if self.misere or self._law_for(position):
            return None
        return self.whole.cheap_grundy(position)

    def losing(self, shape: Shape) -> IntArray:
        return self.engine.losing(shape)

    def _law_for(self, position: Position) -> Engine | None:
        engine = self.planner.engine_for(self.planner.engines.as_numbers(position), False)
        return engine if self.planner.is_a_law(engine) else None


def _planner(engines: GameEngines, play: Callable[[Planner], Play], *, loopy: bool) -> Planner:
    """Its laws are sought on the same game under a planner that only computes."""
    laws = FoundLaws(engines, loopy=loopy)
    laws.game = Game(play(Planner(engines, laws, Policy.COMPUTE)))
    laws.normal_game = functools.partial(_under_normal_play, engines.ruleset)
    return Planner(engines, laws, Policy.PROVE)


def _under_normal_play(ruleset: Ruleset) -> Game:
    return Game(PlannedPlay.of(GameEngines(ruleset, (), PrunedSearch(ruleset))))


class _WithoutBoxes(GameEngines):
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


def outline_of(
    game: Game, position: Position, least_values: Mapping[str, int] | None = None
) -> Outline | None:
    """How positions like this one fall into independent parts, if the rule shows that they do.

    With `least_values` the outline holds for all values of those parameters from there up.
    """
    play = play_of(game)
    finder = play.planner.engines.parts if isinstance(play, PlannedPlay) else None
    if finder and least_values:
        return finder.outline_for_all_values(position, least_values)
    engine = decomposition_of(game, position)
    return engine.outline() if engine else None


def decomposition_of(game: Game, position: Position) -> Decomposition | None:
    """The engine that values the independent parts of this position, if it has any."""
    play = play_of(game)
    if isinstance(play, NormalPlay) and isinstance(play.engine, Decomposition):
        return play.engine
    finder = play.planner.engines.parts if isinstance(play, PlannedPlay) else None
    return finder.engine_for(position, Policy.PROVE) if finder else None
