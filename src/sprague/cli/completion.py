"""sprague completion"""

import os

import click

from sprague.cli.commands import sprague

_SHELLS = ("bash", "zsh", "fish")


@click.command()
@click.argument("shell", type=click.Choice(_SHELLS), required=False)
def completion(shell: str | None) -> None:
    """Print the script that makes a shell complete commands, options and games.

    \b
      eval "$(sprague completion bash)"     # in ~/.bashrc
      eval "$(sprague completion zsh)"      # in ~/.zshrc, after compinit
      sprague completion fish | source      # in ~/.config/fish/config.fish
    """
    from click.shell_completion import get_completion_class

    shell = shell or os.path.basename(os.environ.get("SHELL", ""))
    completer = get_completion_class(shell) if shell in _SHELLS else None
    if completer is None:
        raise click.UsageError(f"Name the shell: {', '.join(_SHELLS)}.")
    print(completer(sprague, {}, "sprague", "_SPRAGUE_COMPLETE").source())
