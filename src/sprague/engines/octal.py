"""Heaps under an octal code: values up to a proved period, and from the period after that.

With t the largest removal, if G(n + p) = G(n) for n0 <= n < 2 * n0 + p + t and n0 >= 1, then it
holds for all n >= n0 (Guy and Smith, 1956): beyond that window the larger part of any split is
at least n0, and so may grow or shrink by p.
"""

import math

from sprague.core.limits import Pulse
from sprague.core.positions import Shape
from sprague.engines.tabulator import Cost, Grid, Tabulator, Unsuited, seconds_for, table_bytes
from sprague.rules.shapes.breaks import Breaks

_MOST_HEAPS_TO_PROVE = 4096


class Octal(Tabulator):
    name = "the octal period"

    def __init__(self, breaks: Breaks) -> None:
        self._breaks = breaks

    def explain(self) -> str:
        return "An octal code: once a period is proved, it gives every later heap."

    def cost(self, shape: Shape) -> Cost:
        return Cost(seconds_for(shape[0], 5), table_bytes(shape))

    def fill(self, shape: Shape) -> Grid:
        import numpy as np

        breaks, pulse = self._breaks, Pulse(self.name)
        values = np.zeros(_MOST_HEAPS_TO_PROVE, np.int32)
        for heap in range(len(values)):
            pulse()
            reached = [0] if heap in breaks.to_none else []
            reached += [values[heap - removed] for removed in breaks.to_one if heap > removed]
            rests = [values[1 : max(heap - removed, 1)] for removed in breaks.to_two]
            options = np.concatenate([np.array(reached, np.int32), *(r ^ r[::-1] for r in rests)])
            values[heap] = np.argmin(np.bincount(options, minlength=options.max(initial=0) + 2))
        for period in range(1, 0 if breaks.to_unequal else len(values) // 2):
            differing = np.flatnonzero(values[period:] != values[:-period])
            start = max(1, differing[-1] + 1 if len(differing) else 0)
            if 2 * (start + period) + breaks.largest_removal <= len(values):
                cycle = np.tile(values[start : start + period], math.ceil(shape[0] / period))
                return Grid(shape, np.concatenate([values[:start], cycle])[: shape[0]].data)
        raise Unsuited("no period is proved")
