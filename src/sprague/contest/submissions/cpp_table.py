"""A table's loop in C++.

All numbers are `long long`. A product, power or shift whose bounds do not show it to be small is
checked as the program runs.
"""

from collections.abc import Sequence

from sprague.contest.submissions.solvers import TablePlan
from sprague.formulas.exports.code import needed_helpers
from sprague.formulas.exports.cpp import CppPrinter
from sprague.formulas.exports.cpp_helpers import CPP_HELPERS
from sprague.formulas.exports.cpp_types import NARROW
from sprague.formulas.expressions import Expr, Op, Unreadable, Var, nodes
from sprague.formulas.intervals import Bounds, Interval, TooLarge, hull
from sprague.formulas.printer import Text
from sprague.rules.description import (
    Assign,
    Block,
    Emit,
    Function,
    If,
    Leave,
    Loop,
    Statement,
    assigned_in,
    walk,
)

# Sums of a few such numbers still fit.
_UNKNOWN = Interval(-(2**60), 2**60)
_CHECKED = {"*": "times", "**": "raised", "<<": "doubled"}
_HELPERS = {
    **CPP_HELPERS,
    "times": """INT times(INT x, INT y) {
  if (fabs((double)x * y) > 1e18) throw overflow_error("a product is too large");
  return x * y;
}""",
    "raised": "INT raised(INT x, INT y) { return y > 0 ? times(x, raised(x, y - 1)) : 1; }",
    "doubled": "INT doubled(INT x, INT y) { return x ? times(x, raised(2, y)) : 0; }",
    "note": """void note(vector<char>& seen, size_t value) {
  if (value + 2 > seen.size()) seen.resize(2 * value + 2);
  seen[value] = true;
}""",
}
_HEADERS = ("algorithm", "array", "cmath", "map", "stdexcept", "vector")


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


class _Writer(CppPrinter):
    functions = {**CppPrinter.functions, "float_root": "isqrt"}  # noqa: RUF012 (It is never changed.)

    def __init__(self, plan: TablePlan) -> None:
        super().__init__(0, NARROW, self._bounds, gives_values=True)
        self._plan, self.names = plan, plan.names
        # Moves may leave the bounds of the input, so only a pile's sign is relied on.
        self._known: dict[Expr, Interval] = dict.fromkeys(plan.names, Interval(0, _UNKNOWN.high))
        self.helpers: dict[Function, str] = {}
        self.helper_sources: list[str] = []

    def _bounds(self, expr: Expr) -> Interval:
        free: dict[Expr, Interval] = {node: _UNKNOWN for node in nodes(expr) if type(node) is Var}
        try:
            return Bounds(expr, {**free, **self._known}).result
        except (TooLarge, Unreadable):
            return _UNKNOWN

    def spell(self, expr: Expr) -> Text:
        if isinstance(expr, Var):
            return Text(self.names.get(expr, expr.name))
        if isinstance(expr, int) and abs(expr) > _UNKNOWN.high:
            raise Unreadable("it has a number of over 60 bits")
        if isinstance(expr, Op) and expr.name == "call":
            return self.call(self._helper(expr.data), expr.args)
        if isinstance(expr, Op) and expr.name == "defined":
            return Text("true")
        return super().spell(expr)

    def infix(self, name: str, a: Expr, b: Expr) -> Text:
        is_small_factor = name == "*" and any(type(x) is int and abs(x) <= 4 for x in (a, b))
        if name in _CHECKED and not is_small_factor:
            return self.call(_CHECKED[name], (a, b))
        return super().infix(name, a, b)

    def _helper(self, function: Function) -> str:
        if function not in self.helpers:
            name = self.helpers[function] = f"helper{len(self.helpers)}"
            outer, self._known = self._known, {}
            body = [*self.body(function.body), f"return {self(function.result)};"]
            self._known = outer
            parameters = ", ".join(f"{NARROW} {self(own)}" for own in function.parameters)
            lines = [f"{NARROW} {name}({parameters}) {{", *_indented(body), "}"]
            self.helper_sources.append("\n".join(lines))
        return self.helpers[function]

    def body(self, statements: list[Statement]) -> list[str]:
        """Variables are declared first, as no goto may pass a declaration."""
        counters = {own.variable for own in walk(statements) if type(own) is Loop}
        names = sorted(variable.name for variable in assigned_in(statements) - counters)
        declared = [f"{NARROW} {', '.join(f'{name} = 0' for name in names)};"] * bool(names)
        return declared + self._statements(statements)

    def _statements(self, body: Sequence[Statement]) -> list[str]:
        return [line for statement in body for line in self._statement(statement)]

    def _statement(self, statement: Statement) -> list[str]:
        match statement:
            case Assign(variable, value):
                return [f"{self(variable)} = {self(value)};"]
            case Emit(parts):
                return self._emit([f"look_up_at({', '.join(map(self, part))})" for part in parts])
            case If(condition, then, otherwise):
                lines = [f"if ({self(condition)}) {{", *_indented(self._statements(then))]
                if otherwise:
                    lines += ["} else {", *_indented(self._statements(otherwise))]
                return [*lines, "}"]
            case Block(label, body):
                is_left = any(type(own) is Leave and own.label == label for own in walk(body))
                return self._statements(body) + [f"end{label}:;"] * is_left
            case Leave(label, assignments):
                return [*self._statements(assignments), f"goto end{label};"]
        return self._loop(statement)

    def _emit(self, looks: list[str]) -> list[str]:
        value = " ^ ".join(looks) or "0"
        if self._plan.gives_values:
            self.called.add("note")
            return [f"note(seen, {value});"]
        return [f"if ({value} == 0) return 1;", *["has_moves = true;"] * self._plan.misere]

    def _loop(self, loop: Loop) -> list[str]:
        counter, steps = self(loop.variable), self._bounds(loop.step)
        start, test = f"{NARROW} {counter} = {self(loop.start)}", ""
        if loop.stop is not None:
            start += f", {counter}_end = {self(loop.stop)}"
            test = f"{counter} {'<' if steps.low >= 0 else '>'} {counter}_end"
            if steps.low < 0 < steps.high:
                test = f"{self(loop.step)} > 0 ? {counter} < {counter}_end : {test}"
            ends = [*self._bounds(loop.start), *self._bounds(loop.stop)]
            if steps.low >= 0:
                ends[2] = ends[0]
            self._known[loop.variable] = hull(ends)
        body = self._statements(loop.body)
        following = [f"next_{carry.variable} = {self(carry.following)}" for carry in loop.carried]
        if following:
            body = ["{", *_indented(body), "}", f"const {NARROW} {', '.join(following)};"]
            body += [f"{carry.variable} = next_{carry.variable};" for carry in loop.carried]
        before = [f"{carry.variable} = {self(carry.initial)};" for carry in loop.carried]
        heading = f"for ({start}; {test}; {counter} += {self(loop.step)}) {{"
        return [*before, heading, *_indented(body), "}"]


def cpp_table(plan: TablePlan) -> str:
    writer, names = _Writer(plan), list(plan.names.values())
    declared = ", ".join(f"{NARROW} {name}" for name in names)
    body = writer.body(plan.description.body)
    if plan.gives_values:
        mex = "return find(seen.begin(), seen.end(), false) - seen.begin();"
        body = ["vector<char> seen(1);", *body, mex]
    elif plan.misere:
        body = ["bool has_moves = false;", *body, "return !has_moves;"]
    else:
        body.append("return 0;")
    functions = [
        [
            "// This is 0 if the position loses.",
            f"int evaluate({declared}) {{",
            *_indented(body),
            "}",
        ],
        [f"int look_up_at({declared}) {{", *_indented(_looking_up(plan)), "}"],
        [
            f"{'int grundy' if plan.gives_values else 'bool loses'}({declared}) {{",
            *_indented(_filling(plan, writer)),
            f"  return look_up_at({', '.join(names)}){' == 0' * (not plan.gives_values)};",
            "}",
        ],
    ]
    state = [f"map<array<{NARROW}, {len(names)}>, int> remembered;", f"int look_up_at({declared});"]
    if plan.is_dense:
        side = f"const {NARROW} side = {plan.bounds[0][-1] + 1};"
        state[:0] = [
            side,
            "vector<int> table;  // The positions in rising order; -1 is not yet known.",
        ]
    blocks = [
        "\n".join([*(f"#include <{header}>" for header in _HEADERS), "using namespace std;"]),
        *(source.replace("INT", NARROW) for source in needed_helpers(_HELPERS, writer.called)),
        "\n".join(writer.tables),
        *writer.helper_sources,
        "\n".join(state),
        *map("\n".join, functions),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _index(piles: list[str]) -> str:
    text = piles[0]
    for place, pile in enumerate(piles[1:]):
        text = f"{f'({text})' if place else text} * side + {pile}"
    return text


def _looking_up(plan: TablePlan) -> list[str]:
    names = list(plan.names.values())
    piles, listed = names[: plan.pile_count], ", ".join(names)
    lines, is_negative = [], " || ".join(f"{pile} < 0" for pile in piles)
    if plan.is_dense:
        lines = [
            f"if ({' && '.join(f'0 <= {pile} && {pile} < side' for pile in piles)}) {{",
            f"  const size_t index = {_index(piles)};",
            "  if (index < table.size() && table[index] >= 0) return table[index];",
            "}",
        ]
    return [
        *lines,
        f'if ({is_negative}) throw domain_error("a negative pile");',
        f"const auto found = remembered.find({{{listed}}});",
        "if (found != remembered.end()) return found->second;",
        f"const int value = evaluate({listed});",
        f"return remembered[{{{listed}}}] = value;",
    ]


def _filling(plan: TablePlan, writer: _Writer) -> list[str]:
    if not plan.is_dense:
        return []
    names = list(plan.names.values())
    piles, given = names[: plan.pile_count], names[plan.pile_count :]
    lines = []
    if given:
        lines = [
            f"static array<{NARROW}, {len(given)}> filled_for;",
            f"const array<{NARROW}, {len(given)}> given{{{', '.join(given)}}};",
            "if (given != filled_for) table.clear();",
            "filled_for = given;",
        ]
    earlier = {pile: f"earlier_{pile}" for pile in piles}
    writer.names = {var: earlier.get(name, name) for var, name in plan.names.items()}
    digits = [
        f"{earlier[pile]} = index{' / side' * (len(piles) - 1 - place)}{' % side' * (place > 0)}"
        for place, pile in enumerate(piles)
    ]
    least, legal = plan.bounds[0][0], plan.description.legal
    tests = [f"{own} >= {least}" for own in earlier.values() if least]
    tests += [f"({writer(legal)})"] * (legal != 1)
    value = f"evaluate({', '.join(earlier.get(name, name) for name in names)})"
    if tests:
        value = f"{' && '.join(tests)} ? {value} : -1"
    return [
        *lines,
        f"for ({NARROW} index = table.size(); index <= {_index(piles)}; ++index) {{",
        f"  const {NARROW} {', '.join(digits)};",
        f"  table.push_back({value});",
        "}",
    ]
