"""What the pictures share."""

import io
import textwrap
from typing import Any

from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from sprague.core.game import Game

# Its lightness rises evenly, and it looks much the same without colour vision.
VALUES = colormaps["cividis"]
INK, MUTED, POINT, ACCENT = "black", "#8a8a8a", "#2f6fae", "#f0a202"
DOTS_PER_INCH = 150
_CHARACTERS_PER_INCH = 13


class Picture(Figure):
    """A notebook shows it without pyplot."""

    def _repr_png_(self) -> bytes:
        stream = io.BytesIO()
        self.savefig(stream, format="png", dpi=100)
        return stream.getvalue()


def new_picture(game: Game, size: tuple[float, float], subject: str, note: str = "") -> Figure:
    figure = Picture(figsize=size, dpi=DOTS_PER_INCH, layout="constrained")
    title = f"{game.name}{' (misère)' * game.misere}: {subject}"
    width = int(size[0] * _CHARACTERS_PER_INCH)
    lines = textwrap.wrap(title, width, max_lines=2) + textwrap.wrap(note, width, max_lines=3)
    figure.suptitle("\n".join(lines), fontsize=10, parse_math=False)
    return figure


def add_legend(figure: Figure, handles: list[Any]) -> None:
    if handles:
        figure.legend(
            handles=handles, loc="outside lower center", ncols=4, frameon=False, fontsize=9
        )


def whole_ticks(*axes: Any, most: int = 8) -> None:
    for axis in axes:
        axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
