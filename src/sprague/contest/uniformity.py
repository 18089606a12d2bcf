"""Whether what was read of a rule at some values of a parameter holds at the others."""

import ast
import builtins
import types
from collections.abc import Collection, Mapping

from sprague.core.game import Game, ruleset_of
from sprague.core.positions import Sum
from sprague.formulas.expressions import Unreadable
from sprague.rules.python.ruleset import PythonRule
from sprague.rules.python.source import Definition, find_definition

# A rule with no greater constant may treat small values apart, so each of them must be read.
_LARGEST_CONSTANT = 3
SMALL_VALUES = range(13)


def is_uniform_in(game: Game, parameters: Collection[str]) -> bool:
    """Whether the parameters only bound the rule's loops and numbers, beyond their small values.

    That is so if each is only added to or multiplied by constants before it meets a variable that
    depends on the position, or ends a range; and if the rule has no number that could single out a
    large value, as 7001 does in `if (n - 7001) * k`.
    """
    ruleset = ruleset_of(game)
    if not isinstance(ruleset, PythonRule) or type(ruleset.rule) is not types.FunctionType:
        return False
    try:
        definition, _ = find_definition(ruleset.rule)
    except Unreadable:
        return False
    given = {**vars(builtins), **ruleset.rule.__globals__, **ruleset.parameters()}
    fixed = {name: value for name, value in given.items() if name not in parameters}
    if ruleset.rule.__closure__ or _may_hold_a_large_number(definition, fixed):
        return False
    parents = {child: node for node in ast.walk(definition) for child in ast.iter_child_nodes(node)}
    loops = (n for n in ast.walk(definition) if isinstance(n, ast.For | ast.comprehension))
    moving = {n.id for loop in loops for n in ast.walk(loop.target) if isinstance(n, ast.Name)}
    uses = (n for n in ast.walk(definition) if isinstance(n, ast.Name) and n.id in parameters)
    return ruleset.where is None and all(_is_a_bound(use, parents, moving) for use in uses)


def _may_hold_a_large_number(definition: Definition, fixed: Mapping[str, object]) -> bool:
    body: list[ast.stmt] | list[ast.expr]
    if isinstance(definition, ast.Lambda):
        body = [definition.body]
    else:
        body = definition.body[ast.get_docstring(definition) is not None :]
    nodes = [node for statement in body for node in ast.walk(statement)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    outer = [fixed[name.id] for name in names if name.id in fixed and name.id not in own]
    is_built = any(
        isinstance(node, ast.BinOp) and not any(isinstance(n, ast.Name) for n in ast.walk(node))
        for node in nodes
    )
    return is_built or not all(map(_is_harmless, [*values, *outer]))


def _is_harmless(value: object) -> bool:
    """A function of the user's could hide any number."""
    if isinstance(value, int):
        return abs(value) <= _LARGEST_CONSTANT
    library = getattr(value, "__name__" if type(value) is types.ModuleType else "__module__", None)
    return value is None or value is Sum or library in ("builtins", "math", "itertools")


def _is_a_bound(use: ast.AST, parents: dict[ast.AST, ast.AST], moving: set[str]) -> bool:
    while True:
        outer = parents[use]
        names = {node.id for node in ast.walk(outer) if isinstance(node, ast.Name)}
        if isinstance(outer, ast.Call):
            callee = outer.func.id if isinstance(outer.func, ast.Name) else ""
            return callee == "range" or (callee in ("min", "max") and bool(names & moving))
        if isinstance(outer, ast.BinOp | ast.Compare) and names & moving:
            return True
        if not (
            isinstance(outer, ast.BinOp) and isinstance(outer.op, ast.Add | ast.Sub | ast.Mult)
        ):
            return False
        use = outer
