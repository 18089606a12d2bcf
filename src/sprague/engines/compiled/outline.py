"""A rough picture of play from a position that is a few integers, from some short plays."""

import contextlib
import itertools
import math
import operator
import random
from typing import NamedTuple

from sprague.core import allowances
from sprague.core.budgets import at_most
from sprague.core.errors import RuleError
from sprague.core.positions import Piles, Position, Sum, parts_of
from sprague.core.ruleset import Ruleset
from sprague.core.work import Budget, spend

_MOST_NUMBERS = 8
_PLAYS, _MOVES, _OPTIONS = 4, 6, 48


class Outline(NamedTuple):
    """A step is an option's numbers less the position's. The most options may be more."""

    root: Piles
    steps: frozenset[Piles]
    most_options: int
    splits: bool

    @property
    def rising(self) -> list[int]:
        """The indices of the numbers that some move raises."""
        return [at for at in range(len(self.root)) if any(step[at] > 0 for step in self.steps)]

    def cells(self, bound: int) -> int:
        """About how many its box has, if the first two rising numbers go up to the bound."""
        rising = self.rising[:2]
        return math.prod(max(abs(n), bound * (at in rising)) + 1 for at, n in enumerate(self.root))


def numbers_of(position: Position) -> Piles | None:
    """The integers of a position that is one, or a few in tuples."""
    if type(position) in (int, bool):
        return (position,)
    if type(position) is not tuple or not 0 < len(position) <= _MOST_NUMBERS:
        return None
    items = [item if type(item) is tuple else (item,) for item in position]
    if not all(0 < len(item) <= _MOST_NUMBERS for item in items):
        return None
    numbers = tuple(itertools.chain(*items))
    are_few_integers = len(numbers) <= _MOST_NUMBERS and set(map(type, numbers)) <= {int, bool}
    return numbers if are_few_integers else None


def outline_from(ruleset: Ruleset, starts: list[Position]) -> Outline | None:
    """The first start is the root. None if an option is not as many integers as that."""
    root, choose = numbers_of(starts[0]), random.Random(0).choice
    if root is None:
        return None
    steps, most_options, splits = set[Piles](), 0, False
    with at_most(Budget(allowances.FIRST_OPTIONS, is_counted=True)):
        for part in itertools.islice(itertools.cycle(starts), max(_PLAYS, len(starts))):
            for _ in range(_MOVES):
                options = _first_options(ruleset, part)
                pieces = [piece for option in options for piece in parts_of(option)]
                here, targets = numbers_of(part) or (), [numbers_of(own) or () for own in pieces]
                if any(len(target) != len(root) for target in targets):
                    return None
                steps.update(tuple(map(operator.sub, target, here)) for target in targets)
                most_options, splits = (
                    max(most_options, len(options)),
                    splits or Sum in map(type, options),
                )
                if not pieces:
                    break
                part = choose(pieces)
    return Outline(root, frozenset(steps), most_options, splits)


def _first_options(ruleset: Ruleset, part: Position) -> list[Position]:
    options = []
    with contextlib.suppress(RuleError):  # A search will meet the fault, if it must.
        for option in itertools.islice(ruleset.value_options(part), _OPTIONS):
            spend(allowances.TRIED_OPTION)
            options.append(option)
    return options
