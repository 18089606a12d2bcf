"""Matches, and moving about the page with keys, fingers and tabs."""

import re

import pytest
from browsing import click, enter, press
from playwright.sync_api import expect

TAKES = "def rule(n):\n    yield from (n - take for take in {} if take <= n)\n"


def test_saving_the_rule_keeps_the_moves_or_starts_a_new_match(page, open_rule):
    path, history = open_rule(TAKES.format((1, 2)), 9), page.locator("#history li")
    expect(page.locator("#turn")).to_have_text("Your move from 9")
    page.get_by_label("Sprague replies").uncheck()
    expect(page.locator("#turn")).to_have_text("Player 1 moves from 9")
    click(page, "take 2 from heap")
    expect(history).to_have_text(["Player 1: take 2 from the heap of 9"])
    path.write_text(TAKES.format((2, 7, 1)))
    expect(page.locator("#moves")).to_contain_text("take 7")
    expect(history).to_have_text(["Player 1: take 2 from the heap of 9"])
    path.write_text(TAKES.format((1, 9)))
    expect(page.locator("#advice")).to_contain_text("this is a new match")
    expect(page.locator("#turn")).to_have_text("Player 1 moves from 9")


def test_the_history_keeps_its_players_and_a_lost_win_is_reviewed(page, catalogue):
    page.goto(f"{catalogue}#game=nim&from=3+5&replies=0")
    for name, after in (("take 2 from pile 2", "3 3"), ("take 2 from pile 1", "1 3")):
        click(page, name)
        expect(page.locator("#turn")).to_contain_text(f"from {after}")
    page.get_by_label("Sprague replies").check()
    expect(page.locator("#turn")).to_have_text("Your move from 1 3")
    click(page, "take 3 from pile 2")
    movers = [re.compile(f"^{name}: ") for name in ("Player 1", "Player 2", "You", "Sprague")]
    expect(page.locator("#history li")).to_have_text(movers)
    expect(page.locator("#review")).to_have_text(
        'You lost a won game at your move 1: from 1 3 you played "take 3 from pile 2", '
        'where "take 2 from pile 2" wins.'
    )


@pytest.mark.parametrize(
    ("game", "place", "reason"),
    [
        ("array:12&from=3", "6, black", "No move starts at place 6 (black)."),
        ("cram&from=..%23/...", "row 1, column 3, covered", "includes row 1, column 3 (covered)."),
        ("chomp&from=2x3", "row 1, column 1, poisoned", "includes row 1, column 1 (poisoned)."),
        ("subtraction:1,3&from=5", "take 2 from heap", "No move takes 2 from the heap."),
    ],
)
def test_a_click_that_is_no_move_gets_the_reason(page, catalogue, game, place, reason):
    page.goto(f"{catalogue}#game={game}")
    click(page, place)
    expect(page.locator("#advice")).to_contain_text(reason)


def test_cells_keep_their_colours_in_the_dark_and_down_goes_down(page, catalogue):
    page.goto(f"{catalogue}#game=array:12&from=3&theme=dark")
    for name, colour in (("3, white", "rgb(255, 255, 255)"), ("4, black", "rgb(0, 0, 0)")):
        expect(page.get_by_label(name, exact=True)).to_have_css("background-color", colour)
    page.goto(f"{catalogue}#game=cram&from=3x3&replies=0")
    page.get_by_label("row 1, column 2, free").focus()
    press(page, "ArrowDown", "Enter", "ArrowDown", "Enter")
    expect(page.locator("#history")).to_contain_text("rows 2 and 3 of column 2")


def test_the_table_comes_back_from_far_views(page, catalogue):
    canvas, readout = page.locator("#canvas"), page.locator("#readout")
    for view, shape in (("x=8000", r"^\d{4,},"), ("y=3000", r",\d{4}$")):
        page.goto(f"{catalogue}#game=wythoff&{view}")
        expect(canvas).to_have_attribute("data-shape", re.compile(shape))
    page.goto(f"{catalogue}#game=wythoff&x=8000&y=3000")
    expect(page.locator("#table-status")).to_contain_text("The table ends here")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#table-status")).to_be_empty()
    canvas.focus()
    press(page, "ArrowRight")
    expect(readout).to_contain_text("a = 1, b = 0: value 1")


def test_the_view_and_the_cursor_follow_the_selection(page, catalogue):
    page.goto(f"{catalogue}#game=wythoff")
    enter(page, "Go to", "323 523")
    expect(page.locator("#selection")).to_contain_text("323 523: The player to move loses")
    press(page, *["+"] * 4, "ArrowRight")
    expect(page.locator("#readout")).to_contain_text("a = 324, b = 523")
    page.wait_for_url(re.compile(r"(?=.*x=3[12]\d)(?=.*y=5[12]\d)(?=.*zoom=96)"))
    enter(page, "Go to", "10^30 10^30")
    expect(page.locator("#selection")).to_contain_text(f"take {10**30} from both piles")


def test_a_second_tab_leaves_the_first_its_lines(page, catalogue):
    page.goto(f"{catalogue}#game=wythoff")
    expect(page.locator("#legend")).to_contain_text("the law's lines")
    other = page.context.new_page()
    other.goto(f"{catalogue}#game=kayles")
    expect(other.locator("#found")).to_contain_text("Proved")
    with page.expect_response(lambda r: "/lines" in r.url and "stale" not in r.json()) as response:
        page.goto(f"{catalogue}#game=wythoff&x=300")
    assert response.value.json()["lines"]


def test_fingers_select_pan_pinch_and_move(page, catalogue):
    page.goto(f"{catalogue}#game=wythoff&from=2+2")
    canvas, screen = page.locator("#canvas[data-shape*=',']"), page.context.new_cdp_session(page)
    for pile in (1, 2):
        page.get_by_label(f"take 2 from pile {pile}").tap()
    expect(page.locator("#turn")).to_have_text("You made the last move, and won.")
    canvas.tap(position={"x": 200, "y": 200})
    expect(page.locator("#selection")).to_contain_text("The player to move")

    page.evaluate("scrollTo(0, 0)")

    def gesture(*steps):
        for kind, xs in zip(["touchStart", "touchMove", "touchEnd"], [*steps, []], strict=True):
            points = [{"x": x, "y": 300, "id": finger} for finger, x in enumerate(xs)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    gesture([700], [200])
    page.wait_for_url(re.compile(r"x=1\d"))
    gesture([300, 400], [300, 500])
    page.wait_for_url(re.compile(r"zoom=5\d"))
