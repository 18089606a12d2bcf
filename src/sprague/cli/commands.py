"""The group of commands. Each is in the module of its name, which loads only when asked for."""

import importlib

import click

from sprague import __version__
from sprague.cli.statuses import BAD_INPUT
from sprague.core.errors import suggestion

_NAMES = [
    *("solve", "table", "count", "period", "quotient", "discover", "prove", "verify"),
    *("plot", "play", "check", "export", "generate"),
    *("explore", "survey", "games", "judge", "completion"),
]


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _NAMES:
            module = importlib.import_module(f"sprague.cli.{cmd_name}")
            command: click.Command = getattr(module, cmd_name)
            return command
        if not ctx.resilient_parsing and (hint := suggestion(cmd_name, _NAMES)):
            ctx.fail(f"No such command {cmd_name!r}.{hint}")
        return None


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="sprague")
def sprague() -> None:
    """Solve impartial games from their rules: who wins, by which move, and why.

    Exit status: 0 answered, 1 no answer within the limits or a claim refuted, 2 bad input,
    130 interrupted.
    """


def invoke(arguments: list[str]) -> int:
    try:
        status = sprague.main(arguments, prog_name="sprague", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except click.Abort:
        raise KeyboardInterrupt from None
    return status if isinstance(status, int) else 0
