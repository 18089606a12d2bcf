"""A whole submission in Python, which needs only the standard library."""

import textwrap

from sprague.contest.kinds import Tree
from sprague.contest.layouts import Layout
from sprague.contest.problems import Problem
from sprague.contest.submissions.inputs import Step, length_source, reading_steps, variable_for
from sprague.contest.submissions.solvers import Case
from sprague.core.answers import Outcome
from sprague.formulas.evaluator import indented

_READERS = {
    "directed": '''def directed(pairs):
    """Each edge as a parent and its child, from the root 1 down."""
    neighbours = [[] for _ in range(len(pairs) + 2)]
    for one, other in pairs:
        neighbours[one].append(other)
        neighbours[other].append(one)
    edges = [(0, 1)]
    for parent, vertex in edges:
        edges += [(vertex, child) for child in neighbours[vertex] if child != parent]
    return edges[1:]''',
    "nested": '''def nested(edges):
    """A vertex is the tuple of its children."""
    children = [[] for _ in range(len(edges) + 2)]
    for parent, child in reversed(edges):
        children[parent].append(tuple(children[child]))
    return tuple(children[1])''',
}
_START = """if __name__ == "__main__":
    sys.setrecursionlimit(10**6)
    print("\\n".join(map(str, main(sys.stdin.read()))))"""


def python_program(problem: Problem, layout: Layout, cases: list[Case], comment: list[str]) -> str:
    """Its `main` takes the input, and yields the answers."""
    routines = [case.routine.source("python").strip() for case in cases]
    if len(cases) > 1:
        routines = [_enclosed(case, number) for number, case in enumerate(cases, 1)]
    main = "\n".join(["def main(text):", *indented(_main(problem, layout, cases))])
    imports = ["import re"] * ("re.findall" in main) + ["import sys"]
    blocks = [
        "\n".join([*(f"# {line}".rstrip() for line in comment), *imports]),
        *routines,
        *(source for name, source in _READERS.items() if f"{name}(" in main),
        main,
        _START,
    ]
    return "\n\n\n".join(blocks) + "\n"


def _enclosed(case: Case, number: int) -> str:
    """The routine in a scope of its own, as several may use the same names."""
    body = f"{case.routine.source('python').strip()}\n\nreturn {case.routine.name}"
    maker = f"def make_case{number}():\n{textwrap.indent(body, '    ')}"
    return f"{maker}\n\n\ncase{number} = make_case{number}()"


def _main(problem: Problem, layout: Layout, cases: list[Case]) -> list[str]:
    head, steps = reading_steps(layout)
    body = [line for step in steps for line in _reading(step, problem, layout)]
    if layout.letters and any(case.use != "arguments" for case in cases):
        body.append(f"numbers = [{', '.join(map(variable_for, layout.letters))}]")
    body += _answering(problem, layout, cases)
    win, loss = layout.word(Outcome.N), layout.word(Outcome.P)
    body.append(
        "yield int(value)" if layout.asks_values else f"yield {win!r} if value else {loss!r}"
    )
    words = "text.split()" if layout.field == "text" else 're.findall("[0-9]+", text)'
    lines = [f"words = {words}[::-1]"]
    lines += [line for step in head for line in _reading(step, problem, layout)]
    return [*lines, "for _ in range(tests):" if head else "while words:", *indented(body)]


def _reading(step: Step, problem: Problem, layout: Layout) -> list[str]:
    if step.action != "position":
        return [f"{step.name} = int(words.pop())" if step.name else "words.pop()"]
    if step.name == "text":
        return ["position = words.pop()"]
    length = length_source(problem, layout)
    if isinstance(problem.kind, Tree):
        other = "child" if step.name == "parents" else "int(words.pop())"
        pairs = f"pairs = [(int(words.pop()), {other}) for child in range(2, {length} + 1)]"
        tree = (
            "nested(directed(pairs))" if problem.kind.container == "nested" else "directed(pairs)"
        )
        return [pairs, f"position = {tree}"]
    lines = [f"numbers = [int(words.pop()) for _ in range({length or 'len(words)'})]"]
    return lines + ["numbers.sort()"] * (problem.kind.name == "set")


def _answering(problem: Problem, layout: Layout, cases: list[Case]) -> list[str]:
    """Sets `value`, which is 0 if the position loses."""
    if len(cases) == 1 and not _condition(cases[0]):
        return _call(cases[0], cases[0].routine.name, problem, layout)
    lines = []
    for number, case in enumerate(cases, 1):
        name = f"case{number}" if len(cases) > 1 else case.routine.name
        lines.append(f"{'el' * (number > 1)}if {_condition(case)}:")
        lines += indented(_call(case, name, problem, layout))
    return [*lines, "else:", '    raise ValueError("this input is out of bounds")']


def _condition(case: Case) -> str:
    tests = [f"{variable_for(name)} == {value}" for name, value in case.values.items()]
    return " and ".join(
        tests + [f"len(numbers) == {case.pile_count}"] * (case.pile_count is not None)
    )


def _call(case: Case, name: str, problem: Problem, layout: Layout) -> list[str]:
    def call(*arguments: str) -> str:
        listed = ", ".join([*arguments, *map(variable_for, case.routine.parameters)])
        return f"{'not ' * (not case.routine.gives_values)}{name}({listed})"

    if case.use == "each":
        return ["value = 0", "for number in numbers:", f"    value ^= {call('number')}"]
    if case.use == "odd":
        body = ["if number % 2:", f"    value ^= {call('index')}"]
        return ["value = 0", "for index, number in enumerate(numbers):", *indented(body)]
    if case.use == "whole":
        return [f"value = {call('numbers' if problem.kind.has_sizes else 'position')}"]
    piles = map(variable_for, layout.letters) if layout.letters else ["*numbers"]
    return [f"value = {call(*piles)}"]
