"""Edge lists: one edge a line, as plain text or as CSV."""

import csv
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from sprague._native import read_pairs
from sprague.core.errors import InputError
from sprague.core.limits import Pulse, require_memory
from sprague.core.numbers import quoted, to_ascii
from sprague.engines.tabulator import new_cells
from sprague.games.graphs.edges import EdgeList, vertex_named

_SOURCES = {"source", "src", "from", "tail", "parent", "start", "node1", "vertex1", "origin"}
_TARGETS = {
    "target",
    "dst",
    "dest",
    "to",
    "head",
    "child",
    "end",
    "node2",
    "vertex2",
    "destination",
}
_MOST_HEADING_LINES = 5
_BYTES_WORTH_THE_KERNEL = 200_000
_BYTES_PER_LINE = 100
_NO_DATA = re.compile(r'\s*(?:#(?!N/A|[A-Z/0]+[!?])|%|//|"?sep=."?$|[\s,;"]*$)')
_NUMBER = re.compile(r"-?[0-9]+")


class _Line(NamedTuple):
    number: int
    start: int
    fields: list[str]


def read_edge_list(text: str, name: str) -> EdgeList:
    first = list(itertools.islice(_lines(text), _MOST_HEADING_LINES + 20))
    skipped, columns = _headings(first)
    if skipped == len(first):
        return EdgeList()
    found = None
    if columns in (None, (0, 1)) and len(text) > _BYTES_WORTH_THE_KERNEL:
        found = _read_plain_pairs(text, first[skipped].start)
    if found is None:
        require_memory(text.count("\n") * _BYTES_PER_LINE + 2 * len(text), f"reading {name}")
        lines = itertools.islice(_lines(text), skipped, None)
        found = EdgeList.of(_row(line, columns, name) for line in lines)
    notes = [f"{name}, line {line.number} is taken as a heading" for line in first[:skipped]]
    if _looks_like_counts(first[skipped].fields, found):
        notes.append(
            f"{name}, line {first[skipped].number} is taken as an edge; if it counts the vertices "
            "and the edges, put a # before it"
        )
    found.notes = tuple(notes)
    return found


def _lines(text: str) -> Iterator[_Line]:
    pulse = Pulse("reading the edges")
    for number, found in enumerate(re.finditer(r"(?m)^.*$", text), 1):
        if not number & 4095:
            pulse(found.start() / len(text))
        line = found[0]
        if not _NO_DATA.match(line):
            yield _Line(number, found.start(), _fields(to_ascii(line)))


def _fields(line: str) -> list[str]:
    if line.replace(" ", "").isalnum():  # nearly every line
        return line.split()
    # NetworkX writes an edge's attributes last.
    line = re.sub(r"\s+(\{.*\}\s*|#.*)$", "", line).strip(" ")
    unquoted = re.sub(r'"[^"]*"', "", line)
    if arrow := re.search(r"->|→", unquoted):
        line, unquoted = line.rstrip("; ").replace(arrow[0], "\t"), "\t"
    delimiter = next(
        (mark for mark in ";|,\t" if mark in unquoted.strip() or mark == unquoted), " "
    )
    if delimiter == " ":
        line = re.sub(r"\s", " ", line).strip()
    try:
        (row,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    except csv.Error:  # only a field too long for the csv module
        row = line.split(delimiter)
    fields = [field.strip() for field in row]
    while fields and not fields[-1]:
        fields.pop()
    # Tabs also align and indent plain text.
    return list(filter(None, fields)) if delimiter == "\t" and not _columns(fields) else fields


def _columns(fields: list[str]) -> tuple[int, int] | None:
    words = [re.sub(r"[\W_]|(?<=..)(?:node|vertex|id)+$", "", field.lower()) for field in fields]
    sources, targets = (
        [i for i, w in enumerate(words) if w in own] for own in (_SOURCES, _TARGETS)
    )
    return (sources[0], targets[0]) if sources and targets else None


def _headings(lines: list[_Line]) -> tuple[int, tuple[int, int] | None]:
    """How many lines come before the edges, and the columns that the last of them names."""

    def is_numeric(line: _Line) -> bool:
        return any(map(_NUMBER.fullmatch, line.fields))

    for index, line in enumerate(lines[:_MOST_HEADING_LINES]):
        # "start end" may be an edge, if other edges use those vertices.
        is_reused = any(set(line.fields) & set(other.fields) - {""} for other in lines[index + 1 :])
        if (columns := _columns(line.fields)) and not is_reused:
            return index + 1, columns
    words = list(itertools.takewhile(lambda line: not is_numeric(line), lines))
    rest = lines[len(words) :]
    are_plain = all(_NUMBER.fullmatch(field) for line in rest for field in line.fields[:2])
    if words and rest and are_plain and len(words) <= _MOST_HEADING_LINES:
        has_row_labels = not words[-1].fields[0]
        return len(words), (1, 2) if has_row_labels else (0, 1) if len(
            words[-1].fields
        ) > 2 and len(words[-1].fields) == len(rest[0].fields) else None
    return 0, None


def _row(line: _Line, columns: tuple[int, int] | None, name: str) -> list[int | str]:
    fields, fault = line.fields, ""
    if columns is not None:
        fields = [fields[column] if column < len(fields) else "" for column in columns]
        fields = fields if fields[1] else fields[:1]
    if len(fields) > 2:
        fault = (
            f"an edge has two vertices, and this line has {len(fields)} fields. To leave columns "
            "out, name them in a heading such as source,target,weight"
        )
    elif not all(fields):
        fault = "a vertex is missing"
    elif bad := next(
        (f for f in fields if re.fullmatch(r"#N/A|#[A-Z/0]+[!?]", f) or "\ufffd" in f), None
    ):
        fault = f"{quoted(bad)} is no vertex's name"
    if fault:
        raise InputError(f"{name}, line {line.number}: {fault}")
    # A spreadsheet or pandas may write the vertex 3 as 3.0.
    return [vertex_named(f[:-2] if f.endswith(".0") and f[:-2].isdigit() else f) for f in fields]


def _read_plain_pairs(text: str, start: int) -> EdgeList | None:
    if not text.isascii():
        text, start = text[start:], 0
    text = text if text.endswith("\n") else f"{text}\n"
    room = len(text) // 4
    sources, targets = new_cells(room), new_cells(room)
    count = read_pairs(text, start, sources, targets) if text.isascii() else -1
    if count <= 0:
        return None
    import numpy as np

    return EdgeList.of_numbers(np.asarray(sources[:count]), np.asarray(targets[:count]))


def _looks_like_counts(fields: list[str], found: EdgeList) -> bool:
    """Contests put the numbers of vertices and of edges first."""
    if len(fields) != 2 or fields[1] != str(len(found.sources) - 1) or not fields[0].isdigit():
        return False
    return len(found.names) <= int(fields[0]) + 2
