"""The tuples that an automaton accepts: the least, all in order, and their number."""

from collections.abc import Iterator, Mapping

from sprague.automata.arithmetic import among, compare
from sprague.automata.automaton import Automaton, letters
from sprague.core.limits import Pulse

_TOTAL = " total"


def shortest(automaton: Automaton) -> tuple[int, ...] | None:
    """A tuple with the fewest digits; for one track, the least number."""
    alphabet = letters(automaton.numeration, len(automaton.tracks))
    transitions, accepts = memoryview(automaton.dfa.transitions()).cast("i"), automaton.dfa.accepts
    arrivals, queue = {0: (0, 0)}, [0]
    for state in queue:
        if accepts[state]:
            word = []
            while state:
                state, letter = arrivals[state]
                word.append(alphabet[letter])
            columns = (
                [letter[track] for letter in word[::-1]] for track in range(len(alphabet[0]))
            )
            return tuple(map(automaton.numeration.value, columns))
        for letter in range(len(alphabet)):
            if (target := transitions[state * len(alphabet) + letter]) not in arrivals:
                arrivals[target] = state, letter
                queue.append(target)
    return None


def least(automaton: Automaton) -> tuple[int, ...] | None:
    """The tuple with the least sum, and of those the first in lexicographic order."""
    tracks, numeration = automaton.tracks, automaton.numeration
    first = shortest(automaton)
    if first is None or len(tracks) < 2:
        return first
    # The bound keeps the automata small.
    automaton &= compare(numeration, (-1,) * len(tracks), sum(first), equal=False).on(*tracks)
    automaton &= compare(numeration, (*[1] * len(tracks), -1), 0, equal=True).on(*tracks, _TOTAL)
    found: list[int] = []
    for track in (_TOTAL, *tracks):
        found += shortest(automaton.exists(set(automaton.tracks) - {track})) or ()
        automaton = (automaton & among(numeration, frozenset(found[-1:])).on(track)).exists([track])
    return tuple(found[1:])


class Completions:
    """The values of the other tracks, given some. There must be finitely many.

    They come in the order of their digits, which for one track is rising. Both listing the
    next one and counting all take time linear in the number of digits.
    """

    def __init__(
        self, automaton: Automaton, given: Mapping[str, int], most_digits: int | None = None
    ) -> None:
        self._numeration = numeration = automaton.numeration
        base, tracks = numeration.digit_count, automaton.tracks
        self._transitions = memoryview(automaton.dfa.transitions()).cast("i")
        self._letter_count = base ** len(tracks)
        free = [base**place for place, track in enumerate(tracks) if track not in given]
        self._choices = [
            (sum(map(int.__mul__, free, letter[::-1])), letter[::-1])
            for letter in letters(numeration, len(free))
        ]
        digits = {base ** tracks.index(name): numeration.digits(n) for name, n in given.items()}
        longest = max(map(len, digits.values()), default=0)
        length = (
            longest + self._longest_lead() if most_digits is None else max(longest, most_digits)
        )
        self._fixed = [0] * length
        for weight, own in digits.items():
            for level, digit in enumerate(own, len(self._fixed) - len(own)):
                self._fixed[level] += weight * digit
        self._ways = self._count_ways(automaton.dfa.accepts)

    def _successors(self, state: int, fixed: int) -> Iterator[int]:
        row = state * self._letter_count + fixed
        return (self._transitions[row + offset] for offset, _ in self._choices)

    def _longest_lead(self) -> int:
        """How many digits longer than the given numbers the others can be.

        A longer lead would pass some state twice, and could be pumped for ever.
        """
        reached, waiting = {0}, [0]
        while waiting:
            fresh = set(self._successors(waiting.pop(), 0)) - reached
            reached |= fresh
            waiting += fresh
        return len(reached)

    def _count_ways(self, accepts: list[int]) -> list[dict[int, int]]:
        """For each level, the states from which the rest can be accepted, and in how many ways."""
        pulse, layers = Pulse("reading off moves"), [{0}]
        for fixed in self._fixed:
            pulse()
            layers.append({t for state in layers[-1] for t in self._successors(state, fixed)})
        ways = [{state: 1 for state in layers.pop() if accepts[state]}]
        for fixed in reversed(self._fixed):
            pulse()
            later = ways[-1]
            totals = {
                s: sum(later.get(t, 0) for t in self._successors(s, fixed)) for s in layers.pop()
            }
            ways.append({state: total for state, total in totals.items() if total})
        return ways[::-1]

    def count(self) -> int:
        return self._ways[0].get(0, 0)

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        for rank in range(self.count()):
            state, word = 0, []
            for fixed, later in zip(self._fixed, self._ways[1:], strict=True):
                targets = zip(self._successors(state, fixed), self._choices, strict=True)
                for state, (_, letter) in targets:
                    if rank < later.get(state, 0):
                        word.append(letter)
                        break
                    rank -= later.get(state, 0)
            yield tuple(self._numeration.value(list(digits)) for digits in zip(*word, strict=True))
