"""Counting losing positions and losing sums."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable

from sprague.core.answers import Outcome
from sprague.core.boxes import ILLEGAL
from sprague.core.errors import InputError
from sprague.core.game import Game
from sprague.core.limits import Pulse, require_time
from sprague.core.positions import Sum, short_text, whole_number
from sprague.laws.xor_counts import zero_xor_count


def count_losing(
    game_or_law: Game,
    over: range | Iterable[range],
    *,
    copies: int = 1,
    ordered: bool = True,
    mod: int | None = None,
) -> int:
    """The number of losing sums of ``copies`` parts, each a legal position from ``over``.

    ``over`` is a range of heaps, or a tuple of ranges, one for each pile. Unless ``ordered``,
    sums that differ only in order count once. The result is exact, or modulo any ``mod`` >= 1.

    Beyond the table, this takes O(V log V) for values below V, by a Walsh-Hadamard transform
    of their histogram; unordered sums take O(copies) for each value of the transform. Under
    misère or loopy play every sum is searched.

    >>> import sprague as sg
    >>> sg.count_losing(sg.load("nim"), range(1, 8), copies=3, ordered=False)
    7
    """
    if not isinstance(game_or_law, Game):
        raise InputError(f"count_losing takes a game, not {short_text(game_or_law)}")
    ranges, copies = _read_ranges(over), whole_number(copies, "copies")
    if mod is not None and not (mod := whole_number(mod, "the modulus")):
        raise InputError("the modulus must be at least 1")
    game = game_or_law
    if not all(ranges):
        count = int(copies == 0 and not game.misere)
    elif copies == 1:
        count = _count_lone(game, ranges)
    elif game.misere or game.loopy:
        count = _count_by_search(game, ranges, copies, ordered)
    else:
        count = zero_xor_count(_histogram(game, ranges), copies, ordered, mod)
    return count % mod if mod else count


def _read_ranges(over: object) -> tuple[range, ...]:
    given = tuple(over) if isinstance(over, tuple | list) else (over,)
    ranges = tuple(r if r.step > 0 else r[::-1] for r in given if isinstance(r, range))
    if not ranges or len(ranges) < len(given):
        raise InputError(f"`over` is a range or a tuple of ranges, not {short_text(over)}")
    if any(r and r[0] < 0 for r in ranges):
        raise InputError("a pile cannot be negative, and a range of piles starts below 0")
    return ranges


def _box(ranges: tuple[range, ...]) -> tuple[int, ...]:
    return tuple(r[-1] + 1 for r in ranges)


def _count_lone(game: Game, ranges: tuple[range, ...]) -> int:
    rows = game.losing(_box(ranges))
    for axis, r in enumerate(ranges):
        rows = rows[(rows[:, axis] >= r.start) & ((rows[:, axis] - r.start) % r.step == 0)]
    return len(rows)


def _histogram(game: Game, ranges: tuple[range, ...]) -> dict[int, int]:
    import numpy as np

    table = game.table(_box(ranges))[tuple(slice(r.start, None, r.step) for r in ranges)]
    values, counts = np.unique(table, return_counts=True)
    return {v: c for v, c in zip(values.tolist(), counts.tolist(), strict=True) if v != ILLEGAL}


def _count_by_search(game: Game, ranges: tuple[range, ...], copies: int, ordered: bool) -> int:
    cells = math.prod((r[-1] - r.start) // r.step + 1 for r in ranges)
    sums = math.comb(cells + copies - 1, min(copies, cells - 1, 50))
    require_time(min(sums * max(copies, 1), 10**30) * 1e-5, "searching every sum")
    game._ruleset.check_shape(_box(ranges))
    parts = [p for p in map(game._ruleset.cell, itertools.product(*ranges)) if p is not None]
    count, pulse = 0, Pulse("searching every sum")
    for chosen in itertools.combinations_with_replacement(parts, copies):
        pulse()
        if game.outcome(Sum(*chosen)) is Outcome.P:
            repeats = math.prod(map(math.factorial, Counter(chosen).values()))
            count += math.factorial(copies) // repeats if ordered else 1
    return count
