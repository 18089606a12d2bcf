"""The moves of a rule that reads as an octal code, at a heap whose options are too many to try.

The code says which splits are wanted. The rule may yield them in another order or form, and twice.
"""

from sprague.core.errors import LimitError
from sprague.core.game import Game
from sprague.core.normal_play import NormalPlay
from sprague.core.ruleset import Ruleset
from sprague.engines.search import PlainSearch
from sprague.engines.take_and_break.wanted import WantedOptions
from sprague.formulas.expressions import Expr, Unreadable, all_of, among, any_of, chained, op
from sprague.laws.move_finder import MoveFinder
from sprague.laws.prover import Prover
from sprague.proofs.certificate import MoveFamily
from sprague.proofs.logic import Formula, atom
from sprague.rules.codes import IN_TWO, Digit


class CodedMoves:
    def __init__(self, ruleset: Ruleset) -> None:
        self._prover = Prover(Game(NormalPlay(PlainSearch(ruleset))), None)
        self._finders: dict[tuple[WantedOptions, int], MoveFinder] = {}

    @property
    def merges(self) -> bool:
        return self._prover.description.merges

    def finder(self, heap: int, wanted: WantedOptions) -> MoveFinder:
        """The heap is far past the start of the cycle, so it serves all with that residue."""
        assert wanted.cycle is not None
        key = wanted, heap % wanted.cycle[1]
        if key not in self._finders:
            self._finders[key] = _finder(self._prover, heap, wanted)
        return self._finders[key]


def _finder(prover: Prover, heap: int, wanted: WantedOptions) -> MoveFinder:
    def is_wanted(family: MoveFamily) -> Formula:
        sizes = [size for (size,) in family.parts]
        removal = op("-", prover.rules.piles[0], chained("+", sizes))
        smaller = op("min", *sizes) if len(sizes) > 1 else 0
        cases = (
            all_of([op("==", removal, removed), _passes(wanted, heap - removed, digit, smaller)])
            for removed, digit in wanted.code.digits
        )
        return atom(any_of(cases))

    try:
        if prover.description.merges:
            raise Unreadable("the rule's set may make several of them one")
        return prover.finder_of(is_wanted)
    except Unreadable as error:
        raise LimitError(f"the moves are too many to try, and {error}") from None


def _passes(wanted: WantedOptions, total: int, digit: Digit, smaller: Expr) -> Expr:
    """Whether the split of `total` with this smaller part is wanted. One heap has the part 0."""
    assert wanted.cycle is not None
    start, period = max(wanted.cycle[0], 1), wanted.cycle[1]
    each = [wanted.smaller_parts(total, split) for split in digit if split in IN_TWO]
    early = [0] * wanted.is_wanted((total,)) + [first for own in each for first in own.early]
    residues = [first % period for own in each for first in own.repeating]
    is_late = all_of([op("<=", start, smaller), among(op("%", smaller, period), residues)])
    return any_of([among(smaller, early), is_late])
