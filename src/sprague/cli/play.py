"""sprague play"""

import io
import sys
from typing import TYPE_CHECKING, Any, TextIO

import click

from sprague.cli.options import NUMBER_ARGUMENTS, json_option, print_json, with_game, within_limits
from sprague.cli.positions import read_position
from sprague.core.game import Game
from sprague.core.limits import current_limits, limits, without_deadline
from sprague.show.solutions import move_json, position_json

if TYPE_CHECKING:
    from sprague.playing.match import Match


@click.command(context_settings=NUMBER_ARGUMENTS)
@within_limits
@with_game
@click.argument("words", metavar="POSITION", nargs=-1, required=True)
@click.option("--second", is_flag=True, help="Let Sprague move first.")
@json_option
def play(game: Game, words: tuple[str, ...], second: bool, as_json: bool, out: TextIO) -> None:
    """Play a position against perfect play.

    At the prompt, type a move in words or the position after it, or one of hint, why, undo, moves,
    help and quit. --seconds counts for each move.

    \b
      sprague play nim 3 4 5
      sprague play cram 3x4 --second
    """
    from sprague.playing.dialogue import Dialogue
    from sprague.playing.match import Match

    game, position = read_position(game, words)
    game.outcome(position)  # A game that cannot be played perfectly is refused at once.
    match = Match(game, position, person_starts=not second)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    seconds = current_limits().seconds
    with without_deadline():
        talk = sys.stderr if as_json else out
        Dialogue(match, sys.stdin or io.StringIO(), talk, lambda: limits(seconds=seconds)).run()
    if as_json:
        print_json(_record(match), out)


def _record(match: "Match") -> dict[str, Any]:
    players = {True: "you", False: "sprague", None: None}
    lost = (number for number, turn in match.mistakes() if turn.before == "N")
    return {
        "game": match.game.name,
        "position": position_json(match.start),
        "moves": [
            {"player": players[turn.by_person], **move_json(turn.move, in_full=False)}
            for turn in match.turns
        ],
        "winner": players[match.person_won],
        "lost_at": next(lost, None),
    }
