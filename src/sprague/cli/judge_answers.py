"""sprague solve --from FILE --input TEMPLATE"""

import itertools
import sys
from collections.abc import Callable
from typing import TextIO

from sprague.cli.options import json_text
from sprague.contest.formats import Format
from sprague.contest.judge_input import Question, layout_for, read_questions
from sprague.core.answers import Basis, Outcome
from sprague.core.digits import decimal
from sprague.core.errors import located
from sprague.core.evidence import Evidence
from sprague.core.game import Game
from sprague.core.positions import Position
from sprague.engines.search_budget import collector_paused
from sprague.files.reading import source_name
from sprague.show.solutions import solution_json
from sprague.solving.batches import values_of


def print_answers(
    game: Game,
    path: str,
    wanted: Format,
    answering: Callable[[Game], Game],
    as_json: bool,
    out: TextIO,
) -> None:
    """`answering` gives a game as it may answer: by its own methods, with guesses, or by a law."""
    layout = layout_for(game, wanted)
    with collector_paused():
        questions = enumerate(read_questions(game, layout, path), 1)
    source = source_name(path)

    def verdict(game: Game, position: Position, value: int | None) -> str:
        if wanted.values:
            return decimal(game.grundy(position) if value is None else value)
        if value is None:
            return layout.word(game.outcome(position))
        return layout.word(Outcome.N if value else Outcome.P)

    def text(case: int, question: Question, game: Game, value: int | None) -> str:
        position = question.position
        answer = layout.answer_line(case, verdict(game, position, value), question.fields)
        if not as_json:
            return answer
        record = {"game": game.name} | solution_json(game.solve(position), in_full=False)
        return json_text(record | {"line": question.line, "answer": answer})

    with Evidence() as evidence:
        for own, group in itertools.groupby(questions, lambda pair: pair[1].game):
            answerer, cases = answering(own), list(group)
            positions = [question.position for _, question in cases]
            values = values_of(answerer, positions, needs_values=wanted.values)
            for (case, question), value in zip(cases, values, strict=True):
                with located(f"{source}, line {question.line}"):
                    out.write(text(case, question, answerer, value) + "\n")
    if any(used.basis is Basis.CONJECTURED for used in evidence.justifications()):
        print("sprague: the answers rest on a conjecture, which is not proved", file=sys.stderr)
