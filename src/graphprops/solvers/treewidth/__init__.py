"""Treewidth: bounds, and an elimination order whose width is at most the upper one.

`reductions` shrinks a large graph, `min_fill` gives a first order, `safe_separators` cuts the graph
into pieces, and `schedule` closes each piece's gap with the two searches and with `annealing`.
What is still too large for those goes to `graphprops.solvers.large`.
"""

import numpy as np

from graphprops._kernels.batch import split
from graphprops._kernels.compiling import Ints
from graphprops._kernels.sets import NARROW, width_token
from graphprops.solvers.driver import Solver
from graphprops.solvers.large import Parts
from graphprops.solvers.treewidth.reductions import detach, reduce
from graphprops.solvers.treewidth.safe_separators import bound_each, end_at_zero


def _solve_large(n: int, edges: Ints, ticks: int, stop: Ints, live: Ints) -> Ints:
    lower, head, edges = reduce(n, edges)
    live[0] = max(live[0], lower)
    if len(head) == n:
        live[1] = lower
        return head
    copies, edges = detach(n, edges, NARROW)
    batch, first, vertices = split(copies + n, edges)
    parts = Parts(SOLVER, batch, live, None)
    parts.close(ticks, stop)
    # A hanging piece goes before the one that it hangs from, and leaves their common vertex to it.
    for index in range(copies):
        end_at_zero(batch.edges_of(index), parts.order_of(index), width_token(NARROW))
    order = vertices[parts.orders + np.repeat(first[:-1], batch.sizes)] - copies
    return np.append(head, order[(order >= 0) & ~np.isin(order, head)])


SOLVER = Solver(bound_each, lambda batch: batch.sizes <= NARROW, _solve_large)
bound_batch = SOLVER.bound_batch
