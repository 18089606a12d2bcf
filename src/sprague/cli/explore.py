"""sprague explore"""

import os
import sys
import threading
import webbrowser

import click

from sprague.catalogue.loading import file_of, load, read_param, split_rule_spec
from sprague.cli.options import (
    NUMBER_ARGUMENTS,
    complete_game,
    game_options,
    json_option,
    print_json,
    reject_unknown_options,
    start_option,
)
from sprague.cli.signals import tidy_when_terminated
from sprague.core.errors import InputError
from sprague.core.limits import current_limits, limits
from sprague.files.settings import FileSettings, reading_files


@click.command(context_settings=NUMBER_ARGUMENTS)
@tidy_when_terminated()
@click.argument("spec", metavar="[GAME]", required=False, shell_complete=complete_game)
@click.argument("words", metavar="[POSITION]", nargs=-1)
@game_options
@start_option
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@click.option("--memory", metavar="SIZE", help="Memory budget, such as 8GB.  [default: 2GB]")
@click.option("--seconds", type=float, default=30, show_default=True, help="For each request.")
@click.option("--threads", type=int, help="Threads to use.  [default: all cores]")
@json_option
def explore(
    spec: str | None,
    words: tuple[str, ...],
    misere: bool,
    loopy: bool,
    params: tuple[str, ...],
    start: str | None,
    no_browser: bool,
    port: int,
    memory: str | None,
    seconds: float,
    threads: int | None,
    as_json: bool,
    **settings: str | None,
) -> None:
    """Explore a game in the browser: its table, its law, play, and its rule.

    Without a GAME the page opens on the catalogue. A rule file is watched, so saving it refreshes
    the page. Ctrl-C ends it.

    \b
      sprague explore wythoff
      sprague explore rules.py 12 20 --param k=3
    """
    from sprague.explorer.server import serve
    from sprague.explorer.subject import Subject

    reject_unknown_options([spec or "", *words])
    with limits(memory=memory, seconds=seconds, threads=threads):
        budget = current_limits().memory
    named, files = dict(map(read_param, params)), FileSettings(**settings)
    subject = Subject(
        spec, " ".join(words), start, misere, loopy, named, files, budget, seconds, threads
    )
    if start and not split_rule_spec(spec or ""):
        raise InputError("--start names a function in the rule file, so GAME must be such a file")
    if spec and (path := file_of(spec)) is not None:
        # Only a worker runs it, and a fault in it is for the page to show.
        if not os.path.isfile(path):
            raise InputError(f"there is no file {path}")
    elif spec:
        with reading_files(**settings):
            game = load(spec, misere=misere, loopy=loopy, **named)
            if words:
                game.parse(subject.position)

    def announce(address: str) -> None:
        if as_json:
            print_json({"address": address}, sys.stdout)
        else:
            print(address)
        sys.stdout.flush()
        print("sprague: the page is at that address until Ctrl-C", file=sys.stderr)
        if not no_browser:  # A browser in the terminal would not return.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    serve(subject, port, announce)
