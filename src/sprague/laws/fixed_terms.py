"""Makes a test of moves independent of the number of piles.

An automaton has a track for each variable, so it doubles with each pile. But a move changes few
piles, and the others enter the test through a few terms, such as their XOR. Each largest term
that does not depend on the move becomes one variable.
"""

import functools
from collections.abc import Iterator

from sprague.formulas.expressions import Expr, Op, Var, is_boolean, may_raise, op, truth, variables
from sprague.formulas.folds.terms import natural_bounds
from sprague.laws.move_finder import Wanted
from sprague.proofs.logic import atom

# Their arguments may be grouped in any way.
_BINARY, _VARIADIC = ("+", "^", "|", "&"), ("min", "max", "and", "or")


def with_fixed_terms(test: Expr, rounds: tuple[Var, ...]) -> Wanted:
    """All variables of the test are whole numbers."""
    names: dict[Expr, Var] = {}

    def is_fixed(expr: Expr) -> bool:
        return variables(expr).isdisjoint(rounds)

    def visit(expr: Expr) -> Expr:
        if isinstance(expr, int):
            return expr
        if is_fixed(expr) and not may_raise(expr) and natural_bounds(expr)[0] >= 0:
            name = names.setdefault(expr, Var(f"u{len(names)}"))
            return truth(name) if is_boolean(expr) else name
        if type(expr) is not Op:
            return expr
        args = list(expr.args)
        # In a connective, an earlier argument may guard a later one.
        if expr.name in (*_BINARY, *_VARIADIC) and not (is_fixed(expr) or may_raise(expr)):
            operands = list(_operands(expr, expr.name))
            fixed = list(filter(is_fixed, operands))
            args = [_joined(expr.name, fixed)] if fixed else []
            args += [operand for operand in operands if not is_fixed(operand)]
            return _joined(expr.name, list(map(visit, args)))
        return op(expr.name, *map(visit, args), data=expr.data, place=expr.place)

    formula = atom(visit(test))
    return Wanted(formula, tuple(names.values()), tuple(names))


def _operands(expr: Expr, name: str) -> Iterator[Expr]:
    if type(expr) is Op and expr.name == name:
        for arg in expr.args:
            yield from _operands(arg, name)
    else:
        yield expr


def _joined(name: str, operands: list[Expr]) -> Expr:
    if name in _VARIADIC:
        return op(name, *operands)
    return functools.reduce(lambda left, right: op(name, left, right), operands)
