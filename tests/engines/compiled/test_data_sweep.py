"""The compiled sweep of rules that look into data, against the plain search."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import plain

import sprague as sg
from sprague import Sum
from sprague.core.engine import Unsuited
from sprague.core.game import ruleset_of
from sprague.engines.compiled import growing_box
from sprague.engines.compiled.data_sweep import DataSweep
from sprague.engines.compiled.ranking import filling_order
from sprague.engines.search import PlainSearch


def maze(square, rows):
    i, j = square
    for a, b in ((i + 1, j), (i, j + 1), (i + 1, j + 1)):
        if a < len(rows) and b < len(rows[a]) and rows[a][b] in (".", 0):
            yield a, b


def knight(square, rows):
    i, j = square
    for a, b in ((i - 2, j + 1), (i - 2, j - 1), (i - 1, j - 2), (i + 1, j - 2)):
        if 0 <= a < len(rows) and 0 <= b < len(rows[a]) and rows[a][b] != "#":
            yield a, b


def walls(state, blocked):
    (i, j), turn = state
    for square in ((i + 1, j), (i, j + 2 - turn)):
        if max(square) < 12 and square not in blocked:
            yield square, not turn


def ends(span, items):
    """It raises at many cells that play does not reach."""
    left, right = span
    if left != right:
        if items[left] <= items[right - 1] or items[left - right] == items[0]:
            yield left + 1, right
        yield left, right - 1


def middles(span, text):
    left, right = span
    for i in range(left + 1, right - 1):
        if text[i - 1] == text[i + 1] or text[i : i + 2] == "ab":
            yield Sum((left, i), (i + 1, right))


def edges(vertex, targets):
    yield from targets[vertex]


def whole_rows(square, rows):
    i, j = square
    if i + 1 < len(rows):
        yield i + 1, (j + rows[i].count(".")) % 5
        if rows[i] < rows[i + 1]:
            yield i + 1, len(rows[i][j:])


def grid(chance, cells, row_type, *, is_ragged=False):
    widths = [chance.randint(2, 14) if is_ragged else 11 for _ in range(9)]
    return [row_type(chance.choices(cells, k=width)) for width in widths]


CASES = {
    "strings": lambda c: (maze, (0, 0), grid(c, "...#", "".join)),
    "ragged strings": lambda c: (maze, (0, 0), grid(c, "...#", "".join, is_ragged=True)),
    "other letters": lambda c: (maze, (0, 0), grid(c, "...█", "".join)),
    "lists of letters": lambda c: (maze, (0, 0), grid(c, "...#", list)),
    "small numbers": lambda c: (maze, (0, 0), tuple(grid(c, (0, 0, 0, 200), tuple))),
    "large numbers": lambda c: (maze, (0, 0), grid(c, (0, 0, -1, 2**40), tuple, is_ragged=True)),
    "no lexicographic order": lambda c: (knight, (8, 10), grid(c, "....#", "".join)),
    "a set of squares": lambda c: (
        walls,
        ((0, 0), True),
        {(c.randint(-2, 9), c.randint(3, 13)) for _ in range(50)},
    ),
    "a list": lambda c: (ends, (0, 40), c.choices(range(-300, 300), k=40)),
    "a string that splits": lambda c: (middles, (0, 40), "".join(c.choices("ab", k=40))),
    "adjacency lists": lambda c: (
        edges,
        39,
        [c.sample(range(v), min(v, c.randrange(5))) for v in range(40)],
    ),
    "whole rows": lambda c: (whole_rows, (0, 0), grid(c, ".#", "".join)),
}


def engines_of(rule, *, misere=False, **options):
    ruleset = ruleset_of(sg.game(rule, **options))
    return DataSweep(ruleset, misere=misere), PlainSearch(ruleset)


@pytest.mark.parametrize("name", CASES)
@settings(max_examples=3, deadline=None)
@given(seed=st.integers(0, 10**6), probing=st.sampled_from([1, 60, 10**5]))
def test_every_position_that_play_reaches_has_the_value_of_the_plain_search(name, seed, probing):
    rule, root, data = CASES[name](random.Random(seed))
    sweep, oracle = engines_of(rule, **{rule.__code__.co_varnames[1]: data})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(growing_box, "_LEAST_PROBING", probing)
        assert sweep.value(root) == oracle.value(root)
    assert {part: sweep.at_hand(part, needs_value=True) for part in oracle.values} == oracle.values


def test_values_that_outgrow_their_cells_get_wider_ones():
    def rule(n, jumps):
        yield from range(n) if n > 70 else range(max(n - 1, 0), n)
        if n == 300:
            yield jumps[0]

    def rising(n):
        yield from range(n + 1, n + 3) if n < 10 else range(n + 1, 200)

    for game, root in ((engines_of(rising), 0), (engines_of(rule, jumps=[1]), 300)):
        assert game[0].value(root) == game[1].value(root)
    assert game[0].value(299) > 64


def test_the_box_grows_below_zero_and_for_later_questions():
    def rule(piles, text):
        a, b = piles
        if a > -30:
            yield a - 1 - (text[a % 7] == "a"), b
        if b < 25:
            yield a, b + 3

    sweep, oracle = engines_of(rule, text="abaabba")
    for root in ((3, 0), (40, -9), (0, 100)):
        assert sweep.value(root) == oracle.value(root)


@pytest.mark.parametrize("misere", [False, True])
def test_a_table_has_no_value_where_a_position_is_illegal(misere):
    rows = grid(random.Random(1), "...#", "".join)
    options = {"rows": rows, "where": lambda square: sum(square) % 7 != 3}
    sweep, _ = engines_of(maze, misere=misere, **options)
    expected = plain(sg.game(maze, misere=misere, **options))
    assert sweep.losing((6, 8)).tolist() == expected.losing((6, 8)).tolist()
    if not misere:
        assert sweep.table((9, 11)).tolist() == expected.table((9, 11)).tolist()


def falls(n, text):
    yield n - 1 - (text[0] == "a")


def rises(n, text):
    yield n + 1 + (text[0] == "a")


def cycles(n, text):
    yield (n + 1) % len(text)


def reads_too_far(n, text):
    if text[n] != "c":
        yield n + 1


@pytest.mark.parametrize(
    ("rule", "reason"),
    [(falls, "far beyond"), (rises, "far beyond"), (cycles, "cycle"), (reads_too_far, "raises")],
)
def test_a_fault_that_play_reaches_is_left_to_the_plain_search(monkeypatch, rule, reason):
    monkeypatch.setattr(growing_box, "_LEAST_PROBING", 50)
    sweep, _ = engines_of(rule, text="ab" * 50)
    with pytest.raises(Unsuited, match=reason):
        sweep.value(0)
    assert sweep.at_hand(99, needs_value=True) is None


def test_a_sweep_that_disagrees_with_the_rule_is_dropped(monkeypatch):
    sweep, _ = engines_of(ends, items=list(range(40)))
    sweep.value((0, 5))
    monkeypatch.setattr(sweep.ruleset, "options", lambda part: iter([part]))
    with pytest.raises(Unsuited, match="not what was read"):
        sweep.value((0, 40))


def test_the_order_is_that_in_which_options_come_first():
    order = filling_order(3, [(1, 0, -1), (-1, 0, -1), (1, 2, 0), (-1, 1, 0)])
    assert [(axis.number, axis.is_filled_downwards) for axis in order] == [
        (1, True),
        (2, False),
        (0, False),
    ]


def test_the_planner_sweeps_a_large_maze_and_its_move_is_the_rules_own():
    chance = random.Random(5)
    rows = ["".join(chance.choices(".#", (19, 1), k=700)) for _ in range(700)]
    game = sg.game(maze, rows=rows)
    start = next((0, j) for j in range(50) if game.grundy((0, j)))
    assert "compiled sweep" in game.explain()
    option = game.solve(start).winning_move.to
    assert option in list(maze(start, rows))
    assert game.grundy(option) == 0
    assert game.grundy((660, 660)) == plain(game).grundy((660, 660))
