"""The process in which games run: pickled tasks in, pickled results out."""

import contextlib
import gc
import math
import os
import pickle
import queue
import signal
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator
from typing import BinaryIO

from sprague.processes import limit_memory, private_pipes
from sprague.survey.answering import answer
from sprague.survey.tasks import Task

_LONGEST_ALARM = 10**8


def main() -> None:
    sys.set_int_max_str_digits(0)
    tasks_in, results_out = private_pipes()
    tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(tasks_in, tasks), daemon=True).start()
    gc.freeze()  # so that a collection costs little
    result = None  # the first says only that the process is ready
    while True:
        results_out.write(pickle.dumps(result))
        results_out.flush()
        task = tasks.get()
        _set_alarm(2 * task.effort.seconds + 60)
        limit_memory(task.effort.memory)
        with _forgetting_users_modules():
            result = answer(task)
        _set_alarm(0)
        gc.collect()  # a game lies in a cycle, and the collector cannot see its native tables


def _listen(stream: BinaryIO, tasks: "queue.SimpleQueue[Task]") -> None:
    """The stream ends when the survey does, however it was stopped."""
    try:
        while True:
            tasks.put(pickle.load(stream))
    finally:
        os._exit(0)


@contextlib.contextmanager
def _forgetting_users_modules() -> Iterator[None]:
    """What a rule's helpers remember from one game could give the next a wrong answer."""
    before = set(sys.modules)
    yield
    homes = [sysconfig.get_path(kind) for kind in ("stdlib", "platstdlib", "purelib", "platlib")]
    homes += [*site.getsitepackages(), site.getusersitepackages()]
    libraries = tuple(os.path.join(home, "") for home in homes)
    for name in set(sys.modules) - before:
        module = getattr(sys.modules[name], "__dict__", {})
        places = [module["__file__"]] if module.get("__file__") else module.get("__path__", ())
        is_own = name.partition(".")[0] == "sprague"
        if not is_own and any(not str(place).startswith(libraries) for place in places):
            del sys.modules[name]


def _set_alarm(seconds: float) -> None:
    """Ends a process whose survey is gone, even in a call that holds the interpreter."""
    if sys.platform != "win32":
        signal.alarm(math.ceil(min(seconds, _LONGEST_ALARM)))


if __name__ == "__main__":
    main()
