"""The lines of a law of two piles: where its comparisons turn, if nothing is rounded."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any

import contourpy
import numpy as np

from sprague.core.positions import Piles, Shape
from sprague.formulas.claims import Claim
from sprague.formulas.expressions import Expr, Op, Var
from sprague.formulas.primitives import Beatty

_GRID = 500
_MOST_COMPARISONS = 12
_FINE = 10**12
_ON_REALS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "abs": np.abs,
    "min": lambda *args: reduce(np.minimum, args),
    "max": lambda *args: reduce(np.maximum, args),
}


class _NoLine(Exception):
    """Remainders and digits draw no line."""


def law_lines(claim: Claim, shape: Shape, others: Piles = ()) -> list[Any]:
    """Each line is an array of points in a table of this shape. Further piles are `others`."""
    xs, ys = np.meshgrid(*(np.linspace(-0.5, side - 0.5, _GRID) for side in shape))
    piles = dict(zip(claim.piles, (xs, ys, *map(float, others)), strict=True))
    gaps = []
    for comparison in dict.fromkeys(_comparisons(claim.expr)):
        try:
            left, right = (_real(side, piles) for side in comparison.args)
        except (_NoLine, OverflowError):
            continue
        # The line of x <= y runs between the last cells that meet it and the first that do not.
        gap = left - right - 0.5 * (comparison.name == "<=")
        if np.min(gap) < 0 < np.max(gap):
            gaps.append(gap)
    if len(gaps) > _MOST_COMPARISONS:
        return []
    return [line for gap in gaps for line in contourpy.contour_generator(xs, ys, gap).lines(0)]


def _comparisons(expr: Expr) -> Iterator[Op]:
    """All but those that together name one exceptional position."""
    if type(expr) is not Op:
        return
    if expr.name in ("<=", "=="):
        yield expr
    if expr.name != "and" or not all(map(_pins_a_pile, expr.args)):
        for arg in expr.args:
            yield from _comparisons(arg)


def _pins_a_pile(expr: Expr) -> bool:
    return type(expr) is Op and expr.name == "==" and {type(arg) for arg in expr.args} == {Var, int}


def _real(expr: Expr, piles: Mapping[Var, Any]) -> Any:
    if isinstance(expr, int):
        return float(expr)
    if isinstance(expr, Var):
        return piles[expr]
    args = [_real(arg, piles) for arg in expr.args]
    if expr.name in _ON_REALS:
        return _ON_REALS[expr.name](*args)
    if expr.name == "//" and isinstance(expr.args[1], int) and expr.args[1]:
        return args[0] / args[1]
    if isinstance(expr.data, Beatty):
        return args[0] * ((expr.data(_FINE) - expr.data(0)) / _FINE)
    raise _NoLine
