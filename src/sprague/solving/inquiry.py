"""One job, with all that the methods of its game may draw on."""

import functools
from collections.abc import Callable
from typing import Generic, NamedTuple

from sprague.core.engine import Engine, Unsuited
from sprague.core.evidence import unrecorded
from sprague.core.play import Policy
from sprague.solving.found_laws import FoundLaws
from sprague.solving.game_engines import GameEngines
from sprague.solving.jobs import Answer, Job
from sprague.solving.searches import Search
from sprague.solving.sizes import has_few_piles


class Answered(NamedTuple, Generic[Answer]):
    """`engine` is None if the answer was put together from smaller questions."""

    answer: Answer
    engine: Engine | None


class Inquiry(Generic[Answer]):
    def __init__(
        self, engines: GameEngines, laws: FoundLaws, policy: Policy, job: Job[Answer]
    ) -> None:
        self.engines, self.laws, self.policy, self.job = engines, laws, policy, job
        self.part = job.part
        # Those that are in the race already, and so need not be found again.
        self.known_laws: list[Engine] = []

    @functools.cached_property
    def search(self) -> Search:
        shape = None if self.job.may_be_lucky else self.job.shape
        return Search(self.engines.ruleset, self.part, shape)

    @functools.cached_property
    def has_few_piles(self) -> bool:
        return has_few_piles(self.engines.ruleset, self.part)

    def ask(self, engine: Engine) -> Answered[Answer]:
        """The planner records what the answer rests on, once it knows which engine gave it."""
        with unrecorded():
            return Answered(self.job.ask(engine), engine)

    def asking(self, engine: Engine) -> Callable[[], Answered[Answer]]:
        return functools.partial(self.ask, engine)

    def asking_law(self, seek: Callable[[], Engine | None]) -> Callable[[], Answered[Answer]]:
        """`seek` gives None, or raises Unsuited with its reason, if it finds nothing."""

        def run() -> Answered[Answer]:
            with unrecorded():
                law = seek()
            if law is None or law in self.known_laws:
                raise Unsuited
            if not self.job.suits_law(law):
                raise Unsuited("the one that was found does not say enough")
            return self.ask(law)

        return run
