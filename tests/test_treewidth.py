"""Treewidth against brute force, planted decompositions, closed forms and published answers."""

import csv
import threading
from itertools import combinations
from pathlib import Path

import networkx as nx
import numba
import numpy as np
import pytest
from solving import arrays, k_tree, solve, width_of
from solving import true_treewidth as brute_force

import graphprops as gp
from graphprops._engine.workers import stop_flag
from graphprops._kernels.batch import Batch
from graphprops._kernels.sets import adjacency, all_vertices, no_vertices, width_token
from graphprops._kernels.tallies import tally, tally_table
from graphprops.solvers import treewidth
from graphprops.solvers.budget import (
    DEFAULT_BUDGET,
    FITS,
    TOO_WIDE,
    UNKNOWN,
    UNLIMITED,
    Meter,
    to_ticks,
)
from graphprops.solvers.treewidth import bihole_search, block_search

DEFAULT = to_ticks(DEFAULT_BUDGET)


def read(name):
    with (Path(__file__).parent / "data" / name).open() as file:
        return list(csv.DictReader(file))


KNOWN = {
    f"{row['family']}-{row['n']}-{index}": (row["graph6"], int(row["treewidth"]))
    for index, row in enumerate(read("hard_properties.csv"))
    if row["treewidth"]
} | {row["name"]: (row["graph6"], int(row["value"])) for row in read("published_treewidths.csv")}


def solved(graph, ticks=DEFAULT, seed=0):
    n, edges = arrays(graph, seed)
    lower, upper, order = solve(treewidth, n, edges, ticks, stop_flag())
    assert len(order) == n
    assert lower <= width_of(order, edges) <= upper
    return lower, upper


def batch_bounds(graphs, ticks=DEFAULT):
    batch = Batch.of(*zip(*map(arrays, graphs), strict=True))
    return treewidth.bound_batch(batch, ticks, stop_flag())[0]


@numba.njit
def search_alone(n, edges, token, k, by_biholes, order, turn, meter):
    rows, answer = adjacency(n, edges, token), UNKNOWN
    biholes = bihole_search.start_biholes(rows if by_biholes else rows[:0], k, meter)
    blocks = block_search.start_blocks(rows)
    while answer == UNKNOWN:
        meter.left[0] = turn = turn + 10
        if by_biholes:
            answer = bihole_search.resume_biholes(rows, k, biholes, order, 1 << 30, meter)
        else:
            answer = block_search.resume_blocks(rows, k, blocks, order, 1 << 30, meter)
    return answer


def fits(graph, k, by_biholes, seed=0):
    """Ask one search, with no heuristic to cover for it, and check the order that it gives.

    Every other call makes the search pause often.
    """
    (n, edges), meter = arrays(graph, seed), Meter(np.array([0]), stop_flag())
    order, turn = np.zeros(n, np.int64), 1 if len(edges) % 2 else UNLIMITED
    answer = search_alone(n, edges, width_token(n), k, by_biholes, order, turn, meter)
    assert answer == TOO_WIDE or (answer == FITS and width_of(order, edges) <= k)
    return answer == FITS


def random_graphs(count, low, high, seed):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        yield nx.gnp_random_graph(rng.integers(low, high), rng.uniform(0.1, 0.9), seed=rng)


def test_atlas_matches_brute_force():
    graphs = nx.graph_atlas_g()
    expected = [[brute_force(*arrays(graph))] * 2 for graph in graphs]
    assert batch_bounds(graphs).tolist() == expected
    assert [list(solved(graph, seed=1)) for graph in graphs] == expected


def test_every_density_matches_brute_force_at_any_budget():
    graphs = list(random_graphs(700, 8, 15, seed=1))
    expected = np.array([brute_force(*arrays(graph)) for graph in graphs])
    for ticks in (0, 2_000, 10_000, DEFAULT):
        lower, upper = np.array([solved(graph, ticks) for graph in graphs]).T
        assert (lower <= expected).all() and (expected <= upper).all()
        assert (lower == upper).all() == (ticks == DEFAULT)


@pytest.mark.parametrize("by_biholes", [True, False])
def test_each_search_alone_matches_brute_force(by_biholes):
    for graph in filter(nx.is_connected, random_graphs(900, 5, 15, seed=2)):
        width = brute_force(*arrays(graph))
        for k in range(max(width - 1, 1), min(width + 2, len(graph) - 2)):
            assert fits(graph, k, by_biholes) == (k >= width)


@pytest.mark.parametrize("by_biholes", [True, False])
def test_pruning_keeps_a_planted_decomposition(by_biholes):
    # A k-tree has one decomposition of width k, so a rule that is too strong leaves none. Those
    # that branch need whole components as moves, sides of a third, and unions of blocks.
    rng = np.random.default_rng(3)
    for _ in range(500):
        k = int(rng.integers(2, 25))
        graph = k_tree(k + 1 + int(rng.integers(2, 17)), k, rng, rng.choice([1, 1, 0.9, 0.7]))
        assert not nx.is_connected(graph) or fits(graph, k, by_biholes)


@pytest.mark.parametrize("arms", [(2, 2, 2, 2), (3, 3, 3, 3), (4, 4, 4), (3, 2, 3, 2), (5, 5, 5)])
@pytest.mark.parametrize("by_biholes", [True, False])
def test_arms_that_leave_no_slack(arms, by_biholes):
    # Each arm is a clique that touches all of the central bag but for a few vertices of its own.
    k = 30
    graph = nx.complete_graph(k + 1)
    for arm, length in enumerate(arms):
        bag = list(np.roll(range(k + 1), 6 * arm))
        for step in range(length):
            bag = [*bag[1:], (arm, step)]
            graph.add_edges_from((u, bag[-1]) for u in bag[:-1])
    assert fits(graph, k, by_biholes)
    assert not fits(graph, k - 1, by_biholes)


@numba.njit
def next_component(n, edges, token, k, members, few):
    rows = adjacency(n, edges, token)
    side, opposite = no_vertices(rows), all_vertices(rows)
    for v in members:
        side, opposite = side.plus(v), opposite.minus(v) - rows[v]
    staying = tally(tally_table(rows, True), opposite)
    limit, candidates = bihole_search._next_component(rows, k, side, opposite, staying, few)
    return limit, list(candidates)


def test_no_whole_component_that_a_side_could_take_is_pruned():
    rng, moves = np.random.default_rng(6), 0
    for _ in range(1500):
        # A side and a component, each of cliques, with random neighbours among the rest.
        sizes = rng.integers(2, 5, rng.integers(2, 4))
        *own, new = parts = np.split(np.arange(sizes.sum()), sizes.cumsum()[:-1])
        graph = nx.complete_graph(range(sizes.sum(), n := 2 * sizes.sum() + 12))
        for part in parts:
            graph.add_edges_from(combinations(part, 2))
            graph.add_edges_from((rng.choice(part), n - 1 - v) for v in rng.choice(8, 6))
        side = np.concatenate(own)
        k = max(
            len(nx.node_boundary(graph, [*side, *new])) - 1,
            *(len(nx.node_boundary(graph, part)) for part in own),
        )
        if len(new) <= min(map(len, own)):
            few, edges = sizes.sum() - 1, np.array(graph.edges)
            limit, candidates = next_component(n, edges, width_token(n), k, side, few)
            assert limit >= sizes.sum() and set(new) <= set(candidates)
            moves += 1
    assert moves > 500


def test_a_separator_with_three_full_components_at_the_root():
    code = b"]}kgHg@KH`?DGAGIC@@?P??K??w??g??w??H??BO??Q??@B??A@???A_??@????J????O???@_"
    assert all(fits(nx.from_graph6_bytes(code), 3, False, seed) for seed in range(20))


def test_the_searches_agree_past_the_reach_of_brute_force():
    for graph in filter(nx.is_connected, random_graphs(200, 18, 30, seed=4)):
        lower, upper = solved(graph)
        assert lower == upper
        for by_biholes in (True, False):
            assert fits(graph, upper, by_biholes) or upper > len(graph) - 3
            assert not fits(graph, upper - 1, by_biholes)


def test_separators_are_safe():
    # Small graphs glued at two to four vertices, where a wrong cut would add width.
    rng = np.random.default_rng(5)
    parts = random_graphs(6000, 6, 10, seed=5)
    for one, other in zip(parts, parts, strict=True):
        shift = len(one) - int(rng.integers(2, 5))
        graph = nx.compose(one, nx.relabel_nodes(other, {v: v + shift for v in other}))
        if len(graph) <= 13:
            assert solved(graph) == (brute_force(*arrays(graph)),) * 2


def test_heuristics_alone_are_not_enough():
    pairs = "02 04 06 07 13 14 15 18 23 24 26 28 29 34 47 48 49 56 59 67 68 89"
    graph = nx.Graph(map(tuple, pairs.split()))
    assert brute_force(*arrays(graph)) == 4
    for seed in range(20):
        # With no budget there is only min-fill, whose order is too wide.
        assert solved(graph, 0, seed)[1] > 4
        assert solved(graph, DEFAULT, seed) == (4, 4)


@pytest.mark.parametrize("name", KNOWN)
def test_known_answers(name):
    code, width = KNOWN[name]
    graph = nx.from_graph6_bytes(code.encode())
    # The few that take over a second get a short budget, but for the one nearest to the default.
    is_slow = name in {"pace17_ex065", "pace17_ex118", "pace17_ex192"}
    lower, upper = solved(graph, DEFAULT // 30 if is_slow else DEFAULT)
    assert lower <= width <= upper
    assert lower == upper or is_slow


@pytest.mark.parametrize("n", [63, 64, 65, 127, 128, 129])
def test_word_boundaries(n):
    rng = np.random.default_rng(n)
    assert solved(nx.complete_graph(n)) == (n - 1, n - 1)
    assert solved(nx.complete_bipartite_graph(40, n - 40)) == (min(40, n - 40),) * 2
    assert solved(nx.complement(nx.cycle_graph(n))) == (n - 3, n - 3)
    assert solved(nx.circulant_graph(n, [1, 2, 3])) == (6, 6)
    for graph in nx.gnp_random_graph(n, 0.7, seed=n), k_tree(n, 9, rng, keep=0.6):
        lower, upper = solved(graph)
        assert lower == upper
        assert solved(graph, seed=1) == (lower, upper)


def test_dense_graphs_are_proved_under_any_labelling():
    for graph in gp.draws(gp.ErdosRenyi(100, 0.5), 10, seed=8):
        (lower, upper), *others = (solved(graph.to_networkx(), seed=seed) for seed in range(3))
        assert lower == upper and others == [(lower, upper)] * 2


def test_pieces_joined_at_cut_vertices():
    rng = np.random.default_rng(10)
    graph, widths = nx.empty_graph(1), []
    for part in random_graphs(300, 9, 13, seed=10):
        names = [int(rng.integers(len(graph))), *range(len(graph), len(graph) + len(part) - 1)]
        graph.update(nx.relabel_nodes(part, dict(enumerate(names))))
        widths.append(brute_force(*arrays(part)))
    assert solved(graph) == (max(widths), max(widths))
    assert solved(nx.disjoint_union_all([nx.petersen_graph()] * 200)) == (4, 4)


def test_more_budget_narrows_the_gap_and_results_repeat():
    graphs = [graph.to_networkx() for graph in gp.draws(gp.ErdosRenyi(100, 0.046), 10, seed=12)]
    none, some, more = (batch_bounds(graphs, to_ticks(steps)) for steps in (0, 2_000, 20_000))
    assert none[:, 0].sum() < some[:, 0].sum() < more[:, 0].sum()
    assert none[:, 1].sum() > some[:, 1].sum() > more[:, 1].sum()
    assert [list(solved(graph, to_ticks(2_000))) for graph in graphs] == some.tolist()


def test_more_budget_never_gives_a_worse_bound():
    rng = np.random.default_rng(14)
    graphs = [nx.gnp_random_graph(n, p, seed=n) for n in (40, 110) for p in (0.04, 0.1, 0.3, 0.6)]
    # Several hard pieces, which take turns at being the widest.
    graphs += [nx.disjoint_union_all([nx.gnp_random_graph(42, 0.2, seed=s) for s in range(3)])]
    budgets = np.sort(10 ** rng.uniform(3, 7.3, 60)).astype(np.int64)
    bounds = np.array([batch_bounds(graphs, ticks) for ticks in budgets])
    assert (np.diff(bounds[:, :, 0], axis=0) >= 0).all() and (
        bounds[-1, :, 0] > bounds[0, :, 0]
    ).any()
    assert (np.diff(bounds[:, :, 1], axis=0) <= 0).all() and (
        bounds[-1, :, 1] < bounds[0, :, 1]
    ).any()


@pytest.mark.parametrize("ticks", [0, 10**6])
def test_a_known_order_is_kept_until_a_better_is_found(ticks):
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(11, 11))
    batch, sweep = Batch.of([121], [np.array(graph.edges)]), np.arange(121)
    search = treewidth.SOLVER.search
    assert search(batch, True, np.array([0]), stop_flag())[0][0, 1] > 11
    bounds, order = search(batch, True, np.array([ticks]), stop_flag(), np.array([[0, 11]]), sweep)
    assert bounds[0, 1] == width_of(order, batch.edges) == 11


@pytest.mark.parametrize("p", [0.1, 0.3])
def test_stop_flag_ends_an_unlimited_search(p):
    stop, (n, edges) = stop_flag(), arrays(nx.gnp_random_graph(128, p, seed=13))
    threading.Timer(0.1, stop.fill, [1]).start()
    lower, upper, _ = solve(treewidth, n, edges, UNLIMITED, stop)
    assert lower < upper
