"""Graphs as contests give them: the numbers of vertices and of edges, and then an edge a line."""

import itertools
import re

from sprague.catalogue.graphs.formats.edge_lists import ends_of, read_plain_pairs, require_room
from sprague.catalogue.graphs.formats.edges import EdgeList
from sprague.core.limits import require_memory
from sprague.files.tables import Row, Table

_COUNT = re.compile(r"0|[1-9][0-9]{0,9}")
_BYTES_PER_VERTEX = 150
# A line or two after the edges may give the tokens' places.
_MOST_EXTRA_LINES = 3


def starts_with_counts(table: Table) -> bool:
    """Whether the first line counts the vertices and edges. InputError if it may be an edge too."""
    first, *rows = table.sample
    if table.delimiter not in " \t" or not _are_counts(first) or not rows:
        return False
    vertex_count, edge_count = map(int, first.fields[:2])
    edges = [row.fields for row in rows[:edge_count]]
    if not edges or not all(len(f) in (2, 3) and all(map(_COUNT.fullmatch, f[:2])) for f in edges):
        return False
    pairs = [(int(fields[0]), int(fields[1])) for fields in edges]
    if max(map(max, pairs)) > vertex_count:
        return False
    extra = len(re.findall(r"(?m)^[ \t]*[0-9]", table.text)) - 1 - edge_count
    if not -_MOST_EXTRA_LINES <= extra <= _MOST_EXTRA_LINES:
        return False
    is_no_edge = len(first.fields) != len(edges[0]) or edge_count > vertex_count
    if is_no_edge or (len(rows) > edge_count and len(rows[edge_count].fields) != len(edges[0])):
        return True
    # Moves that are listed from the top down to 0 often fit by chance.
    is_descent = all(vertex_count > a > b for a, b in pairs) and min(b for _, b in pairs) == 0
    if extra or is_descent:
        doubt = "is taken as an edge; if it counts vertices and edges, give --graph-format contest"
        table.notes += [f"{table.place(first)} {doubt}"] * (extra == 0)
        return False
    raise table.fault(
        first,
        f"{first.text} may be an edge, or count the vertices and the edges. Give --graph-format "
        "edges or --graph-format contest",
    )


def _are_counts(row: Row) -> bool:
    return len(row.fields) >= 2 and all(map(_COUNT.fullmatch, row.fields))


def read_contest(table: Table) -> EdgeList:
    """A lone count starts a tree. Vertices count from 1, unless an edge uses 0."""
    first = table.sample[0]
    if not all(map(_COUNT.fullmatch, first.fields)):
        raise table.fault(first, "a contest's graph starts with the numbers of vertices and edges")
    vertex_count = int(first.fields[0])
    edge_count = int(first.fields[1]) if len(first.fields) > 1 else max(vertex_count - 1, 0)
    table.notes.append(f"{table.place(first)} is taken as the numbers of vertices and edges")
    found = read_plain_pairs(table, 1) if len(table.sample) > 1 else None
    if found is None or len(found.sources) != edge_count:
        found = _read_rows(table, edge_count)
    start = int(found.number(0) is None)
    vertices = range(start, start + vertex_count)
    for name in found.names:
        if type(name) is not int or name not in vertices:
            last = start + vertex_count - 1
            raise table.fault(first, f"the vertices are {start} to {last}, but an edge has {name}")
    if len(found.names) == vertex_count:
        return found
    require_memory(vertex_count * _BYTES_PER_VERTEX, f"reading {table.name}")
    return EdgeList.of(itertools.chain(zip(vertices), found.rows()))


def _read_rows(table: Table, edge_count: int) -> EdgeList:
    require_room(table)
    rows = table.rows(1)
    found = EdgeList.of(ends_of(table, row, [0, 1]) for row in itertools.islice(rows, edge_count))
    if len(found.sources) != edge_count:
        missing = f"this promises {edge_count:,} edges, but {len(found.sources):,} follow"
        raise table.fault(table.sample[0], missing)
    if extra := next(rows, None):
        table.notes.append(f"{table.place(extra)} follows the last edge, and is not read")
    return found
