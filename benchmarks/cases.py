"""What is timed. The first program of each case is Sprague."""

import json
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


def words(output: str, folder: Path) -> str:
    return " ".join(output.split())


def grundy(output: str, folder: Path) -> str:
    return str(json.loads(output)["grundy"])


class Program(NamedTuple):
    """A peer has no `command` until --peer gives one. `answer` reads what the run left."""

    name: str
    arguments: list[str]
    answer: Callable[[str, Path], str] = words
    stdin: bytes = b""
    command: list[str] | None = None
    times_itself: bool = False


class Case(NamedTuple):
    name: str
    programs: list[Program]
    expected: str | None = None
    slow: bool = False


def array_queries(length: int) -> bytes:
    """The judge's largest input: 100 queries of up to 100 cells, spread over all magnitudes."""
    draw = random.Random(2015).random
    lines = [length, 100]
    for _ in range(100):
        cells = {int(length ** draw()) for _ in range(100)}
        lines += [len(cells), *cells]
    return "\n".join(map(str, lines)).encode()


def all_cases(threads: int | None, judge_input: Path | None) -> list[Case]:
    def sprague(line: str, **details: object) -> Program:
        arguments = line.split() + (["--threads", str(threads)] if threads else [])
        command = [str(Path(sys.executable).with_name("sprague"))]
        return Program("sprague", arguments, command=command)._replace(**details)

    def in_process(name: str, *arguments: str, times_itself: bool = True) -> Program:
        command = [sys.executable, str(Path(__file__).resolve().with_name("rules.py"))]
        return Program(name, list(arguments), command=command, times_itself=times_itself)

    def beside_recursion(work: str) -> Case:
        modes = ("warm", "cold", "recursion")
        return Case(f"rule-{work}", [in_process(mode, work, mode) for mode in modes], slow=True)

    def problem(work: str, expected: str | None = None) -> Case:
        return Case(f"rule-{work}", [in_process("sprague", work, times_itself=False)], expected)

    queries = judge_input.read_bytes() if judge_input else array_queries(10**9)
    return [
        Case(
            "array-judge",
            [sprague("judge haoi2015", stdin=queries), Program("haoi2015", [], stdin=queries)],
        ),
        Case(
            "array-1e11",
            [
                sprague("solve array:1e11 1 --json", answer=grundy),
                Program("array_blocks", [str(10**11), "1"]),
            ],
        ),
        Case("array-1e13", [sprague("solve array:1e13 1 --json", answer=grundy)], "256"),
        Case("array-1e15", [sprague("solve array:1e15 1 --json", answer=grundy)], slow=True),
        Case("array-1e16", [sprague("solve array:1e16 1 --json", answer=grundy)], slow=True),
        *map(beside_recursion, ("st-wythoff", "cut-rectangle", "wythoff")),
        Case(
            "rule-number-3",
            [in_process("sprague", "number-3"), Program("number_sieve", [], times_itself=True)],
        ),
        problem("euler-260", "167542057"),
        problem("euler-306", "852938"),
        problem("euler-310", "2586528661783"),
        *map(problem, ("maharaja", "arc038c", "cf1091h")),
    ]
