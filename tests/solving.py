"""What the three solvers' tests share."""

import threading

import networkx as nx
import numba
import numpy as np

from graphprops._engine.workers import stop_flag
from graphprops._kernels.batch import Batch
from graphprops.solvers.budget import UNLIMITED


def arrays(graph, seed=0):
    """Number the vertices at random, and shuffle and turn the edges."""
    rng = np.random.default_rng(seed)
    names = dict(zip(graph, rng.permutation(len(graph)), strict=True))
    edges = np.array([(names[u], names[v]) for u, v in graph.edges], np.int64).reshape(-1, 2)
    return len(graph), rng.permuted(rng.permutation(edges), axis=1)


def solve(solver, n, edges, ticks, stop, live=None):
    """Return one graph's bounds and witness. The pair `live`, from 0 and n, follows the bounds."""
    bounds = None if live is None else live[None]
    [(lower, upper)], witness = solver.bound_batch(Batch.of([n], [edges]), ticks, stop, bounds)
    return lower, upper, witness


def assert_stop_flag_ends_the_search(solver, graph):
    n, edges = arrays(graph)
    solve(solver, n, edges, 0, stop := stop_flag())
    worker = threading.Thread(target=solve, args=(solver, n, edges, UNLIMITED, stop), daemon=True)
    worker.start()
    worker.join(0.2)
    assert worker.is_alive()
    stop[0] = 1
    worker.join(10)
    assert not worker.is_alive()


def watched(solver, n, edges, is_enough):
    """Stop a solve from another thread once its live bounds are good enough, and check them all."""
    live, stop, ended, seen = np.array([0, n]), stop_flag(), threading.Event(), []

    def watch():
        while not ended.wait(0.001):
            seen.append(live.tolist())
            stop[0] |= is_enough(seen[-1])

    threading.Thread(target=watch, daemon=True).start()
    lower, upper, witness = solve(solver, n, edges, 2 * 10**10, stop, live)
    ended.set()
    assert stop[0]
    assert all(low <= lower and upper <= high for low, high in seen)
    return lower, upper, witness


def width_of(order, edges):
    """Play the elimination game, and return the most neighbours that a vertex had when it went."""
    assert sorted(order) == list(range(len(order)))
    later = [set() for _ in order]
    for u, v in np.argsort(order)[edges].tolist():
        later[min(u, v)].add(max(u, v))
    for around in filter(None, later):
        later[min(around)] |= around - {min(around)}
    return max(map(len, later), default=0)


@numba.njit(cache=True)
def true_treewidth(n, edges):
    """For each set of vertices, find the best width with which it can go first."""
    touched, best = np.zeros(1 << n, np.int64), np.zeros(1 << n, np.int64)
    for u, v in edges:
        touched[1 << u] |= 1 << v
        touched[1 << v] |= 1 << u
    for gone in range(1, 1 << n):
        touched[gone] = touched[gone & -gone] | touched[gone & gone - 1]
        best[gone] = n
        for v in range(n):
            if gone >> v & 1 and best[gone ^ 1 << v] < best[gone]:
                reached = 1 << v
                while touched[reached] & gone & ~reached:
                    reached |= touched[reached] & gone
                degree = 0
                for u in range(n):
                    degree += (touched[reached] & ~gone) >> u & 1
                best[gone] = min(best[gone], max(degree, best[gone ^ 1 << v]))
    return best[-1]


def k_tree(n, k, rng, keep=1.0):
    """Grow a graph of treewidth k, from a chain to a bush, and keep a share of its edges."""
    graph, bags, chain = nx.complete_graph(k + 1), [list(range(k + 1))], rng.random()
    for v in range(k + 1, n):
        parent = bags[-1] if rng.random() < chain else bags[rng.integers(len(bags))]
        bags.append([*rng.permutation(parent)[:k].tolist(), v])
        graph.add_edges_from((u, v) for u in bags[-1][:k])
    graph.remove_edges_from([edge for edge in graph.edges if rng.random() > keep])
    return graph


def height_of(parent, edges):
    """Check that every edge joins a vertex to an ancestor, and return the forest's height."""
    forest = nx.DiGraph((up, v) for v, up in enumerate(parent.tolist()))
    forest.add_node(-1)
    assert nx.is_arborescence(forest)
    entered, left, depth = {}, {}, {}
    for clock, (up, v, kind) in enumerate(nx.dfs_labeled_edges(forest, -1)):
        if kind == "forward":
            entered[v], depth[v] = clock, depth.get(up, -1) + 1
        else:
            left[v] = clock
    assert len(depth) == len(parent) + 1
    assert all(entered[u] < left[v] and entered[v] < left[u] for u, v in edges.tolist())
    return max(depth.values())


@numba.njit
def true_treedepth(n, edges):
    """Apply the definition to every subset of the vertices."""
    depth, reach = np.zeros(1 << n, np.int64), np.zeros(1 << n, np.int64)
    for at in range(len(edges)):
        reach[1 << edges[at, 0]] |= 1 << edges[at, 1]
        reach[1 << edges[at, 1]] |= 1 << edges[at, 0]
    for subset in range(1, 1 << n):
        part = subset & -subset
        reach[subset] = reach[part] | reach[subset - part]
        while reach[part] & subset & ~part:
            part |= reach[part] & subset
        depth[subset] = max(depth[part], depth[subset - part]) if part != subset else n
        for v in range(n):
            if part == subset and subset >> v & 1:
                depth[subset] = min(depth[subset], 1 + depth[subset - (1 << v)])
    return depth[-1]
