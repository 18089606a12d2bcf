"""Edges whose targets are printed lists of options, as in `3 -> [2, 1]` or `3: 2 1`."""

import re
from collections.abc import Iterator

from sprague.catalogue.graphs.formats.edges import EdgeList, vertex_named
from sprague.core.errors import InputError
from sprague.core.positions import Position
from sprague.files.numbers import quoted

_COLLECTION = re.compile(r"(?:(?:frozen)?set|list|tuple)\((?P<called>.*)\)|[\[({].*[\])}]", re.S)
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|.""", re.S)


def with_options_listed(found: EdgeList, name: str) -> EdgeList:
    """The graph with an edge for each option in a list, if its targets are lists."""
    if not any(isinstance(v, str) and re.search(r"[\s,(\[{]", v) for v in found.names):
        return found
    sources = {str(found.names[number]) for number in set(found.sources)}
    targets = {str(found.names[number]) for number in set(found.targets)}
    if _are_collections(sources, targets):
        if plain := min((t for t in targets if not _COLLECTION.fullmatch(t)), default=None):
            raise InputError(
                f"{name}: some lines have a list of options in brackets, but {quoted(plain)} is "
                "none. Write every line alike"
            )
        options = {target: _items(target, name) for target in targets}
    else:
        marks = "".join(mark for mark in ", " if not any(mark in _outside(s) for s in sources))
        options = {target: _split(target, marks) for target in targets}
        if not _are_bare_lists(options, sources):
            return found
    listed = EdgeList.of(_edges(found, options))
    listed.is_directed = found.is_directed
    listed.notes = (f"{name}: what follows each vertex is taken as a list of its options",)
    return listed


def _edges(found: EdgeList, options: dict[str, list[str]]) -> Iterator[tuple[Position, ...]]:
    for source, *rest in found.rows():
        source = _vertex(source) if isinstance(source, str) else source
        yield (source,)
        for target in rest:
            yield from ((source, _vertex(option)) for option in options[str(target)])


def _vertex(text: str) -> int | str:
    """print() shows a string with quotes inside a list, and without them alone."""
    return vertex_named(text[1:-1] if re.fullmatch(r"""'[^']*'|"[^"]*\"""", text) else text)


def _are_collections(sources: set[str], targets: set[str]) -> bool:
    """Where positions have brackets themselves, a list of them is deeper or of another kind."""
    deepest = max(map(_depth, sources), default=0)
    openers = {source[0] for source in sources}
    for target in filter(_COLLECTION.fullmatch, targets):
        if _depth(target) > deepest or target[0] not in openers:
            return True
    return False


def _are_bare_lists(options: dict[str, list[str]], sources: set[str]) -> bool:
    """A name with a space, such as New York, is no list: its words are no vertices."""
    return any(
        all(map(str.isdigit, items)) or not sources.isdisjoint(items)
        for items in options.values()
        if len(items) > 1
    )


def _levels(text: str) -> Iterator[tuple[str, int]]:
    """Each character or quoted string, with the number of brackets that are open after it."""
    depth = 0
    for token in _TOKEN.findall(text):
        depth += (token in "([{") - (token in ")]}")
        yield token, depth


def _depth(text: str) -> int:
    return max(depth for _, depth in _levels(re.sub(r"(?:frozen)?set\(\{", "{", text)))


def _outside(text: str) -> str:
    return "".join(token for token, depth in _levels(text) if depth == 0 and len(token) == 1)


def _split(text: str, marks: str) -> list[str]:
    pieces: list[list[str]] = [[]]
    for token, depth in _levels(text):
        if depth == 0 and token in marks:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return [item for piece in pieces if (item := "".join(piece).strip())]


def _items(collection: str, name: str) -> list[str]:
    called = _COLLECTION.fullmatch(collection)
    assert called
    inside = (collection if called["called"] is None else called["called"])[1:-1]
    if ":" in _outside(inside):
        raise InputError(f"{name}: {quoted(collection)} is neither a vertex nor a list of options")
    # NumPy and Go print a list without commas.
    return _split(inside, "," if "," in _outside(inside) else " ")
