"""The objects that users hold, as graphs."""

import io
import random

import igraph
import networkit
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from reading import spelt
from scipy import sparse

import graphprops as gp
from graphprops.graph import as_graph

PAIRS = [("a", "b"), ("b", "c"), ("c", "d")]
PATH = nx.Graph(PAIRS)
FORMS = {
    "edge list": nx.to_pandas_edgelist,
    "edge list with other columns": lambda g: nx.to_pandas_edgelist(g).assign(x=7).iloc[:, ::-1],
    "two columns": lambda g: pd.DataFrame(list(g.edges), columns=["who", "whom"]),
    "adjacency table": nx.to_pandas_adjacency,
    "columns in another order": lambda g: nx.to_pandas_adjacency(g).iloc[:, ::-1],
    "table from a file": lambda g: pd.read_csv(
        io.StringIO(nx.to_pandas_adjacency(g).to_csv()), index_col=0
    ),
    "igraph": lambda g: igraph.Graph.from_networkx(g, vertex_attr_hashable="name"),
    "tuples": lambda g: list(g.edges),
    "lists": lambda g: list(map(list, g.edges)),
    "set": lambda g: set(g.edges),
    "iterator": lambda g: iter(g.edges),
    "edge view": lambda g: g.edges,
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_graph_on_the_callers_labels(name):
    rng = random.Random(name)
    for n in range(2, 30):
        source = nx.compose(nx.path_graph(n), nx.gnp_random_graph(n, rng.random(), rng))
        source = nx.relabel_nodes(source, (lambda v: f"v{v}") if n % 2 else lambda v: 10 * v + 5)
        assert nx.utils.graphs_equal(as_graph(FORMS[name](source)).to_networkx(), source)
        table = gp.measure(FORMS[name](source), "diameter")
        assert table.diameter.tolist() == [nx.diameter(source)]
    assert len(gp.measure([FORMS[name](PATH), FORMS[name](PATH)], [])) == 2
    assert gp.vertex_cover(FORMS[name](nx.path_graph("abc"))).witness == {"b"}


def test_vertices_may_be_tuples():
    grid = nx.grid_2d_graph(2, 3)
    assert gp.measure(list(grid.edges), []).to_numpy().tolist() == [[6, 7, True]]
    assert gp.measure([[(0, 1), (1, 2)], [(0, 1)], []], []).edges.tolist() == [2, 1, 0]


def test_a_dict_of_graphs_gives_a_table_indexed_by_their_names():
    table = gp.measure({"path": PAIRS, "ring": nx.cycle_graph(5)}, "diameter")
    assert table.diameter.to_dict() == {"path": 3, "ring": 2}


@pytest.mark.parametrize(
    ("source", "dropped"),
    [
        (
            igraph.Graph([(0, 1)], directed=True, edge_attrs={"weight": [2]}),
            "directions and weights",
        ),
        (igraph.Graph([(0, 1), (1, 0), (1, 1)]), "loops and repeated edges"),
        (pd.DataFrame({"from": [0], "to": [1], "weight": [2]}), "weights"),
        ([(0, 1), (1, 0)], "repeated edges"),
    ],
)
def test_what_is_dropped_is_said(source, dropped):
    with pytest.warns(gp.SimplifiedWarning, match=f"dropped {dropped}:"):
        assert gp.measure(source, []).edges[0] == 1


def test_a_masked_entry_is_no_edge():
    matrix = np.ma.masked_array(np.ones((4, 4)), nx.to_numpy_array(PATH) == 0)
    assert spelt(as_graph(matrix)) == "0-1 1-2 2-3"


def test_three_weighted_edges_are_not_taken_for_a_matrix():
    x = np.array([[0, 1, 5], [1, 2, 3], [2, 3, 1]])
    for source in x, pd.DataFrame(x):
        with pytest.raises(ValueError, match=r"\[:, :2\].tolist\(\).*csr_array"):
            gp.measure(source)
    assert spelt(as_graph(np.asarray(x)[:, :2].tolist())) == "0-1 1-2 2-3"
    assert spelt(as_graph(sparse.csr_array(x))) == "0-1 0-2 1-2"


def test_a_small_array_that_would_list_loops_is_a_matrix():
    assert spelt(as_graph(np.array([[1, 1, 0], [0, 1, 2], [0, 0, 1]]))) == "0-1 1-2"


@pytest.mark.parametrize("title", ["Freq", "knows"])
def test_a_tie_of_0_is_not_taken_for_an_edge(title):
    frame = pd.DataFrame({"Var1": [*"aab"], "Var2": [*"bcc"], title: [1, 0, 1]})
    with pytest.raises(ValueError, match=rf"frame\[frame\['{title}'\] != 0\]"):
        gp.measure(frame)
    assert spelt(as_graph(frame[frame[title] != 0])) == "a-b b-c"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (nx.to_numpy_array(PATH, nonedge=np.inf), "infinity; write 0"),
        (pd.DataFrame({"year": [1], "seller": [2], "buyer": [3]}), r"frame\[\[a, b\]\]"),
        (pd.DataFrame({"home": [1], "away": [2], "goals1": [3], "goals2": [3]}), "which of"),
        (pd.DataFrame({"source": ["a", "b"], "target": ["b", None]}), "row 1 .* lacks one"),
        (networkit.Graph(2), "not networkit.graph.Graph"),
        (3.5, "not float"),
        (b"Bw", "not bytes"),
        ({0: [1, 2], 1: [0]}, "not dict"),
        ({0: {1: {}}}, "not dict"),
        ([1, 2], "not list with an item that is no pair of names: int 1"),
        ([(0, 1), (1, 2, 5)], r"tuple \(1, 2, 5\)"),
        ([(0, 1), (1, np.nan)], r"tuple \(1, nan\)"),
        ([[0, 1, 0], [1, 0, 1], [0, 1, 0]], "not list"),
        ([(PATH, PATH)], "no pair of names"),
        ({"a": PATH}.items(), "not dict_items"),
    ],
)
def test_anything_else_is_refused_by_name(source, message):
    with pytest.raises((TypeError, ValueError), match=message):
        gp.measure(source)


@pytest.mark.parametrize("form", [np.array, pd.DataFrame])
def test_two_edges_at_vertex_zero_are_not_taken_for_a_matrix(form):
    with pytest.raises(ValueError, match="a list of edges or an adjacency matrix"):
        as_graph(form([(0, 1), (2, 0)]))
    for matrix in [(0, 2), (2, 0)], [(0, 2), (0, 0)], [(0, 1), (0, 1)]:
        assert spelt(as_graph(form(matrix))) == "0-1"


def test_a_graph_is_one_immutable_cell_of_a_table():
    graphs = [gp.Graph(3, [(0, 1)]), gp.Graph(2)]
    assert pd.DataFrame(graphs, columns=["graph"]).graph.tolist() == graphs
    with pytest.raises(AttributeError):
        graphs[0].vertex_count = 1
