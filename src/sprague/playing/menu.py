"""The moves from one position, and the one that a player's text means."""

import contextlib
import itertools
import re
from collections import Counter
from collections.abc import Iterator

from sprague.core import allowances
from sprague.core.answers import Move, Wording, wording_of
from sprague.core.errors import InputError, SpragueError
from sprague.core.game import Game, move_of, ruleset_of
from sprague.core.play import Step, steps
from sprague.core.positions import Position, Sum, as_piles, parts_of
from sprague.core.work import Budget
from sprague.files.numbers import quoted, to_ascii
from sprague.playing.legality import is_option
from sprague.playing.phrases import steps_described
from sprague.show.solutions import move_text, position_text

_MOST_LISTED = 5000
_MOST_CHOICES = 8


class Menu:
    """`moves` are the first, and all of them if `is_whole`."""

    def __init__(self, game: Game, position: Position) -> None:
        self._game, self._position, self._parts = game, position, parts_of(position)
        self.moves: list[Move] = []
        self.steps: list[Step] = []
        self.is_whole = False
        budget = Budget(allowances.MENU)
        for step in steps(ruleset_of(game), position):
            if len(self.moves) == _MOST_LISTED or (self.moves and budget.is_spent()):
                break
            self.moves.append(move_of(game, position, step))
            self.steps.append(step)
        else:
            self.is_whole = True

    def meant_by(self, text: str) -> Move:
        """A number from the list, the position after the move, or the move's words."""
        text = " ".join(to_ascii(text).split())
        if numbered := re.fullmatch(r"# ?([0-9]{1,9})", text):
            if not 1 <= int(numbered[1]) <= len(self.moves):
                raise InputError(f"the listed moves are #1 to #{len(self.moves)}")
            return self.moves[int(numbered[1]) - 1]
        if re.fullmatch(r"[0-9 +]+", text):  # unlike 10^9+7, 3+3 is meant as two parts
            text = text.replace("+", " + ")
        if unquoted := next((m for m in self.moves if type(m.to) is str and m.to == text), None):
            return unquoted
        has_words = re.search(r"[^\W\d_]{2}|x ?=", text)
        try:
            target = self._game.parse(text)
        except SpragueError as error:
            if not has_words:
                raise InputError(str(error)) from None
            return self._worded(text) or self._described(text)
        move = self._reaching(target) or (has_words and self._worded(text))
        if not move:
            raise InputError(self._why_not(target))
        return move

    def numbered(self, number: int) -> Move:
        """The move of this number in the rule's order, from 1, whether or not it is listed."""
        later = itertools.islice(steps(ruleset_of(self._game), self._position), number - 1, None)
        if (step := next(later, None)) is None:
            raise InputError(f"there is no move #{number}")
        return move_of(self._game, self._position, step)

    def smallest(self) -> Iterator[Move]:
        """The moves that take one token, however far down the list they are."""
        ruleset = ruleset_of(self._game)
        for index, part in enumerate(self._parts):
            for place, pile in enumerate(ruleset.piles_to_take_from(part)):
                if pile < 1:
                    continue
                with contextlib.suppress(SpragueError):
                    if move := self._checked((index, ruleset.after_taking(part, [place], 1))):
                        yield move

    def _reaching(self, target: Position) -> Move | None:
        """The order of a sum's parts does not count, nor do empty heaps."""
        wanted = _live(target)
        if self.is_whole:
            alike = [move for move in self.moves if _live(move.to) == wanted]
            return min(alike, key=lambda move: move.to != target, default=None)
        for index, part in enumerate(self._parts):
            others = _live(Sum(*self._parts[:index], *self._parts[index + 1 :]))
            left = list((wanted - others).elements()) or [0] * (type(part) is int)
            option = left[0] if len(left) == 1 else Sum(*left)
            if others <= wanted and (move := self._checked((index, option))):
                return move
        return None

    def _checked(self, step: Step) -> Move | None:
        is_legal = is_option(self._game, self._parts[step[0]], step[1])
        return move_of(self._game, self._position, step) if is_legal else None

    def _worded(self, text: str) -> Move | None:
        """Words may be left out, but no number that tells one move from another."""
        typed, moves = _tokens(text), self.moves
        if not self.is_whole:  # the hint may lie beyond the list
            moves = [*moves, *itertools.islice(self._game.winning_moves(self._position), 1)]
        found = [move for move in moves if _tokens(str(move)) == typed]
        if not found and len(typed) > 1 and self.is_whole:
            listed = zip(self.moves, self.steps, strict=True)
            found = [move for move, step in listed if self._is_abridged(typed, move, step)]
        return self._only(found)

    def _is_abridged(self, typed: list[str], move: Move, step: Step) -> bool:
        """In a sum, the words for the part's own move will do too."""
        wordings = [wording_of(move)]
        if len(self._parts) > 1:
            wordings.append(ruleset_of(self._game).wording(self._parts[step[0]], step[1]))
        return any(_abridges(typed, text) for each in wordings for text in _shortened(each))

    def _described(self, text: str) -> Move:
        found = steps_described(ruleset_of(self._game), self._parts, text)
        if move := self._only(list(filter(None, map(self._checked, found)))):
            return move
        if found:
            raise InputError(f"the rules do not let you {text}")
        if self.is_whole:
            raise InputError(f"{quoted(text)} is no move from here")
        raise InputError(
            f"{quoted(text)} is not among the first moves; type the position after your move"
        )

    def _only(self, moves: list[Move]) -> Move | None:
        distinct: list[Move] = []
        for move in moves[: _MOST_CHOICES**2]:
            if all(_live(move.to) != _live(other.to) for other in distinct):
                distinct.append(move)
        if len(distinct) > 1:
            choices = map(self._choice, distinct[:_MOST_CHOICES])
            raise InputError("\n  ".join(["that could be several moves:", *choices]))
        return next(iter(distinct), None)

    def _choice(self, move: Move) -> str:
        number = f"#{self.moves.index(move) + 1}  " if self.is_whole and move in self.moves else ""
        return number + move_text(self._game, move, in_full=False)

    def _why_not(self, target: Position) -> str:
        here, there = (position_text(self._game, p, False) for p in (self._position, target))
        if _live(target) == _live(self._position):
            return f"{here} is the position now; type the one after your move"
        if (_live(self._position) - _live(target)).total() > 1:
            return f"a move changes one part of {here}; type the others too, as they are"
        before, after = as_piles(self._position), as_piles(target)
        if before and after and len(before) != len(after):
            return f"the position after your move has {len(before)} numbers, not {len(after)}"
        return f"no move leads from {here} to {there}"


def _live(position: Position) -> Counter[Position]:
    return Counter(part for part in parts_of(position) if part != 0)


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\W\d]\w*|(?<![\w-])-\d+|\d+", text.lower())


def _numbers(tokens: list[str]) -> list[str]:
    return [token for token in tokens if token.lstrip("-").isdigit()]


def _shortened(wording: Wording) -> list[str]:
    """The text with each choice of its optional pieces left out."""
    texts = [wording.text]
    for piece in wording.optional:
        texts += [text.replace(piece, "", 1) for text in texts]
    return texts


def _abridges(typed: list[str], words: str) -> bool:
    """The order is free if each number follows the same word as in the move."""
    tokens = _tokens(words)
    rest = iter(tokens)
    if _numbers(typed) == _numbers(tokens) and all(token in rest for token in typed):
        return True
    if len(typed) % 2 or typed[1::2] != _numbers(typed):
        return False
    labelled = [pair for pair in itertools.pairwise(tokens) if _numbers([pair[1]])]
    return sorted(labelled) == sorted(zip(typed[::2], typed[1::2], strict=True))
