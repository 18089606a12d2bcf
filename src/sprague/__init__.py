"""Solve impartial games from their rules: who wins, by which move, and why.

The names in ``__all__`` are the public interface; every submodule is private.

>>> import sprague as sg
>>> sg.load("wythoff").outcome((3, 5))
<Outcome.P: 'P'>
"""

from typing import TYPE_CHECKING

from sprague.core.answers import Basis, Move, Outcome, SmithValue, Solution
from sprague.core.display import Displayed as _Displayed
from sprague.core.errors import CycleError, InputError, LimitError, RuleError, SpragueError
from sprague.core.game import Game
from sprague.core.limits import limits
from sprague.core.positions import Sum

# These load on first use: start-up is most of the time that a small command takes.
_HOMES = {
    "count_losing": "sprague.laws.counting",
    "discover": "sprague.laws.discovery",
    "Law": "sprague.laws.law",
    "load_law": "sprague.laws.saved",
    "period": "sprague.laws.periods",
    "Period": "sprague.laws.periods",
    "plot": "sprague.show.plots.plot",
    "game": "sprague.games.from_rule",
    "load": "sprague.games.loading",
    "Proof": "sprague.laws.proving.proof",
    "prove": "sprague.laws.proving.prove",
    "Genus": "sprague.engines.genus",
    "genus": "sprague.engines.genus",
    "graph": "sprague.games.graphs.tokens",
    "GraphLabels": "sprague.games.graphs.tokens",
    "label_graph": "sprague.games.graphs.tokens",
    "mix": "sprague.games.mixed",
    "Nimber": "sprague.core.nimbers",
    "nim_product": "sprague.core.nimbers",
    "remoteness": "sprague.engines.remoteness",
    "tartan": "sprague.games.tartan",
    "turning": "sprague.games.turning_rule",
}

if TYPE_CHECKING:
    from sprague.core.nimbers import Nimber, nim_product
    from sprague.engines.genus import Genus, genus
    from sprague.engines.remoteness import remoteness
    from sprague.games.from_rule import game
    from sprague.games.graphs.tokens import GraphLabels, graph, label_graph
    from sprague.games.loading import load
    from sprague.games.mixed import mix
    from sprague.games.tartan import tartan
    from sprague.games.turning_rule import turning
    from sprague.laws.counting import count_losing
    from sprague.laws.discovery import discover
    from sprague.laws.law import Law
    from sprague.laws.periods import Period, period
    from sprague.laws.proving.proof import Proof
    from sprague.laws.proving.prove import prove
    from sprague.laws.saved import load_law
    from sprague.show.plots.plot import plot
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'sprague' has no attribute {name!r}")
        globals()[name] = getattr(__import__(_HOMES[name], fromlist=[name]), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})


def _html_of(thing: object) -> str | None:
    from sprague.show.notebook import html_of

    return html_of(thing)


_Displayed._html_of = _html_of

__version__ = "0.1.0"

__all__ = [
    "Basis",
    "CycleError",
    "Game",
    "Genus",
    "GraphLabels",
    "InputError",
    "Law",
    "LimitError",
    "Move",
    "Nimber",
    "Outcome",
    "Period",
    "Proof",
    "RuleError",
    "SmithValue",
    "Solution",
    "SpragueError",
    "Sum",
    "count_losing",
    "discover",
    "game",
    "genus",
    "graph",
    "label_graph",
    "limits",
    "load",
    "load_law",
    "mix",
    "nim_product",
    "period",
    "plot",
    "prove",
    "remoteness",
    "tartan",
    "turning",
]
