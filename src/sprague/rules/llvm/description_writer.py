"""The expressions and statements of a description of piles, in LLVM's assembly language."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence

from sprague.formulas.expressions import Expr, Op, Unreadable, Var, require_operator
from sprague.rules.llvm import assembly, integers
from sprague.rules.llvm.assembly import Assembly, Operand, Variable
from sprague.rules.llvm.constant_tables import ConstantTables
from sprague.rules.piles.description import (
    Assign,
    Block,
    Emit,
    Function,
    If,
    Leave,
    Loop,
    Statement,
    walk,
)

_OPERATORS = frozenset(
    {*integers.OPERATORS, "and", "or", "if", "at", "in", "kth", "defined", "call"}
)


class DescriptionWriter:
    """Writes the body of the rule, or one call of a helper. Raises Unreadable.

    `write_option` writes what is done with an option, given the piles of each of its parts.
    """

    def __init__(
        self,
        code: Assembly,
        tables: ConstantTables,
        arguments: Mapping[Var, Operand],
        write_option: Callable[[list[list[Operand]]], None],
    ) -> None:
        self._code, self._tables, self._write_option = code, tables, write_option
        self._arguments = arguments
        self._variables: dict[Var, Variable] = {}
        self._block_ends: dict[int, assembly.Block] = {}

    def number(self, expr: Expr) -> Operand:
        if self._code.size > assembly.MOST_INSTRUCTIONS:
            raise Unreadable("with its helpers written out, the rule is too long")
        if isinstance(expr, int):
            return integers.constant(expr)
        if isinstance(expr, Var):
            is_argument = expr in self._arguments and expr not in self._variables
            return self._arguments[expr] if is_argument else self._variable(expr).get()
        name = require_operator(expr, _OPERATORS, "the compiled sweep")
        if name == "if":
            return self._conditional(*expr.args)
        if name in ("and", "or"):
            return self._connective(expr)
        return self._applied(expr, [self.number(arg) for arg in expr.args])

    def statements(self, body: Sequence[Statement]) -> None:
        for statement in body:
            self._statement(statement)

    def _variable(self, name: Var) -> Variable:
        if name not in self._variables:
            self._variables[name] = self._code.new_variable()
        return self._variables[name]

    def _applied(self, expr: Op, args: list[Operand]) -> Operand:
        match expr.name:
            case "at":
                return self._tables.item(expr.data, *args)
            case "in":
                return self._tables.contains(expr.data, *args)
            case "kth":
                rank: int = expr.data
                return integers.in_order(self._code, args)[rank]
            case "defined":
                return 1  # Otherwise its argument has made the function fail.
            case "call":
                return self._call(expr.data, args)
        return integers.OPERATORS[expr.name](self._code, *args)

    def _call(self, function: Function, args: list[Operand]) -> Operand:
        arguments = dict(zip(function.parameters, args, strict=True))
        inlined = DescriptionWriter(self._code, self._tables, arguments, self._write_option)
        inlined.statements(function.body)
        return inlined.number(function.result)

    def _conditional(self, condition: Expr, yes: Expr, no: Expr) -> Operand:
        code = self._code
        result, end = code.new_variable(), code.new_block()
        for block, value in zip(code.fork(self.number(condition)), (yes, no), strict=True):
            code.current = block
            result.set(self.number(value))
            code.go(end)
        code.current = end
        return result.get()

    def _connective(self, expr: Op) -> Operand:
        """`and` or `or`, which stops at the first argument that decides it."""
        code, decisive = self._code, int(expr.name == "or")
        result, end = code.new_variable(decisive), code.new_block()
        for arg in expr.args:
            code.go_if(code.compare("ne" if decisive else "eq", self.number(arg), 0), end)
        result.set(1 - decisive)
        code.continue_in(end)
        return result.get()

    def _statement(self, statement: Statement) -> None:
        code = self._code
        match statement:
            case Assign(variable, value):
                self._variable(variable).set(self.number(value))
            case Emit(parts):
                self._write_option([[self.number(pile) for pile in part] for part in parts])
            case If():
                self._if(statement)
            case Loop():
                self._loop(statement)
            case Block(label, body):
                end = self._block_ends[label] = code.new_block()
                self.statements(body)
                code.continue_in(end)
            case Leave(label, assignments):
                self.statements(assignments)
                code.go(self._block_ends[label])
                code.current = code.new_block()

    def _if(self, statement: If) -> None:
        code = self._code
        end, blocks = code.new_block(), code.fork(self.number(statement.condition))
        for block, body in zip(blocks, (statement.then, statement.otherwise), strict=True):
            code.current = block
            self.statements(body)
            code.go(end)
        code.current = end

    def _loop(self, loop: Loop) -> None:
        code = self._code
        for carry in loop.carried:
            self._variable(carry.variable).set(self.number(carry.initial))
        start, step = self.number(loop.start), self.number(loop.step)
        stop = None if loop.stop is None else self.number(loop.stop)
        code.require(code.compare("ne", step, 0))
        # A loop that runs to its end pays for all its iterations at once, which is faster.
        is_paid = False
        if stop is not None and not any(type(inner) is Leave for inner in walk(loop.body)):
            iterations = integers.quotient(code, code.checked("sub", stop, start), step)
            code.burn_fuel(code.greatest(iterations, 0))
            is_paid = True
        with self._counting(start, stop, step) as number:
            if not is_paid:
                code.burn_fuel()
            self._variable(loop.variable).set(number)
            self.statements(loop.body)
            following = [self.number(carry.following) for carry in loop.carried]
            for carry, word in zip(loop.carried, following, strict=True):
                self._variable(carry.variable).set(word)

    @contextlib.contextmanager
    def _counting(self, start: Operand, stop: Operand | None, step: Operand) -> Iterator[Operand]:
        """What is written inside runs for each number of the range."""
        code = self._code
        counter = code.new_variable(start)
        with code.loop() as end:
            number = counter.get()
            if stop is not None:
                above, below = code.compare("sge", number, stop), code.compare("sle", number, stop)
                code.go_if(code.select(code.compare("sgt", step, 0), above, below), end)
            yield number
            is_endless = stop is None
            counter.set(
                code.checked("add", number, step) if is_endless else code.counted(number, step)
            )
