"""The state of one game between a person and perfect play."""

import contextlib
import functools
import itertools
from dataclasses import dataclass

from sprague.core.answers import Move, Outcome
from sprague.core.errors import InputError
from sprague.core.game import Game, move_of, ruleset_of
from sprague.core.play import steps
from sprague.core.positions import Position, as_piles, parts_of
from sprague.playing.menu import Menu

_MOST_COMPARED = 100


@dataclass(frozen=True)
class Turn:
    """Each outcome is for the player to move there, and is found when it is first asked for."""

    game: Game
    by_person: bool
    start: Position
    move: Move

    @functools.cached_property
    def before(self) -> Outcome:
        return self.game.outcome(self.start)

    @functools.cached_property
    def after(self) -> Outcome:
        return self.game.outcome(self.move.to)

    @property
    def is_mistake(self) -> bool:
        best = {Outcome.N: Outcome.P, Outcome.D: Outcome.D}.get(self.before)
        return best is not None and self.after is not best


class Match:
    def __init__(self, game: Game, start: Position, *, person_starts: bool) -> None:
        self.game, self.start = game, start
        self.turns: list[Turn] = []
        self._person_starts = person_starts
        self._arrive(start)

    def _arrive(self, position: Position) -> None:
        self.menu = Menu(self.game, position)
        self.position = position

    @property
    def person_moves(self) -> bool:
        return self._person_starts == (len(self.turns) % 2 == 0)

    @property
    def person_won(self) -> bool | None:
        """None until the game is over."""
        return None if self.menu.moves else self.person_moves == self.game.misere

    def play(self, move: Move) -> None:
        """If that passes a limit, nothing changes."""
        turn = Turn(self.game, self.person_moves, self.position, move)
        self._arrive(move.to)
        self.turns.append(turn)

    def undo(self) -> None:
        """Back to before the person's last move."""
        own = [index for index, turn in enumerate(self.turns) if turn.by_person]
        if not own:
            raise InputError("you have made no move yet")
        self._arrive(self.turns[own[-1]].start)
        del self.turns[own[-1] :]

    def mistakes(self) -> list[tuple[int, Turn]]:
        """The person's moves, counted from 1, that gave away a win or a draw."""
        own = (turn for turn in self.turns if turn.by_person)
        return [(number, turn) for number, turn in enumerate(own, 1) if turn.is_mistake]

    def best_move(self, position: Position) -> Move | None:
        """One that wins, or else one that keeps a draw."""
        game = self.game
        if game.outcome(position) is Outcome.D:
            moves = (move_of(game, position, step) for step in steps(ruleset_of(game), position))
            return next(move for move in moves if game.outcome(move.to) is Outcome.D)
        return next(game.winning_moves(position), None)

    def reply(self) -> Move:
        """Where every move loses, one that leaves much room for a mistake."""
        if best := self.best_move(self.position):
            return best
        moves = self.menu.moves[:: -(-len(self.menu.moves) // _MOST_COMPARED)]
        if not self.menu.is_whole:
            with contextlib.suppress(StopIteration):
                return next(self.menu.smallest())
            moves = self.menu.moves[:_MOST_COMPARED]
        return max(moves, key=self._room)

    def _room(self, move: Move) -> tuple[int, int]:
        options = sum(1 for _ in itertools.islice(self.game.options(move.to), _MOST_COMPARED))
        return options, sum(sum(as_piles(part) or ()) for part in parts_of(move.to))
