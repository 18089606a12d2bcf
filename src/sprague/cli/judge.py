"""sprague judge"""

from typing import TextIO

import click

from sprague.cli.options import ANY_PATH, encoding_option, json_option, print_json, within_limits
from sprague.contest.judges import find_judge
from sprague.files.settings import reading_files


@click.command()
@within_limits
@click.argument("name", metavar="PROBLEM")
@click.argument("path", metavar="[FILE]", type=ANY_PATH, default="-")
@encoding_option
@json_option
def judge(name: str, path: str, encoding: str | None, as_json: bool, out: TextIO) -> None:
    """Answer a contest problem's input, from FILE or standard input, as its judge expects.

    \b
    haoi2015  The array game. Input: n, the number of queries, and for each
              a count and that many white cells. Output: Yes or No for each.
    cf282d    The number game. Input: n, then n piles. Output: BitLGM if the
              first player wins, else BitAryo.
    """
    problem = find_judge(name)
    with reading_files(encoding=encoding):
        verdicts = problem.verdicts(path)
    if as_json:
        outcomes = ["N" if verdict == problem.win else "P" for verdict in verdicts]
        print_json({"problem": name.lower(), "answers": verdicts, "outcomes": outcomes}, out)
    else:
        out.writelines(f"{verdict}\n" for verdict in verdicts)
