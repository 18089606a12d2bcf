"""Edge lists and adjacency lists, as plain text or as CSV."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import TypeAlias

from sprague._native import read_pairs
from sprague.catalogue.graphs.formats.edges import EdgeList, vertex_named
from sprague.catalogue.graphs.formats.headings import NUMBER
from sprague.core.errors import InputError
from sprague.core.limits import require_memory
from sprague.engines.tabulator import new_cells
from sprague.files.columns import Columns, cell, counts_rows, lacks_label_heading, note_headings
from sprague.files.numbers import quoted
from sprague.files.tables import Row, Table

_Ends: TypeAlias = list[int | str]
_BYTES_WORTH_THE_KERNEL = 200_000
_BYTES_PER_LINE = 100
_NO_NAME = re.compile(r"#N/A|#[A-Z/0]+[!?]|NaN|(?i:n/a)|(?s:.*[\ufffd\n].*)")
# NumPy, pandas and spreadsheets may write the vertex 3 as 3.0 or 3.0e+00.
_FLOAT = re.compile(r"[0-9]+\.0+|[0-9](?:\.[0-9]+)?[eE]\+(?:0[0-9]|1[0-5])")
# NetworkX writes an edge's attributes last.
_ATTRIBUTES = re.compile(r"\{\s*\}|\{.*:.*\}")
# Gephi and NetworkX say so of an edge that leads both ways.
_BOTH_WAYS = {"type": {"undirected", "mutual"}, "directed": {"false", "0", "no"}}


def read_edges(table: Table, columns: Columns, *, may_have_weights: bool) -> EdgeList:
    """With `may_have_weights`, a third column of whole numbers is known to be no vertex."""
    note_headings(table, columns)
    skipped, chosen = columns
    if chosen is None and _has_weights(table, skipped, is_expected=may_have_weights):
        chosen = [0, 1]
        table.notes.append(f"{table.name}: the third column is taken as weights, and left out")
    if chosen in (None, [0, 1]) and (plain := read_plain_pairs(table, skipped)):
        return plain
    require_room(table)
    if skipped and (both_ways := _direction_column(table, skipped - 1)):
        column, words = both_ways
        rows = table.rows(skipped)
        found = EdgeList.of_mixed(
            (ends_of(table, row, chosen), cell(row, column).lower() not in words) for row in rows
        )
    else:
        edges: Iterable[_Ends] = (ends_of(table, row, chosen) for row in table.rows(skipped))
        if skipped and chosen:
            heading = table.sample[skipped - 1]
            edges = _without_repeats(edges, [cell(heading, column) for column in chosen])
        found = EdgeList.of(edges)
    _check_lone_vertices(found, table.name)
    if not skipped and _looks_like_a_heading(table, found):
        table.notes.append(
            f"{table.place(table.sample[0])} is taken as an edge; if it is a heading, give its "
            "names with --columns"
        )
    return found


def read_adjacency(table: Table) -> EdgeList:
    """Each line has a vertex, and then all those that it leads to."""

    def edges() -> Iterator[_Ends]:
        for row in table.rows():
            fields = filter(None, _without_comment(row.fields))
            source, *targets = (_vertex(table, row, field) for field in fields)
            yield [source]
            yield from ([source, target] for target in targets)

    require_room(table)
    return EdgeList.of(edges())


def is_adjacency(table: Table) -> bool:
    """Whether lines differ in length, and each vertex has its own, as NetworkX writes them."""
    if len({len(row.fields) for row in table.sample}) < 2:
        return False
    if all(len(_edge_fields(table, row)) <= 2 for row in table.sample):
        return False
    rows = [_without_comment(row.fields) for row in table.rows()]
    sources = {fields[0] for fields in rows}
    return len(sources) == len(rows) and all(sources.issuperset(fields) for fields in rows)


def require_room(table: Table) -> None:
    size = table.text.count("\n") * _BYTES_PER_LINE + 2 * len(table.text)
    require_memory(size, f"reading {table.name}")


def ends_of(table: Table, row: Row, chosen: list[int] | None) -> _Ends:
    """An edge's two vertices, or one that stands alone."""
    if chosen is None:
        fields = _edge_fields(table, row)
    else:
        source, target = (cell(row, column) for column in chosen)
        fields = [source, target] if target else [source]
    if len(fields) > 2:
        raise table.fault(
            row,
            f"an edge has two vertices, and this line has {len(fields)} fields. Choose two with "
            "--columns, or give --graph-format adjacency if it lists a vertex's options",
        )
    if not all(fields):
        raise table.fault(row, "a vertex is missing")
    if len(row.fields) == 1 and re.fullmatch(r"[^\s\"'(\[{]+[\s,;]+[^\s,;].*", row.text):
        raise table.fault(
            row, f"the other lines have {table.delimiter!r} between vertices, and this has none"
        )
    return [_vertex(table, row, field) for field in fields]


def _edge_fields(table: Table, row: Row) -> list[str]:
    fields = row.fields
    if len(fields) > 2 or "#" in row.text:
        # Tabs also align and indent plain text.
        fields = _without_comment(list(filter(None, fields)) if table.delimiter == "\t" else fields)
    elif table.delimiter == "\t" and not fields[0]:
        return fields[1:]
    return fields[:2] if len(fields) == 3 and _ATTRIBUTES.fullmatch(fields[2]) else fields


def _without_comment(fields: list[str]) -> list[str]:
    for index, field in enumerate(fields):
        if index and re.match(r"#(?!N/A|[A-Z/0]+[!?])", field):
            return fields[:index]
        if comment := re.search(r"\s+#", field):
            return [*fields[:index], field[: comment.start()]]
    return fields


def _vertex(table: Table, row: Row, field: str) -> int | str:
    if field.isalnum() and field != "NaN":  # nearly every field
        return vertex_named(field)
    if _NO_NAME.fullmatch(field):
        advice = "; name the file's encoding with --encoding" * ("\ufffd" in field)
        raise table.fault(row, f"{quoted(field)} is no vertex's name{advice}")
    if _FLOAT.fullmatch(field) and len(field) < 30 and Decimal(field) % 1 == 0:
        table.check_digits(row, field)
        return int(Decimal(field))
    return vertex_named(field)


def _has_weights(table: Table, skipped: int, *, is_expected: bool) -> bool:
    rows = table.sample[skipped:]
    if not all(len(row.fields) == 3 and NUMBER.fullmatch(row.fields[2]) for row in rows):
        return False
    ends = [field for row in rows for field in row.fields[:2]]
    has_fractions = any("." in row.fields[2] for row in rows) and "." not in "".join(ends)
    if has_fractions or not any(map(NUMBER.fullmatch, ends)):
        return True
    return is_expected and not counts_rows(rows, least=3)


def _direction_column(table: Table, heading: int) -> tuple[int, set[str]] | None:
    for column, name in enumerate(table.sample[heading].fields):
        if words := _BOTH_WAYS.get(name.lower()):
            return column + lacks_label_heading(table, heading), words
    return None


def _without_repeats(rows: Iterable[_Ends], heading: list[str]) -> Iterator[_Ends]:
    """Joined files repeat their heading. It is an edge only if other lines use its words."""
    repeats, is_used = [], False
    for row in rows:
        if row == heading:
            repeats.append(row)
        else:
            is_used = is_used or heading[0] in row or heading[1] in row
            yield row
    yield from repeats * is_used


def _check_lone_vertices(found: EdgeList, name: str) -> None:
    """0-1 could be an edge or one vertex's name."""
    dashed = [v for v in found.names if isinstance(v, str) and re.search(r"\w[-\u2013]+\w", v)]
    ends = {*found.sources, *found.targets} if dashed else set()
    for vertex in (v for v in dashed if found.number(v) not in ends):
        pieces = map(vertex_named, re.split(r"[-\u2013]+", vertex))
        if not ends or any(found.number(piece) is not None for piece in pieces):
            raise InputError(
                f"{name}: {quoted(vertex)} would be one vertex; in a file, put a space or a comma "
                "between the two ends of an edge"
            )


def read_plain_pairs(table: Table, skipped: int) -> EdgeList | None:
    """The edges of a long file, if each line is just two plain numbers."""
    text, start = table.text, table.sample[skipped].start
    if len(text) <= _BYTES_WORTH_THE_KERNEL:
        return None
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


def _looks_like_a_heading(table: Table, found: EdgeList) -> bool:
    """Two words in a CSV file that no other edge uses."""
    is_words = len(table.sample[0].fields) == 2 and all(type(v) is str for v in found.names[:2])
    if not is_words or table.delimiter not in ",;" or len(found.sources) < 2:
        return False
    return min(found.sources[1:]) > 1 and min(found.targets[1:]) > 1
