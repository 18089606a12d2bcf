"""Python's operators, on values of any kind. Most hand their work to the prelude."""

import operator
from collections.abc import Callable
from typing import Any

from sprague.core.errors import SpragueError
from sprague.formulas.expressions import Unreadable
from sprague.rules.ir.operations import BINARY
from sprague.rules.llvm.assembly import Operand
from sprague.rules.llvm.flow import Flow
from sprague.rules.llvm.numbers import Numbers
from sprague.rules.llvm.packed_data import Members
from sprague.rules.llvm.prelude import dicts, iterables, sequences, sets, strings
from sprague.rules.llvm.sequences import Sequences
from sprague.rules.llvm.values import (
    BOOL,
    CHAR,
    INT,
    NONE_WORD,
    NOTHING,
    NUMBERS,
    SEQUENCES,
    SETS,
    STR,
    Consumer,
    Row,
    Stream,
    Table,
    Value,
    Word,
    described,
    is_known,
    is_optional,
    row_of,
    tuple_items,
    type_of,
)

_OF_SETS = {"|": sets.union, "&": sets.intersection, "-": sets.difference}
_OF_SETS["^"] = sets.symmetric_difference
_VIEWS = tuple(map(type, ({}.keys(), {}.values(), {}.items())))
# Values of two different groups are never equal.
_GROUPS = (NUMBERS, SETS, (str,), (tuple,), (list,), (type(None),))
_MOST_ITEMS_OF_A_ROW = 16
_MOST_COMPARED_IN_TURN = 4
_MOST_UNUSED_PLACES = 1000


class Operators:
    """`inline(function, *args)` is the compiler's way to call a function of the prelude."""

    def __init__(self, flow: Flow, inline: Callable[..., Value]) -> None:
        self.flow, self.inline = flow, inline
        self.code, self.storage, self.kinds = flow.code, flow.storage, flow.storage.kinds
        self.numbers = Numbers(flow.storage)
        self.sequences = Sequences(flow, self.numbers)
        self.purity = flow.findings.purity

    def computed(self, function: Callable[..., Any], *args: Value, **keywords: Value) -> Value:
        """The result of a call that has no effect. If that raises, so does the compiled rule."""
        try:
            return function(*args, **keywords)
        except (SpragueError, MemoryError):
            raise
        except Exception:
            self.flow.fail()

    def are_data(self, *values: Value) -> bool:
        return all(is_known(value) and self.purity.is_data(value) for value in values)

    def is_none(self, value: Value) -> Value:
        if not is_optional(value):
            return value is None
        return Word(BOOL, self.code.compare("eq", value.operand, NONE_WORD))

    def present(self, value: Value) -> Value:
        """The value, for a use in which None would raise."""
        if value is None or (is_optional(value) and value.kind.items[0] == NOTHING):
            self.flow.fail()
        if not is_optional(value):
            return value
        self.code.require(self.code.compare("ne", value.operand, NONE_WORD))
        return self.storage.value(value.operand, value.kind.items[0])

    def negated(self, test: Value) -> Value:
        return not test if is_known(test) else Word(BOOL, self.code.compare("eq", test.operand, 0))

    def truth(self, value: Value) -> Value:
        """A bool, or a word that is 0 or 1."""
        if self.are_data(value):
            return self.computed(bool, value)
        if is_optional(value):
            is_none = self.is_none(value)
            return self.flow.choose(is_none, lambda: False, lambda: self.truth(self.present(value)))
        number = value if type_of(value) in NUMBERS else self.length(value)
        return self.negated(self.equal(number, 0))

    def length(self, value: Value) -> Value:
        value = self.present(value)
        if self.are_data(value):
            return self.computed(len, value)
        if type_of(value) in SEQUENCES:
            return self.sequences.length(value)
        if isinstance(value, Table):
            return self.sequences.length(value.keys)
        if type_of(value) in SETS:
            return self.inline(sets.length, value)
        if type_of(value) is range:
            return self.inline(sequences.range_length, value)
        raise Unreadable(f"the length or truth of {described(value)} is not read")

    def binary(self, name: str, a: Value, b: Value) -> Value:
        if self.are_data(a, b):
            return self.computed(BINARY[name], a, b)
        a, b = self.present(a), self.present(b)
        left, right = type_of(a), type_of(b)
        if left in NUMBERS and right in NUMBERS:
            return self.numbers.binary(name, a, b)
        if left in SETS and right in SETS and name in _OF_SETS:
            return self.inline(_OF_SETS[name], a, b)
        if name == "+" and left is right and left in SEQUENCES:
            return self._joined(a, b)
        if name == "*" and left in SEQUENCES and right in (int, bool):
            return self._repeated(a, b)
        if name == "*" and right in SEQUENCES and left in (int, bool):
            return self._repeated(b, a)
        raise Unreadable(f"`{name}` of {described(a)} and {described(b)} is not read")

    def _joined(self, a: Value, b: Value) -> Value:
        left, right = tuple_items(a), tuple_items(b)
        if left is not None and right is not None and len(left + right) <= _MOST_ITEMS_OF_A_ROW:
            return row_of(left + right)
        return self.sequences.joined(a, b)

    def _repeated(self, sequence: Value, times: Value) -> Value:
        items = tuple_items(sequence)
        if items is not None and is_known(times) and len(items) * times <= _MOST_ITEMS_OF_A_ROW:
            return row_of(items * times)
        return self.inline(sequences.repeated, sequence, times)

    def equal(self, a: Value, b: Value) -> Value:
        if self.are_data(a, b):
            return self.computed(operator.eq, a, b)
        if is_optional(a):
            return self.flow.choose(
                self.is_none(a), lambda: self.is_none(b), lambda: self.equal(self.present(a), b)
            )
        if is_optional(b):
            return self.equal(b, a)
        group = self._group_of(a)
        if group != self._group_of(b):
            return False
        if group is NUMBERS:
            return self.numbers.compare("==", a, b)
        if group is SETS:
            return self.inline(sets.are_equal, a, b)
        if str in group:
            return self._equal_texts(a, b)
        left, right = tuple_items(a), tuple_items(b)
        if left is not None and right is not None:
            return len(left) == len(right) and self._all_equal(left, right)
        return self.inline(sequences.are_equal, *map(self.sequences.stored, (a, b)))

    def _group_of(self, value: Value) -> tuple[type, ...]:
        for group in _GROUPS:
            if type_of(value) in group:
                return group
        raise Unreadable(f"a comparison with {described(value)} is not read")

    def _equal_texts(self, a: Value, b: Value) -> Value:
        kind = self.kinds.of_all((a, b))
        if self.storage.is_on_heap(kind):
            return self.inline(sequences.are_equal, *map(self.sequences.stored, (a, b)))
        words = self.storage.word(a, kind), self.storage.word(b, kind)
        return Word(BOOL, self.code.compare("eq", *words))

    def _all_equal(self, left: tuple[Value, ...], right: tuple[Value, ...]) -> Value:
        result: Value = True
        for a, b in zip(left, right, strict=True):
            result = self.binary("&", result, self.equal(a, b))
        return result

    def less(self, a: Value, b: Value, *, or_equal: bool = False) -> Value:
        if self.are_data(a, b):
            return self.computed(operator.le if or_equal else operator.lt, a, b)
        a, b = self.present(a), self.present(b)
        group = self._group_of(a)
        if group != self._group_of(b):
            raise Unreadable(f"{described(a)} is compared with {described(b)}")
        if group is SETS:
            return self.inline(sets.issubset if or_equal else sets.is_proper_subset, a, b)
        if str in group and self.kinds.of_all((a, b)) == CHAR:
            a, b, group = self.place_of(a), self.place_of(b), NUMBERS
        if group is NUMBERS:
            return self.numbers.compare("<=" if or_equal else "<", a, b)
        left, right = tuple_items(a), tuple_items(b)
        if left is None or right is None:
            return self.inline(sequences.is_before, *map(self.sequences.stored, (a, b)), or_equal)
        if not left or not right:
            return len(left) < len(right) or (or_equal and not left)
        return self.flow.choose(
            self.equal(left[0], right[0]),
            lambda: self.less(row_of(left[1:]), row_of(right[1:]), or_equal=or_equal),
            lambda: self.less(left[0], right[0], or_equal=or_equal),
        )

    def place_of(self, character: Value) -> Word:
        """Its place in the alphabet."""
        if self.kinds.of(character) == STR:
            self.flow.branch(self.negated(self.equal(self.length(character), 1)), self.flow.fail)
            character = self.sequences.item(character, 0)
        return Word(INT, self.storage.word(character, CHAR))

    def contains(self, container: Value, item: Value) -> Value:
        if self.are_data(container, item):
            return self.computed(operator.contains, container, item)
        container = self.present(container)
        own = type_of(container)
        if own is str:
            return self.inline(strings.contains, container, self.present(item))
        if own is range:
            return self.inline(sequences.range_contains, container, item)
        if isinstance(container, Table):
            return self.inline(dicts.contains, container, item)
        if self.are_data(container) and own in (tuple, list, dict, *SETS):
            members = self.flow.findings.packed.members(container)
            numbers = members and _numbers_for(members, item)
            if members and numbers:
                return self._is_flagged(members, numbers)
            return self._is_among(tuple(container), item)
        if own in SETS:
            return self.inline(sets.contains, container, self.present(item))
        return self.inline(iterables.contains, container, item)

    def _is_flagged(self, members: Members, numbers: tuple[Value, ...]) -> Word:
        code = self.code
        is_inside: Operand = 1
        index: Operand = 0
        for number, low, side in zip(numbers, members.lows, members.sides, strict=True):
            offset = code.checked("sub", self.numbers.integer(number), self.numbers.integer(low))
            is_inside = code.operate("and", is_inside, code.compare("ult", offset, side))
            index = code.operate("add", code.operate("mul", index, side), offset)
        flag = self.storage.packed_item(members.flags, code.select(is_inside, index, 0))
        return Word(BOOL, code.operate("and", flag.operand, is_inside))

    def _is_among(self, constants: tuple[Value, ...], item: Value) -> Value:
        if len(constants) > _MOST_COMPARED_IN_TURN:
            return self.less(-1, self.index_among(constants, item))
        result: Value = False
        for constant in constants:
            result = self.binary("|", result, self.equal(constant, item))
        return result

    def index_among(self, constants: tuple[Value, ...], item: Value) -> Value:
        """The index of a constant that equals the item, or -1."""
        places = {constant: index for index, constant in enumerate(constants) if _hashes(constant)}
        are_integers = all(type(constant) is int for constant in constants)
        if constants and are_integers and type_of(item) in (int, bool):
            least, greatest = min(constants), max(constants)
            if greatest - least < 4 * len(constants) + _MOST_UNUSED_PLACES:
                table = tuple(places.get(number, -1) for number in range(least, greatest + 1))
                return self.inline(sequences.find_by_table, table, self.binary("-", item, least))
        is_short = len(constants) <= _MOST_COMPARED_IN_TURN
        if is_short or is_optional(item) or len(places) < len(constants) or None in places:
            return self.inline(sequences.find, constants, item)
        self.kinds.require_order(self.kinds.of_all(constants))
        rising = tuple(sorted(places))
        found = self.inline(sequences.find_in_rising, rising, item)
        # The index -1 takes the last entry.
        return self.sequences.item((*(places[constant] for constant in rising), -1), found)

    def item(self, owner: Value, index: Value) -> Value:
        if self.are_data(owner, index):
            return self.computed(operator.getitem, owner, index)
        owner = self.present(owner)
        if type_of(owner) is dict:
            return self.inline(dicts.look_up, owner, index)
        index = self.present(index)
        if type_of(owner) is range:
            return self.inline(sequences.range_item, owner, index)
        if type_of(owner) not in SEQUENCES:
            raise Unreadable(f"an item of {described(owner)} is not read")
        # A constant may hold things that are no data, such as functions.
        items = owner.items if isinstance(owner, Row) else owner
        if type(index) in (int, bool) and not isinstance(items, Word):
            return self.computed(operator.getitem, items, index)
        return self.sequences.item(owner, index)

    def piece(self, owner: Value, start: Value, stop: Value, step: Value) -> Value:
        owner, ends = self.present(owner), (start, stop, step)
        items = tuple_items(owner)
        if items is not None and self.are_data(*ends):
            return row_of(self.computed(operator.getitem, items, slice(*ends)))
        # A piece of a list is a new list, which the rule may change.
        if self.are_data(owner, *ends) and type(owner) is not list:
            return self.computed(operator.getitem, owner, slice(*ends))
        if type_of(owner) not in SEQUENCES:
            raise Unreadable(f"a slice of {described(owner)} is not read")
        start, stop, step = (end if end is None else self.present(end) for end in ends)
        if step is None or (type(step) is int and step == 1):
            return self.sequences.piece(owner, start, stop)
        return self.inline(sequences.stepped, self.sequences.stored(owner), start, stop, step)

    def feed(self, iterable: Value, take: Consumer) -> None:
        """Writes a loop that hands each item to `take`."""
        iterable = self.present(iterable)
        if type(iterable) in (dict, *SETS, *_VIEWS):
            iterable = tuple(iterable)
        own = type_of(iterable)
        if isinstance(iterable, Stream):
            iterable.feed(take)
        elif own is range:
            self.sequences.feed_range(iterable, take)
        elif own in SEQUENCES:
            self.sequences.feed(iterable, take)
        elif own is dict:
            self.inline(dicts.keys, iterable).feed(take)
        elif own in SETS:
            members = sets.members if own is frozenset else sets.members_of_changeable
            is_shuffled = self.numbers.integer(self.less(1, self.length(iterable)))
            source = self.kinds.of(iterable).site
            self.inline(members, iterable).feed(self.flow.in_any_order(take, is_shuffled, source))
        else:
            raise Unreadable(f"a loop over {described(iterable)} is not read")


def _numbers_for(members: Members, item: Value) -> tuple[Value, ...] | None:
    """The item's integers, if it is of the members' kind."""
    numbers = (tuple_items(item) or ()) if members.are_tuples else (item,)
    are_integers = all(type_of(number) in (int, bool) for number in numbers)
    return numbers if are_integers and len(numbers) == len(members.sides) else None


def _hashes(constant: Value) -> bool:
    try:
        hash(constant)
    except TypeError:
        return False
    return True
