"""What the command was asked to explore. Only this, and never the page, may name a file."""

import contextlib
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from sprague.catalogue.index import FAMILIES
from sprague.catalogue.loading import file_of
from sprague.core.errors import InputError, SpragueError
from sprague.files.reading import read_bytes, source_of, text_of
from sprague.files.settings import FileSettings, reading_files
from sprague.survey.sources import read_source

_MOST_BYTES_SHOWN = 200_000


class Subject(NamedTuple):
    """Without a `spec` the page opens on the catalogue. The limits hold for each request."""

    spec: str | None
    position: str
    # The function in the rule file that makes an opening.
    start: str | None
    misere: bool
    loopy: bool
    params: Mapping[str, Any]
    files: FileSettings
    memory: int
    seconds: float
    threads: int | None

    @property
    def path(self) -> str | None:
        return file_of(self.spec) if self.spec else None


def catalogue_json() -> list[dict[str, Any]]:
    return [
        {
            "title": family.title,
            "games": [
                {
                    "spec": f"{entry.name}:{entry.small_argument}".rstrip(":"),
                    "name": entry.spec,
                    "rules": entry.rules,
                }
                for entry in family.entries
                if not entry.is_file
            ],
        }
        for family in FAMILIES
    ]


def source_json(subject: Subject) -> dict[str, Any]:
    """The file's text, without running it."""
    path = subject.path
    if path is None:
        return {"name": None, "text": None}
    name = os.path.basename(path)
    try:
        if os.path.getsize(path) > _MOST_BYTES_SHOWN:
            raise InputError("it is too long")
        with reading_files(**subject.files._asdict()):
            text = (source_of if path.lower().endswith(".py") else text_of)(read_bytes(path), name)
    except (SpragueError, OSError):
        return {"name": name, "text": None}
    return {"name": name, "text": text}


class Watcher:
    """Notices when the game's file, or a module beside it that it imports, is saved."""

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._files = self._watched()
        self._stamps = self._current_stamps()
        self.version = 0

    def has_changed(self) -> bool:
        if self._current_stamps() == self._stamps:
            return False
        self._files = self._watched()
        self._stamps = self._current_stamps()
        self.version += 1
        return True

    def _watched(self) -> list[str]:
        if self._path and self._path.lower().endswith(".py"):
            with contextlib.suppress(SpragueError):
                source = read_source(self._path)
                return [os.path.join(source.folder, name) for name in source.contents]
        return [self._path] if self._path else []

    def _current_stamps(self) -> list[tuple[int, int, int] | None]:
        return list(map(_stamp, self._files))


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:  # An editor may remove a file to replace it.
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
