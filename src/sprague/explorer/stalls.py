"""Notices that a rule stays long at one position. It may only be slow, so it is not stopped."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from sprague.core.safe_points import frames_of

_SECONDS_BETWEEN_LOOKS, _LOOKS_FOR_A_STALL = 0.1, 15


class Stall(NamedTuple):
    text: str
    line: int


class StallWatch:
    """Watches the thread that makes it, as that runs the file at this path."""

    def __init__(self, path: str, report: Callable[[Stall], None]) -> None:
        self._path, self._report, self._thread = (
            os.path.abspath(path),
            report,
            threading.get_ident(),
        )
        self._looks: Counter[str | None] = Counter()
        threading.Thread(target=self._watch, daemon=True).start()

    def start_afresh(self) -> None:
        self._looks = Counter()

    def _watch(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            self._look()

    def _look(self) -> None:
        frames = frames_of(self._thread)
        own = [frame for frame in frames if os.path.abspath(frame.f_code.co_filename) == self._path]
        if not own:
            return
        from sprague.rules.user.whereabouts import position_in_hand

        position, line = position_in_hand(frames), own[0].f_lineno
        if position is None and own[-1].f_code.co_name != "<module>":
            return
        self._looks[position] += 1
        if self._looks[position] == _LOOKS_FOR_A_STALL:
            what = f"the rule is stuck at position {position}" if position else "loading is stuck"
            place = f"{os.path.basename(self._path)}, line {line}"
            self._report(Stall(f"{what} ({place}); a loop there may be endless", line))
