"""What a family tells the catalogue about its games, without loading any of them."""

import importlib
from collections.abc import Callable
from typing import Any

from sprague.core.game import Game


class Entry:
    """A game with a name. `maker` names a function in the games.py of its family.

    That takes `fixed`, then the text after the colon if the spec has one, and `misere`. If the
    game `is_file`, that text is a path, and the maker also takes `loopy`.
    """

    # The family sets this.
    family: "Family"

    def __init__(
        self,
        spec: str,
        rules: str,
        position: str,
        maker: str,
        fixed: tuple[Any, ...] = (),
        *,
        argument: str = "",
        small_argument: str = "",
        is_file: bool = False,
    ) -> None:
        self.spec, self.rules, self.position = spec, rules, position
        self.argument, self.is_file = argument, is_file
        # With this argument the example is small enough to draw.
        self.small_argument = small_argument or argument
        self._maker, self._fixed = maker, fixed
        self.name = spec.partition(":")[0].removesuffix("[")

    @property
    def example(self) -> str:
        return f"{self.name}{':' * bool(self.argument)}{self.argument} {self.position}"

    def accepts(self, argument: str) -> bool:
        return "[:" in self.spec or bool(argument) == (":" in self.spec)

    def make(self, argument: str, **conventions: bool) -> Game:
        arguments = (*self._fixed, argument) if ":" in self.spec else self._fixed
        return self.family.maker(self._maker)(*arguments, **conventions)


class Family:
    """The games of one folder. `package` is that folder's `__name__`.

    A family may also have games without names, such as heap codes. It then overrides the last three
    methods.
    """

    def __init__(self, package: str, title: str, entries: tuple[Entry, ...]) -> None:
        self.package, self.title, self.entries = package, title, entries
        for entry in entries:
            entry.family = self

    def maker(self, name: str) -> Callable[..., Game]:
        make: Callable[..., Game] = getattr(importlib.import_module(f"{self.package}.games"), name)
        return make

    def load_unnamed(self, spec: str, *, misere: bool, loopy: bool) -> Game | None:
        """The game that a spec without a name stands for, if it is of this family."""
        return None

    def is_surely_a_spec(self, word: str) -> bool:
        """Whether a word can only be such a spec, and not the start of a position."""
        return False

    def is_a_file(self, spec: str) -> bool:
        """Whether such a spec is a path."""
        return False
