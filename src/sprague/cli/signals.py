"""For commands that have child processes or half-written files to clear away."""

import contextlib
import signal
import threading
from collections.abc import Iterator


@contextlib.contextmanager
def tidy_when_terminated() -> Iterator[None]:
    """SIGTERM and SIGHUP act as Ctrl-C does, unless they are ignored, as under nohup."""

    def leave(_number: int, _frame: object) -> None:
        raise KeyboardInterrupt

    is_allowed = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    caught = [n for n in numbers if is_allowed and signal.getsignal(n) is signal.SIG_DFL]
    for number in caught:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
