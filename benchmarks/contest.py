"""Exports a program for each problem, and times `check` on it beside the program's own runs."""

import json
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

from sprague import cli
from sprague.contest.program import Program

RULES = """
def take(n, k=3):
    yield from range(max(n - k, 0), n)

def nim(piles):
    for i, pile in enumerate(piles):
        for left in range(pile):
            yield piles[:i] + (left,) + piles[i + 1 :]
"""
MANY_PILES = ["--input", r"{tests}\n{n}\n{piles}", "--piles", "1..1e5", "--max", "1e9"]
PROBLEMS = {
    "number": ["number"],
    "wythoff": ["wythoff", "--input", r"{tests}\n{a} {b}", "--batch", "1e5"],
    "take": [
        "rules.py:take",
        "--input",
        r"{tests}\n{n} {k}",
        "--param",
        "k=1..1e9",
        "--max",
        "1e18",
    ],
    "nim": ["rules.py:nim", *MANY_PILES],
    "kayles": ["kayles", *MANY_PILES],
    "array": ["array:1e9"],
}


def check_with_stopwatch(arguments):
    """Runs `check` in this process, and reports the time inside the program on standard error."""
    run, seconds = Program.run, []

    def timed(self, text, expected):
        started = time.perf_counter()
        result = run(self, text, expected)
        seconds.append(time.perf_counter() - started)
        return result

    Program.run = timed
    cli.run(["check", *arguments, "--against", "./main", "--json"])
    print(sum(seconds), file=sys.stderr)


def measure(name, folder):
    def run(*command):
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)

    run(sys.executable, "-m", "sprague", "export", *PROBLEMS[name], "--output", "main.cpp")
    run("c++", "-O2", "main.cpp", "-o", "main")
    started = time.perf_counter()
    result = run(sys.executable, str(Path(__file__).resolve()), name)
    seconds, record = time.perf_counter() - started, json.loads(result.stdout)
    print(
        f"{name}: {record['verdict']} {record['positions']:,} positions in {seconds:.1f} s, of "
        f"which the program took {float(result.stderr):.1f} s; "
        f"checksum {zlib.crc32(result.stdout.encode()):08x}"
    )


if sys.argv[1:]:
    check_with_stopwatch(PROBLEMS[sys.argv[1]])
else:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "rules.py").write_text(RULES)
        for problem in PROBLEMS:
            measure(problem, scratch)
