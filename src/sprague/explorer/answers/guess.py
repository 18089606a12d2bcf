"""The user's guess: what it gives at each cell, and its proof or refutation."""

import itertools
from typing import TYPE_CHECKING, Any

from sprague.core.digits import decimal
from sprague.core.errors import InputError
from sprague.core.limits import paced
from sprague.core.positions import IntArray, Piles, Shape
from sprague.explorer.answers.session import Request
from sprague.explorer.answers.table import window_of
from sprague.explorer.answers.texts import move_words
from sprague.show.solutions import retypable_text

if TYPE_CHECKING:
    from sprague.study.guesses import Guess

# What is predicted where the formula has no value, and where it says nothing.
_NO_VALUE, _SILENT = -1, -2
_LARGEST = 2**31 - 1


def predict(request: Request) -> bytes:
    """32-bit integers: whether the guess gives values, and then what it gives at each cell."""
    import numpy as np

    from sprague.study.guesses import Guess

    guess = Guess(request.scope, request.field("guess", str))
    cells = _evaluated(guess, *window_of(request))
    return np.append(int(guess.claim.gives_values), cells).astype("<i4").tobytes()


def _evaluated(guess: "Guess", shape: Shape, others: Piles) -> IntArray:
    import numpy as np

    from sprague.formulas.claims import Claim
    from sprague.formulas.vectors import fits_machine_integers, on_arrays

    claim, axes = guess.claim, (*np.indices(shape, sparse=True), *map(np.asarray, others))
    if (
        isinstance(claim, Claim)
        and len(claim.piles) == len(axes)
        and not claim.is_recursive
        and fits_machine_integers(claim.expr, max(*shape, *others, 0))
    ):
        cells = on_arrays(claim.expr, dict(zip(claim.piles, axes, strict=True)))
        return np.broadcast_to(np.clip(cells, _NO_VALUE, _LARGEST), shape)
    indices = paced(itertools.product(*map(range, shape)))
    return np.array([_predicted(guess, (*index, *others)) for index in indices])


def _predicted(guess: "Guess", index: Piles) -> int:
    try:
        claimed = guess.at_cell(index)
    except InputError:
        return _NO_VALUE
    return _SILENT if claimed is None else min(max(claimed, _NO_VALUE), _LARGEST)


def prove(request: Request) -> dict[str, Any]:
    from sprague.study.guesses import Guess

    game, scope = request.game, request.scope
    guess = Guess(scope, request.field("guess", str))
    if scope.known and guess.is_the_known_formula:
        details = [f"By a known theorem, {scope.known.reason}."]
        return {"status": "proved", "claim": f"g(n) = {scope.known.formula}", "details": details}
    proof, cell, position = guess.verdict(request.like)
    is_refuted = proof.status == "refuted"
    return {
        "status": proof.status,
        "hasArgument": proof.proved,
        "claim": proof.claim,
        "details": [*filter(None, [proof.failure, proof.reason]), *proof.obligations],
        "move": proof.move and move_words(game, proof.move, with_option=not scope.lone),
        "counterexample": retypable_text(game, position) if is_refuted else None,
        "cell": cell and list(map(decimal, cell)),
    }
