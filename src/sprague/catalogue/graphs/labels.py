"""The outcome, value and remoteness of every vertex of a graph."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sprague.catalogue.graphs.token_values import TokenPlay
from sprague.core.errors import InputError
from sprague.core.game import Game, play_of
from sprague.core.positions import IntArray, Position, short_text
from sprague.core.questions import question

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class GraphLabels(NamedTuple):
    """What `label_graph` returns: for each of the ``vertices``, an entry of each NumPy array.

    ``outcomes`` are ``"N"``, ``"P"`` or ``"D"``. In ``values`` -1 is an infinite value, and under
    misère play they are None. In ``remoteness`` -1 is a draw.

    >>> import sprague as sg
    >>> sg.label_graph(sg.graph([(2, 1), (1, 0)])).values.tolist()
    [0, 1, 0]
    """

    vertices: Sequence[Position]
    outcomes: "NDArray[np.str_]"
    values: "IntArray | None"
    remoteness: IntArray


@question
def label_graph(game: Game) -> GraphLabels:
    """The outcome, value and remoteness of a lone token on every vertex of a game from `graph`.

    O(V + E), but for the values where there are cycles: O(E) for each different one at worst.

    >>> import sprague as sg
    >>> labels = sg.label_graph(sg.graph([("a", "b"), ("c", "c")], loopy=True))
    >>> dict(zip(labels.vertices, labels.outcomes.tolist()))
    {'a': 'N', 'b': 'P', 'c': 'D'}
    """
    play = play_of(game) if isinstance(game, Game) else None
    if not isinstance(play, TokenPlay):
        raise InputError(f"a game from sg.graph is needed, not {short_text(game)}")
    import numpy as np

    labelled, names, values = play.token_graph.graph, play.token_graph.names, None
    labelled.find_remoteness()
    lengths = np.frombuffer(labelled.kernel.all_remoteness(), np.int32).copy()
    if not (game.misere and game.loopy):
        labelled.find_values()
        values = np.frombuffer(labelled.kernel.all_values(), np.int32).copy()
    if not game.loopy and labelled.kernel.acyclic < labelled.size:
        for name in names:
            game.outcome(name)  # the first that reaches a cycle reports it
    kinds = np.where(lengths < 0, 2, (lengths & 1) ^ game.misere)
    outcomes = np.array(["P", "N", "D"])[kinds]
    return GraphLabels(names, outcomes, None if game.misere else values, lengths)
