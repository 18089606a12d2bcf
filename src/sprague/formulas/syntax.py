"""The syntax tree of a formula, with the helper terms that it names put in their places."""

import ast
import re

from sprague.core.errors import InputError
from sprague.core.quiet import without_warnings
from sprague.files.numbers import quoted, to_ascii

_MOST_CHARACTERS = 10**7
_MOST_HELPERS = 16
_NAMES = r"[A-Za-z_]\w*(?: ?, ?[A-Za-z_]\w*)*"
# One definition begins after the word "where", a semicolon or "and".
_DEFINITION = re.compile(rf"(?:,? where |; ?| and )({_NAMES}) ?=(?!=)")
_HEADING = re.compile(rf"g\(({_NAMES})\) ?=(?!=) ?|\(?({_NAMES})\)? loses iff ")


def without_heading(text: str) -> tuple[str, list[str]]:
    """Return the formula of a law as it is displayed, and the names that its heading gives.

    >>> without_heading("(a, b) loses iff a == b"), without_heading("g(n) = 0")
    (('a == b', ['a', 'b']), ('0', ['n']))
    """
    text = " ".join(to_ascii(text).split())
    if heading := _HEADING.match(text):
        return text[heading.end() :], re.split(" ?, ?", heading[1] or heading[2])
    return text, []


def syntax_tree(text: str, start: int = 0, stop: int | None = None) -> ast.expr:
    """Return the tree of a slice of the text, whose columns are those of the whole."""
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"a formula may have up to {_MOST_CHARACTERS:,} characters")
    try:
        with without_warnings():
            piece = f"{'(':{start}}{text[start:stop]})" if start else text[:stop]
            return ast.parse(piece, mode="eval").body
    except SyntaxError as error:
        hint = " Equality is ==." if " = " in text else ""
        hint += " Write `and` and `or`." if "&&" in text or "||" in text else ""
        raise InputError(
            f"the formula {quoted(text)} cannot be read at column {error.offset or len(text)}: "
            f"{error.msg}.{hint}"
        ) from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"the formula {quoted(text)} cannot be read") from None


def claim_tree(text: str) -> ast.expr:
    """Return the tree of a claim such as `d == x where d = a - b; x, y = sorted([a, b])`."""
    if " where " not in text:
        return syntax_tree(text)
    start = re.search(",? where ", text)
    found = list(_DEFINITION.finditer(text, start.start() if start else 0))
    if not found or not start or found[0].start() != start.start():
        raise InputError(f"after `where`, {quoted(text)} must name a term, as in `where d = a - b`")
    helpers = _Helpers()
    for definition, stop in zip(found, [*(d.start() for d in found[1:]), None], strict=True):
        names = re.split(" ?, ?", definition[1])
        value = helpers.visit(syntax_tree(text, definition.end(), stop))
        helpers.terms |= dict(zip(names, _items(value, len(names)), strict=True))
    if len(helpers.terms) > _MOST_HELPERS or len(found) > _MOST_HELPERS:
        raise InputError(f"a formula may name up to {_MOST_HELPERS} terms")
    tree: ast.expr = helpers.visit(syntax_tree(text, 0, found[0].start()))
    return tree


def _items(value: ast.expr, count: int) -> list[ast.expr]:
    """Return what each of so many names stands for."""
    match value:
        case _ if count == 1:
            return [value]
        case ast.Tuple(items) | ast.List(items) if len(items) == count:
            return items
        case ast.Call(ast.Name("sorted"), [ast.List(items) | ast.Tuple(items)], []) if (
            len(items) == count
        ):
            ranks = (ast.copy_location(ast.Constant(rank), value) for rank in range(count))
            return [ast.copy_location(ast.Subscript(value, r, ast.Load()), value) for r in ranks]
    raise InputError(f"{quoted(ast.unparse(value))} does not give {count} numbers for the names")


class _Helpers(ast.NodeTransformer):
    def __init__(self) -> None:
        self.terms: dict[str, ast.expr] = {}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.terms.get(node.id, node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """A helper may have the name of a function, such as g."""
        node.args = list(map(self.visit, node.args))
        return node
