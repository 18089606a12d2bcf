"""A ruleset whose moves may have a description."""

from abc import abstractmethod
from typing import TYPE_CHECKING

from sprague.core.positions import Form
from sprague.core.ruleset import Ruleset

if TYPE_CHECKING:
    from sprague.rules.description import Description


class Described(Ruleset):
    @abstractmethod
    def describe(self, form: Form) -> "Description":
        """The moves of a tuple of `form` piles, or of one heap for None. Raises Unreadable."""
