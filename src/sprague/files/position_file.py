"""Files of positions, one a line: plain text, or CSV as spreadsheets save it."""

import contextlib
import re
from typing import NamedTuple

from sprague.core.errors import InputError, located
from sprague.core.game import Game, ruleset_of
from sprague.core.positions import Position
from sprague.files.columns import cell, note_headings
from sprague.files.numbers import grouping_error, quoted
from sprague.files.position_columns import position_columns
from sprague.files.reading import read_text, source_name
from sprague.files.settings import file_settings
from sprague.files.tables import Row, Table
from sprague.files.typed_positions import is_literal

_PLAIN_NUMBER, _MOST_PLAIN_PILES = "(?:0|[1-9][0-9]{0,29})", 32


class PositionFile(NamedTuple):
    """`lines` has the number of each position's line."""

    positions: list[Position]
    lines: list[int]
    notes: list[str]


def read_positions(game: Game, path: str) -> PositionFile:
    text = read_text(path)
    if not file_settings().columns and (plain := _plain_piles(game, text)):
        return PositionFile(plain, list(range(1, len(plain) + 1)), [])
    table = Table(text, source_name(path))
    columns = position_columns(game, table)
    note_headings(table, columns)
    found = PositionFile([], [], table.notes)
    heading = table.sample[columns.skipped - 1].fields if columns.skipped else None
    for row in table.rows(columns.skipped):
        if row.fields == heading:  # Joined files repeat it.
            continue
        typed = _as_typed(table, row, columns.chosen)
        with located(table.place(row)):
            found.positions.append(game.parse(typed))
        found.lines.append(row.number)
    if not found.positions:
        raise InputError(f"{table.name} holds no position")
    return found


def _plain_piles(game: Game, text: str) -> list[Position] | None:
    """The positions, if each line is as many plain numbers, which the game takes for piles."""
    first = text.partition("\n")[0]
    count = len(first.split())
    line = " ".join([_PLAIN_NUMBER] * count)
    if not 0 < count <= _MOST_PLAIN_PILES or not re.fullmatch(f"{line}(?:\n{line})*+\n*", text):
        return None
    numbers = map(int, text.split())
    positions: list[Position] = list(
        numbers if count == 1 else zip(*[numbers] * count, strict=True)
    )
    with contextlib.suppress(InputError):  # The usual way names the line.
        if game.parse(first) == positions[0] and ruleset_of(game).takes_all(positions):
            return positions
    return None


def _as_typed(table: Table, row: Row, chosen: list[int] | None) -> str:
    """The row's position, as the command line would take it."""
    if chosen is None and is_literal(row.text) and not row.text.startswith('"'):
        return row.text
    fields = row.fields if chosen is None else [cell(row, column) for column in chosen]
    if chosen is None and table.delimiter == "\t":
        fields = list(filter(None, fields))  # Tabs also align and indent plain text.
    for field in fields:
        table.check_digits(row, field)
    if chosen is None and table.delimiter == " " and '"' not in row.text:
        return row.text
    for field in fields:
        if re.fullmatch(r"[0-9]{1,3}(?:[,.][0-9]{3})+", field):
            raise table.fault(row, str(grouping_error(field)))
        if len(fields) > 1 and re.fullmatch(r"[0-9]+,[0-9]+", field):
            raise table.fault(row, f"{quoted(field)} is not a whole number")
    return ",".join(fields).rstrip(",")
