import contextlib
import csv
import json
import shutil
import subprocess
import time

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import CASES, COMMAND, ROOT, assert_agrees, example, needs_cases, plain

import sprague as sg
from sprague.engines.take_and_break import checkpoint
from sprague.engines.take_and_break.values import HeapValues
from sprague.rules.code_notation import parse_code
from sprague.rules.piles.code_writer import options_function
from sprague.solving.periods import heap_engine

digits = st.builds(
    str.__add__,
    st.sampled_from([*"0012346789CFv", "{2+}", "{3+}", "{2+,3}", "&24;", "*"]),
    st.sampled_from(["", "", "", "!", "?", "="]),
) | st.just("{0,2=,3!}")


@st.composite
def codes(draw):
    before = draw(st.sampled_from(["0", "0", "", "4", "4!", "{2+}=", "{2+}?", "80", "8!00"]))
    repeating = "".join(draw(st.lists(digits, max_size=2))) * draw(st.booleans())
    after = "".join(draw(st.lists(digits, min_size=1, max_size=3)))
    return f"{before}.{after}" + (f"[{repeating}]" if repeating else "")


@pytest.mark.kernel
@given(codes(), st.integers(0, 13), st.integers(0, 6))
@settings(max_examples=settings().max_examples * 2)
def test_any_code_agrees_with_the_plain_search(code, heap, other):
    game = sg.load(code)
    oracle = plain(game)
    assert game.table(19).tolist() == oracle.table(19).tolist()
    assert_agrees(game, oracle, sg.Sum(heap, other))
    if not any(split.or_more for split in game._ruleset.code.splits):
        assert set(options_function(game._ruleset.describe(None))(heap)) == set(game.options(heap))


@pytest.mark.parametrize(
    ("code", "heap", "options"),
    [
        ("0.7", 4, [3, (1, 2)]),
        ("\u00b7{2+}", 4, [(1, 2), (1, 1, 1)]),
        ("8!.0", 7, [(1, 2, 4)]),
        ("8?.0", 6, [(1, 1, 4), (1, 2, 3)]),
        ("{2+}=.0", 4, [(2, 2), (1, 1, 1, 1)]),
        ("80.0", 3, [(1, 1, 2)]),
        ("0.0[30]", 4, [2, 0]),
        ("0.a", 4, [3, (1, 1, 1)]),
        ("0.&5;", 3, [(1, 1)]),
        ("all-but:2,3", 5, [4, 1, 0]),
    ],
)
def test_notation(code, heap, options):
    expected = [sg.Sum(*o) if isinstance(o, tuple) else o for o in options]
    assert list(sg.load(code).options(heap)) == expected


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("0.7X", "'X' at place 4"),
        ("77", "single point"),
        ("0.[3]7", "single point"),
        ("2.0", "may never end"),
        ("40.0", "may never end"),
        ("0.{2,x}", "no count"),
        ("subtraction:0,1", "at least 1"),
    ],
)
def test_bad_codes(code, message):
    with pytest.raises(sg.InputError, match=message):
        sg.load(code)


def by_every_pair(code, count):
    breaks, values = parse_code(code).breaks, np.zeros(count, np.int64)
    for heap in range(1, count):
        reached = [
            [0] * (heap in breaks.to_none),
            [values[heap - r] for r in breaks.to_one if r < heap],
        ]
        for removed in breaks.to_two + breaks.to_unequal:
            total = heap - removed
            half = max((total - (removed in breaks.to_unequal)) // 2, 0)
            reached.append(values[1 : half + 1] ^ values[total - half : max(total, 0)][::-1][:half])
        options = np.concatenate(reached).astype(int)
        values[heap] = np.argmin(np.bincount(options, minlength=options.max(initial=0) + 2))
    return values.tolist()


def by_the_kernel(code, stops):
    store = HeapValues(parse_code(code))
    for stop in sorted(stops):
        store.extend(stop, stop)
    return store.values.tolist()


@pytest.mark.kernel
@pytest.mark.parametrize(
    "code", ["0.56", "0.106", "0.354", "0.16", "0.127", "4!.0", "0.6", "0.007"]
)
def test_sparse_games_agree_with_trying_every_pair(code):
    count = 30_000 if code in ("0.16", "0.127", "0.6", "0.007") else 12_000
    assert by_the_kernel(code, [5001, count]) == by_every_pair(code, count)


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("code", "count", "total"),
    [("0.607", 214_000, 60077824), ("0.345", 152_000, 51429182), ("0.763", 91_000, 56393864)],
)
def test_games_whose_rare_heaps_thin_out_slowly(code, count, total):
    """The sums are those of the values from ogs, of github.com/beling/impartial-games."""
    assert sum(by_the_kernel(code, [20_001, count])) == total


@pytest.mark.kernel
@given(
    st.sampled_from(["0", "0", "4", "4!"]),
    st.lists(st.sampled_from([*"01234567", "6!"]), min_size=1, max_size=4),
    st.integers(1, 4000),
)
@settings(max_examples=settings().max_examples // 2)
def test_any_octal_code_agrees_with_trying_every_pair(before, after, pause):
    code = f"{before}.{''.join(after)}"
    assert by_the_kernel(code, [pause, 4000]) == by_every_pair(code, 4000)


@pytest.mark.kernel
@pytest.mark.parametrize(("code", "count"), [("0.007", 14_000), ("0.161", 10**5), ("0.106", 10**5)])
def test_any_number_of_threads_gives_the_same_values(code, count):
    """With more threads than cores, helpers are often late."""
    tables = []
    for threads in (1, 2, 7):
        with sg.limits(threads=threads):
            tables.append(by_the_kernel(code, [count]))
    assert tables[0] == tables[1] == tables[2]


@pytest.mark.kernel
def test_published_values():
    assert sg.load("officers").table(2**20).sum() == 119235220
    assert sg.load("grundy").table(2**20).sum() == 67475283
    assert np.flatnonzero(sg.load("0.161").table(600) != sg.load("0.36").table(600))[0] == 519


@needs_cases
def test_published_periods():
    with open(CASES / "octal-periods.csv") as file:
        rows = [row for row in csv.DictReader(file) if int(row["preperiod"]) < 10**6]
    for row in rows:
        found = sg.period(sg.load(row["code"]), limit=3 * 10**6)
        assert (found.preperiod, found.period) == (int(row["preperiod"]), int(row["period"])), row


@pytest.mark.kernel
@given(st.sampled_from("04"), st.text("0123456789CF", min_size=1, max_size=3), st.integers(0, 200))
def test_a_proved_period_is_the_least_and_goes_on(before, after, limit):
    game = sg.load(f"{before}.{after}")
    heap_engine(game).compute(limit)
    found = heap_engine(game).cycle
    assume(found)
    values = by_the_kernel(game.name, [900])
    start, period = found.preperiod, found.period
    assert values[start:-period] == values[start + period :]
    assert start == 0 or values[start - 1] != values[start - 1 + period]
    assert all(values[start:-p] != values[start + p :] for p in range(1, period))


@pytest.mark.parametrize(
    ("game", "limit", "expected"),
    [
        (sg.load("kayles"), 168, (71, 12, 0)),
        (sg.load("kayles"), 167, None),
        (sg.load("0.4"), 3, None),
        (sg.load("0.4"), None, (54, 34, 0)),
        (sg.load("subtraction:1,3,4"), 11, (0, 7, 0)),
        (sg.load("subtraction:1,3,4"), 10, None),
        (sg.load("0.3F"), None, (0, 6, 3)),
        (sg.load("all-but:2,3"), None, (0, 4, 2)),
        (sg.load("{2+}=.0"), 500, None),
        (sg.load("grundy"), 5000, None),
        (example("heaps.py:paper_strip"), None, (53, 34, 0)),
        (example("heaps.py:lasker"), None, (1, 4, 4)),
    ],
)
def test_periods_are_reported_only_once_proved(game, limit, expected):
    found = sg.period(game, limit=limit)
    assert (found and (found.preperiod, found.period, found.saltus)) == expected


def test_a_period_that_breaks_late_is_never_proved(sprague):
    result = sprague("period", "0.F6", "--limit", 1900, "--memory", "200MB", "--json")
    assert result.status == 1
    assert json.loads(result.out)["basis"] in (None, "conjectured")
    values = sg.load("0.F6").table(2000)
    assert 604 + 43 + np.flatnonzero(values[647:] != values[604:-43] + 32)[0] == 1929


@pytest.mark.parametrize(
    "spec", ["0.77", "dawsons-chess", "subtraction:2,5,7", "lasker", "all-but:2,3,7", "0.F"]
)
def test_moves_at_any_size(spec):
    game, oracle = sg.load(spec), plain(sg.load(spec))
    for position in (sg.Sum(10**100, 7), sg.Sum(10**100 + 1, 10**50, 3)):
        solution = game.solve(position)
        assert solution.basis == "proved"
        assert solution.winning_move is None or game.outcome(solution.winning_move.to) == "P"
    if spec != "0.F":
        assert_agrees(game, oracle, sg.Sum(333, 7))


def test_a_users_octal_rule_gets_the_engine_and_its_period():
    game = example("heaps.py:paper_strip")
    assert "take-and-break" in game.explain()
    assert game.grundy(10**100) == sg.load("0.07").grundy(10**100)
    assert game.outcome(next(game.winning_moves(10**100)).to) == "P"


def saved_run(sprague, folder, code="0.6", count=5000):
    return sprague("table", code, count, "--checkpoint", folder, "--format", "bfile")


def test_a_checkpoint_of_version_1_resumes(sprague, tmp_path):
    shutil.copytree(ROOT / "tests" / "fixtures" / "checkpoint-version-1", tmp_path / "run")
    assert saved_run(sprague, tmp_path / "run") == sprague(
        "table", "0.6", 5000, "--format", "bfile"
    )
    assert json.loads((tmp_path / "run" / "manifest.json").read_text())["heaps"] == 5000


def test_a_killed_run_resumes_with_the_same_values(tmp_path):
    script = (
        "import sprague.engines.take_and_break.checkpoint as checkpoint, sprague.cli\n"
        "checkpoint._SECONDS_BETWEEN_SAVES = 0\n"
        "sprague.cli.main()"
    )
    arguments = ["table", "0.6", "5e5", "--checkpoint", tmp_path, "--output", tmp_path / "out.npy"]
    with subprocess.Popen([COMMAND[0], "-c", script, *arguments]) as process:
        while not (tmp_path / "values.bin").exists():
            time.sleep(0.01)
        time.sleep(0.05)
        process.kill()
    subprocess.run([*COMMAND, *arguments], check=True)
    assert np.array_equal(np.load(tmp_path / "out.npy"), sg.load("0.6").table(500_000))


def test_a_full_disk_loses_nothing(sprague, tmp_path, monkeypatch):
    saved_run(sprague, tmp_path, count=300)
    with monkeypatch.context() as patch:

        def full(_):
            raise OSError(28, "No space left on device")

        patch.setattr(checkpoint.os, "fsync", full)
        assert "still holds 300 heaps" in saved_run(sprague, tmp_path).err
    assert saved_run(sprague, tmp_path) == sprague("table", "0.6", 5000, "--format", "bfile")


@pytest.mark.parametrize("fault", ["values.bin", "manifest.json", "another game", "in use"])
def test_a_checkpoint_that_cannot_be_used_is_named_and_left(sprague, tmp_path, fault):
    saved_run(sprague, tmp_path, "0.16" if fault == "another game" else "0.6", 300)
    if "." in fault:
        path = tmp_path / fault
        path.write_bytes(path.read_bytes().replace(b"\x03", b"\x04").replace(b"300", b"299"))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    holder = checkpoint.Checkpoint(str(tmp_path), "0.6", parse_code("0.6").breaks)
    with holder.opened() if fault == "in use" else contextlib.nullcontext():
        result = saved_run(sprague, tmp_path)
    assert (result.status, result.out) == (2, "")
    assert fault in result.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
