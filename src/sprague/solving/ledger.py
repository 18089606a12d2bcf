"""What a game's earlier questions have cost, so that many cheap ones add up to a dearer method."""


class Ledger:
    """It is kept for one kind of position."""

    def __init__(self) -> None:
        # The counted work of the attempts that answered.
        self.total = self._largest = 0.0
        # For each method, the recurring work at its latest turn, and that turn's budget.
        self._turns: dict[str, tuple[float, float]] = {}
        self._longest_answers: dict[str, float] = {}

    def credit(self, method: str) -> float:
        """The work since the method's latest turn, once that would pay for one twice as long."""
        before, turn = self._turns.get(method, (0, 0))
        since = self._recurring - before
        return since if since >= 2 * turn else 0

    @property
    def _recurring(self) -> float:
        """One large table is no sign that more will follow."""
        return self.total - self._largest

    def note_turn(self, method: str, turn: float) -> None:
        self._turns[method] = self._recurring, turn

    def longest_answer(self, attempt: str) -> float:
        return self._longest_answers.get(attempt, 0)

    def note_answer(self, attempt: str, work: float) -> None:
        self._longest_answers[attempt] = max(self.longest_answer(attempt), work)
        self.total, self._largest = self.total + work, max(self._largest, work)
