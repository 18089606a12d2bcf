"""Cram: cover two neighbouring free cells with a domino.

The search asks "is the value k?" for rising k, as pruned_search.py does, and a bounded table keeps
the values that each part can still have. Parts are bitboards, reduced before they are looked up:

- A cell whose only neighbour is c can be covered only with c. It is dropped, and c may from then
  on be covered alone. Two opposite corners of a square that have no other neighbours do the same
  for the other two corners.
- A cell adds no move if all its neighbours may be covered alone, and is dropped.
- Equal parts cancel, and a part goes by the least of its mirror images.
- A part that a half turn maps to itself is worth 0, unless the middle of the turn lies in a free
  cell or between two: the second player mirrors each move.

There is no database of endgames. Exact values for all parts of up to 12, 16 or 20 cells save no
expansions, as the table soon holds the ones that matter.

Sources: Lemoine and Viennot, "Nimbers are inevitable" (2012); Beling and Rogalski, "On pruning
search trees of impartial games" (2020). A part whose box has over 64 cells is searched in Python,
as Arc Kayles.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator

from sprague._native import Cram as Kernel
from sprague.catalogue.boards.cram_parts import Cells, parts_of_board
from sprague.catalogue.boards.cram_rules import FREE, ROW_END, covered, dominoes
from sprague.core.answers import Basis, Justification
from sprague.core.engine import Engine
from sprague.core.limits import Pulse, current_limits, thread_count
from sprague.core.ruleset import Ruleset
from sprague.engines.graph_kayles import KaylesSearch

_NATIVE_CELLS = 64
_CHEAP_CELLS = 44


def _is_mirrored(board: str) -> bool:
    middle = board[(len(board) - 1) // 2]
    rows, columns = board.count(ROW_END) + 1, len(board.partition(ROW_END)[0])
    if rows % 2 == 0 and columns % 2:
        middle = board[(len(board) - 1) // 2 - (columns + 1) // 2]
    return board == board[::-1] and middle != FREE


def _mirroring_move(board: str) -> tuple[int, int] | None:
    """A domino that leaves a mirrored board: the image of one that lies there, or the middle."""
    stride, middle = len(board.partition(ROW_END)[0]) + 1, (len(board) - 1) / 2
    unmatched = (at for at, mark in enumerate(board) if mark == FREE != board[-1 - at])
    lone = [] if board == board[::-1] else list(itertools.islice(unmatched, 3))
    for gap in (1, stride):
        first, second = lone if len(lone) == 2 else (int(middle - gap / 2), int(middle + gap / 2))
        fits = second - first == gap and first >= 0 and second < len(board)
        is_free = fits and board[first] == board[second] == FREE
        if is_free and _is_mirrored(covered(board, first, second)):
            return first, second
    return None


class Cram(Engine):
    def __init__(self, ruleset: Ruleset, path_value: Callable[[int], int]) -> None:
        super().__init__(ruleset)
        self._path_value = path_value
        self._values: dict[Cells, int] = {}
        self._kernel: Kernel | None = None
        self._box = (0, 0)
        self._large: tuple[dict[tuple[int, int], int], KaylesSearch] | None = None

    def explain(self) -> str:
        return 'A pruned search on bitboards (C++), which asks "is the value k?" for rising k.'

    def loses(self, part: str) -> bool:
        return self.has_value(part, 0)

    def has_value(self, part: str, value: int) -> bool:
        if _is_mirrored(part):
            return value == 0
        if not value and _mirroring_move(part):
            return False
        lines, pieces = parts_of_board(part)
        if not pieces:
            return self._total(lines, ()) == value
        *others, largest = sorted(pieces, key=len)
        return self._is_worth(largest, value ^ self._total(lines, others))

    def value(self, part: str) -> int:
        return 0 if _is_mirrored(part) else self._total(*parts_of_board(part))

    def _total(self, lines: Iterable[int], pieces: Iterable[Cells]) -> int:
        total = 0
        for length in lines:
            total ^= self._path_value(length)
        for piece in pieces:
            total ^= self._value(piece)
        return total

    def cheap_value(self, part: str) -> int | None:
        is_dear = _mirroring_move(part) and part.count(FREE) > _CHEAP_CELLS and ROW_END in part
        return None if is_dear else self.value(part)

    def justification(self, part: str) -> Justification:
        if FREE in part and _is_mirrored(part):
            return Justification(Basis.PROVED, "The second player mirrors each move in the centre.")
        if _mirroring_move(part):
            first = "covers the centre" if part == part[::-1] else "makes the board symmetric"
            return Justification(Basis.PROVED, f"The mover {first}, and then mirrors each move.")
        return super().justification(part)

    def options_worth(self, part: str, value: int) -> Iterator[str]:
        """The mirroring move first, then by distance from the centre, where searches are short."""
        first = None if value else _mirroring_move(part)
        if first:
            yield covered(part, *first)
        stride = len(part.partition(ROW_END)[0]) + 1
        rows = (len(part) + 1) // stride

        def distance(domino: tuple[int, int]) -> int:
            row, column = divmod(domino[0], stride)
            other_row, other_column = divmod(domino[1], stride)
            return (row + other_row - rows + 1) ** 2 + (column + other_column - stride + 2) ** 2

        for domino in sorted(dominoes(part), key=distance):
            if domino != first and self.has_value(option := covered(part, *domino), value):
                yield option

    def count_options_worth(self, part: str, value: int) -> int:
        """A count needs no order, so a board that is too large is refused before any sorting."""
        return sum(self.has_value(covered(part, *domino), value) for domino in dominoes(part))

    def _value(self, piece: Cells) -> int:
        if piece not in self._values:
            self._values[piece] = next(k for k in itertools.count() if self._is_worth(piece, k))
        return self._values[piece]

    def _is_worth(self, piece: Cells, value: int) -> bool:
        if piece in self._values:
            return self._values[piece] == value
        height, width = (max(axis) + 1 for axis in zip(*piece, strict=True))
        if height * width > _NATIVE_CELLS:
            return self._is_worth_as_a_graph(piece, value)
        if self._kernel is None or height > self._box[0] or width > self._box[1]:
            self._kernel, self._box = Kernel(height, width), (height, width)
        cells = sum(1 << r * self._box[1] + c for r, c in piece)
        memory, pulse = current_limits().memory * 9 // 10, Pulse("the search")
        return self._kernel.has_value(cells, value, memory, thread_count(), lambda _: pulse())

    def _is_worth_as_a_graph(self, piece: Cells, value: int) -> bool:
        if self._large is None or not piece <= self._large[0].keys():
            bits = {cell: 1 << index for index, cell in enumerate(sorted(piece))}
            steps = ((-1, 0), (1, 0), (0, -1), (0, 1))
            near, pulse = [], Pulse("the search")
            for r, c in bits:
                pulse()
                near.append(sum(bits.get((r + i, c + j), 0) for i, j in steps))
            self._large = bits, KaylesSearch(near, by_arcs=True, path_value=self._path_value)
        bits, search = self._large
        return search.has_value(sum(bits[cell] for cell in piece), value)
