"""Which of an edge list's first lines are headings, and which columns they name."""

import itertools
import re

from sprague.files.columns import (
    Columns,
    cell,
    column_names,
    columns_asked_for,
    has_unheaded_labels,
    is_annotation,
    is_default_heading,
    is_index,
    lacks_label_heading,
)
from sprague.files.settings import file_settings
from sprague.files.tables import MOST_HEADING_LINES, Row, Table

# Nobody starts a list of edges with one of these.
_SURE = {("source", "target"), ("from", "to"), ("src", "dst")}
_SOURCES = {"source", "src", "from", "tail", "parent", "start", "node1", "vertex1", "origin"}
_TARGETS = {
    *("target", "dst", "dest", "destination", "to", "head", "child", "end", "node2", "vertex2")
}
# In plain text these could well be vertices.
_IN_CSV = [
    ("u", "v"),
    *itertools.product(("position", "state"), ("next", "option", "options", "moves")),
]
_ATTRIBUTE = re.compile(r"(?i)w|weight|cost|len(gth)?|dist(ance)?|cap(acity)?|type|directed")
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+][0-9]+)?")


def edge_columns(table: Table) -> Columns:
    _refuse_matrix(table)
    columns = _named_ends(table) or _unnamed_ends(table)
    if not (wanted := file_settings().columns):
        return columns
    columns = columns_asked_for(table, wanted, columns.skipped)
    if len(columns.chosen or ()) != 2:
        raise table.fault(table.sample[0], "--columns names two: an edge's source and its target")
    return columns


def _refuse_matrix(table: Table) -> None:
    """An adjacency matrix with headings would pass for edges beside row labels."""
    heading, *rows = table.sample
    labels = [row.fields[0] for row in rows]
    is_square = len(labels) > 1 and labels in (heading.fields, heading.fields[1:])
    if is_square and all(re.fullmatch(r"[01](\.0)?", f) for row in rows for f in row.fields[1:]):
        raise table.fault(heading, "an adjacency matrix is not read; save the graph's edges")


def _words(fields: list[str]) -> list[str]:
    return [re.sub(r"[\W_]|(?<=..)(?:node|vertex|id)+$", "", field.lower()) for field in fields]


def _ends_named_in(row: Row, delimiter: str) -> tuple[int, int] | None:
    words = _words(row.fields)
    pairs = [*itertools.product(_SOURCES, _TARGETS), *(_IN_CSV if delimiter in ",;" else ())]
    return min(
        ((words.index(s), words.index(t)) for s, t in pairs if {s, t} <= {*words}), default=None
    )


def _shape(table: Table, row: Row) -> tuple[int, bool]:
    return len(row.fields), table.delimiter in row.text


def _named_ends(table: Table) -> Columns | None:
    rows = table.sample
    for index, row in enumerate(rows[:MOST_HEADING_LINES]):
        ends = _ends_named_in(row, table.delimiter)
        if ends is None or any(
            _shape(table, title) == _shape(table, row) for title in rows[:index]
        ):
            continue
        is_sure = tuple(_words(row.fields)[column] for column in ends) in _SURE
        shift = has_unheaded_labels(table, index) or (is_sure and _has_row_numbers(table, index))
        # "start end" is an edge, if other edges use those vertices.
        names = {row.fields[column] for column in ends}
        others = (other for other in rows[index + 1 :] if other.fields != row.fields)
        if is_sure or not any(cell(other, c + shift) in names for other in others for c in ends):
            return Columns(index + 1, [column + shift for column in ends])
    return None


def _has_row_numbers(table: Table, index: int) -> bool:
    """Whether the field that has no heading is the first. It could also be a weight, last."""
    if not lacks_label_heading(table, index):
        return False
    labels = [row.fields[0] for row in table.sample[index + 1 :]]
    return (
        all(map(str.isdigit, labels))
        and len(set(labels)) == len(labels)
        and (labels == sorted(labels, key=int) and (int(labels[0]) <= 1 or len(labels) > 2))
    )


def _unnamed_ends(table: Table) -> Columns:
    """Under a heading that names no source and target, they are what index and notes leave."""
    skipped = _label_heading(table) or _words_above_numbers(table)
    if not skipped:
        return Columns(0, None)
    names = column_names(table, skipped - 1)
    chosen = [
        column
        for column, name in enumerate(names)
        if not (is_index(name) or is_annotation(name) or _ATTRIBUTE.fullmatch(name))
    ]
    is_usable = len(chosen) == 2 and len(names) > 2 and not _is_title(table, skipped, names)
    return Columns(skipped, chosen if is_usable else None)


def _is_title(table: Table, skipped: int, names: list[str]) -> bool:
    return table.delimiter == " " and len(names) != len(table.sample[skipped].fields)


def _label_heading(table: Table) -> int:
    """The number of lines up to a heading above row labels, or 0. It needs no numbers below."""
    for index, row in enumerate(table.sample[: min(MOST_HEADING_LINES, len(table.sample) - 1)]):
        has_index = len(row.fields) > 2 and is_index(row.fields[0])
        # Tabs also indent plain text.
        has_index = has_index and bool(table.sample[index + 1].fields[0])
        if has_index or is_default_heading(table, index) or has_unheaded_labels(table, index):
            return index + 1
        if any(map(NUMBER.fullmatch, row.fields)):
            break
    return 0


def _words_above_numbers(table: Table) -> int:
    """The number of lines of words before edges between numbers, or 0."""
    rows = table.sample
    words = list(itertools.takewhile(lambda row: not _starts_with_numbers(row), rows))
    rest = rows[len(words) :]
    if not (0 < len(words) <= MOST_HEADING_LINES and rest):
        return 0
    alike = [{*row.fields} for row in words if _shape(table, row) == _shape(table, rest[0])]
    are_edges = any(a & b for a, b in itertools.combinations(alike, 2))
    are_edges |= any(NUMBER.fullmatch(field) for fields in alike for field in fields)
    if are_edges or not all(map(_starts_with_numbers, rest)):
        return 0
    return len(words)


def _starts_with_numbers(row: Row) -> bool:
    ends = [field for field in row.fields if field][:2]
    return all(NUMBER.fullmatch(field) or field == "#N/A" for field in ends)
