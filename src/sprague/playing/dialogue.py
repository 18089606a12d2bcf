"""What is said and asked while a person plays."""

import contextlib
import re
import sys
import textwrap
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TextIO

from sprague.core.answers import Move, Outcome
from sprague.core.errors import InputError, LimitError, suggestion
from sprague.core.game import ruleset_of
from sprague.playing.match import Match
from sprague.playing.review import NO_MISTAKE, mistake_text
from sprague.show.drawing import drawing
from sprague.show.solutions import move_text, position_text
from sprague.show.terminal import Screen

_COMMANDS = {
    "hint": "the best move",
    "why": "who wins, and why",
    "undo": "take your last move back",
    "moves": "list the moves; `moves 40` lists more",
    "help": "this text",
    "quit": "stop",
}
_SYNONYMS = {"?": "help", "q": "quit", "exit": "quit", "resign": "quit"}
_STANDINGS = {
    Outcome.N: "You can win.",
    Outcome.P: "You lose against perfect play.",
    Outcome.D: "It is a draw against perfect play.",
}
_MOVES_SHOWN = 20
_PROMPT = "Your move> "


class Dialogue:
    """`thinking` gives the context for each piece of work, such as a time limit."""

    def __init__(
        self,
        match: Match,
        typed: TextIO,
        out: TextIO,
        thinking: Callable[[], AbstractContextManager[object]],
    ) -> None:
        self._match, self._game, self._typed, self._out = match, match.game, typed, out
        self._thinking = thinking
        self._columns = Screen.of(out).columns or 100
        self._wrapper = textwrap.TextWrapper(
            self._columns, break_long_words=False, break_on_hyphens=False
        )

    def run(self) -> None:
        match = self._match
        rule = "wins" if self._game.misere else "loses"
        self._say(f"{self._game.name}: who cannot move {rule}. Commands: {', '.join(_COMMANDS)}.")
        if match.menu.moves:
            self._say(self._how_to_move())
        self._draw()
        while match.person_won is None:
            if not match.person_moves:
                with self._thinking():
                    match.play(move := match.reply())
                self._say(f"Sprague: {move}")
                self._draw()
            elif not self._ask():
                break
        if match.person_won is not None:
            stuck = "You have" if match.person_moves else "Sprague has"
            self._say(f"{stuck} no move. {'You win!' if match.person_won else 'Sprague wins.'}")
        self._review()
        if match.person_won is False and match.turns and not match.mistakes():
            self._say(NO_MISTAKE)

    def _say(self, text: str) -> None:
        for line in text.split("\n"):
            print(self._wrapper.fill(line), file=self._out)

    def _draw(self) -> None:
        position = self._match.position
        lines = drawing(ruleset_of(self._game), position, self._columns - 2)
        print("", *(f"  {line}" for line in lines), sep="\n", file=self._out)
        self._say(f"Position: {position_text(self._game, position, False)}")

    def _how_to_move(self) -> str:
        example = self._match.menu.moves[0]
        after = position_text(self._game, example.to, False)
        return (
            f'Type a move ("{example}"), the position after it ("{after}"), or its number in '
            "`moves` (#1)."
        )

    def _ask(self) -> bool:
        """False once the person stops."""
        line = self._line()
        text = line.strip("\ufeff \t\r\n")
        command = _SYNONYMS.get(text.lower(), text.lower())
        if not line or command == "quit":
            return False
        try:
            with self._thinking():
                self._obey(command, text)
        except (InputError, LimitError) as error:
            hint = suggestion(text, _COMMANDS) or " `moves` lists the moves."
            hint *= command not in _COMMANDS
            self._say(f"Not played: {error}" + f".{hint}" * ("\n" not in str(error)))
        return True

    def _line(self) -> str:
        """Empty at the end of the input."""
        if (
            self._typed.isatty()
            and self._out.isatty()
            and sys.__stdout__
            and sys.__stdout__.isatty()
        ):
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 (gives input() editing and a history)
            with contextlib.suppress(EOFError), contextlib.redirect_stdout(sys.__stdout__):
                self._out.write("")  # clears a line of progress
                return input(_PROMPT) + "\n"
            print(file=self._out)
            return ""
        print(_PROMPT, end="", file=self._out, flush=True)
        line = self._typed.readline()
        if not line or not self._typed.isatty():
            print(line.strip(), file=self._out)
        return line

    def _obey(self, command: str, text: str) -> None:
        match = self._match
        if command == "help":
            self._say(self._how_to_move())
            self._say("\n".join(f"  {name:6} {effect}" for name, effect in _COMMANDS.items()))
        elif command == "hint":
            best = match.best_move(match.position)
            self._say(
                f"Hint: {self._text(best)}" if best else "Every move loses against perfect play."
            )
        elif command == "why":
            solution = self._game.solve(match.position)
            self._say(f"{_STANDINGS[solution.outcome]} {solution.reason}")
            self._review()
        elif command == "undo":
            match.undo()
            self._draw()
        elif listing := re.fullmatch(r"moves(?: ([0-9]{1,9}))?", command):
            self._list(int(listing[1] or _MOVES_SHOWN))
        elif text:
            move = match.menu.meant_by(text)
            self._game.outcome(move.to)  # A move that cannot be answered is not played.
            match.play(move)
            self._say(f"You: {self._text(move)}")

    def _list(self, most: int) -> None:
        menu = self._match.menu
        for number, move in enumerate(menu.moves[:most], 1):
            self._say(f"  #{number:<3} {self._text(move)}")
        if not menu.is_whole:
            self._say("  and many more")
        elif len(menu.moves) > most:
            self._say(f"  and {len(menu.moves) - most:,} more")

    def _text(self, move: Move) -> str:
        return move_text(self._game, move, in_full=False)

    def _review(self) -> None:
        with self._thinking():
            mistakes = self._match.mistakes()
        for number, turn in mistakes:
            with self._thinking():
                self._say(mistake_text(self._match, turn, number))
