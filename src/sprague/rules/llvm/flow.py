"""Branches and loops, and what each variable holds where paths meet.

Code is written in the order of the source. A jump ends a path by raising `Unreachable`, and the
nearest branch or label that has another path goes on with that.
"""

import contextlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import NoReturn, TypeAlias

from sprague.formulas.expressions import Unreadable
from sprague.rules.llvm.assembly import Block, Failure, Operand
from sprague.rules.llvm.kinds import Mismatch
from sprague.rules.llvm.set_order import Effect, Leftovers, SetOrder, effect_of_storing
from sprague.rules.llvm.storage import Storage
from sprague.rules.llvm.values import INT, Consumer, Kind, Mixed, Value, Word, is_known

Slots: TypeAlias = dict[Hashable, Value]

_MIXED = Mixed()
# The slot that holds the `Leftovers` of a path.
_LEFTOVERS = "leftovers"


class Unreachable(Exception):
    """No run comes to the code that would follow."""


class Label:
    """`depth` counts the loops over sets in which it lies."""

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.paths: list[tuple[Block, Slots]] = []


class Flow:
    """It also tells `order` whatever could make the order of a set's members matter."""

    def __init__(self, storage: Storage) -> None:
        self.storage, self.code, self.findings = storage, storage.code, storage.findings
        self.slots: Slots = {_LEFTOVERS: frozenset()}
        self.order = SetOrder(self.findings)
        # Whether the running code is known to give the same in any order, as `min` does.
        self.is_order_free = False
        self._path = -1
        self._visits: Counter[Hashable] = Counter()

    def new_site(self, step: Hashable) -> int:
        self._visits[self._path, step] += 1
        site = self.findings.site((self._path, step, self._visits[self._path, step]))
        self.order.note_site(site)
        return site

    @contextlib.contextmanager
    def running(
        self, step: Hashable = None, *, is_order_free: bool | None = None
    ) -> Iterator[None]:
        """A block for one statement or call. Its sites are named after it, so that they last."""
        outer = self._path, self.is_order_free
        self._path = self._path if step is None else self.new_site(step)
        self.is_order_free = self.is_order_free if is_order_free is None else is_order_free
        try:
            yield
        finally:
            self._path, self.is_order_free = outer

    def assign(self, key: Hashable, value: Value) -> None:
        if self.is_order_free:
            self.accumulate(key, value, "fold")
            return
        self.order.note_assignment(key, effect_of_storing(value))
        self.slots[key] = value
        self.slots[_LEFTOVERS] = frozenset(pair for pair in self._leftovers if pair[0] != key)

    def accumulate(self, key: Hashable, value: Value, effect: Effect) -> None:
        """Assigns a value that was made from the variable's own, by a commuting operation."""
        self.order.note_assignment(key, effect)
        self.slots[key] = value

    def note_read(self, key: Hashable) -> None:
        self.order.note_variable_read(key, self._leftovers, is_folding=self.is_order_free)

    @property
    def _leftovers(self) -> Leftovers:
        leftovers: Leftovers = self.slots[_LEFTOVERS]
        return leftovers

    def in_any_order(
        self, take: Consumer, is_shuffled: Operand, source: Hashable = None
    ) -> Consumer:
        """`take` as the round of a loop whose order is unknown if it `is_shuffled` at run time.

        `source` is the site of the list that the loop goes over.
        """

        def write_round(item: Value) -> None:
            site = self.new_site("round")
            if site in self.findings.order_matters_in:
                self.code.require(self.code.compare("eq", is_shuffled, 0), Failure.ORDER_MATTERS)
            self.order.enter(site, is_shuffled)
            try:
                self.order.note_collection_read(source)
                take(item)
                self.slots[_LEFTOVERS] |= self.order.leftovers_from(self.order.depth - 1)
            finally:
                self.order.leave()

        return write_round

    def fail(self, failure: Failure = Failure.RAISES) -> NoReturn:
        self.code.fail(failure)
        raise Unreachable

    def jump(self, label: Label) -> NoReturn:
        if label.depth < self.order.depth:
            self.order.note_exit(label, label.depth, dict(self.slots))
            self.slots[_LEFTOVERS] |= self.order.leftovers_from(label.depth)
        label.paths.append((self.code.current, dict(self.slots)))
        raise Unreachable

    def block(self, write: Callable[[Label], object]) -> None:
        """The label stands at the end of what `write` writes."""
        label = Label(self.order.depth)
        with contextlib.suppress(Unreachable):
            write(label)
            self.jump(label)
        self._place(label)

    def branch(
        self, test: Value, then: Callable[[], object], otherwise: Callable[[], object] | None = None
    ) -> None:
        """`test` is a bool, or a word that is true if it is not 0."""
        sides = (then, otherwise or (lambda: None))
        if is_known(test):
            sides[0 if test else 1]()
            return
        label, slots = Label(self.order.depth), self.slots
        for block, write in zip(self.code.fork(test.operand), sides, strict=True):
            self.code.current, self.slots = block, dict(slots)
            with contextlib.suppress(Unreachable):
                write()
                self.jump(label)
        self._place(label)

    def choose(self, test: Value, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
        key = object()

        def keep(value: Value) -> None:
            self.slots[key] = value

        self.branch(test, lambda: keep(yes()), lambda: keep(no()))
        if isinstance(self.slots[key], Mixed):
            raise Unreadable("the two sides of a choice are different kinds of value")
        return self.slots.pop(key)

    def _place(self, label: Label) -> None:
        if not label.paths:
            raise Unreachable
        if len(label.paths) == 1:
            self.code.current, self.slots = label.paths[0]
            return
        merged: Slots = {}
        differing: dict[Hashable, Kind] = {}
        leftovers = frozenset().union(*(slots.pop(_LEFTOVERS) for _, slots in label.paths))
        for key, first in label.paths[0][1].items():
            values = [slots.get(key, _MIXED) for _, slots in label.paths]
            merged[key] = first if all(_is_same(first, value) for value in values) else _MIXED
            if merged[key] is not first and (kind := self._common_kind(values)):
                differing[key] = kind
        meeting = self.code.new_block()
        arrivals = []
        for self.code.current, self.slots in label.paths:
            arrivals.append(self._go_with(differing, meeting))
        self.code.current, self.slots = meeting, merged | {_LEFTOVERS: leftovers}
        self._define(meeting, self._receive(differing), arrivals)

    def loop(self, write_round: Callable[[], object], counter: Hashable = None) -> NoReturn:
        """It ends only by a jump. The slot `counter` is known to change in each round."""
        site = self.new_site("loop")
        carried = self.findings.carried.setdefault(site, {counter: INT})
        self.slots[_LEFTOVERS] |= self.findings.carried_leftovers.get(site, frozenset())
        kinds: dict[Hashable, Kind] = {}
        for key in [key for key in carried if key in self.slots]:
            carried[key] = kind = self._widened(carried[key], self.slots[key])
            if kind is None:
                self.slots[key] = _MIXED
            else:
                kinds[key] = kind
        head = self.code.new_block()
        arrivals = [self._go_with(kinds, head)]
        self.code.current = head
        names = self._receive(kinds)
        at_start = dict(self.slots)
        self.code.burn_fuel()
        with contextlib.suppress(Unreachable):
            write_round()
            self._carry_leftovers(site, at_start)
            if self._is_foreseen(at_start, carried):
                arrivals.append(self._go_with(kinds, head))
        self._define(head, names, arrivals)
        raise Unreachable

    def _carry_leftovers(self, site: int, at_start: Slots) -> None:
        """Tells the next pass what a round leaves over in variables that outlive it."""
        known = at_start.pop(_LEFTOVERS)
        if new := frozenset(pair for pair in self._leftovers - known if pair[0] in at_start):
            carried = self.findings.carried_leftovers
            carried[site] = carried.get(site, frozenset()) | new
            self.findings.have_changed = True

    def _is_foreseen(self, at_start: Slots, carried: dict[Hashable, Kind | None]) -> bool:
        """Whether the loop's head allows for all that a round has done. If not, the next will."""
        before = dict(carried)
        for key, old in at_start.items():
            new = self.slots.get(key, _MIXED)
            if key in carried:
                carried[key] = self._widened(carried[key], new)
            elif old is not _MIXED and not _is_same(old, new):
                carried[key] = self._common_kind([old, new])
        self.findings.have_changed |= carried != before
        return carried == before

    def count(
        self,
        start: Operand,
        step: Operand,
        goes_on: Callable[[Operand], Operand],
        take: Callable[[Word], object],
    ) -> None:
        """A loop that hands `take` each number from `start` for as long as it `goes_on`."""
        key = self.new_site("counter")

        def write_round(end: Label) -> None:
            number = self.slots[key]
            has_ended = Word(INT, self.code.compare("eq", goes_on(number.operand), 0))
            self.branch(has_ended, lambda: self.jump(end))
            take(number)
            self.slots[key] = Word(INT, self.code.counted(number.operand, step))

        self.slots[key] = Word(INT, start)
        self.block(lambda end: self.loop(lambda: write_round(end), key))
        del self.slots[key]

    def _common_kind(self, values: list[Value]) -> Kind | None:
        try:
            return self.storage.kinds.of_all(values)
        except Mismatch:
            return None

    def _widened(self, kind: Kind | None, value: Value) -> Kind | None:
        return None if kind is None else self._common_kind([Word(kind, 0), value])

    def _go_with(self, kinds: dict[Hashable, Kind], target: Block) -> tuple[list[Operand], Block]:
        words = [self.storage.word(self.slots[key], kind) for key, kind in kinds.items()]
        self.code.go(target)
        return words, self.code.current

    def _receive(self, kinds: dict[Hashable, Kind]) -> list[str]:
        names = [self.code.new_name() for _ in kinds]
        for name, (key, kind) in zip(names, kinds.items(), strict=True):
            self.slots[key] = self.storage.value(name, kind)
        return names

    def _define(
        self, block: Block, names: list[str], arrivals: list[tuple[list[Operand], Block]]
    ) -> None:
        for index, name in enumerate(names):
            self.code.define(block, name, [(words[index], source) for words, source in arrivals])


def _is_same(a: Value, b: Value) -> bool:
    return a is b or (type(a) is type(b) and type(a) in (int, str) and a == b)
