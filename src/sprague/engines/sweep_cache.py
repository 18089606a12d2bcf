"""Compiles a sweep's source with Numba, and keeps the machine code on disk.

The source spells out the rule and all it refers to, so its hash is the key. Only the text made
here is run; the file exists because Numba files its cache beside one.
"""

import contextlib
import os
import sys
import types
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

_SIGNATURE = "i8(i4[::1], i8[::1], i8[::1], i8[::1], i8[::1], i8[::1], i8[::1], i8, i8)"
_IMPORT_SECONDS, _LOAD_SECONDS, _COMPILE_SECONDS = 0.5, 0.1, 1.0

_kernels: dict[str, Callable[..., int]] = {}


def _path(source: str) -> "Path":
    import hashlib
    from pathlib import Path

    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = os.environ.get("SPRAGUE_CACHE") or os.path.join(base, "sprague")
    return Path(folder, f"sweep_{hashlib.sha256(source.encode()).hexdigest()[:32]}.py")


def seconds_to_start(source: str) -> float:
    if source in _kernels:
        return 0
    ready = _LOAD_SECONDS if os.path.exists(_path(source)) else _COMPILE_SECONDS
    return ready + (0 if "numba" in sys.modules else _IMPORT_SECONDS)


def kernel_for(source: str) -> Callable[..., int]:
    if source not in _kernels:
        path = _path(source)
        try:
            _store(path, source)
            _kernels[source] = _compile(source, path, cache=True)
        except Exception:  # a cache that is read-only, full or damaged only costs time
            with contextlib.suppress(OSError):
                for stale in path.parent.glob(f"__pycache__/{path.stem}.*"):
                    stale.unlink()
            _kernels[source] = _compile(source, path, cache=False)
    return _kernels[source]


def _store(path: "Path", source: str) -> None:
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}.part")
        draft.write_text(source)
        draft.replace(path)


def _compile(source: str, path: "Path", *, cache: bool) -> Callable[..., int]:
    import numba

    # Cached code finds its globals again by the module's name.
    module = sys.modules[f"sprague_{path.stem}"] = types.ModuleType(f"sprague_{path.stem}")
    with warnings.catch_warnings(action="ignore"):
        exec(compile(source, str(path), "exec"), module.__dict__)
        jit = numba.njit(_SIGNATURE, cache=cache, nogil=True)
        kernel: Callable[..., int] = jit(module.sweep)
    return kernel
