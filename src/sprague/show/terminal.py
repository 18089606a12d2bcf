"""What the stream for results can show."""

import os
import shutil
from typing import NamedTuple, TextIO


class Screen(NamedTuple):
    """The default is a file or a pipe: plain text, of any width."""

    columns: int | None = None
    has_colour: bool = False

    @classmethod
    def of(cls, stream: TextIO) -> "Screen":
        if not stream.isatty():
            return cls()
        is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        return cls(shutil.get_terminal_size().columns, not is_plain)

    def mark_width(self, text: str) -> int:
        return len(text) + 2 * (self.columns is not None and not self.has_colour)

    def marked(self, text: str, width: int) -> str:
        """Right-aligned, and in a terminal set off without need of colour vision."""
        if self.has_colour:
            return f"\x1b[7m{text.rjust(width)}\x1b[0m"
        return (text if self.columns is None else f"[{text}]").rjust(width)
