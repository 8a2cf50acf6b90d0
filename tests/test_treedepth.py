"""Treedepth against brute force, closed forms and other solvers' answers."""

import csv
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import numba
import numpy as np
import pytest
from solving import arrays, assert_stop_flag_ends_the_search, height_of, solve
from solving import true_treedepth as brute_force

from graphprops._engine.workers import stop_flag
from graphprops._kernels.batch import Batch
from graphprops._kernels.sets import adjacency, all_vertices, no_vertices, width_token
from graphprops._kernels.tallies import at_most, retally, tally, tally_table
from graphprops.solvers import treedepth, vertex_cover
from graphprops.solvers.budget import DEFAULT_BUDGET, UNLIMITED, endless_meter, to_ticks
from graphprops.solvers.elimination_tree import elimination_tree
from graphprops.solvers.treedepth.subtree_search import advance
from graphprops.solvers.treedepth.subtree_table import LIMIT, SIZE, new_table

DEFAULT = to_ticks(DEFAULT_BUDGET)
with (Path(__file__).parent / "data" / "hard_properties.csv").open() as file:
    KNOWN = [row for row in csv.DictReader(file) if row["treedepth"]]


def solved(graph, ticks=DEFAULT, seed=0):
    n, edges = arrays(graph, seed)
    lower, upper, order = solve(treedepth, n, edges, ticks, stop_flag())
    assert sorted(order) == list(range(n))
    parent, _ = elimination_tree(n, edges, order)
    assert lower <= upper == height_of(parent, edges)
    return lower, upper


def batch_bounds(graphs, ticks=DEFAULT, solver=treedepth):
    batch = Batch.of(*zip(*map(arrays, graphs), strict=True))
    return solver.bound_batch(batch, ticks, stop_flag())[0]


@numba.njit
def search_alone(n, edges, token, limit, meter):
    """Return the least height up to a limit, or one more, with no help from the heuristics."""
    rows = adjacency(n, edges, token)
    table, matrix = new_table(rows, 1 << 15, limit), tally_table(rows, False)
    while True:
        advance(rows, matrix, table, meter)
        if table.state[LIMIT] == limit:
            return limit + 1 if table.state[SIZE] == n else -1
        limit = table.state[LIMIT]


def random_graphs(count, sizes):
    """Yield graphs of every density, with and without clusters, hubs, twins and pendant parts."""
    rng = np.random.default_rng(1)
    for seed in range(count):
        n, p = int(rng.choice(sizes)), rng.random()
        if seed % 5 == 0:
            yield nx.gnp_random_graph(n, p, seed)
        elif seed % 5 == 1:
            yield nx.random_geometric_graph(n, 0.25 + p / 2, seed=seed)
        elif seed % 5 == 2:
            yield nx.bipartite.random_graph(n // 3, n - n // 3, 0.3 + 0.7 * p, seed)
        else:
            tree = nx.random_labeled_tree(n, seed=seed)
            yield nx.compose(tree, nx.gnp_random_graph(n, p / 4, seed))


def test_atlas_matches_brute_force():
    atlas = nx.graph_atlas_g()
    expected = [[brute_force(*arrays(graph))] * 2 for graph in atlas]
    assert batch_bounds(atlas).tolist() == expected
    assert [list(solved(graph)) for graph in atlas[::7]] == expected[::7]


@pytest.mark.parametrize(("width", "count"), [(128, 3000), (512, 300)])
def test_pruning_rules_keep_an_optimal_tree(width, count):
    """The heuristics solve small graphs, and would hide a rule that prunes too much.

    So the search runs alone, with the limit at the answer, where only optimal trees survive, as
    well as just below and above it. Several rules depend on the numbering, which is random.
    """
    for graph in [*nx.graph_atlas_g()[2:], *random_graphs(count, range(8, 15))]:
        if len(graph) > 1 and nx.is_connected(graph):
            n, edges = arrays(graph, graph.number_of_edges())
            truth = brute_force(n, edges)
            for limit in (truth - 1, truth, truth + 1):
                meter = endless_meter()
                assert search_alone(n, edges, width_token(width), limit, meter) == truth, (n, edges)


def test_pruning_rules_keep_an_optimal_tree_of_larger_graphs():
    """The walk finds these trees by other means, so the search alone must find one as low."""
    for graph in filter(nx.is_connected, random_graphs(600, range(16, 33))):
        n, edges = arrays(graph)
        meter, (_, upper) = endless_meter(), solved(graph)
        assert search_alone(n, edges, width_token(n), upper, meter) == upper, (n, edges)


@numba.njit
def sparsely_joined(n, edges, token, members, subset, most):
    """List the vertices that may have at most so many neighbours in a subset of the members."""
    rows = adjacency(n, edges, token)
    table, whole, part = tally_table(rows, False), no_vertices(rows), no_vertices(rows)
    for v in members:
        whole = whole.plus(v)
    for v in subset:
        part = part.plus(v)
    counts = retally(table, tally(table, whole), whole, part)
    return [v for v in at_most(counts, all_vertices(rows), most)]


@pytest.mark.parametrize("n", [1, 8, 9, 100, 128, 400])
def test_tallies_count_neighbours(n):
    """With 400 vertices some counts stop at 255, and so are no base for a subtraction."""
    rng = np.random.default_rng(n)
    for p in (0.1, 0.9):
        matrix = np.triu(rng.random((n, n)) < p, 1)
        edges, matrix = np.argwhere(matrix).copy(), matrix | matrix.T
        for share in (0.2, 0.7, 1):
            members = np.flatnonzero(rng.random(n) < 0.9)
            subset = members[rng.random(len(members)) < share]
            counts = matrix[subset].sum(axis=0)
            most = min(int(np.median(counts)), 254)
            found = sparsely_joined(n, edges, width_token(n), members, subset, most)
            assert found == np.flatnonzero(counts <= most).tolist()


@pytest.mark.parametrize("ticks", [0, 3000, 30_000, DEFAULT])
def test_bounds_hold_at_any_budget(ticks):
    graphs = list(random_graphs(150, range(8, 17)))
    bounds = batch_bounds(graphs, ticks)
    for graph, (lower, upper) in zip(graphs, bounds, strict=True):
        assert solved(graph, ticks) == (lower, upper)
        assert lower <= brute_force(*arrays(graph)) <= upper
    assert (bounds[:, 0] == bounds[:, 1]).all() or ticks < DEFAULT
    assert (batch_bounds(graphs, solver=vertex_cover)[:, 0] >= bounds[:, 0] - 1).all()


@pytest.mark.parametrize("row", KNOWN, ids=lambda row: f"{row['family']}-{row['n']}")
def test_known_answers(row):
    graph, truth = nx.from_graph6_bytes(row["graph6"].encode()), int(row["treedepth"])
    for ticks in (0, 2_000_000):
        lower, upper = solved(graph, ticks, seed=1)
        assert lower <= truth <= upper
    assert solved(graph, 2 * DEFAULT if len(graph) > 60 else DEFAULT) == (truth, truth)


@pytest.mark.parametrize("n", [3, 40, 41, 63, 64, 65, 127, 128, 129, 1024, 1025, 5000])
def test_closed_forms(n):
    assert solved(nx.path_graph(n)) == (n.bit_length(),) * 2
    assert solved(nx.cycle_graph(n)) == (1 + math.ceil(math.log2(n)),) * 2
    assert solved(nx.star_graph(n - 1)) == (2, 2)
    assert solved(nx.empty_graph(n)) == (1, 1)


@pytest.mark.parametrize("n", [63, 64, 65, 127, 128, 129])
def test_search_at_word_boundaries(n):
    """Joining graphs by all edges stacks all but one of them, and that one saves what it can."""
    parts = [nx.gnp_random_graph(size, 0.3, size) for size in (14, 15, 16)]
    saving = max(len(part) - brute_force(*arrays(part)) for part in parts)
    holes = nx.disjoint_union_all([*map(nx.complement, parts), nx.empty_graph(n - 45)])
    assert solved(nx.complement(holes)) == (n - saving,) * 2
    assert solved(nx.complete_graph(n)) == (n, n)
    assert solved(nx.complete_bipartite_graph(20, n - 20)) == (21, 21)


def test_tree_ranking_agrees_with_the_search():
    for seed in range(30):
        tree = nx.random_labeled_tree(41 + seed, seed=seed)
        lower, upper = solved(tree, 0)
        n, edges = arrays(tree)
        meter = endless_meter()
        assert lower == upper == search_alone(n, edges, width_token(n), upper, meter)
    lower, upper = solved(nx.random_labeled_tree(5000, seed=0), 0)
    assert lower == upper


def test_dense_graphs_are_proved_under_any_labelling():
    for seed in range(8):
        graph = nx.gnp_random_graph(100, 0.5, seed)
        lower, upper = solved(graph)
        assert solved(graph, seed=1) == (lower, upper) == (upper, lower)


def test_many_components():
    parts = list(random_graphs(60, range(5, 14)))
    truth = max(brute_force(*arrays(part)) for part in parts)
    graph = nx.disjoint_union_all([*parts, nx.cycle_graph(200), nx.empty_graph(30)])
    assert solved(graph) == (max(truth, 9),) * 2
    mixed = [nx.empty_graph(0), graph, nx.complete_graph(4), nx.path_graph(300)]
    assert batch_bounds(mixed)[:, 0].tolist() == [0, max(truth, 9), 4, 9]


def test_more_budget_narrows_the_gap_and_results_repeat():
    graph = nx.gnp_random_graph(100, 0.06, 0)
    gaps = [np.diff(solved(graph, ticks))[0] for ticks in (0, 10**6, 10**8)]
    assert gaps[0] > gaps[1] > gaps[2] > 0
    assert (batch_bounds([graph] * 3, 10**6) == solved(graph, 10**6)).all()


def test_more_budget_never_gives_a_worse_bound():
    graphs = [nx.gnp_random_graph(n, p, n) for n in (14, 25, 50, 90) for p in (0.08, 0.2, 0.5)]
    graphs += [*random_graphs(20, range(30, 70)), nx.grid_2d_graph(9, 11)]
    graphs += [nx.disjoint_union_all(random_graphs(count, [30])) for count in (2, 3, 4)]
    budgets = np.geomspace(1e3, 1e7, 60).astype(int)
    bounds = np.array([batch_bounds(graphs, ticks) for ticks in (0, *budgets)])
    lower_steps, upper_steps = np.diff(bounds, axis=0).T
    assert (lower_steps >= 0).all() and (upper_steps <= 0).all()
    assert lower_steps.any() and upper_steps.any()


def test_the_highest_component_gets_the_work():
    hard, small = nx.gnp_random_graph(60, 0.5, 0), nx.gnp_random_graph(60, 0.1, 0)
    lower, upper = solved(hard, 5_000_000)
    assert lower == upper and np.diff(solved(small, 5_000_000)) > 0
    for parts in ([small, hard], [hard, small]):
        assert solved(nx.disjoint_union_all(parts), 5_000_000) == (lower, upper)


def test_bounds_that_are_known_on_entry():
    for graph in random_graphs(100, range(12, 17)):
        n, edges = arrays(graph)
        truth = brute_force(n, edges)
        for known in ([0, truth], [truth, n], [0, min(truth + 1, n)]):
            bounds, order = treedepth.SOLVER.search(
                Batch.of([n], [edges]), True, np.array([DEFAULT]), stop_flag(), np.array([known])
            )
            assert bounds.tolist() == [[truth, truth]]
            assert known[1] == truth or elimination_tree(n, edges, order)[1] == truth


def test_a_raised_flag_still_gives_the_quick_bounds():
    n, edges = arrays(nx.gnp_random_graph(100, 0.03, 0))
    stopped = solve(treedepth, n, edges, UNLIMITED, stop_flag() + 1)
    np.testing.assert_equal(stopped, solve(treedepth, n, edges, 0, stop_flag()))


def test_live_bounds_close_and_a_stop_keeps_them():
    graph = nx.disjoint_union(nx.grid_2d_graph(4, 5), nx.gnp_random_graph(108, 0.08, 0))
    n, edges = arrays(graph)
    goal, live, stop, seen = solved(graph, 10**7), np.array([0, n]), stop_flag(), []
    with ThreadPoolExecutor() as pool:
        result = pool.submit(solve, treedepth, n, edges, UNLIMITED, stop, live)
        while not result.done():
            seen.append(live.tolist())
            stop[0] = seen[-1][0] >= goal[0] and seen[-1][1] <= goal[1]
    lower, upper, order = result.result()
    assert goal[0] <= lower < upper <= goal[1]
    assert upper == height_of(elimination_tree(n, edges, order)[0], edges)
    assert (np.diff([*seen, [lower, upper]], axis=0) * [1, -1] >= 0).all()


def test_stop_flag_ends_an_unlimited_search():
    assert_stop_flag_ends_the_search(treedepth, nx.gnp_random_graph(120, 0.08, 0))


def test_the_lower_bound_rises_even_while_the_whole_search_seems_in_reach():
    """On these the search's backlog stays short for a long time."""
    graphs = [nx.random_geometric_graph(120, 0.2, seed=seed) for seed in range(8)]
    lower, upper = batch_bounds(graphs, to_ticks(200_000)).sum(axis=0)
    assert lower > 0.8 * upper
