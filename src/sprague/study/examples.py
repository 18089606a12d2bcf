"""A position to start from, and the small positions of its kind."""

import contextlib
import itertools
import random
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sprague.catalogue.index import CATALOGUE
from sprague.core import allowances
from sprague.core.answers import Outcome
from sprague.core.budgets import OverBudget, at_most, budgeted
from sprague.core.errors import CycleError, InputError, LimitError, RuleError
from sprague.core.game import Game, ruleset_of
from sprague.core.huge_sets import HugeSet
from sprague.core.positions import Position, is_piles, parts_of, source_text
from sprague.core.ruleset import Ruleset
from sprague.core.work import spend
from sprague.study.scopes import Solved, openings_in, solved_in

_PLAYS, _MOVES_A_PLAY, _OPTIONS_A_MOVE = 3, 12, 40
_MOST_REACHED, _DRAWS_OF_A_SIZE = 600, 40
_SMALL_SIZES = ((1, 3), (1, 9), (2, 3), (2, 6), (3, 3), (3, 5), (4, 3), (4, 5), (5, 3), (6, 2))
_SIZES_OF_OPENINGS = (6, 5, 4, 3)
# A rule raises these when it is given a value of another kind.
_ABOUT_KINDS = (TypeError, AttributeError, ValueError, IndexError, RecursionError)


class Example(NamedTuple):
    """`position` is None if the kind is unclear. The rule's `fault` was met on the way to it."""

    position: Position
    fault: RuleError | None


class _Merit(NamedTuple):
    """Of a position as an example. The first field counts most."""

    never_raises: bool = False
    keeps_its_type: bool = False
    has_a_choice: bool = False
    is_won: bool = False


def example_of(game: Game, suggested: Iterable[Position] = ()) -> Example:
    """A small position with moves, and a won one if possible."""
    ruleset = ruleset_of(game)
    merits: dict[Position, _Merit] = {}
    faults: list[RuleError] = []
    with at_most(allowances.PICTURE):
        for candidate in _distinct(itertools.chain(suggested, ruleset.likely_positions())):
            try:
                position = ruleset.read_whole(candidate)
                if any(True for _ in game.options(position)):
                    merits[position] = _Merit()
                    merits[position] = _merit(game, position)
            except RuleError as error:
                faults += [] if isinstance(error.__cause__, _ABOUT_KINDS) else [error]
            except (InputError, CycleError):
                continue
            if any(map(all, merits.values())):
                break
    return Example(max(merits, key=merits.__getitem__, default=None), next(iter(faults), None))


def shown_in_catalogue(game: Game, spec: str) -> Iterator[Position]:
    """The example of the game's entry, if that is small enough to draw, and its options."""
    entry = CATALOGUE.get(spec.partition(":")[0].lower())
    if entry and not re.search(r"\^|[0-9]{3}", entry.position):
        with contextlib.suppress(InputError):
            yield (position := game.parse(entry.position.strip("'")))
            yield from itertools.islice(game.options(position), 1, _OPTIONS_A_MOVE)


def some_openings(openings: Game) -> Iterator[Position]:
    made = openings_in(openings)
    for size in _SIZES_OF_OPENINGS:
        numbers = (size,) * len(made.start.names)
        if not made.parameters_at(numbers) and made.cell(numbers) is not None:
            yield made.played(made.read(numbers)).position


def _distinct(positions: Iterable[Position]) -> Iterator[Position]:
    seen = set()
    for position in positions:
        if position not in seen:
            seen.add(position)
            yield position


def _merit(game: Game, position: Position) -> _Merit:
    ruleset, first = ruleset_of(game), parts_of(position)[0]
    reached = [part for seed in range(_PLAYS) for part in _play(ruleset, first, seed)]
    is_won = False
    with contextlib.suppress(LimitError), budgeted(allowances.PROBE):
        is_won = game.outcome(position) is Outcome.N
    keeps_its_type = all(isinstance(part, type(first) | HugeSet) for part in reached)
    options = itertools.islice(game.options(position), _OPTIONS_A_MOVE)
    return _Merit(True, keeps_its_type, len(list(options)) > 1, is_won)


def _play(ruleset: Ruleset, part: Position, seed: int) -> Iterator[Position]:
    """The options along a short random play."""
    chance = random.Random(seed)
    for _ in range(_MOVES_A_PLAY):
        spend()
        options = itertools.islice(ruleset.options(part), _OPTIONS_A_MOVE)
        if not (parts := [piece for option in options for piece in parts_of(option)]):
            return
        yield from parts
        part = chance.choice(parts)


def small_positions(game: Game, like: Position, most: int) -> list[Solved]:
    """Positions of the same kind as this part, simplest first, for as many as are soon solved."""
    found = list(itertools.islice(ruleset_of(game).vertices or (), most))
    if not found:
        # Only those that play reaches are sure to be meant, so they keep a share of the list.
        reached = _simplest_first(game, _reached(game, like))
        simplest = _simplest_first(game, itertools.chain(reached, _drawn_like(game, like)))
        chosen = itertools.islice(_distinct([*reached[: most // 4], *simplest]), most)
        found = _simplest_first(game, chosen)
    solved: list[Solved] = []
    with at_most(allowances.PICTURE):
        for part in found:
            # A drawn position may be one that the rule was never meant for.
            with contextlib.suppress(RuleError, CycleError, OverBudget), budgeted(allowances.PROBE):
                solved.append(solved_in(game, part))
    return solved


def _simplest_first(game: Game, parts: Iterable[Position]) -> list[Position]:
    ruleset, found = ruleset_of(game), set()
    with at_most(allowances.PREVIEW), contextlib.suppress(RuleError):
        for part in (own for own in parts if not isinstance(own, HugeSet)):
            with contextlib.suppress(InputError, RuleError):
                found.add(ruleset.read(part))
    return sorted(found, key=lambda part: (_size(part), ruleset.part_text(part)))


def _drawn_like(game: Game, like: Position) -> Iterator[Position]:
    """As the search for a law draws them."""
    from sprague.laws.whole.forms import drawn, empty_positions
    from sprague.laws.whole.likeness import forms_of
    from sprague.laws.whole.small_search import SmallSearch
    from sprague.laws.whole.widening import forms_like

    ruleset, chance = ruleset_of(game), random.Random(0)
    if not is_piles(like) and is_piles(sides := ruleset.piles_of(like)) and len(sides) == 2:
        yield from filter(None, map(ruleset.cell, itertools.product(range(1, 5), range(1, 6))))
        return
    for narrowest in forms_of(like)[:1]:
        form = forms_like(SmallSearch(game), narrowest)[0]
        yield from empty_positions(form)
        for (length, top), _ in itertools.product(_SMALL_SIZES, range(_DRAWS_OF_A_SIZE)):
            if form.accepts(position := drawn(form, chance, length, top)):
                yield position


def _reached(game: Game, like: Position) -> Iterator[Position]:
    plays = (
        part for seed in range(_DRAWS_OF_A_SIZE) for part in _play(ruleset_of(game), like, seed)
    )
    return itertools.islice(_distinct(itertools.chain([like], plays)), _MOST_REACHED)


def _size(value: object) -> int:
    if isinstance(value, tuple | frozenset):
        return 1 + sum(1 + _size(member) for member in value)
    return abs(value) if isinstance(value, int) else len(source_text(value))
