import functools
import random

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_agrees, example, plain

import sprague as sg
from sprague.catalogue.graphs.stalks import stalk_values

trees = st.recursive(st.just(()), lambda tree: st.lists(tree, max_size=3).map(tuple), max_leaves=6)


def edge_lists(vertices, most):
    return st.lists(st.tuples(*[st.integers(0, vertices - 1)] * 2), max_size=most).map(tuple)


@st.composite
def bushes(draw):
    edges = [(draw(st.integers(0, v - 1)), v) for v in range(1, draw(st.integers(1, 7)))]
    return tuple(draw(st.permutations([*edges, *draw(edge_lists(len(edges) + 1, 4))])))


@given(bushes(), st.integers(0, 5))
def test_hackenbush_agrees_with_the_search(edges, stalk):
    game = sg.load("hackenbush")
    assert_agrees(game, plain(game), sg.Sum(edges, tuple((n, n + 1) for n in range(stalk))))


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([1, 2, 6, 30]))
def test_every_cut_inside_long_cycles_has_the_value_of_what_it_leaves(seed, chords):
    chance, size = random.Random(seed), 80
    edges = [(v - 1 if chance.random() < 0.8 else chance.randrange(v), v) for v in range(1, size)]
    edges += [
        (0, 60),
        *((chance.randrange(size), chance.randrange(size)) for _ in range(chords - 1)),
    ]
    edges = tuple(chance.sample(edges, len(edges)))
    game = sg.load("hackenbush")
    options = list(game.options(edges))
    values = [game.grundy(option) for option in options]
    for value in set(values):
        expected = [option for option, own in zip(options, values, strict=True) if own == value]
        assert list(game._play.engine.options_worth(edges, value)) == expected


@given(st.lists(st.integers(0, 300), min_size=32, max_size=70))
def test_the_trie_gives_the_value_of_each_stalk(loads):
    expected = [
        functools.reduce(lambda v, load: (v ^ load) + 1, loads[:k][::-1], 0)
        for k in range(len(loads) + 1)
    ]
    assert stalk_values(loads) == expected


def test_the_ground_can_be_named_and_must_be_reached():
    assert sg.load("hackenbush:a,b").grundy([("a", "c"), ("c", "b"), ("c", "d")]) == 1
    with pytest.raises(sg.InputError, match="hackenbush:1"):
        sg.load("hackenbush").grundy([(1, 2)])


def test_trees_thirty_thousand_deep():
    move = next(sg.load("hackenbush").winning_moves(nx.path_graph(30_000 + 1)))
    assert (move.to, str(move)) == ((), "cut the edge 0-1, and 29,999 more fall")
    tree = ()
    for _ in range(30_000):
        tree = (tree,)
    game, position = sg.load("tree-pruning"), sg.Sum(tree, tree[0])
    assert (game.grundy(tree), game.count_winning_moves(position)) == (30_000, 1)
    assert "(29,981 more)" in str(next(game.winning_moves(position)))


@given(trees, trees)
def test_tree_pruning_agrees_with_the_search(tree, other):
    game = sg.load("tree-pruning")
    assert_agrees(game, plain(game), sg.Sum(tree, other))
    assert game.grundy(tree) == example("shapes.py:tree_pruning").grundy(tree)


def test_project_euler_400_on_small_trees():
    fibonacci = [None, (), ((),)]
    while len(fibonacci) <= 10:
        fibonacci.append((fibonacci[-1], fibonacci[-2]))
    assert [sg.load("tree-pruning").count_winning_moves(fibonacci[k]) for k in (5, 10)] == [1, 17]


@pytest.mark.parametrize("name", ["node-kayles", "arc-kayles"])
@given(st.lists(edge_lists(8, 11), min_size=1, max_size=2))
def test_kayles_on_graphs_agrees_with_the_search(name, graphs):
    game = sg.load(name)
    assert_agrees(game, plain(game), sg.Sum(*graphs))


def test_kayles_on_paths_cycles_and_the_petersen_graph():
    node, arc = sg.load("node-kayles"), sg.load("arc-kayles")
    assert node.grundy(nx.path_graph(500)) == sg.load("dawsons-chess").grundy(500)
    assert arc.grundy(nx.path_graph(500)) == sg.load("dawsons-kayles").grundy(500)
    for graph in (nx.cycle_graph(3), nx.cycle_graph(7), nx.petersen_graph()):
        assert (node.grundy(graph), arc.grundy(graph)) == (
            plain(node).grundy(graph),
            plain(arc).grundy(graph),
        )


def test_a_picture_from_a_file(sprague, tmp_path):
    (tmp_path / "tree.dot").write_text("graph { ground -- a -- {b c d} }")
    assert "Grundy value: 2" in sprague("solve", "hackenbush", tmp_path / "tree.dot").out


def test_an_undirected_graph_is_the_same_in_any_form():
    path = nx.path_graph(4)
    forms = [path, nx.to_dict_of_lists(path), "0-1-2-3", "0\u20131\u20132\u20133"]
    assert [sg.load("hackenbush").grundy(form) for form in forms] == [3] * 4


@pytest.mark.parametrize("line", ["hackenbush 0 1 1 2", "arc-kayles a b", "node-kayles 0,1 1,2"])
def test_mistyped_edges_are_not_taken_for_vertices(sprague, line):
    assert "write edges as 0-1" in sprague("solve", *line.split()).err
