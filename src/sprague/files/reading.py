"""The one place where users' files are read, and turned into text."""

import codecs
import json
import os
import re
import sys

from sprague.core.errors import InputError
from sprague.core.limits import require_memory
from sprague.files.settings import file_settings, may_read_files

_BLOCK = 1 << 24
_MEMORY_PER_BYTE = 16  # the text, its lines and what is parsed from them
_AS_WINDOWS_1252 = "sprague.windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """A byte that it lacks too becomes U+FFFD, so that a parser can name the line."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_AS_WINDOWS_1252, _as_windows_1252)


def source_name(path: str) -> str:
    return "standard input" if path == "-" else path


def is_readable_path(text: str) -> bool:
    return may_read_files() and os.path.exists(text)


def read_bytes(path: str, memory_per_byte: int = _MEMORY_PER_BYTE) -> bytes:
    """The contents of a file, or of standard input for "-"."""
    if not may_read_files():
        raise InputError(f"a page cannot name a file, such as {path!r}")
    blocks, size = [], 0
    try:
        with sys.stdin.buffer if path == "-" else open(path, "rb") as stream:
            while block := stream.read(_BLOCK):
                blocks.append(block)
                size += len(block)
                require_memory(size * memory_per_byte, f"reading {source_name(path)}")
    except OSError as error:
        raise InputError(f"cannot read {source_name(path)}: {error.strerror}") from None
    return b"".join(blocks)


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32. Statistical detectors misread short files of numbers and names."""
    return data.decode(json.detect_encoding(data), _AS_WINDOWS_1252)


def read_text(path: str) -> str:
    return text_of(read_bytes(path), source_name(path))


def text_of(data: bytes, name: str) -> str:
    """The text of a file's contents, with plain line ends."""
    encoding = file_settings().encoding
    try:
        text = data.decode(encoding).removeprefix("\ufeff") if encoding else decode(data)
    except LookupError:
        raise InputError(f"no encoding is called {encoding!r}; try utf-8, gbk or cp1251") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{name}, line {line}: this is not {encoding} text") from None
    text = text.rstrip("\0\x1a")
    if "\0" in text:
        raise InputError(f"{name} is not a text file; save it as plain text or CSV")
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def source_of(data: bytes, name: str) -> str:
    """The code of a rule file, as Python reads it."""
    import importlib.util

    try:
        code = importlib.util.decode_source(data)
    except (SyntaxError, UnicodeError, LookupError) as error:
        # Version 0.1 ran such files. They still run if no string's meaning hangs on a guess.
        code = text_of(data, name)
        if not (file_settings().encoding or re.sub("#.*", "", code).isascii()):
            raise InputError(
                f"{name} cannot be decoded ({error}); save it as UTF-8, or name its encoding in a "
                "first line such as `# coding: gbk`"
            ) from None
    return code.rstrip("\x1a")
