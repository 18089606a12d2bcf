"""Values against the size of one heap."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure

from sprague.core import allowances
from sprague.core.game import Game
from sprague.core.positions import IntArray
from sprague.engines.misere.presentation import presentation_of
from sprague.proofs.quotients import Quotient
from sprague.show.patterns import period_in, period_sentence
from sprague.show.plots.rare_values import rare_heaps
from sprague.show.plots.style import ACCENT, INK, POINT, add_legend, new_picture, whole_ticks
from sprague.show.tables import outcome_table
from sprague.solving.misere import periodic_quotient
from sprague.solving.periods import Period

_MOST_POINTS = 20_000
_BINS = (500, 250)
_BLOCK = 1 << 20
_PERIODS_UP_CLOSE = 3
_MOST_NAMED_ELEMENTS = 24
_DENSITY = LinearSegmentedColormap.from_list("density", ["#c9dcef", POINT, "#0b2545"])


def heap_picture(game: Game, count: int) -> Figure:
    if game.misere or game.loopy:
        return _outcomes(game, outcome_table(game, (count,)))
    table = game.table(count)
    period = period_in(game, table, prover_seconds=allowances.PICTURE)
    rare = rare_heaps(game, table)
    is_too_fine = period is not None and period.period * 40 < count > 300
    figure = new_picture(
        game,
        (9, 7 if is_too_fine else 5),
        "Grundy values",
        period_sentence(period) if period else "",
    )
    panels = figure.subplots(
        1 + is_too_fine, squeeze=False, height_ratios=[2, 1][: 1 + is_too_fine]
    )
    add_legend(figure, _draw(panels[0, 0], table, range(count), rare, period))
    if period and is_too_fine:
        reach = max(period.period * _PERIODS_UP_CLOSE, 24)
        near = range(max(period.preperiod - reach // 2, 0), min(period.preperiod + reach, count))
        _draw(panels[1, 0], table, near, rare, period)
        panels[1, 0].set_title("where the period starts", fontsize=9)
    return figure


def _draw(axes: Axes, table: IntArray, heaps: range, rare: Any, period: Period | None) -> list[Any]:
    """Returns what the legend should show."""
    start, values = heaps.start, table[heaps.start : heaps.stop]
    size = float(np.clip(5000 / len(heaps), 1.5, 24))
    if len(heaps) > _MOST_POINTS:
        _density(axes, values)
    else:
        (legal,) = np.nonzero(values > 0)
        axes.scatter(legal + start, values[legal], size, POINT, linewidths=0)
    size = max(size, 9)
    handles = []
    if rare is not None:
        is_rare = rare[start : heaps.stop] & (values > 0)
        look = {"marker": "^", "c": ACCENT, "edgecolors": INK, "linewidths": 0.3}
        handles += _mark(axes, values, is_rare, start, "rare value", s=size * 1.4, **look)
    look = {"marker": "x", "c": INK, "linewidths": 1}
    handles += _mark(axes, values, values == 0, start, "losing heap", s=size, **look)
    if period:
        first, last = (
            period.preperiod - 0.5,
            min(period.preperiod + period.period, heaps.stop) - 0.5,
        )
        line = "--" if period.theorem else ":"
        handles.append(axes.axvline(first, color=INK, ls=line, lw=1, label="end of the preperiod"))
        handles.append(axes.axvspan(first, last, color="#dddddd", zorder=-1, label="one period"))
    top = max(int(values.max()), 1)
    margin = max(len(heaps) / 100, 1)
    axes.set(xlabel="heap", ylabel="Grundy value", ylim=(-0.04 * top - 0.2, 1.04 * top + 0.2))
    axes.set_xlim(start - margin, heaps.stop - 1 + margin)
    whole_ticks(axes.xaxis, axes.yaxis, most=7)
    return handles


def _mark(
    axes: Axes, values: IntArray, chosen: Any, start: int, what: str, **look: Any
) -> list[Any]:
    (heaps,) = np.nonzero(chosen)
    label = f"{what} ({len(heaps):,})"
    if len(heaps) > _MOST_POINTS:  # one mark for all that would fall on the same spot
        rows = values[heaps].astype(np.int64) * _BINS[1] // (int(values.max()) + 1)
        spots = heaps * _BINS[0] // len(values) * _BINS[1] + rows
        heaps = heaps[np.unique(spots, return_index=True)[1]]
    if not len(heaps):
        return []
    is_many = len(heaps) > 2000
    return [axes.scatter(heaps + start, values[heaps], label=label, rasterized=is_many, **look)]


def _density(axes: Axes, values: IntArray) -> None:
    top = max(int(values.max()), 0) + 1
    per_row = -(-top // _BINS[1])
    columns, rows = _BINS[0], -(-top // per_row)
    counts = np.zeros(rows * columns, np.int64)
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK].astype(np.int64)
        spots = block // per_row * columns + (start + np.arange(len(block))) * columns // len(
            values
        )
        counts += np.bincount(spots[block >= 0], minlength=len(counts))
    image = axes.imshow(
        np.ma.masked_equal(counts.reshape(rows, columns), 0),
        _DENSITY,
        LogNorm(1, max(counts.max(), 10)),
        aspect="auto",
        origin="lower",
        interpolation="nearest",
        extent=(-0.5, len(values) - 0.5, -0.5, rows * per_row - 0.5),
    )
    axes.figure.colorbar(image, ax=axes, label="heaps in a cell of the picture", pad=0.01)


def _outcomes(game: Game, table: IntArray) -> Figure:
    quotient = periodic_quotient(game)
    if quotient and quotient.repetition:
        _, preperiod, period = quotient.repetition
        note = f"quotient of order {quotient.table.order:,}, with {Period(preperiod, period)}"
        figure = new_picture(game, (9, 5.5), "who wins a lone heap, and its element", note)
        axes, below = figure.subplots(2, sharex=True, height_ratios=[1, 3])
        _draw_elements(below, quotient, len(table))
    else:
        figure = new_picture(game, (9, 2.6), "who wins a lone heap")
        axes = figure.subplots()
        axes.set(xlabel="heap")
    for outcome, (marker, colour) in enumerate([("x", INK), ("o", POINT), ("s", ACCENT)]):
        size = float(np.clip(5000 / len(table), 4, 24))
        _mark(axes, table, table == outcome, 0, "", marker=marker, c=colour, s=size)
    rows = 2 + game.loopy
    axes.set_yticks(range(rows), ["the mover loses", "the mover wins", "a draw"][:rows])
    axes.set(ylim=(-0.5, rows - 0.5))
    whole_ticks(axes.xaxis)
    return figure


def _draw_elements(axes: Axes, quotient: Quotient, count: int) -> None:
    """The pretending function, with a row for each element in the order of its first heap."""
    heaps = range(0, count, count // _MOST_POINTS + 1)
    rows = {element: row for row, element in enumerate(dict.fromkeys(quotient.elements))}
    size = float(np.clip(5000 / len(heaps), 1.5, 24))
    axes.scatter(heaps, [rows[quotient.element(heap)] for heap in heaps], size, POINT, linewidths=0)
    if len(rows) <= _MOST_NAMED_ELEMENTS:
        names = presentation_of(quotient.table, quotient.elements).names
        axes.set_yticks(range(len(rows)), [names[element] for element in rows], fontsize=8)
    axes.set(xlabel="heap", ylabel="element")
