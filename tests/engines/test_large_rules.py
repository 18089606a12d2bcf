"""Rules that scan long lists, build huge sums, or have a structure that needs no table."""

import random
from math import isqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import plain

import sprague as sg
from sprague.core import allowances
from sprague.core.errors import Limit
from sprague.core.game import ruleset_of
from sprague.engines.compiled.search import compiled_search_of
from sprague.engines.suitable_at_any_size import engine_at_any_size
from sprague.rules.user.indexed_scans import with_indexes


def by_start(ending, words):
    for word in words:
        if word.startswith(ending):
            yield word[-2:]


def by_slice(ending, words):
    return [word[-2:] for word in words if word[:2] == ending and word[2] != "a"]


def by_either_end(ending, words):
    for word in words:
        if word[:2] == ending:
            yield word[-2:]
        elif word[-2:] == ending:
            yield word[:2]


def by_skipping(ending, words):
    for word in words:
        if not word.endswith(ending):
            continue
        yield word[1:3]


def counting_misses(ending, words):
    misses = 0
    for word in words:
        if word[:2] == ending:
            yield misses
        else:
            misses += 1


def using_the_last(ending, words):
    for word in words:
        if word[:2] == ending:
            yield word[-2:]
    yield word


WORDS = st.lists(st.text("abc", min_size=3, max_size=4), min_size=1, max_size=30)


@pytest.mark.parametrize("rule", [by_start, by_slice, by_either_end, by_skipping])
@given(words=WORDS, ending=st.text("abc", max_size=3))
@settings(max_examples=20)
def test_an_index_gives_the_options_of_the_scan(rule, words, ending):
    assert list(with_indexes(rule, [words])(ending, words)) == list(rule(ending, words))


@pytest.mark.parametrize("rule", [counting_misses, using_the_last])
def test_a_loop_that_uses_the_other_items_gets_no_index(rule):
    assert with_indexes(rule, [["abc"]]) is None


def test_a_long_list_of_words_gives_the_outcomes_of_its_graph():
    chance = random.Random(3)
    words = tuple("".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=4)) for _ in range(1500))
    game = sg.game(by_start, loopy=True, words=words)
    graph = sg.graph([(word[:2], word[-2:]) for word in words], loopy=True)
    assert ruleset_of(game)._indexed is not by_start
    for word in words[:40]:
        assert game.outcome(word[-2:]) == graph.outcome(word[-2:])


@pytest.mark.parametrize("loopy", [False, True])
def test_a_very_long_list_keeps_its_index_and_is_not_scanned_in_machine_code(loopy):
    words = tuple(f"{n:05}{n - 1:05}" for n in range(1, 60_000))

    def chain(ending, words):
        for word in words:
            if word.startswith(ending):
                yield word[5:]

    game = sg.game(chain, loopy=loopy, words=words)
    assert game.outcome("59998") == "P"
    assert not compiled_search_of(ruleset_of(game), misere=False).applies("1", needs_value=True)


def beavers(length, least):
    """Codeforces 78C."""
    for small in range(1, isqrt(length) + 1):
        for pieces in sorted({small, length // small}) if length % small == 0 else ():
            if pieces > 1 and length // pieces >= least:
                yield sg.Sum(*[length // pieces] * pieces)


@pytest.mark.parametrize("least", [1, 2, 5])
def test_many_equal_parts_have_the_value_and_the_moves_of_the_built_sum(least):
    game = sg.game(beavers, least=least)

    def value(length):
        options = beavers(length, least)
        reached = {value(own.parts[0]) * (len(own.parts) % 2) for own in options}
        return min(set(range(len(reached) + 1)) - reached)

    for length in (36, 45, 90, 128, 315):
        assert game.grundy(length) == value(length)
        losing = [own for own in beavers(length, least) if game.grundy(own) == 0]
        assert [move.to for move in game.winning_moves(length)] == losing


def test_a_sum_of_a_billion_parts_is_not_built():
    with sg.limits(memory="200MB"):
        assert sg.game(beavers, least=2).outcome(10**9) == "N"


def limited(position, factor, extra):
    heap, most = position
    for take in range(1, min(heap, most) + 1):
        yield heap - take, factor * take + extra


@given(st.integers(1, 5), st.integers(0, 3))
@settings(max_examples=8)
def test_the_bases_of_a_limited_take_agree_with_the_search(factor, extra):
    game = sg.game(limited, factor=factor, extra=extra)
    engine, oracle = engine_at_any_size(ruleset_of(game), 2), plain(game)
    for position in ((heap, most) for heap in range(45) for most in (0, 1, 2, 5, 13, 44)):
        assert engine.loses(position) == (oracle.outcome(position) == "P")
        winning = [move.to for move in oracle.winning_moves(position)]
        assert list(engine.options_worth(position, 0)) == winning


def test_a_limit_that_may_fall_has_no_bases():
    def falling(position):
        heap, most = position
        for take in range(1, min(heap, most) + 1):
            yield heap - take, 1 + take % 3

    assert engine_at_any_size(ruleset_of(sg.game(falling)), 2) is None


def roots(x):
    """Codeforces 256C."""
    for y in range(isqrt(x) + 1):
        if y < x and y**4 >= x:
            yield y


def divided(n, least, most):
    if n > 0:
        yield from range(n // most, n // least + 1)
        yield n // (2 * most)


@given(st.integers(2, 4), st.integers(4, 9))
@settings(max_examples=8)
def test_runs_of_values_agree_with_the_search(least, most):
    for game in (sg.game(divided, least=least, most=most), sg.game(roots)):
        engine, oracle = engine_at_any_size(ruleset_of(game), None), plain(game)
        for heap in range(0, 400, 3):
            assert engine.value(heap) == oracle.grundy(heap)
            wanted = [own for own in game.options(heap) if oracle.grundy(own) == 1]
            assert list(engine.options_worth(heap, 1)) == wanted
            assert engine.count_options_worth(heap, 1) == len(wanted)


def test_runs_reach_the_contests_size():
    game = sg.game(roots)
    assert [game.grundy(x) for x in (50625, 50626, 2562991875, 2562991876)] == [3, 1, 1, 2]


def with_a_pass(position):
    heap, may_pass = position
    for take in (1, 2):
        if take <= heap:
            yield heap - take, may_pass
    if may_pass:
        yield heap, False


def test_a_flag_stays_a_flag_in_a_move_from_a_large_position():
    game = sg.game(with_a_pass)
    solution = game.solve((3 * 10**20, True))
    assert (solution.outcome, solution.basis) == ("N", "proved")
    assert solution.winning_move.to in game.options((3 * 10**20, True))
    assert type(solution.winning_move.to[1]) is bool


def test_an_endless_search_is_refused_with_what_was_tried(monkeypatch):
    def endless(word):
        yield (*word, len(word) % 7 / 2)

    monkeypatch.setattr(allowances, "QUESTION", 1)
    monkeypatch.setattr(allowances, "CONJECTURE", 0.2)
    with pytest.raises(sg.LimitError, match=r"(?s)the search: it had no end.*--seconds") as caught:
        sg.game(endless).solve((0.5,))
    assert caught.value.limit is Limit.EFFORT
