"""The compiled sweep at the edges of machine words. test_engines.py runs it on generated rules."""

import itertools
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from compiled_expressions import compiled_expression
from hypothesis import given
from hypothesis import strategies as st
from rule_sources import define
from support import ROOT, plain

import sprague as sg
from sprague.core.engine import Unsuited
from sprague.engines.suitable import suitable_tabulators
from sprague.engines.sweep import Sweep
from sprague.formulas.expressions import MEANINGS, Op, Table, Var, op, pile_variables
from sprague.formulas.operators import ARITIES
from sprague.rules.llvm import integers, sweep
from sprague.rules.piles.description import Description, Emit, Function, Loop

X, Y = pile_variables(2)
WORDS = range(-(2**63), 2**63)
# 3037000499 is the largest root, and 2**53 the end of the integers that a float holds.
CENTRES = (0, 6, 63, 2**31, 3037000499, 2**50, 2**53, 94906267**2, 2**62, 3037000499**2, 2**63)
EDGES = sorted(
    number
    for number in {s * c + d for c in CENTRES for s in (1, -1) for d in (-2, -1, 0, 1)}
    if number in WORDS
)


def sweep_of(game, count=None):
    reading = game._ruleset.reading(count)
    return suitable_tabulators(game._ruleset, reading, misere=game.misere).tabulators[-1]


def heap_game(body, **options):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return sg.game(define(f"def rule(n):\n{lines}"), **options)


def result_or_none(function, *numbers):
    try:
        return int(function(*numbers))
    except (ArithmeticError, ValueError, IndexError):
        return None


def in_python(name, numbers):
    """The operator's result, or None if it raises or passes a word."""
    if name in ("**", "<<") and numbers[1] > 64 and abs(numbers[0]) > (name == "**"):
        return None
    result = result_or_none(MEANINGS[name], *numbers)
    return result if result is not None and result in WORDS else None


def assert_exact(name, numbers, result):
    """Giving up on a result that fits is allowed only for the least word and for long shifts."""
    if result is not None or not (WORDS[0] in numbers or (name == "<<" and numbers[1] > 62)):
        assert result == in_python(name, numbers), numbers


@pytest.mark.parametrize("name", integers.OPERATORS)
def test_an_operator_on_words_gives_pythons_result_or_gives_up(name):
    parameters = (X, Y)[: ARITIES[name] or 2]
    function = compiled_expression(parameters, Op(name, parameters, None, ""))
    chance = random.Random(name)
    drawn = [
        [chance.choice((1, -1)) * chance.getrandbits(chance.randrange(64)) for _ in parameters]
        for _ in range(500)
    ]
    for numbers in [*itertools.product(EDGES, repeat=len(parameters)), *drawn]:
        assert_exact(name, numbers, result_or_none(function, *numbers))


@pytest.mark.parametrize("name", ["//", "%", "**", "<<", ">>"])
def test_so_does_an_operator_with_a_constant(name):
    for constant in (-3, -1, 0, 1, 2, 3, 8, 9, 62, 64):
        function = compiled_expression((X,), Op(name, (X, constant), None, ""))
        for number in EDGES:
            assert_exact(name, (number, constant), result_or_none(function, number))


@given(st.lists(st.integers(-6, 6), max_size=9))
def test_a_table_is_indexed_and_searched_as_in_python(items):
    item = compiled_expression((X,), Op("at", (X,), Table(items), ""))
    contains = compiled_expression((X,), Op("in", (X,), Table(sorted(items)), ""))
    for number in (*range(-11, 11), WORDS[0], WORDS[-1]):
        assert result_or_none(item, number) == result_or_none(items.__getitem__, number)
        assert contains(number) == (number in items)


@pytest.mark.parametrize(
    "body",
    [
        "for t in range(n, 0, -1):\n    if t % 3: yield n - t",
        "for t in range(n - 1, -1, -1 - n % 3): yield t",
        "for t in range(n // 2, n * (n % 2), 2 * (n % 2) - 1): yield t - 1 + n % 2",
        "a, b = 1, 2\nwhile a <= n:\n    yield n - a\n    a, b = b, a + b",
        "if n: yield (n * 2**56 + 12345) % n",
        "if n < 70: yield from (n + 1, n + 3)",
        "if n > 1: yield sg.Sum(n - 1, n - 2, n // 2)\nif n % 5 == 1: yield sg.Sum()",
    ],
)
def test_the_sweep_agrees_with_the_plain_search(body):
    game = heap_game(body)
    assert np.array_equal(sweep_of(game).fill((40,)).corner((40,)), plain(game).table(40))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("if n: yield (n * 2**40) ** 2 % n", "passes 64 bits"),
        ("if n: yield (n + 2**70) % n", "constant needs more than 63 bits"),
        ("if n > -3: yield n - 1", r"option \(-1,\) has a negative pile"),
        ("yield (n + 1) % 9", "cycle"),
        ("yield from range(9 // (n - 2) % (n + 1))", "rule raises"),
        ("yield from range(0, n, n - 2)", "rule raises"),
        ("yield n * n + 9", "leave every box"),
        ("for t in range(n << 40): yield 0", "may never end"),
        (
            "if n < 9: yield 20\nif 19 < n < 30:\n    for t in range(200_000): yield n + 1",
            "too many options",
        ),
    ],
)
def test_the_sweep_gives_up_where_python_would_differ(body, reason):
    engine = sweep_of(heap_game(body))
    with sg.limits(memory="10MB"), pytest.raises(Unsuited, match=reason):
        engine.fill((9,))


def described(*body):
    return Sweep(Description((X,), True, list(body)), lambda shape: 0, list, misere=False)


def test_a_loop_without_an_end_runs_out_of_fuel():
    with pytest.raises(Unsuited, match="may never end"):
        described(Loop(Var("t"), 0, None, 1, [])).fill((1,))


def test_a_counter_that_would_pass_a_word_does_not_wrap():
    with pytest.raises(Unsuited, match="passes 64 bits"):
        described(Loop(Var("t"), 2**62, None, 2**62, [])).fill((1,))


def test_a_value_that_cannot_be_stamped_is_refused(monkeypatch):
    monkeypatch.setattr(sweep, "MOST_BITS", 7)
    engine = sweep_of(heap_game("yield from range(n)"))
    assert engine.fill((128,)).corner((128,)).tolist() == list(range(128))
    with pytest.raises(Unsuited, match="a value is too large"):
        engine.fill((129,))


def test_helpers_that_multiply_when_written_out_are_refused():
    result = X
    for _ in range(40):
        helper = Function((X,), [], result)
        result = op("^", op("call", X, data=helper), op("call", op("+", X, 1), data=helper))
    with pytest.raises(Unsuited, match="too long"):
        described(Emit(((result,),))).fill((1,))


def test_a_rule_that_this_process_has_compiled_is_cheaper_for_a_new_game():
    body = "yield from range(n % 1009, n)"
    engine = sweep_of(heap_game(body))
    cold = engine.cost((9,)).seconds
    engine.fill((9,))
    assert sweep_of(heap_game(body)).cost((9,)).seconds < cold / 10


def test_threads_sweep_one_rule_at_once():
    games = [heap_game("yield from range(n // 3, n, 7)") for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        grids = list(pool.map(lambda engine: engine.fill((600,)), map(sweep_of, games)))
    expected = plain(games[0]).table(600).tolist()
    assert [grid.cells.tolist() for grid in grids] == [expected] * 4


def test_the_planner_of_a_new_process_gives_a_large_table_to_the_sweep():
    script = (
        "import sprague as sg\n"
        "from sprague.engines.sweep import Sweep\n"
        "fill, shapes = Sweep.fill, []\n"
        "Sweep.fill = lambda self, shape: shapes.append(shape) or fill(self, shape)\n"
        f"sg.load('{ROOT}/examples/piles.py:st_wythoff').table((70, 71))\n"
        "print(shapes[-1])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "(70, 71)\n"
