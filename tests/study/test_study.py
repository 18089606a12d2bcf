"""Examples, scopes and guesses, on rules of which nothing else is given."""

import pytest
from support import ROOT

import sprague as sg
from sprague.core.game import ruleset_of
from sprague.show.solutions import retypable_text
from sprague.study.examples import example_of, small_positions
from sprague.study.guesses import Guess
from sprague.study.scopes import scopes_of
from sprague.study.tables import UNSOLVED, window_table

EXAMPLES = ROOT / "examples"


def pawns(row):
    for i in range(1, len(row)):
        if row[i] == "P" and row[i - 1] == ".":
            yield f"{row[: i - 1]}P.{row[i + 1 :]}"


def not_the_last(position):
    piles, last = position
    for i, pile in enumerate(piles):
        if pile and i != last:
            yield (*piles[:i], pile - 1, *piles[i + 1 :]), i


def one_pass(position):
    n, may_pass = position
    if may_pass and n:
        yield n, False
    yield from ((left, may_pass) for left in range(n))


def kings(cells):
    for x, y in cells:
        yield cells - {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}


ROADS = {"home": ["mill", "inn"], "mill": ["inn"], "inn": []}


def walk(place):
    yield from ROADS[place]


def flips(white, n=30):
    for x in sorted(white):
        for k in range(1, n // x + 1):
            yield white ^ frozenset(range(x, k * x + 1, x))


def nimble(coins):
    for i, count in enumerate(coins):
        for j in range(i):
            if not count:
                continue
            after = list(coins)
            after[i] -= 1
            after[j] += 1
            yield tuple(after)


def kind(value):
    if isinstance(value, tuple | frozenset):
        return type(value), frozenset(map(kind, value))
    return type(value)


@pytest.mark.parametrize(
    ("rule", "like"),
    [
        (pawns, ".P"),
        (not_the_last, ((1, 2), 0)),
        (one_pass, (3, True)),
        (kings, frozenset({(1, 2)})),
        (walk, "home"),
        (flips, frozenset({1})),
        (nimble, (1, 2)),
    ],
)
def test_positions_are_of_the_rules_own_kind_and_can_be_typed_again(rule, like):
    game = sg.game(rule)
    example, fault = example_of(game)
    assert (kind(example), fault, game.outcome(example)) == (kind(like), None, "N")
    small = small_positions(game, example, 30)
    assert len(small) > 2
    for position, _, value in small:
        assert game.parse(retypable_text(game, position)) == position
        assert value == sg.game(rule).grundy(position)


def test_a_fault_is_reported_unless_the_kind_may_be_to_blame():
    assert "NameError" in str(example_of(sg.game(lambda n: [n - missing])).fault)  # noqa: F821
    assert example_of(sg.game(lambda board: board.moves())) == (None, None)


@pytest.mark.parametrize(
    ("rule", "like", "lone"),
    [
        (flips, frozenset({2}), lambda n: frozenset({n})),
        (nimble, (1, 2), lambda n: (0,) * n + (1,)),
    ],
)
def test_a_game_of_parts_has_the_table_of_one(rule, like, lone):
    scope = scopes_of(sg.game(rule), like, is_given=False, openings=None)[0]
    expected = [sg.game(rule).grundy(lone(n)) for n in range(1, 12)]
    assert window_table(scope, (12,), ()).tolist()[1:] == expected


def test_a_table_has_the_cells_within_the_rules_data():
    game = sg.load(f"{EXAMPLES}/heaps.py:bean")
    scope = scopes_of(game, 5, is_given=False, openings=None)[0]
    assert window_table(scope, (9,), ()).tolist() == [*game.table(7), UNSOLVED, UNSOLVED]


def test_a_false_guess_about_strings_is_refuted_by_a_true_counterexample():
    game = sg.game(pawns)
    (scope,) = scopes_of(game, ".P.P", is_given=False, openings=None)
    proof, _, position = Guess(scope, "text loses iff len(text) < 2").verdict(".P.P")
    assert proof.status == "refuted"
    assert (game.outcome(position) == "P") != (len(position) < 2)


@pytest.mark.parametrize(("name", "piles"), [("wythoff", 2), ("kayles", 1), ("nim", "any")])
def test_a_law_is_read_as_it_is_displayed(name, piles):
    game = sg.load(name)
    law = sg.discover(game, piles=piles)
    assert sg.prove(game, str(law), piles="any" if piles == "any" else None).proved


def test_pythons_own_text_for_a_set_is_a_position():
    position = (frozenset({(1, 2)}), frozenset(), "frozenset()")
    assert ruleset_of(sg.game(kings)).parse(repr(position)) == position
    assert sg.game(kings).parse("frozenset({(1, 2)})") == position[0]
