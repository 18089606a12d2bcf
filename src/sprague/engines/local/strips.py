"""A row on which the same moves can be made at every place, as a sum of pieces.

A row is a string with a letter for each symbol. A *piece* is a stretch that no move reaches out
of, between the `reach` cells on each side that its moves may read. Those can no longer matter in
any other way than they do now, so the piece takes them as fixed.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sprague.core.positions import Position, Sum
from sprague.engines.local.influence import Change, Pieces, live_changes

# The cells beyond the ends of the row hold this symbol, which is bit 0.
OUTSIDE = "@"
_ANYTHING = -1
_ANY_INSIDE = ~1
_LONGEST_REACH = 8
_MOST_STRETCHES = 10**5


def letter_of(symbol: int) -> str:
    return chr(ord(OUTSIDE) + symbol.bit_length() - 1)


def _bit(letter: str) -> int:
    return 1 << ord(letter) - ord(OUTSIDE)


def _shifted(change: Change, by: int) -> Change:
    return Change(*(tuple((cell + by, mask) for cell, mask in side) for side in change))


def patterns_of(changes: Iterable[Change], length: int) -> list[Change] | None:
    """Return the moves with their first written cell as 0. None if they differ along the row.

    A move that is made only at an end, or only away from it, needs cells to be inside or outside.
    """
    places: dict[Change, set[int]] = {}
    for change in changes:
        if not change.writes:
            return None
        first = min(cell for cell, _ in change.writes)
        places.setdefault(_shifted(change, -first), set()).add(first)
    margin, patterns = min(length // 4, _LONGEST_REACH), []
    for pattern, at in places.items():
        low = high = length // 2
        if low in at:
            while low - 1 in at:
                low -= 1
            while high + 1 in at:
                high += 1
            if low > margin or high < length - 1 - margin:
                return None
            patterns.append(_inside(pattern, -low, length - 1 - high))
            at = at.difference(range(low, high + 1))
        for place in at:
            if margin < place < length - 1 - margin:
                return None
            end = -place if place <= margin else length - 1 - place
            bounded = _inside(pattern, end, end)
            beyond = (end - 1 if place <= margin else end + 1, 1)
            patterns.append(bounded._replace(needs=(*bounded.needs, beyond)))
    is_short = all(max(p.cells) - min(p.cells) <= _LONGEST_REACH for p in patterns)
    return patterns if patterns and is_short else None


def _inside(pattern: Change, *cells: int) -> Change:
    """Return the move, which also needs these cells and its own to be in the row."""
    span, needs = [*cells, *pattern.cells], dict(pattern.needs)
    every = range(min(span), max(span) + 1)
    return pattern._replace(needs=tuple((cell, needs.get(cell, _ANY_INSIDE)) for cell in every))


class Edit(NamedTuple):
    """The letters that a move puts into the text, from the index `start` on."""

    start: int
    letters: str

    def applied(self, text: str) -> str:
        return text[: self.start] + self.letters + text[self.start + len(self.letters) :]


class _Effect(NamedTuple):
    """The pieces that a move leaves of a stretch, without the borders at the stretch's ends."""

    first: str
    middle: list[str]
    last: str | None


class Strips(Pieces):
    """A position is the text of a piece."""

    def __init__(self, patterns: Sequence[Change]) -> None:
        self._patterns = patterns
        self.reach = max(1, *(max(pattern.cells) - min(pattern.cells) for pattern in patterns))
        # Whether a move can cross between two cells is judged from so many on each side.
        self.sight = 2 * self.reach
        self._edits: dict[str, list[str]] = {}
        self._effects: dict[tuple[str, int], list[_Effect]] = {}
        self._cuts: dict[tuple[str, str], bool] = {}
        self._borders: dict[tuple[str, bool], str] = {}
        self._like_borders: dict[tuple[frozenset[Change], bool], str] = {}
        for is_left in (False, True):
            self._border(OUTSIDE * self.reach, is_left)

    def options(self, part: Position) -> Iterator[Position]:
        """What a move leaves is found once for each stretch of letters around it."""
        reach, known, margin = self.reach, self._effects, 2 * self.sight + self.reach
        for start in range(reach, len(part) - reach):
            low = start - margin if start > margin else 0
            stretch = part[low : start + reach + 1 + margin]
            if (effects := known.get((stretch, start - low))) is None:
                effects = self._effects_in(stretch, start - low)
            for first, middle, last in effects:
                before, after = part[: low + reach], part[low + len(stretch) - reach :]
                if last is None:
                    yield before + first + after
                else:
                    yield Sum(before + first, *middle, last + after)

    def _effects_in(self, stretch: str, start: int) -> list[_Effect]:
        if len(self._effects) > _MOST_STRETCHES:
            self._effects.clear()
        effects = []
        for edit in self.edits(stretch, [start]):
            pieces = [piece for _, piece in self.pieces_after(stretch, edit)]
            pieces[0] = pieces[0][self.reach :]
            pieces[-1] = pieces[-1][: -self.reach]
            middle = [piece for piece in pieces[1:-1] if any(self.edits(piece))]
            effects.append(_Effect(pieces[0], middle, pieces[-1] if len(pieces) > 1 else None))
        self._effects[stretch, start] = effects
        return effects

    def edits(self, text: str, starts: Iterable[int] | None = None) -> Iterator[Edit]:
        reach, end = self.reach, len(text) - self.reach
        for start in range(reach, end) if starts is None else starts:
            window = text[start - reach : start + reach + 1]
            if window not in self._edits:
                self._edits[window] = self._edits_in(window)
            for letters in self._edits[window]:
                if start + len(letters) <= end:
                    yield Edit(start, letters)

    def _edits_in(self, window: str) -> list[str]:
        found, reach = [], self.reach
        for needs, writes in self._patterns:
            if all(_bit(window[reach + cell]) & mask for cell, mask in needs):
                written = {cell: letter_of(symbol) for cell, symbol in writes}
                cells = range(max(written) + 1)
                found.append("".join(written.get(cell, window[reach + cell]) for cell in cells))
        return list(dict.fromkeys(found))

    def pieces_after(self, text: str, edit: Edit) -> list[tuple[int, str]]:
        low, high = edit.start - self.sight + 1, edit.start + len(edit.letters) + self.sight
        return self.pieces(edit.applied(text), low, high)

    def pieces(self, text: str, low: int, high: int) -> list[tuple[int, str]]:
        """Return each piece with its index in the text. Cuts are sought from `low` up to `high`."""
        reach, sight, known = self.reach, self.sight, self._cuts
        cuts = [reach]
        for at in range(max(low, reach + 1), min(high, len(text) - reach)):
            sides = text[max(at - sight, 0) : at], text[at : at + sight]
            if sides not in known:
                known[sides] = self._is_cut(*sides)
            if known[sides]:
                cuts.append(at)
        found = []
        for start, stop in zip(cuts, [*cuts[1:], len(text) - reach], strict=True):
            left = self._border(text[start - reach : start], True)
            right = self._border(text[stop : stop + reach], False)
            found.append((start - reach, left + text[start:stop] + right))
        return found

    def _is_cut(self, left: str, right: str) -> bool:
        """Whether no move will ever tie the two sides together, whatever lies beyond them."""
        far = self.sight + 2 * self.reach
        possible = dict.fromkeys(range(-far, far + 1), _ANYTHING)
        possible |= {cell: _bit(letter) for cell, letter in enumerate(left + right, -len(left))}
        places = range(-far + self.reach, far - self.reach + 1)
        changes = (_shifted(pattern, place) for place in places for pattern in self._patterns)
        spans = (change.cells or [0] for change in live_changes(changes, possible))
        return not any(min(cells) < 0 <= max(cells) for cells in spans)

    def _border(self, letters: str, is_left: bool) -> str:
        """Return the first letters that were seen to allow the same moves beside them."""
        if (letters, is_left) not in self._borders:
            first = -self.reach if is_left else 0
            held = {cell: _bit(letter) for cell, letter in enumerate(letters, first)}
            allowed = set()
            for place in range(-self.reach, self.reach):
                for needs, writes in (_shifted(pattern, place) for pattern in self._patterns):
                    here = [held[cell] & mask for cell, mask in needs if cell in held]
                    if here and all(here) and all((cell >= 0) == is_left for cell, _ in writes):
                        allowed.add(Change(tuple(n for n in needs if n[0] not in held), writes))
            like = self._like_borders.setdefault((frozenset(allowed), is_left), letters)
            self._borders[letters, is_left] = like
        return self._borders[letters, is_left]
