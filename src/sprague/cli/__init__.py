"""The `sprague` command: parse, call the library, print."""

import gc
import io
import os
import sys
from typing import NoReturn

from sprague.cli.backstop import backstops, claim_process
from sprague.cli.statuses import BAD_INPUT, BROKEN_PIPE, INTERRUPTED, NO_ANSWER
from sprague.core.errors import LimitError, SpragueError
from sprague.core.questions import question

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def main() -> NoReturn:
    sys.set_int_max_str_digits(0)  # typed numbers have a limit of their own
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    claim_process()
    # Sprague needs no linear algebra, whose idle threads would spin on the cores as NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pictures only go to files. A notebook's shell names a backend that may not be installed here.
    os.environ.pop("MPLBACKEND", None)
    # A small command is mostly imports, which leave no garbage, and the exit, which needs no sweep.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run one command, and turn whatever stops it into a message and an exit status."""
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except SpragueError as error:
        return _fail(str(error), NO_ANSWER if isinstance(error, LimitError) else BAD_INPUT)
    except MemoryError:
        return _fail("the machine ran out of memory; lower --memory to be told sooner", NO_ANSWER)
    except OSError as error:
        # Python flushes again on exit, and would report the same failure with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return BROKEN_PIPE
        return _fail(f"cannot write the result: {error.strerror}", BAD_INPUT)


def _dispatch(arguments: list[str]) -> int:
    # A judge's own call has nothing to parse, and loading Click would double its time.
    if len(arguments) == 2 and arguments[0] == "judge" and not arguments[1].startswith("-"):
        from sprague.cli.progress import showing_progress
        from sprague.contest.judges import find_judge

        with showing_progress(sys.stdout), backstops():
            verdicts = question(find_judge(arguments[1]).verdicts)("-")
        sys.stdout.write("".join(f"{verdict}\n" for verdict in verdicts))
        return 0
    from sprague.cli.commands import invoke

    return invoke(arguments)


def _fail(message: str, status: int) -> int:
    print(f"sprague: {message}", file=sys.stderr)
    return status
