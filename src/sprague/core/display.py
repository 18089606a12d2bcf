"""How a notebook finds an object's view, which a higher layer draws."""

from collections.abc import Callable
from typing import ClassVar


class Displayed:
    __slots__ = ()
    _html_of: ClassVar[Callable[[object], str | None]]

    def _repr_html_(self) -> str | None:
        return Displayed._html_of(self)
