"""Vertex cover: the fewest vertices that touch every edge."""

from collections.abc import Iterator

import numpy as np

from graphprops._kernels.batch import Batch, neighbour_lists, split
from graphprops._kernels.compiling import Flags, Ints
from graphprops._kernels.sets import NARROW, WIDEST
from graphprops.solvers.budget import Meter, endless_meter, spend
from graphprops.solvers.driver import Solver, nothing_known
from graphprops.solvers.vertex_cover.branching import cover_each
from graphprops.solvers.vertex_cover.large import anneal, clique_bound
from graphprops.solvers.vertex_cover.reductions import FOLDED, IN, reduce

#: The ticks for each vertex in the first turn, and in the last that is worth giving to annealing.
_FIRST_TURN, _LAST_TURN = 2_000, 600_000
#: A part's neighbour lists, and its vertices in order of degree.
_Lists = tuple[Ints, Ints, Ints]


def _is_direct(batch: Batch) -> Flags:
    """Tell which graphs go straight to the search: larger ones only if dense, or nearly forests."""
    sizes, edges = batch.sizes, batch.edge_counts()
    return sizes <= np.where((edges > sizes**2 // 8) | (edges <= sizes), 2 * NARROW, NARROW)


def _solve_large(n: int, edges: Ints, ticks: int, stop: Ints, live: Ints) -> Ints:
    """The witness has a 1 for each vertex of the best cover found."""
    rounds, size, rest, is_reduced = reduce(n, edges)
    parts, first, vertices = split(size, rest)
    bounds, covers = nothing_known(parts.sizes), np.ones(size, np.int64)
    endless = endless_meter()
    large: dict[int, _Lists] = {}
    for part in np.flatnonzero(~_is_direct(parts)).tolist():
        cover = covers[first[part] : first[part + 1]]
        lists = neighbour_lists(len(cover), parts.edges_of(part))
        large[part] = (*lists, np.argsort(np.diff(lists[0]), kind="stable"))
        anneal(*large[part], cover, 100 * len(lists[1]), endless)
        # If the relaxation settles nothing, a half for each vertex is its optimum.
        half = (len(cover) + 1) // 2 if is_reduced else 0
        bounds[part] = max(clique_bound(*large[part]), half), cover.sum()
    SOLVER.search(parts, bounds[:, 0] < bounds[:, 1], 0 * parts.sizes, endless.stop, bounds, covers)

    settled = sum(int(np.isin(fate, (IN, FOLDED)).sum()) for fate, _ in rounds)
    meter = Meter(np.array([ticks]), stop)
    for _ in _steps(parts, large, bounds, covers, live, meter):
        lower, live[1] = settled + bounds.sum(axis=0)
        live[0] = max(live[0], lower)
        if live[0] == live[1] or not spend(meter, 20_000 + 20 * len(bounds)):
            break
    cover = covers[np.argsort(vertices)]
    for fate, names in reversed(rounds):
        cover = np.append(cover, 0)[names] ^ np.isin(fate, (IN, FOLDED))
    return cover


def _steps(
    parts: Batch, large: dict[int, _Lists], bounds: Ints, covers: Ints, live: Ints, meter: Meter
) -> Iterator[None]:
    """Every open part holds the sum back, so they take turns, each twice as long as the last."""
    yield
    sizes, ends, turn = parts.sizes, parts.sizes.cumsum(), _FIRST_TURN
    while True:
        anneals = [part for part in large if turn <= min(sizes[part] ** 2 // 2, _LAST_TURN)]
        for part in anneals:
            if bounds[part, 0] < bounds[part, 1]:
                cover = covers[ends[part] - sizes[part] : ends[part]]
                anneal(*large[part], cover, int(turn * sizes[part]), meter)
                bounds[part, 1] = cover.sum()
                yield
        is_open = bounds[:, 0] < bounds[:, 1]
        wanted = (is_open & (sizes <= WIDEST)) * sizes * (turn / 4 if anneals else turn)
        if not anneals and (is_open.sum() == 1 or not wanted.any()):
            break
        # A turn that the budget cannot pay for is cut short for all, and is the last.
        share = meter.left[0] / max(wanted.sum(), 1)
        ticks = (wanted * min(share, 1)).astype(np.int64)
        meter.left[0] -= ticks.sum()
        SOLVER.search(parts, wanted > 0, ticks, meter.stop, bounds, covers)
        meter.left[0] = meter.left[0] + ticks.sum() if share >= 1 else 0
        yield
        turn *= 2
    # The last open part gets all that is left, and shows its gains as they come.
    for part in np.flatnonzero(wanted).tolist():
        cover = covers[ends[part] - sizes[part] : ends[part]]
        SOLVER.search(parts.part(part, part + 1), True, meter.left, meter.stop, live[None], cover)


SOLVER = Solver(cover_each, _is_direct, _solve_large)
bound_batch = SOLVER.bound_batch
