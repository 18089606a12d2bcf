"""What one pass over a rule finds out for the next. Each finding only ever widens.

A pass assumes the findings so far. If it has changed one that it had used, its code is dropped.
"""

from collections.abc import Hashable

from sprague.rules.front.purity import Purity
from sprague.rules.llvm.packed_data import PackedData
from sprague.rules.llvm.values import NOTHING, Kind


class Restart(Exception):
    """The rest of this pass would be of no use."""


class Findings:
    def __init__(self) -> None:
        self.position = NOTHING
        # The kind of the items of the lists or sets that each site makes.
        self.items: dict[Hashable, Kind] = {}
        # For each loop, the variables that it changes. None stands for kinds that do not agree.
        self.carried: dict[int, dict[Hashable, Kind | None]] = {}
        # For each loop, the `Leftovers` that its rounds hand on.
        self.carried_leftovers: dict[int, frozenset[tuple[Hashable, int]]] = {}
        # The characters, in order, so that their places compare as they do.
        self.alphabet = ""
        # Whether strings, and sets, are sequences on the heap and not single words.
        self.has_long_texts = self.has_large_sets = False
        self.splits = False
        # Whether a sequence may hold its items in an unknown order. See set_order.py.
        self.has_shuffled_sequences = False
        # The sites of the loops whose result may depend on the order of their rounds.
        self.order_matters_in: set[int] = set()
        self._alias_classes: dict[Hashable, frozenset[Hashable]] = {}
        self.have_changed = False
        self._sites: dict[Hashable, int] = {}
        # What is known of the rule's data, which no pass changes.
        self.purity, self.packed = Purity(), PackedData()

    def site(self, path: Hashable) -> int:
        """A number for a place in the inlined code, which is the same in every pass."""
        return self._sites.setdefault(path, len(self._sites))

    @property
    def character_bits(self) -> int:
        return max(len(self.alphabet) - 1, 1).bit_length()

    def add_characters(self, text: str) -> None:
        if not set(text) <= set(self.alphabet):
            self.alphabet = "".join(sorted({*self.alphabet, *text}))
            self.have_changed = True

    def require_long_texts(self) -> None:
        if not self.has_long_texts:
            self.has_long_texts = True
            raise Restart

    def require_large_sets(self) -> None:
        if not self.has_large_sets:
            self.has_large_sets = True
            raise Restart

    def note_split(self) -> None:
        self.have_changed |= not self.splits
        self.splits = True

    def require_shuffled_sequences(self) -> None:
        if not self.has_shuffled_sequences:
            self.has_shuffled_sequences = True
            raise Restart

    def note_order_matters(self, loop: int) -> None:
        self.have_changed |= loop not in self.order_matters_in
        self.order_matters_in.add(loop)

    def alias_class(self, site: Hashable) -> frozenset[Hashable]:
        """The sites that may have made a list or a set whose kind names this one."""
        return self._alias_classes.get(site) or frozenset([site])

    def note_aliases(self, first: Hashable, second: Hashable) -> None:
        merged = self.alias_class(first) | self.alias_class(second)
        self.have_changed |= merged != self.alias_class(first)
        self._alias_classes |= dict.fromkeys(merged, merged)
