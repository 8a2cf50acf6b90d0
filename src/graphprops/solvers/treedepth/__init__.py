"""Treedepth: the least height of a forest in which every edge joins a vertex to an ancestor."""

import numpy as np

from graphprops._kernels.arrays import rows_of
from graphprops._kernels.batch import Batch, split
from graphprops._kernels.compiling import Flags, Ints, kernel
from graphprops._kernels.sets import NARROW
from graphprops.solvers.dissection import rank_tree
from graphprops.solvers.driver import Solver
from graphprops.solvers.large import Parts
from graphprops.solvers.treedepth.schedule import bound_each

#: The longest path or cycle that the search settles quickly.
_THIN = 40


def _is_direct(batch: Batch) -> Flags:
    """Tell which graphs go straight to the search: small ones, unless they could be long cycles."""
    return batch.sizes <= np.where(batch.edge_counts() > batch.sizes, NARROW, _THIN)


def _solve_large(n: int, edges: Ints, ticks: int, stop: Ints, live: Ints) -> Ints:
    batch, first, vertices = split(n, edges)
    parts = Parts(SOLVER, batch, live, _depth_first_bound)
    parts.close(ticks, stop)
    return vertices[parts.orders + np.repeat(first[:-1], batch.sizes)]


@kernel
def _depth_first_bound(first: Ints, neighbours: Ints) -> int:
    """Return the treedepth of a depth-first tree, or of its longest cycle if that is more."""
    queue, parent, depth, tried, ranks, seen, twice = rows_of(
        np.zeros((7, len(first) - 1), np.int64), 7
    )
    v, count, longest = 0, 1, 1
    depth[0], parent[0] = 1, -1
    while v >= 0:
        if first[v] + tried[v] == first[v + 1]:
            v = parent[v]
            continue
        u = neighbours[first[v] + tried[v]]
        tried[v] += 1
        if depth[u]:
            longest = max(longest, depth[v] - depth[u] + 1)
        else:
            queue[count], parent[u], depth[u] = u, v, depth[v] + 1
            v, count = u, count + 1
    cycle = 1
    while 1 << cycle - 1 < longest:
        cycle += 1
    return max(cycle, rank_tree(queue, parent, ranks, seen, twice))


SOLVER = Solver(bound_each, _is_direct, _solve_large)
bound_batch = SOLVER.bound_batch
