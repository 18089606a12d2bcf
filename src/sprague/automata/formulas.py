"""First-order formulas about whole numbers from 0."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from sprague.automata.automaton import Automaton
from sprague.automata.numeration import Numeration


class Comparison(NamedTuple):
    """sum(factors * names) + constant is 0 if `equal`, else at least 0."""

    names: tuple[str, ...]
    factors: tuple[int, ...]
    constant: int
    equal: bool


class Congruence(NamedTuple):
    """sum(factors * names) % modulus is among the residues."""

    names: tuple[str, ...]
    factors: tuple[int, ...]
    modulus: int
    residues: frozenset[int]


class Among(NamedTuple):
    name: str
    numbers: frozenset[int]


class Relation:
    """One that is given by its automaton."""

    def __init__(self, label: str, build: Callable[[Numeration], Automaton]) -> None:
        self.label, self.build = label, build


class Definition:
    """A formula with a name. Its automaton is built once."""

    def __init__(self, label: str, parameters: Iterable[str], body: "Formula") -> None:
        self.label, self.parameters, self.body = label, tuple(parameters), body

    def __call__(self, *names: str) -> "Applied":
        return Applied(self, names)


class Applied(NamedTuple):
    relation: Relation | Definition
    names: tuple[str, ...]


# Plain classes from here: they are shared, and compared by identity.
class Not:
    def __init__(self, body: "Formula") -> None:
        self.body = body


class Either:
    def __init__(self, items: tuple["Formula", ...]) -> None:
        self.items = items


class Some:
    """For some values of the `hidden` names, all items hold."""

    def __init__(self, hidden: tuple[str, ...], items: tuple["Formula", ...]) -> None:
        self.hidden, self.items = hidden, items


Formula: TypeAlias = bool | Comparison | Congruence | Among | Applied | Not | Either | Some


def negation(formula: Formula) -> Formula:
    if isinstance(formula, bool):
        return not formula
    return formula.body if isinstance(formula, Not) else Not(formula)


def exists(hidden: Iterable[str], *items: Formula) -> Formula:
    kept: list[Formula] = []
    for item in items:
        if item is False:
            return False
        if item is not True:
            kept += item.items if isinstance(item, Some) and not item.hidden else [item]
    names = tuple(hidden)
    return Some(names, tuple(kept)) if len(kept) > (not names) else next(iter(kept), True)


def both(*items: Formula) -> Formula:
    return exists((), *items)


def either(*items: Formula) -> Formula:
    if any(item is True for item in items):
        return True
    kept = tuple(item for item in items if item is not False)
    return Either(kept) if len(kept) > 1 else next(iter(kept), False)
