"""Conway's canonical forms of misère games. Source: On Numbers and Games, chapter 12.

Two games are equal if they have the same outcome beside every game. A game whose options are
canonical equals a simpler one, H, exactly when it has all of H's options, each of its other options
has a move to H, and, if H has no move, the mover wins it.
"""

import threading
import weakref
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from sprague.core.answers import Outcome
from sprague.core.errors import CycleError, InputError
from sprague.core.game import Game, require_game, ruleset_of
from sprague.core.limits import Pulse
from sprague.core.positions import Position, require_shallow, short_text
from sprague.core.questions import question
from sprague.engines.search import depth_first
from sprague.engines.search_budget import SearchBudget
from sprague.engines.sum_states import State, SumStates, largest_part

_LONGEST_TEXT = 2000
_Options: TypeAlias = frozenset["MisereForm"]
_Sums: TypeAlias = dict[tuple["MisereForm", "MisereForm"], "MisereForm"]

_forms: "weakref.WeakValueDictionary[_Options, MisereForm]" = weakref.WeakValueDictionary()
_making = threading.Lock()


class MisereForm:
    """The simplest game that plays as the one with these options does, beside every other game.

    Equal games have one form, and ``+`` gives that of a sum. ``birthday`` is the length of its
    longest play. A heap of Nim prints as ``*n``, and any other form as its options in braces.

    >>> import sprague as sg
    >>> zero = sg.MisereForm()
    >>> one = sg.MisereForm([zero])
    >>> two = sg.MisereForm([zero, one])
    >>> print(one + one, two + one, two + two, (two + two).birthday)
    0 *3 {*2, *3} 4
    """

    __slots__ = ("__weakref__", "_birthday", "_is_heap", "_options", "_text", "_wins")
    _options: _Options
    _birthday: int
    _is_heap: bool
    _wins: bool
    _text: str | None

    def __new__(cls, options: Iterable["MisereForm"] = ()) -> "MisereForm":
        given = list(options)
        if not all(isinstance(option, MisereForm) for option in given):
            raise InputError(f"the options of a form are forms, unlike {short_text(given)}")
        return _canonical(frozenset(given))

    @property
    def options(self) -> _Options:
        """The forms that a move leads to."""
        return self._options

    @property
    def birthday(self) -> int:
        """The first day on which Conway's construction gives it."""
        return self._birthday

    @property
    def outcome(self) -> Outcome:
        """Who wins it alone, under misère play."""
        return Outcome.N if self._wins else Outcome.P

    def __add__(self, other: "MisereForm") -> "MisereForm":
        return _sum(self, other, {}) if isinstance(other, MisereForm) else NotImplemented

    def __reduce__(self) -> tuple[object, ...]:
        return MisereForm, (tuple(self._options),)

    def __str__(self) -> str:
        count = len(self._options)
        return self._text or f"a form born on day {self._birthday:,}, with {count:,} options"

    def __repr__(self) -> str:
        return f"<MisereForm {self}>"


def _canonical(options: _Options) -> MisereForm:
    if (known := _forms.get(options)) is not None:
        return known
    wins = not options or not all(option._wins for option in options)
    # The oldest option cannot be one of the simpler game's, so it has a move to that game.
    oldest = max(options, key=lambda option: option._birthday, default=None)
    birthday = oldest._birthday + 1 if oldest else 0
    is_heap = len(options) == birthday and all(own._is_heap for own in options)
    for simpler in oldest._options if oldest and not is_heap else ():
        if simpler._options <= options and (simpler._options or wins):  # noqa: SIM102
            if all(simpler in option._options for option in options - simpler._options):
                return simpler
    form = object.__new__(MisereForm)
    form._options, form._wins = options, wins
    form._birthday, form._is_heap = birthday, is_heap
    form._text = _text_of(form)
    with _making:
        return _forms.setdefault(options, form)


def _text_of(form: MisereForm) -> str | None:
    """None if it would be too long, as it grows exponentially with the birthday."""
    if form._is_heap:
        return f"*{form._birthday}" if form._options else "0"
    texts = sorted((own._birthday, own._text) for own in form._options if own._text)
    text = f"{{{', '.join(own for _, own in texts)}}}"
    return text if len(texts) == len(form._options) and len(text) <= _LONGEST_TEXT else None


def _sum(first: MisereForm, second: MisereForm, known: _Sums) -> MisereForm:
    """It has a stack of its own, as the depth is the sum of the birthdays."""
    waiting, pulse = [(first, second)], Pulse("adding misère forms")
    while waiting:
        pulse()
        a, b = pair = waiting.pop()
        if pair in known:
            continue
        if not a._options or not b._options:
            known[pair] = a if a._options else b
            continue
        after = [*((own, b) for own in a._options), *((a, own) for own in b._options)]
        if lacking := [own for own in after if own not in known]:
            waiting += [pair, *lacking]
        else:
            known[pair] = known[b, a] = _canonical(frozenset(map(known.__getitem__, after)))
    return known[first, second]


@question
def misere_form(game: Game, position: Position) -> MisereForm:
    """The position's misère canonical form, whether the game is for normal or for misère play.

    Every part that play can reach is visited, and the forms of wild sums grow quickly. Source:
    Conway, On Numbers and Games, chapter 12.

    >>> import sprague as sg
    >>> kayles = sg.load("kayles")
    >>> print(sg.misere_form(kayles, 4), sg.misere_form(kayles, 5))
    *1 {*1, *2, *3, {*2, *3}}
    """
    return form_in(require_game(game), position, "form")


def form_in(game: Game, position: Position, wanted: str) -> MisereForm:
    """`wanted` names what a position lacks if play from it can cycle."""
    ruleset = ruleset_of(game)
    position, states = ruleset.read_whole(require_shallow(position)), SumStates(ruleset)
    forms: dict[State, MisereForm] = {}
    sums: _Sums = {}
    zero = MisereForm()

    def form_of(state: State) -> MisereForm:
        total = zero
        for number in state:
            total = _sum(total, forms[(number,)], sums)
        return total

    def evaluate(part: State) -> Iterator[State]:
        options = set()
        for successor in states.successors(part):
            yield from ((number,) for number in successor)
            options.add(form_of(successor))
        forms[part] = _canonical(frozenset(options))

    root = states.state(position)
    budget = SearchBudget(ruleset, largest_part(position), forms, states.met)
    try:
        for number in root:
            depth_first((number,), evaluate, forms, budget, states.position)
    except CycleError as error:
        text = f"{short_text(position)} has no {wanted}, as play from it can go round in a cycle"
        raise CycleError(text, error.cycle) from None
    return form_of(root)
