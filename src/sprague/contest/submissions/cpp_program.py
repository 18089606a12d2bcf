"""A whole submission in C++17."""

import json
import re

from sprague.contest.kinds import Tree
from sprague.contest.layouts import Layout
from sprague.contest.problems import Problem
from sprague.contest.submissions.inputs import Step, length_source, reading_steps, variable_for
from sprague.contest.submissions.solvers import Case
from sprague.core.answers import Outcome

_HEADERS = ("algorithm", "cstdio", "stdexcept", "string", "vector")
_INPUT = """int next_byte(bool is_taken = true) {
  static char buffer[1 << 16];
  static size_t at = 0, size = 0;
  if (at == size) at = 0, size = fread(buffer, 1, sizeof buffer, stdin);
  return at < size ? (unsigned char)buffer[is_taken ? at++ : at] : EOF;
}

// Skips whatever is not from `first` to `last`, and says whether the input goes on.
bool skip_to(int first = '0', int last = '9') {
  for (int c; (c = next_byte(false)) != EOF; next_byte())
    if (first <= c && c <= last) return true;
  return false;
}"""
_READERS = {
    "read_number": """long long read_number() {
  long long number = 0;
  skip_to();
  for (int c; (c = next_byte()) >= '0' && c <= '9';) number = 10 * number + (c - '0');
  return number;
}""",
    "read_text": """string read_text() {
  string text;
  skip_to('!', 255);
  for (int c; (c = next_byte()) > ' ';) text += char(c);
  return text;
}""",
    "directed": """// Each edge as a parent and its child, from the root 1 down.
vector<pair<int, int>> directed(const vector<vector<int>>& neighbours) {
  vector<pair<int, int>> edges{{0, 1}};
  for (size_t i = 0; i < edges.size(); ++i)
    for (int next : neighbours[edges[i].second])
      if (next != edges[i].first) edges.push_back({edges[i].second, next});
  return {edges.begin() + 1, edges.end()};
}""",
    "nested": """// A vertex is the list of its children.
Value nested(const vector<pair<int, int>>& edges) {
  vector<List> children(edges.size() + 2);
  for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge)
    children[edge->first].push_back(Value(std::move(children[edge->second])));
  return Value(std::move(children[1]));
}""",
}
_PREAMBLE = re.compile(r"(?m)^(?:#include <(\w+)>|using namespace std;)\n")


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def cpp_program(problem: Problem, layout: Layout, cases: list[Case], comment: list[str]) -> str:
    sources = [case.routine.source("cpp") for case in cases]
    headers = {header for source in sources for header in _PREAMBLE.findall(source) if header}
    routines = [_PREAMBLE.sub("", source).strip() for source in sources]
    if len(cases) > 1:
        routines = [f"namespace case{n} {{\n\n{own}\n\n}}" for n, own in enumerate(routines, 1)]
    main = "\n".join(["int main() {", *_indented(_main(problem, layout, cases)), "}"])
    blocks = [
        "\n".join(f"// {line}".rstrip("\\ ") for line in comment),
        "\n".join(f"#include <{header}>" for header in sorted({*headers, *_HEADERS})),
        "using namespace std;",
        *routines,
        _INPUT,
        *(source for name, source in _READERS.items() if f"{name}(" in main),
        main,
    ]
    return "\n\n".join(blocks) + "\n"


def _main(problem: Problem, layout: Layout, cases: list[Case]) -> list[str]:
    head, steps = reading_steps(layout)
    body = [line for step in steps for line in _reading(step, problem, layout)]
    if layout.letters:
        listed = ", ".join(map(variable_for, layout.letters))
        is_spread = all(case.use == "arguments" for case in cases)
        body += [f"const vector<long long> numbers{{{listed}}};"] * (not is_spread)
    body += _answering(problem, layout, cases)
    if layout.asks_values:
        body.append('printf("%lld\\n", value);')
    else:
        win, loss = (json.dumps(layout.word(o), ensure_ascii=False) for o in (Outcome.N, Outcome.P))
        body.append(f"puts(value ? {win} : {loss});")
    loop = "while (skip_to('!', 255)) {" if layout.field == "text" else "while (skip_to()) {"
    lines = [line for step in head for line in _reading(step, problem, layout)]
    return [*lines, "while (tests--) {" if head else loop, *_indented(body), "}"]


def _reading(step: Step, problem: Problem, layout: Layout) -> list[str]:
    if step.action == "skip":
        return ["read_number();"]
    if step.action == "number":
        is_unused = step.name == "count" and (layout.field == "text" or layout.letters)
        return ["read_number();" if is_unused else f"long long {step.name} = read_number();"]
    if step.name == "text":
        return ["const string position = read_text();"]
    length = length_source(problem, layout)
    if isinstance(problem.kind, Tree):
        other = "child" if step.name == "parents" else "read_number()"
        tree = (
            "nested(directed(neighbours))"
            if problem.kind.container == "nested"
            else "directed(neighbours)"
        )
        return [
            f"vector<vector<int>> neighbours({length} + 1);",
            f"for (int child = 2; child <= {length}; ++child) {{",
            f"  const int one = read_number(), other = {other};",
            "  neighbours[one].push_back(other);",
            "  neighbours[other].push_back(one);",
            "}",
            f"const auto position = {tree};",
        ]
    if length is None:
        lines = [
            "vector<long long> numbers;",
            "while (skip_to()) numbers.push_back(read_number());",
        ]
    else:
        lines = [
            f"vector<long long> numbers({length});",
            "for (auto& number : numbers) number = read_number();",
        ]
    return lines + ["sort(numbers.begin(), numbers.end());"] * (problem.kind.name == "set")


def _answering(problem: Problem, layout: Layout, cases: list[Case]) -> list[str]:
    """Sets `value`, which is 0 if the position loses."""
    if len(cases) == 1 and not _condition(cases[0]):
        return ["long long value = 0;", *_call(cases[0], "", problem, layout)]
    lines = ["long long value = 0;"]
    for number, case in enumerate(cases, 1):
        scope = f"case{number}::" * (len(cases) > 1)
        lines.append(f"{'} else ' * (number > 1)}if ({_condition(case)}) {{")
        lines += _indented(_call(case, scope, problem, layout))
    return [*lines, "} else {", '  throw domain_error("this input is out of bounds");', "}"]


def _condition(case: Case) -> str:
    tests = [f"{variable_for(name)} == {value}" for name, value in case.values.items()]
    return " && ".join(
        tests + [f"numbers.size() == {case.pile_count}"] * (case.pile_count is not None)
    )


def _call(case: Case, scope: str, problem: Problem, layout: Layout) -> list[str]:
    routine = case.routine

    def call(*arguments: str) -> str:
        listed = ", ".join([*arguments, *map(variable_for, routine.parameters)])
        if not routine.gives_values:
            return f"!{scope}loses({listed})"
        # A value may have more than 64 bits, and then it only matters whether it is 0.
        is_tested = case.use in ("arguments", "whole") and not layout.asks_values
        return f"{scope}grundy({listed}){' != 0' * is_tested}"

    if case.use == "each":
        return [f"for (auto number : numbers) value ^= {call('number')};"]
    if case.use == "odd":
        return [
            "for (size_t index = 0; index < numbers.size(); ++index)",
            f"  if (numbers[index] % 2) value ^= {call('index')};",
        ]
    if case.use == "whole":
        return [f"value = {call('numbers' if problem.kind.has_sizes else 'position')};"]
    piles = [f"numbers[{index}]" for index in range(case.pile_count or problem.counts[0])]
    return [f"value = {call(*(map(variable_for, layout.letters) if layout.letters else piles))};"]
