"""Positions as they are typed: `3 5 + 4 7`, `3,5` or a Python literal."""

import re

from sprague.core.errors import InputError
from sprague.core.positions import Piles, Position, Sum, whole_number
from sprague.core.ruleset import Ruleset
from sprague.files.numbers import grouping_error, parse_number, quoted, to_ascii

_QUOTED = r"""'[^']*'|"[^"]*\""""
_FROZENSET = rf"{_QUOTED}|frozenset\(\)?"
# Digits in threes after commas or spaces, one group with a leading zero: 1,000 or 12 034 567.
_ZERO_GROUP = (
    r"(?<![^\s,])[1-9][0-9]{0,2}(?:[, ][0-9]{3}){0,8}?[, ]0[0-9]{2}(?:[, ][0-9]{3})*(?![^\s,.])"
)
# Spreadsheets mark thousands with these spaces, and nobody types them between piles.
_FIXED_SPACE_GROUP = r"(?<![0-9])[1-9][0-9]{0,2}(?:[\u00a0\u202f\u2009][0-9]{3})+(?![0-9])"

_MANY_HEAPS = r"[1-9][0-9]{0,99}+(?: \+ (?:0|[1-9][0-9]{0,99}+)){100,}+"


class TypedRuleset(Ruleset):
    """A ruleset whose positions are typed as numbers or as Python literals."""

    # What a message calls one of a position's numbers.
    number_noun = "a pile"

    def parse_part(self, text: str) -> Position:
        if is_literal(text):
            return parse_literal(text)
        return self.from_numbers(parse_numbers(text, self.number_noun))

    def parse(self, text: str) -> Position:
        if re.fullmatch(_MANY_HEAPS, text):
            heaps = list(map(int, text.split(" + ")))
            if self.takes_all(heaps) and self.parse_part(str(heaps[0])) == heaps[0]:
                return self.read_whole(Sum(*heaps))
        parts = [self.parse_part(piece) for piece in split_parts(text)]
        return self.read_whole(parts[0] if len(parts) == 1 else Sum(*parts))

    def option_described(self, part: Position, phrase: str) -> Position | None:
        from sprague.files.typed_moves import parse_take

        take = parse_take(phrase, self.piles_to_take_from(part))
        return None if take is None else self.after_taking(part, *take)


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
    return bool(re.match(r"""['"\[{]|frozenset\(|\([\s(]*\)|\([^)]*[,'"]""", text))


def parse_literal(text: str) -> Position:
    """A string, tuple or set, nested as needed. Lists are read as tuples."""
    import ast

    try:
        return _frozen(ast.literal_eval(re.sub(_FROZENSET, _as_set, text)))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError) as error:
        if isinstance(error, RecursionError | MemoryError) or "too many nested" in str(error):
            raise InputError(f"{quoted(text)} is nested too deeply to be typed") from None
        raise InputError(
            f"{quoted(text)} is not a position: brackets and quotes must hold plain values, "
            "as in (3, 5), {2, 3} or 'abc'"
        ) from None


def _as_set(found: re.Match[str]) -> str:
    """Python's own text for a set has a call, which is no literal."""
    return {"frozenset()": "{}", "frozenset(": "("}.get(found[0], found[0])


def _frozen(value: object) -> Position:
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    return frozenset(value) if isinstance(value, set) or value == {} else value
