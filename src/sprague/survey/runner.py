"""Runs tasks in a child process, so that no game can stop another."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading

from sprague.core.errors import InputError
from sprague.processes import ending_text, kill_group, kill_timer, start_apart
from sprague.survey.tasks import Result, Status, Task

# A game that checks the clock gets this long to say how far it came.
_SECONDS_OF_GRACE = 2


class Runner:
    """The child stays from task to task, as starting takes longer than most games."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._is_closed = False
        self._starting = threading.Lock()

    def run(self, task: Task) -> Result:
        is_used = self._child is not None
        result = self._attempt(task)
        if result.status in (Status.MEMORY, Status.CRASHED):
            self._stop()
            if is_used:  # an earlier game may be to blame
                return self.run(task)
        return result

    def close(self) -> None:
        """From any thread. A task that is running ends as crashed."""
        with self._starting:
            self._is_closed = True
            if child := self._child:
                kill_group(child)

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *error: object) -> None:
        self._stop()

    def _attempt(self, task: Task) -> Result:
        child, effort = self._child or self._start(), task.effort
        assert child.stdin
        assert child.stdout
        with kill_timer(child, effort.seconds * 1.1 + _SECONDS_OF_GRACE) as expired:
            with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
                child.stdin.write(pickle.dumps(task))
                child.stdin.flush()
                result: Result = pickle.load(child.stdout)
                return result
            child.wait()
        self._stop()
        if expired.is_set():
            detail = f"it was stopped at the time limit of {effort.seconds:g} s"
            return Result(Status.TIMEOUT, effort, {}, detail)
        return Result(Status.CRASHED, effort, {}, f"its process {ending_text(child.returncode)}")

    def _start(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._is_closed:
                raise InputError("the survey has ended")
            self._child = child = start_apart(
                [sys.executable, "-P", "-m", "sprague.survey.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            )
        assert child.stdout
        try:
            pickle.load(child.stdout)
        except (EOFError, pickle.UnpicklingError):
            self._stop()
            raise InputError(f"a worker process of {sys.executable} did not start") from None
        return child

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            kill_group(child)
            with contextlib.suppress(OSError), child:
                pass  # leaving closes its pipes and waits
