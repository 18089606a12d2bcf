"""The moves from one position, and the one that a player's text means."""

import contextlib
import itertools
import re
import time
from collections import Counter
from collections.abc import Iterator

from sprague.core.answers import Move
from sprague.core.digits import brief
from sprague.core.errors import InputError, SpragueError
from sprague.core.game import Game
from sprague.core.numbers import parse_number, quoted, to_ascii
from sprague.core.play import Step, steps
from sprague.core.positions import Position, Sum, as_piles, is_piles, parts_of
from sprague.core.white_cells import flip
from sprague.games.array_game import ArrayBoard
from sprague.playing.legality import is_option
from sprague.show.solutions import move_text, position_text

_MOST_LISTED = 5000
_SECONDS_OF_LISTING = 0.3
# What a move's words may do without.
_OPTIONAL = (r"^in part \d+, ", r"the heap of \d+", r"\(x = .*\)$", r", and [\d,]+ more falls?$")
_TAKE = re.compile(r"(?:in part (\d+),? )?take (\S+)(?: from (.+))?")
_FLIP = re.compile(r"(?:in part (\d+),? )?.*?\bx ?= ?([^\s,]+),? ?k ?= ?([^\s)]+)\)?")


class Menu:
    """`moves` are the first, and all of them if `is_whole`."""

    def __init__(self, game: Game, position: Position) -> None:
        self._game, self._position, self._parts = game, position, parts_of(position)
        self.moves: list[Move] = []
        self.is_whole = False
        deadline = time.monotonic() + _SECONDS_OF_LISTING
        for step in steps(game._ruleset, position):
            if len(self.moves) == _MOST_LISTED or (self.moves and time.monotonic() > deadline):
                break
            self.moves.append(game._move(position, step))
        else:
            self.is_whole = True

    def meant_by(self, text: str) -> Move:
        """A number from the list, the position after the move, or the move's words."""
        text = " ".join(to_ascii(text).split())
        if numbered := re.fullmatch(r"# ?([0-9]{1,9})", text):
            if not 1 <= int(numbered[1]) <= len(self.moves):
                raise InputError(f"the listed moves are #1 to #{len(self.moves)}")
            return self.moves[int(numbered[1]) - 1]
        has_words = re.search(r"[^\W\d_]{2}|x ?=", text)
        try:
            target = self._game.parse(text)
        except SpragueError as error:
            if not has_words:
                raise InputError(str(error)) from None
            move = self._worded(text) or self._constructed(text.lower())
            if move is None:
                raise InputError(f"{quoted(text)} is no move from here") from None
            return move
        move = self._reaching(target) or (has_words and self._worded(text))
        if not move:
            raise InputError(self._why_not(target))
        return move

    def smallest(self) -> Iterator[Move]:
        """Those that take one token, however far down the list they are."""
        for index, part in enumerate(self._parts):
            for pile, count in enumerate(as_piles(part) or ()):
                with contextlib.suppress(SpragueError):
                    if count and (move := self._checked((index, _taken(part, 1, [pile])))):
                        yield move

    def _reaching(self, target: Position) -> Move | None:
        """The order of a sum's parts does not count, nor do empty heaps."""
        wanted = _live(target)
        if self.is_whole:
            alike = [move for move in self.moves if _live(move.to) == wanted]
            return min(alike, key=lambda move: move.to != target, default=None)
        for index in range(len(self._parts)):
            others = _live(Sum(*self._parts[:index], *self._parts[index + 1 :]))
            left = list((wanted - others).elements()) or [0]
            option = Sum(*left) if len(left) > 1 else left[0]
            if others <= wanted and (move := self._checked((index, option))):
                return move
        return None

    def _checked(self, step: Step) -> Move | None:
        index, option = step
        is_legal = is_option(self._game, self._parts[index], option)
        return self._game._move(self._position, step) if is_legal else None

    def _worded(self, text: str) -> Move | None:
        """Words may be left out, but no number that tells one move from another."""
        typed = _tokens(text)
        found = [move for move in self.moves if _tokens(str(move)) == typed]
        if not found and len(typed) > 1 and self.is_whole:
            found = [move for move in self.moves if _abridges(typed, str(move))]
        distinct = list({frozenset(_live(move.to).items()): move for move in found[::-1]}.values())
        if len(distinct) > 1:
            choices = (
                f"\n  #{self.moves.index(move) + 1}  {move_text(self._game, move, in_full=False)}"
                for move in distinct[::-1][:8]
            )
            raise InputError(f"that could be several moves:{''.join(choices)}")
        return next(iter(distinct), None)

    def _constructed(self, text: str) -> Move | None:
        if isinstance(board := self._game._ruleset, ArrayBoard) and (
            found := _FLIP.fullmatch(text)
        ):
            index, x, k = self._index(found[1]), parse_number(found[2]), parse_number(found[3])
            if x not in self._parts[index]:
                raise InputError(f"cell {brief(x)} is not white")
            if not 1 <= k <= board.length // x:
                raise InputError(f"for x = {x}, k is from 1 to {board.length // x}")
            return self._game._move(self._position, (index, flip(self._parts[index], x, k)))
        if not (found := _TAKE.fullmatch(text)) or not all(map(as_piles, self._parts)):
            return None
        index, piles = self._place(found[1], found[3] or "")
        part, amount = self._parts[index], parse_number(found[2])
        most = min((part if is_piles(part) else (part,))[pile] for pile in piles)
        if not 0 < amount <= most:
            raise InputError(f"{brief(amount)} cannot be taken from {brief(most)}")
        if move := self._checked((index, _taken(part, amount, piles))):
            return move
        raise InputError(f"the rules do not let you take {brief(amount)} there")

    def _index(self, number: str | None) -> int:
        if number is None and len(self._parts) > 1:
            raise InputError("say which part, as in: in part 1, ...")
        if not 1 <= int(number or 1) <= len(self._parts):
            raise InputError(f"there is no part {number}")
        return int(number or 1) - 1

    def _place(self, number: str | None, source: str) -> tuple[int, list[int]]:
        """The part and its piles that "take ... from `source`" means."""
        counted = re.fullmatch(r"(pile|part|heap) ([0-9]{1,9})", source)
        if all(type(part) is int for part in self._parts):
            if sized := re.fullmatch(r"(?:the heap of )?([0-9]\S*)", source):
                if (heap := parse_number(sized[1])) not in self._parts:
                    raise InputError(f"there is no heap of {brief(heap)}")
                return self._index(number) if number else self._parts.index(heap), [0]
            if counted or not source:
                return self._index(counted[2] if counted else number), [0]
        index = self._index(number)
        count = len(as_piles(self._parts[index]) or ())
        if re.fullmatch(r"(both|all|each|every)( piles?)?", source):
            return index, list(range(count))
        if not counted or not 1 <= int(counted[2]) <= count:
            raise InputError(f"say from which of the {count} piles, as in: take 1 from pile 1")
        return index, [int(counted[2]) - 1]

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


def _taken(part: Position, amount: int, piles: list[int]) -> Position:
    if type(part) is int:
        return part - amount
    return tuple(pile - amount * (index in piles) for index, pile in enumerate(part))


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\W\d]\w*|\d+", text.lower())


def _abridges(typed: list[str], words: str) -> bool:
    numbers = [token for token in typed if token.isdigit()]
    for dropped in itertools.product((False, True), repeat=len(_OPTIONAL)):
        pattern = "|".join(itertools.compress(_OPTIONAL, dropped))
        tokens = _tokens(re.sub(pattern, "", words))
        rest = iter(tokens)
        if numbers == [t for t in tokens if t.isdigit()] and all(t in rest for t in typed):
            return True
    return False
