"""The way from a graph, or a batch of them, to a solver's kernel and back."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from graphprops._kernels import sets
from graphprops._kernels.batch import Batch
from graphprops._kernels.compiling import Flags, Ints, pasted
from graphprops._kernels.sets import NARROW, WIDEST, Sets, WidthToken
from graphprops.solvers.budget import Meter

#: Graphs of kind i have up to ``_LIMITS[i]`` vertices. A kernel takes no empty one, and no wider.
_LIMITS = np.array([0, NARROW, 2 * NARROW, 4 * NARROW, WIDEST])
_TOKENS = {kind: sets.width_token(n) for kind, n in enumerate(_LIMITS.tolist()) if n}
_NOTHING_KNOWN = np.array([0, 1])


def nothing_known(sizes: Ints) -> Ints:
    """Return the bounds 0 and n for graphs of the given sizes."""
    return sizes[:, None] * _NOTHING_KNOWN


class Job(NamedTuple):
    """The graphs of a batch that one call of a kernel is to bound."""

    chosen: Ints
    batch: Batch
    token: WidthToken
    #: Each graph's ticks, and what is known of its bounds. The kernel updates both.
    ticks: Ints
    bounds: Ints
    #: The witness of graph i ends before ``witnesses[ends[i]]``.
    ends: Ints
    witnesses: Ints
    stop: Ints


@pasted
def unpack(job: Job, index: int) -> tuple[Sets, Ints, Ints, Meter]:
    """Return one graph's rows, its edges, its witness and its meter."""
    sizes, starts, edges = job.batch
    n, own = sizes[index], edges[starts[index] : starts[index + 1]]
    meter = Meter(job.ticks[index : index + 1], job.stop)
    witness = job.witnesses[job.ends[index] - n : job.ends[index]]
    return sets.adjacency(n, own, job.token), own, witness, meter


class Solver(NamedTuple):
    """A kernel for graphs that fit in vertex sets, and a function that prepares the others."""

    kernel: Callable[[Job], None]
    #: Tells which graphs of a batch go straight to the kernel.
    is_direct: Callable[[Batch], Flags]
    #: Takes n, edges, ticks, the stop flag and a pair of bounds to close. Returns the witness.
    solve_large: Callable[[int, Ints, int, Ints, Ints], Ints]

    def search(
        self,
        batch: Batch,
        wanted: Any,
        ticks: Ints,
        stop: Ints,
        bounds: Any = None,
        start: Any = None,
    ) -> tuple[Ints, Ints]:
        """Run the kernel on the wanted graphs that fit, and return the bounds and witnesses.

        `bounds` and `start` are what is known of each, if anything, and are updated in place.
        """
        sizes, ends = batch.sizes, batch.sizes.cumsum()
        bounds = nothing_known(sizes) if bounds is None else bounds
        witnesses = np.ones(ends[-1] if len(ends) else 0, np.int64) if start is None else start
        kinds = _LIMITS.searchsorted(sizes) * wanted
        for kind in sorted(_TOKENS.keys() & kinds.tolist()):
            chosen = (kinds == kind).nonzero()[0]
            self.kernel(Job(chosen, batch, _TOKENS[kind], ticks, bounds, ends, witnesses, stop))
        return bounds, witnesses

    def bound_batch(
        self, batch: Batch, ticks: int, stop: Ints, bounds: Any = None, witnesses: Any = None
    ) -> tuple[Ints, Ints]:
        """Return a lower and an upper bound for each simple graph of a batch, and the witnesses.

        If `bounds` is given, with 0 and n in each row, it follows them as they close. `witnesses`
        starts as a 1 for each vertex. A stop leaves the later graphs as they were.
        """
        sizes, direct = batch.sizes, self.is_direct(batch)
        allowed = np.full(len(sizes), ticks)
        bounds, witnesses = self.search(batch, direct, allowed, stop, bounds, witnesses)
        if large := (~direct).nonzero()[0].tolist():
            ends = sizes.cumsum()
            for index in large:
                n, own = int(sizes[index]), batch.edges_of(index)
                witness = self.solve_large(n, own, ticks, stop, bounds[index])
                witnesses[ends[index] - n : ends[index]] = witness
                if stop[0]:
                    break
        return bounds, witnesses
