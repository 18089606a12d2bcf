"""The native search of placements, against the plain search and published values."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import plain

import sprague as sg
from sprague.core.digits import places_in
from sprague.core.engine import Unsuited
from sprague.engines.placements import Move, Placements
from sprague.engines.symmetries import automorphisms


def take(cells, moves):
    for needs, removes in moves:
        if cells & needs == needs:
            yield cells & ~removes


def random_moves(chance, cells):
    moves = []
    for _ in range(chance.randint(1, 2 * len(cells))):
        needs = chance.sample(cells, chance.randint(1, 2))
        removes = {needs[0], *chance.sample(cells, chance.randint(0, 2))}
        moves.append(Move(sum(1 << cell for cell in needs), sum(1 << cell for cell in removes)))
    return moves


@settings(max_examples=60, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([10, 64, 100, 200, 512]))
def test_any_moves_on_any_number_of_words(seed, count):
    chance = random.Random(seed)
    cells = chance.sample(range(count), 10)
    moves = random_moves(chance, cells)
    search, oracle = Placements(count, moves), plain(sg.game(take, moves=moves))
    for size in (10, 8, 6):
        position = sum(1 << cell for cell in chance.sample(cells, size))
        value = oracle.grundy(position)
        assert [k for k in (3, 40, 0, 1, 2) if search.has_value(position, k)] == [value][
            : value < 4
        ]
        assert search.value(position) == value


@settings(max_examples=25, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([2, 3, 4]))
def test_symmetries_change_no_value(seed, turns):
    """A move may spoil its own image, and a third of a turn pairs no cells."""
    chance, count = random.Random(seed), 24
    moves = []
    for cell in range(count // turns):
        needs = [cell, *chance.sample(range(count), chance.randint(0, 1))]
        removes = [cell, *chance.sample(range(count), chance.randint(4, 9))]
        for shift in range(0, count, count // turns):
            turned = ({1 << (c + shift) % count for c in own} for own in (needs, removes))
            moves.append(Move(*map(sum, turned)))
    expected = plain(sg.game(take, moves=moves)).grundy(2**count - 1)
    assert Placements(count, moves).value(2**count - 1) == expected


def queens(side):
    squares = itertools.combinations(itertools.product(range(side), repeat=2), 2)
    attacks = [
        (p, q)
        for p, q in squares
        if 0 in (p[0] - q[0], p[1] - q[1]) or abs(p[0] - q[0]) == abs(p[1] - q[1])
    ]
    return tuple((p[0] * side + p[1], q[0] * side + q[1]) for p, q in attacks)


def test_the_queens_have_their_published_values():
    """OEIS A344227."""
    game = sg.load("node-kayles")
    assert [game.grundy(queens(side)) for side in range(2, 12)] == [1, 2, 1, 3, 1, 2, 3, 1, 0, 1]


def test_a_square_board_has_eight_symmetries():
    near = [0] * 36
    for a, b in queens(6):
        near[a] |= 1 << b
        near[b] |= 1 << a
    found = list(automorphisms(near))
    assert len({tuple(images) for images in found}) == len(found) == 8
    for images, vertex in itertools.product(found, range(36)):
        assert sum(1 << images[other] for other in places_in(near[vertex])) == near[images[vertex]]


def test_a_value_above_thirty_is_left_to_other_methods():
    def nim_heap(size):
        return [Move(1 << cell, (1 << size) - (1 << cell)) for cell in range(size)]

    assert Placements(30, nim_heap(30)).value(2**30 - 1) == 30
    with pytest.raises(Unsuited):
        Placements(40, nim_heap(40)).value(2**40 - 1)
    assert sg.game(take, moves=nim_heap(40)).grundy(2**40 - 1) == 40


def test_a_graph_too_large_for_the_kernel_hands_it_its_parts():
    """The vertex -1 is next to all, so the whole is worth the mex of 0 and the others' options."""
    grid = [(a, b) for a in range(12) for b in (a + 1, a + 4) if b < 12 and (b - a == 4 or b % 4)]
    lone = range(100, 700)
    game = sg.load("node-kayles")
    values = {game.grundy(option) for option in game.options(tuple(grid))}
    values |= {0, game.grundy(tuple(grid)) ^ 1}
    whole = (*grid, *((-1, vertex) for vertex in (*range(12), *lone)))
    assert game.grundy(whole) == min(set(range(20)) - values)


def kings(board):
    """A king may go on an empty square with no king beside it."""
    for i, row in enumerate(board):
        for j in range(len(row)):
            near = itertools.product(range(max(i - 1, 0), i + 2), range(max(j - 1, 0), j + 2))
            if all(board[a][b] == "." for a, b in near if a < len(board) and b < len(row)):
                yield (*board[:i], row[:j] + "K" + row[j + 1 :], *board[i + 1 :])


def cards(hand, deck):
    for i, j in itertools.combinations(range(len(deck)), 2):
        if hand >> i & 1 and hand >> j & 1 and abs(deck[i] - deck[j]) in (1, 4, 9):
            yield hand ^ 1 << i ^ 1 << j


def vertices(left, near):
    for vertex in left:
        yield left - near[vertex] - {vertex}


def local_engine(game, position):
    return game._play.planner.engines.parts.local(position, reads=True).promising


@pytest.mark.parametrize(
    ("rule", "data", "position"),
    [
        (kings, {}, (".....", "..#..", ".....", ".....")),
        (cards, {"deck": random.Random(1).sample(range(20), 15)}, 2**15 - 1),
        (
            vertices,
            {"near": [frozenset({v * v % 17, (v + 5) % 17}) for v in range(17)]},
            frozenset(range(17)),
        ),
    ],
)
def test_a_users_game_of_placements_gets_the_native_search(rule, data, position):
    game = sg.game(rule, **data)
    engine, oracle = local_engine(game, position), plain(game)
    assert type(engine).__name__ == "ByPlacements"
    options = list(game.options(position))
    values = [oracle.grundy(option) for option in options]
    assert [engine.value(option) for option in options] == values
    for value in set(values):
        expected = [option for option, own in zip(options, values, strict=True) if own == value]
        assert sorted(engine.options_worth(position, value), key=repr) == sorted(expected, key=repr)


def test_a_board_on_which_a_cell_comes_back_is_no_game_of_placements():
    def slide(cells):
        for cell in range(1, 16):
            if cells >> cell & 1 and not cells >> cell // 2 & 1:
                yield cells ^ 1 << cell ^ 1 << cell // 2

    assert type(local_engine(sg.game(slide), 0xFF00)).__name__ != "ByPlacements"
