"""How long a game lasts."""

import weakref

from sprague.core.game import Game, play_of, require_game
from sprague.core.positions import Position, require_shallow
from sprague.core.questions import question
from sprague.engines.retrograde import Retrograde
from sprague.solving.loopy import LoopyPlay

_analyses: weakref.WeakKeyDictionary[Game, Retrograde] = weakref.WeakKeyDictionary()


@question
def remoteness(game: Game, position: Position) -> int | None:
    """The number of moves left if the winner hurries and the loser delays; None for a draw.

    It is even exactly when the mover loses, or under misère play when the mover wins. O(M), where
    for a sum M counts the moves of the whole sum. Source: Steinhaus (1925), Smith (1966).

    >>> import sprague as sg
    >>> sg.remoteness(sg.load("wythoff"), (3, 5))
    4
    """
    play = play_of(require_game(game))
    if not isinstance(play, Retrograde):
        if game not in _analyses:
            _analyses[game] = LoopyPlay(play.ruleset, misere=play.misere)
        play = _analyses[game]
    return play.remoteness(play.ruleset.read_whole(require_shallow(position)))
