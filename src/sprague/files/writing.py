"""Writing a file so that a failure loses nothing.

The contents go to a draft beside the target, which then takes the target's place. Its writer
holds a lock on a file beside the draft, and the lock ends with the process. So a draft without a
lock was left by a killed run, and the next writer in that folder removes it.
"""

import contextlib
import os
import re
import stat
import sys
from collections.abc import Iterator
from typing import BinaryIO

from sprague.core.errors import InputError

_DRAFT = r"(?s).*\.sprague-[0-9a-f]{16}\.part"
# A draft starts with so much of the target's name that its own is never too long.
_CHARACTERS_KEPT = 50
# Linux gives no process a larger number, and macOS stops far below it.
_LARGEST_PID = 2**22


@contextlib.contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """As `atomic_file`, for a path that a user gave: links and permissions are kept."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device cannot be replaced, and has nothing to lose.
            with open(path, "wb") as device:
                yield device
        else:
            with atomic_file(os.path.realpath(path)) as stream:
                if os.path.exists(path):
                    os.chmod(stream.name, os.stat(path).st_mode)
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


@contextlib.contextmanager
def atomic_file(target: str, *, sync: bool = False) -> Iterator[BinaryIO]:
    """A stream whose contents replace the file only once the block has ended well.

    With `sync` they are on the disk before that. Raises OSError.
    """
    folder, name = os.path.split(os.path.abspath(target))
    remove_abandoned_drafts(folder, re.escape(name))
    draft = os.path.join(folder, f"{name[:_CHARACTERS_KEPT]}.sprague-{os.urandom(8).hex()}.part")
    os.stat(folder)  # The lock would make a folder that is missing.
    with _owning(draft):
        with open(draft, "xb") as stream:
            yield stream
            stream.flush()
            if sync:
                os.fsync(stream.fileno())
        os.replace(draft, target)  # Windows renames no open file.


@contextlib.contextmanager
def _owning(draft: str) -> Iterator[None]:
    """Holds the draft's lock, and then removes what is left. OSError if another run holds it."""
    from filelock import FileLock  # It takes longer to load than a small command runs.

    lock = FileLock(f"{draft}.lock", blocking=False)
    lock.acquire()
    try:
        yield
    finally:
        lock.release()
        for path in (draft, lock.lock_file):
            with contextlib.suppress(OSError):
                os.remove(path)


def remove_abandoned_drafts(folder: str, targets: str) -> None:
    """Removes what killed runs have left in the folder. It raises nothing.

    Version 0.1 called a draft TARGET.PID.part, and took no lock. A user may give a file such a
    name too, so it is removed only if TARGET matches the pattern `targets` and the process is gone.
    """
    try:
        names = [name for name in os.listdir(folder) if name.endswith(".part")]
    except OSError:
        return
    for name in names:
        unlocked = re.fullmatch(rf"(?:{targets})\.(?P<pid>[1-9][0-9]*)\.part", name)
        if re.fullmatch(_DRAFT, name) or (unlocked and _has_ended(int(unlocked["pid"]))):
            with contextlib.suppress(OSError):
                _remove_unless_locked(os.path.join(folder, name))


def _has_ended(pid: int) -> bool:
    if pid > _LARGEST_PID or sys.platform == "win32":
        return False  # It never was a process of version 0.1, which did not run on Windows.
    try:
        os.kill(pid, 0)  # This sends no signal.
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def _remove_unless_locked(path: str) -> None:
    status = os.lstat(path)
    is_own = sys.platform == "win32" or status.st_uid == os.geteuid()
    if stat.S_ISREG(status.st_mode) and is_own:
        with _owning(path):
            pass
