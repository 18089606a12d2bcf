"""The engines of one game, for each kind of position. A rule is read when first needed."""

import contextlib
import functools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sprague.core import allowances
from sprague.core.budgets import at_most
from sprague.core.engine import FREE, Engine
from sprague.core.positions import OTHER, Arity, Kind, Position, flags_as_numbers, kind_of
from sprague.core.ruleset import Ruleset
from sprague.rules.described import Described
from sprague.solving.ledger import Ledger
from sprague.solving.parts import PartFinder
from sprague.solving.sizes import MOST_PILES_OF_A_LAW

if TYPE_CHECKING:
    from sprague.engines.all_but import AllBut
    from sprague.engines.box import BoxEngine
    from sprague.engines.compiled.data_sweep import DataSweep
    from sprague.engines.compiled.search import CompiledSearch
    from sprague.engines.take_and_break.engine import Heaps
    from sprague.solving.misere_sums import Quotients

_LIKELY_ARITIES = (None, 2, 3, 1, 4, 5, 6, 7, 8)
_MOST_PILES_OF_A_BOX = 32
_LEAST_PILE_WORTH_READING = 100
_MOST_CELLS_OF_MANY_PILES = 10**12


class Boxes(NamedTuple):
    """The engines that fill boxes of one arity, the best first, and notes on why no better."""

    engines: "Sequence[BoxEngine]" = ()
    notes: Sequence[str] = ()


class GameEngines:
    """`own` are a family's engines. Where none applies, there is the `search`, with its boxes."""

    def __init__(
        self,
        ruleset: Ruleset,
        own: Sequence[Engine],
        search: Engine | None,
        *,
        misere: bool = False,
        parts: PartFinder | None = None,
        quotients: "Quotients | None" = None,
    ) -> None:
        self.ruleset, self.own, self.search = ruleset, own, search
        self.misere, self.parts, self.quotients = misere, parts, quotients
        self._boxes: dict[Kind, Boxes] = {OTHER: Boxes()}
        self._at_any_size: dict[Kind, Engine | None] = {}
        self.ledgers: defaultdict[Kind, Ledger] = defaultdict(Ledger)
        self.latest_kinds: list[Kind] = []
        # The engine for local moves, once one has answered.
        self.latest_local: Engine | None = None

    @functools.cached_property
    def compiled(self) -> "CompiledSearch | None":
        """The search in machine code, for a user's rule."""
        if self.own or not (isinstance(self.ruleset, Described) and self.ruleset.is_users_code):
            return None
        from sprague.engines.compiled.search import compiled_search_of

        return compiled_search_of(self.ruleset, misere=self.misere)

    @functools.cached_property
    def data_sweep(self) -> "DataSweep | None":
        """The sweep that needs no description, for a user's rule."""
        if self.compiled is None:
            return None
        from sprague.engines.compiled.data_sweep import DataSweep

        return DataSweep(self.compiled.rule, misere=self.misere)

    def unrivalled(self, part: Position, needs_value: bool) -> Engine | None:
        """The family's engine, if it leaves nothing to choose."""
        for engine in self.own:
            if engine.applies(part, needs_value=needs_value):
                return engine if engine.cost(part, needs_value=needs_value) == FREE else None
        return None

    def in_use(self, kind: Kind) -> Iterator[Engine]:
        """Those that may have computed something already."""
        yield from self._boxes[kind].engines if kind in self._boxes else ()
        yield from self.own
        yield from filter(None, (self.search, self.compiled, self.data_sweep))

    def at_hand(self, part: Position, kind: Kind, needs_value: bool) -> int | None:
        for engine in self.in_use(kind):
            if (found := engine.at_hand(part, needs_value=needs_value)) is not None:
                return found
        return None

    def boxes_around(self, part: Position, kind: Kind) -> "Sequence[BoxEngine]":
        return () if _is_beyond_boxes(part, kind) else self.boxes(kind).engines

    def boxes(self, kind: Kind) -> Boxes:
        if kind != OTHER and kind not in self._boxes:
            boxes = Boxes(notes=["No faster engine: the rule is too long for so many piles."])
            has_many = kind is not None and int(kind) > MOST_PILES_OF_A_LAW
            with at_most(allowances.MANY_PILES) if has_many else contextlib.nullcontext():
                boxes = self.boxes_for(kind) if self.search else Boxes()
            self._boxes[kind] = boxes
        return self._boxes[kind]

    def boxes_for(self, arity: Arity) -> Boxes:
        """From the rule's description. A family that knows its structure may say so instead."""
        if not isinstance(self.ruleset, Described):
            return Boxes()
        from sprague.engines.box import BoxEngine
        from sprague.engines.suitable import suitable_tabulators
        from sprague.formulas.expressions import Unreadable

        try:
            reading = self.ruleset.reading(arity)
            found = suitable_tabulators(self.ruleset, reading, misere=self.misere)
        except Unreadable as error:
            return Boxes(notes=[f"No faster engine: {error}."])
        engines = [BoxEngine(self.ruleset, arity, each, reading) for each in found.tabulators]
        return Boxes(engines, found.notes)

    def at_any_size(self, kind: Kind) -> Engine | None:
        """An exact engine that needs no box, if the rule has the structure for one."""
        if kind not in self._at_any_size:
            found = None
            is_plain = not (self.misere or self.own) and isinstance(self.ruleset, Described)
            if is_plain and kind in (None, 2):
                from sprague.engines.suitable_at_any_size import engine_at_any_size

                assert isinstance(self.ruleset, Described)
                found = engine_at_any_size(self.ruleset, 2 if kind else None)
            self._at_any_size[kind] = found
        return self._at_any_size[kind]

    def as_numbers(self, part: Position) -> Position:
        """Large piles with flags among them as plain piles, if the rule reads them so."""
        if type(part) is not tuple or len(part) > MOST_PILES_OF_A_LAW:
            return part
        piles = flags_as_numbers(part)
        if piles is part or kind_of(piles) == OTHER or max(piles) < _LEAST_PILE_WORTH_READING:
            return part
        return piles if self.boxes(len(piles)).engines else part

    def heaps(self) -> "Heaps | None":
        """The engine for a take-and-break code, if the rule is one or reads as one."""
        from sprague.engines.octal import Octal
        from sprague.engines.take_and_break.engine import Heaps

        for engine in self.own:
            return engine if isinstance(engine, Heaps) else None
        for box in self.boxes(None).engines:
            if isinstance(box.tabulator, Octal):
                return box.tabulator.heaps
        return None

    def all_but(self) -> "AllBut | None":
        """The engine for a heap from which all but a few amounts may be taken."""
        from sprague.engines.all_but import AllBut

        engine = self.own[0] if self.own else self.at_any_size(None)
        return engine if isinstance(engine, AllBut) else None

    def likely_kind(self) -> Kind:
        """That of the latest question, or else the first that the rule seems to take."""
        if self.latest_kinds:
            return self.latest_kinds[0]
        return next((arity for arity in _LIKELY_ARITIES if self.ruleset.takes(arity)), OTHER)

    def explain(self) -> str:
        sentences = [engine.explain() for engine in self.own]
        if self.search is None:
            return " ".join(sentences)
        if self.own:
            sentences.append("For the rest:")
        if not isinstance(self.ruleset, Described):
            return " ".join([*sentences, self.search.explain()])
        if self.data_sweep and self.data_sweep.has_answered:
            return " ".join([self.data_sweep.explain(), *self._obstacles()])
        if self.compiled and self.compiled.is_in_use:
            return " ".join([self.compiled.explain(), *self._obstacles()])
        engines, notes = self._boxes_to_explain(self.likely_kind())
        method = next((engine for engine in engines if not engine.complaint), self.search)
        complaints = [engine.complaint for engine in engines if engine.complaint]
        if self.compiled and method is self.search:
            later = "A long search is compiled, if the rule can be."
            complaints.append(self.compiled.complaint or later)
        return " ".join(
            [*sentences, method.explain(), *notes, *complaints, *self._obstacles(notes)]
        )

    def _obstacles(self, said: Sequence[str] = ()) -> list[str]:
        """Return a sentence on what in a user's rule costs a proof, unless that has been said."""
        kind = self.likely_kind()
        is_long = kind == OTHER or (isinstance(kind, int) and kind > MOST_PILES_OF_A_LAW)
        obstacle = self.parts.obstacle(of_parts=is_long) if self.parts else None
        if obstacle is None or obstacle.reason in " ".join(said):
            return []
        return [f"No {obstacle.costs}: {obstacle.reason}."]

    def _boxes_to_explain(self, kind: Kind) -> Boxes:
        if kind == OTHER:
            return Boxes(notes=["No faster engine: the positions are not piles from 0."])
        if isinstance(kind, int) and kind > _MOST_PILES_OF_A_BOX:
            return Boxes(notes=["No faster engine: the piles are too many for a box."])
        return self.boxes(kind)


def _is_beyond_boxes(part: Position, kind: Kind) -> bool:
    """Whether the rule need not be read to see that no box of so many piles can be filled."""
    if not isinstance(kind, int) or kind <= MOST_PILES_OF_A_LAW:
        return False
    is_too_long = kind > _MOST_PILES_OF_A_BOX
    return is_too_long or math.prod(pile + 1 for pile in part) > _MOST_CELLS_OF_MANY_PILES
