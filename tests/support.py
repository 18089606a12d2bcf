"""What several test files share."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import sprague as sg
from sprague.core.game import Game
from sprague.core.normal_play import NormalPlay
from sprague.engines.misere_search import MisereSearch
from sprague.engines.search import PlainSearch

ROOT = Path(__file__).parent.parent
CASES = ROOT.parent / "shared" / "cases"
COMMAND = [sys.executable, "-m", "sprague"]

needs_cases = pytest.mark.skipif(not CASES.is_dir(), reason="the shared cases are absent")


def example(spec, **options):
    return sg.load(f"{ROOT / 'examples' / spec}", **options)


def plain(game):
    """The same moves on the plain search."""
    if game.misere:
        return Game(MisereSearch(game._ruleset))
    return Game(NormalPlay(PlainSearch(game._ruleset)))


def assert_agrees(game, oracle, position, *, in_order=True):
    """Outcome, value and winning moves match the oracle's, and each move is legal and wins."""
    assert game.outcome(position) == oracle.outcome(position)
    if not game.misere:
        assert game.grundy(position) == oracle.grundy(position)
    moves = [move.to for move in game.winning_moves(position)]
    assert not in_order or moves == [move.to for move in oracle.winning_moves(position)]
    assert game.count_winning_moves(position) == len(moves)
    winning = [option for option in oracle.options(position) if oracle.outcome(option) == "P"]
    assert Counter(moves) == Counter(winning)


def problems():
    listed = json.loads((CASES / "problems.json").read_text())
    return {p["id"]: p for p in (listed["problems"] if isinstance(listed, dict) else listed)}


def run_command(*arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )
