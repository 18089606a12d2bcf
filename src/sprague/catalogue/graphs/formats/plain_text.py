"""Tells the kinds of graph in plain text or CSV apart."""

import itertools
import re

from sprague.catalogue.graphs.formats.contest import read_contest, starts_with_counts
from sprague.catalogue.graphs.formats.edge_lists import is_adjacency, read_adjacency, read_edges
from sprague.catalogue.graphs.formats.edges import EdgeList
from sprague.catalogue.graphs.formats.headings import edge_columns
from sprague.catalogue.graphs.formats.option_lists import with_options_listed
from sprague.files.columns import Columns
from sprague.files.numbers import to_ascii
from sprague.files.tables import Table

# What follows a vertex on its line: an arrow, or a colon.
_ARROW = re.compile(r"[ \t]*(?:--?>|=>|→)[ \t]*")
_COLON = re.compile(r"(?m)^[ \t]*([^\s:#\"(\[{]+|[(\[{\"][^:\n]*[)\]}\"])[ \t]*:(?:[ \t]+|$)")
_PRINTED_PAIR = re.compile(r"(?m)^[ \t]*\[?[(\[](.*?)[)\]][\],]?[ \t]*$")


def read_plain_text(text: str, name: str, form: str | None, *, is_named_edges: bool) -> EdgeList:
    """`form` is the user's word on it. `is_named_edges` is only the word of the file's name."""
    table = Table(text, name)
    if not table.sample:
        return EdgeList()
    if rewritten := _with_plain_delimiter(table):
        table = rewritten
        found = read_edges(table, Columns(0, None), may_have_weights=False)
    elif form == "contest" or (form is None and starts_with_counts(table)):
        found = read_contest(table)
    elif form == "adjacency":
        found = read_adjacency(table)
    else:
        columns = edge_columns(table)
        if columns.skipped == len(table.sample):
            return EdgeList()
        if form is None and columns == (0, None) and is_adjacency(table):
            table.notes.append(f"{name} is taken as an adjacency list")
            found = read_adjacency(table)
        else:
            found = read_edges(table, columns, may_have_weights=is_named_edges or bool(form))
    found = with_options_listed(found, name)
    found.notes += tuple(table.notes)
    return found


def _with_plain_delimiter(table: Table) -> Table | None:
    """The table again, if its lines are such as `a -> b`, `a: b c` or `(a, b)`."""
    lines = [row.text for row in table.sample]
    unquoted = (re.sub(r'"[^"]*"', "", line) for line in lines)
    has_arrows = [bool(_ARROW.search(line)) for line in unquoted]
    if any(has_arrows) and (all(has_arrows) or table.delimiter in " \t" or _is_most(has_arrows)):
        text = _ARROW.sub("\t", re.sub(r"(?m);[ \t]*$", "", table.text))
        return Table(text, table.name, "\t")
    if all(map(_COLON.match, lines)):
        return Table(_COLON.sub("\\1\t", to_ascii(table.text)), table.name, "\t")
    are_whole = (len(row.fields) == 1 or row.text.startswith("[(") for row in table.sample)
    if all(itertools.chain(map(_PRINTED_PAIR.fullmatch, lines), are_whole)):
        return Table(_PRINTED_PAIR.sub(_without_brackets, table.text), table.name, ",")
    return None


def _is_most(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _without_brackets(pair: re.Match[str]) -> str:
    return re.sub(r"'([^']*)'", r'"\1"', pair[1])
