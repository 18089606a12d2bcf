"""Sets of tuples of whole numbers, as minimal automata over their digits.

Each number is a named track, and shorter ones are padded with leading zeros. Two things hold
for every automaton: leading zeros never change acceptance, and no track that breaks the rules
of the numeration is accepted.
"""

import functools
import itertools
import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeAlias, TypeVar

from sprague._native import Dfa
from sprague.automata.numeration import Ceiling, Numeration
from sprague.core import allowances
from sprague.core.digits import rounded
from sprague.core.errors import Limit, LimitError
from sprague.core.limits import Pulse, current_limits
from sprague.core.work import spend

Letter: TypeAlias = tuple[int, ...]
_State = TypeVar("_State", bound=Hashable)
_Effect = TypeVar("_Effect", bound=Hashable)

_MOST_LETTERS = 1 << 16
_MOST_BUILT_TRANSITIONS = 2 * 10**6
_BYTES_PER_TRANSITION = 40
_pulse = Pulse("the prover")


def letters(numeration: Numeration, count: int) -> list[Letter]:
    """In the order of their numbers: track 0 changes fastest."""
    _check_tracks(numeration, count)
    return [
        letter[::-1] for letter in itertools.product(range(numeration.digit_count), repeat=count)
    ]


def _check_tracks(numeration: Numeration, count: int) -> None:
    if numeration.digit_count**count > _MOST_LETTERS:
        raise LimitError(f"an automaton would read {count} numbers at once, which is too many")


def _within_limit(dfa: Dfa | None, letter_count: int) -> Dfa:
    if dfa is None:
        raise LimitError(
            f"an automaton passed the state limit of {rounded(_most_transitions())} transitions, "
            "which follows the memory budget",
            limit=Limit.MEMORY,
        )
    spend(allowances.AUTOMATON + len(dfa) * letter_count * allowances.TRANSITION)
    return dfa


def _most_transitions() -> int:
    return min(current_limits().memory // _BYTES_PER_TRANSITION, 2**30)


class Automaton:
    def __init__(self, numeration: Numeration, tracks: Sequence[str], dfa: Dfa) -> None:
        self.numeration, self.tracks, self.dfa = numeration, tuple(tracks), dfa

    def __len__(self) -> int:
        return len(self.dfa)

    @property
    def is_empty(self) -> bool:
        return len(self.dfa) == 1 and not self.dfa.accepts[0]

    def on(self, *tracks: str) -> "Automaton":
        """The same relation between other names, which may repeat."""
        distinct = tuple(dict.fromkeys(tracks))
        renamed = Automaton(self.numeration, tracks, self.dfa)
        return renamed if distinct == tracks else valid(self.numeration, distinct) & renamed

    def __and__(self, other: "Automaton") -> "Automaton":
        return self._product(other, is_union=False)

    def __or__(self, other: "Automaton") -> "Automaton":
        union = self._product(other, is_union=True)
        return union if set(self.tracks) == set(other.tracks) else union._only_valid()

    def __invert__(self) -> "Automaton":
        return Automaton(self.numeration, self.tracks, self.dfa.complement())._only_valid()

    def exists(self, dropped: Iterable[str]) -> "Automaton":
        gone = set(dropped)
        kept = [place for place, track in enumerate(self.tracks) if track not in gone]
        if len(kept) == len(self.tracks):
            return self
        base, count = self.numeration.digit_count, len(self.tracks)
        dfa = self.dfa.project(base, count, kept, _most_transitions(), _pulse)
        tracks = [self.tracks[place] for place in kept]
        return Automaton(self.numeration, tracks, _within_limit(dfa, base**count))

    def _only_valid(self) -> "Automaton":
        return self if self.numeration.is_base else self & valid(self.numeration, self.tracks)

    def _product(self, other: "Automaton", *, is_union: bool) -> "Automaton":
        _pulse()
        tracks = list(dict.fromkeys(self.tracks + other.tracks))
        _check_tracks(self.numeration, len(tracks))
        own, others = ([tracks.index(track) for track in side.tracks] for side in (self, other))
        base, most = self.numeration.digit_count, _most_transitions()
        dfa = self.dfa.product(other.dfa, base, len(tracks), own, others, is_union, most, _pulse)
        return Automaton(self.numeration, tracks, _within_limit(dfa, base ** len(tracks)))


def explore(
    numeration: Numeration,
    count: int,
    start: _State,
    step: Callable[[_State, Letter], _State],
    accepts: Callable[[_State], object],
) -> Automaton:
    """The automaton of a step function on `count` tracks, named "0", "1" and so on.

    Leading zeros must not matter to the function. What it does with invalid digits is ignored.
    """
    found = _explore(
        [letters(numeration, count)], start, lambda s, letter, _: step(s, letter), accepts, 0
    )
    return Automaton(numeration, _numbered(count), found)._only_valid()


def explore_by_place(
    numeration: Numeration,
    count: int,
    start: _State,
    effect: Callable[[Letter, int], _Effect],
    step: Callable[[_State, _Effect, int], _State],
    accepts: Callable[[_State], object],
) -> Automaton:
    """As `explore`, for steps that depend on the letter's place modulo the numeration's period.

    A step sees only the letter's effect, so letters with equal effects share the work.
    """
    alphabet = letters(numeration, count)
    effects = [[effect(own, phase) for own in alphabet] for phase in range(numeration.period)]
    # The first letter's place is not known, so each length of the word gets a run of its own.
    runs = (_explore(effects, start, step, accepts, n) for n in range(len(effects)))
    each = (Automaton(numeration, _numbered(count), run)._only_valid() for run in runs)
    return functools.reduce(operator.or_, each)


def _numbered(count: int) -> list[str]:
    return [str(track) for track in range(count)]


def _explore(
    effects: Sequence[Sequence[_Effect]],
    start: _State,
    step: Callable[[_State, _Effect, int], _State],
    accepts: Callable[[_State], object],
    length: int,
) -> Dfa:
    """`effects` has every letter's, for each phase. Only words of this length modulo their number
    are accepted.
    """
    distinct = [list(dict.fromkeys(own)) for own in effects]
    states, numbers = [(start, length)], {(start, length): 0}
    transitions: list[int] = []
    most_cells = max(_MOST_BUILT_TRANSITIONS, _most_transitions() // 4)
    for state, to_come in states:
        _pulse()
        spend(len(distinct[0]) * allowances.MOVE + len(effects[0]) * allowances.TRANSITION)
        steps, cells = (len(states) * len(own[0]) for own in (distinct, effects))
        if steps > _MOST_BUILT_TRANSITIONS or cells > most_cells:
            raise LimitError("a constant or a factor passes the prover's state limit")
        phase, targets = (to_come - 1) % len(effects), {}
        for effect in distinct[phase]:
            target = step(state, effect, phase), phase
            if target not in numbers:
                numbers[target] = len(states)
                states.append(target)
            targets[effect] = numbers[target]
        transitions += map(targets.__getitem__, effects[phase])
    verdicts = [not to_come and bool(accepts(state)) for state, to_come in states]
    return Dfa(len(effects[0]), transitions, verdicts, _pulse)


def valid(numeration: Numeration, tracks: Sequence[str]) -> Automaton:
    """Every tuple of numbers."""
    return Automaton(numeration, tracks, _valid(numeration, len(tracks)))


@functools.cache
def _valid(numeration: Numeration, count: int) -> Dfa:
    def step(ceiling: Ceiling | None, digit: int, phase: int) -> Ceiling | None:
        return None if ceiling is None else numeration.ceiling_after(ceiling, digit, phase)

    free: Ceiling | None = ()
    digits = [range(numeration.digit_count)] * numeration.period
    runs = (
        _explore(digits, free, step, lambda own: own is not None, n) for n in range(len(digits))
    )
    one = functools.reduce(operator.or_, (Automaton(numeration, ["0"], run) for run in runs))
    everything = Automaton(numeration, [], Dfa(1, [0], [True], _pulse))
    for track in _numbered(count):
        everything &= one.on(track)
    return everything.dfa
