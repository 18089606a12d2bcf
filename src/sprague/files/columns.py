"""Which columns of a table hold its data, and which only number or annotate the rows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sprague.core.errors import InputError
from sprague.core.notation import listed
from sprague.files.numbers import quoted
from sprague.files.tables import MOST_HEADING_LINES, Row, Table

# pandas, R and spreadsheets head a column of row numbers so.
_INDEX = re.compile(
    r"|#|\u2116|序号|编号|番号|unnamed: ?[0-9]+|level_[0-9]+|\.\.\.1"
    r"|idx|index|no\.?|nr\.?|s\.? ?no\.?"
    r"|(?:(?:row|line|case|test|query|game|edge|position)[ _.]?)?(?:id|#)"
    r"|(?:row|line|case|test|query)(?:[ _.]?(?:no\.?|num|number|names?|case))?",
    re.IGNORECASE,
)
_ANNOTATION = re.compile(
    r"notes?|comments?|remarks?|description|label|name|备注"
    r"|(?:expected|answer|result|outcome|winner|verdict|grundy|sg|nimber|value)(?:[ _.]\w+)?",
    re.IGNORECASE,
)
_LEAST_ROWS_COUNTED = 2


class Columns(NamedTuple):
    """`skipped` rows come before the data. `chosen` is None if every field of a row counts."""

    skipped: int
    chosen: list[int] | None


def is_index(name: str) -> bool:
    return bool(_INDEX.fullmatch(name))


def is_annotation(name: str) -> bool:
    return bool(_ANNOTATION.fullmatch(name))


def cell(row: Row, column: int) -> str:
    return row.fields[column] if column < len(row.fields) else ""


def counts_rows(rows: Sequence[Row], least: int = _LEAST_ROWS_COUNTED) -> bool:
    """Whether there are at least so many, and their first fields count up from 0 or 1."""
    labels = [cell(row, 0) for row in rows]
    start = int(labels[:1] == ["1"])
    return len(rows) >= least and labels == [str(start + n) for n in range(len(rows))]


def is_default_heading(table: Table, index: int) -> bool:
    """Whether this row is pandas's 0, 1, 2 above columns without names, beside its row labels."""
    fields, below = table.sample[index].fields, table.sample[index + 1 :]
    numbers = fields[1:] if fields[:1] == [""] else fields
    if not below or not numbers or numbers != [str(n) for n in range(len(numbers))]:
        return False
    if any(len(row.fields) != len(numbers) + 1 for row in below):
        return False
    return not fields[0] or _is_indented(table, table.sample[index])


def lacks_label_heading(table: Table, index: int) -> bool:
    """Whether every row below this heading has one more field, as with R's row names."""
    heading, below = table.sample[index], table.sample[index + 1 :]
    return bool(below) and all(len(row.fields) == len(heading.fields) + 1 for row in below)


def has_unheaded_labels(table: Table, index: int) -> bool:
    """Whether that field is surely a label: R quotes a heading, and a printed table indents it."""
    heading, below = table.sample[index], table.sample[index + 1 :]
    if not lacks_label_heading(table, index):
        return False
    if heading.text.startswith('"'):
        return all(row.text.startswith('"') for row in below) and (
            len(heading.fields) > 1 or counts_rows(below)
        )
    return _is_indented(table, heading) and not _is_indented(table, below[0])


def _is_indented(table: Table, row: Row) -> bool:
    return table.text[row.start].isspace()


def column_names(table: Table, index: int) -> list[str]:
    """The heading in this row, with an empty name for row labels that have none."""
    return [""] * has_unheaded_labels(table, index) + table.sample[index].fields


def columns_asked_for(table: Table, wanted: str, skipped: int) -> Columns:
    """What --columns names. `skipped` rows seem to be headings, which holds if it gives numbers."""
    words = [word.strip() for word in wanted.split(",")]
    are_numbers = all(re.fullmatch("[0-9]{1,6}", word) for word in words)
    candidates = range(skipped if are_numbers else min(MOST_HEADING_LINES, len(table.sample)))
    for index in candidates:
        names = [name.casefold() for name in table.sample[index].fields]
        if all(word.casefold() in names for word in words):
            shift = lacks_label_heading(table, index)
            return Columns(index + 1, [names.index(word.casefold()) + shift for word in words])
    width = max((len(row.fields) for row in table.sample), default=0)
    if are_numbers and all(1 <= int(word) <= width for word in words):
        return Columns(skipped, [int(word) - 1 for word in words])
    heading = table.sample[skipped - 1].fields if skipped else []
    known = f"its headings are {listed([quoted(n) for n in heading if n])}, and " * bool(heading)
    raise InputError(
        f"{table.name} does not have the columns {quoted(wanted)}; {known}its columns count from "
        f"1 to {width}"
    )


def note_headings(table: Table, columns: Columns) -> None:
    """Tells the user of every line and column that is not read."""
    skipped, chosen = columns
    table.notes += [f"{table.place(row)} is taken as a heading" for row in table.sample[:skipped]]
    if skipped and chosen is not None:
        names = [""] * lacks_label_heading(table, skipped - 1) + table.sample[skipped - 1].fields
        left_out = [
            quoted(name) if name else f"column {column + 1}"
            for column, name in enumerate(names)
            if column not in chosen
        ]
        if left_out:
            table.notes.append(f"{table.name} is read without {listed(left_out)}; see --columns")
