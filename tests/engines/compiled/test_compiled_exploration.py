"""Loopy rules that are explored in machine code, against the plain exploration."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sprague as sg
from sprague.core.engine import Unsuited


def follow(vertex, targets):
    yield from targets[vertex]


def chase(state, side):
    hunter, prey, is_hunting = state
    for step in (-2, -1, 1) if hunter != prey else ():
        if is_hunting and 0 <= hunter + step < side:
            yield hunter + step, prey, False
        if not is_hunting and 0 <= prey + step < side:
            yield hunter, prey + step, True


def swaps(text):
    for i in range(len(text) - 1):
        if text[i] != text[i + 1]:
            yield text[:i] + text[i + 1] + text[i] + text[i + 2 :]
        if text[i : i + 3] == "aba":
            yield text[:i] + text[i + 3 :]


def far_apart(piles):
    a, b, c = piles
    yield from ((b, c, a), (a // 10**6, b, c)) if a else ()


def labels(game, position):
    value = None if game.misere else game.smith_value(position)
    return game.outcome(position), sg.remoteness(game, position), value


def explored(game, position):
    game._play._explored.explore_compiled(position)
    assert game._play._compiled.vertex_at_hand(position) is not None
    return game


@settings(max_examples=8, deadline=None)
@given(st.integers(0, 10**6), st.booleans())
def test_batches_of_both_kinds_share_one_graph(seed, misere):
    chance = random.Random(seed)
    targets = [chance.sample(range(min(v + 3, 40)), chance.randint(0, 3)) for v in range(40)]
    mixed, oracle = (sg.game(follow, targets=targets, loopy=True, misere=misere) for _ in "ab")
    for vertex in range(40):
        if vertex % 3:
            mixed._play._explored.explore_compiled(vertex)
        assert labels(mixed, vertex) == labels(oracle, vertex)
    assert any(mixed._play._compiled.vertex_at_hand(vertex) is not None for vertex in range(40))


@pytest.mark.parametrize(
    ("rule", "data", "root"),
    [
        (chase, {"side": 9}, (0, 5, True)),
        (swaps, {}, "abaabab"),
        (far_apart, {}, (10**13, 10**15, 10**17)),
    ],
)
def test_labels_and_moves_are_those_of_the_plain_exploration(rule, data, root):
    game, oracle = (
        explored(sg.game(rule, loopy=True, **data), root),
        sg.game(rule, loopy=True, **data),
    )
    for position in (root, *game.options(root)):
        assert labels(game, position) == labels(oracle, position)
        moves = ([move.to for move in own.winning_moves(position)] for own in (game, oracle))
        assert next(moves) == next(moves)


def test_a_move_that_splits_is_left_to_the_plain_exploration():
    def rule(n):
        yield from (sg.Sum(1, n - 2), n + 1) if n == 5 else range(n % 6)

    with pytest.raises(Unsuited, match="splits"):
        explored(sg.game(rule, loopy=True), 5)


def test_a_large_game_is_compiled_unasked():
    game = sg.game(chase, side=400, loopy=True)
    assert game.outcome((399, 398, True)) is sg.Outcome.N
    assert game._play._compiled.vertex_at_hand((7, 300, False)) is not None
