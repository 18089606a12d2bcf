"""Reads a formula about a whole position. The text is never run."""

import ast
import functools
from collections.abc import Mapping
from typing import Any

from sprague.core.errors import InputError
from sprague.files.numbers import quoted
from sprague.formulas.expressions import Expr, Op, Table, Unreadable, all_of, is_boolean, op, truth
from sprague.formulas.operators import OF_POSITIONS
from sprague.formulas.parser import Parser, Term
from sprague.formulas.syntax import syntax_tree, without_heading
from sprague.formulas.whole.claims import SUBJECTS, WholeClaim
from sprague.formulas.whole.printer import CALLS
from sprague.formulas.whole.terms import (
    MEMBER,
    POSITION,
    count_of,
    each,
    is_view,
    item,
    parameter,
    sliced,
    symbol,
    uses_member,
)

_OPERATORS = {name: operator for operator, name in CALLS.items()}


def parse_whole(text: str, parameters: Mapping[str, Any] | None = None) -> WholeClaim:
    """`FORMULA` or `FORMULA where CONDITION`. A boolean formula gives the losing positions.

    It may look into the rule's `parameters`.
    """
    text, heading = without_heading(text)
    formula, where, condition = text.partition(" where ")
    subjects = set(heading) & set(SUBJECTS)
    try:
        term = _WholeParser(formula, subjects, parameters or {}).term(syntax_tree(formula))
        domain = (
            _WholeParser(condition, subjects, parameters or {}).number(syntax_tree(condition))
            if where
            else 1
        )
    except (RecursionError, MemoryError, Unreadable):
        raise InputError(f"the formula {quoted(text)} is too large") from None
    if len(subjects) > 1:
        raise InputError(f"the formula calls the position both {' and '.join(sorted(subjects))}")
    subject = min(subjects, default=SUBJECTS[0])
    return WholeClaim(
        term.expr, gives_values=not term.is_boolean, subject=subject, domain=truth(domain)
    )


class _WholeParser(Parser):
    """It adds to `subjects` the names by which the text calls the position."""

    def __init__(self, text: str, subjects: set[str], parameters: Mapping[str, Any]) -> None:
        super().__init__(text, 0)
        self._subjects, self._parameters = subjects, parameters
        # The names that each enclosing loop binds, the innermost last.
        self._scopes: list[dict[str, Expr]] = []

    def term(self, node: ast.expr) -> Term:
        """A number or a truth value."""
        found = self._own(node)
        if found is None:
            return super().term(node)
        if is_view(found) or (found == POSITION and "n" not in self._subjects):
            raise self._fault(node, "is a sequence where a number is needed; fold it, as by sum()")
        return Term(found, type(found) is Op and is_boolean(found))

    def _value(self, node: ast.expr) -> Expr:
        found = self._own(node)
        return super().term(node).expr if found is None else found

    def _sequence(self, node: ast.expr) -> Expr:
        found = self._value(node)
        is_field = type(found) is Op and found.name == "item"
        if not (is_view(found) or is_field or found in (POSITION, MEMBER)):
            raise self._fault(node, "is a number where a sequence is needed")
        return found

    def _own(self, node: ast.expr) -> Expr | None:
        """None if the node is one that formulas about integers have too."""
        match node:
            case ast.Name(name) if name != "phi":
                return self._named(node, name)
            case ast.Constant(str() as character) if len(character) == 1:
                return symbol(character)
            case ast.GeneratorExp(body, [loop]) | ast.ListComp(body, [loop]):
                return self._loop(body, loop)
            case ast.Tuple([_, *_] as items) | ast.List([_, *_] as items):
                return self._row(node, items)
            case ast.Subscript(source, ast.Slice() as bounds):
                return self._slice(source, bounds)
            case ast.Subscript(ast.List([_, *_] as items), index):
                return op("at", self.number(index), data=Table(map(self._constant, items)))
            case ast.Subscript(source, index):
                return item(self._sequence(source), self.number(index))
            case ast.Call(ast.Attribute(source, "count"), [wanted], []):
                if uses_member(value := self.number(wanted)):
                    raise self._fault(node, "would take quadratic time; use counts()")
                return count_of(self._sequence(source), value)
            case ast.Call(ast.Name("parameter"), [ast.Constant(str() as name)], []):
                try:
                    return parameter(name, self._parameters[name])
                except (KeyError, TypeError, RecursionError):
                    raise self._fault(node, "is no collection that the rule is given") from None
            case ast.Call(ast.Name("g")):
                raise self._fault(node, "is a recursion on one heap; for a tree use recurse()")
            case ast.Call(ast.Name(name), args, []) if name in _OPERATORS:
                return self._applied(node, _OPERATORS[name], args)
        return None

    def _named(self, node: ast.expr, name: str) -> Expr:
        if self._scopes and name in self._scopes[-1]:
            return self._scopes[-1][name]
        if any(name in scope for scope in self._scopes):
            raise self._fault(node, "belongs to an outer loop, which an inner one may not use")
        if name not in SUBJECTS:
            raise self._fault(node, f"is unknown; call the position {' or '.join(SUBJECTS)}")
        self._subjects.add(name)
        return POSITION

    def _loop(self, body: ast.expr, loop: ast.comprehension) -> Expr:
        source = self._sequence(loop.iter)
        match loop.target:
            case ast.Name(name):
                self._scopes.append({name: MEMBER})
            case ast.Tuple(names) if all(isinstance(name, ast.Name) for name in names):
                fields = {ast.unparse(name): item(MEMBER, at) for at, name in enumerate(names)}
                self._scopes.append(fields)
            case _:
                raise self._fault(loop.target, "must be a name, or names with commas between")
        found = each(source, self._value(body), all_of(map(self.number, loop.ifs)))
        self._scopes.pop()
        return found

    def _row(self, node: ast.expr, items: list[ast.expr]) -> Expr:
        pieces: list[Expr] = []
        for own in items:
            if isinstance(own, ast.Starred):
                pieces.append(self._sequence(own.value))
            elif pieces and type(last := pieces[-1]) is Op and last.name == "row":
                pieces[-1] = op("row", *last.args, self._value(own))
            else:
                pieces.append(op("row", self._value(own)))
        long = [piece for piece in pieces if type(piece) is not Op or piece.name != "row"]
        if any(map(uses_member, pieces)) and not all(map(uses_member, long)):
            raise self._fault(node, "would take quadratic time")
        return functools.reduce(lambda left, right: op("joined", left, right), pieces)

    def _slice(self, source: ast.expr, bounds: ast.Slice) -> Expr:
        given = (bounds.lower, bounds.upper, bounds.step)
        start, stop, step = (None if bound is None else self._constant(bound) for bound in given)
        if step == 0:
            raise self._fault(bounds, "has the step 0")
        return sliced(self._sequence(source), start, stop, step)

    def _transitions(self, node: ast.expr, rows: list[ast.expr]) -> tuple[tuple[int, ...], ...]:
        states = [row.elts if isinstance(row, ast.Tuple) else [] for row in rows]
        table = tuple(tuple(map(self._constant, row)) for row in states)
        if not all(row and min(row) >= 0 and max(row) < len(table) for row in table):
            raise self._fault(node, "needs a tuple of the next states for each state")
        return table

    def _applied(self, node: ast.expr, operator: str, args: list[ast.expr]) -> Expr | None:
        match operator, args:
            case "least" | "largest" | "common_divisor", [_, _, *_]:
                return None
            case "columns_divisible", [source, modulus]:
                if self._constant(modulus) < 2:
                    raise self._fault(modulus, "must be at least 2")
                return op(operator, self._sequence(source), data=self._constant(modulus))
            case "columns_divisible", _:
                return None
            case "follow", [source, ast.Tuple([_, *_] as rows)]:
                return op(operator, self._sequence(source), data=self._transitions(node, rows))
            case "follow", _:
                pass
            case "recurse", [tree, ast.Lambda(ast.arguments(args=[ast.arg(name)]), body)]:
                vertices = self._sequence(tree)
                self._scopes.append({name: MEMBER})
                found = op(operator, vertices, self.number(body))
                self._scopes.pop()
                return found
            case "rooted" | "fused", [edges, root]:
                if uses_member(vertex := self.number(root)):
                    raise self._fault(node, "would take quadratic time")
                return op(operator, self._sequence(edges), vertex)
            case "factors", [number]:
                return op(operator, self.number(number))
            case _, [source] if OF_POSITIONS[operator] == 1:
                return op(operator, self._sequence(source))
        raise self._fault(node, "has the wrong arguments")
