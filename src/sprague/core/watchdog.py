"""Stops any work that passes its time or memory, whether or not that work ever asks.

Each question, and each `limits` block inside one, opens a `Watch` on its thread's stack. One
thread looks at all stacks many times a second, and ends when there are none. If a limit has
passed, it marks one watch as failed and has `Interruption` raised at a safe point of the work.
That is no `Exception`, so it travels up to the failed watch, whose owner raises `LimitError`.

A budget of work is enforced here only against the user's own code, which has no safe points.

The innermost watch fails first, so that its caller can report what it has found. If the work
goes on even so, the watch whose limit it is fails, and nothing in between can catch that.
"""

import _thread
import math
import os
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, NamedTuple

from sprague.core.delivery import MainThreadSignals, exception_sender
from sprague.core.errors import Limit
from sprague.core.resident import Meter
from sprague.core.safe_points import (
    Safety,
    above,
    frames_from,
    frames_of,
    is_in_library,
    is_in_users_code,
    safety,
)
from sprague.core.work import Budget

# After its deadline, work has this long to stop by its own `Pulse`, which says how far it got.
_SECONDS_FOR_A_PULSE = 0.05
# Work that has given a part of itself a watch has this long to report that part's result.
SECONDS_TO_WRAP_UP = 0.4
_SECONDS_FOR_A_SAFE_POINT = 0.2
_SECONDS_TO_UNWIND = 0.2
_SECONDS_BETWEEN_ROUNDS = 0.01
_IDLE_ROUNDS = 10
# A small budget can be passed by a quarter between two rounds, so the timer also looks.
_SMALL_BUDGET = 500 * 10**6
_TIMER_FOR_A_SMALL_BUDGET, _TIMER_FOR_A_LARGE_BUDGET = 0.003, 0.05
_TIMER_FOR_A_SAFE_POINT = 0.001
# Work may fill its budget on purpose, and the interpreter's own needs come on top.
_TOLERANCE = 1.08
_LEAST_ALLOWANCE = 32 * 10**6
_CHANCES_TO_FREE_MEMORY = 2


class Failure(NamedTuple):
    """`memory` is the budget of the watch whose limit has passed."""

    limit: Limit
    memory: int


class Watch:
    """The limits of one piece of work. Without `memory` it is a pause, which hides those below.

    `base` is the frame of the question that the work belongs to.
    """

    failure: Failure | None = None
    failed_at = -math.inf
    grace = _SECONDS_FOR_A_PULSE
    # When a safe point was first looked for.
    due_since: float | None = None
    memory_failures = 0
    # These are set when it opens.
    began: float
    floor: int | None

    def __init__(
        self,
        memory: int | None,
        deadline: float | None,
        base: FrameType | None,
        budget: Budget | None = None,
    ) -> None:
        self.memory, self.deadline, self.base, self.budget = memory, deadline, base, budget


class Interruption(BaseException):
    """It is not an `Exception`, so that a rule cannot take it for an error of its own."""

    def __del__(self) -> None:
        # A bare `except` has swallowed it, and the rule must not go on to give wrong options.
        if (watch := _failed_watch()) is not None:
            sys.settrace(_trace_nothing)
            for frame in above(frames_from(sys._getframe().f_back), watch.base):
                frame.f_trace = _interrupt_again


# For each thread that is inside a question, its watches from the outermost.
stacks: dict[int, list[Watch]] = {}
# Each round calls these with the bytes that may still be taken, and whether a library is at work.
observers: list[Callable[[int, bool], None]] = []
# These are called when a thread begins a question while another is inside one.
on_company: list[Callable[[], None]] = []
_meter = Meter()
_thread_runs = _thread.allocate_lock()
_handler_runs = _thread.allocate_lock()


def open_watch(thread: int, stack: list[Watch], watch: Watch) -> None:
    watch.began = time.monotonic()
    watch.floor = _meter.recent(watch.began)
    stack.append(watch)
    if len(stack) > 1:
        stack[-2].grace = SECONDS_TO_WRAP_UP
        return
    stacks[thread] = stack
    for notify in tuple(on_company):
        notify()
    is_small = (watch.memory or 0) < _SMALL_BUDGET
    _signals.start(thread, _TIMER_FOR_A_SMALL_BUDGET if is_small else _TIMER_FOR_A_LARGE_BUDGET)
    if _thread_runs.acquire(False):
        try:
            _thread.start_new_thread(_patrol, ())
        except RuntimeError:  # The system has no thread to give, so only the timer is left.
            _thread_runs.release()


def leave(thread: int) -> None:
    """The thread's outermost watch has closed."""
    _signals.stop(thread)
    stacks.pop(thread, None)


def discount(stack: list[Watch], pause: Watch) -> None:
    """The time and memory that were spent in a pause do not count for the watches around it."""
    now = time.monotonic()
    reading = _meter.recent(now)
    for watch in stack:
        if watch.deadline is not None:
            watch.deadline += now - pause.began
        if reading is not None and watch.floor is not None and pause.floor is not None:
            watch.floor += reading - pause.floor


def _active(stack: list[Watch]) -> list[Watch]:
    """Return the watches that no pause hides."""
    active: list[Watch] = []
    for watch in stack[:]:
        active = [] if watch.memory is None else [*active, watch]
    return active


def _room(watch: Watch, reading: int) -> int:
    if watch.floor is None:
        watch.floor = reading
    allowance = max(int((watch.memory or 0) * _TOLERANCE), _LEAST_ALLOWANCE)
    return allowance - (reading - watch.floor)


class _Verdict(NamedTuple):
    """`owner` has passed its limit, and `target` is to fail for it."""

    limit: Limit
    owner: Watch
    target: Watch


def _verdict(watches: list[Watch], reading: int) -> _Verdict | None:
    now = time.monotonic()
    if any(now < watch.failed_at + _SECONDS_TO_UNWIND for watch in watches):
        return None
    for watch in watches:
        if watch.deadline is not None and now > max(watch.deadline, watch.began) + watch.grace:
            return _Verdict(Limit.TIME, watch, watch)
        if _room(watch, reading) < 0:
            has_chance = watch.memory_failures < _CHANCES_TO_FREE_MEMORY
            return _Verdict(Limit.MEMORY, watch, watches[-1] if has_chance else watch)
        watch.memory_failures = 0
    for watch in watches:
        if watch.budget is not None and watch.budget.is_overrun():
            return _Verdict(Limit.BUDGET, watch, watch)
        watch.due_since = None
    return None


def _may_stop(verdict: _Verdict, frames: list[FrameType]) -> bool:
    working = above(frames, verdict.target.base)
    if verdict.limit is Limit.BUDGET and not is_in_users_code(working):
        return False
    found, now = safety(working), time.monotonic()
    if verdict.owner.due_since is None:
        verdict.owner.due_since = now
    if found is Safety.RISKY:
        return now > verdict.owner.due_since + _SECONDS_FOR_A_SAFE_POINT
    return found is Safety.SAFE


def _on_signal(_number: int, top: FrameType | None) -> None:
    thread = _thread.get_ident()
    if not stacks.get(thread):
        _signals.stop(thread)  # Ctrl-C may have cut the end of a question short.
        return
    watches = _active(stacks[thread])
    if top is None or not watches or _handler_runs.locked():
        return
    with _handler_runs:
        in_library = is_in_library(above(frames_from(top), watches[0].base))
        verdict = _verdict(watches, _meter.read(in_library=in_library))
        if verdict is None:
            return
        if not _may_stop(verdict, frames_from(top)):
            # The other thread runs only where this one lets it, which may never be a safe point.
            _signals.start(thread, _TIMER_FOR_A_SAFE_POINT)
            return
        verdict.owner.memory_failures += 1
        verdict.target.failure = Failure(verdict.limit, verdict.owner.memory or 0)
        verdict.target.failed_at = time.monotonic()
    raise Interruption


def _send(thread: int, verdict: _Verdict) -> None:
    """Interrupt a thread that signals cannot reach."""
    send = exception_sender()
    failure = Failure(verdict.limit, verdict.owner.memory or 0)
    frames = frames_of(thread)
    if not frames:
        return
    top, instruction = frames[0], frames[0].f_lasti
    if not _may_stop(verdict, frames):
        return
    now = time.monotonic()
    # The thread may have run meanwhile. It cannot run between this test and the sending.
    is_on_top = frames_of(thread) == frames
    if is_on_top and top.f_lasti == instruction and verdict.target.base is not None:
        verdict.owner.memory_failures += 1
        verdict.target.failure, verdict.target.failed_at = failure, now
        send(thread, Interruption)


def _round() -> None:
    _signals.put_off()
    active = {thread: found for thread, stack in stacks.copy().items() if (found := _active(stack))}
    if not active:
        return
    in_library = any(is_in_library(above(frames_of(t), ws[0].base)) for t, ws in active.items())
    reading = _meter.read(in_library=in_library)
    for thread, watches in active.items():
        if in_library:  # That cannot be stopped, so the time to wrap up starts when it ends.
            for watch in watches[:-1]:
                watch.began = time.monotonic()
        for observer in observers:
            observer(min(_room(watch, reading) for watch in watches), in_library)
        verdict = _verdict(watches, reading)
        if verdict is not None and verdict.target.base is not None and not _signals.wake(thread):
            _send(thread, verdict)


def _patrol() -> None:
    idle_rounds = 0
    while True:
        time.sleep(_SECONDS_BETWEEN_ROUNDS)
        idle_rounds = 0 if any(stacks.copy().values()) else idle_rounds + 1
        try:
            _round()
        except (MemoryError, OSError, ImportError):  # The next round may find what it needs.
            idle_rounds = 0
        if idle_rounds >= _IDLE_ROUNDS:
            _thread_runs.release()
            # A question may have begun just before the release, and so started no thread.
            if not (any(stacks.copy().values()) and _thread_runs.acquire(False)):
                return


def _failed_watch() -> Watch | None:
    return next((w for w in stacks.get(_thread.get_ident(), ()) if w.failure is not None), None)


def _trace_nothing(_frame: FrameType, _event: str, _argument: object) -> None:
    """A thread needs a trace function of its own before those of its frames are called."""


def _interrupt_again(frame: FrameType, event: str, _argument: object) -> Any:
    watch = _failed_watch()
    if watch is None:
        sys.settrace(None)
        return None
    if event != "exception" and safety(above(frames_from(frame), watch.base)) is not Safety.NEVER:
        raise Interruption  # This also ends the tracing.
    return _interrupt_again


def _after_fork() -> None:
    """Only the forking thread lives on. Its question is the parent's, so no watch is kept."""
    global _thread_runs, _handler_runs
    _thread_runs, _handler_runs = _thread.allocate_lock(), _thread.allocate_lock()
    stacks.clear()
    _signals.forget_thread()


_signals = MainThreadSignals(_on_signal)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
