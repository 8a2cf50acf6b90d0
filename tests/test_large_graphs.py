"""Treewidth and treedepth of graphs that are too large to go straight to a search."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.spatial import Delaunay
from solving import (
    arrays,
    height_of,
    k_tree,
    solve,
    true_treedepth,
    true_treewidth,
    watched,
    width_of,
)

from graphprops._engine.workers import stop_flag
from graphprops._kernels.batch import neighbour_lists
from graphprops.solvers import large, treedepth, treewidth
from graphprops.solvers.budget import DEFAULT_BUDGET, UNLIMITED, endless_meter, to_ticks
from graphprops.solvers.dissection import _separate
from graphprops.solvers.elimination_tree import elimination_tree
from graphprops.solvers.improving import Ordering
from graphprops.solvers.matching import FAR
from graphprops.solvers.treewidth import reductions

DEFAULT = to_ticks(DEFAULT_BUDGET)
both = pytest.mark.parametrize("solver", [treewidth, treedepth], ids=["width", "depth"])


def value_of(solver, order, edges):
    if solver is treewidth:
        return width_of(order, edges)
    assert sorted(order) == list(range(len(order)))
    return height_of(elimination_tree(len(order), edges, order)[0], edges)


def solved(solver, graph, ticks=DEFAULT, seed=0, stop=None):
    n, edges = arrays(graph, seed)
    lower, upper, order = solve(solver, n, edges, ticks, stop_flag() if stop is None else stop)
    assert len(order) == n
    assert lower <= value_of(solver, order, edges) <= upper
    return lower, upper


def random_graphs(count, low, high, seed):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        yield nx.gnp_random_graph(rng.integers(low, high), rng.uniform(0.1, 0.9), seed=rng)


def mesh(n, dimensions):
    cells = Delaunay(np.random.default_rng(n).random((n, dimensions))).simplices.tolist()
    return nx.Graph(pair for cell in cells for pair in itertools.combinations(cell, 2))


def roads(n):
    """Keep a spanning tree of a mesh, and a fifth of its other edges."""
    graph, rng = mesh(n, 2), np.random.default_rng(n)
    nx.set_edge_attributes(graph, {edge: rng.random() for edge in graph.edges}, "weight")
    tree = nx.minimum_spanning_tree(graph)
    tree.add_edges_from(edge for edge in graph.edges if rng.random() < 0.2)
    return tree


def test_reduction_rules_keep_the_treewidth():
    for graph in random_graphs(1000, 4, 12, seed=6):
        n, edges = arrays(graph)
        lower, gone, left = reductions.reduce(n, edges)
        assert max(lower, true_treewidth(n, left)) == true_treewidth(n, edges)
        assert not np.isin(left, gone).any()


@both
def test_orders_and_quick_bounds_on_graphs_that_can_be_checked(solver):
    by_depth, optimal = solver is treedepth, []
    for graph in filter(nx.is_connected, random_graphs(200, 2, 15, seed=7)):
        n, edges = arrays(graph)
        truth = (true_treedepth if by_depth else true_treewidth)(n, edges)
        ordering = Ordering(n, edges, by_depth, endless_meter())
        list(ordering.improve(2, ordering.meter))
        assert value_of(solver, ordering.order(), edges) == ordering.upper >= truth
        assert large._density_bound(ordering) + by_depth <= truth
        optimal.append(ordering.upper == truth)
    assert np.mean(optimal) > 0.8


def test_each_cut_is_as_small_as_networkx_finds():
    rng = np.random.default_rng(8)
    for seed in range(100):
        n = int(rng.integers(8, 60))
        graph = nx.connected_watts_strogatz_graph(n, 4, rng.random() ** 3, seed=seed)
        held, cut, table = int(rng.integers(1, n // 2)), np.empty(n, int), np.full((4, n), FAR)
        lists, meter = neighbour_lists(n, np.array(graph.edges)), endless_meter()
        count, _ = _separate(*lists, np.arange(n), held, cut, table, meter)
        graph.add_edges_from(("source", v) for v in range(held))
        graph.add_edges_from(("sink", v) for v in range(n - held, n))
        assert count == nx.node_connectivity(graph, "source", "sink")
        graph.remove_nodes_from(cut[:count].tolist())
        assert not nx.has_path(graph, "source", "sink")


def test_minors_of_partial_k_trees_never_overstate():
    rng = np.random.default_rng(9)
    for k in (3, 6, 12, 40):
        graph = k_tree(1500, k, rng, keep=0.7)
        graph = graph.subgraph(max(nx.connected_components(graph), key=len))
        ordering = Ordering(*arrays(graph), by_depth=False, meter=endless_meter())
        for size in (len(graph), 400, 128):
            least, minor = large._minor(ordering, size)
            lower = solve(treewidth, minor.sizes[0], minor.edges, 10**7, stop_flag())[0]
            assert k // 2 <= lower <= k and least <= k


def test_long_thin_graphs_need_no_search():
    assert solved(treewidth, nx.random_labeled_tree(5000, seed=9), 0) == (1, 1)
    assert solved(treewidth, nx.cycle_graph(5000), 0) == (2, 2)
    assert solved(treewidth, nx.grid_2d_graph(3, 1500), 0) == (3, 3)
    assert solved(treewidth, k_tree(2000, 8, np.random.default_rng(9)), 0) == (8, 8)
    for n in (41, 64, 65, 66, 2047, 2048, 2049):
        for seed in range(3):
            assert solved(treedepth, nx.cycle_graph(n), 0, seed) == (1 + (n - 1).bit_length(),) * 2


@pytest.mark.parametrize("sides", [(24, 24), (30, 30), (37, 45), (50, 50), (9, 300), (5, 100)])
@pytest.mark.parametrize("seed", range(3))
def test_shuffled_grids_come_within_a_tenth(sides, seed):
    lower, upper = solved(treewidth, nx.grid_2d_graph(*sides), DEFAULT // 20, seed)
    assert 4 <= lower <= min(sides) <= upper <= 1.1 * min(sides)


@pytest.mark.parametrize(
    "graph",
    [mesh(2000, 2), mesh(1500, 3), roads(5000), nx.grid_graph([12] * 3)],
    ids=["plane", "space", "roads", "cube"],
)
def test_no_wider_than_reverse_cuthill_mckee(graph):
    matrix = nx.to_scipy_sparse_array(graph, weight=None)
    theirs = width_of(reverse_cuthill_mckee(matrix), np.column_stack(matrix.nonzero()))
    assert solved(treewidth, graph, DEFAULT // 10)[1] <= theirs


@pytest.mark.parametrize("ticks", [0, 20_000_000])
def test_large_graphs_get_useful_bounds(ticks):
    lower, upper = solved(treedepth, nx.grid_2d_graph(60, 60), ticks)
    assert 12 <= lower < 60 < upper <= 3 * 60
    # Each new vertex of a k-tree joins a clique of k, so a few bags of k + 1 split it evenly.
    lower, upper = solved(treedepth, nx.dorogovtsev_goltsev_mendes_graph(8), ticks)
    assert 3 <= lower <= upper <= 20
    assert solved(treedepth, nx.complete_bipartite_graph(10, 2000), ticks) == (11, 11)
    assert solved(treedepth, nx.lollipop_graph(200, 1500), ticks) == (200, 200)
    hubs = nx.barabasi_albert_graph(3000, 3, seed=11)
    hubs.add_edges_from((0, v) for v in range(1, 3000))
    hubs.add_edges_from(itertools.combinations(range(2800, 3000), 2))
    lower, upper = solved(treewidth, hubs, ticks)
    assert 199 <= lower <= upper <= 1000


@both
@pytest.mark.parametrize("seed", range(3))
def test_a_modest_budget_raises_the_lower_bound_of_a_part_that_fits_the_widest_sets(solver, seed):
    graph = nx.gnp_random_graph(900, 0.008, seed=seed)
    assert solved(solver, graph, to_ticks(100_000))[0] > 1.3 * solved(solver, graph, 0)[0]


def several_parts():
    parts = [mesh(1200, 2), mesh(1300, 2), nx.grid_2d_graph(14, 14), nx.petersen_graph()]
    return nx.disjoint_union_all([*parts, *random_graphs(3, 40, 41, seed=3), nx.empty_graph(5)])


@both
@pytest.mark.parametrize("graph", [mesh(2000, 2), mesh(200, 3), several_parts()], ids=len)
def test_more_budget_is_never_worse(solver, graph):
    budgets = [0, *np.geomspace(1e5, 4e8, 14).astype(int)]
    lower, upper = np.array([solved(solver, graph, ticks) for ticks in budgets]).T
    assert (np.diff(lower) >= 0).all() and (np.diff(upper) <= 0).all()
    assert lower[0] < lower[-1] and upper[0] > upper[-1]


@both
def test_results_repeat_on_any_thread(solver):
    n, edges = arrays(mesh(1500, 2))
    with ThreadPoolExecutor(3) as pool:
        runs = pool.map(lambda _: np.hstack(solve(solver, n, edges, 10**8, stop_flag())), range(3))
        assert len({run.tobytes() for run in runs}) == 1


@both
def test_a_raised_flag_still_gives_the_quick_bounds(solver):
    graph = several_parts()
    assert solved(solver, graph, UNLIMITED, stop=stop_flag() + 1) == solved(solver, graph, 0)


@both
@pytest.mark.parametrize("graph", [mesh(3000, 3), mesh(200, 3), several_parts()], ids=len)
def test_live_bounds_close_and_a_stop_keeps_them(solver, graph):
    (n, edges), (low, high) = arrays(graph), solved(solver, graph, 0)
    lower, upper, order = watched(solver, n, edges, lambda live: live[0] > low and live[1] < high)
    assert lower <= value_of(solver, order, edges) <= upper


def test_an_unlimited_run_ends_once_it_has_done_what_it_can():
    lower, upper = solved(treewidth, nx.grid_2d_graph(8, 200), UNLIMITED)
    assert lower <= 8 == upper
    lower, upper = solved(treedepth, nx.ladder_graph(600), UNLIMITED)
    assert 11 <= lower < upper <= 20
