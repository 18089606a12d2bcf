"""Times Sprague beside its peers in one run, and checks that their answers agree.

    python benchmarks/run.py [CASE...] [--peer NAME=COMMAND]... [--repeat N] [--threads N]

A CASE is a name or a pattern; without one, the quick cases run. `--list` shows each case and
the arguments that its peers receive. A peer that is not given is skipped. The programs take
turns, and the median counts. The exit status is 1 if any answers differ.
"""

import argparse
import contextlib
import fnmatch
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cases import Case, Program, all_cases


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    answer: str


@contextlib.contextmanager
def busy_processes(count: int) -> Iterator[None]:
    processes = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def run_once(program: Program, command: list[str]) -> Run:
    with (
        busy_processes(program.busy),
        tempfile.TemporaryDirectory() as folder,
        open(Path(folder, "out"), "w+") as output,
    ):
        Path(folder, "in").write_bytes(program.stdin)
        with open(Path(folder, "in")) as stdin:
            started = time.perf_counter()
            process = subprocess.Popen(
                [*command, *program.arguments],
                stdin=stdin,
                stdout=output,
                cwd=folder,
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{shlex.join(map(str, process.args))} exited with {process.returncode}")
        output.seek(0)
        # A child's peak memory starts at this process's, so that must stay small.
        text = output.read(10**6)
        if program.times_itself:
            own_time, _, text = text.partition("\n")
            seconds = float(own_time)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(
            seconds, usage.ru_utime + usage.ru_stime, peak / 1e6, program.answer(text, Path(folder))
        )


def measure(case: Case, peers: dict[str, list[str]], repeat: int) -> bool:
    """Print one row a program. True if every answer is the same."""
    programs = [p for p in case.programs if p.command or p.name in peers]
    runs: list[list[Run]] = [[] for _ in programs]
    for _ in range(1 if case.slow else repeat):
        for program, results in zip(programs, runs, strict=True):
            results.append(run_once(program, program.command or peers[program.name]))
    expected = case.expected or runs[0][0].answer
    ours = statistics.median(run.seconds for run in runs[0])
    for program, results in zip(programs, runs, strict=True):
        seconds = statistics.median(run.seconds for run in results)
        agrees = all(run.answer == expected for run in results)
        print(
            f"{case.name:22} {program.name:14} {seconds:9.3f} {seconds / ours:8.2f} "
            f"{statistics.median(run.processor_seconds for run in results):9.3f} "
            f"{max(run.megabytes for run in results):7.0f} "
            f"{zlib.crc32(results[0].answer.encode()):08x}{'' if agrees else '  DIFFERS'}",
            flush=True,
        )
    return all(run.answer == expected for results in runs for run in results)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("patterns", metavar="CASE", nargs="*")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--repeat", type=int, default=5)
    parser.add_argument("--threads", type=int, help="for Sprague's commands")
    parser.add_argument("--judge-input", type=Path, help="in place of the generated input")
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    cases = all_cases(options.threads, options.judge_input)
    if options.list:
        for case in cases:
            print(case.name + " (slow)" * case.slow)
            for program in case.programs:
                print(f"    {program.name} {shlex.join(program.arguments)}")
        return 0
    peers = {}
    for peer in options.peer:
        name, _, command = peer.partition("=")
        if not command or not any(name == p.name for case in cases for p in case.programs):
            parser.error(f"{peer!r} is not NAME=COMMAND for a peer that --list shows")
        # Each program runs in a folder of its own.
        peers[name] = [os.path.abspath(w) if os.path.exists(w) else w for w in shlex.split(command)]
    chosen = [c for c in cases if any(fnmatch.fnmatch(c.name, p) for p in options.patterns)]
    if options.patterns and not chosen:
        parser.error("no case matches; see --list")
    print(f"{'case':22} {'program':14} {'seconds':>9} {'ratio':>8} {'CPU':>9} {'MB':>7} checksum")
    agreed = [
        measure(case, peers, options.repeat) for case in chosen or cases if chosen or not case.slow
    ]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
