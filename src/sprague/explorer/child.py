"""A worker's process. It gets the subject, and then requests; a lone ticket cancels its request."""

import _thread
import os
import pickle
import queue
import re
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any, BinaryIO

from sprague.core.errors import SpragueError
from sprague.core.limits import limits
from sprague.core.questions import question
from sprague.explorer.answers import game, guess, law, play, table
from sprague.explorer.answers.session import Request, Sessions
from sprague.explorer.stalls import StallWatch
from sprague.explorer.subject import Subject
from sprague.processes import limit_memory, private_pipes

_ANSWERS: dict[str, Callable[[Request], dict[str, Any] | bytes]] = {
    "describe": game.describe,
    "table": table.values,
    "small": table.small_positions,
    "cell": table.cell,
    "predict": guess.predict,
    "locate": table.locate,
    "law": law.discover,
    "lines": law.lines,
    "argument": law.argument,
    "prove": guess.prove,
    "play": play.play,
    "point": play.point,
}


class _Cancelled(BaseException):
    """Like KeyboardInterrupt, it passes a rule's `except Exception`."""


class _Inbox:
    def __init__(self, stream: BinaryIO) -> None:
        self.requests: queue.SimpleQueue[tuple[int, str, dict[str, Any]]] = queue.SimpleQueue()
        self.running: int | None = None
        self.cancelled: int | None = None
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._listen, args=(stream,), daemon=True).start()

    def _listen(self, stream: BinaryIO) -> None:
        """The stream ends when the server does, however it was stopped."""
        try:
            while True:
                message = pickle.load(stream)
                if isinstance(message, int):
                    self.cancelled = message
                    _thread.interrupt_main()
                else:
                    self.requests.put(message)
        finally:
            os._exit(0)

    def _interrupt(self, *_: object) -> None:
        if self.running is not None and self.running == self.cancelled:
            self.running = None
            raise _Cancelled


def main() -> None:
    sys.set_int_max_str_digits(0)
    sys.dont_write_bytecode = True  # A module that is saved twice in a second would be read stale.
    requests_in, replies_out = private_pipes()
    subject: Subject = pickle.load(requests_in)
    limit_memory(subject.memory)
    inbox, sessions = _Inbox(requests_in), Sessions(subject)
    writing = threading.Lock()

    def send(message: object) -> None:
        with writing:
            replies_out.write(pickle.dumps(message))
            replies_out.flush()

    watch = StallWatch(subject.path, send) if subject.path else None
    import numpy  # noqa: F401 (The first table need not wait for it.)

    while True:
        ticket, name, details = inbox.requests.get()
        reply: dict[str, Any] | bytes = {}
        if watch:
            watch.start_afresh()
        try:
            inbox.running = ticket
            if inbox.cancelled != ticket:
                reply = _answer(subject, sessions, name, details)
            inbox.running = None
        except _Cancelled:
            sessions.drop_if_spoilt()
        send(reply)


def _answer(
    subject: Subject, sessions: Sessions, name: str, details: dict[str, Any]
) -> dict[str, Any] | bytes:
    try:
        with limits(memory=subject.memory, seconds=subject.seconds, threads=subject.threads):
            reply = question(sessions.answer)(_ANSWERS[name], details)
        if isinstance(reply, dict) and (fault := reply.get("fault")):
            reply["fault"] = {"error": fault, "line": _line_in(fault, subject.path)}
        return reply
    except SpragueError as error:
        return {"error": str(error), "line": _line_in(str(error), subject.path)}
    except MemoryError:
        return {"error": "the work ran out of memory; start again with a larger --memory"}
    except Exception as error:
        traceback.print_exc()
        return {"error": f"Sprague itself failed, with {error!r}; the terminal has the details"}


def _line_in(message: str, path: str | None) -> int | None:
    found = path and re.search(rf"{re.escape(os.path.basename(path))}[,:] line ([0-9]+)", message)
    return int(found[1]) if found else None


if __name__ == "__main__":
    main()
