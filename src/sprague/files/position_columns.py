"""Which rows of a file of positions are headings, and which columns are piles."""

import re

from sprague.core.errors import InputError
from sprague.core.game import Game, ruleset_of
from sprague.files.columns import (
    Columns,
    cell,
    column_names,
    columns_asked_for,
    counts_rows,
    is_annotation,
    is_default_heading,
    is_index,
    lacks_label_heading,
)
from sprague.files.numbers import quoted
from sprague.files.settings import file_settings
from sprague.files.tables import MOST_HEADING_LINES, Row, Table
from sprague.files.typed_positions import is_literal

# A column with such a name is a pile, even if it happens to count 1, 2, 3.
_PILE_NAME = re.compile(r"(?i).[0-9_]*|.*(pile|heap|stone|coin|token|size|first|left|small).*")
_ROWS_THAT_SHOW_COUNTING = 3
_ROWS_THAT_SHOW_COUNTING_UNHEADED = 5


def position_columns(game: Game, table: Table) -> Columns:
    skipped = _heading_count(game, table)
    if wanted := file_settings().columns:
        return columns_asked_for(table, wanted, skipped)
    if skipped == len(table.sample):
        return Columns(skipped, None)
    chosen = _headed_piles(game, table, skipped) if skipped else _unheaded_piles(table)
    return Columns(skipped, chosen)


def _heading_count(game: Game, table: Table) -> int:
    for index, row in enumerate(table.sample):
        if not (is_default_heading(table, index) or _is_words(game, row)):
            return index
        if index == MOST_HEADING_LINES:
            raise table.fault(
                row, f"{quoted(row.text)} is no position, nor are the lines before it"
            )
    return len(table.sample)


def _is_words(game: Game, row: Row) -> bool:
    """Whether the row is words, and no position of a game that has words for positions."""
    if is_literal(row.text) and not row.text.startswith('"'):
        return False
    has_words = all(re.match(r"[^\W\d]", field) or is_index(field) for field in row.fields)
    # A title may hold a date. Piles after one stray word are an error.
    is_title = re.match(r"[^\W\d]\S*\s+[^\W\d]|[^\W\d].*[0-9][-/:][0-9]", row.text)
    if not (has_words or is_title):
        return False
    try:
        game.parse(",".join(row.fields))
    except InputError:
        return True
    return False


def _headed_piles(game: Game, table: Table, skipped: int) -> list[int] | None:
    heading, rows = table.sample[skipped - 1], table.sample[skipped:]
    names, width = column_names(table, skipped - 1), max(len(row.fields) for row in rows)
    expected = ruleset_of(game).pile_count
    if len(names) < width:
        return list(range(1, width)) if _starts_with_labels(table, skipped, expected) else None
    if table.delimiter == " " and len(names) > width:
        return None  # The words of a title are no names of columns.
    chosen = [column for column, name in enumerate(names) if _is_pile(name, column, rows)]
    if not chosen:
        return [column for column, name in enumerate(names) if not is_index(name)] or None
    if chosen[0] == 0 and len(chosen) > 1 and counts_rows(rows, _ROWS_THAT_SHOW_COUNTING):
        if expected == len(chosen) - 1:
            return chosen[1:]
        # R's read.csv calls a column of row names X.
        is_named_a_pile = _PILE_NAME.fullmatch(names[0]) and (names[0] != "X" or "Y" in names)
        if not is_named_a_pile and expected != len(chosen):
            raise table.fault(heading, _may_be_labels(f"{quoted(names[0])} counts the rows", width))
    return None if len(chosen) == len(names) else chosen


def _starts_with_labels(table: Table, skipped: int, expected: int | None) -> bool:
    """For a heading that is shorter than the rows. It may be a title, or R's without quotes."""
    heading, rows = table.sample[skipped - 1], table.sample[skipped:]
    if is_index(heading.fields[0]):
        return True
    if not lacks_label_heading(table, skipped - 1):
        return False
    if expected is not None:
        return expected == len(heading.fields)
    if counts_rows(rows) or _is_delimited(table, heading):
        doubt = _may_be_labels("the first column has no heading", len(heading.fields) + 1)
        raise table.fault(heading, doubt)
    return False


def _is_delimited(table: Table, heading: Row) -> bool:
    return table.delimiter != " " and len(heading.fields) > 1 and table.delimiter in heading.text


def _is_pile(name: str, column: int, rows: list[Row]) -> bool:
    if is_annotation(name) or (is_index(name) and (name or column == 0)):
        return False
    # Words beside numbers are notes. Where a game's positions are words, no row has numbers.
    cells = [cell(row, column) for row in rows]
    is_words = not any(_is_number(each) or is_literal(each) for each in cells)
    return not (is_words and all(any(map(_is_number, row.fields)) for row in rows))


def _is_number(field: str) -> bool:
    return bool(re.fullmatch(r"[-+(]?[0-9][-+*^()0-9eE_.,'\u2019\s]*|#N/A|#[A-Z/0]+[!?]", field))


def _unheaded_piles(table: Table) -> list[int] | None:
    rows = table.sample
    width = len(rows[0].fields)
    if width < 2 or any(len(row.fields) != width for row in rows):
        return None
    # R quotes its row names, and no numbers.
    if counts_rows(rows, 1) and all(re.fullmatch(r'"[0-9]+"[^"]+', row.text) for row in rows):
        table.notes.append(f"{table.name} is read without its quoted row names; see --columns")
        return list(range(1, width))
    doubt = None
    if table.delimiter != " " and counts_rows(rows, _ROWS_THAT_SHOW_COUNTING_UNHEADED):
        doubt = "the first column counts the rows, but is read as a pile; --columns leaves it out"
    elif table.delimiter != " " and rows[0].fields == [str(n) for n in range(max(width, 3))]:
        doubt = "the first line is read as a position; if it is a heading, put a # before it"
    table.notes += [f"{table.name}: {doubt}"] * bool(doubt)
    return None


def _may_be_labels(why: str, width: int) -> str:
    every = ",".join(map(str, range(1, width + 1)))
    return (
        f"{why}, so it may be no pile. Give --columns {every.partition(',')[2]} to leave it out, "
        f"or --columns {every} to keep it"
    )
