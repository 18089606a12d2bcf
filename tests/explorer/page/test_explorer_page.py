"""The page, in a real browser."""

import re

import pytest
from browsing import click, press
from exploring import RULE, exploring
from playwright.sync_api import expect
from support import ROOT


def test_the_table_is_steered_by_keys_and_pointer_and_kept_in_the_address(page, catalogue):
    page.goto(catalogue)
    page.get_by_role("link", name=re.compile("^wythoff")).click()
    canvas = page.locator("#canvas[data-shape*=',']")
    canvas.focus()
    press(page, *["ArrowRight"] * 4, *["ArrowUp"] * 6, "Enter")
    expect(page.locator("#readout")).to_have_text("a = 4, b = 6: value 9, the mover wins")
    expect(page.locator("#selection")).to_contain_text("take 1 from both piles; that leaves 3 5")
    expect(page.locator("#legend")).to_contain_text("a winning move")
    expect(page.locator("#legend")).to_contain_text("the law's lines")
    box = canvas.bounding_box()
    page.mouse.move(box["x"] + 700, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] - 2000, box["y"] + 50)
    page.mouse.up()
    page.mouse.move(box["x"] + 300, box["y"] + 200)
    expect(page.locator("#readout")).to_have_text(re.compile(r"a = 1\d\d, b = \d+: value"))
    far = page.locator("#readout").inner_text()
    page.wait_for_url(re.compile(r"x=1\d\d"))
    page.reload()
    canvas.hover(position={"x": 300, "y": 201})
    expect(page.locator("#readout")).to_have_text(far)
    page.go_back()
    expect(page.locator("#selection")).to_be_empty()


def test_a_heap_wraps_and_more_piles_have_slices(page, catalogue):
    page.goto(f"{catalogue}#game=kayles&zoom=20")
    page.get_by_role("button", name="Wrap at 12").click()
    expect(page.get_by_label("Wrap at")).to_have_value("12")
    page.locator("#wrap-handle").drag_to(
        page.locator("#canvas"), target_position={"x": 205, "y": 99}
    )
    expect(page.get_by_label("Wrap at")).to_have_value("5")
    page.goto(f"{catalogue}#game=number&piles=3")
    page.get_by_label("c =").fill("6")
    page.locator("#canvas").focus()
    press(page, "ArrowRight")
    expect(page.locator("#readout")).to_contain_text("a = 1, b = 0, c = 6: value 7")


def test_a_law_is_found_and_a_guess_is_refuted_or_proved(page, catalogue):
    page.goto(f"{catalogue}#game=wythoff")
    expect(page.locator("#found")).to_contain_text("floor(abs(a - b) * phi)Proved")
    page.locator("summary", has_text="C++").click()
    expect(page.locator("details[open] pre")).to_contain_text("bool loses(")
    page.get_by_label("Your guess").fill("a == b")
    expect(page.locator("#misfits")).to_contain_text("It fails at")
    expect(page.locator("#legend")).to_contain_text("your guess fails")
    page.locator("#verdict").get_by_role("link", name="1 1").click()
    expect(page.locator("#selection")).to_contain_text("1 1: The player to move wins")
    page.get_by_label("Your guess").fill("min(a, b) == floor(abs(a - b) * phi)")
    expect(page.locator("#misfits")).to_contain_text("It fits all")
    expect(page.locator("#verdict .badge")).to_have_text("Proved")


@pytest.mark.parametrize(
    ("game", "clicks", "move"),
    [
        ("wythoff&from=4+6", ["take 1 from pile 1", "take 1 from pile 2"], "1 from both piles"),
        ("ruler&from=5", ["5, head", "1, tail"], "1, 2, ..., 5|1 to 5|1, 2, 3, 4 and 5"),
        ("array:12&from=3", ["3, white", "9, black", "9, black"], "x = 3, k = 3"),
        ("cram&from=2x2", ["row 2, column 2, free", "row 1, column 2, free"], "of column 2"),
        ("chomp&from=2x3", ["row 1, column 2, square"], "row 1, column 2"),
        ("array:1000&from=1+999", ["999, white"], "x = 999, k = 1"),
        ("array:1000&from=1+999", ["1, white", "1000, black"], "x = 1, k = 1000"),
        ("cram&from=30x30", ["row 30, column 30, free", "row 30, column 29, free"], "30 of row 30"),
        ("kayles&from=12", ["counter 6", "counter 7"], "take 2 .* heaps of 5 and 5"),
        ("kayles&from=12", ["counter 9", "counter 9"], "take 1 .* heaps of 3 and 8"),
        ("node-kayles&from=a-b-c", ["c"], "take the vertex c"),
    ],
)
def test_clicks_make_a_move(page, catalogue, game, clicks, move):
    page.goto(f"{catalogue}#game={game}&replies=0")
    click(page, *clicks)
    expect(page.locator("#history")).to_contain_text(re.compile(move))


def test_hint_why_undo_and_a_position_of_any_size(page, catalogue):
    page.goto(f"{catalogue}#game=nim")
    page.get_by_label("From", exact=True).fill("10^30 + 5")
    press(page, "Enter")
    expect(page.locator("#turn")).to_contain_text(f"{10**30} + 5")
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#advice")).to_contain_text(f"take {10**30 - 5}")
    page.get_by_label("Type one").fill("7 + 7")
    press(page, "Enter")
    expect(page.locator("#advice")).to_contain_text("A move changes one part")
    page.get_by_label("Type one").fill("9 + 5")
    press(page, "Enter")
    expect(page.locator("#turn")).to_have_text("Your move from 5 + 5")
    page.get_by_role("button", name="Why").click()
    expect(page.locator("#advice")).to_contain_text("The player to move loses")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#turn")).to_contain_text(f"{10**30} + 5")


def test_what_is_typed_while_the_game_loads_is_kept(page, catalogue):
    held = []
    page.route("**/describe*", lambda route: held.append(route))
    page.goto(f"{catalogue}#game=nim")
    start = page.get_by_label("From", exact=True)
    start.fill("10^30 + 5")
    (request,) = held
    request.continue_()
    page.unroute("**/describe*")
    expect(page.locator("#turn")).to_contain_text("Your move")
    expect(start).to_have_value("10^30 + 5")
    press(page, "Enter")
    expect(page.locator("#turn")).to_contain_text(f"{10**30} + 5")
    page.go_back()
    expect(start).to_have_value("")


def test_a_graph_file_has_a_list_for_a_table(page):
    with exploring(ROOT / "examples" / "maze.dot", "b", "--loopy") as server:
        page.goto(server.address)
        expect(page.locator("#small")).to_contain_text("ringdraws")
        page.get_by_label("By value").check()
        expect(page.locator("#small")).to_contain_text("The mover drawsringdrawsrounddraws")
        page.locator("#boards").get_by_role("button", name="d", exact=True).click()
        expect(page.locator("#turn")).to_have_text("Sprague made the last move, and won.")


def test_the_rule_is_watched_through_faults_and_hangs(page, tmp_path):
    path, law = tmp_path / "rule.py", page.locator("#found")
    path.write_text(RULE)
    page.set_viewport_size({"width": 360, "height": 700})
    with exploring(path, "--seconds", 600) as server:
        page.goto(server.address)
        expect(law).to_contain_text("(a % 3) ^ b")
        expect(page.locator("#source")).to_contain_text("<img src=x onerror=alert(1)>")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.get_by_label("k", exact=True).fill("4")
        press(page, "Enter")
        expect(law).to_contain_text("(a % 5) ^ b")
        path.write_text(RULE.replace("yield a, b - take", "raise KeyError(label)"))
        expect(page.locator("#rule-error")).to_contain_text("<img src=x onerror=alert(1)>")
        expect(page.locator("#source .failing")).to_contain_text("raise KeyError")
        path.write_text(f"{RULE}while True: pass\n")
        expect(page.locator("#source")).to_contain_text("while True")
        path.write_text(RULE.replace("b + 1", "min(b, 1) + 1"))
        expect(law).to_contain_text("b % 2")
        page.get_by_label("Misère").check()
        expect(page.locator("h1")).to_contain_text("misère")
        assert page.locator("img").count() == 0


def test_a_hanging_rule_is_stopped_at_the_limit_and_the_page_lives(page, tmp_path):
    (tmp_path / "rule.py").write_text(f"{RULE}while True: pass\n")
    with exploring(tmp_path / "rule.py", "--seconds", 1) as server:
        page.goto(server.address)
        expect(page.locator("#rule-error")).to_contain_text("time limit")
        page.get_by_role("link", name="Catalogue").click()
        expect(page.locator("#families")).to_contain_text("kayles")
        assert page.goto(server.address.partition("?")[0]).status == 403
        expect(page.locator("body")).to_contain_text("with its token")
