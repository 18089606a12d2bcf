"""Formats that a library reads: GML, GEXF and graph6 by NetworkX, and JSON or a Python literal."""

import ast
import io
import json
from typing import Any

from sprague.catalogue.graphs.formats.edges import EdgeList, from_object, vertex_named
from sprague.core.errors import InputError


def read_with_networkx(form: str, data: bytes) -> EdgeList:
    import networkx as nx

    readers = {
        "gml": lambda: nx.parse_gml(data.decode(), label=None),
        "gexf": lambda: nx.read_gexf(io.BytesIO(data)),
        "graph6": lambda: (nx.read_sparse6 if b":" in data else nx.read_graph6)(io.BytesIO(data)),
    }
    try:
        graph = readers[form]()
    except (nx.NetworkXError, SyntaxError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"NetworkX cannot read it as {form}: {error}") from None
    if isinstance(graph, list):
        raise InputError(f"a file must hold one graph, and this holds {len(graph)}")
    graph = nx.relabel_nodes(graph, lambda node: vertex_named(str(node)))
    labels = {
        node: str(keys.get("name", keys.get("label", ""))) for node, keys in graph.nodes.items()
    }
    found = from_object(graph)
    found.add_labels(labels, as_names=form == "gml")  # GML's ids are always serial numbers.
    return found


def read_literal(text: str) -> EdgeList:
    """A list of pairs, a dict of each vertex's options, or NetworkX's and D3's nodes and links."""
    try:
        graph = json.loads(text)
    except (ValueError, RecursionError) as error:
        try:
            graph = ast.literal_eval(text.strip())
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            raise InputError(f"it is neither JSON nor a Python value: {error}") from None
    if not isinstance(graph, dict):
        return from_object([_row(row) for row in graph] if isinstance(graph, list) else graph)
    links = graph.get("links", graph.get("edges"))
    if "nodes" not in graph or links is None:
        if "nodes" in graph or "elements" in graph:
            raise InputError('a JSON graph with "nodes" needs "edges" or "links" beside them')
        return from_object({_vertex(vertex): _row(options) for vertex, options in graph.items()})
    try:
        rows: list[Any] = [[node["id"] if type(node) is dict else node] for node in graph["nodes"]]
        rows += [[link["source"], link["target"]] if type(link) is dict else link for link in links]
    except (KeyError, TypeError):
        raise InputError('each node needs an "id", and each edge a "source" and "target"') from None
    found = from_object([_row(row) for row in rows])
    if len(found.names) > len(graph["nodes"]):
        raise InputError(f"an edge has {found.names[-1]!r}, which is not among the nodes")
    found.is_directed = bool(graph.get("directed", True))
    return found


def _row(vertices: Any) -> Any:
    is_collection = isinstance(vertices, list | tuple | set | dict)
    return [_vertex(vertex) for vertex in vertices] if is_collection else vertices


def _vertex(value: Any) -> int | str:
    """As in other files, a vertex is an int or text. JSON has only text for keys."""
    return vertex_named(str(tuple(value) if isinstance(value, list) else value))
