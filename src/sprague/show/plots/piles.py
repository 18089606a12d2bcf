"""Heat maps of two piles, and slices of three."""

import contextlib
import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke

from sprague.core import allowances
from sprague.core.errors import SpragueError
from sprague.core.game import Game
from sprague.core.positions import IntArray, Shape
from sprague.laws.discover import discover
from sprague.laws.law import Law, claim_of
from sprague.show.law_lines import law_lines
from sprague.show.plots.style import ACCENT, INK, VALUES, add_legend, new_picture, whole_ticks
from sprague.show.tables import outcome_table

_MOST_SLICES = 12
_MOST_MARKS = 20_000
_FEW_MARKS = 150
_MOST_CELLS_A_SIDE = 1500
_MOST_NUMBERED = 20
_WINS, _DRAWS, _NO_POSITION = "#4d6a94", "#e6d36a", "#f2f2f2"


def pile_picture(game: Game, shape: Shape, *, with_law: bool) -> Figure:
    has_values = not (game.misere or game.loopy)
    table = game.table(shape) if has_values else outcome_table(game, shape)
    law = _law(game, len(shape)) if with_law else None
    note = f"{'proved' if law.proof else 'conjectured, not proved'}: {law}" if law else ""
    subject = "Grundy values" if has_values else "who wins"
    if len(shape) == 2:
        figure = new_picture(game, (7, 6.8), subject, note)
        panels, slices = [figure.subplots()], [table]
        panels[0].set(xlabel="a", ylabel="b")
    else:
        figure, panels, slices = _sliced(game, table, subject, note)
    colours = VALUES if has_values else ListedColormap([_WINS, _WINS, _DRAWS])
    scale = Normalize(0, max(int(table.max()), 1) if has_values else 2)
    inches = 5.3 if len(shape) == 2 else 2
    for axes, values in zip(panels, slices, strict=True):
        image = _heat_map(axes, values, colours, scale, inches)
        if has_values and len(shape) == 2 and max(shape) <= _MOST_NUMBERED:
            _number(axes, values)
    dot: dict[str, Any] = {"marker": "o", "mfc": "white", "mec": INK}
    handles: list[Any] = [Line2D([], [], ls="", label="the mover loses", **dot)]
    if has_values:
        bar = figure.colorbar(image, ax=panels, label="Grundy value", shrink=0.8)
        whole_ticks(bar.ax.yaxis)
    else:
        handles.append(Patch(color=_WINS, label="the mover wins"))
        handles += [Patch(color=_DRAWS, label="a draw")] * game.loopy
    if table.min() < 0:
        handles.append(Patch(facecolor=_NO_POSITION, edgecolor=INK, lw=0.5, label="not legal"))
    if law and len(shape) == 2:
        handles += _draw_lines(panels[0], law, shape)
    add_legend(figure, handles)
    return figure


def _draw_lines(axes: Axes, law: Law, shape: Shape) -> list[Any]:
    """Returns what the legend should show."""
    look: dict[str, Any] = {"color": ACCENT, "ls": "solid" if law.proof else "dashed"}
    look["path_effects"] = [withStroke(linewidth=2.4, foreground=INK)]
    lines = law_lines(claim_of(law), shape)
    axes.add_collection(LineCollection(lines, lw=1.2, zorder=2, **look), autolim=False)
    return [Line2D([], [], label="the law's lines", **look)] * bool(lines)


def _law(game: Game, piles: int) -> Law | None:
    with contextlib.suppress(SpragueError):
        return discover(game, piles=piles, seconds=allowances.PICTURE)
    return None


def _sliced(
    game: Game, table: IntArray, subject: str, note: str
) -> tuple[Figure, list[Axes], list[IntArray]]:
    firsts = range(0, len(table), -(-len(table) // _MOST_SLICES))
    columns = min(4, math.ceil(math.sqrt(len(firsts))))
    rows = -(-len(firsts) // columns)
    figure = new_picture(game, (max(2.3 * columns + 1.2, 6), 2.3 * rows + 1.3), subject, note)
    grid = figure.subplots(rows, columns, squeeze=False)
    for spare in grid.flat[len(firsts) :]:
        spare.remove()
    panels = list(grid.flat[: len(firsts)])
    for index, (axes, first) in enumerate(zip(panels, firsts, strict=True)):
        axes.set_title(f"a = {first}", fontsize=9)
        axes.tick_params(labelsize=8)
        axes.set(xlabel="b" * (index + columns >= len(panels)), ylabel="c" * (index % columns == 0))
    return figure, panels, [table[first] for first in firsts]


def _heat_map(axes: Axes, values: IntArray, colours: Any, scale: Normalize, inches: float) -> Any:
    width, height = values.shape
    sample = values[:: -(-width // _MOST_CELLS_A_SIDE), :: -(-height // _MOST_CELLS_A_SIDE)]
    image = axes.imshow(
        np.where(sample < 0, np.nan, sample).T,
        colours,
        scale,
        origin="lower",
        interpolation="nearest",
        aspect="equal" if max(values.shape) <= 3 * min(values.shape) else "auto",
        extent=(-0.5, width - 0.5, -0.5, height - 0.5),
    )
    axes.set_facecolor(_NO_POSITION)
    axes.autoscale(enable=False)
    losing = np.argwhere(values == 0)
    if len(losing) > _MOST_MARKS:
        losing = np.random.default_rng(0).choice(losing, _MOST_MARKS, replace=False)
    least = 4 if len(losing) <= _FEW_MARKS else 1.6
    points = float(np.clip(0.8 * 72 * inches / max(values.shape), least, 16))
    look = {"edgecolors": INK, "linewidths": 0.5 * (points > 3), "rasterized": len(losing) > 2000}
    axes.scatter(losing[:, 0], losing[:, 1], points**2, "white", zorder=3, **look)  # type: ignore[arg-type]
    whole_ticks(axes.xaxis, axes.yaxis, most=8 if inches > 3 else 4)
    return image


def _number(axes: Axes, values: IntArray) -> None:
    for (a, b), value in np.ndenumerate(values):
        if value >= 0:
            ink = "white" if 0 < value < 0.55 * values.max() else INK
            axes.text(a, b, str(value), color=ink, ha="center", va="center", fontsize=8, zorder=4)
