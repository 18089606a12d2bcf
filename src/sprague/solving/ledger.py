"""What a game's earlier questions have cost, so that many cheap ones add up to a dearer method."""


class Ledger:
    """It is kept for one kind of position."""

    def __init__(self) -> None:
        # The counted work of the attempts that answered.
        self.total = 0.0
        # For each method, the total at its latest turn, and that turn's budget.
        self._turns: dict[str, tuple[float, float]] = {}

    def credit(self, method: str) -> float:
        """The work since the method's latest turn, once that would pay for one twice as long."""
        total, turn = self._turns.get(method, (0, 0))
        return self.total - total if self.total - total >= 2 * turn else 0

    def note_turn(self, method: str, turn: float) -> None:
        self._turns[method] = self.total, turn

    def note_answer(self, work: float) -> None:
        self.total += work
