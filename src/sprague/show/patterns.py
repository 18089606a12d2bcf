"""The period to show in a table of one heap."""

import contextlib

from sprague.core import allowances
from sprague.core.budgets import budgeted
from sprague.core.errors import LimitError
from sprague.core.game import Game, ruleset_of
from sprague.core.positions import IntArray
from sprague.solving.periods import Period, apparent, heap_engine, proved_by_the_prover

# A window reaches past twice the preperiod, so the proof may need more heaps than are shown.
_HEAPS_FOR_A_PROOF = 4096
_MOST_HEAPS_FOR_A_GUESS = 2**17
_LEAST_REPEATS = 3


def period_in(game: Game, table: IntArray, *, prover_seconds: float = 0) -> Period | None:
    """One that starts within the table. It is only conjectured unless its basis says otherwise."""
    if not game.loopy and ruleset_of(game).takes(None) and (heaps := heap_engine(game)):
        if heaps.code.breaks and heaps.code.has_window:
            with contextlib.suppress(LimitError), budgeted(allowances.SHOWN_PERIOD):
                heaps.seek_period(_HEAPS_FOR_A_PROOF)
        if cycle := heaps.cycle:
            found = Period(cycle.preperiod, cycle.period, 0, cycle.theorem)
            return found if found.preperiod < len(table) else None
    guess = apparent(table) if 0 < len(table) <= _MOST_HEAPS_FOR_A_GUESS else None
    if guess is None or len(table) - guess.preperiod < _LEAST_REPEATS * guess.period:
        return None
    if prover_seconds:
        with contextlib.suppress(LimitError), budgeted(prover_seconds):
            if (verdict := proved_by_the_prover(game, table, guess)) is not None:
                proved = Period(guess.preperiod, guess.period, guess.saltus, "the prover")
                return proved if verdict else None
    return guess


def period_sentence(period: Period) -> str:
    if period.theorem:
        return f"{period}, proved by {period.theorem}"
    return f"{period}, as far as shown; that is not proved"
