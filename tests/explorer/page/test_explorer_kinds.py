"""The page on rules whose positions are of every kind, and on guesses about them."""

import re

import pytest
from browsing import enter, press
from playwright.sync_api import expect
from support import ROOT

CELLS = """def flips(white, n):
    for x in sorted(white):
        for k in range(1, n // x + 1):
            yield white ^ frozenset(range(x, k * x + 1, x))
"""
PLUSES = """def flip(row):
    for i in range(len(row) - 1):
        if row[i : i + 2] == "++":
            yield row[:i] + "--" + row[i + 2 :]
"""
UNLIKE = """def unlike_neighbours(text):
    for i in range(len(text) - 1):
        if text[i] != text[i + 1]:
            yield text[:i] + text[i + 2 :]
"""
MERGE = """def merge(board):
    for value in sorted(set(board)):
        for count in range(2, board.count(value) + 1):
            rest = [x for x in board if x != value] + [value] * (board.count(value) - count)
            yield tuple(sorted([*rest, value * count]))
def ones(n):
    return (1,) * n
"""


def test_a_game_of_parts_shows_the_values_of_lone_parts(page, open_rule):
    open_rule(CELLS, "--param", "n=10^9")
    enter(page, "Go to", "3")
    expect(page.locator("#readout")).to_have_text("n = 3: value 65, the mover wins")
    expect(page.locator("#found")).to_contain_text("set by 1000000000 // x")
    page.get_by_role("link", name="Play from here").click()
    expect(page.locator("#turn")).to_have_text("Your move from {3}")
    assert len(page.locator("body").inner_text()) < 30_000


def test_strings_are_listed_simplest_first_and_can_be_played(page, open_rule):
    path = open_rule(PLUSES)
    expect(page.locator("#small li").first).to_have_text("''0")
    page.locator("#small").get_by_role("link", name="'+++'", exact=True).click()
    page.locator("#moves button").first.click()
    expect(page.locator("#turn")).to_have_text("You made the last move, and won.")
    path.write_text(UNLIKE)
    expect(page.locator("#small")).to_contain_text("'01'1")
    expect(page.locator("#found")).to_contain_text('min(text.count("0"), text.count("1")) % 2')
    expect(page.locator("#rule-error")).to_be_hidden()


def test_a_rule_that_shows_no_kind_asks_for_a_position(page, open_rule):
    open_rule("def rule(word):\n    yield from eval('[word[1:]] * word.startswith(chr(113))')\n")
    expect(page.locator("#table-status")).to_have_text("Type a position under Play.")
    expect(page.locator("#rule-error")).to_be_hidden()
    enter(page, "From", "'qqz'")
    expect(page.locator("#small")).to_contain_text("'qq'0")
    expect(page.locator("#law-status")).not_to_contain_text("waits")


def test_a_law_of_openings(page, open_rule):
    open_rule(MERGE, "--misere", "--start", "ones", "--seconds", 12)
    expect(page.locator("#found")).to_contain_text("n loses iff n in (2, 3, 4)")
    page.get_by_label("Your guess").fill("n in (2, 3)")
    page.locator("#verdict").get_by_role("link", name="1 1 1 1").click()
    expect(page.locator("#readout")).to_have_text("n = 4: the mover loses")


def test_any_number_of_piles_a_pasted_law_its_argument_and_lean(page, catalogue):
    page.goto(f"{catalogue}#game=nim&piles=2")
    expect(page.locator("#found .formula")).to_have_text("g(a, b) = a ^ b")
    for title, text in (("Why it holds", "Play ends, as every move"), ("Lean", "theorem")):
        page.locator("#found summary", has_text=title).click()
        expect(page.locator("#found details[open]").last).to_contain_text(text)
    page.locator("#piles").select_option("any")
    expect(page.locator("#found .formula")).to_have_text("g(piles) = xor(piles)")
    page.get_by_label("Your guess").fill("g(piles) = xor(piles)")
    expect(page.locator("#verdict .badge")).to_have_text("Proved")


@pytest.mark.parametrize(
    ("game", "guess", "verdict"),
    [
        ("ruler", "n & -n", "^Proved"),
        ("ruler", "(n ^ (n - 1)) // 2 + 1 if n else 0", "None of 1,000 small positions refutes it"),
        ("ruler", "g(n) = n", "Refuted.*Counterexample: 3"),
        ("tree-pruning", "len(tree) == 0", "Refuted.*Counterexample: "),
        ("wythoff", "min(a, b) == floor(abs(a - b) * 1.618)", "golden ratio as phi"),
        ("wythoff", "xor(piles) == 0", "Refuted.*Counterexample: "),
    ],
)
def test_a_guess_gets_a_verdict(page, catalogue, game, guess, verdict):
    page.goto(f"{catalogue}#game={game}")
    enter(page, "Your guess", guess)
    expect(page.locator("#verdict")).to_contain_text(re.compile(verdict))


def test_a_parameter_of_the_catalogue_is_set_and_its_error_is_mended(page, catalogue):
    page.goto(f"{catalogue}#game=k-wythoff:2")
    enter(page, "k", "abc")
    expect(page.locator("#rule-error")).to_contain_text("abc")
    page.reload()
    enter(page, "k", "3")
    expect(page.locator("h1")).to_contain_text("k-wythoff:3")
    expect(page.get_by_label("k", exact=True)).to_have_value("3")
    expect(page.locator("#rule-error")).to_be_hidden()


def test_a_list_is_typed_with_spaces_and_a_large_parameter_gets_a_large_heap(page, open_rule):
    examples = (ROOT / "examples" / "heaps.py").read_text()
    sticks, strange = (
        re.search(rf"@sg.game.*\ndef {name}(.+\n)+", examples)[0] for name in ("sticks", "strange")
    )
    path = open_rule(f"import sprague as sg\n{sticks}")
    enter(page, "takes", "1 2")
    expect(page.locator("#found .formula")).to_have_text("g(n) = n % 3")
    path.write_text(f"import sprague as sg\n{strange}")
    enter(page, "k", "13")
    expect(page.locator("#moves")).to_contain_text("take 7 from the heap of 100")
    expect(page.locator("#rule-error")).to_be_hidden()


def test_an_endless_loop_is_named_while_it_runs_and_the_page_recovers(page, open_rule):
    open_rule(
        "def rule(n):\n    while str(n) == '765432': pass\n"
        "    yield from range(n + 0 // (n - 99))[-1:]\n",
        *("--seconds", 600),
    )
    enter(page, "From", "765432")
    expect(page.locator("#rule-error")).to_contain_text("stuck at position 765432 (rule.py, line 2")
    expect(page.locator("#source .failing")).to_contain_text("while str")
    enter(page, "From", "99")
    expect(page.locator("#rule-error")).to_contain_text("ZeroDivisionError")
    enter(page, "From", "1")
    expect(page.locator("#rule-error")).to_be_hidden()
    page.locator("#moves button").focus()
    press(page, "Enter")
    expect(page.locator("#turn")).to_have_text("You made the last move, and won.")
