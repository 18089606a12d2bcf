"""A line of progress on standard error: only on a terminal, and only after a second."""

import contextlib
import io
import os
import sys
import time
from collections.abc import Iterator
from typing import TextIO, cast

from sprague.core.limits import listening

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_UPDATES = 0.2


class _ProgressLine(io.TextIOBase):
    """Also the stream for results, so that it can get out of their way."""

    def __init__(self, results: TextIO) -> None:
        self._results = results
        self._started = time.monotonic()
        self._next_update = self._started + _QUIET_SECONDS
        self._shown = 0

    def update(self, what: str, fraction: float | None, detail: str) -> None:
        now = time.monotonic()
        if now >= self._next_update:
            self._next_update = now + _SECONDS_BETWEEN_UPDATES
            facts = [f"{fraction:.0%}" if fraction else "", detail, f"{now - self._started:.0f} s"]
            columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            self._show(f"{what}: {', '.join(filter(None, facts))}"[: columns - 1])

    def clear(self) -> None:
        if self._shown:
            self._show("")

    def write(self, text: str) -> int:
        self.clear()
        return self._results.write(text)

    def flush(self) -> None:
        self._results.flush()

    def isatty(self) -> bool:
        return self._results.isatty()

    def _show(self, line: str) -> None:
        sys.stderr.write(f"\r{line.ljust(self._shown)}\r")
        sys.stderr.flush()
        self._shown = len(line)


@contextlib.contextmanager
def showing_progress(results: TextIO) -> Iterator[TextIO]:
    """Gives the stream to which results must go meanwhile."""
    if not sys.stderr.isatty():
        yield results
        return
    line = _ProgressLine(results)
    try:
        with listening(line.update):
            yield cast(TextIO, line) if results.isatty() else results
    finally:
        line.clear()
