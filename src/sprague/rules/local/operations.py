"""The operations of the IR on a board of unknown cells, each reading as few as it can.

A function here returns NotImplemented where it knows no shortcut. All cells in the arguments are
then read, and the operation has its usual meaning.
"""

import functools
import operator
from collections.abc import Callable, Iterator
from typing import Any

from sprague.core.digits import places_in
from sprague.rules.ir.operations import PLAIN, meaning_of
from sprague.rules.local.symbols import (
    BitLength,
    Bits,
    Cell,
    Members,
    Text,
    UpToLastBit,
    known,
)

_SEQUENCES = (tuple, list, Text)
_TEXTS = (str, Text)


def _item(items: Any, index: Any) -> Any:
    return items[known(index)] if type(items) in _SEQUENCES else NotImplemented


def _as_text(value: Any) -> Any:
    """A cell of a string is a string too."""
    is_character = type(value) is Cell and type(value.explorer.alphabet[0]) is str
    return Text([value]) if is_character else value


def _slice(items: Any, *ends: Any) -> Any:
    if type(items) not in _SEQUENCES:
        return NotImplemented
    return type(items)(items[slice(*map(known, ends))])


def _concat(*pieces: Any) -> Any:
    pieces = tuple(map(_as_text, pieces))
    if all(type(piece) in _TEXTS for piece in pieces):
        return Text(functools.reduce(operator.add, map(tuple, pieces)))
    return PLAIN["concat"](*pieces) if set(map(type, pieces)) == {tuple} else NotImplemented


def _join(separator: Any, texts: Any) -> Any:
    if separator != "" or type(texts) not in _SEQUENCES:
        return NotImplemented
    pieces = list(map(_as_text, texts))
    are_texts = all(type(piece) in _TEXTS for piece in pieces)
    return Text(item for piece in pieces for item in piece) if are_texts else NotImplemented


def _replace(items: Any, index: Any, item: Any) -> Any:
    return PLAIN["replace"](items, known(index), item) if type(items) is tuple else NotImplemented


def _scatter(items: Any, changes: Any, new_item: Callable[..., Any]) -> Any:
    if type(items) is not tuple:
        return NotImplemented
    return PLAIN["scatter"](items, known(changes), new_item)


def _on_sequence(name: str) -> Callable[[Any], Any]:
    return lambda items: PLAIN[name](items) if type(items) in _SEQUENCES else NotImplemented


def _equal(left: Any, right: Any) -> Any:
    if type(right) is Bits:
        left, right = right, left
    if type(left) is Bits and left.mask >= 0 and type(wanted := known(right)) is int:
        mask, bits = left.mask >> left.shift << left.shift, wanted << left.shift
        agreeing = ((place in left.board) == bits >> place & 1 for place in places_in(mask))
        return not bits & ~mask and all(agreeing)
    kinds = {type(left), type(right)}
    if kinds <= set(_TEXTS) or kinds == {tuple}:
        return len(left) == len(right) and all(
            map(operator.eq, map(known, left), map(known, right))
        )
    return NotImplemented


def _contains(item: Any, items: Any) -> Any:
    if type(items) is Members:
        return known(item) in items
    return known(item) in map(known, items) if type(items) is tuple else NotImplemented


def _includes(part: Any, whole: Any) -> Any:
    if type(whole) is Members and type(members := known(part)) in (set, frozenset):
        return all(member in whole for member in members)
    return NotImplemented


def _of_sets(sign: str, board: Members, other: Any) -> Any:
    if type(other) not in (set, frozenset):
        return NotImplemented
    if sign == "&":
        return frozenset(member for member in other if member in board)
    return board.toggling(other) if sign == "^" else board.writing(other, sign == "|")


def _of_bits(sign: str, bits: Bits, number: Any) -> Any:
    board, mask, shift = bits
    if type(number) is not int:
        return NotImplemented
    if sign == "&" and number < 0 and (mask, shift) == (-1, 0):
        return Bits(board.writing(places_in(~number), False))
    if sign == "&":
        return Bits(board, mask & number << shift, shift)
    if sign == "%" and number > 0 and number.bit_count() == 1:
        return Bits(board, mask & number - 1 << shift, shift)
    if number < 0:
        return NotImplemented
    if sign == ">>":
        return Bits(board, mask, shift + number)
    if (mask, shift) != (-1, 0) or sign not in ("^", "|", "+", "-"):
        return NotImplemented
    places = places_in(number)
    if sign == "|":
        return Bits(board.writing(places, True))
    has_no_carry = sign == "^" or all((place in board) == (sign == "-") for place in places)
    return Bits(board.toggling(places)) if has_no_carry else NotImplemented


def _binary(sign: str, left: Any, right: Any) -> Any:
    if sign in "&|^+" and type(right) in (Members, Bits, BitLength):
        left, right = right, left
    if type(left) is Members and sign in "&|^-":
        return _of_sets(sign, left, known(right))
    if type(left) is Bits:
        return _of_bits(sign, left, known(right))
    if type(left) is BitLength and sign in "+-":
        return BitLength(PLAIN[sign](left.offset, known(right)))
    if type(right) is Members and sign == "-" and type(left) in (set, frozenset):
        return type(left)(member for member in left if member not in right)
    return NotImplemented


def _bit_length(bits: Any) -> Any:
    is_board = type(bits) is Bits and bits[1:] == (-1, 0) and not bits.board.written
    return BitLength() if is_board else NotImplemented


def _range(start: Any, stop: Any, step: Any) -> Any:
    is_to_last_bit = type(stop) is BitLength and known(step) == 1
    return UpToLastBit(known(start), stop.offset) if is_to_last_bit else NotImplemented


def _as_set(members: Any) -> Any:
    return members if type(members) is Members else NotImplemented


_SHORTCUTS: dict[str, Callable[..., Any]] = {
    "item": _item,
    "slice": _slice,
    "concat": _concat,
    "join": _join,
    "replace": _replace,
    "scatter": _scatter,
    "==": _equal,
    "in": _contains,
    "<=": _includes,
    "bit_length": _bit_length,
    "range": _range,
    "set": _as_set,
    "frozenset": _as_set,
    **{name: _on_sequence(name) for name in ("len", "tuple", "list", "backwards")},
    **{sign: functools.partial(_binary, sign) for sign in ("&", "|", "^", "+", "-", "%", ">>")},
}


def on_unknown_cells(name: str, data: Any, may_hold_cells: list[bool]) -> Callable[..., Any]:
    """Return an operation's meaning. A constant argument may be large, and is not looked into."""
    usual, shortcut = meaning_of(name, data), _SHORTCUTS.get(name)
    if name == "in" and not may_hold_cells[1]:
        shortcut = None

    def meaning(*args: Any) -> Any:
        if type(args[0]) is int is type(args[-1]) and len(args) <= 2:
            return usual(*args)
        if shortcut and (result := shortcut(*args)) is not NotImplemented:
            return result
        pairs = zip(args, may_hold_cells, strict=True)
        return usual(*(known(arg) if may_hold else arg for arg, may_hold in pairs))

    return meaning


def filtered(members: Any, kept: Callable[[int, Any], Iterator[Any]]) -> Any:
    """Return the set of the members for which `kept` gives something."""
    if type(members) is not Members:
        return frozenset(known(item) for item in members if any(True for _ in kept(0, item)))
    dropped = (item for item in members.candidates() if not any(True for _ in kept(0, item)))
    return members.writing(list(dropped), False)


def has_any(members: Any, tests: Callable[[int, Any], Iterator[Any]]) -> bool:
    """Whether a test holds of some member. Only a cell that passes it is read."""
    candidates = members.candidates() if type(members) is Members else members
    return any(any(tests(0, item)) and item in members for item in candidates)
