"""A board on which no move ever makes another possible, as a game of placements.py.

A *need* is a cell with the symbols that some move wants there. If no write can meet a need that
was not met, then a position is just the set of needs that it meets, and a move removes some.
"""

from collections.abc import Mapping, Sequence

from sprague.core.digits import places_in
from sprague.engines.local.influence import Change
from sprague.engines.placements import MOST_CELLS, MOST_MOVES, Move, Placements

_Need = tuple[int, int]


class MonotoneBoard:
    """Each of the search's cells stands for some needs together."""

    def __init__(self, cells: list[list[_Need]], moves: list[Move]) -> None:
        self._cells, self.search = cells, Placements(len(cells), moves)

    def cells_of(self, held: Mapping[int, int]) -> int:
        are_met = (all(held[cell] & mask for cell, mask in needs) for needs in self._cells)
        return sum(is_met << at for at, is_met in enumerate(are_met))


def monotone_board(changes: Sequence[Change]) -> MonotoneBoard | None:
    """None if a move can make another possible, or the board is too large."""
    needs = list(dict.fromkeys(need for change in changes for need in change.needs))
    bits: dict[int, dict[int, int]] = {}
    for at, (cell, mask) in enumerate(needs):
        bits.setdefault(cell, {})[mask] = 1 << at
    moves: dict[Move, None] = {}
    for change in changes:
        if (move := _as_move(change, bits)) is None or len(moves) == MOST_MOVES:
            return None
        moves[move] = None
    if all(move.needs.bit_count() <= 2 for move in moves):
        fits = len(needs) <= MOST_CELLS
        return MonotoneBoard([[need] for need in needs], list(moves)) if fits else None
    # Cells that no move can use would linger, so a position is the set of its legal moves instead.
    wanted = list(dict.fromkeys(move.needs for move in moves))
    if len(wanted) > MOST_CELLS:
        return None
    cell_of = {own: 1 << at for at, own in enumerate(wanted)}
    spoiled = (sum(cell_of[own] for own in wanted if own & move.removes) for move in moves)
    return MonotoneBoard(
        [[needs[at] for at in places_in(own)] for own in wanted],
        [Move(cell_of[move.needs], cells) for move, cells in zip(moves, spoiled, strict=True)],
    )


def _as_move(change: Change, bits: Mapping[int, Mapping[int, int]]) -> Move | None:
    """None if it may meet a need that was not met, or leaves itself legal."""
    allowed, removes = dict(change.needs), 0
    for cell, symbol in change.writes:
        for mask, bit in bits.get(cell, {}).items():
            if not mask & symbol:
                removes |= bit
            elif cell not in allowed or allowed[cell] & ~mask:
                return None
    needs = sum(bits[cell][mask] for cell, mask in change.needs)
    return Move(needs, removes) if needs & removes else None
