"""Positions and lists as they are written."""

from collections.abc import Iterable

from sprague.core.digits import decimal
from sprague.core.positions import Position, as_piles, source_text


def typed_text(part: Position) -> str:
    """One part as the command line takes it."""
    piles = as_piles(part)
    if not piles:
        return source_text(part)
    try:
        return " ".join(map(str, piles))
    except ValueError:  # A number has more digits than `str` takes.
        return " ".join(map(decimal, piles))


def pile_names(count: int) -> list[str]:
    if count == 1:
        return ["n"]
    return list("abcdefghijklm"[:count]) if count <= 13 else [f"p{i + 1}" for i in range(count)]


def listed(items: Iterable[object], most: int = 12) -> str:
    """Items as a sentence lists them: "3, 5 and 6"."""
    shown = list(items)
    if len(shown) == 1 and type(shown[0]) is str:
        return shown[0]
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} more"]
    words = [decimal(item) if type(item) is int else str(item) for item in shown]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
