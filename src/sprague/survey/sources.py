"""Games' files, packed so that they can travel to another machine."""

import ast
import contextlib
import glob
import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterator

from sprague.core.errors import SpragueError
from sprague.files.reading import read_bytes, source_of, text_of
from sprague.rules.code_notation import was_misread
from sprague.survey.tasks import REVISED_NOTATION, Source

_WRITES = re.compile(r"""["'][wax][bt+]*["']|\.(write\w*|touch|dump|save\w*)\(|logging|sqlite3""")


def read_source(path: str) -> Source:
    """Runs nothing: imports are found by reading."""
    folder, name = os.path.split(os.path.abspath(path))
    contents = {name: read_bytes(path)}
    texts = {name: (source_of if name.lower().endswith(".py") else text_of)(contents[name], path)}
    waiting = [name] if name.lower().endswith(".py") else []
    while waiting:
        for module in _imported(texts[waiting.pop()]):
            pattern = os.path.join(module, "**", "*.py")
            for file in [
                f"{module}.py",
                *sorted(glob.glob(pattern, root_dir=folder, recursive=True)),
            ]:
                if file not in texts and os.path.isfile(os.path.join(folder, file)):
                    contents[file] = read_bytes(os.path.join(folder, file))
                    texts[file] = source_of(contents[file], file)
                    waiting.append(file)
    digest = hashlib.sha256(json.dumps(texts).encode())
    strings = {text: _strings(text) for text in texts.values() if name.lower().endswith(".py")}
    if any(was_misread(string) for found in strings.values() for string in found):
        digest.update(REVISED_NOTATION.encode())
    # A log that the rule writes changes on every run, and cannot be told from its data.
    only_reads = name.lower().endswith(".py") and not any(map(_WRITES.search, texts.values()))
    for text in texts.values() if only_reads else ():
        for data in _data_files(strings[text], folder):
            with contextlib.suppress(OSError), open(data, "rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
    return Source(path, folder, contents, digest.hexdigest())


def _nodes(text: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError):
        return []  # running it will say what is wrong


def _strings(text: str) -> list[str]:
    """The string constants of the code, sorted."""
    constants = (node.value for node in _nodes(text) if isinstance(node, ast.Constant))
    return sorted({value for value in constants if isinstance(value, str)})


def _data_files(names: list[str], folder: str) -> list[str]:
    """The files that have these names, from the code's folder or from the current one."""
    found = ([os.path.join(start, name) for start in (folder, "")] for name in names)
    return [path for paths in found for path in [*filter(os.path.isfile, paths)][:1]]


def _imported(text: str) -> list[str]:
    names = set()
    for node in _nodes(text):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    return sorted({name.partition(".")[0] for name in names} - {"sprague"})


@contextlib.contextmanager
def unpacked(source: Source) -> Iterator[str]:
    """A folder with the source's files: their own if it has them still, as data may lie there."""
    if _is_in_place(source):
        yield source.folder
        return
    with tempfile.TemporaryDirectory(prefix="sprague-") as folder:
        for name, data in source.contents.items():
            os.makedirs(os.path.dirname(os.path.join(folder, name)), exist_ok=True)
            with open(os.path.join(folder, name), "wb") as file:
                file.write(data)
        yield folder


def _is_in_place(source: Source) -> bool:
    try:
        found = {name: read_bytes(os.path.join(source.folder, name)) for name in source.contents}
    except SpragueError:
        return False
    return found == source.contents
