"""Child processes that Ctrl-C does not reach: starting and ending one, and saying how it ended."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from typing import Any


def start_apart(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """In a group of its own, where Ctrl-C cannot reach it and pass for a crash."""
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(command, start_new_session=True, **options)


def kill_group(child: subprocess.Popen[bytes]) -> None:
    """With the processes that it started."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            child.kill()
        else:
            os.killpg(child.pid, signal.SIGKILL)


@contextlib.contextmanager
def kill_timer(child: subprocess.Popen[bytes], seconds: float) -> Iterator[threading.Event]:
    """Kills the child if the block lasts this long, and then sets the event."""
    expired = threading.Event()

    def expire() -> None:
        expired.set()
        kill_group(child)

    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), expire)
    timer.daemon = True
    timer.start()
    try:
        yield expired
    finally:
        timer.cancel()


def ending_text(status: int) -> str:
    if status >= 2**31:  # Windows reports a crash so.
        return f"crashed with the code {status:#x}"
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"
