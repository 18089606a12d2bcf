"""The steps that the prelude takes and Python lacks. Each has its meaning in primitives.py."""

from collections.abc import Callable
from typing import Any, TypeVar

from sprague.rules.front.values import Operation

_Function = TypeVar("_Function", bound=Callable[..., Any])

ORDER_FREE: set[Callable[..., Any]] = set()


def order_free(function: _Function) -> _Function:
    """Marks a function whose result does not depend on the order of the items that it is given."""
    ORDER_FREE.add(function)
    return function


# (value): the value, which must not be None.
present = Operation("present")
# (a, b): a < b, for values of which any two compare.
precedes = Operation("precedes")
# (number): how many zeros end its binary digits.
low_zeros = Operation("low_zeros")
# (items): takes the last item off a list.
drop_last = Operation("drop_last")
# (items): these make a string, a tuple and a frozenset of a list that has no other name.
# For the last, its items must be rising.
as_text = Operation("as_text")
as_tuple = Operation("as_tuple")
as_set = Operation("as_set")
# (): whether sets are masks of bits. If not, they are rising sequences.
has_masks = Operation("has_masks")
# (members): the mask, or the tuple, that a set is.
mask_of = Operation("mask_of")
members_of = Operation("members_of")
# (mask): the frozenset; and (member): the mask of it alone.
set_of_mask = Operation("set_of_mask")
bit_of = Operation("bit_of")
# (members): a set's members as a frozenset, and a new set with those of a frozenset.
frozen = Operation("frozen")
thawed = Operation("thawed")
# (members): like `frozen`, for a function that only goes on to `refill` the set.
peek = Operation("peek")
# (target, members, sign): gives a set the members that its own make under this operator.
refill = Operation("refill")
# (items): whether a sequence's order is unknown; and (items, truth): says so of a list.
is_shuffled = Operation("is_shuffled")
set_shuffled = Operation("set_shuffled")
# (table): the list of a dict's keys, and that of its values.
keys_of = Operation("keys_of")
values_of = Operation("values_of")
# (table, key): the key's index among those, or -1.
index_of_key = Operation("index_of_key")
# (position): the tuple of its parts.
parts_of = Operation("parts_of")
# (), (part, size) and (): these hand an option to the frame around the rule.
start_option = Operation("start_option")
write_part = Operation("write_part")
end_option = Operation("end_option")
