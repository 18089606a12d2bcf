"""The compiled search against the plain one."""

import ctypes
import gc
import itertools
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from searched_rules import CASES, flip_game, reach_a_total, subtract_a_digit
from support import assert_agrees, plain

import sprague as sg
from sprague.core.engine import Unsuited
from sprague.core.game import ruleset_of
from sprague.engines.compiled import kernel
from sprague.engines.compiled.machine_code import machine_code
from sprague.engines.compiled.search import CompiledSearch
from sprague.engines.search import PlainSearch


def compiled(rule, *, misere=False, **options):
    return CompiledSearch(ruleset_of(sg.game(rule, **options)), misere=misere)


@pytest.fixture
def unchecked(monkeypatch):
    """No comparison with the rule itself may hide a fault of the compiler."""
    monkeypatch.setattr(kernel.Kernel, "_compare", lambda *_: None)


@pytest.fixture
def at_once(methods):
    """The planner gives the plain search no time first."""
    methods(first=["to compile"])


@pytest.mark.parametrize("name", CASES)
def test_every_position_has_its_plain_value(name, unchecked):
    rule, start, options = CASES[name]
    without_forms = {key: own for key, own in options.items() if key != "canonical"}
    oracle = PlainSearch(ruleset_of(sg.game(rule, **without_forms)))
    oracle.value(start)
    search = compiled(rule, **options)
    expected = list(oracle.values.items())[::-1]
    assert [search.loses(part) for part, _ in expected] == [not value for _, value in expected]
    assert [(part, search.value(part)) for part, _ in expected] == expected


def on_a_graph(vertex, moves):
    for first, second, kind in moves[vertex]:
        if kind == 0:
            yield first
        elif kind == 1:
            yield sg.Sum(first, second)
        else:
            yield sg.Sum()


def itself(vertex):
    return vertex


@st.composite
def graphs(draw):
    """Each move leads to earlier vertices. Vertex 0 gives all graphs the same program."""
    moves = [((0, 0, 0),) * 9]
    for vertex in range(1, 14):
        below = st.integers(min(1, vertex - 1), vertex - 1)
        move = st.tuples(below, below, st.sampled_from([0, 0, 0, 1, 1, 2]))
        moves.append(tuple(draw(st.lists(move, max_size=6))) if vertex > 1 else ())
    return moves


@pytest.mark.kernel
@settings(max_examples=30)
@given(graphs(), st.booleans(), st.lists(st.tuples(st.integers(1, 13), st.integers(0, 4))))
def test_pruning_answers_any_series_of_questions(moves, has_forms, questions):
    oracle = PlainSearch(ruleset_of(sg.game(on_a_graph, moves=moves)))
    search = compiled(on_a_graph, moves=moves, canonical=itself if has_forms else None)
    for vertex, value in questions:
        assert search.has_value(vertex, value) == (oracle.value(vertex) == value)
    assert search.value(13) == oracle.value(13)


def nim(n):
    return range(n)


def spread_out(piles):
    for i, pile in enumerate(piles):
        if 0 <= pile < 10**9:
            yield (*piles[:i], -(pile + 1) * 3**20, *piles[i + 1 :])
            if pile:
                yield (*piles[:i], pile - 1, *piles[i + 1 :])


def far_apart(n):
    for take in (1, 3, 4):
        if n >= take * 7919:
            yield n - take * 7919


@pytest.mark.kernel
def test_the_table_grows_widens_and_holds_large_values():
    assert compiled(nim).table((6000,)).tolist() == list(range(6000))
    assert compiled(far_apart).value(7919 * 70_005) == [0, 1, 0, 1, 2, 3, 2][70_005 % 7]
    start = (2, 1, 2, 1, 1)
    assert compiled(spread_out).value(start) == plain(sg.game(spread_out)).grundy(start)
    search = compiled(reach_a_total, largest=15, target=120)
    assert search.value(frozenset()) == 1
    assert all(
        search.value(frozenset(used)) == 0 for used in itertools.combinations(range(1, 16), 3)
    )


@pytest.mark.parametrize("name", ["mask_kayles", "flip_game", "chomp", "divisors"])
def test_misere_outcomes(name):
    rule, start, options = CASES[name]
    oracle, search = (
        plain(sg.game(rule, misere=True, **options)),
        compiled(rule, misere=True, **options),
    )
    for part in (start, *oracle.options(start)):
        assert search.loses(part) == (oracle.outcome(part) == "P")


def first_member(members):
    for member in members:
        yield members - {member}
        break


def middle_member(members):
    if len(members) == 3:
        yield members - {list(members)[1]}


def running_total(members):
    total = 0
    for member in members:
        total += member
        if total % 2:
            yield members - {member}


def doubling(n):
    if n < 2**70:
        yield 2 * n


def round_and_round(n):
    yield (n + 1) % 5


def endless(n):
    while n:
        n = 3 - n % 2
    yield 0


def inexact_half(n):
    if n > 2**55:
        yield int(n / 2)


LOG = [0]


def changes_a_constant(n):
    own = LOG if n % 2 else [0]
    own.append(0)
    return range(n)


def recursive(tree):
    for i, child in enumerate(tree):
        yield (*tree[:i], *tree[i + 1 :])
        for pruned in recursive(child):
            yield (*tree[:i], pruned, *tree[i + 1 :])


@pytest.mark.parametrize(
    ("rule", "start", "reason"),
    [
        (first_member, frozenset({1, 8, 3}), "order of a set's members"),
        (middle_member, frozenset({1, 8, 3}), "order of a set's members"),
        (running_total, frozenset({1, 8, 3}), "order of a set's members"),
        (doubling, 3, "more than 63 bits"),
        (inexact_half, 2**56 + 3, "machine words"),
        (round_and_round, 0, "can cycle"),
        (endless, 1, "too many steps"),
        (nim, 10**6, "too many steps or options"),
        (changes_a_constant, 3, "raises"),
        (recursive, ((((((((),),),),),),), ()), "calls itself|nested too deeply"),
    ],
)
def test_it_gives_up_where_it_could_be_wrong(rule, start, reason, unchecked):
    with pytest.raises(Unsuited, match=reason):
        compiled(rule).value(start)


def test_a_difference_from_the_rule_is_noticed(monkeypatch):
    search = compiled(flip_game)
    monkeypatch.setattr(search.ruleset, "options", lambda _: iter(()))
    with pytest.raises(Unsuited, match="not what was read"):
        search.value("++++")
    assert search.at_hand("++++", needs_value=False) is None


def faulty(used):
    for x in range(6):
        if x not in used:
            yield used | {x + 0 // (len(used) - 4)}


def test_the_rule_itself_reports_its_fault(at_once):
    with pytest.raises(sg.RuleError, match="ZeroDivisionError"):
        sg.game(faulty).grundy(frozenset())


@pytest.mark.parametrize("name", ["divisors", "crosses"])
def test_the_planner_uses_it_and_the_moves_are_the_rules_own(name, at_once):
    rule, start, options = CASES[name]
    game = sg.game(rule, **options)
    assert_agrees(game, plain(game), start)
    assert "compiled search (LLVM" in game.explain()
    assert pickle.loads(pickle.dumps(compiled(rule, **options))).value(start) == game.grundy(start)


def test_can_i_win_at_its_real_size():
    """LeetCode 464. Every number gets used on the way to 210."""
    assert sg.game(reach_a_total, largest=20, target=210).outcome(frozenset()) == "P"


def test_a_table_of_a_rule_on_digits():
    game = sg.game(subtract_a_digit)
    assert game.table(200_000)[:3000].tolist() == plain(game).table(3000).tolist()
    assert "compiled sweep (LLVM" in game.explain()
    assert game.losing(200_000)[:, 0].tolist() == list(range(0, 200_000, 10))


def test_the_memory_budget_holds():
    with sg.limits(memory="3MB"), pytest.raises(sg.LimitError, match="memory budget"):
        compiled(far_apart).value(7919 * 10**7)


def test_machine_code_in_a_cycle_frees_its_engine_before_its_context(monkeypatch):
    from llvmlite.binding import ContextRef, ExecutionEngine

    gc.collect()
    freed = []
    for llvm_type in (ContextRef, ExecutionEngine):

        def dispose(self, original=llvm_type._dispose):
            freed.append(type(self))
            original(self)

        monkeypatch.setattr(llvm_type, "_dispose", dispose)
    cycle = [machine_code.__wrapped__("define i64 @moves() { ret i64 7 }")]
    cycle.append(cycle)
    assert ctypes.CFUNCTYPE(ctypes.c_int64)(cycle[0].address)() == 7
    del cycle
    gc.collect()
    assert freed == [ExecutionEngine, ContextRef]
