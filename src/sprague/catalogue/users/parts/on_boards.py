"""Finds the engine for a rule whose moves read and write a few cells of a board."""

import contextlib

from sprague.core.engine import Engine
from sprague.core.positions import Position
from sprague.engines.local.sums import BoardSum, ByComponents, sum_on
from sprague.formulas.expressions import Unreadable
from sprague.rules.ir.statements import Program
from sprague.rules.ir.terms import Variable
from sprague.rules.local.boards import Board, Line, boards_of
from sprague.rules.local.extraction import moves_on, on_unknown
from sprague.rules.local.stretching import length_for_all
from sprague.rules.local.walks import Walk, walks_like
from sprague.rules.user.ruleset import PythonRule
from sprague.solving.parts import Local

_MOST_CELLS = 20_000
_MOST_ENGINES = 8


class OnBoards:
    def __init__(self, ruleset: PythonRule) -> None:
        self._ruleset = ruleset
        self._engines: list[Engine] = []
        self._failed: Position = object()
        self._walks: tuple[Position, list[Walk]] = object(), []

    def known_for(self, part: Position) -> Local | None:
        for engine in self._engines:
            if engine.applies(part, needs_value=False):
                if isinstance(engine, ByComponents) and engine.by_placements:
                    return Local(engine.by_placements, engine)
                is_promising = not isinstance(engine, BoardSum) or engine.splits(part)
                return Local(engine) if is_promising else Local(None, engine)
        return None

    def found_for(self, part: Position) -> Local | None:
        if part is not self._failed and self.known_for(part) is None:
            with contextlib.suppress(Unreadable):
                program = self._ruleset.source().program(part)
                if engine := self._walk(program, part) or self._sum(program, part):
                    self._engines = [engine, *self._engines[: _MOST_ENGINES - 1]]
            self._failed = part
        return self.known_for(part)

    def _walk(self, program: Program, part: Position) -> Engine | None:
        """A walk keeps what it has read, so that it can go on after a stop."""
        if self._walks[0] is not part:
            self._walks = part, walks_like(program, part)
        for walk in self._walks[1]:
            with contextlib.suppress(Unreadable):
                if walk.graph_from(part)[None]:
                    from sprague.engines.matching import Matching

                    return Matching(self._ruleset, walk)
        return None

    def _sum(self, program: Program, part: Position) -> Engine | None:
        for board in boards_of(part):
            with contextlib.suppress(Unreadable):
                if engine := self._stretched(program, board) or self._on_board(program, board):
                    return engine
        return None

    def _stretched(self, program: Program, board: Board) -> Engine | None:
        if not isinstance(board, Line):
            return None
        length = length_for_all(on_unknown(program, Variable("board", board.type)))
        if length is None or length > board.length:
            return None
        short = Line("" if board.is_text else (), length, list(board.alphabet))
        return sum_on(self._ruleset, short, moves_on(program, short), stretches=True)

    def _on_board(self, program: Program, board: Board) -> Engine | None:
        if (board.length if isinstance(board, Line) else len(board.members)) > _MOST_CELLS:
            return None
        return sum_on(self._ruleset, board, moves_on(program, board), stretches=False)
