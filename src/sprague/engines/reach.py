"""An estimate of how many positions a search from some piles would reach.

Nobody knows that in advance: n -> n // 2 is easy at 10^100, and n -> n - 1 is hopeless. A few
short random walks show how finely each pile is divided by its options, and in how many
independent directions play moves.
"""

import itertools
import math
import operator
import random
from collections.abc import Callable

from sprague.core import allowances
from sprague.core.positions import Piles, Position, as_piles, parts_of
from sprague.core.ruleset import Ruleset
from sprague.core.work import spend

_WALKS = 6
_STEPS = 12
_OPTIONS, _ROOT_OPTIONS = 24, 500


def sizes_reached(
    ruleset: Ruleset, root: Position, numbers_in: Callable[[Position], Piles | None] | None = None
) -> list[int]:
    """About how many sizes play reaches in each independent direction; their product is all.

    `numbers_in` gives the numbers that take the place of piles in another kind of position.
    """
    if numbers_in is None and ruleset.piles_of(root) is None:
        return []
    numbers_in = numbers_in or as_piles
    start = numbers_in(root)
    if not start:
        return []
    sizes = [1] * len(start)
    directions: list[Piles] = []
    moves_seen: set[Piles] = set()
    choose = random.Random(0).choice
    for _ in range(_WALKS):
        part, piles = root, start
        for _ in range(_STEPS):
            options = {
                piece: found
                for option in _some_options(ruleset, part, is_root=part is root and not directions)
                for piece in parts_of(option)
                if (found := numbers_in(piece)) and len(found) == len(start)
            }
            if not options:
                break
            for place, column in enumerate(zip(piles, *options.values(), strict=True)):
                if len(met := set(column)) > 1:
                    gaps = sorted(b - a for a, b in itertools.pairwise(sorted(met)))
                    sizes[place] = max(sizes[place], piles[place] // gaps[len(gaps) // 2] + 1)
            for option in options.values():
                move = _primitive(tuple(map(operator.sub, piles, option)))
                if move not in moves_seen:
                    moves_seen.add(move)
                    _add_direction(directions, move)
            part, piles = choose(list(options.items()))
    return sorted(sizes, reverse=True)[: len(directions)]


def _some_options(ruleset: Ruleset, part: Position, *, is_root: bool) -> list[Position]:
    """The first few. Those of the root may all move one pile, so later ones are added there."""
    options = list(
        itertools.islice(ruleset.value_options(part), _ROOT_OPTIONS if is_root else _OPTIONS)
    )
    spend(len(options) * allowances.MOVE)
    later = options[_OPTIONS:]
    return options[:_OPTIONS] + later[:: len(later) // _OPTIONS + 1]


def _add_direction(directions: list[Piles], move: Piles) -> None:
    """Keep `directions` a basis, in echelon form, of the moves seen."""
    if len(directions) == len(move):
        return
    for known in directions:
        lead = next(place for place, step in enumerate(known) if step)
        if move[lead]:
            move = tuple(a * known[lead] - b * move[lead] for a, b in zip(move, known, strict=True))
    if any(move):
        directions.append(_primitive(move))


def _primitive(move: Piles) -> Piles:
    common = math.gcd(*move)
    return move if common < 2 else tuple(step // common for step in move)
