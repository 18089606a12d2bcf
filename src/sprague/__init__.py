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
    "count_losing": "sprague.solving.counting",
    "discover": "sprague.laws.discover",
    "Law": "sprague.laws.law",
    "load_law": "sprague.laws.saved",
    "period": "sprague.solving.periods",
    "Period": "sprague.solving.periods",
    "plot": "sprague.show.plots.plot",
    "game": "sprague.catalogue.users.from_rule",
    "load": "sprague.catalogue.loading",
    "Proof": "sprague.proofs.proof",
    "prove": "sprague.laws.prove",
    "verify": "sprague.proofs.verify",
    "Genus": "sprague.engines.genus",
    "genus": "sprague.engines.genus",
    "graph": "sprague.catalogue.graphs.games",
    "GraphLabels": "sprague.catalogue.graphs.labels",
    "label_graph": "sprague.catalogue.graphs.labels",
    "misere_form": "sprague.engines.misere.forms",
    "MisereForm": "sprague.engines.misere.forms",
    "misere_quotient": "sprague.solving.quotients",
    "MisereQuotient": "sprague.solving.quotients",
    "mix": "sprague.catalogue.mixed",
    "Nimber": "sprague.catalogue.coins.nimbers",
    "nim_product": "sprague.catalogue.coins.nimbers",
    "remoteness": "sprague.solving.remoteness",
    "tartan": "sprague.catalogue.coins.games",
    "turning": "sprague.catalogue.coins.games",
}

if TYPE_CHECKING:
    from sprague.catalogue.coins.games import tartan, turning
    from sprague.catalogue.coins.nimbers import Nimber, nim_product
    from sprague.catalogue.graphs.games import graph
    from sprague.catalogue.graphs.labels import GraphLabels, label_graph
    from sprague.catalogue.loading import load
    from sprague.catalogue.mixed import mix
    from sprague.catalogue.users.from_rule import game
    from sprague.engines.genus import Genus, genus
    from sprague.engines.misere.forms import MisereForm, misere_form
    from sprague.laws.discover import discover
    from sprague.laws.law import Law
    from sprague.laws.prove import prove
    from sprague.laws.saved import load_law
    from sprague.proofs.proof import Proof
    from sprague.proofs.verify import verify
    from sprague.show.plots.plot import plot
    from sprague.solving.counting import count_losing
    from sprague.solving.periods import Period, period
    from sprague.solving.quotients import MisereQuotient, misere_quotient
    from sprague.solving.remoteness import remoteness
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

__version__ = "0.3.0"

__all__ = [
    "Basis",
    "CycleError",
    "Game",
    "Genus",
    "GraphLabels",
    "InputError",
    "Law",
    "LimitError",
    "MisereForm",
    "MisereQuotient",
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
    "misere_form",
    "misere_quotient",
    "mix",
    "nim_product",
    "period",
    "plot",
    "prove",
    "remoteness",
    "tartan",
    "turning",
    "verify",
]
