"""Games on graphs and trees."""

from sprague.catalogue.family import Entry, Family
from sprague.core.game import Game

_EXTENSIONS = (
    *(".edges", ".edgelist", ".adjlist", ".csv", ".tsv", ".txt"),
    *(".dot", ".gv", ".graphml", ".gml", ".gexf", ".g6", ".s6", ".json"),
)


class _GraphFamily(Family):
    """A graph file is the game of moving a token on it."""

    def load_unnamed(self, spec: str, *, misere: bool, loopy: bool) -> Game | None:
        if not self.is_surely_a_spec(spec):
            return None
        return self.maker("graph")(spec, misere=misere, loopy=loopy)

    def is_surely_a_spec(self, word: str) -> bool:
        return word.lower().endswith(_EXTENSIONS)

    def is_a_file(self, spec: str) -> bool:
        return self.is_surely_a_spec(spec)


_ENTRIES = (
    Entry(
        "graph:FILE",
        "Move a token along an edge of a directed graph.",
        "a b",
        "graph",
        argument="examples/maze.dot",
        is_file=True,
    ),
    Entry(
        "hackenbush[:GROUND]",
        "Cut an edge; what no longer reaches the ground, vertex 0, falls.",
        "0-1-2-3-1 3-4",
        "hackenbush",
    ),
    Entry(
        "tree-pruning",
        "Cut a branch off a tree, written as the list of its children.",
        "'[[],[[],[[]]]]'",
        "tree_pruning",
    ),
    Entry(
        "node-kayles",
        "Take a vertex with its neighbours.",
        "a-b-c-a c-d-e f",
        "node_kayles",
    ),
    Entry(
        "arc-kayles",
        "Take an edge with its two ends.",
        "a-b-c-a c-d-e",
        "arc_kayles",
    ),
)
FAMILY = _GraphFamily(__name__, "Graphs", _ENTRIES)
