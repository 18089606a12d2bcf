"""A table's loop in Python."""

from sprague.contest.submissions.solvers import TablePlan
from sprague.formulas.evaluator import indented
from sprague.formulas.exports.code import needed_helpers
from sprague.formulas.exports.python import PythonPrinter
from sprague.formulas.exports.python_helpers import PYTHON_HELPERS
from sprague.formulas.expressions import Expr, Op, Var
from sprague.formulas.printer import Text
from sprague.rules.code_writer import CodeWriter
from sprague.rules.description import Emit, Function


class _Printer(PythonPrinter):
    functions = {**PythonPrinter.functions, "float_root": "isqrt"}  # noqa: RUF012 (It is never changed.)

    def __init__(self, plan: TablePlan, writer: CodeWriter) -> None:
        super().__init__(0, gives_values=True)
        self.names, self._writer = plan.names, writer
        self.tables: dict[str, str] = {}

    def spell(self, expr: Expr) -> Text:
        if isinstance(expr, Var):
            return Text(self.names.get(expr, expr.name))
        if isinstance(expr, Op) and expr.name == "call":
            return self.call(self._writer.helper(expr.data), expr.args)
        if isinstance(expr, Op) and expr.name == "defined":
            return Text("True")
        return super().spell(expr)

    def _named(self, constant: str) -> str:
        return self.tables.setdefault(constant, f"TABLE{len(self.tables)}")

    def look_up(self, values: tuple[int, ...], index: Expr) -> Text:
        return Text(f"{self._named(str(list(values)))}[{self(index)}]")

    def membership(self, item: Expr, values: tuple[int, ...], *, negated: bool) -> Text:
        members = self._named(f"set({list(values)})")
        return Text(f"({self.compared(item)} {'not in' if negated else 'in'} {members})")


class _Writer(CodeWriter):
    def __init__(self, plan: TablePlan) -> None:
        super().__init__()
        self._plan, self.printer = plan, _Printer(plan, self)

    def number(self, expr: Expr) -> str:
        return self.printer(expr)

    def test(self, expr: Expr) -> str:
        return self.printer(expr)

    def helper_heading(self, name: str, function: Function) -> list[str]:
        return [f"def {name}({', '.join(map(self.number, function.parameters))}):"]

    def emit(self, statement: Emit) -> list[str]:
        looks = [f"look_up({', '.join(map(self.number, part))})" for part in statement.parts]
        value = " ^ ".join(looks) or "0"
        if self._plan.gives_values:
            return [f"seen.add({value})"]
        return [f"if {value} == 0:", "    return 1", *["has_moves = True"] * self._plan.misere]


def python_table(plan: TablePlan) -> str:
    writer, names = _Writer(plan), list(plan.names.values())
    arguments = ", ".join(names)
    body = writer.statements(plan.description.body)
    if plan.gives_values:
        body = ["seen = set()", *body, "return min(set(range(len(seen) + 1)) - seen)"]
    elif plan.misere:
        body = ["has_moves = False", *body, "return int(not has_moves)"]
    else:
        body.append("return 0")
    evaluate = [
        "@cache",
        f"def look_up({arguments}):",
        '    """This is 0 if the position loses."""',
    ]
    result = f"return look_up({arguments})" + " == 0" * (not plan.gives_values)
    answer = [f"def {'grundy' if plan.gives_values else 'loses'}({arguments}):"]
    answer += indented([*_filling(plan, writer), result])
    writer.printer.called.add("cache")
    blocks = [
        *needed_helpers(PYTHON_HELPERS, writer.printer.called),
        "\n".join(f"{name} = {values}" for values, name in writer.printer.tables.items()),
        "\n".join(writer.helper_lines),
        "\n".join([*evaluate, *indented(body)]),
        "filled = {}" * plan.is_dense,
        "\n".join(answer),
    ]
    return "\n\n\n".join(filter(None, blocks)) + "\n"


def _filling(plan: TablePlan, writer: _Writer) -> list[str]:
    """Smaller positions come first, so that the recursion stays shallow."""
    if not plan.is_dense:
        return []
    names = list(plan.names.values())
    piles, given = names[: plan.pile_count], ", ".join(names[plan.pile_count :])
    sizes, key = plan.bounds[0], f"({given})"
    earlier = {pile: f"earlier_{pile}" for pile in piles}
    legal = plan.description.legal
    writer.printer.names = {var: earlier.get(name, name) for var, name in plan.names.items()}
    lines = [f"look_up({', '.join(earlier.get(name, name) for name in names)})"]
    if legal != 1:
        lines = [f"if {writer.test(legal)}:", *indented(lines)]
    for pile in reversed(piles[1:]):
        lines = [f"for {earlier[pile]} in range({sizes[0]}, {sizes[-1] + 1}):", *indented(lines)]
    first = piles[0]
    lines = [f"for {earlier[first]} in range(start, {first} + 1):", *indented(lines)]
    return [
        f"start = filled.get({key}, {sizes[0]})",
        *lines,
        f"filled[{key}] = max(start, {first} + 1)",
    ]
