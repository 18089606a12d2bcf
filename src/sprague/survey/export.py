"""A survey's rows as text, CSV or JSON lines."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from sprague.laws.periods import Period
from sprague.show.spreadsheets import csv_line
from sprague.survey.store import Row
from sprague.survey.tasks import COLUMNS, Status


def lines_of(rows: Iterable[Row], form: str, kinds: Iterable[str]) -> Iterator[str]:
    """`kinds` are those of the rows' questions."""
    if form == "text":
        yield from map(_text, rows)
    elif form == "json":
        yield from (json.dumps(_record(row)) for row in rows)
    else:
        keys = _keys(kinds)
        yield csv_line(keys)
        yield from (csv_line(map(_record(row).get, keys)) for row in rows)


def _keys(kinds: Iterable[str]) -> list[str]:
    own = [key for kind in kinds for key in COLUMNS[kind]]
    return ["game", "status", *own, "question", "misere", "loopy", "piles", "detail"]


def _record(row: Row) -> dict[str, Any]:
    question, result = row.question, row.result
    known = {"game": row.game, "status": result.status.value, "detail": result.detail}
    known |= {"question": question.kind, **question._asdict(), **result.found}
    return {key: known.get(key) for key in _keys([question.kind])}


def _text(row: Row) -> str:
    status, _, found, detail = row.result
    said = " ".join((detail or "").split())
    if "period" in found:
        said = str(Period(found["preperiod"], found["period"], found["saltus"]))
    elif "law" in found:
        said = found["law"]
    elif status is Status.UNSOLVED and "limit" in found:
        said = f"the heaps below {found['limit']:,} prove no period"
    elif status is Status.UNSOLVED:
        said = f"no law fits {found['tested']}"
    return f"{row.game}{' (misère)' * row.question.misere}: {status}: {said}"
