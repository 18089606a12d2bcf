"""Uses each kind of machinery in an installed Sprague once, on any system and with no compiler."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

RULES = """
def rule(used):
    for x in range(1, 18):
        if x not in used and sum(used) < 120:
            yield used | {x}
"""
SETTINGS = os.environ | {"PATH": os.path.dirname(sys.executable), "SPRAGUE_CACHE": "cache"}
COMMAND = [sys.executable, "-m", "sprague"]


def expect(words, *arguments):
    run = subprocess.run([*COMMAND, *arguments], env=SETTINGS, capture_output=True, text=True)
    assert words in run.stdout, (arguments, run.stdout, run.stderr)


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    os.chdir(folder)
    Path("rules.py").write_text(RULES)
    expect("The player to move wins", "solve", "array:1e9", "2", "3", "40")
    expect("compiled search", "solve", "rules.py", "{}", "--explain")
    expect("Proved", "prove", "wythoff", "min(a, b) == floor(abs(a - b) * phi)")
    expect("period 12", "period", "kayles", "--checkpoint", "saved")
    expect("period 34", "survey", "0.07", "--store", "store.db")
    expect("Wrote", "plot", "kayles", "--output", "kayles.png")
    expect("Wrote", "export", "wythoff", "--input", "{a} {b}", "--output", "main.py")
    expect("No fault", "check", "wythoff", "--against", "main.py", "--runs", "5")
    os.chdir(os.pardir)
