"""Edge lists and adjacency lists, as plain text or as CSV."""

import itertools
import re
from collections.abc import Iterable, Iterator

from sprague._native import read_pairs
from sprague.catalogue.graphs.formats.edges import EdgeList, vertex_named
from sprague.catalogue.graphs.formats.headings import (
    arrow_of,
    is_attribute,
    is_backwards,
    may_state_direction,
    named_ends,
    names_a_column,
)
from sprague.catalogue.graphs.formats.names import is_unlike
from sprague.core.limits import require_memory
from sprague.engines.tabulator import new_cells
from sprague.files.heading_words import INDEX, MISSING, is_label
from sprague.files.layout import MOST_HEADING_LINES, Layout, counts_rows, is_above_labels
from sprague.files.tables import Row, Table

_BYTES_WORTH_THE_KERNEL, _BYTES_PER_LINE = 200_000, 120
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+][0-9]+)?")
# NetworkX writes an edge's attributes last.
_ATTRIBUTES = re.compile(r"\{\s*\}|\{.*:.*\}")


def read_rows(table: Table, form: str | None, *, may_have_weights: bool, is_open: bool) -> EdgeList:
    """`is_open` is False if the user, or the file's name, says that its lines are edges."""
    layout = Layout(table, _lead(table), names_a_column)
    if not layout.sample:
        return EdgeList()
    ends = layout.columns_asked_for()
    if len(ends) not in (0, 2):
        raise layout.doubt("an edge has two columns, its source and its target")
    is_ragged = layout.width > len(layout.names) and not ends
    if form == "adjacency" or (form is None and is_ragged and _is_adjacency(layout)):
        table.notes += [f"{table.name} is taken as an adjacency list"] * (form is None)
        return EdgeList.of(_adjacent(layout))
    ends = ends or _headed_ends(layout)
    if not ends and _has_weights(layout, is_expected=may_have_weights):
        ends = [0, 1]
    if ends:
        layout.note_left_out(ends)
    if ends in ([], [0, 1]) and (plain := read_plain_pairs(table, layout.skipped)):
        return plain
    require_memory(table.text.count("\n") * _BYTES_PER_LINE, f"reading {table.name}")
    if is_open and not layout.skipped:
        _refuse_stray_first_line(layout)
    rows = layout.rows()
    if layout.heading and not _is_used(layout.heading, layout.sample, ends):
        rows = (row for row in rows if row.fields != layout.heading.fields)  # Files were joined.
    if not any(map(may_state_direction, layout.names)):
        return EdgeList.of(ends_of(table, row, ends) for row in rows)
    return EdgeList.of_arrows(
        (ends_of(table, row, ends), arrow_of(zip(layout.names, row.fields, strict=False)))
        for row in rows
    )


def _lead(table: Table) -> int:
    """The number of lines at the top that can be no edges."""
    rows = table.sample
    for index, row in enumerate(rows[:MOST_HEADING_LINES]):
        if _is_heading(table, row):
            is_below_an_edge = any(len(above.fields) == len(row.fields) for above in rows[:index])
            if not is_below_an_edge and not any(
                _is_used(above, rows[index + 1 :]) for above in rows[:index]
            ):
                return index + 1
    # Words above edges between numbers, unless a line of them holds a number or shares a word.
    words = list(itertools.takewhile(lambda row: not _has_numbers(row), rows))
    below = rows[len(words) :]
    alike = [row for row in words if below and len(row.fields) == len(below[0].fields)]
    are_edges = any(_is_used(row, rows) or any(map(_NUMBER.fullmatch, row.fields)) for row in alike)
    are_edges |= any(_is_used(row, below) for row in words)
    return len(words) if below and all(map(_has_numbers, below)) and not are_edges else 0


def _is_heading(table: Table, row: Row) -> bool:
    """Whether the row names columns. `start end` is an edge, if other edges use those vertices."""
    if _ATTRIBUTES.search(" ".join(row.fields)):
        return False
    if is_above_labels(table, row) and len(row.fields) > 1:
        return True
    if ends := named_ends(row.fields):
        words = {row.fields[column].casefold() for column in ends}
        is_sure = words in ({"source", "target"}, {"from", "to"}, {"src", "dst"})
        has_weight = any(map(_NUMBER.fullmatch, row.fields))
        is_like_an_edge = has_weight or not table.sample[1:]
        return is_sure or not (
            is_like_an_edge or _is_used(row, table.sample, range(len(row.fields)))
        )
    has_labels = row is not table.sample[-1] and bool(table.sample[-1].fields[0])
    return len(row.fields) > 2 and has_labels and bool(INDEX.fullmatch(row.fields[0]))


def _has_numbers(row: Row) -> bool:
    """Whether the row starts as an edge between numbers, or between tuples of them."""
    starts = [field for field in row.fields if field][:2]
    return all(
        re.match(r"[-(\[{ ]*[0-9)\]}]", field) or MISSING.fullmatch(field) for field in starts
    )


def _is_used(row: Row, others: list[Row], columns: Iterable[int] = (0, 1)) -> bool:
    """Whether other rows have one of this row's vertices."""

    def vertices(of: Row) -> set[str]:
        cells = list(map(of.cell, columns))
        return {*cells, *re.split(r"[\s,;|\[\]]", " ".join(cells))} - {""}

    own = vertices(row)
    return any(own & vertices(other) for other in others if other.fields != row.fields)


def _headed_ends(layout: Layout) -> list[int]:
    """Under a heading that names no source and target, they are what labels and weights leave."""
    names, rows = layout.names, layout.sample
    if not names:
        return []
    labels = [row.cell(0) for row in rows]
    if labels[1:] and labels == names[1:] and {f for r in rows for f in r.fields[1:]} <= {*"01"}:
        raise layout.table.fault(rows[0], "an adjacency matrix is not read; save the edges")
    if ends := named_ends(names):
        return ends
    ends = [c for c, name in enumerate(names) if not is_label(name) and not is_attribute(name)]
    if len(ends) != 2:
        raise layout.doubt("it is not clear which two columns are an edge's source and its target")
    return ends[::-1] if is_backwards(names[ends[0]], names[ends[1]]) else ends


def _has_weights(layout: Layout, *, is_expected: bool) -> bool:
    """Whether there is a third column, whose numbers can be no vertices."""
    rows = layout.sample
    if not all(len(row.fields) == 3 and _NUMBER.fullmatch(row.fields[2]) for row in rows):
        return False
    ends = [field for row in rows for field in row.fields[:2]]
    has_fractions = any("." in row.fields[2] for row in rows) and "." not in "".join(ends)
    if has_fractions or not any(map(_NUMBER.fullmatch, ends)):
        return True
    return is_expected and not counts_rows(rows, least=3)


def ends_of(table: Table, row: Row, columns: list[int]) -> list[int | str]:
    """An edge's two vertices, or one that stands alone. Without columns, the row has no more."""
    fields = row.fields
    if columns:
        source, target = map(row.cell, columns)
        fields = [source, target] if target else [source]
    elif len(fields) == 3 and _ATTRIBUTES.fullmatch(fields[2]):
        fields = fields[:2]
    if len(fields) > 2:
        raise table.fault(
            row,
            f"an edge has two vertices, and this line has {len(fields)} fields. Choose two with "
            "--columns, or give --graph-format adjacency if it lists a vertex's options",
        )
    if not all(fields):
        raise table.fault(row, "a vertex is missing")
    if row.fields == [row.text] and re.fullmatch(r"[^\s\"'(\[{]+[\s,;]+[^\s,;].*", row.text):
        raise table.fault(
            row, "the other lines have a mark between their vertices, and this has none"
        )
    return list(map(vertex_named, fields))


def _is_adjacency(layout: Layout) -> bool:
    """Whether lines differ in length, and each vertex has its own, as NetworkX writes them."""
    lengths = {len(row.fields) for row in layout.sample}
    if len(lengths) < 2 or max(lengths) <= 2:
        return False
    rows = [row.fields for row in layout.table.rows(layout.skipped)]
    sources = {fields[0] for fields in rows}
    has_counts = all(fields[1:2] == [str(len(fields) - 2)] for fields in rows)
    return len(sources) == len(rows) and all(map(sources.issuperset, rows)) and not has_counts


def _adjacent(layout: Layout) -> Iterator[list[int | str]]:
    """Each line has a vertex, and then all those that it leads to."""
    for row in layout.table.rows(layout.skipped):
        source, *targets = map(vertex_named, filter(None, row.fields))
        yield [source]
        yield from ([source, target] for target in targets)


def _refuse_stray_first_line(layout: Layout) -> None:
    """For words that no other line uses, and that are spelt unlike the other vertices."""
    first, *rows = layout.sample
    is_stray = all(word[:1].isalpha() for word in first.fields) and not _is_used(first, rows)
    if len(rows) > 1 and is_stray and is_unlike(first.fields, (f for r in rows for f in r.fields)):
        raise layout.doubt("this may be a heading; if it is an edge, give --heading none")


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
