"""Positions as they are typed: `3 5 + 4 7`, `3,5` or a Python literal."""

import re
from collections.abc import Iterable

from sprague.core.digits import decimal
from sprague.core.errors import InputError
from sprague.core.numbers import grouping_error, parse_number, quoted, to_ascii
from sprague.core.positions import Piles, Position, as_piles, source_text, whole_number

_QUOTED = r"""'[^']*'|"[^"]*\""""
# Digits in threes after commas or spaces, one group with a leading zero: 1,000 or 12 034 567.
_ZERO_GROUP = (
    r"(?<![^\s,])[1-9][0-9]{0,2}(?:[, ][0-9]{3}){0,8}?[, ]0[0-9]{2}(?:[, ][0-9]{3})*(?![^\s,.])"
)
# Spreadsheets mark thousands with these spaces, and nobody types them between piles.
_FIXED_SPACE_GROUP = r"(?<![0-9])[1-9][0-9]{0,2}(?:[\u00a0\u202f\u2009][0-9]{3})+(?![0-9])"


def split_parts(text: str) -> list[str]:
    """The texts between each `+` that stands alone; in 10^18+3 it belongs to the number."""
    text = to_ascii(text).strip()
    pieces, start = [], 0
    for found in re.finditer(rf"{_QUOTED}|(?<![^\s,])\+(?![^\s,])", text):
        if found[0] == "+":
            pieces.append(text[start : found.start()].strip(", \t"))
            start = found.end()
    if not pieces:
        return [text]
    pieces.append(text[start:].strip(", \t"))
    if not all(pieces):
        raise InputError(f"in {quoted(text)}, + needs a part on each side")
    return pieces


def parse_numbers(text: str, what: str) -> Piles:
    """Numbers between spaces or commas. `what` names one of them, as in "a pile"."""
    text = to_ascii(text).strip().rstrip(",")
    if re.fullmatch(r"[1-9][0-9]{0,99}+(?: [1-9][0-9]{0,99}+)*+", text):  # nearly every line
        return tuple(map(int, text.split()))
    if grouped := re.search(f"{_ZERO_GROUP}|{_FIXED_SPACE_GROUP}", text):
        raise grouping_error(grouped[0])
    words = re.split(r"\s*,\s*|\s+", text.rstrip())
    if not all(words):
        raise InputError(f"{what} is missing in {quoted(text)}")
    return tuple(whole_number(parse_number(word), what) for word in words)


def is_literal(text: str) -> bool:
    """Whether the text is meant as a Python value, unlike the number (10^9+7)*2."""
    return bool(re.match(r"""['"\[{]|\(\s*\)|\([^)]*[,'"]""", text))


def parse_literal(text: str) -> Position:
    """A string, tuple or set, nested as needed. Lists are read as tuples."""
    import ast

    try:
        return _frozen(ast.literal_eval(text))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        raise InputError(
            f"{quoted(text)} is not a position: brackets and quotes must hold plain values, "
            "as in (3, 5), {2, 3} or 'abc'"
        ) from None


def _frozen(value: object) -> Position:
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    return frozenset(value) if isinstance(value, set) or value == {} else value


def typed_text(part: Position) -> str:
    """One part as the command line takes it."""
    piles = as_piles(part)
    return " ".join(map(decimal, piles)) if piles else source_text(part)


def pile_names(count: int) -> list[str]:
    if count == 1:
        return ["n"]
    return list("abcdefghijklm"[:count]) if count <= 13 else [f"p{i + 1}" for i in range(count)]


def listed(items: Iterable[object], most: int = 12) -> str:
    """Items as a sentence lists them: "3, 5 and 6"."""
    words = [decimal(item) if type(item) is int else str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
