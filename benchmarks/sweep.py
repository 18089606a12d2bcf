"""Times `sprague solve` on everyday rules at every size, each run a whole process.

usage: python benchmarks/sweep.py sizes|lines|long|busy [RULE...] [--step N]

sizes  one position for each power of ten from 10 to 10^18
lines  files of 10^3 and 10^5 positions, with each flag that changes the work
long   one position of 10^5 piles, and the count of the winning moves of 10^4
busy   the sizes again, idle and beside 16 busy processes, which must give the same JSON

A run that misses its target, gives no answer or lacks a winning move is marked, and makes the exit
status 1. Each row ends with a checksum of the output.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path
from typing import NamedTuple

from run import busy_processes

RULES = Path(__file__).with_name("everyday_rules.py")
MOST_MEGABYTES = 300
FLAGS = ([], ["--json"], ["--count"], ["--moves", "3"])
SECONDS_TO_GIVE_UP = "40"
BUSY_PROCESSES = 16
TOPS = (10**9, 10**18, 10**3)


class Case(NamedTuple):
    """`piles` is 0 for one heap."""

    rule: str
    piles: int
    misere: bool = False

    def __str__(self) -> str:
        return f"{self.rule}{f' x{self.piles}' * bool(self.piles)}{' misère' * self.misere}"


def both(rule: str, piles: int = 0) -> list[Case]:
    return [Case(rule, piles), Case(rule, piles, True)]


CASES = [
    *both("take_1_3_4"),
    *both("up_to_seven"),
    *both("any_amount"),
    *both("at_most_half"),
    *both("up_to_hundreds"),
    Case("lasker", 0),
    *both("kayles"),
    *both("wythoff", 2),
    *both("king", 2),
    Case("one_or_all", 3),
    *both("nim", 3),
    *both("nim", 5),
    *both("nim", 9),
    *both("up_to_three_from_one", 2),
    *both("up_to_three_from_one", 9),
    Case("staircase", 4),
    Case("staircase", 9),
]


class Run(NamedTuple):
    seconds: float
    megabytes: int
    checksum: int
    fault: str

    def text(self, target: float, most_megabytes: float = MOST_MEGABYTES) -> str:
        is_missed = self.seconds > target or self.megabytes > most_megabytes
        memory = f"/{self.megabytes}MB" * (self.megabytes > most_megabytes)
        return f"{self.seconds:.1f}{memory}{'!' * bool(is_missed or self.fault)}{self.fault}"


def solve(case: Case, words: list[str]) -> Run:
    command = [sys.executable, "-m", "sprague", "solve", f"{RULES}:{case.rule}", *words]
    command += ["--misere"] * case.misere
    with tempfile.TemporaryFile("w+") as out:
        started = time.perf_counter()
        child = subprocess.Popen(
            ["timeout", SECONDS_TO_GIVE_UP, *command], stdout=out, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - started, status
        out.seek(0)
        checksum, fault = checked(out)
    return Run(seconds, usage.ru_maxrss // 1000, checksum, "refused" if status else fault)


def checked(lines) -> tuple[int, str]:
    checksum, fault = 0, ""
    for line in lines:
        checksum = zlib.crc32(line.encode(), checksum)
        if line.startswith("{"):
            record = json.loads(line)
            verdict, has_move = record["outcome"], record["winning_move"] is not None
        elif found := re.search(r": \w+ \(([NP])\)(.*)", line):
            verdict, has_move = found[1], re.search("; (?!winning moves)", found[2])
        else:
            continue
        fault = "moveless" if verdict == "N" and not has_move else fault
    return checksum, fault


def drawn(chance: random.Random, count: int, top: int) -> list[str]:
    return [str(chance.randint(max(top // 10, 2), top)) for _ in range(count or 1)]


def by_size(case: Case, step: int) -> list[tuple[str, Run]]:
    chance = random.Random(case.rule)
    runs = (
        solve(case, [*drawn(chance, case.piles, 10**power), "--json"])
        for power in range(1, 19, step)
    )
    return [(run.text(2), run) for run in runs]


def from_file(case: Case, lines: list[str], flags: list[str]) -> Run:
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
        print("\n".join(lines), file=file, flush=True)
        return solve(case, ["--from", file.name, *flags])


def by_lines(case: Case, step: int) -> list[tuple[str, Run]]:
    found = []
    for count, target in ((10**3, 1.5), (10**5, 4)):
        for top in TOPS[::step]:
            chance = random.Random(case.rule)
            lines = [" ".join(drawn(chance, case.piles, top)) for _ in range(count)]
            runs = [from_file(case, lines, flags) for flags in FLAGS]
            found += [(run.text(target, float("inf")), run) for run in runs]
    return found


def by_length(case: Case, step: int) -> list[tuple[str, Run]]:
    if case.piles not in (0, 9):
        return []
    found = []
    for top in TOPS[::step]:
        for count, flags in ((10**5, []), (10**4, ["--count"])):
            line = (" " if case.piles else " + ").join(drawn(random.Random(0), count, top))
            run = from_file(case, [line], [*flags, "--json"])
            found.append((run.text(2), run))
    return found


def beside_others(case: Case, step: int) -> list[tuple[str, Run]]:
    idle = by_size(case, step)
    with busy_processes(BUSY_PROCESSES):
        busy = by_size(case, step)
    pairs = zip(idle, busy, strict=True)
    return [
        ("=" if a.checksum == b.checksum and not b.fault else "!", b) for (_, a), (_, b) in pairs
    ]


def main() -> int:
    sweeps = {"sizes": by_size, "lines": by_lines, "long": by_length, "busy": beside_others}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("sweep", choices=sweeps)
    parser.add_argument("rules", nargs="*")
    parser.add_argument("--step", type=int, default=1, help="take every Nth size")
    given = parser.parse_intermixed_args()
    has_missed = False
    for case in CASES:
        if given.rules and case.rule not in given.rules and str(case) not in given.rules:
            continue
        if results := sweeps[given.sweep](case, given.step):
            row = " ".join(text for text, _ in results)
            checksum = zlib.crc32(repr([run.checksum for _, run in results]).encode())
            print(f"{case!s:31} {row}  {checksum:08x}", flush=True)
            has_missed |= "!" in row
    return int(has_missed)


if __name__ == "__main__":
    sys.exit(main())
