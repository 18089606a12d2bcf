"""The tuples that an automaton accepts: the least, all in order, and their number."""

from collections.abc import Iterator, Sequence

from sprague._native import complete_rows
from sprague.automata.arithmetic import among, compare
from sprague.automata.automaton import Automaton, Letter, letters
from sprague.core.limits import Pulse, thread_count
from sprague.core.positions import IntArray

_TOTAL = " total"
_pulse = Pulse("reading off moves")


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
    """The values of an automaton's later tracks, given those of its first `given_count` tracks.

    There must be finitely many, or else `most_digits` must bound them. They come in the order of
    their digits, which for one track is rising. Both listing the next one and counting all take
    time linear in the number of digits.
    """

    def __init__(
        self, automaton: Automaton, given_count: int, most_digits: int | None = None
    ) -> None:
        self._numeration = numeration = automaton.numeration
        self._most_digits = most_digits
        self._accepts = automaton.dfa.accepts
        self._transitions = memoryview(automaton.dfa.transitions()).cast("i")
        self._letter_count = numeration.digit_count ** len(automaton.tracks)
        # A letter's number is the sum of what the given tracks and the later tracks add to it.
        scale = numeration.digit_count**given_count
        later = letters(numeration, len(automaton.tracks) - given_count)
        self._choices = sorted((letter, number * scale) for number, letter in enumerate(later))
        self._edges: dict[tuple[int, int], list[tuple[Letter, int]]] = {}
        self._dead_ends: dict[int, bool] = {}
        self._after_lead: dict[int, dict[int, int]] = {}
        self._longest_lead = self._states_reached_on_zeros()

    def count(self, given: Sequence[int] = ()) -> int:
        columns = self._columns(given)
        lead = self._lead(columns)
        if lead not in self._after_lead:
            self._after_lead[lead] = self._advanced({0: 1}, [0] * lead)
        ways = self._advanced(self._after_lead[lead], columns)
        return sum(count for state, count in ways.items() if self._accepts[state])

    def listed(self, given: Sequence[int] = ()) -> Iterator[tuple[int, ...]]:
        columns = self._columns(given)
        columns = [0] * self._lead(columns) + columns
        ways = self._ways_to_accept(columns)
        for rank in range(ways[0].get(0, 0)):
            word = self._word_of_rank(rank, columns, ways)
            track_count = len(self._choices[0][0])
            tracks = ([letter[track] for letter in word] for track in range(track_count))
            yield tuple(map(self._numeration.value, tracks))

    def count_rows(self, given: IntArray) -> IntArray:
        """`count` for each row of machine integers. Raises OverflowError."""
        return self._completed(given, 0)[0]

    def least_of_rows(self, given: IntArray, most: int) -> tuple[IntArray, IntArray]:
        """The least values of the one later track, each after its row. Raises OverflowError."""
        import numpy as np

        counts, values = self._completed(given, most)
        is_found = np.arange(most) < counts[:, None]
        return np.nonzero(is_found)[0], values[is_found]

    def _completed(self, given: IntArray, most: int) -> tuple[IntArray, IntArray]:
        import numpy as np

        counts, values = np.zeros(len(given), np.int64), np.zeros((len(given), most), np.int64)
        if len(given):
            numeration = self._numeration
            places = numeration.places(len(numeration.digits(2**63 - 1)))
            levels = len(numeration.digits(int(given.max(initial=0)))) + self._longest_lead
            complete_rows(
                self._transitions.tolist(),
                self._accepts,
                numeration.digit_count,
                places,
                levels,
                np.ascontiguousarray(given),
                counts,
                values,
                thread_count(),
                _pulse,
            )
        return counts, values

    def _columns(self, given: Sequence[int]) -> list[int]:
        """What the given numbers add to each letter, from their highest digit on."""
        rows = [self._numeration.digits(number) for number in given]
        columns = [0] * max(map(len, rows), default=0)
        for track, digits in enumerate(rows):
            weight = self._numeration.digit_count**track
            for level, digit in enumerate(digits, len(columns) - len(digits)):
                columns[level] += weight * digit
        return columns

    def _lead(self, columns: list[int]) -> int:
        """How many digits longer than the given numbers the others can be."""
        if self._most_digits is None:
            return self._longest_lead
        return max(self._most_digits - len(columns), 0)

    def _states_reached_on_zeros(self) -> int:
        """A longer lead than this would pass some state twice, and could be pumped for ever."""
        reached, waiting = {0}, [0]
        while waiting:
            fresh = {target for _, target in self._edges_from(waiting.pop(), 0)} - reached
            reached |= fresh
            waiting += fresh
        return len(reached)

    def _edges_from(self, state: int, column: int) -> list[tuple[Letter, int]]:
        """The digits that the later tracks may have here, each with the state that follows."""
        if (state, column) not in self._edges:
            row = state * self._letter_count + column
            edges = ((letter, self._transitions[row + offset]) for letter, offset in self._choices)
            self._edges[state, column] = [edge for edge in edges if not self._is_dead_end(edge[1])]
        return self._edges[state, column]

    def _is_dead_end(self, state: int) -> bool:
        if state not in self._dead_ends:
            row = self._transitions[state * self._letter_count : (state + 1) * self._letter_count]
            self._dead_ends[state] = not self._accepts[state] and set(row) == {state}
        return self._dead_ends[state]

    def _advanced(self, ways: dict[int, int], columns: list[int]) -> dict[int, int]:
        """In how many ways each state is reached, after these further columns."""
        for column in columns:
            _pulse()
            later: dict[int, int] = {}
            for state, count in ways.items():
                for _, target in self._edges_from(state, column):
                    later[target] = later.get(target, 0) + count
            ways = later
        return ways

    def _ways_to_accept(self, columns: list[int]) -> list[dict[int, int]]:
        """For each level, the states that are reached there, and in how many ways they accept."""
        layers = [{0}]
        for column in columns:
            _pulse()
            layers.append({t for state in layers[-1] for _, t in self._edges_from(state, column)})
        ways = [{state: int(self._accepts[state]) for state in layers.pop()}]
        for column in reversed(columns):
            _pulse()
            later = ways[-1]
            ways.append(
                {s: sum(later[t] for _, t in self._edges_from(s, column)) for s in layers.pop()}
            )
        return ways[::-1]

    def _word_of_rank(
        self, rank: int, columns: list[int], ways: list[dict[int, int]]
    ) -> list[Letter]:
        state, word = 0, []
        for column, later in zip(columns, ways[1:], strict=True):
            for letter, target in self._edges_from(state, column):
                if rank < later[target]:
                    word.append(letter)
                    state = target
                    break
                rank -= later[target]
        return word
