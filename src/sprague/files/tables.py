"""Text as rows of fields. This serves files of positions and of edges."""

import csv
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from sprague.core.errors import InputError
from sprague.core.limits import Pulse
from sprague.files.numbers import quoted, to_ascii

MOST_HEADING_LINES = 5
_LINES_SAMPLED = 200
_DELIMITERS = "\t;|,"
# A spreadsheet's #N/A, #DIV/0! and ##### are no comments. A lone # heads a column of row numbers.
_COMMENT = r"#(?!N/A|[A-Z/0]+[!?]|#*[,;])|%|//|```"
_NO_DATA = re.compile(rf'\s*(?:{_COMMENT}|"?sep=."?$|[\s,;"]*$|\|[-|: ]*$)')
_EXCELS_DELIMITER = re.compile(r'"?sep=(.)"?\n')
_ENCLOSED = re.compile(r""""[^"]*"|\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}""")
_FLOATING = re.compile(r"(?P<digits>[0-9](?:[.,][0-9]+)?)[eE]\+(?P<exponent>[0-9]{2,3})")
# Spreadsheets show at most six digits of a number that has more than eleven.
_DIGITS_SHOWN, _MOST_DIGITS_IN_FULL = 6, 11
_DIGITS_OF_A_DOUBLE = 15


class Row(NamedTuple):
    """`number` is that of its line, and `start` its place in the text."""

    number: int
    start: int
    text: str
    fields: list[str]


class Table:
    """A file has one delimiter. A space stands for any run of blanks."""

    def __init__(self, text: str, name: str, delimiter: str | None = None) -> None:
        self.text, self.name = text, name
        self.delimiter = delimiter or self._commonest_delimiter()
        # Headings are told from data by these rows alone.
        self.sample = list(itertools.islice(self.rows(), _LINES_SAMPLED))
        self.notes: list[str] = []
        self._has_noted_rounding = False

    def place(self, row: Row) -> str:
        return f"{self.name}, line {row.number}"

    def fault(self, row: Row, message: str) -> InputError:
        return InputError(f"{self.place(row)}: {message}")

    def rows(self, skipped: int = 0) -> Iterator[Row]:
        return itertools.islice(self._rows(), skipped, None)

    def check_digits(self, row: Row, field: str) -> None:
        """Refuses a number that a spreadsheet has rounded, and notes one that it may have."""
        found = _FLOATING.fullmatch(field)
        if not found:
            return
        shown, length = len(re.sub("[.,]", "", found["digits"])), int(found["exponent"]) + 1
        if length <= _MOST_DIGITS_IN_FULL or length <= min(shown, _DIGITS_OF_A_DOUBLE):
            return
        advice = "write it in full, from a column that is formatted as text"
        if shown == _DIGITS_SHOWN:
            raise self.fault(row, f"{quoted(field)} has lost its last digits; {advice}")
        if not self._has_noted_rounding:
            self._has_noted_rounding = True
            self.notes.append(
                f"{self.place(row)}: {quoted(field)} is taken as exact; if it was rounded, {advice}"
            )

    def _commonest_delimiter(self) -> str:
        if declared := _EXCELS_DELIMITER.match(self.text):
            return declared[1]
        lines = (to_ascii(found[0]) for _, found in _lines(self.text))
        data = itertools.islice(itertools.filterfalse(_NO_DATA.match, lines), _LINES_SAMPLED)
        bare = [_bare(line).strip() for line in data]
        counts = {mark: sum(mark in line for line in bare) for mark in _DELIMITERS}
        commonest = max(counts, key=counts.__getitem__)
        spaced = sum(" " in line and commonest not in line for line in bare)
        return commonest if counts[commonest] >= max(spaced, 1) else " "

    def _rows(self) -> Iterator[Row]:
        lines, pulse = _lines(self.text), Pulse(f"reading {self.name}")
        for number, found in lines:
            if not number & 4095:
                pulse(found.start() / len(self.text))
            line = to_ascii(found[0])
            if _NO_DATA.match(line):
                continue
            row = Row(number, found.start(), line.strip(), [])
            row.fields.extend(self._fields(row, line, (later[0] for _, later in lines)))
            yield row

    def _fields(self, row: Row, line: str, later: Iterator[str]) -> list[str]:
        """A quoted field may go on in the `later` lines, which it then uses up."""
        delimiter = self.delimiter
        if delimiter == " " or (delimiter == "\t" and "\t" not in row.text):
            delimiter, line = " ", " ".join(line.split())
        elif delimiter == "|":
            line = row.text.removeprefix("|")  # Markdown draws a border.
        if '"' in line:
            fields = self._quoted_fields(row, delimiter, itertools.chain([line], later))
        else:
            fields = line.split(delimiter)
        if re.search(r"[(\[{]", line):
            fields = _with_whole_brackets(fields, delimiter)
        fields = [field.strip() for field in fields]
        while fields and not fields[-1]:
            fields.pop()
        return fields

    def _quoted_fields(self, row: Row, delimiter: str, lines: Iterator[str]) -> list[str]:
        taken: list[str] = []

        def feed() -> Iterator[str]:
            for line in lines:
                taken.append(line)
                yield f"{line}\n"

        try:
            fields = next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            if len(taken) == 1 and len(row.text) > csv.field_size_limit():
                return row.text.replace('"', "").split(delimiter)
            raise self.fault(row, f"a quotation mark is not closed ({error})") from None
        if "\n" in "".join(fields) and "".join(taken).count('"') % 2:
            raise self.fault(row, "a quotation mark is not closed")
        return fields


def _lines(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    return enumerate(re.finditer(r"(?m)^.*$", text), 1)


def _bare(line: str) -> str:
    """The line without what is in quotes or brackets, and without a comment at its end."""
    for _ in range(line.count("(") + line.count("[") + line.count("{") + 1):
        line, count = _ENCLOSED.subn("_", line)
        if not count:
            break
    return re.sub(r"\s#\s.*", "", line)


def _with_whole_brackets(fields: list[str], delimiter: str) -> list[str]:
    """Programs print a tuple without quotes, so a delimiter inside brackets does not count."""
    whole: list[str] = []
    pieces: list[str] = []
    depth = 0
    for field in fields:
        pieces.append(field)
        depth += sum(map(field.count, "([{")) - sum(map(field.count, ")]}"))
        if depth <= 0:
            whole.append((", " if delimiter == "," else delimiter).join(map(str.strip, pieces)))
            pieces, depth = [], 0
    return whole + pieces
