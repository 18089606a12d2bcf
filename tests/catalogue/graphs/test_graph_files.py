import json

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sprague as sg
from sprague.core.game import ruleset_of

EDGES = [("a", "b"), ("a", 3), ("b", 3), (3, "end")]
FILES = {
    "plain.txt": b"a b\na 3\nb 3\n3 end\n",
    "comments.edges": b"# moves\r\n\r\na\tb\r\n  a   3 # short cut\r\nb 3 {}\r\n3 end {'w': 2}",
    "arrows.txt": b"a -> b;\na->3\nb -> 3\n3 -> end\n",
    "excel.csv": "My game;;\nWeight;Target;Source\n1;b;a\n1;3;a\n;;\n2;3;b\n1;end;3\n".encode(
        "utf-16"
    ),
    "pandas.csv": b'\xef\xbb\xbf,source,target\n0,"a","b"\n1,a,3\n2,b,3\n3,3,end\n',
    "g.dot": b"""/* c */ strict digraph "G" { rankdir=LR; node [shape=box, label=<<b>x</b>>]
        a:n -> {b "3"} [label="a -> z"]; subgraph s { b -> 3 -> "e" + "nd" } a -> b // twice
        }""",
    "g.graphml": b"""<?xml version="1.0" encoding="UTF-8"?>
        <graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph edgedefault="directed">
        <node id="a"/><edge source="a" target="b"/><edge source="a" target="3"/>
        <edge source="b" target="3"/><edge source="3" target="end"/></graph></graphml>""",
}


def edges_of(game):
    options = ruleset_of(game).options
    return [(v, option) for v in sg.label_graph(game).vertices for option in options(v)]


@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name])
    assert edges_of(sg.load(tmp_path / name)) == EDGES


def test_graphs_as_networkx_holds_and_writes_them(tmp_path):
    graph = nx.DiGraph(EDGES)
    nx.write_graphml(graph, tmp_path / "g.graphml")
    nx.write_edgelist(graph, tmp_path / "g")
    for source in (graph, tmp_path / "g.graphml", tmp_path / "g"):
        assert edges_of(sg.graph(source)) == EDGES
    assert edges_of(sg.graph(nx.Graph([(1, 2)]), loopy=True)) == [(1, 2), (2, 1)]


@pytest.mark.kernel
@pytest.mark.parametrize("last", ["", "x y", "007 1", "5 12345678901"])
@pytest.mark.parametrize("between", [" ", "\t", ", "])
def test_a_long_edge_list_reads_the_same_with_or_without_the_kernel(between, last, tmp_path):
    edges = [(3 * n + 3, n) for n in range(20_000)]
    lines = ["from to", *(f"{a} {b}" for a, b in edges), last]
    (tmp_path / "g.txt").write_text("\n".join(lines).replace(" ", between))
    found = set(edges_of(sg.graph(tmp_path / "g.txt")))
    assert [f"{a} {b}" for a, b in found - set(edges)] == [last] * bool(last)
    assert found >= set(edges)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.txt", "1 2\n2 3 4\n", "g.txt, line 2: an edge has two vertices"),
        ("g.csv", "1,2\n,3\n", "line 2: a vertex is missing"),
        ("g.csv", "1,2\n3,#N/A\n", "line 2: '#N/A'"),
        ("g.txt", "0-1\n1-2\n", "'0-1' would be one vertex"),
        ("g.txt", "3 2\n1 2\n2 3\n", "line 1: 3 2 may be an edge, or count"),
        ("g.txt", "4 6\n1 2\n1 3\n2 3\n2 4\n3 4\n", "line 1: this promises 6 edges, but 5"),
        ("g.txt", "1 2 5\n2 3 1\n", "line 1: an edge has two vertices"),
        ("g.txt", "a 2\nb {}\nc {}\nb 0\n", "some lines have a list of options"),
        ("g.csv", "a,b\nb,c\nc d\n", "line 3: the other lines have a mark"),
        ("g.csv", 'from,to,note\na,b,"open\nb,c,\n', "line 2: a quotation mark is not closed"),
        ("g.csv", ",a,b\na,0,1\nb,0,0\n", "an adjacency matrix is not read"),
        ("g.csv", "1.23457E+14,2\n", "has lost its last digits"),
        ("g.txt", '*Vertices 2\n1 "a"\n2 "b"\n*Arcs\n1 2\n', "the format Pajek"),
        ("g.txt", "c made by a solver\np edge 2 1\ne 1 2\n", "the format DIMACS"),
        ("g.txt", "%%MatrixMarket matrix coordinate\n2 2 1\n1 2\n", "Matrix Market"),
        ("g.txt", "1 top\n2 end\n#\n1 2\n", "Trivial Graph Format"),
        ("g.txt", "graph TD\n a --> b\n", "the format Mermaid"),
        ("g.txt", "<svg><g/></svg>", "neither GraphML nor GEXF"),
        ("g.graphml", '<!DOCTYPE g [<!ENTITY a "b">]><graphml/>', "entity declarations"),
        ("g.gml", "graph [ node [ id", "NetworkX cannot read it as gml"),
        ("g.json", '{"nodes": [{}], "links": []}', 'each node needs an "id"'),
        ("g.csv", "1,2\n3,NaN\n", "line 2: 'NaN'"),
        ("g.csv", "cost,one,other,more\n1,5,6,7\n", "line 1: it is not clear which two"),
        ("g.txt", "# nothing\n", "holds no vertex"),
        ("g.dot", "digraph {\na -- b }", "line 2: this kind of graph joins vertices with ->"),
        ("g.dot", "digraph {\na -> b", "line 2: expected a name, but found the end"),
        ("g.graphml", "<graphml>\n<graph></graphml>", "line 2"),
        ("g.graphml", "<graphml><graph><edge source='a'/></graph></graphml>", "has no target"),
    ],
)
def test_a_bad_file_is_named_with_its_line(sprague, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    result = sprague("solve", tmp_path / name, "1")
    assert result.status == 2
    assert message in result.err


def test_moves_down_to_zero_have_no_counts(sprague, tmp_path):
    (tmp_path / "g.txt").write_text("3 2\n2 1\n1 0\n")
    assert "from 3 to 2" in sprague("solve", tmp_path / "g.txt", 3).out


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("source,target\nsource,a\na,target", "source-a a-target"),
        ("source,target\nsource,a\nsource,target", "source-a source-target"),
        ("from,to,label\na,b,to\nb,c,x", "a-b b-c"),
        ("source,target\na,b\nsource,target\nc,d", "a-b c-d"),
        ("x y\ny z\nstart end\np q", "x-y y-z start-end p-q"),
        ("ground a\na b\n0 1", "ground-a a-b 0-1"),
        ("u,v\na,b", "a-b"),
        ("id,u,v\n1,5,6\n2,6,7", "5-6 6-7"),
        ("(0, 1)\n('a', 'b')", "0-1 a-b"),
        ("1.000e+00 1.2E+01\n12 1", "1-12 12-1"),
    ],
)
def test_headings_are_told_from_edges(tmp_path, text, edges):
    (tmp_path / "g.csv").write_text(text)
    found = edges_of(sg.graph(tmp_path / "g.csv", loopy=True))
    assert sorted(f"{a}-{b}" for a, b in found) == sorted(edges.split())


def spelt(game):
    return sorted(f"{a}>{b}" for a, b in edges_of(game))


NUMBERS, WORDS = "2>1 3>1 3>2", "a>b a>c b>c"
PAIRS = "(0, 1)>(0, 0)|(1, 1)>(0, 0)|(1, 1)>(0, 1)"


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("3 -> [2, 1]\n2 -> [1]\n1 -> []", NUMBERS),
        ("3 {2, 1}\n2 {1}\n1 set()", NUMBERS),
        ("3 (2, 1)\n2 (1,)\n1 ()", NUMBERS),
        ("3: 2 1\n2: 1\n1:", NUMBERS),
        ("3 : [2 1]\n2 : [1]", NUMBERS),
        ("3 -> 2, 1\n2 -> 1", NUMBERS),
        ("{3: [2, 1], 2: [1], 1: []}", NUMBERS),
        ("[(3, 2), (3, 1), (2, 1)]", NUMBERS),
        ("[(3, 2),\n (3, 1),\n (2, 1)]", NUMBERS),
        ('position,options\n3,"[2, 1]"\n2,[1]\n1,[]', NUMBERS),
        ("a ['b', 'c']\nb ['c']", WORDS),
        ("(1, 1) [(0, 1), (0, 0)]\n(0, 1) [(0, 0)]\n(0, 0) []", PAIRS),
        ("(1, 1) -> (0, 1)\n(1, 1) -> (0, 0)\n(0, 1) -> (0, 0)", PAIRS),
        ("(1, 1),(0, 1)\n(1, 1),(0, 0)\n(0, 1),(0, 0)", PAIRS),
        ("from\tto\tw\n(1, 1)\t(0, 1)\t1\n(1, 1)\t(0, 0)\t1\n(0, 1)\t(0, 0)\t1", PAIRS),
        ("[1, 1] -> [0, 1]", "[1, 1]>[0, 1]|"),
        ("Oslo -> New York\nRome -> Oslo", "Oslo>New York|Rome>Oslo"),
        ("3 4\n3 2\n3 1\n2 1\n2 1", "2>1 2>1 3>1 3>2"),
        ("3 3 2\n3 2\n3 1\n2 1\n1 3", NUMBERS),
        ("3 3\n3 2 7\n3 1 7\n2 1 7", NUMBERS),
        (",0,1\n0,3,2\n1,3,1\n2,2,1", NUMBERS),
        ("   0  1\n0  3  2\n1  3  1\n2  2  1", NUMBERS),
        ("Unnamed: 0,x,y,note\n0,a,b,first\n1,a,c,\n2,b,c,last", WORDS),
        ('"V1" "V2"\n"1" "a" "b"\n"2" "a" "c"\n"5" "b" "c"', WORDS),
        ("from to\n1 a b\n2 a c\n3 b c", WORDS),
        ('from;to;note\na;b;"two\nlines; really"\na;c;\nb;c;1,5', WORDS),
        ("| from | to |\n|---|---|\n| a | b |\n| a | c |\n| b | c |", WORDS),
        ("a b 1\na c 2\nb c 3", WORDS),
        ("a b c\nb c\nc", WORDS),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected", "a>b b>c c>b"),
    ],
)
def test_graphs_as_programs_print_them(tmp_path, text, edges):
    (tmp_path / "g.txt").write_text(text)
    expected = edges.strip("|").split("|" if "|" in edges else " ")
    assert spelt(sg.graph(tmp_path / "g.txt", loopy=True)) == expected


def write_node_link(graph, path):
    path.write_text(json.dumps(nx.node_link_data(graph, edges="links")))


def write_gml(graph, path):
    """By itself NetworkX would write a tuple without its spaces, which is another name."""
    nx.write_gml(nx.relabel_nodes(graph, str), path)


WRITERS = {
    "g.edgelist": nx.write_edgelist,
    "weighted.edgelist": nx.write_weighted_edgelist,
    "g.adjlist": nx.write_adjlist,
    "g.graphml": nx.write_graphml,
    "g.gexf": nx.write_gexf,
    "g.gml": write_gml,
    "gml.txt": write_gml,
    "g.json": write_node_link,
}


@given(
    st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1),
    st.sampled_from([lambda n: 50 + n, "v{}".format, lambda n: (n, 1)]),
    st.sampled_from(list(WRITERS)),
)
def test_whatever_networkx_writes_is_read(tmp_path_factory, pairs, named, name):
    graph, path = nx.DiGraph(), tmp_path_factory.mktemp("graph") / name
    graph.add_edges_from(((named(a), named(b)) for a, b in pairs), weight=0.5)
    WRITERS[name](graph, path)
    game = sg.graph(path, loopy=True)
    assert spelt(game) == sorted(f"{a}>{b}" for a, b in graph.edges)
    assert all(len(list(game.options(v))) == graph.out_degree(v) for v in graph)


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("v1 v2 {'weight': 1}\nv3 v4 {'weight': 2}\n", ["v1>v2", "v3>v4"]),
        ("v1 v2 0.5\nv3 v4 1.5\n", ["v1>v2", "v3>v4"]),
        ("v1 v2\n", ["v1>v2"]),
    ],
)
def test_an_edge_whose_ends_are_named_like_columns_is_no_heading(tmp_path, text, edges):
    (path := tmp_path / "g.edgelist").write_text(text)
    assert spelt(sg.graph(path)) == edges


def test_options_settle_what_is_ambiguous(sprague, tmp_path):
    path = tmp_path / "g.txt"
    path.write_text("4 2\n1 2\n2 3\n")
    assert spelt(sg.graph(path, format="edges")) == ["1>2", "2>3", "4>2"]
    assert "loses" in sprague("solve", path, 4, "--graph-format", "contest").out
    assert sprague("solve", "node-kayles", path, "--graph-format", "contest").status == 0
    path.write_bytes("后,前,重\n甲,乙,1\n".encode("gbk"))
    assert spelt(sg.graph(path, columns=["前", "后"], encoding="gbk")) == ["乙>甲"]
    assert "column 2 and column 3" in sprague("table", path, "--columns", "1,4").err
    assert "line 1: this is not utf-8" in sprague("table", path, "--encoding", "utf-8").err
    assert "no encoding is called" in sprague("table", path, "--encoding", "utf-9").err


def test_graphml_has_names_encodings_and_nested_directions(tmp_path):
    node = '<node id="n{}"><data key="d">{}</data></node>'
    inner = f'<graph edgedefault="directed">{node.format(1, "ход")}{node.format(2, "end")}'
    inner += '<edge source="n1" target="n2"/></graph>'
    outer = f'<graph edgedefault="undirected"><node id="n0">{inner}</node>{node.format(3, "x")}'
    outer += '<edge source="n0" target="n3"/></graph>'
    text = '<?xml version="1.0" encoding="windows-1251"?><graphml>'
    text += f'<key id="d" for="node" attr.name="name"/>{outer}</graphml>'
    (tmp_path / "g.graphml").write_text(text, encoding="cp1251")
    game = sg.graph(tmp_path / "g.graphml", loopy=True)
    assert spelt(game) == ["n0>x", "x>n0", "ход>end"]
    assert game.outcome("n1") == game.outcome("ход") == "N"
