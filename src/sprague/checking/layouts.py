"""How positions are written for a program, and how its answers are read."""

import re
from typing import NamedTuple

from sprague.checking.problems import Problem, Test
from sprague.core.answers import Outcome
from sprague.core.digits import decimal
from sprague.core.errors import InputError
from sprague.core.positions import Piles
from sprague.games.judges import JUDGES

_FIELD = re.compile(r"\{([^{}]*)\}")
_LETTERS = "abcdefghijklm"
_COMMON_WORDS = {
    Outcome.N: {"win", "wins", "yes", "first", "alice", "1", "n", "true", "bitlgm"},
    Outcome.P: {"lose", "loses", "loss", "no", "second", "bob", "0", "p", "false", "bitaryo"},
    Outcome.D: {"draw", "d", "tie"},
}


class Layout(NamedTuple):
    """`head` comes once, and `template` for each position. Without `words`, common ones count."""

    template: str
    head: str = ""
    words: dict[Outcome, str] | None = None
    asks_values: bool = False

    def text(self, test: Test) -> str:
        def filled(template: str, numbers: Piles) -> str:
            fields = dict(zip(_LETTERS, map(decimal, numbers), strict=False))
            fields |= {"piles": " ".join(map(decimal, numbers)), "count": str(len(numbers))}
            fields |= {"n": str(test.length or numbers[0]), "tests": str(len(test.queries))}
            return _FIELD.sub(lambda found: fields[found[1]], template).removesuffix("\n") + "\n"

        head = filled(self.head, test.queries[0]) if self.head else ""
        return head + "".join(filled(self.template, numbers) for numbers in test.queries)

    def expected(self, problem: Problem, test: Test) -> list[str]:
        if self.asks_values:
            return [decimal(problem.value(test.length, numbers)) for numbers in test.queries]
        outcomes = (problem.outcome(test.length, numbers) for numbers in test.queries)
        names = {Outcome.N: "win", Outcome.P: "lose", Outcome.D: "draw"} | (self.words or {})
        return [names[outcome] for outcome in outcomes]

    def answers(self, output: str) -> list[str]:
        """The output's words, as `expected` would have them."""
        if self.words or self.asks_values:
            return output.split()
        names = {Outcome.N: "win", Outcome.P: "lose", Outcome.D: "draw"}
        known = {word: names[key] for key, words in _COMMON_WORDS.items() for word in words}
        return [known.get(word.lower(), word) for word in output.split()]


def judge_layout(name: str) -> Layout:
    words = {Outcome.N: JUDGES[name].win, Outcome.P: JUDGES[name].loss}
    return Layout("{count}\n{piles}", "{n}\n{tests}" * (name == "haoi2015"), words)


def template_layout(text: str) -> Layout:
    """The lines up to the one with {tests} are the head."""
    text = text.replace("\\n", "\n")
    for field in _FIELD.findall(text):
        if field not in ("piles", "count", "n", "tests", *_LETTERS):
            raise InputError(
                f"--input has no field {{{field}}}; there are {{piles}}, {{count}}, {{a}}, "
                "{b}, ..., {n} and {tests}"
            )
    split = re.fullmatch(r"(.*\{tests\}[^\n]*)\n(.+)", text, re.DOTALL)
    layout = Layout(split[2], split[1]) if split else Layout(text)
    if not set(_FIELD.findall(layout.template)) - {"count", "tests"} or (
        "{tests}" in layout.template
    ):
        raise InputError('--input must end with the lines of a position, as in "{count}\\n{piles}"')
    return layout


def named_piles(layout: Layout) -> int:
    """How many piles the template names one by one."""
    letters = [field for field in _FIELD.findall(layout.template) if field in set(_LETTERS)]
    return max((_LETTERS.index(letter) + 1 for letter in letters), default=0)
