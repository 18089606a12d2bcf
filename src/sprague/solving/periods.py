"""Periods and arithmetic periods of one-heap games."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass

from sprague.core import allowances
from sprague.core.answers import Basis
from sprague.core.budgets import lifted
from sprague.core.errors import InputError, LimitError
from sprague.core.game import Game, play_of, require_game, ruleset_of, under
from sprague.core.normal_play import NormalPlay
from sprague.core.play import Policy
from sprague.core.positions import IntArray, whole_number
from sprague.core.questions import question
from sprague.engines.take_and_break.engine import Heaps
from sprague.solving.plays import PlannedPlay

DEFAULT_LIMIT = 10**6
# Other engines take time that grows faster, and what the prover can use shows early.
_DEFAULT_LIMIT_WITHOUT_KERNEL = 4096
_MOST_HEAPS_FOR_A_GUESS = 2**20


@dataclass(frozen=True)
class Period:
    """G(n + period) = G(n) + saltus for every heap n >= preperiod, counting heaps from 0.

    Both the period and the preperiod are the least. ``theorem`` names what proves it; without
    one, the basis is ``conjectured``.

    >>> import sprague as sg
    >>> sg.period(sg.load("lasker"))
    Period(preperiod=1, period=4, saltus=4, theorem='the prover', basis=<Basis.PROVED: 'proved'>)
    """

    preperiod: int
    period: int
    saltus: int = 0
    theorem: str | None = None
    basis: Basis = Basis.PROVED

    def __post_init__(self) -> None:
        if self.theorem is None:
            object.__setattr__(self, "basis", Basis.CONJECTURED)

    def __str__(self) -> str:
        saltus = f" and saltus {self.saltus}" * (self.saltus != 0)
        return f"period {self.period}{saltus} from heap {self.preperiod}"


@question
def period(
    game: Game, limit: int | None = None, *, checkpoint: str | os.PathLike[str] | None = None
) -> Period | None:
    """The proved period of a one-heap game's values, or None if heaps below ``limit`` prove none.

    A finite code without modifiers is proved by a theorem's window (Guy and Smith, 1956), and an
    all-but game by its recurring pattern. Another arithmetic period, or that of another linear
    rule, goes to the prover. ``limit`` is 10^6 for an octal, subtraction or all-but game, and else
    4,096. Beyond computing the values, this takes linear time. With ``checkpoint``, a folder, the
    run is saved as it goes and resumes from there.

    >>> import sprague as sg
    >>> found = sg.period(sg.load("0.77"))
    >>> found.preperiod, found.period, found.saltus
    (71, 12, 0)
    """
    with saved_in(game, checkpoint):
        found, _ = seek_period(game, limit)
    return found if found and found.basis is Basis.PROVED else None


def heap_engine(game: Game) -> Heaps | None:
    require_game(game)
    play = play_of(game)
    if not isinstance(play, NormalPlay) or not ruleset_of(game).takes(None):
        raise InputError("a period is that of the Grundy values of one heap, under normal play")
    return play.planner.engines.heaps() if isinstance(play, PlannedPlay) else None


@contextlib.contextmanager
def saved_in(game: Game, folder: str | os.PathLike[str] | None) -> Iterator[None]:
    if folder is None:
        yield
        return
    from sprague.engines.take_and_break.checkpoint import Checkpoint

    heaps = heap_engine(game)
    if heaps is None or heaps.code.breaks is None:
        raise InputError("checkpoints are for finite codes that leave at most two heaps")
    with (
        Checkpoint(os.fspath(folder), game.name, heaps.code.breaks).opened() as opened,
        heaps.saving_to(opened),
    ):
        yield


@question
def seek_period(game: Game, limit: int | None) -> tuple[Period | None, int]:
    """A proved period, else a conjectured one or None; and the limit that was used."""
    heaps = heap_engine(game)
    is_octal = heaps is not None and heaps.code.breaks is not None
    play = play_of(game)
    all_but = None if heaps or not isinstance(play, PlannedPlay) else play.planner.engines.all_but()
    default = DEFAULT_LIMIT if is_octal or all_but else _DEFAULT_LIMIT_WITHOUT_KERNEL
    limit = default if limit is None else whole_number(limit, "the limit")
    if all_but:
        found = all_but.values.repetition_below(limit)
        return (None if found is None else Period(*found, all_but.theorem)), limit
    refuted: set[Period] = set()
    count, guess = limit if is_octal else min(limit, 128), None
    while count:
        if heaps:
            heaps.compute(count)
            if heaps.cycle and heaps.proves_cycle_below(limit):
                return Period(
                    heaps.cycle.preperiod, heaps.cycle.period, 0, heaps.cycle.theorem
                ), limit
            if is_octal:  # a finite octal game has no saltus, and a guess would add nothing
                break
        table = under(game, Policy.COMPUTE).table(count)
        earlier, guess = guess, apparent(table) if count <= _MOST_HEAPS_FOR_A_GUESS else None
        is_for_a_window = (
            heaps is not None and heaps.code.has_window and not (guess and guess.saltus)
        )
        if guess and guess != earlier and not is_for_a_window:
            verdict = proved_by_the_prover(game, table, guess)
            if verdict:
                return Period(guess.preperiod, guess.period, guess.saltus, "the prover"), limit
            refuted |= {guess} if verdict is False else set()
        count = min(2 * count, limit) if count < limit else 0
    return (None if guess in refuted else guess), limit


def apparent(table: IntArray) -> Period | None:
    import numpy as np

    from sprague.engines.periodicity import apparent_period

    found = apparent_period(np.diff(table).tolist()) if table.min() >= 0 else None
    if found is None:
        return None
    start, length = found
    return Period(start, length, int(table[start + length] - table[start]), None)


def proved_by_the_prover(game: Game, table: IntArray, guess: Period) -> bool | None:
    """None if the prover cannot tell."""
    from sprague.laws.period_engine import periodic_claim
    from sprague.laws.prover import Prover

    values = table[: guess.preperiod + guess.period].tolist()
    claim = periodic_claim(values, guess.preperiod, guess.period, guess.saltus)
    with contextlib.suppress(LimitError):
        proof = Prover(game, None).decide(claim, lifted(allowances.SIDE_PROOF), test_if_open=False)
        return None if proof.reason else proof.proved
    return None
