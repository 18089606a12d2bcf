"""All that an answer has used, so that its basis is the weakest of them.

The outcome, the value and the move of one solution may each come from another method.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sprague.core.answers import Justification

_used: ContextVar[list[Callable[[], Justification]] | None] = ContextVar("used", default=None)


def rests_on(justification: Callable[[], Justification]) -> None:
    """Note what the answer in hand uses. It is called only if the answer's basis is wanted."""
    if (used := _used.get()) is not None:
        used.append(justification)


@contextmanager
def unrecorded() -> Iterator[None]:
    """For work that the answer does not use, such as a method that is only tried."""
    token = _used.set(None)
    try:
        yield
    finally:
        _used.reset(token)


class Evidence:
    """A `with` block that collects what the work inside it rests on."""

    def __init__(self) -> None:
        self._used: list[Callable[[], Justification]] = []

    def __enter__(self) -> "Evidence":
        self._token = _used.set(self._used)
        return self

    def __exit__(self, *_: object) -> None:
        _used.reset(self._token)

    def justifications(self) -> list[Justification]:
        return [used() for used in tuple(self._used)]

    def added_to(self, justification: Justification) -> Justification:
        """The justification, with the basis and the reason of anything weaker that was used."""
        return functools.reduce(Justification.weakened_by, self.justifications(), justification)
