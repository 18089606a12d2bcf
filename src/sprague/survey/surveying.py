"""A survey: run what the store lacks, and give every result in the family's order."""

import contextlib
from collections.abc import Callable, Generator, Sequence
from typing import TypeAlias

from sprague.core.limits import Pulse
from sprague.survey.store import Row, Store
from sprague.survey.tasks import Result, Status, Task

Executor: TypeAlias = Callable[[Sequence[Task]], Generator[tuple[Task, Result], None, None]]


class Survey:
    """With `retry`, every game without a proof runs again."""

    def __init__(self, tasks: Sequence[Task], store: Store, *, retry: bool) -> None:
        self._tasks, self._store = tasks, store
        self._known: dict[str, Result] = {}
        self.left: list[Task] = []
        for task in tasks:
            result = store.result_of(task)
            if result and result.status is not Status.PROVED and retry:
                result = None
            if result is None or result.might_improve(task):
                self.left.append(task)
            else:
                self._known[task.member.name] = result

    def rows(self, execute: Executor) -> Generator[Row, None, None]:
        pulse, done = Pulse("the survey"), 0
        with contextlib.closing(execute(self.left)) as arrivals:
            for member, question, _ in self._tasks:
                while member.name not in self._known:
                    task, result = next(arrivals)
                    self._store.put(task, result)
                    self._known[task.member.name] = result
                    done += 1
                    pulse(done / len(self.left), f"{done:,} of {len(self.left):,} games")
                yield Row(member.name, question, member.digest, self._known.pop(member.name))
