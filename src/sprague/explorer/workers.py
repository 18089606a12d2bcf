"""The processes that do the work, so that no rule can stop the server."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from typing import Any, TypeAlias

from sprague.explorer.stalls import Stall
from sprague.explorer.subject import Subject
from sprague.processes import ending_text, kill_group, kill_timer, start_apart

# A table's cells come as bytes, and anything else as a record for JSON.
Reply: TypeAlias = dict[str, Any] | bytes

# The tab that asks, and its question.
_Asker: TypeAlias = tuple[str, str]

# Questions in one lane share a process, and so what it has computed. Slow ones have their own.
LANES = {
    "table": "table",
    "small": "table",
    "predict": "table",
    "lines": "table",
    "describe": "play",
    "cell": "play",
    "locate": "play",
    "play": "play",
    "point": "play",
    "law": "law",
    "argument": "proof",
    "prove": "proof",
}
LEAVE = "leave"
_FIRST_LANES = ("play", "table")
_SECONDS_OF_GRACE, _SECONDS_TO_CANCEL = 3, 1
_STALE: Reply = {"error": "a newer request took its place", "stale": True}


class _Worker:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._child: subprocess.Popen[bytes] | None = None
        # One request at a time has the turn. The lock guards the fields and the child's input.
        self._turn, self._lock = threading.Lock(), threading.RLock()
        self._tickets = 0
        self._latest: dict[_Asker, int] = {}
        self._running: tuple[_Asker, int] | None = None
        self._is_closed = False
        # Of the request that is running.
        self._stall: Stall | None = None

    def stall_of(self, tab: str) -> Stall | None:
        running = self._running
        return self._stall if running and running[0][0] == tab else None

    def start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._child is None or self._child.poll() is not None:
                self._discard()
                self._child = start_apart(
                    [sys.executable, "-P", "-m", "sprague.explorer.child"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                )
                _send(self._child, self._subject)
            return self._child

    def ask(self, asker: _Asker, details: dict[str, Any]) -> Reply:
        """An earlier request of the same asker is cancelled."""
        with self._lock:
            self.cancel(asker)
            ticket = self._latest[asker] = self._tickets = self._tickets + 1
        with self._turn:
            with self._lock:
                if self._is_closed or self._latest.get(asker) != ticket:
                    return _STALE
                child, self._running = self.start(), (asker, ticket)
                _send(child, (ticket, asker[1], details))
            reply = self._reply_of(child)
            with self._lock:
                stall, self._stall, self._running = self._stall, None, None
                if stall and isinstance(reply, dict) and "error" in reply and not reply.get("line"):
                    reply = {"error": f"{stall.text}.\nThen {reply['error']}", "line": stall.line}
                return reply if self._latest.get(asker) == ticket else _STALE

    def cancel(self, asker: _Asker) -> None:
        """The child is asked to stop, so that it keeps its tables. If it does not, it is killed."""
        with self._lock:
            self._latest.pop(asker, None)
            if self._running and self._running[0] == asker and self._child:
                timer = threading.Timer(_SECONDS_TO_CANCEL, self._kill_if_at, [self._running])
                timer.daemon = True
                timer.start()
                _send(self._child, self._running[1])

    def close(self) -> None:
        if child := self._child:
            kill_group(child)  # First, as a thread may hold the lock while it writes to the child.
        with self._lock:
            self._is_closed = True
            self._latest.clear()
            if self._child:
                kill_group(self._child)
            if self._running is None:
                self._discard()

    def _reply_of(self, child: subprocess.Popen[bytes]) -> Reply:
        assert child.stdout
        seconds = self._subject.seconds
        with (
            kill_timer(child, 1.2 * seconds + _SECONDS_OF_GRACE) as expired,
            contextlib.suppress(OSError, EOFError, pickle.UnpicklingError),
        ):
            while isinstance(message := pickle.load(child.stdout), Stall):
                self._stall = message
            reply: Reply = message
            return reply
        with self._lock:
            self._discard()
        if expired.is_set():
            return {"error": f"the rule was still running at the time limit of {seconds:g} s"}
        return {"error": f"the rule's process {ending_text(child.returncode)}"}

    def _kill_if_at(self, running: tuple[_Asker, int]) -> None:
        if self._running is running and (child := self._child):
            kill_group(child)

    def _discard(self) -> None:
        child, self._child = self._child, None
        if child:
            kill_group(child)
            with contextlib.suppress(OSError), child:
                pass  # Leaving closes its pipes and waits.


def _send(child: subprocess.Popen[bytes], message: object) -> None:
    assert child.stdin
    with contextlib.suppress(OSError):  # The reader of its replies will find that it has ended.
        child.stdin.write(pickle.dumps(message))
        child.stdin.flush()


class Workers:
    def __init__(self, subject: Subject) -> None:
        self._subject, self._is_closed = subject, False
        self._lanes: dict[str, _Worker] = {}
        self.renew()

    def renew(self) -> None:
        """New processes have no trace of a file's earlier text."""
        if self._is_closed:
            return
        old, self._lanes = self._lanes, {lane: _Worker(self._subject) for lane in LANES.values()}
        for worker in old.values():
            worker.close()
        for lane in _FIRST_LANES:
            self._lanes[lane].start()

    def ask(self, question: str, details: dict[str, Any]) -> Reply:
        """Only a tab's own requests cancel each other. Those of two tabs take turns."""
        tab = str(details.get("tab"))
        if question == LEAVE or details.get("leaves"):  # The tab has turned from its game.
            for other, lane in LANES.items():
                self._lanes[lane].cancel((tab, other))
        if question == "describe":  # It has another position, and the last may have hung.
            self._lanes[LANES["play"]].cancel((tab, "play"))
        return (
            {} if question == LEAVE else self._lanes[LANES[question]].ask((tab, question), details)
        )

    def stall_of(self, tab: str) -> Stall | None:
        return next(filter(None, (worker.stall_of(tab) for worker in self._lanes.values())), None)

    def close(self) -> None:
        self._is_closed = True
        for worker in self._lanes.values():
            worker.close()
