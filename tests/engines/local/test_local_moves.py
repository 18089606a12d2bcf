"""Boards that split by their local moves, mirror strategies and walks, against the plain search."""

import itertools

import board_rules as rules
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import plain

import sprague as sg
from sprague.catalogue.users.parts.on_boards import OnBoards
from sprague.core.engine import Unsuited
from sprague.core.game import ruleset_of
from sprague.engines.local import sums

NEIGHBOURS = ((0, 1), (1, 0), (0, -1), (-1, 0))
KNIGHT = tuple((a, b) for a in range(-2, 3) for b in range(-2, 3) if abs(a * b) == 2)


def local_engines(game, position):
    return list(filter(None, OnBoards(ruleset_of(game)).found_for(position)))


def assert_like_the_search(game, position):
    engines = local_engines(game, position)
    assert engines
    for engine in engines:
        assert_agree(engine, plain(game), position)


def assert_agree(engine, oracle, position):
    assert engine.loses(position) == (oracle.outcome(position) == "P")
    if engine.gives_values:
        assert engine.value(position) == oracle.grundy(position)
    found = list(engine.options_worth(position, 0))
    assert len(found) == oracle.count_winning_moves(position)
    assert set(found) == {move.to for move in oracle.winning_moves(position)}


def assert_replays(game, position):
    solution = game.solve(position)
    assert solution.basis != "conjectured"
    assert solution.winning_move.to in game.options(position)
    assert game.outcome(solution.winning_move.to) == "P"


@st.composite
def rewritings(draw):
    """Each pair lowers its first letter, so that play ends."""
    size = draw(st.integers(1, 3))
    words = st.lists(
        st.text("abc", min_size=size, max_size=size), min_size=2, max_size=2, unique=True
    )
    return tuple(
        tuple(sorted(pair, reverse=True)) for pair in draw(st.lists(words, min_size=1, max_size=2))
    )


@settings(max_examples=25)
@given(rewritings(), st.text("abc", min_size=8, max_size=13))
def test_any_rewriting_of_a_string(pairs, text):
    assert_like_the_search(
        sg.game(rules.rewriting, pairs=pairs), "abc"[: 16 - len(text)] + text[:10]
    )


@st.composite
def masked_moves(draw):
    """One cell must fall, and no write raises one. Others may be read only, or written blindly."""
    size, symbols = draw(st.integers(1, 4)), st.sets(st.integers(0, 2), min_size=1)
    allowed = [sorted(draw(symbols)) for _ in range(size)]
    written = [draw(st.sampled_from([None, 0, some[0]])) for some in allowed]
    falling = draw(st.integers(0, size - 1))
    allowed[falling] = draw(st.sampled_from([[1], [2], [1, 2]]))
    written[falling] = draw(st.integers(0, allowed[falling][0] - 1))
    return tuple(map(tuple, allowed)), tuple(written), draw(st.sampled_from([0, 0, 1]))


@settings(max_examples=settings().max_examples // 2)
@given(
    st.lists(masked_moves(), min_size=1, max_size=2),
    st.lists(st.integers(0, 2), min_size=9, max_size=9),
)
def test_any_moves_on_a_row(moves, row):
    game, position = (
        sg.game(rules.masked_rewriting, moves=tuple(moves)),
        (*row[:5], 0, 1, 2, *row[5:]),
    )
    engine = local_engines(game, position)[0]
    assert engine.value(position) == plain(game).grundy(position)


def test_a_write_that_changes_nothing_ties_its_cell():
    assert_like_the_search(sg.game(rules.rewriting, pairs=(("ab", "aa"),)), "abcaaaaaaaaa")


@settings(max_examples=15)
@given(st.text("xo.", min_size=11, max_size=13))
def test_clobber(strip):
    assert_like_the_search(sg.game(rules.clobber), "xo." + strip)


@settings(max_examples=15)
@given(st.integers(2**12, 2**15))
def test_a_bitmask(mask):
    assert_like_the_search(sg.game(rules.kayles_on_bits), mask)


@settings(max_examples=15)
@given(
    st.sets(st.sampled_from(list(itertools.combinations(range(11), 2))), min_size=1, max_size=14)
)
def test_the_components_of_a_graph(edges):
    assert_like_the_search(sg.game(rules.node_kayles, edges=tuple(edges)), frozenset(range(11)))


@settings(max_examples=10)
@given(st.lists(st.tuples(*[st.sampled_from((0, 0, 1))] * 4), min_size=3, max_size=3))
def test_a_grid(rows):
    assert_like_the_search(sg.game(rules.cram), ((0, 0, 1, 0), *rows))


@settings(max_examples=40)
@given(
    st.integers(1, 3),
    st.integers(2, 4),
    st.sets(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), max_size=3),
    st.booleans(),
)
def test_a_mirror_strategy_is_used_only_where_it_wins(height, width, offsets, is_mutual):
    offsets |= {(-a, -b) for a, b in offsets if is_mutual}
    game = sg.game(rules.spaced, height=height, width=width, offsets=tuple(offsets))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sums, "_LEAST_CELLS_MIRRORED", 0)
        patch.setattr(sums, "_MOST_CELLS_SEARCHED", 0)
        assert_like_the_search(game, frozenset())


@pytest.mark.parametrize("offsets", [NEIGHBOURS, KNIGHT])
def test_a_mirror_strategy_settles_large_boards(offsets):
    """Codeforces 630R and 120E."""
    even, odd = (sg.game(rules.spaced, height=n, width=n, offsets=offsets) for n in (12, 13))
    assert (even.solve(frozenset()).outcome, even.solve(frozenset()).basis) == ("P", "proved")
    assert odd.solve(frozenset()).winning_move.to == {(6, 6)}


@settings(max_examples=30)
@given(st.sets(st.sampled_from(list(itertools.combinations(range(8), 2))), max_size=12))
def test_a_walk_is_solved_by_a_matching(edges):
    edges |= {(0, 1)}
    neighbours = tuple(tuple(sum(e) - v for e in sorted(edges) if v in e) for v in range(8))
    assert_like_the_search(sg.game(rules.walk, neighbours=neighbours), (0, frozenset({0})))


def test_a_walk_on_a_directed_graph_is_not():
    ring = tuple(((v + 1) % 16, (v + 7) % 16) for v in range(16))
    game, start = sg.game(rules.walk, neighbours=ring), (0, frozenset({0}))
    with pytest.raises(Unsuited):
        local_engines(game, start)[0].loses(start)


def test_kayles_on_a_string_is_the_octal_game_at_any_length():
    game, kayles = sg.game(rules.kayles), sg.load("kayles")
    pins = "I" * 20_000 + "." + "I" * 70 + ".." + "I" * 1001
    assert game.grundy(pins) == kayles.grundy(sg.Sum(20_000, 70, 1001))
    assert game.grundy(game.solve(pins).winning_move.to) == 0


def test_a_long_strip_of_clobber():
    game = sg.game(rules.clobber)
    assert game.grundy("xo" * 5) == plain(game).grundy("xo" * 5)
    assert_replays(game, "xo" * 15)
