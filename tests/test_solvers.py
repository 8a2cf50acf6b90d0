"""What the three solvers promise together: witnesses, labels, budgets and errors."""

import pickle
import tracemalloc
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import graphprops as gp
from graphprops._engine.solving import witnessed
from graphprops._kernels.batch import distinct_edges, split

SOLVERS = [gp.treewidth, gp.treedepth, gp.vertex_cover]


def decomposition_width(graph, tree):
    assert nx.is_tree(tree)
    assert all(isinstance(bag, frozenset) for bag in tree)
    assert set().union(*tree) == set(graph)
    holding = {v: {bag for bag in tree if v in bag} for v in graph}
    assert all(holding[u] & holding[v] for u, v in graph.edges)
    assert all(nx.is_connected(tree.subgraph(bags)) for bags in holding.values())
    return max(max(map(len, tree)) - 1, 0)


def order_width(graph, order):
    left, width = nx.Graph(graph), 0
    for v in order:
        around = list(left[v])
        left.add_edges_from(combinations(around, 2))
        left.remove_node(v)
        width = max(width, len(around))
    assert not left
    return width


def forest_depth(graph, parent):
    assert set(parent) == set(graph)
    lines = {}
    for v in graph:
        line = [v]
        while parent[line[-1]] is not None:
            line.append(parent[line[-1]])
            assert len(line) <= len(graph)
        lines[v] = line
    assert all(u in lines[v] or v in lines[u] for u, v in graph.edges)
    return max(map(len, lines.values()), default=0)


def cover_size(graph, cover):
    assert isinstance(cover, set) and cover <= set(graph)
    assert all(u in cover or v in cover for u, v in graph.edges)
    return len(cover)


def checked(graph, **options):
    results = [solver(graph, **options) for solver in SOLVERS]
    for result, value in zip(results, [decomposition_width, forest_depth, cover_size], strict=True):
        assert type(result.lower) is type(result.upper) is int
        assert result.lower <= result.upper == value(graph, result.witness)
        assert result.exact is (result.lower == result.upper)
    assert order_width(graph, results[0].order) == results[0].upper
    return results


def test_cover_bounds_depth_and_depth_bounds_width():
    rng = np.random.default_rng(0)
    for _ in range(200):
        graph = nx.gnp_random_graph(rng.integers(1, 28), rng.random() ** 2, seed=rng)
        width, depth, cover = checked(graph)
        assert width.exact and depth.exact and cover.exact
        assert cover.upper >= depth.upper - 1 >= width.upper


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (nx.empty_graph(0), [0, 0, 0]),
        (nx.empty_graph(1), [0, 1, 0]),
        (nx.empty_graph(5), [0, 1, 0]),
        (nx.path_graph(2), [1, 2, 1]),
        (nx.star_graph(300), [1, 2, 1]),
        (nx.complete_graph(6), [5, 6, 5]),
        (nx.petersen_graph(), [4, 6, 6]),
        (nx.cycle_graph(200), [2, 9, 100]),
    ],
)
def test_witnesses_use_the_callers_labels(graph, expected):
    kinds = [str, lambda v: (v, "x"), lambda v: -v, lambda v: frozenset([v])]
    graph = nx.relabel_nodes(graph, {v: kinds[v % 4](v) for v in graph})
    assert [(result.lower, result.upper) for result in checked(graph)] == [(x, x) for x in expected]


@pytest.mark.parametrize("budget", [0, 0.5, 300, np.int64(5_000), 1e4])
def test_a_short_budget_still_gives_bounds_and_witnesses(budget):
    graph = nx.gnp_random_graph(90, 0.12, seed=1)
    results = checked(graph, budget=budget)
    assert not results[0].exact and not results[1].exact
    for name, result in zip(gp.HARD, results, strict=True):
        row = gp.measure(gp.Graph(90, list(graph.edges)), name, budget=budget).iloc[0]
        assert (row[f"{name}_lower"], row[f"{name}_upper"]) == (result.lower, result.upper)
        assert np.isnan(row[name]) != result.exact


def test_bounds_that_are_measured_together_tighten_each_other():
    rng = np.random.default_rng(1)
    graphs = [nx.bipartite.random_graph(9, 30, rng.uniform(0.2, 0.9), seed=s) for s in range(60)]
    graphs += [nx.gnp_random_graph(30, rng.random(), seed=s) for s in range(60)]
    graphs = [gp.Graph(len(graph), list(graph.edges)) for graph in graphs]
    truth, together = gp.measure(graphs, gp.HARD), gp.measure(graphs, gp.HARD, budget=0)
    gains = 0
    for name in gp.HARD:
        alone, low, high = gp.measure(graphs, name, budget=0), f"{name}_lower", f"{name}_upper"
        assert together[low].between(alone[low], truth[name]).all()
        assert together[high].between(truth[name], alone[high]).all()
        gains += (together[low] > alone[low]).sum() + (together[high] < alone[high]).sum()
    assert gains > 0
    for bound in "lower", "upper":
        width, depth, cover = (together[f"{name}_{bound}"] for name in gp.HARD)
        assert (width < depth).all() and (depth <= cover + 1).all()


def test_a_witness_is_taken_from_the_solver_with_the_better_bound():
    graph = nx.complete_bipartite_graph(3, 9)
    # Orders that remove the three first, and so are as bad as can be, and the best cover.
    worst, cover = np.arange(12), np.arange(12) < 3
    answers = {
        "treewidth": (1, 9, worst),
        "treedepth": (1, 10, worst),
        "vertex_cover": (3, 3, cover),
    }
    results = witnessed(gp.Graph(12, list(graph.edges)), answers)
    assert decomposition_width(graph, results["treewidth"].witness) == 3
    assert forest_depth(graph, results["treedepth"].witness) == results["treedepth"].upper == 4


def test_splitting_and_deduplicating_agree_with_networkx():
    rng = np.random.default_rng(0)
    for n in range(60):
        pairs = rng.integers(-1, max(n, 0), size=(rng.integers(2 * n + 1), 2))
        graph = nx.empty_graph(n)
        graph.add_edges_from((u, v) for u, v in pairs.tolist() if u != v and min(u, v) >= 0)
        edges = distinct_edges(n, pairs)
        assert edges.tolist() == sorted(map(sorted, graph.edges))
        parts, first, vertices = split(n, edges)
        components = sorted(map(sorted, nx.connected_components(graph)))
        assert parts.sizes.tolist() == list(map(len, components))
        for index, members in enumerate(components):
            own = vertices[first[index] : first[index + 1]]
            assert own.tolist() == members
            inside = sorted(map(sorted, graph.subgraph(members).edges))
            assert own[parts.edges_of(index)].tolist() == inside


def test_the_bags_of_a_wide_graph_take_no_memory_until_they_are_used():
    graph = gp.ErdosRenyi(3000, 0.004).draw(seed=0)
    gp.treewidth(graph, budget=0)  # Compile first.
    tracemalloc.start()
    try:
        result = gp.treewidth(graph, budget=0)
        before = tracemalloc.get_traced_memory()[0]
        assert max(map(len, result.witness)) == result.upper + 1
        assert 10 * before < tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert result.witness is result.witness


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_result_can_be_pickled_before_its_witness_is_used(solver):
    result = solver(nx.petersen_graph())
    assert set(pickle.loads(pickle.dumps(result)).witness) == set(result.witness)


def test_no_budget_means_no_limit():
    assert all(result.exact for result in checked(nx.grid_2d_graph(6, 6), budget=None))


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_kind_of_graph_gives_the_same_bounds(solver):
    graph = nx.dodecahedral_graph()
    sources = [
        gp.Graph(20, list(graph.edges)),
        nx.to_numpy_array(graph),
        nx.adjacency_matrix(graph),
    ]
    assert {(result.lower, result.upper) for result in map(solver, sources)} == {
        (solver(graph).upper,) * 2
    }


@pytest.mark.parametrize("solver", SOLVERS)
def test_what_is_dropped_is_said_once_at_the_callers_line(solver):
    graph = nx.MultiGraph([(0, 1), (0, 1), (1, 2), (2, 2)])
    with pytest.warns(gp.SimplifiedWarning, match="loops and repeated edges") as caught:
        result = solver(graph)
    assert [warning.filename for warning in caught] == [__file__]
    assert result.upper == solver(nx.path_graph(3)).upper


@pytest.mark.parametrize("solver", SOLVERS)
def test_bad_input_names_its_cause(solver):
    for budget in (-1, float("nan"), "10", True):
        with pytest.raises(ValueError, match="budget must be"):
            solver(nx.path_graph(3), budget=budget)
        with pytest.raises(ValueError, match="seconds must be"):
            solver(nx.path_graph(3), seconds=budget)
    with pytest.raises(TypeError, match="not int"):
        solver(3)
    with pytest.raises(ValueError, match="square"):
        solver(np.zeros((3, 2)))
    with pytest.raises(ValueError, match=f"too many for {solver.__name__}"):
        solver(gp.Graph(gp.PROPERTIES[solver.__name__].max_vertices + 1))
