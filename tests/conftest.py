import io
import signal
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings

from sprague import cli
from sprague.solving import planner

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    report_multiple_bugs=False,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough",
    settings.get_profile("seeded"),
    max_examples=1000,
    derandomize=False,
    phases=[Phase.generate],  # shrinking a rule's text takes minutes
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def methods(monkeypatch):
    """Changes the table of the games made afterwards: some rows join at once, others never."""

    def change(*, first=(), without=()):
        assert {*first, *without} <= {row.name for row in planner.METHODS}
        rows = [row._replace(start=0) if row.name in first else row for row in planner.METHODS]
        monkeypatch.setattr(planner, "METHODS", [row for row in rows if row.name not in without])

    return change


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def sprague(capsys, monkeypatch):
    """Runs the command in this process."""

    def run(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = cli.run([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return run
