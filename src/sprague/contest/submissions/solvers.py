"""What a submission computes, in no language yet."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from sprague.core.answers import Basis
from sprague.formulas.expressions import Var
from sprague.laws.law import Law
from sprague.rules.description import Description


class Routine(NamedTuple):
    """A function called `grundy` if it gives values, and else `loses`.

    `source` takes a language. The function's last arguments are the `parameters`. `standing` says
    in a sentence what it rests on.
    """

    source: Callable[[str], str]
    gives_values: bool
    parameters: tuple[str, ...]
    basis: Basis
    standing: str
    # Whether it may need more than a judge's usual second.
    is_slow: bool = False

    @property
    def name(self) -> str:
        return "grundy" if self.gives_values else "loses"


class Case(NamedTuple):
    """How the routine answers the positions of `pile_count` numbers, at these parameters' `values`.

    It takes the numbers as "arguments", or the "whole" position. Else the answer is an XOR: over
    "each" number, or over the indices of the "odd" ones.
    """

    routine: Routine
    use: Literal["arguments", "whole", "each", "odd"]
    pile_count: int | None = None
    values: Mapping[str, int] = {}


def routine_of(law: Law, parameters: tuple[str, ...]) -> Routine:
    standing = f"Proved: {law}."
    if not law.proof:
        standing = f"Conjectured, NOT PROVED: {law}. It was tested on {law.tested}."
    return Routine(law.export, law.gives_values, parameters, law.basis, standing)


class TablePlan(NamedTuple):
    """The description's piles are the position's `pile_count`, and then the parameters.

    Positions up to `most` are filled in rising order if the table `is_dense`. Any other is
    evaluated when a move needs it.
    """

    description: Description
    pile_count: int
    names: dict[Var, str]
    bounds: tuple[range, ...]
    is_dense: bool
    gives_values: bool
    misere: bool
