"""The values of all the lower parts of a Hackenbush stalk, in O(n log n).

From the top down, each joint XORs its load into the value, and each edge adds 1. All the stalks
take those steps together, as the leaves of a binary trie that starts at the lowest bit. Adding 1
then swaps the children along one path, and an XOR is noted once for the whole trie.
"""

from collections.abc import Sequence

from sprague.core.limits import paced

_SHORT = 32


def stalk_values(loads: Sequence[int]) -> list[int]:
    """Item k is the value of the first k edges, where `loads[i]` stands on the top of edge i."""
    if len(loads) < _SHORT:
        return [_stalk_value(loads[:length]) for length in range(len(loads) + 1)]
    trie = _Trie((sum(loads) * 2 + len(loads)).bit_length())
    leaves = []
    for load in paced(loads[::-1], "trying the cuts"):
        leaves.append(trie.leaf_of_zero())
        trie.flipped ^= load
        trie.add_one()
    values = trie.values()
    return [0, *(values[leaf] for leaf in reversed(leaves))]


def _stalk_value(loads: Sequence[int]) -> int:
    value = 0
    for load in reversed(loads):
        value = (value ^ load) + 1
    return value


class _Trie:
    """A leaf's number is the bits on its path, XOR `flipped`. Node 0 is the root, so no child."""

    def __init__(self, bits: int) -> None:
        self._bits, self.flipped = bits, 0
        self._children = [[0, 0]]

    def leaf_of_zero(self) -> int:
        children, node = self._children, 0
        for place in range(self._bits):
            pair, side = children[node], self.flipped >> place & 1
            if not pair[side]:
                pair[side] = len(children)
                children.append([0, 0])
            node = pair[side]
        return node

    def add_one(self) -> None:
        node = 0
        for place in range(self._bits):
            self._children[node].reverse()
            # The carry goes on in the numbers whose bit has become 0.
            if not (node := self._children[node][self.flipped >> place & 1]):
                return

    def values(self) -> dict[int, int]:
        """The number of each leaf."""
        level = {0: self.flipped}
        for place in range(self._bits):
            level = {
                child: number ^ side << place
                for node, number in level.items()
                for side, child in enumerate(self._children[node])
                if child
            }
        return level
