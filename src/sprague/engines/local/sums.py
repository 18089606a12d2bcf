"""The value of a board as the XOR of its parts' values, and the moves to a wanted value."""

import functools
import itertools
from abc import abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from sprague.core import allowances
from sprague.core.answers import Basis, Justification
from sprague.core.budgets import budgeted
from sprague.core.digits import decimal
from sprague.core.engine import Engine, Unsuited
from sprague.core.errors import CycleError
from sprague.core.limits import paced
from sprague.core.nim_sums import nim_sum
from sprague.core.positions import Position
from sprague.core.refusals import Refusals
from sprague.core.ruleset import Ruleset
from sprague.core.work import Budget
from sprague.engines.local.components import Components
from sprague.engines.local.influence import Change
from sprague.engines.local.pairing import is_paired, mirrors_of, move_to_a_pairing
from sprague.engines.local.strips import OUTSIDE, Strips, letter_of, patterns_of
from sprague.engines.search import PlainSearch
from sprague.rules.local.boards import Board, Line, Writes
from sprague.rules.local.extraction import Move

if TYPE_CHECKING:
    from sprague.engines.local.monotone import MonotoneBoard

# On a larger board the first move comes from the parts, and not from the rule's order.
_MOST_CELLS_IN_ORDER = 64
_LEAST_LENGTH_OF_A_STRIP = 12
# A smaller board is searched, and a move to a symmetric one comes first only on a larger board.
_LEAST_CELLS_MIRRORED, _MOST_CELLS_SEARCHED = 16, 30
_MIRRORS = "The board is symmetric, and the mirror image of any move is a legal reply to it."
_MENDS = "A move leaves a symmetric board, where the mirror image of any move is a legal reply."
_SPLITS = "A move reads and writes a few cells, so the board falls into parts that no move joins."


class BoardSum(Engine):
    """`cells` are those of the board that any move touches, in their order."""

    def __init__(self, ruleset: Ruleset, board: Board, cells: Sequence[Hashable]) -> None:
        super().__init__(ruleset)
        self._board, self._cells = board, cells
        self._bits = {symbol: 2 << at for at, symbol in enumerate(board.alphabet)}
        self._symbols = {bit: symbol for symbol, bit in self._bits.items()}
        self._latest: tuple[Position, list[Any]] = object(), []

    @abstractmethod
    def _split(self, position: Position) -> list[Any]: ...

    @abstractmethod
    def _value_of(self, piece: Any) -> int: ...

    @abstractmethod
    def _writes_worth(self, piece: Any, value: int) -> Iterator[Writes]:
        """Yield the moves that leave this value of a piece, as what they write on the board."""

    @abstractmethod
    def splits(self, position: Position) -> bool:
        """Whether its parts promise to be much less work than the whole."""

    def _pieces(self, position: Position) -> list[Any]:
        if self._latest[0] is not position:
            self._latest = position, self._split(position)
        return self._latest[1]

    def applies(self, part: Position, *, needs_value: bool) -> bool:
        return self._board.takes(part)

    def value(self, part: Position) -> int:
        try:
            return nim_sum(map(self._value_of, paced(self._pieces(part))))
        except CycleError:  # The rule's own search will name the positions.
            raise Unsuited from None

    def explain(self) -> str:
        return f"Local moves. {_SPLITS}"

    def justification(self, part: Position) -> Justification:
        total = f"The XOR of their values is {decimal(self.value(part))}."
        return Justification(Basis.COMPUTED, f"{_SPLITS} {total}")

    def options_worth(self, part: Position, value: int) -> Iterator[Position]:
        change, first = self.value(part) ^ value, None
        if change and self._size(part) > _MOST_CELLS_IN_ORDER:
            # A part whose value must fall is certain to have such a move.
            targets = [(piece, self._value_of(piece)) for piece in self._pieces(part)]
            targets.sort(key=lambda pair: pair[1] ^ change > pair[1])
            moves = (w for piece, old in targets for w in self._writes_worth(piece, old ^ change))
            if (writes := next(moves, None)) is None:
                return
            yield (first := self._board.after(part, writes))
        for option in super().options_worth(part, value) if change else ():
            if option == first:
                first = None
            else:
                yield option

    def _size(self, position: Position) -> int:
        return len(self._cells)


class ByComponents(BoardSum):
    def __init__(
        self, ruleset: Ruleset, board: Board, cells: Sequence[Hashable], changes: list[Change]
    ) -> None:
        super().__init__(ruleset, board, cells)
        self._changes, self._components = changes, Components()
        self._search = PlainSearch(self._components)
        self._mirrors = mirrors_of(cells) if len(cells) >= _LEAST_CELLS_MIRRORED else []
        self._latest_pairing: tuple[Position, Writes | None] = object(), None

    def _pairing(self, position: Position) -> Writes | None:
        """Return what must be written for the mirror strategy to win: nothing, or one move's."""
        if self._latest_pairing[0] != position:
            held, changes, found = self._held(position), self._changes, None
            if any(is_paired(changes, held, mirror) for mirror in self._mirrors):
                found = {}
            else:
                moves = (move_to_a_pairing(changes, held, mirror) for mirror in self._mirrors)
                if move := next(filter(None, moves), None):
                    found = {self._cells[at]: self._symbols[symbol] for at, symbol in move.writes}
            self._latest_pairing = position, found
        return self._latest_pairing[1]

    def loses(self, part: Position) -> bool:
        pairing = self._pairing(part)
        return self._is_worth(part, 0) if pairing is None else not pairing

    def has_value(self, part: Position, value: int) -> bool:
        return self._is_worth(part, value) if value else self.loses(part)

    def value(self, part: Position) -> int:
        return 0 if self._pairing(part) == {} else self._searched_value(part)

    def _is_worth(self, part: Position, value: int) -> bool:
        return self.value(part) == value

    def _searched_value(self, part: Position) -> int:
        return super().value(part)

    def _searched_options(self, part: Position, value: int) -> Iterator[Position]:
        return super().options_worth(part, value)

    def _searched_justification(self, part: Position) -> Justification:
        return super().justification(part)

    def cheap_value(self, part: Position) -> int | None:
        return None if self._pairing(part) else self.value(part)

    def justification(self, part: Position) -> Justification:
        if (pairing := self._pairing(part)) is None:
            return self._searched_justification(part)
        return Justification(Basis.PROVED, _MENDS if pairing else _MIRRORS)

    def options_worth(self, part: Position, value: int) -> Iterator[Position]:
        pairing = None if value or len(self._cells) <= _MOST_CELLS_SEARCHED else self._pairing(part)
        first = [self._board.after(part, pairing)] if pairing else []
        yield from first
        for option in self._searched_options(part, value):
            if option in first:
                first.clear()
            else:
                yield option

    def _held(self, position: Position) -> dict[int, int]:
        symbols = (self._board.symbol_at(position, cell) for cell in self._cells)
        return dict(enumerate(map(self._bits.__getitem__, symbols)))

    def _split(self, position: Position) -> list[Any]:
        pieces = self._components.split(self._changes, self._held(position))
        return [(*piece, position) for piece in pieces]

    @functools.cached_property
    def by_placements(self) -> "ByPlacements | None":
        """The native search of this board, if no move ever makes another possible."""
        from sprague.engines.local.monotone import monotone_board

        monotone = monotone_board(self._changes)
        return None if monotone is None else ByPlacements(self, monotone)

    def splits(self, position: Position) -> bool:
        if self._pairing(position) is not None:
            return True
        sizes = [len(cells) for _, cells, _ in self._pieces(position)]
        return sum(sizes) - max(sizes, default=0) >= _LEAST_LENGTH_OF_A_STRIP

    def _value_of(self, piece: Any) -> int:
        return self._search.value(piece[0])

    def _writes_worth(self, piece: Any, value: int) -> Iterator[Writes]:
        """A shape has only what matters of a move, so the board's own moves are tried."""
        _, cells, position = piece
        held, inside = self._held(position), set(cells)
        near = [change for change in self._changes if not inside.isdisjoint(change.cells)]
        possible = self._components.split(self._changes, held)
        for needs, writes in near:
            changed = [cell for cell, symbol in writes if held[cell] != symbol and cell in inside]
            if changed and all(held[cell] & mask for cell, mask in needs):
                after = self._components.split(self._changes, held | dict(writes))
                total = nim_sum(self._search.value(part.number) for part in [*possible, *after])
                if total == self._value_of(piece) ^ value:
                    yield {self._cells[cell]: self._symbols[symbol] for cell, symbol in writes}


class ByPlacements(ByComponents):
    """The same board, searched in C++. Unlike its base class, it tells like shapes apart."""

    def __init__(self, components: ByComponents, monotone: "MonotoneBoard") -> None:
        super().__init__(
            components.ruleset, components._board, components._cells, components._changes
        )
        self._monotone = monotone

    def cheap_value(self, part: Position) -> int | None:
        work = 2 * (allowances.EXTRA_VALUE + self._monotone.search.work)
        with Refusals(), budgeted(Budget(work, is_counted=True)):
            return self.value(part)
        return None

    def _is_worth(self, part: Position, value: int) -> bool:
        return self._monotone.search.has_value(self._monotone.cells_of(self._held(part)), value)

    def _searched_value(self, part: Position) -> int:
        return self._monotone.search.value(self._monotone.cells_of(self._held(part)))

    def _searched_options(self, part: Position, value: int) -> Iterator[Position]:
        return Engine.options_worth(self, part, value)

    def _searched_justification(self, part: Position) -> Justification:
        return Justification(Basis.COMPUTED, _SPLITS)


class ByStrips(BoardSum):
    """If it `stretches`, the board is a line that stands for all longer ones."""

    def __init__(
        self,
        ruleset: Ruleset,
        board: Board,
        cells: Sequence[Hashable],
        patterns: list[Change],
        stretches: bool,
    ) -> None:
        from sprague.engines.local.runs import Runs

        super().__init__(ruleset, board, cells)
        self._strips, self._stretches = Strips(patterns), stretches
        self._search = PlainSearch(self._strips)
        self._runs = Runs(self._strips, self._search.value)
        self._letters = {symbol: letter_of(bit) for symbol, bit in self._bits.items()}
        self._values: dict[str, int] = {}

    def applies(self, part: Position, *, needs_value: bool) -> bool:
        board = self._board
        if self._stretches and isinstance(board, Line):
            return board.takes_any_length(part) and len(part) >= board.length
        return board.takes(part)

    def _size(self, position: Position) -> int:
        return len(position if self._stretches else self._cells)

    def _split(self, position: Position) -> list[Any]:
        symbols = position
        if not self._stretches:
            symbols = (self._board.symbol_at(position, cell) for cell in self._cells)
        border = OUTSIDE * self._strips.reach
        text = border + "".join(map(self._letters.__getitem__, symbols)) + border
        return self._strips.pieces(text, 0, len(text))

    def splits(self, position: Position) -> bool:
        longest = max((piece for _, piece in self._pieces(position)), key=len)
        middle = range(len(longest) // 3, len(longest) * 2 // 3)[:_MOST_CELLS_IN_ORDER]
        if len(middle) <= self._strips.reach:
            return True
        edits = list(self._strips.edits(longest, middle))
        edits = edits or list(itertools.islice(self._strips.edits(longest), _MOST_CELLS_IN_ORDER))
        return all(len(self._strips.pieces_after(longest, edit)) > 1 for edit in edits)

    def _value_of(self, piece: Any) -> int:
        text = piece[1]
        if text not in self._values:
            value = self._runs.value(text)
            value = self._search.value(text) if value is None else value
            if len(text) > _MOST_CELLS_IN_ORDER:
                return value
            self._values[text] = value
        return self._values[text]

    def justification(self, part: Position) -> Justification:
        found = super().justification(part)
        if not (periods := sorted({period for _, period in self._runs.periods.values()})):
            return found
        remark = f"Long runs have a proved period, of {' or '.join(map(str, periods))}."
        return Justification(Basis.PROVED, f"{found.reason} {remark}")

    def _writes_worth(self, piece: Any, value: int) -> Iterator[Writes]:
        (offset, text), symbols = piece, {letter: s for s, letter in self._letters.items()}
        for edit in paced(self._strips.edits(text)):
            if nim_sum(map(self._value_of, self._strips.pieces_after(text, edit))) == value:
                places = enumerate(edit.letters, offset + edit.start - self._strips.reach)
                yield {at if self._stretches else self._cells[at]: symbols[x] for at, x in places}


def sum_on(ruleset: Ruleset, board: Board, moves: list[Move], stretches: bool) -> BoardSum | None:
    """Return the engine for these moves. A board that `stretches` must turn out to be a strip."""
    touched = {cell for move in moves for cell, _ in (*move.needs, *move.writes)}
    cells: Sequence[Any] = sorted(touched, key=None if _are_ordered(touched) else repr)
    if isinstance(board, Line):
        cells = range(board.length)
    number = {cell: at for at, cell in enumerate(cells)}
    bits = {symbol: 2 << at for at, symbol in enumerate(board.alphabet)}
    changes = [
        Change(
            tuple(sorted((number[cell], sum(map(bits.__getitem__, s))) for cell, s in needs)),
            tuple(
                sorted((number[c], bits[s]) for c, s in writes if (c, frozenset([s])) not in needs)
            ),
        )
        for needs, writes in moves
    ]
    is_long = len(cells) >= _LEAST_LENGTH_OF_A_STRIP
    if is_long and (patterns := patterns_of(changes, len(cells))):
        return ByStrips(ruleset, board, cells, patterns, stretches)
    return None if stretches else ByComponents(ruleset, board, cells, changes)


def _are_ordered(cells: set[Any]) -> bool:
    numbers = (n for cell in cells for n in (cell if type(cell) is tuple else [cell]))
    return len(set(map(type, cells))) == 1 and set(map(type, numbers)) == {int}
