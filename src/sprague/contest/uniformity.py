"""Whether what was read of a rule at some values of a parameter holds at the others."""

import ast
import types

from sprague.core.game import Game, ruleset_of
from sprague.formulas.expressions import Unreadable
from sprague.rules.python.ruleset import PythonRule
from sprague.rules.python.source import find_definition


def is_uniform_in(game: Game, parameter: str) -> bool:
    """Whether the parameter only bounds the rule's loops and numbers, and never picks a branch.

    That is so if it is only added to or multiplied by constants before it meets a variable that
    depends on the position, or ends a range.
    """
    ruleset = ruleset_of(game)
    if not isinstance(ruleset, PythonRule) or type(ruleset.rule) is not types.FunctionType:
        return False
    try:
        definition, _ = find_definition(ruleset.rule)
    except Unreadable:
        return False
    parents = {child: node for node in ast.walk(definition) for child in ast.iter_child_nodes(node)}
    loops = (n for n in ast.walk(definition) if isinstance(n, ast.For | ast.comprehension))
    moving = {n.id for loop in loops for n in ast.walk(loop.target) if isinstance(n, ast.Name)}
    uses = (n for n in ast.walk(definition) if isinstance(n, ast.Name) and n.id == parameter)
    return ruleset.where is None and all(_is_a_bound(use, parents, moving) for use in uses)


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
