"""Tasks on this machine's processes."""

import queue
import threading
from collections import deque
from collections.abc import Generator, Sequence

from sprague.survey.runner import Runner
from sprague.survey.tasks import Result, Task


def run_locally(tasks: Sequence[Task], workers: int) -> Generator[tuple[Task, Result], None, None]:
    """In the order in which they end. Closing the generator ends the processes."""
    waiting = deque(tasks)
    ended: queue.SimpleQueue[tuple[Task, Result] | Exception] = queue.SimpleQueue()

    def work(runner: Runner) -> None:
        with runner:
            try:
                while task := _next_of(waiting):
                    ended.put((task, runner.run(task)))
            except Exception as error:
                ended.put(error)

    runners = [Runner() for _ in range(min(workers, len(tasks)))]
    threads = [threading.Thread(target=work, args=[runner], daemon=True) for runner in runners]
    try:
        for thread in threads:
            thread.start()
        for _ in tasks:
            if isinstance(item := ended.get(), Exception):
                raise item
            yield item
    finally:
        waiting.clear()
        for runner in runners:
            runner.close()
        for thread in threads:
            if thread.is_alive():
                thread.join()


def _next_of(waiting: deque[Task]) -> Task | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
