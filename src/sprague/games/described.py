"""A game whose rule may have a description, from which faster engines can work."""

from sprague.core.game import Game
from sprague.core.normal_play import NormalPlay
from sprague.core.positions import Form
from sprague.engines.automatic import Automatic, Plan
from sprague.engines.search import PlainSearch
from sprague.games.conventions import searched
from sprague.rules.described import Described


def described_game(ruleset: Described, *, misere: bool, loopy: bool = False) -> Game:
    def planner(form: Form) -> Plan:
        from sprague.engines.planning import plan_for

        return plan_for(ruleset, lambda: ruleset.describe(form), misere=misere)

    if loopy:
        return searched(ruleset, misere=misere, loopy=True)
    if misere:
        from sprague.engines.misere_sweep import MisereSweep

        return Game(MisereSweep(ruleset, planner))
    return Game(NormalPlay(Automatic(PlainSearch(ruleset), planner)))
