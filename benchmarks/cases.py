"""What is timed. The first program of each case is Sprague."""

import hashlib
import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import inputs

# Beling's igs has these values.
LARGE_CRAM = {
    "6x7": 5,
    "4x11": 1,
    "5x9": 1,
    "7x7": 1,
    "4x13": 3,
    "5x10": 2,
    "6x9": 1,
    "5x11": 0,
    "7x8": 3,
}
# The first twelve codes of three digits, shuffled with the seed 1, that have no period by 70,000
# heaps. Each has a count at which ogs takes over 5 s, and its better method.
DRAWN_CODES = {
    "0.763": (91_000, "rc"),
    "0.345": (152_000, "rc"),
    "0.621": (1_745_000, "rc2"),
    "0.146": (226_000, "rc"),
    "0.004": (141_000, "rc"),
    "0.607": (214_000, "rc2"),
    "0.615": (89_000, "rc2"),
    "0.347": (78_000, "rc"),
    "0.617": (236_000, "rc2"),
    "0.464": (2_174_000, "rc2"),
    "0.366": (1_736_000, "rc"),
    "0.361": (4_195_000, "rc"),
}


def words(output: str, folder: Path) -> str:
    return " ".join(output.split())


def grundy(output: str, folder: Path) -> str:
    return str(json.loads(output)["grundy"])


def winning_move(output: str, folder: Path) -> str:
    return str(json.loads(output)["winning_move"]["to"])


def whole_output(output: str, folder: Path) -> str:
    with open(folder / "out", "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def saved_heaps(output: str, folder: Path) -> str:
    import numpy as np  # A child's peak memory starts at this process's.

    values = np.load(folder / "values.npy")
    return f"{values[-1]} {values.max()} {values.sum()}"


def saved_csv(output: str, folder: Path) -> str:
    with open(folder / "values.csv", "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def nim_value(output: str, folder: Path) -> str:
    return re.findall(r"Got: (\d+)", output)[0]


def integers(output: str, folder: Path) -> str:
    return " ".join(re.findall(r"\d+", output)[-3:])


def period(output: str, folder: Path) -> str:
    return "{preperiod} {period}".format(**json.loads(output))


def quotient(output: str, folder: Path) -> str:
    record = json.loads(output)
    return f"{record['order']} {len(record['losing'])}"


class Program(NamedTuple):
    """A peer has no `command` until --peer gives one. `answer` reads what the run left."""

    name: str
    arguments: list[str]
    answer: Callable[[str, Path], str] = words
    stdin: bytes = b""
    command: list[str] | None = None
    times_itself: bool = False
    # So many other processes keep a core busy while it runs.
    busy: int = 0


class Case(NamedTuple):
    name: str
    programs: list[Program]
    expected: str | None = None
    slow: bool = False


def all_cases(threads: int | None, judge_input: Path | None) -> list[Case]:
    def sprague(line: str, **details: object) -> Program:
        arguments = line.split() + (["--threads", str(threads)] if threads else [])
        command = [str(Path(sys.executable).with_name("sprague"))]
        return Program("sprague", arguments, command=command)._replace(**details)

    def in_process(
        name: str, *arguments: str, times_itself: bool = True, script: str = "rules.py"
    ) -> Program:
        command = [sys.executable, str(Path(__file__).resolve().with_name(script))]
        return Program(name, list(arguments), command=command, times_itself=times_itself)

    def beside_recursion(work: str) -> Case:
        modes = ("warm", "cold", "recursion")
        return Case(f"rule-{work}", [in_process(mode, work, mode) for mode in modes], slow=True)

    def searched(rule: str) -> Case:
        modes = ("warm", "cold", "recursion", "bytes")
        programs = [in_process(mode, rule, mode, script="searches.py") for mode in modes]
        programs.append(Program("by_hand", [rule], times_itself=True))
        return Case(f"search-{rule}", programs, slow=True)

    def many_parts(game: str, power: int) -> Case:
        program = in_process("sprague", game, str(10**power), script="sums.py")
        return Case(f"parts-{game}-1e{power}", [program])

    def many_lines(name: str, game: str, power: int) -> Case:
        line = f"solve {game} --from -"
        program = sprague(line, stdin=heaps_by_power[power], answer=whole_output)
        return Case(f"lines-{name}-1e{power}", [program], slow=True)

    def threads_of(code: str, power: int, *, busy: int = 0) -> Case:
        """The same table on all cores and on one, beside so many busy processes."""
        line = f"table {code} {2**power} --output values.npy"
        programs = [
            sprague(line + option, name=name, answer=saved_heaps, busy=busy)
            for name, option in (("all-threads", ""), ("one-thread", " --threads 1"))
        ]
        return Case(f"{'busy' if busy else 'threads'}-{code}", programs)

    def problem(work: str, expected: str | None = None) -> Case:
        return Case(f"rule-{work}", [in_process("sprague", work, times_itself=False)], expected)

    def on_data(rule: str, size: int, data: bytes, peer: Program, *, slow: bool = False) -> Case:
        own = in_process("sprague", rule, times_itself=False, script="data_rules.py")
        programs = [program._replace(stdin=data) for program in (own, peer)]
        return Case(f"data-{rule}-{size}", programs, slow=slow)

    def by_table(rule: str, size: int) -> Case:
        data = inputs.maze(size) if rule == "maze" else inputs.letters(size, b"ab")
        return on_data(rule, size, data, Program("data_games", [rule, "/dev/stdin"]))

    def strip(rule: str, text: bytes) -> Case:
        question = f"[impartial {rule}_1xn] {text.decode()} {{N}}"
        peer = Program("MCGS", ["--no-use-db", question], nim_value)
        return on_data(rule, len(text), text, peer, slow=True)

    def on_graph(game: str, name: str, edges: bytes, expected: str | None = None) -> Case:
        programs = [in_process("sprague", "on_graph", game, times_itself=False, script="theory.py")]
        if game == "node-kayles" and expected is None:
            programs.append(Program("node_kayles", ["/dev/stdin"]))
        return Case(f"{game}-{name}", [own._replace(stdin=edges) for own in programs], expected)

    def as_csv(power: int) -> Case:
        own = sprague(f"table kayles 1e{power} --output values.csv", answer=saved_csv)
        peer = Program("plain_tables", ["kayles", str(10**power)], saved_csv)
        return Case(f"csv-1e{power}", [own, peer])

    def heaps(code: str, power: int, method: str | None, mask: str | None = None) -> Case:
        return table_of(code, str(2**power), method, mask)

    def drawn(code: str, count: int, method: str) -> Case:
        return table_of(code, str(count), method)._replace(name=f"drawn-{code}", slow=True)

    def table_of(code: str, count: str, method: str | None, mask: str | None = None) -> Case:
        """Each peer prints the last value, the largest and the sum."""
        programs = [sprague(f"table {code} {count} --output values.npy", answer=saved_heaps)]
        programs += [Program("ogs", [code, count, method], integers)] if method else []
        programs += [Program("sparse_space", [code, count, mask], integers)] if mask else []
        programs += [Program("grundy", [count], integers)] if code == "grundy" else []
        return Case(f"heaps-{code}", programs)

    def theory(work: str, expected: str | None = None, *, times_itself: bool = False) -> Case:
        return Case(
            work,
            [in_process("sprague", work, times_itself=times_itself, script="theory.py")],
            expected,
        )

    def graph(kind: str, power: int) -> Case:
        steps = [
            in_process(s, "graph", kind, str(10**power), s, script="theory.py")
            for s in ("read", "solve")
        ]
        return Case(f"graph-{kind}-1e{power}", steps, slow=True)

    def board(game: str, size: str, value: int, *, slow: bool = False) -> Case:
        command = [game, size]
        programs = [
            in_process("sprague", "board", *command, times_itself=False, script="theory.py")
            if slow
            else sprague(f"solve {game} {size} --json", answer=grundy),
            Program("igs", [game, *size.split("x")]),
            Program("earlier", ["solve", *command, "--json"], grundy),
        ]
        return Case(f"{game}-{size}", programs, str(value), slow)

    def misere_quotient(code: str, expected: str, to_heap: int | None = None) -> Case:
        """The peer prints its own seconds, and then the order and the size of the P-portion."""
        option, heaps = (f" --to-heap {to_heap}", [str(to_heap)]) if to_heap else ("", [])
        programs = [
            sprague(f"quotient {code}{option} --json", answer=quotient),
            in_process("library", "quotient", code, *heaps, script="misere.py"),
            Program("MisereSolver", [code, *heaps], times_itself=True),
        ]
        return Case(f"quotient-{code}", programs, expected)

    def misere_sums(code: str, *heaps: int) -> Case:
        arguments = [code, *map(str, heaps)]
        programs = [
            in_process(w, w, *arguments, script="misere.py") for w in ("search", "recursion")
        ]
        return Case(f"misere-{code}-{'+'.join(arguments[1:])}", programs)

    def survey(workers: int) -> Program:
        arguments = f"survey 0.??? --limit 70000 --store survey.db --json --workers {workers}"
        return sprague("", name=f"workers-{workers}", arguments=arguments.split())

    heaps_by_power = {power: inputs.heap_lines(10**power) for power in (5, 6)}
    queries = judge_input.read_bytes() if judge_input else inputs.array_queries(10**9)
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
        *map(searched, ("bitmask", "sparse_bitmask", "numbers", "string")),
        *(many_parts(game, power) for game in ("law", "period", "table") for power in (5, 6)),
        *(many_lines("period", "subtraction:1,3,4", power) for power in (5, 6)),
        *(
            many_lines("law", f"{Path(__file__).resolve().with_name('sums.py')}:up_to_three", p)
            for p in (5, 6)
        ),
        many_lines("kayles", "kayles", 5),
        problem("euler-260", "167542057"),
        problem("euler-306", "852938"),
        problem("euler-310", "2586528661783"),
        *map(problem, ("maharaja", "arc038c", "cf1091h")),
        heaps("0.6", 20, "rc", "1ee"),
        heaps("0.007", 17, "rc", "0"),
        heaps("0.56", 22, "rc", "5b"),
        heaps("0.354", 22, "rc", "3f"),
        heaps("0.161", 20, "rc"),
        heaps("0.106", 23, "rc2"),
        heaps("grundy", 20, None),
        *(drawn(code, *details) for code, details in DRAWN_CODES.items()),
        *(by_table("maze", side) for side in (300, 949, 3000)),
        *(by_table("ends", length) for length in (630, 2000, 6300, 12_000)),
        *(by_table("middles", length) for length in (200, 928, 2000)),
        *(
            on_data("cards", count, inputs.deck(count), Program("plain_tables", ["cards"]))
            for count in (20, 24, 28)
        ),
        strip("clobber", inputs.letters(120, b"XO")),
        strip("clobber", b"XO" * 200),
        strip("nogo", b"." * 16),
        *(on_graph("node-kayles", f"6x{n}", inputs.grid_graph(6, n)) for n in (6, 7)),
        *(on_graph("node-kayles", f"random-{n}", inputs.random_graph(n)) for n in (34, 40, 46)),
        # These values are those of OEIS A344227.
        on_graph("node-kayles", "queens-11", inputs.queens_graph(11), "1"),
        on_graph("node-kayles", "queens-13", inputs.queens_graph(13), "1")._replace(slow=True),
        on_graph("arc-kayles", "4x5", inputs.grid_graph(4, 5), "2"),
        *map(as_csv, (6, 7)),
        *(
            threads_of(*size)
            for size in (
                ("0.6", 22),
                ("0.007", 18),
                ("0.161", 24),
                ("grundy", 23),
                ("0.354", 24),
            )
        ),
        *(threads_of(*size, busy=2) for size in (("0.007", 17), ("0.6", 20), ("0.354", 23))),
        Case(
            "period-all-but",
            [sprague("period all-but:4,9,26,30 --json", answer=period)],
            "243 13014",
        ),
        Case(
            "period-0.354",
            [sprague("period 0.354 --limit 3e7 --json", answer=period)],
            "10061916 1180",
        ),
        *(
            Case(
                f"memory-{count}",
                [sprague(f"solve 0.106 {count} --json", answer=grundy)],
                slow=True,
            )
            for count in ("1e7", "1e8")
        ),
        misere_quotient("0.156", "34 2"),
        misere_quotient("0.644", "172 7"),
        misere_quotient("0.07", "638 109", 33),
        misere_sums("0.77", 7, 8, 9),
        misere_sums("0.77", 12, 13, 15),
        misere_sums("0.07", 36, 38),
        misere_sums("0.6", 20, 22),
        misere_sums("grundy", 25, 28),
        theory("euler-459", "3996390106631"),
        theory("euler-400", "438505383468410633"),
        theory("deep-tree"),
        theory("shiritori"),
        theory("nim-products", times_itself=True),
        *(graph(kind, power) for kind in ("random", "mixed", "acyclic") for power in (5, 6)),
        board("cram", "5x7", 1),
        board("cram", "5x8", 1),
        *(board("cram", size, value, slow=True) for size, value in LARGE_CRAM.items()),
        Case("chomp-4x500", [sprague("solve chomp 4x500 --json", answer=winning_move)]),
        board("chomp", "12x12", 41),
        board("chomp", "13x13", 33, slow=True),
        Case("survey", [survey(2), survey(1)], slow=True),
        Case("plot-1e7", [sprague("plot 0.354 1e7 --output values.png")]),
    ]
