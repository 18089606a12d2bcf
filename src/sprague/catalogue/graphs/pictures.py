"""Positions that are whole graphs."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from sprague.catalogue.graphs.formats.edges import vertex_named, vertex_text
from sprague.catalogue.graphs.formats.files import read_graph
from sprague.core.errors import InputError
from sprague.core.positions import Position, Shape
from sprague.files.numbers import quoted
from sprague.files.reading import is_readable_path
from sprague.files.typed_positions import TypedRuleset, is_literal, parse_literal

# Edges as pairs, and each vertex without one in a tuple of its own.
Picture: TypeAlias = tuple[tuple[Position, ...], ...]


def _is_path(text: str) -> bool:
    return is_readable_path(text) or bool(re.search(r"[/\\]|\.[a-zA-Z]{2,8}$", text))


class Pictures(TypedRuleset):
    """A position is a tuple of edges, whose direction does not count."""

    lone_vertices_count = False

    def read(self, part: Position) -> Picture:
        if isinstance(part, str) and not _is_path(part):
            part = self.parse_part(part)
        rows = tuple(read_graph(part).rows())
        if not isinstance(part, Mapping):
            return rows
        # An undirected graph's dict has each edge at both its ends.
        unmatched: Counter[tuple[Position, ...]] = Counter()
        kept = []
        for row in rows:
            if unmatched[row[::-1]] and row != row[::-1]:
                unmatched[row[::-1]] -= 1
            else:
                unmatched[row] += 1
                kept.append(row)
        return tuple(kept)

    def parse_part(self, text: str) -> Position:
        if is_literal(text):
            return parse_literal(text)
        if _is_path(text):
            graph = read_graph(text)
            self.notes += graph.notes
            return tuple(graph.rows())
        rows: list[tuple[Position, ...]] = []
        may_be_lone = self.lone_vertices_count and not re.search(r"\w,\w", text)
        for word in re.split(r"[\s,]+", text):
            path = re.split("[-\u2013\u2014]+>?", word)
            if not all(path) or (len(path) == 1 and not may_be_lone):
                raise InputError(
                    f"write edges as 0-1 1-2, or as the path 0-1-2, not {quoted(text)}"
                )
            names = list(map(vertex_named, path))
            rows += list(itertools.pairwise(names)) or [(names[0],)]
        return rows

    def part_text(self, part: Picture) -> str:
        return " ".join("-".join(map(vertex_text, row)) for row in part) or "()"

    def check_shape(self, shape: Shape) -> None:
        raise InputError(f"the positions of {self.name} are graphs, so it has no table")

    def piles_of(self, part: Position) -> None:
        return None

    def takes(self, arity: int | None) -> bool:
        return False


class Cut(tuple[tuple[Position, ...], ...]):
    """An option that knows its move, as different moves can leave the same."""

    taken: tuple[Position, ...]

    @classmethod
    def of(cls, rows: Iterator[tuple[Position, ...]], taken: tuple[Position, ...]) -> "Cut":
        option = cls(rows)
        option.taken = taken
        return option
