"""Positions and lists as they are written."""

from collections.abc import Iterable, Sequence

from sprague.core.digits import decimal
from sprague.core.nesting import SAFE_DEPTH, is_deep
from sprague.core.positions import Position, as_piles, source_text


def typed_text(part: Position) -> str:
    """One part as the command line takes it."""
    if type(part) is int:
        return decimal(part)
    piles = as_piles(part)
    return " ".join(_in_words(piles)) if piles else source_text(part)


def literal_text(value: Position) -> str:
    """As it is written in Python, but with each set in braces and in order."""
    if type(value) is frozenset:
        is_of_numbers = all(map(as_piles, value)) and len(set(map(type, value))) == 1
        members = sorted(value, key=None if is_of_numbers else literal_text)
        return f"{{{', '.join(map(literal_text, members))}}}"
    if type(value) is tuple and not is_deep(value, SAFE_DEPTH):
        return f"({', '.join(map(literal_text, value))}{',' * (len(value) == 1)})"
    return source_text(value)


def pile_names(count: int) -> list[str]:
    if count == 1:
        return ["n"]
    return list("abcdefghijklm"[:count]) if count <= 13 else [f"p{i + 1}" for i in range(count)]


def listed(items: Iterable[object], most: int = 12) -> str:
    """Items as a sentence lists them: "3, 5 and 6"."""
    shown = list(items)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} more"]
    words = _in_words(shown)
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"


def _in_words(items: Sequence[object]) -> list[str]:
    try:
        return list(map(str, items))
    except ValueError:  # A number has more digits than `str` takes.
        return [decimal(item) if type(item) is int else str(item) for item in items]
