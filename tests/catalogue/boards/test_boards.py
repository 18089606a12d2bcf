import itertools

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_agrees, plain

import sprague as sg
from sprague.catalogue.boards.cram_parts import parts_of_board
from sprague.core.errors import Limit


@st.composite
def boards(draw, most_cells=20):
    rows = draw(st.integers(1, 5))
    columns = draw(st.integers(1, most_cells // rows))
    row = st.lists(st.sampled_from("....#"), min_size=columns, max_size=columns).map("".join)
    board = "/".join(draw(row) for _ in range(rows))
    half = board[: (len(board) + 1) // 2]
    return draw(st.sampled_from([board, board, half + half[: len(board) // 2][::-1]]))


def as_graph(board):
    cells = {
        (r, c) for r, row in enumerate(board.split("/")) for c, m in enumerate(row) if m == "."
    }
    return [(a, b) for a in cells for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in cells]


@pytest.mark.kernel
@given(boards(16), boards(6))
def test_cram_agrees_with_the_search(board, other):
    game = sg.load("cram")
    assert_agrees(game, plain(game), sg.Sum(board, other), in_order=False)


@pytest.mark.kernel
@given(boards(26))
@settings(max_examples=settings().max_examples // 2)
def test_cram_is_arc_kayles_on_the_grid(board):
    assert sg.load("cram").grundy(board) == sg.load("arc-kayles").grundy(as_graph(board))


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("board", "value"),
    [("4x5", 2), ("5x5", 0), ("5x6", 2), ("5x7", 1), ("9x4", 1), ("3x10", 2), ("5x8", 1)],
)
def test_published_values_of_cram(board, value):
    assert sg.load("cram").grundy(board) == value


@pytest.mark.kernel
def test_a_table_that_forgets_gives_the_same_value():
    with sg.limits(memory="300kB", threads=3):
        assert sg.load("cram").grundy("3x10") == 2


def test_cram_past_the_bitboard():
    ring = "/".join(["." * 9, *["." + "#" * 7 + "."] * 6, ".." + "#" * 6 + ".", "." * 9])
    game = sg.load("cram")
    assert game.grundy(ring) == sg.load("arc-kayles").grundy(as_graph(ring))
    assert game.grundy("1x1001") == sg.load("dawsons-kayles").grundy(1001)
    assert (game.outcome("100x100"), game.solve("100x101").basis) == ("P", "proved")
    with pytest.raises(sg.LimitError, match="--seconds"):
        game.outcome("9x9")


def test_ways_to_write_a_board(sprague, tmp_path):
    game = sg.load("cram")
    forms = [
        "..#/...",
        "  ..x\n  ...\n",
        [". . #", ". . ."],
        "../...",
        {(0, 0), (0, 1), (1, 0), (1, 1), (1, 2)},
    ]
    assert {game.solve(form).position for form in forms} == {"..#/..."}
    (tmp_path / "board.txt").write_text("..#\r\n..o\r\n")
    assert (
        "board.txt: row 2 has 'o' in column 3"
        in sprague("solve", "cram", tmp_path / "board.txt").err
    )


bars = st.lists(st.integers(1, 6), min_size=1, max_size=5).map(lambda r: tuple(sorted(r)[::-1]))


@pytest.mark.kernel
@given(bars, bars)
def test_chomp_agrees_with_the_search(bar, other):
    game = sg.load("chomp")
    for position in (bar, sg.Sum(bar, other)):
        assert_agrees(game, plain(game), position, in_order=False)


@pytest.mark.kernel
@given(
    st.lists(st.integers(0, 7), min_size=1, max_size=5)
    | st.tuples(st.integers(60, 140), st.just(70), st.just(4))
)
def test_the_sieve_of_chomp_finds_the_zeros_of_the_sweep(shape):
    game = sg.load("chomp")
    assert game.losing(shape).tolist() == np.argwhere(game.table(shape) == 0).tolist()


def test_chomp_beyond_any_table_of_values():
    """Brouwer lists 6x13 as a bar with two winning moves, and Gale 8x10."""
    game = sg.load("chomp")
    assert [game.count_winning_moves(bar) for bar in ("6x13", "8x10", "13x6")] == [2, 2, 2]
    with sg.limits(memory="50MB"):
        solution = game.solve("4x200")
    assert (solution.grundy, game.outcome(solution.winning_move.to)) == (None, "P")


@pytest.mark.kernel
def test_chomp_at_its_published_sizes_and_by_theorem():
    game = sg.load("chomp")
    assert game.grundy("10x10") == 19
    assert game.table((6, 5, 7)).tolist() == plain(game).table((6, 5, 7)).tolist()
    assert game.solve("500x500").winning_move.to == (500, *[1] * 499)
    assert game.solve((10**30, 10**20)).winning_move.to == (10**20 + 1, 10**20)
    with pytest.raises(sg.LimitError, match="memory"):
        game.grundy("30x31")
    with pytest.raises(sg.InputError, match="4x7"):
        game.grundy((4, 7))


@pytest.mark.parametrize(("name", "position"), [("cram", "3x4"), ("chomp", "3x4")])
def test_misere_boards_agree_with_a_search_without_symmetry(name, position):
    game = sg.load(name, misere=True)
    oracle = sg.game(game._ruleset.options, misere=True)
    for option in itertools.islice(game.options(position), 8):
        assert game.outcome(option) == oracle.outcome(option)


def test_boards_as_people_type_them(tmp_path):
    cram, chomp = sg.load("cram"), sg.load("chomp")
    assert cram.parse(". . ./. . .") == cram.parse("2x3")
    assert chomp.parse("3*4") == chomp.parse("3x4")
    (tmp_path / "empty.txt").write_text("\n")
    for text, message in [(str(tmp_path / "empty.txt"), "no board"), ("3x4 2x3", "join the")]:
        with pytest.raises(sg.InputError, match=message):
            cram.parse(text)


@pytest.mark.parametrize(("seconds", "limit"), [(None, Limit.EFFORT), (10**6, Limit.MEMORY)])
@pytest.mark.parametrize("question", ["solve", "count_winning_moves"])
def test_a_huge_cram_board_is_refused_before_its_cells_are_listed(
    monkeypatch, seconds, limit, question
):
    monkeypatch.delattr("sprague.catalogue.boards.cram_parts._in_the_corner")
    with sg.limits(seconds=seconds), pytest.raises(sg.LimitError) as refusal:
        getattr(sg.load("cram"), question)((999, 999))
    assert refusal.value.limit is limit


@given(boards(30))
def test_the_parts_of_a_cram_board_are_its_components(board):
    components = networkx.connected_components(networkx.Graph(as_graph(board)))
    lines, pieces = parts_of_board(board)
    assert sorted([*lines, *map(len, pieces)]) == sorted(map(len, components))


@pytest.mark.parametrize("board", ["30x30", "4x4", "2x6"])
def test_the_second_player_mirrors_any_move_on_an_even_board_of_cram(board):
    game = sg.load("cram")
    for option in list(game.options(board))[::7][:40]:
        answer = next(game.winning_moves(option)).to
        assert answer == answer[::-1]
        assert answer.count("#") == 4
