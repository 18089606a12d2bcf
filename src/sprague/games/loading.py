"""From a spec, as the command line takes it, to a game."""

import os
import re
from typing import Any

from sprague.core.errors import InputError, located, suggestion
from sprague.core.game import Game
from sprague.core.numbers import quoted, to_ascii
from sprague.core.positions import short_text
from sprague.games.catalogue import CATALOGUE
from sprague.games.heap_games import code_game
from sprague.rules.code_notation import looks_like_code


def load(spec: str | os.PathLike[str], *, misere: bool = False, **params: Any) -> Game:
    """The game that the command line calls ``spec``.

    That is a name from ``sprague games``, such as ``"nim"`` or ``"array:1e9"``; a heap code
    such as ``"0.77"``; or a rule file:
    ``"rules.py:name"``, or ``"rules.py"`` if it holds one game. A rule file is run as Python
    code, and ``params`` go to its rule. A file whose name ends in ``.pddl`` is read as PDDL.

    >>> load("array:1e9").grundy({2, 3, 40})
    2
    """
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"a game's spec is text such as 'nim', not {short_text(spec)}")
    text = os.fspath(spec)
    if found := re.fullmatch(r"(.+\.py)(?::(.*))?", text, re.IGNORECASE):
        from sprague.games.rule_file import load_rule_file

        return load_rule_file(found[1], found[2] or None, misere, params)
    if text.lower().endswith(".pddl"):
        from sprague.games.pddl_game import load_pddl

        if params:
            raise InputError(f"a PDDL game has no parameters, and {', '.join(params)} was given")
        return load_pddl(text, misere)
    name, colon, argument = to_ascii(text).strip().partition(":")
    entry = CATALOGUE.get(name.lower())
    if entry is None and looks_like_code(code := to_ascii(text).strip()) and not params:
        return code_game(code, code, misere)
    if entry is None:
        raise InputError(
            f"no game is called {quoted(name)}.{suggestion(name, CATALOGUE)} "
            "`sprague games` lists the names; a rule file's name ends in .py or .pddl"
        )
    if bool(argument) != entry.takes_argument or (colon and not argument) or params:
        raise InputError(f"write the game as {entry.spec}, as in `sprague solve {entry.example}`")
    with located(entry.spec):
        return entry.make(argument, misere)
