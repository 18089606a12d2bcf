"""What is asked of one game, and what comes back."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from sprague.rules.code_notation import was_misread

# This enters the digest of a game that version 0.1 misread, so that its old row is not used.
REVISED_NOTATION = "notation 2"


class Source(NamedTuple):
    """A game's file, at `path` as it was typed, and the modules beside it that it imports.

    The keys of `contents` are paths from `folder`, and the game's own file comes first.
    """

    path: str
    folder: str
    contents: Mapping[str, bytes]
    digest: str


class Member(NamedTuple):
    """`params` are as typed, and `spec` starts with the source's path if there is a source."""

    spec: str
    params: tuple[str, ...] = ()
    source: Source | None = None

    @property
    def name(self) -> str:
        return " ".join([self.spec, *self.params])

    @property
    def digest(self) -> str:
        """A stored result counts only while this stays the same."""
        if self.source:
            return self.source.digest
        return REVISED_NOTATION if was_misread(self.spec) else ""


class Question(NamedTuple):
    """`kind` is a key of `COLUMNS`."""

    kind: str
    misere: bool = False
    loopy: bool = False
    piles: int | None = None


class Effort(NamedTuple):
    """The limits for each game. `limit` counts heaps, and is for periods and quotients."""

    limit: int | None
    seconds: float
    memory: int


class Task(NamedTuple):
    member: Member
    question: Question
    effort: Effort


class Status(StrEnum):
    PROVED = "proved"
    CONJECTURED = "conjectured"
    UNSOLVED = "unsolved"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    FAILED = "failed"
    CRASHED = "crashed"


FINISHED = (Status.PROVED, Status.CONJECTURED, Status.UNSOLVED)


class Result(NamedTuple):
    """`found` has keys of the question's `COLUMNS`, and `detail` is a sentence or nothing."""

    status: Status
    effort: Effort
    found: Mapping[str, Any] = {}
    detail: str | None = None

    @property
    def is_proved(self) -> bool:
        return self.status is Status.PROVED

    def after(self, earlier: "Result") -> "Result":
        """A run that gets less far loses nothing that an earlier one found."""
        if earlier.is_proved:
            return earlier
        if self.status not in FINISHED:
            return self._replace(found=earlier.found)
        is_shorter = any(
            self.found.get(key, 0) < earlier.found.get(key, 0) for key in ("limit", "to_heap")
        )
        return earlier if is_shorter and earlier.status in FINISHED and not self.is_proved else self

    def might_improve(self, task: Task) -> bool:
        """Whether the task has more of what this result ran out of."""
        before, now = self.effort, task.effort
        more_heaps = (now.limit or 0) > (before.limit or 0)
        more_time, more_memory = now.seconds > before.seconds, now.memory > before.memory
        match self.status:
            case Status.PROVED:
                return False
            case Status.UNSOLVED | Status.CONJECTURED if task.question.kind == "period":
                return more_heaps or (now.limit is None and before.limit is not None)
            case Status.UNSOLVED if task.question.kind == "quotient":
                return more_heaps or more_time or more_memory or now.limit != before.limit
            case Status.TIMEOUT:
                return more_time or now.limit != before.limit
            case Status.MEMORY:
                return more_memory or now.limit != before.limit
        return more_heaps or more_time or more_memory


COLUMNS = {
    "period": ("preperiod", "period", "saltus", "theorem", "limit"),
    "discover": ("law", "formula", "basis", "gives_values", "tested"),
    "quotient": ("order", "losing", "preperiod", "period", "to_heap"),
}
