"""Checks a claim at one position against the claim's own word on the options there.

No option may have the position's own value, and where all options are listed, their values must
give the position's. That needs no search, so it reaches far longer and larger positions.
"""

import random
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from sprague.core.errors import InputError
from sprague.core.limits import Pulse
from sprague.core.nim_sums import mex
from sprague.core.positions import Piles, Position, parts_of
from sprague.formulas.expressions import conjuncts, less, op
from sprague.formulas.whole.claims import WholeClaim
from sprague.formulas.whole.meanings import xor
from sprague.formulas.whole.terms import POSITION
from sprague.laws.whole.forms import Form, Row, drawn, is_of_piles
from sprague.laws.whole.small_search import SmallSearch

# Lengths, each with about its largest number.
_SIZES = (
    *((5, 12), (3, 40), (7, 7), (9, 3), (2, 150), (13, 2), (8, 20), (1, 300), (12, 9), (18, 1)),
    *((4, 100), (17, 5), (25, 3), (2, 1200), (20, 30), (41, 2), (36, 8), (1, 2500), (70, 4)),
)
_ROUNDS = 8
_MOST_OPTIONS = 2500
_WORK = 60_000
_MEMBERS_A_MOVE = 12
_LARGEST_CONSTANT_TRIED = 500


class Verdict(Enum):
    HOLDS = auto()
    FAILS = auto()
    OPEN = auto()


class Checker:
    """A label is a value; or for a claim without values, 0 for losing and 1 for winning."""

    def __init__(self, claim: WholeClaim, form: Form, *, misere: bool) -> None:
        self.claim, self.form, self._misere = claim, form, misere
        # One question asks this several times, and the part may have a million members.
        self._latest_spoken: Position = object()

    def speaks_of(self, part: Position) -> bool:
        if part is not self._latest_spoken:
            if not (self.form.accepts(part) and self.claim.speaks_of(part)):
                return False
            self._latest_spoken = part
        return True

    def label(self, position: Position) -> int | None:
        """None if the claim does not tell. Raises InputError if its formula has no value."""
        parts = parts_of(position)
        if not all(map(self.speaks_of, parts)) or (self._misere and len(parts) != 1):
            return None
        if self.claim.gives_values:
            return xor(list(map(self.claim, parts)))
        winning = sum(not self.claim.loses(part) for part in parts)
        return winning if winning <= 1 else None

    def verdict(self, own: int, labels: set[int | None], is_whole: bool) -> Verdict:
        """`labels` are those of some options, and `is_whole` says whether of all."""
        known = {label for label in labels if label is not None}
        is_whole = is_whole and None not in labels
        if self.claim.gives_values:
            is_false = own < 0 or own in known or (is_whole and own != mex(known))
        elif self._misere and is_whole and not known:
            is_false = own == 0
        elif own and 0 in known:
            return Verdict.HOLDS
        else:
            is_false = is_whole if own else 0 in known
        return Verdict.FAILS if is_false else Verdict.HOLDS if is_whole else Verdict.OPEN


def takes_all_piles(checker: Checker, least: Piles) -> bool:
    """Whether the claim speaks of every tuple with as many piles as this, and none smaller."""
    form = checker.form
    if not is_of_piles(form) or not isinstance(form, Row) or form.order or form.distinct:
        return False
    # The form bounds each pile by itself, and from below, so the least position tells.
    usual = {*conjuncts(form.condition(POSITION)), less(0, op("len", POSITION))}
    is_usual = set(conjuncts(checker.claim.domain)) <= usual and not form.columns[0].symbols
    return is_usual and checker.speaks_of(least)


class Reach(NamedTuple):
    """How many positions a claim has held at, their greatest length, and their largest number."""

    positions: int = 0
    length: int = 0
    number: int = 0

    def __str__(self) -> str:
        length = [f"up to {self.length} members"] if self.length else []
        return " or ".join(length + [f"numbers up to {self.number:,}"] * bool(self.number))

    def including(self, form: Form, positions: Iterable[Position]) -> "Reach":
        extents = [form.extent(position) for position in positions]
        lengths, numbers = zip((self.length, self.number), *extents, strict=True)
        return Reach(self.positions + len(extents), max(lengths), max(numbers))


def held_at(
    search: SmallSearch, checker: Checker, constants: Sequence[int]
) -> list[Position] | None:
    """The positions of middling size at which the check was whole. None if it failed at one."""
    largest = min(max(map(abs, constants), default=0), _LARGEST_CONSTANT_TRIED)
    around = [(3 * largest, 1), (2, 4 * largest), (2 * largest, 3 * largest)] if largest > 3 else []
    sizes, walk = [*around, *_SIZES], _Walk(search, checker)
    if not checker.form.has_numbers:
        sizes = [(length, top) for length, _ in sizes if length > 6 for top in (3, 30)]
    try:
        for _ in range(_ROUNDS):
            sizes = [size for size in sizes if walk.work < _WORK and walk.start(*size)]
    except (_Failed, InputError):
        return None
    return walk.held


class _Failed(Exception):
    """The options of a position contradict the claim."""


class _Walk:
    def __init__(self, search: SmallSearch, checker: Checker) -> None:
        self._search, self._checker, self._chance = search, checker, random.Random(0)
        self.held: list[Position] = []
        self.work = 0

    def start(self, length: int, top: int) -> bool:
        """Checks a drawn position, and a losing option of it. False if that size is too dear."""
        Pulse("testing a formula")()
        before, stalls = self.work, self._search.stalls
        position = drawn(self._checker.form, self._chance, length, top)
        if self._checker.speaks_of(position) and (losing := self._check(position)):
            self._check(self._chance.choice(losing))
        return self.work - before < _MOST_OPTIONS and self._search.stalls == stalls

    def _check(self, position: Position) -> list[Position]:
        """Returns the options that the claim calls losing."""
        checker, cost = (
            self._checker,
            1 + self._checker.form.extent(position)[0] // _MEMBERS_A_MOVE,
        )
        options, is_whole = self._search.options(position, _MOST_OPTIONS // cost)
        self.work += len(options) * cost
        labels = [checker.label(option) for option in options]
        own = checker.label(position)
        assert own is not None
        verdict = checker.verdict(own, set(labels), is_whole)
        if verdict is Verdict.FAILS:
            raise _Failed
        if verdict is Verdict.HOLDS and is_whole:
            self.held.append(position)
        pairs = zip(options, labels, strict=True)
        return [option for option, label in pairs if label == 0 and checker.speaks_of(option)]
