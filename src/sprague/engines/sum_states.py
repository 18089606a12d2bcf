"""Whole sums as single states, for play in which XOR does not apply.

Neither the order of the parts nor a part without moves can affect play, so a state is the
sorted tuple of the numbers given to its parts that have moves.
"""

from collections.abc import Iterator
from typing import TypeAlias

from sprague.core.positions import Position, Sum, parts_of
from sprague.core.ruleset import Ruleset

State: TypeAlias = tuple[int, ...]


class SumStates:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._parts: list[Position] = []
        # A part's number in a tuple of its own, or no number if it has no moves.
        self.met: dict[Position, State] = {}

    def state(self, position: Position) -> State:
        if type(position) is Sum:
            return tuple(sorted(number for part in position.parts for number in self.state(part)))
        if not self._ruleset.has_canonical_forms:
            return self._number(position)
        pieces = parts_of(self._ruleset.canonical(position))
        return tuple(sorted(number for piece in pieces for number in self._number(piece)))

    def known(self, position: Position) -> State | None:
        """The state, if all its parts have been met. The rule has no canonical forms."""
        if type(position) is not Sum:
            return self.met.get(position)
        if not all(map(self.met.__contains__, position.parts)):
            return None
        return self.state(position)

    def _number(self, part: Position) -> State:
        if part not in self.met:
            if any(True for _ in self._ruleset.options(part)):
                self._parts.append(part)
                self.met[part] = (len(self._parts) - 1,)
            else:
                self.met[part] = ()
        return self.met[part]

    def position(self, state: State) -> Position:
        parts = [self._parts[number] for number in state]
        return parts[0] if len(parts) == 1 else Sum(*parts)

    def successors(self, state: State) -> Iterator[State]:
        for index, number in enumerate(state):
            if index and number == state[index - 1]:
                continue
            rest = state[:index] + state[index + 1 :]
            for option in self._ruleset.options(self._parts[number]):
                yield tuple(sorted(rest + self.state(option))) if rest else self.state(option)


def largest_part(position: Position) -> Position:
    """The part that says most about the size of a search."""
    parts = parts_of(position)
    return max(parts) if parts and all(type(part) is int for part in parts) else position
