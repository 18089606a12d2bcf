"""The engines of the number game. Its rays are known, so its rule need not be read."""

from sprague.catalogue.piles.one_or_all import OneOrAll
from sprague.core.positions import Arity
from sprague.core.ruleset import Ruleset
from sprague.engines.search import PlainSearch
from sprague.solving.game_engines import Boxes, GameEngines

_MOST_SIEVED_PILES = 32


class NumberEngines(GameEngines):
    def __init__(self, ruleset: Ruleset) -> None:
        super().__init__(ruleset, [OneOrAll(ruleset)], PlainSearch(ruleset))

    def boxes_for(self, arity: Arity) -> Boxes:
        from sprague.engines.box import BoxEngine
        from sprague.engines.line_sieve import LineSieve

        piles = range(arity or 1)
        if len(piles) > _MOST_SIEVED_PILES:
            return Boxes()
        rays = {tuple(int(pile == one) for pile in piles) for one in piles} | {(1,) * len(piles)}
        return Boxes([BoxEngine(self.ruleset, arity, LineSieve(tuple(rays)))])
