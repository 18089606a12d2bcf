"""An input template as the steps that read it."""

import keyword
import re
from typing import Literal, NamedTuple

from sprague.contest.layouts import FIELD, POSITION_FIELDS, Layout
from sprague.contest.problems import Problem
from sprague.core.errors import InputError

# The programs use these names themselves, or C++ does.
_TAKEN = {
    *("tests", "count", "numbers", "position", "value", "total", "number", "index", "text", "word"),
    *("grundy", "loses", "main", "words", "answers", "sys", "re", "int", "long", "char", "bool"),
    *("auto", "case", "const", "default", "delete", "do", "double", "float", "new", "short"),
    *("signed", "static", "switch", "template", "this", "union", "unsigned", "using", "void"),
}


class Step(NamedTuple):
    """It reads a "number" into `name`, "skips" one, or reads the position's field `name`."""

    action: Literal["number", "skip", "position"]
    name: str = ""


def variable_for(parameter: str) -> str:
    if parameter.isascii() and parameter not in _TAKEN and not keyword.iskeyword(parameter):
        return parameter
    return "given_" + "".join(c if c.isascii() else f"u{ord(c):x}" for c in parameter)


def reading_steps(layout: Layout) -> tuple[list[Step], list[Step]]:
    """The steps for the head, and those for each position."""
    seen: set[str] = set()
    return _steps(layout.head, layout, seen), _steps(layout.template, layout, seen)


def _steps(template: str, layout: Layout, seen: set[str]) -> list[Step]:
    steps = []
    for index, piece in enumerate(FIELD.split(template)):
        if index % 2 == 0:
            if layout.field == "text" and re.search(r"[^\s0-9]", piece):
                raise InputError("beside {text}, an exported program reads only numbers and spaces")
            steps += [Step("skip")] * len(re.findall("[0-9]+", piece))
        elif piece in seen:
            steps.append(Step("skip"))
        elif piece in POSITION_FIELDS and piece not in layout.parameters:
            steps.append(Step("position", piece))
        else:
            is_own = piece in layout.parameters or piece in layout.letters
            steps.append(Step("number", variable_for(piece) if is_own else piece))
        seen.add(piece if index % 2 else "")
    return steps


def length_source(problem: Problem, layout: Layout) -> str | None:
    """What {count} is when the position is read. None if the input's end shows it."""
    steps = reading_steps(layout)[1]
    before = steps[: steps.index(Step("position", layout.field))]
    if Step("number", "count") in before:
        return "count"
    if len(problem.counts) == 1:
        return str(problem.counts[0] + problem.kind.extra)
    if layout.field != "text" and (len(before) < len(steps) - 1 or not problem.kind.has_sizes):
        raise InputError(f"a program needs {{count}} before {{{layout.field}}}, to see its end")
    return None
