"""The errors that a user can cause."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from enum import Enum, auto


class SpragueError(Exception):
    """The root of every error that a user can cause.

    >>> import sprague as sg
    >>> try:
    ...     sg.load("nim").grundy(-1)
    ... except sg.SpragueError as error:
    ...     print(error)
    a pile cannot be negative: -1
    """


class InputError(SpragueError, ValueError):
    """A position, number, name or file is wrong. The command exits with 2."""


class RuleError(SpragueError):
    """A user's rule failed at ``position``; ``__cause__`` is what it raised. Exit status 2."""

    def __init__(self, message: str, position: object = None) -> None:
        super().__init__(message)
        self.position = position


class CycleError(SpragueError):
    """Play can go on for ever. ``cycle`` starts and ends at one position. Exit status 2."""

    def __init__(self, message: str, cycle: Iterable[Hashable] = ()) -> None:
        super().__init__(message)
        self.cycle = tuple(cycle)


class Limit(Enum):
    """The kinds of limit, so that no code need read a message."""

    # The user's time limit has passed.
    TIME = auto()
    # The work was cut short by a budget of Sprague's own, and might finish with a larger one.
    BUDGET = auto()
    # The work needs, or is estimated to need, more than the memory budget.
    MEMORY = auto()
    # The work is estimated to take too long, and was not done.
    EFFORT = auto()
    # The question is beyond what a method covers, whatever the time and memory.
    SCOPE = auto()


class LimitError(SpragueError):
    """The question is sound, but has no answer within the limits. Exit status 1."""

    def __init__(self, *args: object, limit: Limit = Limit.SCOPE) -> None:
        super().__init__(*args)
        self.limit = limit


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place`, such as a file and a line, before the message of an error from inside."""
    try:
        yield
    except SpragueError as error:
        error.args = (f"{place}: {error}",)
        raise


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the known word nearest to a mistyped one, or nothing."""
    import difflib

    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""
