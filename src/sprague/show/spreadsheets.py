"""CSV in which text stays text when a spreadsheet opens it."""

import re
from collections.abc import Iterable


def csv_line(cells: Iterable[object]) -> str:
    return ",".join(map(_cell, cells))


def _cell(value: object) -> str:
    """An apostrophe goes before text that would be taken for a formula, number or date."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    is_changed = re.match(r"\s*[-=+@'\t\r]|[\s\d.,:/eE%+-]+$|(?i:true|false)$", value)
    text = f"'{value}" if is_changed else value
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', text) else text
