"""The parameters that the page may set: a rule's numbers, or what follows a name's colon."""

import re
from collections.abc import Mapping
from typing import Any

from sprague.catalogue.index import CATALOGUE
from sprague.catalogue.parameters import parse_parameter
from sprague.core.errors import InputError, located
from sprague.core.game import Game, ruleset_of
from sprague.core.notation import literal_text
from sprague.core.positions import short_text
from sprague.files.typed_positions import is_literal, parse_numbers

_COLLECTIONS = (tuple, list, set, frozenset)


def controls(game: Game, spec: str, *, is_file: bool) -> list[dict[str, Any]]:
    if not is_file:
        name, argument = _argument_of(spec)
        return [{"name": name, "text": argument, "isAdjustable": True}] if name else []
    return [
        {"name": name, "text": _text(value), "isAdjustable": _is_adjustable(value)}
        for name, value in ruleset_of(game).parameters().items()
    ]


def _argument_of(spec: str) -> tuple[str, str]:
    """Its name, which is empty if the game takes none, and its text. A code is all argument."""
    name, _, argument = spec.partition(":")
    if (entry := CATALOGUE.get(name.strip().lower())) is None:
        return "code", spec
    return entry.spec.partition(":")[2].rstrip("]").lower(), argument


def changed_spec(spec: str, typed: Mapping[str, Any]) -> str:
    name, _ = _argument_of(spec)
    if name not in typed:
        return spec
    text = str(typed[name]).strip()
    if name == "code":
        return text
    argument = re.sub(r"\s*,\s*|\s+", ",", text)
    return f"{spec.partition(':')[0]}:{argument}".removesuffix(":")


def changed_parameters(game: Game, typed: Mapping[str, Any]) -> dict[str, Any]:
    """The file may have lost a parameter since the address was made."""
    current = ruleset_of(game).parameters()
    return {
        name: _value(name, str(typed[name]), current[name]) for name in typed if name in current
    }


def _value(name: str, text: str, before: object) -> object:
    is_several, text = isinstance(before, _COLLECTIONS), text.strip()
    with located(name):
        if is_several and not is_literal(text):
            value: Any = parse_numbers(text, "a number") if text else ()
        else:
            value = parse_parameter(text, before)
    if not (_is_adjustable(before) and _is_adjustable(value)):
        raise InputError(f"the page can set {name} only from numbers to numbers")
    if isinstance(value, _COLLECTIONS) != is_several:
        raise InputError(f"{name} is {'a list of numbers' if is_several else 'one number'}")
    return type(before)(value) if isinstance(before, list | set | frozenset) else value


def _is_adjustable(value: object) -> bool:
    """A rule could take text for a file's name, or for code."""
    return isinstance(value, int) or (
        isinstance(value, _COLLECTIONS) and all(type(n) is int for n in value)
    )


def _text(value: object) -> str:
    if not (isinstance(value, _COLLECTIONS) and _is_adjustable(value)):
        return literal_text(value) if isinstance(value, int) else short_text(value)
    numbers = tuple(sorted(value) if isinstance(value, set | frozenset) else value)
    return literal_text(numbers) if min(numbers, default=0) < 0 else ", ".join(map(str, numbers))
