"""Green Hackenbush: cut an edge, and whatever no longer reaches the ground falls.

By the fusion principle the vertices of a cycle can be merged, which turns its edges into loops,
each worth 1. What is left is a tree of bridges. By the colon principle a bridge that carries the
value v is worth v + 1, and what stands on one vertex adds by XOR. Source: Winning Ways, chapter 7.

A move's effect follows the same path down. So the value that each fused part must take is passed
up from the ground, and only the cuts inside cycles need a new look.

Such a cut turns into bridges just the edges that lie on the same cycles as the one that is cut.
Those form a ring, with a fused part between each two. The cut leaves two stalks of the ring, and
the stalks of all its cuts are valued together, by one pass from each end.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sprague.catalogue.graphs.hackenbush_rules import Edges, GreenHackenbush
from sprague.catalogue.graphs.stalks import stalk_values
from sprague.core.answers import Basis, Justification
from sprague.core.engine import Engine
from sprague.core.limits import paced
from sprague.core.nim_sums import nim_sum
from sprague.core.positions import Position
from sprague.engines.search_budget import collector_paused


class _Climb(NamedTuple):
    """A depth-first tree from the ground. `order` pairs each vertex with the edge to it."""

    order: dict[Position, int]
    parents: dict[Position, Position]
    # The vertices whose edge from below is a bridge.
    bridged: set[Position]
    # Of each vertex with all that the tree puts above it, once cycles are fused.
    values: dict[Position, int]
    # Each edge that is not in the tree, with its upper and its lower end.
    chords: list[tuple[int, Position, Position]]


@collector_paused()
def _climb(edges: Edges, ground: Position) -> _Climb:
    around = defaultdict(list)
    for index, (a, b) in enumerate(edges):
        around[a].append((b, index))
        around[b].append((a, index))
    found = _Climb({ground: -1}, {}, set(), defaultdict(int), [])
    order, parents, bridged, values, chords = found
    depths, lowest, used = {ground: 0}, {ground: 0}, [False] * len(edges)
    stack = [(ground, iter(around[ground]))]
    while stack:
        vertex, ways = stack[-1]
        for other, index in ways:
            if used[index]:
                continue
            used[index] = True
            if other in order:
                lowest[vertex] = min(lowest[vertex], depths[other])
                values[vertex] ^= 1
                chords.append((index, vertex, other))
                continue
            order[other], parents[other] = index, vertex
            depths[other] = lowest[other] = len(stack)
            stack.append((other, iter(around[other])))
            break
        else:
            stack.pop()
            if stack:
                parent = stack[-1][0]
                lowest[parent] = min(lowest[parent], lowest[vertex])
                if lowest[vertex] == depths[vertex]:
                    bridged.add(vertex)
                values[parent] ^= values[vertex] + 1 if vertex in bridged else values[vertex] ^ 1
    return found


class _Ring(NamedTuple):
    """Its edges in their order round it, and the values of the fused parts between them.

    `vertex` is in the ring. The part before the first edge and after the last is the lowest.
    """

    vertex: Position
    edges: list[int]
    between: list[int]


def _rings(tree: _Climb) -> Iterator[_Ring]:
    """Edges are in one ring if the same chords pass over them."""
    numbers = {vertex: number for number, vertex in enumerate(tree.order)}
    # The count of the chords over the edge below a vertex, and the sums of their ends' numbers.
    # Down a path, a chord that ends is replaced only by one that ends lower, so no two sets agree.
    counts, uppers, lowers = (dict.fromkeys(numbers, 0) for _ in range(3))
    for _, upper, lower in tree.chords:
        for end, sign in ((upper, 1), (lower, -1)):
            counts[end] += sign
            uppers[end] += sign * numbers[upper]
            lowers[end] += sign * numbers[lower]
    above: defaultdict[tuple[int, int, int], list[Position]] = defaultdict(list)
    for vertex, parent in reversed(tree.parents.items()):
        for sums in (counts, uppers, lowers):
            sums[parent] += sums[vertex]
        if counts[vertex]:
            above[counts[vertex], uppers[vertex], lowers[vertex]].append(vertex)

    def ring_of(highest_first: list[Position]) -> _Ring:
        vertices, values = highest_first[::-1], tree.values
        between = [values[a] ^ values[b] ^ 1 for a, b in itertools.pairwise(vertices)]
        return _Ring(vertices[0], [tree.order[vertex] for vertex in vertices], between)

    for index, upper, lower in tree.chords:
        if vertices := above.pop((1, numbers[upper], numbers[lower]), None):
            lowest, edges, between = ring_of(vertices)
            yield _Ring(lowest, [*edges, index], [*between, tree.values[vertices[0]] ^ 1])
        else:
            yield _Ring(upper, [index], [])
    yield from map(ring_of, above.values())


def _changes(ring: _Ring) -> Iterator[int]:
    """For each of its edges, the XOR of the fused part's values before and after the cut."""
    whole = nim_sum(ring.between) ^ len(ring.edges) % 2
    rising, falling = stalk_values(ring.between), stalk_values(ring.between[::-1])[::-1]
    return (whole ^ one ^ other for one, other in zip(rising, falling, strict=True))


class Hackenbush(Engine):
    ruleset: GreenHackenbush

    def __init__(self, ruleset: GreenHackenbush) -> None:
        super().__init__(ruleset)
        self._ground = ruleset.ground
        self._latest: tuple[Position, int] = ((), 0)

    def explain(self) -> str:
        return "The fusion and colon principles: cycles become loops, and a bridge adds 1."

    def value(self, part: Position) -> int:
        if part is not self._latest[0]:
            self._latest = part, _climb(self.ruleset.fused(part), self._ground).values[self._ground]
        return self._latest[1]

    def justification(self, part: Position) -> Justification:
        reason = f"By the fusion and colon principles the picture is worth {self.value(part)}."
        return Justification(Basis.PROVED, reason)

    def options_worth(self, part: Position, value: int) -> Iterator[Position]:
        return (self.ruleset.cut(part, index) for index in self._cuts(part, value))

    def count_options_worth(self, part: Position, value: int) -> int:
        return len(self._cuts(part, value))

    @collector_paused()
    def _cuts(self, part: Position, value: int) -> list[int]:
        """The indices of the edges whose cut leaves this value, in order."""
        ground = self._ground
        tree = _climb(self.ruleset.fused(part), ground)
        # Each fused part goes by its lowest vertex. A cut in it must change its value by an XOR
        # with `changes`, if any cut there will do.
        feet, changes, cuts = {ground: ground}, {ground: tree.values[ground] ^ value}, []
        for vertex, parent in tree.parents.items():
            feet[vertex] = vertex if vertex in tree.bridged else feet[parent]
            if vertex in tree.bridged and feet[parent] in changes:
                needed = changes[feet[parent]] ^ (tree.values[vertex] + 1)
                if needed:
                    changes[vertex] = tree.values[vertex] ^ (needed - 1)
                else:
                    cuts.append(tree.order[vertex])
        for ring in paced(_rings(tree), "trying the cuts"):
            if (wanted := changes.get(feet[ring.vertex])) is not None:
                cuts += itertools.compress(ring.edges, map(wanted.__eq__, _changes(ring)))
        return sorted(cuts)
