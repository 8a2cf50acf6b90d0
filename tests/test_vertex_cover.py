"""Vertex cover against brute force, closed forms, NetworkX and another solver's answers."""

import csv
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from solving import arrays, assert_stop_flag_ends_the_search, solve, watched
from test_treedepth import DEFAULT, batch_bounds, random_graphs

from graphprops._engine.workers import stop_flag
from graphprops._kernels.batch import distinct_edges, neighbour_lists
from graphprops.solvers import vertex_cover
from graphprops.solvers.budget import UNLIMITED, endless_meter
from graphprops.solvers.matching import MATE, match
from graphprops.solvers.vertex_cover import large, reductions
from graphprops.solvers.vertex_cover.reductions import IN, OPEN

with (Path(__file__).parent / "data" / "hard_properties.csv").open() as file:
    KNOWN = [row for row in csv.DictReader(file) if row["vertex_cover"]]


def solved(graph, ticks=DEFAULT, seed=0, stopped=False):
    n, edges = arrays(graph, seed)
    lower, upper, cover = solve(vertex_cover, n, edges, ticks, stop_flag() + stopped)
    assert len(cover) == n
    assert set(cover.tolist()) <= {0, 1}
    assert all(cover[u] or cover[v] for u, v in edges)
    assert lower <= upper == cover.sum()
    return lower, upper


def all_covers(n, edges):
    subsets = np.arange(1 << n)
    for u, v in edges:
        subsets = subsets[subsets & (1 << u | 1 << v) > 0]
    return subsets


def brute_force(graph):
    return int(np.bitwise_count(all_covers(*arrays(graph))).min())


def by_networkx(graph):
    return len(graph) - nx.max_weight_clique(nx.complement(graph), None)[1]


def test_small_graphs_match_brute_force():
    graphs = [*nx.graph_atlas_g(), *random_graphs(1000, range(8, 16))]
    expected = [[brute_force(graph)] * 2 for graph in graphs]
    assert batch_bounds(graphs, solver=vertex_cover).tolist() == expected
    assert [list(solved(graph, seed=1)) for graph in graphs[::5]] == expected[::5]


@pytest.mark.parametrize("degree", [3, 4, 5, 7, 9, 12, 20])
def test_branching_matches_networkx(degree):
    """At this size greed often fails, so a fold or a clique bound that cuts too much would show."""
    graphs = [nx.random_regular_graph(degree, 40, seed) for seed in range(25)]
    truths = [by_networkx(graph) for graph in graphs]
    for graph, truth in zip(graphs, truths, strict=True):
        assert {solved(graph, seed=seed) for seed in range(4)} == {(truth, truth)}
    for ticks in (0, 2000):
        bounds = batch_bounds(graphs, ticks, vertex_cover)
        assert bounds.tolist() == [list(solved(graph, ticks)) for graph in graphs]
        assert (bounds[:, 0] <= truths).all()
        assert (bounds[:, 1] > truths).any()


def test_known_answers():
    for row in KNOWN:
        graph, truth = nx.from_graph6_bytes(row["graph6"].encode()), int(row["vertex_cover"])
        assert solved(graph) == solved(graph, seed=1) == (truth, truth)
        lower, upper = solved(graph, 0)
        assert lower <= truth <= upper


def test_reductions_lose_nothing():
    """A union of small graphs is large, so each of them passes through every rule."""
    parts = [*nx.graph_atlas_g(), *random_graphs(1000, range(8, 16))]
    graph, truth = nx.disjoint_union_all(parts), sum(map(brute_force, parts))
    assert solved(graph) == solved(graph, seed=1) == (truth, truth)
    lower, upper = solved(graph, 0)
    assert lower <= truth <= upper


def test_relaxation_and_heuristics_on_their_own():
    for graph in random_graphs(400, range(6, 14)):
        n, edges = arrays(graph)
        lists, truth = neighbour_lists(n, distinct_edges(n, edges)), brute_force(graph)
        meter, table = endless_meter(), np.full((4, n), -1)
        assert match(*lists, 0, np.arange(n), np.arange(n), table, meter)
        doubled = nx.tensor_product(graph, nx.complete_graph(2))
        assert (table[MATE] >= 0).sum() == len(nx.max_weight_matching(doubled))
        fate, covers = reductions.relaxation(n, edges, lists, meter), all_covers(n, edges)
        fixed, taken = (np.sum(1 << np.flatnonzero(x)) for x in (fate != OPEN, fate == IN))
        assert np.bitwise_count(covers[covers & fixed == taken]).min() == truth
        assert (fate != OPEN).any() or 2 * truth >= n
        assert large.clique_bound(*lists, np.arange(n)) <= truth
        large.anneal(*lists, np.arange(n), cover := np.ones(n, np.int64), 10**5, meter)
        assert cover[edges].any(axis=1).all()
        assert cover.sum() <= truth + 1


def test_bipartite_graphs_obey_konig():
    for seed, (left, right) in enumerate([(1500, 1500), (700, 1400), (1000, 1100)]):
        graph = nx.bipartite.gnmk_random_graph(left, right, 3 * (left + right), seed)
        size = len(nx.bipartite.maximum_matching(graph, range(left))) // 2
        assert solved(graph) == (size, size)
    assert solved(nx.grid_2d_graph(45, 45)) == (45 * 45 // 2,) * 2


@pytest.mark.parametrize("n", [3, 63, 64, 65, 127, 128, 129, 256, 257, 5000])
def test_closed_forms(n):
    assert solved(nx.path_graph(n)) == (n // 2,) * 2
    assert solved(nx.cycle_graph(n)) == ((n + 1) // 2,) * 2
    assert solved(nx.star_graph(n - 1)) == (1, 1)
    assert solved(nx.empty_graph(n)) == (0, 0)
    if 3 < n < 300:
        assert solved(nx.complement(nx.cycle_graph(n))) == (n - 2,) * 2


def test_networks_with_hubs_and_clusters_are_exact():
    for graph in (
        nx.barabasi_albert_graph(5000, 2, 0),
        nx.powerlaw_cluster_graph(5000, 3, 0.7, 0),
        nx.random_geometric_graph(3000, 0.025, seed=0),
    ):
        lower, upper = solved(graph)
        assert solved(graph, seed=1) == (lower, upper) == (upper, lower)


def test_a_hard_kernel_is_searched_or_bounded():
    graph = nx.random_regular_graph(4, 136, 0)
    lower, upper = solved(graph)
    assert solved(graph, seed=1) == (lower, upper) == (upper, lower)
    lower, upper = solved(nx.random_regular_graph(3, 3000, 0), 10**8)
    assert 1500 <= lower < upper < 1700


def test_stop_flag_ends_an_unlimited_search():
    assert_stop_flag_ends_the_search(vertex_cover, nx.gnp_random_graph(250, 0.05, 0))


def regular(*shapes):
    return nx.disjoint_union_all(nx.random_regular_graph(d, n, n) for d, n in shapes)


HARD = {
    "direct": regular((7, 60), (12, 64)),
    "searched": regular((9, 200)),
    "large": regular((5, 3000)),
    "parts": regular((5, 1500), (6, 200), (7, 100), (7, 90), (3, 20), (1, 2)),
}


@pytest.mark.parametrize("name", HARD)
def test_more_budget_is_never_worse(name):
    budgets = [0, *np.geomspace(1e3, 2e8, 25).astype(int)]
    lower, upper = np.array([solved(HARD[name], ticks) for ticks in budgets]).T
    assert (np.diff(lower) >= 0).all() and (np.diff(upper) <= 0).all()
    assert upper[-1] - lower[-1] < upper[0] - lower[0]
    assert solved(HARD[name], UNLIMITED, stopped=True) == (lower[0], upper[0])


@pytest.mark.parametrize("graph", [nx.gnp_random_graph(256, 0.27, 0), *list(HARD.values())[1:]])
def test_live_bounds_close_and_a_stop_keeps_them(graph):
    (n, edges), quick = arrays(graph), solved(graph, 0)
    _, upper, cover = watched(vertex_cover, n, edges, lambda live: live[1] < quick[1])
    assert cover[edges].any(axis=1).all() and cover.sum() == upper < quick[1]


def test_an_unlimited_run_ends_once_it_has_done_what_it_can():
    lower, upper = solved(regular((3, 1100), (7, 60)), UNLIMITED)
    assert 550 + 30 < lower < upper < 610 + 45
