"""The same tasks on a Dask cluster. Its scheduler and workers need Sprague installed."""

import itertools
import logging
import sys
import threading
from collections import Counter
from collections.abc import Generator, Sequence
from concurrent.futures import CancelledError
from typing import Any

from sprague.core.errors import InputError, LimitError
from sprague.survey.runner import Runner
from sprague.survey.tasks import Result, Task

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_LOOKS = 0.5
_MOST_SUBMITTED = 4096
# Games run apart from their worker, so a lost worker says nothing about the game.
_MOST_LOSSES = 5

_thread = threading.local()


def _on_a_worker(packed: "_Packed") -> Result:
    import distributed

    if not hasattr(_thread, "runner"):
        _thread.runner = Runner()
    runner: Runner = _thread.runner
    worker = distributed.get_worker()
    state = worker.state.tasks[worker.get_current_task()]
    ended, cancelled = threading.Event(), threading.Event()

    def watch() -> None:
        """Dask cannot stop a running task, and would leave a stopped survey's game to its limit."""
        while not ended.wait(_SECONDS_BETWEEN_LOOKS):
            if state.state == "cancelled":
                cancelled.set()
                runner.close()
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        return runner.run(packed.task)
    finally:
        ended.set()
        watcher.join()
        if cancelled.is_set():
            del _thread.runner
            raise distributed.Reschedule  # in case it is wanted after all


class _Packed:
    """Dask looks inside tuples, and would take some for tasks of its own."""

    def __init__(self, task: Task) -> None:
        self.task = task


def run_on_cluster(
    tasks: Sequence[Task], address: str
) -> Generator[tuple[Task, Result], None, None]:
    """In the order in which they end. A lost worker's tasks go to another."""
    if not tasks:
        return
    with _connected(address) as client:
        if not client.nthreads():
            print(f"sprague: waiting for workers to join {address}", file=sys.stderr)
        try:
            yield from _results(client, tasks)
        except (CancelledError, OSError):
            raise LimitError(f"the scheduler at {address} was lost") from None
        except (ImportError, RuntimeError) as error:
            raise InputError(
                f"the cluster at {address} cannot run the tasks; its scheduler and workers need "
                f"this version of Sprague. It says: {str(error).strip().splitlines()[0]}"
            ) from None


def _connected(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            '--scheduler needs Dask. In a clone of Sprague, run: pip install ".[cluster]"'
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its log has tracebacks
    try:
        return distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None


def _results(client: Any, tasks: Sequence[Task]) -> Generator[tuple[Task, Result], None, None]:
    import distributed

    waiting = iter(tasks)
    running: dict[Any, Task] = {}
    losses: Counter[str] = Counter()
    ended = distributed.as_completed(loop=client.loop)

    def submit(task: Task) -> None:
        future = client.submit(_on_a_worker, _Packed(task), pure=False)
        running[future] = task
        ended.add(future)

    for task in itertools.islice(waiting, _MOST_SUBMITTED):
        submit(task)
    for future in ended:
        task = running.pop(future)
        try:
            result = future.result()
        except distributed.KilledWorker:
            losses[task.member.name] += 1
            if losses[task.member.name] > _MOST_LOSSES:
                raise LimitError(f"workers keep dying while they run {task.member.name}") from None
            submit(task)
            continue
        yield task, result
        if following := next(waiting, None):
            submit(following)
