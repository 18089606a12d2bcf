"""The options by which a command answers from a law."""

from typing import TYPE_CHECKING

import click

from sprague.cli.options import ANY_PATH, Command
from sprague.core.errors import LimitError
from sprague.core.game import Game

if TYPE_CHECKING:
    from sprague.laws.law import Law


def law_options(command: Command) -> Command:
    """Adds `guess` and `law_path`."""
    guess = click.option("--guess", is_flag=True, help="Accept a conjectured law.")
    law = click.option(
        "--law", "law_path", metavar="FILE", type=ANY_PATH, help="Use a law from discover --save."
    )
    return guess(law(command))


def chosen_law(game: Game, piles: int, path: str | None, *, guess: bool) -> "Law":
    """The saved law if there is a path, else a discovered one."""
    from sprague.laws.discovery import discover
    from sprague.laws.saved import load_law

    law = discover(game, piles=piles) if path is None else load_law(path, game)
    if law is None:
        raise LimitError(f"no law of {game.name} was found; `sprague discover` says what was tried")
    if law.proof is None and not guess:
        raise LimitError(f"the law is only a conjecture ({law.reason}); --guess accepts that")
    return law
