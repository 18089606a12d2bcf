"""What a player is told of their mistakes."""

from sprague.core.answers import Outcome
from sprague.playing.match import Match, Turn
from sprague.show.solutions import position_text

NO_MISTAKE = "You made no mistake: the game was lost from the start."


def mistake_text(match: Match, turn: Turn, number: int, player: str = "You") -> str:
    """The turn is that player's move of this number."""
    best = match.best_move(turn.start)
    start, was_won = position_text(match.game, turn.start, False), turn.before is Outcome.N
    loss = "lost a won game" if was_won else "lost the draw"
    loss = "let a won game become a draw" if turn.after is Outcome.D else loss
    own, subject = ("your", "you") if player == "You" else ("their", "they")
    return (
        f'{player} {loss} at {own} move {number}: from {start} {subject} played "{turn.move}", '
        f'where "{best}" {"wins" if was_won else "draws"}.'
    )
