"""Games, solutions, laws and proofs as HTML. It sets no colours, so any theme suits it."""

import contextlib
from collections.abc import Iterable
from html import escape

from sprague.core import allowances
from sprague.core.answers import Solution
from sprague.core.boxes import ILLEGAL
from sprague.core.budgets import budgeted
from sprague.core.errors import SpragueError
from sprague.core.game import Game
from sprague.core.notation import pile_names
from sprague.core.positions import short_text
from sprague.core.questions import question
from sprague.laws.arities import choose_arity
from sprague.laws.law import Law
from sprague.proofs.proof import Proof
from sprague.show.solutions import VERDICTS
from sprague.show.tables import outcome_table

_PREVIEWS = {1: (20,), 2: (8, 12)}
_LONGEST_FORMULA = 2000


@question
def html_of(thing: object) -> str | None:
    match thing:
        case Game():
            return _game(thing)
        case Solution():
            return _solution(thing)
        case Law():
            return _law(thing)
        case Proof():
            return _proof(thing)
    return None


def _card(title: str, *blocks: str, is_sure: bool = True) -> str:
    border = f"border-left: 4px {'solid' if is_sure else 'dotted'} gray; padding-left: 1em"
    return f'<div style="{border}"><p><b>{_text(title)}</b></p>{"".join(blocks)}</div>'


def _text(text: object) -> str:
    # MathJax would take what stands between two dollar signs for a formula.
    return escape(str(text)).replace("$", "<span>$</span>")


def _paragraph(text: object, label: str = "") -> str:
    return "" if text is None else f"<p>{label}{_text(text)}</p>"


def _formula(text: str) -> str:
    cut = text if len(text) <= _LONGEST_FORMULA else f"{text[:_LONGEST_FORMULA]} ..."
    return f'<pre style="white-space: pre-wrap">{escape(cut)}</pre>'


def _items(texts: Iterable[str]) -> str:
    items = "".join(f"<li>{_text(text)}</li>" for text in texts)
    return items and f"<ul>{items}</ul>"


def _game(game: Game) -> str:
    title = f"{game.name}: {'misère' if game.misere else 'normal'} play{', loopy' * game.loopy}"
    preview = ""
    with contextlib.suppress(SpragueError), budgeted(allowances.PREVIEW):
        preview = _preview(game)
    return _card(title, _paragraph(game.explain()), preview)


def _preview(game: Game) -> str:
    shape = _PREVIEWS.get(choose_arity(game, None) or 1)
    if shape is None:
        return ""
    has_values = not (game.misere or game.loopy)
    table = game.table(shape) if has_values else outcome_table(game, shape)

    def cell(value: int) -> str:
        text = "" if value == ILLEGAL else str(value) if has_values else "PND"[value]
        return f"<td>{text}</td>" if value else f"<td><b><u>{text}</u></b></td>"

    corner = "\\".join(pile_names(len(shape)))
    heading = "".join(f"<th>{label}</th>" for label in [corner, *range(shape[-1])])
    labels = range(shape[0]) if len(shape) > 1 else ["value" if has_values else "outcome"]
    rows = "".join(
        f"<tr><th>{label}</th>{''.join(map(cell, row))}</tr>"
        for label, row in zip(labels, table.reshape(-1, shape[-1]).tolist(), strict=True)
    )
    caption = f"{'Grundy values' if has_values else 'Outcomes'}; losing positions are underlined."
    return f"<table><tr>{heading}</tr>{rows}</table>{_paragraph(caption)}"


def _solution(solution: Solution) -> str:
    move, value = solution.winning_move, solution.grundy
    return _card(
        VERDICTS[solution.outcome],
        _paragraph(short_text(solution.position), "Position: "),
        _paragraph(solution.reason, "Why: "),
        _paragraph(move and f"{move}; that leaves {short_text(move.to)}", "Play: "),
        _paragraph(None if value is None else short_text(value), "Grundy value: "),
        _paragraph(solution.basis, "Basis: "),
        is_sure=solution.basis != "conjectured",
    )


def _law(law: Law) -> str:
    if law.proof:
        return _card("Law, proved for all sizes", _formula(str(law)), _items(law.proof.obligations))
    return _card(
        "Conjecture, not proved",
        _formula(str(law)),
        _paragraph(f"It fits {law.tested}."),
        _paragraph(law.reason, "Why there is no proof: "),
        is_sure=False,
    )


def _proof(proof: Proof) -> str:
    return _card(
        proof.status.capitalize(),
        _formula(proof.claim),
        _items(proof.obligations),
        _paragraph(proof.failure),
        _paragraph(proof.move, "The move: "),
        _paragraph(proof.reason),
        is_sure=proof.reason is None,
    )
