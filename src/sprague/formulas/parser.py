"""Reads a formula. The text is parsed with Python's grammar, and never run."""

import ast
import dataclasses
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from sprague.automata.numeration import Numeration, base, is_admissible, ostrowski
from sprague.core.errors import InputError, suggestion
from sprague.core.notation import pile_names
from sprague.files.numbers import parse_number, quoted
from sprague.formulas import primitives
from sprague.formulas.claims import Claim
from sprague.formulas.expressions import (
    Expr,
    Op,
    Table,
    Unreadable,
    all_of,
    among,
    less,
    op,
    pile_variables,
    truth,
    variables,
)
from sprague.formulas.linear import linear
from sprague.formulas.primitives import Beatty, OutputAutomaton, Steps, Valuation, square_part
from sprague.formulas.syntax import claim_tree, without_heading

_MOST_ENTRIES = 10**6
_LARGEST_CONSTANT_ARGUMENT = 10**6
_BINARY = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
}
# Each name's operation, and its number of arguments unless that is free.
_OPERATIONS = {
    "min": ("min", None),
    "max": ("max", None),
    "abs": ("abs", 1),
    "gcd": ("gcd", 2),
    "isqrt": ("isqrt", 1),
    "popcount": ("bit_count", 1),
    "bit_length": ("bit_length", 1),
}
_PRIMITIVES = {kind.name: kind for kind in primitives.Primitive.__subclasses__()}


class Term(NamedTuple):
    expr: Expr
    is_boolean: bool = False


class _Surd(NamedTuple):
    """whole + roots * sqrt(radicand)"""

    whole: Fraction
    roots: Fraction = Fraction(0)
    radicand: int = 0

    def times(self, other: "_Surd") -> "_Surd":
        radicand = self._shared(other)
        whole = self.whole * other.whole + self.roots * other.roots * radicand
        return _Surd(whole, self.whole * other.roots + self.roots * other.whole, radicand)

    def plus(self, other: "_Surd") -> "_Surd":
        return _Surd(self.whole + other.whole, self.roots + other.roots, self._shared(other))

    def inverse(self) -> "_Surd":
        norm = self.whole**2 - self.roots**2 * self.radicand
        return _Surd(self.whole / norm, -self.roots / norm, self.radicand)

    def _shared(self, other: "_Surd") -> int:
        if self.radicand and other.radicand and self.radicand != other.radicand:
            raise InputError("a floor may hold only one kind of square root")
        return self.radicand or other.radicand


def parse_claim(text: str, count: int) -> Claim:
    """A boolean formula gives the losing positions, and an integer one the Grundy value."""
    text, _ = without_heading(text)
    parser = Parser(text, count)
    try:
        term = parser.term(claim_tree(text))
    except (RecursionError, MemoryError, Unreadable):
        raise InputError(f"the formula {quoted(text)} is too large") from None
    if parser.calls_loses and not term.is_boolean:
        raise InputError(f"the formula {quoted(text)} gives values, so it may not call loses")
    return Claim(term.expr, count, gives_values=not term.is_boolean)


def piles_named(text: str) -> int | None:
    """How many piles the formula's heading, or else its last letter, calls for."""
    formula, names = without_heading(text)
    if names:
        return len(names)
    tree = claim_tree(formula)
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    used = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and id(n) not in called}
    counts = [place + 1 for place, name in enumerate(pile_names(13)) if name in used]
    return max(counts, default=1 if "n" in used else None)


class Parser:
    def __init__(self, text: str, count: int) -> None:
        self._text = text
        self.calls_loses = False
        self._shown = pile_names(count)
        self._piles = dict(zip(self._shown, pile_variables(count), strict=True))
        if count == 1:
            self._piles["a"] = self._piles["n"]

    def _fault(self, node: ast.expr, message: str) -> InputError:
        piece = quoted(ast.get_source_segment(self._text, node) or "")
        return InputError(f"{piece} at column {node.col_offset + 1} of the formula {message}")

    def number(self, node: ast.expr) -> Expr:
        return self.term(node).expr

    def term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(int() as value):
                return Term(int(value), isinstance(value, bool))
            case ast.Constant(float() as value) if not value.is_integer() and value < math.inf:
                raise self._fault(
                    node,
                    "is no integer, and a law must be exact. Write the golden ratio as phi, as in "
                    "floor(x * phi), a root as in floor(x * sqrt(2)), and a fraction with //",
                )
            case ast.Constant(float()):
                return Term(parse_number(ast.get_source_segment(self._text, node) or ""))
            case ast.Name(name) if name in self._piles:
                return Term(self._piles[name])
            case ast.Name("phi") | ast.BinOp(op=ast.Div()) | ast.Call(ast.Name("sqrt")):
                raise self._fault(node, "is no integer; use //, or floor(x * phi)")
            case ast.Name():
                raise self._fault(node, f"is no pile; this game has {', '.join(self._shown)}")
            case ast.BinOp(left, sign, right) if type(sign) in _BINARY:
                return self._binary(node, _BINARY[type(sign)], self.term(left), self.term(right))
            case ast.UnaryOp(ast.Not(), operand):
                return Term(op("not", truth(self.number(operand))), True)
            case ast.UnaryOp(ast.UAdd(), operand):
                return Term(self.number(operand))
            case ast.UnaryOp(sign, operand):
                return Term(op("-", -isinstance(sign, ast.Invert), self.number(operand)))
            case ast.BoolOp(sign, operands):
                return _connected(isinstance(sign, ast.And), list(map(self.term, operands)))
            case ast.Compare(first, signs, rest):
                pairs = zip(signs, [first, *rest], rest, strict=False)
                return Term(op("and", *(self._compare(*pair) for pair in pairs)), True)
            case ast.IfExp(test, yes, no):
                sides = self.term(yes), self.term(no)
                chosen = op("if", truth(self.number(test)), sides[0].expr, sides[1].expr)
                return Term(chosen, all(side.is_boolean for side in sides))
            case ast.Subscript(
                ast.List([_, *_]) | ast.Tuple([_, *_]) | ast.BinOp() as table, index
            ):
                return Term(op("at", self.number(index), data=Table(self._entries(table))))
            case ast.Subscript(
                ast.Call(ast.Name("sorted"), [ast.List(items) | ast.Tuple(items)], []), index
            ):
                if not -len(items) <= (rank := self._constant(index)) < len(items):
                    raise self._fault(index, "is outside the list")
                return Term(op("kth", *map(self.number, items), data=rank % len(items)))
            case ast.Call(ast.Name(name), [_, *_] as args, []):
                return self._call(node, name, args)
        raise self._fault(node, "is not part of the language of formulas")

    def _binary(self, node: ast.expr, name: str, a: Term, b: Term) -> Term:
        if name in ("&", "|", "^") and a.is_boolean and b.is_boolean:
            if name == "^":
                return Term(op("not", op("==", a.expr, b.expr)), True)
            return Term(op("and" if name == "&" else "or", a.expr, b.expr), True)
        result = op(name, a.expr, b.expr, place=f"the formula's {quoted(ast.unparse(node))}")
        if (name in ("//", "%") and b.expr == 0) or (type(result) is Op and not variables(result)):
            raise self._fault(node, "has no integer value, or too large a one")
        return Term(result)

    def _entries(self, node: ast.expr) -> list[int]:
        """Return a list of constants, which may be joined and repeated as in Python."""
        match node:
            case ast.List([_, *_] as items) | ast.Tuple([_, *_] as items):
                return list(map(self._constant, items))
            case ast.BinOp(left, ast.Add(), right):
                found, times = self._entries(left) + self._entries(right), 1
            case ast.BinOp(left, ast.Mult(), right):
                found, times = self._entries(left), self._constant(right)
            case _:
                raise self._fault(node, "must be a list of constants")
        if not 0 < len(found) * times <= _MOST_ENTRIES:
            raise self._fault(node, f"must have from 1 to {_MOST_ENTRIES:,} entries")
        return found * times

    def _members(self, node: ast.expr) -> list[Expr]:
        match node:
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return list(map(self.number, items))
            case ast.Call(ast.Name("runs"), items, []):
                ends = (
                    (n.left, n.right)
                    if isinstance(n, ast.BinOp) and type(n.op) is ast.Sub
                    else (n, n)
                    for n in items
                )
                runs = [(self._constant(first), self._constant(last)) for first, last in ends]
                sizes = [last + 1 - first for first, last in runs]
                if min(sizes, default=0) < 1 or sum(sizes) > _MOST_ENTRIES:
                    raise self._fault(node, f"must rise, and hold up to {_MOST_ENTRIES:,} numbers")
                return [number for first, last in runs for number in range(first, last + 1)]
        raise self._fault(node, "must be values in brackets")

    def _order(self, left: ast.expr, right: ast.expr) -> tuple[Expr, Expr]:
        """Return when the left side is less, and when it is more. One term may be no integer."""
        summands = [*_summands(left, -1), *_summands(right, 1)]
        if not any(_is_inexact(node) for node, _ in summands):
            a, b = self.number(left), self.number(right)
            return less(a, b), less(b, a)
        whole: Expr = 0
        for node, sign in (pair for pair in summands if not _is_inexact(pair[0])):
            whole = op("-" if sign > 0 else "+", whole, self.number(node))
        (node, sign), *others = (pair for pair in summands if _is_inexact(pair[0]))
        if others:
            raise self._fault(others[0][0], "is a second term that is no integer; take floor()")
        whole = linear(whole if sign > 0 else op("-", 0, whole)).expression()
        floor, (number, factor) = self._floor(node), self._scaled(node)
        remainder = number if factor.roots else op("%", number, factor.whole.denominator)
        is_exact = op("==", remainder, 0)
        below = op("or", less(whole, floor), all_of([op("==", whole, floor), op("not", is_exact)]))
        above = less(floor, whole)
        return (below, above) if sign > 0 else (above, below)

    def _compare(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> Expr:
        if isinstance(sign, ast.In | ast.NotIn):
            holds = among(self.number(left), self._members(right))
            return holds if isinstance(sign, ast.In) else op("not", holds)
        is_whole = not (_is_inexact(left) or _is_inexact(right))
        if is_whole and isinstance(sign, ast.Eq | ast.NotEq):
            is_equal = op("==", self.number(left), self.number(right))
            return is_equal if isinstance(sign, ast.Eq) else op("not", is_equal)
        is_less, is_more = self._order(left, right)
        match sign:
            case ast.Eq() | ast.NotEq():
                differs = op("or", is_less, is_more)
                return op("not", differs) if isinstance(sign, ast.Eq) else differs
            case ast.Lt() | ast.GtE():
                return is_less if isinstance(sign, ast.Lt) else op("not", is_less)
            case ast.Gt() | ast.LtE():
                return is_more if isinstance(sign, ast.Gt) else op("not", is_more)
        raise self._fault(right, "follows `is`; compare with ==")

    def _constant(self, node: ast.expr) -> int:
        value = self.number(node)
        if not isinstance(value, int):
            raise self._fault(node, "must be a constant")
        return value

    def _constants(self, node: ast.expr) -> tuple[Any, ...]:
        if not isinstance(node, ast.List | ast.Tuple):
            raise self._fault(node, "must be a list of constants")
        nested = (ast.List, ast.Tuple)
        found = (
            self._constants(n) if isinstance(n, nested) else self._constant(n) for n in node.elts
        )
        return tuple(found)

    def _call(self, node: ast.expr, name: str, args: list[ast.expr]) -> Term:
        if name in _OPERATIONS and _OPERATIONS[name][1] in (None, len(args)):
            place = f"the formula's {name}"
            return Term(op(_OPERATIONS[name][0], *map(self.number, args), place=place))
        if name == "floor" and len(args) == 1:
            return Term(self._floor(args[0]))
        if name == "loses":
            self.calls_loses = True
            return Term(op("==", self._call(node, "g", args).expr, 1), True)
        if name == "v2" and len(args) == 1:
            return Term(Valuation(2).of(self.number(args[0])))
        if name not in (*_OPERATIONS, *_PRIMITIVES, "v2"):
            hint = suggestion(name, [*_OPERATIONS, *_PRIMITIVES, "v2"])
            raise self._fault(node, f"calls no known function.{hint}")
        kind = _PRIMITIVES.get(name, Beatty)
        count = len(args) - len(dataclasses.fields(kind))
        takes_many = kind in (OutputAutomaton, primitives.BitSumsDivisible)
        if kind is Beatty or count < 1 or (count > 1 and not takes_many):
            raise self._fault(node, "has the wrong number of arguments")
        if kind is primitives.Recursion and len(self._shown) > 1:
            raise self._fault(node, "is a recursion, which is only for one heap")
        made = self._primitive(kind, args[count:], count)
        if made is None:
            raise self._fault(node, f"has constants that {name} does not take")
        return Term(made.of(*map(self.number, args[:count])), made.is_boolean)

    def _primitive(
        self, kind: type[primitives.Primitive], constants: list[ast.expr], count: int
    ) -> primitives.Primitive | None:
        if kind is Steps:
            starts, values = map(self._constants, constants)
            fits = len(starts) == len(values) and _are_natural(starts + values)
            return Steps(starts, values) if fits and list(starts) == sorted(set(starts)) else None
        if kind is primitives.EndZeros:
            return primitives.EndZeros(self._numeration(constants[0]))
        if kind is primitives.AppendZero:
            numeration = self._numeration(constants[0])
            return primitives.AppendZero(numeration) if numeration.period == 1 else None
        if kind is not OutputAutomaton:
            numbers = list(map(self._constant, constants))
            return (
                kind(*numbers)
                if all(2 <= n <= _LARGEST_CONSTANT_ARGUMENT for n in numbers)
                else None
            )
        numeration = self._numeration(constants[0])
        rows, outputs = map(self._constants, constants[1:])
        if len(rows) != len(outputs) or not rows:
            return None
        letters = numeration.digit_count**count
        if not all(type(r) is tuple and len(r) == letters and _are_natural(r) for r in rows):
            return None
        is_closed = max(map(max, rows)) < len(rows) and rows[0][0] == 0
        return (
            OutputAutomaton(numeration, rows, outputs)
            if is_closed and _are_natural(outputs)
            else None
        )

    def _numeration(self, node: ast.expr) -> Numeration:
        if isinstance(node, ast.List | ast.Tuple):
            given = self._constants(node)
            found = Numeration((given,) if _are_natural(given) else given)
        else:
            # Released laws have -k for the system [k, 1].
            number = self._constant(node)
            found = base(number) if number >= 0 else ostrowski(-number)
        is_flat = all(type(row) is tuple and _are_natural(row) for row in found.rows)
        if not is_flat or not is_admissible(found):
            raise self._fault(
                node,
                "is no numeration with 2 to 16 digits; give a base, a recurrence such as "
                "[1, 1, 1], or Ostrowski's rows such as [[1, 1], [2, 1]]",
            )
        return found

    def _floor(self, node: ast.expr) -> Expr:
        try:
            number, factor = self._scaled(node)
        except ZeroDivisionError:
            raise self._fault(node, "divides by 0") from None
        divisor = math.lcm(factor.whole.denominator, factor.roots.denominator)
        whole, roots = int(factor.whole * divisor), int(factor.roots * divisor)
        if not roots:
            return op("//", op("*", whole, number), divisor)
        return Beatty(whole, roots, factor.radicand, divisor).of(number)

    def _scaled(self, node: ast.expr) -> tuple[Expr, _Surd]:
        """An integer expression times a quadratic number."""
        match node:
            case ast.Name("phi"):
                return 1, _Surd(Fraction(1, 2), Fraction(1, 2), 5)
            case ast.Call(ast.Name("sqrt"), [inner], []):
                if not 0 < self._constant(inner) <= _LARGEST_CONSTANT_ARGUMENT:
                    raise self._fault(inner, "must be from 1 to a million")
                roots, radicand = square_part(self._constant(inner))
                return 1, _Surd(Fraction(0), Fraction(roots), radicand) if radicand > 1 else _Surd(
                    Fraction(roots)
                )
            case ast.BinOp(
                left, ast.Mult() | ast.Div() | ast.Add() | ast.Sub() | ast.Pow() as sign, right
            ):
                (a, x), (b, y) = self._scaled(left), self._scaled(right)
                if isinstance(sign, ast.Mult):
                    return op("*", a, b), x.times(y)
                if isinstance(sign, ast.Div) and b == 1:
                    return a, x.times(y.inverse())
                if isinstance(sign, ast.Add | ast.Sub) and a == b:
                    return a, x.plus(
                        y.times(_Surd(Fraction(1 if isinstance(sign, ast.Add) else -1)))
                    )
                if isinstance(sign, ast.Pow) and (a, b, y) == (1, 1, _Surd(Fraction(2))):
                    return 1, x.times(x)
        whole = self.number(node)
        return (
            (1, _Surd(Fraction(whole))) if isinstance(whole, int) else (whole, _Surd(Fraction(1)))
        )


def _summands(node: ast.expr, sign: int) -> Iterator[tuple[ast.expr, int]]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        yield from _summands(node.left, sign)
        yield from _summands(node.right, sign if isinstance(node.op, ast.Add) else -sign)
    else:
        yield node, sign


def _is_inexact(node: ast.expr) -> bool:
    """Whether it is made of phi, a square root or a fraction, with no floor around that."""
    match node:
        case ast.Name("phi") | ast.BinOp(op=ast.Div()) | ast.Call(ast.Name("sqrt")):
            return True
        case ast.BinOp(left, _, right):
            return _is_inexact(left) or _is_inexact(right)
    return False


def _connected(is_and: bool, terms: list[Term]) -> Term:
    if any(term.is_boolean for term in terms):  # as in `n == 0 or n % 2`
        return Term(op("and" if is_and else "or", *(term.expr for term in terms)), True)
    result = terms[-1].expr
    for first, _ in reversed(terms[:-1]):
        result = op("if", truth(first), *((result, first) if is_and else (first, result)))
    return Term(result)


def _are_natural(items: tuple[Any, ...]) -> bool:
    return all(type(item) is int and item >= 0 for item in items)
