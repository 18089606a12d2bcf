import contextlib
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st
from problem_rules import semiprime_subtraction
from rule_sources import any_rules, define, nearly_line_rules, nearly_special_heap_rules
from support import ROOT, assert_agrees, example, plain

import sprague as sg
from sprague.core.engine import Unsuited
from sprague.engines import sweep
from sprague.engines.line_sieve import LineSieve
from sprague.engines.suitable import Suitable, suitable_tabulators
from sprague.formulas.expressions import Unreadable


def uncompiled(source):
    """The sweep's source run by Python. NumPy warns of any overflow, which fails the test."""
    names = {"njit": lambda **_: lambda function: function, "uint64": int}
    exec(source.replace("from numba import njit, uint64", ""), names)
    return names["sweep"]


@contextlib.contextmanager
def without_numba():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweep, "kernel_for", uncompiled)
        yield


def plan_of(game, count):
    try:
        return suitable_tabulators(game._ruleset, game._ruleset.reading(count), misere=game.misere)
    except Unreadable:
        return Suitable([], [], None)


def assert_every_engine_agrees(game, count, shape):
    """An engine may give up, but whatever it returns is what the plain search gives."""
    try:
        expected = plain(game).losing(shape) if game.misere else plain(game).table(shape)
    except (sg.RuleError, sg.CycleError, sg.LimitError):
        return []
    finished = []
    for engine in plan_of(game, count).tabulators:
        with contextlib.suppress(Unsuited):
            losing = engine.fill_losing(shape).losing(shape)
            assert np.array_equal(losing, expected if game.misere else np.argwhere(expected == 0))
            assert game.misere or np.array_equal(engine.fill(shape).corner(shape), expected)
            finished.append(engine.name)
    return finished


def shapes(count):
    most = {None: 55, 1: 55, 2: 9, 3: 5}[count]
    return st.tuples(*[st.integers(most // 2, most)] * (count or 1))


@pytest.mark.kernel
@given(any_rules() | nearly_line_rules() | nearly_special_heap_rules(), st.booleans(), st.data())
@settings(max_examples=settings().max_examples * 3)
def test_every_engine_agrees_with_running_the_function(rule, misere, data):
    source, count = rule
    game = sg.game(define(source), misere=misere and "Sum" not in source)
    with without_numba():
        for name in assert_every_engine_agrees(game, count, data.draw(shapes(count))):
            event(name)


@given(any_rules(), st.data())
@settings(max_examples=settings().max_examples // 10)
def test_compiled_code_agrees_with_running_the_function(rule, data):
    game = sg.game(define(rule[0]))
    assert_every_engine_agrees(game, rule[1], data.draw(shapes(rule[1])))
    assert "Numba failed" not in game.explain()


@pytest.mark.kernel
@given(st.data(), st.sampled_from([(300,), (6, 140), (70, 5), (24, 24), (5, 6, 7), (3, 3, 4, 3)]))
def test_the_line_sieve_on_any_steps(data, shape):
    steps = st.lists(st.tuples(*[st.integers(0, 3)] * len(shape)).filter(any), max_size=9)
    rays, leaps = data.draw(steps), data.draw(steps)

    def rule(piles):
        for step, is_ray in [(ray, True) for ray in rays] + [(leap, False) for leap in leaps]:
            option = piles
            while min(option := tuple(p - s for p, s in zip(option, step, strict=True))) >= 0:
                yield option
                if not is_ray:
                    break

    expected, sieve = plain(sg.game(rule)).table(shape), LineSieve(tuple(rays), tuple(leaps))
    assert np.array_equal(sieve.fill(shape).corner(shape), expected)
    assert np.array_equal(sieve.fill_losing(shape).losing(shape), np.argwhere(expected == 0))


@pytest.mark.kernel
def test_the_line_sieve_with_many_words_and_many_rays():
    table = sg.load("wythoff").table((1300, 1400))
    for a, b in [(1299, 1399), (1299, 7), (700, 1250), (1200, 1100)]:
        reached = {*table[a, :b], *table[:a, b], *table.diagonal(b - a)[: min(a, b)]}
        assert table[a, b] == min(set(range(5000)) - reached)
    number, shape = sg.load("number"), (2,) * 7 + (3,)
    assert np.array_equal(number.table(shape), plain(number).table(shape))


@pytest.mark.parametrize(
    ("game", "count", "shape", "engine"),
    [
        (example("piles.py:maharaja"), 2, (20, 30), "the line sieve"),
        (example("piles.py:stone_game"), 3, (7, 9, 8), "the line sieve"),
        (example("piles.py:one_or_all"), 4, (4, 5, 4, 4), "the line sieve"),
        (example("heaps.py:strange_nim"), None, (300,), "range mex"),
        (example("heaps.py:bean"), None, (7,), "range mex"),
        (example("heaps.py:subtract_a_square"), None, (900,), "subtraction bitsets"),
        (sg.game(semiprime_subtraction, f=6), None, (200,), "subtraction bitsets"),
        (example("heaps.py:paper_strip"), None, (300,), "the heap engine"),
        (example("piles.py:fibonacci_nim"), 2, (20, 3), "the compiled sweep"),
        (example("piles.py:euclid"), 2, (30, 4), "the compiled sweep"),
        (example("piles.py:cut_rectangle"), 2, (12, 12), "the compiled sweep"),
        (example("piles.py:st_wythoff", misere=True), 2, (12, 12), "the compiled sweep"),
    ],
)
@pytest.mark.kernel
def test_obvious_rules_get_their_engine(game, count, shape, engine):
    with without_numba():
        assert assert_every_engine_agrees(game, count, shape)[0] == engine


@pytest.mark.kernel
def test_where_masks_the_sieves_table():
    game = sg.game(
        example("piles.py:stone_game")._ruleset.rule, where=lambda p: p[0] <= p[1] <= p[2]
    )
    with without_numba():
        assert "the line sieve" in assert_every_engine_agrees(game, 3, (5, 7, 6))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("if n: yield (n * 2**40) ** 2 % n", "OverflowError"),
        ("if n > -3: yield n - 1", "negative pile"),
        ("yield (n + 1) % 9", "cycle"),
        ("yield from range(9 // (n - 2) % (n + 1))", "ZeroDivisionError"),
        ("yield n * n + 9", "leave every box"),
    ],
)
def test_the_compiled_sweep_gives_up_where_python_would_differ(body, reason):
    engine = plan_of(sg.game(define(f"def rule(n):\n    {body}\n")), None).tabulators[-1]
    with sg.limits(memory="10MB"), pytest.raises(Unsuited, match=reason):
        engine.fill((9,))


def test_a_game_answers_on_after_an_engine_gives_up():
    game = sg.game(define("def rule(n):\n    yield from range(-2, n)\n"))
    assert game.table(300).tolist() == list(range(2, 302))
    assert "gave up" in game.explain()


def test_a_large_table_moves_to_compiled_code_that_a_later_process_finds(tmp_path):
    script = (
        "import sprague as sg, sys, numba.core.event as event\n"
        "from sprague.solving import planner\n"
        "planner.METHODS = [row for row in planner.METHODS if row.name != 'to compile']\n"
        f"game = sg.load('{ROOT}/examples/piles.py:st_wythoff')\n"
        "with event.install_recorder('numba:compile') as compiles:\n"
        "    print(game.table((131, 132))[-1, -1], bool(compiles.buffer))"
    )

    def run():
        environment = {"SPRAGUE_CACHE": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", script], env=environment).split()

    value, compiled = run()
    assert compiled == b"True"
    assert run() == [value, b"False"]
    for path in tmp_path.glob("sweep_*.bin"):
        path.write_bytes(b"damaged")
    assert run() == [value, b"True"]


@given(st.lists(st.tuples(st.integers(0, 25), st.integers(0, 25)), max_size=4))
def test_questions_in_any_order_agree_with_the_plain_search(positions):
    game = example("piles.py:maharaja")
    game.explain()
    for position in positions:
        assert_agrees(game, PLAIN_MAHARAJA, position)
    assert_agrees(game, PLAIN_MAHARAJA, sg.Sum(*positions[:2]))


PLAIN_MAHARAJA = plain(example("piles.py:maharaja"))


def test_changing_a_table_does_not_change_the_game():
    game = example("piles.py:wythoff")
    game.table((20, 20))[:] = 0
    assert game.grundy((12, 8)) == game.table((20, 20))[12, 8] == 18


def test_published_answers_from_plain_rules():
    stones = example("piles.py:stone_game").losing((101,) * 3)
    assert stones[(np.diff(stones) >= 0).all(axis=1)].sum() == 173895  # Project Euler 260
    assert 10**6 - sg.count_losing(example("heaps.py:paper_strip"), range(1, 10**6 + 1)) == 852938
    squares = example("heaps.py:subtract_a_square")
    assert sg.count_losing(squares, range(100_001), copies=3, ordered=False) == 2586528661783
