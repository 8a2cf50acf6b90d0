"""Treewidth or treedepth of a graph in parts of any size, of which the greatest is the answer."""

from collections.abc import Callable, Iterator

import numpy as np

from graphprops._kernels.batch import Batch, component_leaders, distinct_edges
from graphprops._kernels.compiling import Ints
from graphprops._kernels.sets import NARROW, WIDEST
from graphprops.solvers.budget import UNLIMITED, Meter, endless_meter, lend, spend
from graphprops.solvers.driver import Solver
from graphprops.solvers.improving import Ordering, breadth_first

#: The ticks of a part's first turn.
_FIRST_TURN = 12_000_000
#: The most that are worth giving to a minor, if the part goes on to the search and if not.
_LAST_TURN_BEFORE_SEARCH, _LAST_TURN = 50_000_000, 4_000_000_000
#: The rounds in vain after which an order is left to the search, or left as it is.
_PATIENCE_BEFORE_SEARCH, _PATIENCE = 3, 12
#: A part with more edges than this for each vertex is left to the search, if it fits.
_DENSE = 16
#: Beyond this size, a minor in the narrowest sets raises the lower bound sooner than the search.
_WITH_MINORS = 2 * NARROW


def _density_bound(ordering: Ordering) -> int:
    """Count the edges among the k vertices of highest degree, for each k, to bound the treewidth.

    At width w no vertex has more than w later neighbours, so at least C(k - w, 2) of the pairs are
    not edges.
    """
    k = np.arange(1, ordering.n + 1)
    joins_at = np.argsort(np.argsort(-ordering.degrees, kind="stable"))[ordering.edges].max(axis=1)
    missing = k * (k - 1) // 2 - np.cumsum(np.bincount(joins_at, minlength=len(k)))
    return int((k - np.floor(0.5 + np.sqrt(0.25 + 2 * missing))).max())


def _minor(ordering: Ordering, n: int) -> tuple[int, Batch]:
    """Contract the n vertices nearest to the costliest one, until they fit the narrowest sets.

    In each round the vertices of least degree merge with their neighbours of least degree.
    Return the highest least degree seen, which is at most the treewidth, and the minor.
    """
    tree, names = ordering.best, np.full(ordering.n, -1)
    ball = breadth_first(ordering.lists, tree.order[tree.costs.argmax()])[:n]
    names[np.sort(ball)] = np.arange(n)
    lower, edges = 0, distinct_edges(n, names[ordering.edges])
    while n > NARROW:
        degrees = np.bincount(edges.ravel())
        lower = max(lower, degrees.min())
        # Ties fall at random, or whole rows of a grid would merge at once.
        ranking = np.argsort(degrees * n + ordering.random.permutation(n))
        best = np.full(n, n)
        np.minimum.at(best, edges.ravel(), np.argsort(ranking)[edges[:, ::-1]].ravel())
        movers = ranking[: min(n // (16 if len(edges) < 10_000 else 4), n - NARROW)]
        leaders = component_leaders(n, np.column_stack((movers, ranking[best[movers]])))
        names = (np.cumsum(leaders == np.arange(n)) - 1)[leaders]
        spend(ordering.meter, 100_000 + 50 * (n + len(edges)))
        n, edges = int(names.max()) + 1, distinct_edges(n, names[edges])
    return lower, Batch.of([n], [edges])


class Parts:
    """The state of a solve. `live` has the bounds of the whole, and `orders` each part's order.

    `depth_bound` is a quick lower bound on the treedepth, or None if the treewidth is sought.
    """

    def __init__(
        self, solver: Solver, parts: Batch, live: Ints, depth_bound: Callable[..., int] | None
    ) -> None:
        """Find the quick bounds, which neither the budget nor the stop flag cuts short."""
        self.solver, self.parts, self.live, self.ends = solver, parts, live, parts.sizes.cumsum()
        self.meter = endless_meter()
        is_dense = parts.edge_counts() > _DENSE * parts.sizes
        direct = solver.is_direct(parts) | (is_dense & (parts.sizes <= WIDEST))
        ticks = 0 * parts.sizes
        bounds, self.orders = solver.search(parts, direct, ticks, self.meter.stop)
        spend(self.meter, -ticks.sum())
        self.uppers, live[0] = bounds[:, 1] + ~direct, bounds[:, 0].max(initial=live[0])
        self.orderings: dict[int, Ordering] = {}
        for index in np.flatnonzero(~direct).tolist():
            n, edges = int(parts.sizes[index]), parts.edges_of(index)
            ordering = self.orderings[index] = Ordering(n, edges, bool(depth_bound), self.meter)
            self._keep(index, ordering.upper, ordering.order())
            live[0] = max(live[0], _density_bound(ordering) + ordering.by_depth)
            live[0] = max(live[0], depth_bound(*ordering.lists) if depth_bound else 0)
            if live[0] < ordering.upper and n <= WIDEST:
                self._search(index, 0)
            elif live[0] < ordering.upper:
                self._search_minor(ordering, n, 0)

    def close(self, ticks: int, stop: Ints) -> None:
        """Spend what the quick bounds left of the ticks, each time on the task that has had least.

        A part with the greatest upper bound holds the answer back. The others can only raise the
        lower bound, so their ticks count for much more.
        """
        self.meter, live = Meter(self.meter.left - UNLIMITED + ticks, stop), self.live
        waiting = np.flatnonzero(self.uppers > live[0])
        wide = waiting[self.parts.sizes[waiting] > _WITH_MINORS].tolist()
        large = [index for index in wide if index in self.orderings]
        tasks = [*map(self._minors, large), *map(self._work, waiting.tolist())]
        owners, spent = np.array([*large, *waiting], int), np.full(len(tasks), _FIRST_TURN / 12)
        while True:
            uppers, live[1] = self.uppers[owners], self.uppers.max(initial=live[0])
            spent[uppers <= live[0]] = np.inf
            if np.isinf(spent).all() or not spend(self.meter, 20_000 + 5 * len(self.uppers)):
                return
            task = (spent * np.where(uppers < live[1], 2 * len(tasks), 1)).argmin()
            before, busy = self.meter.left[0], next(tasks[task], False)
            weight = 2 if task < len(large) else 1  # The minors get a third of a part's ticks.
            spent[task] += weight * (before - self.meter.left[0]) if busy else np.inf

    def order_of(self, index: int) -> Ints:
        return self.orders[self.ends[index] - self.parts.sizes[index] : self.ends[index]]

    def _keep(self, index: int, upper: int, order: Ints) -> None:
        if upper < self.uppers[index]:
            self.uppers[index], self.order_of(index)[:] = upper, order

    def _run(self, graph: Batch, bounds: Ints, order: Ints | None, turn: int) -> bool:
        """Give the kernel a turn, and tell whether a longer one would be of no use."""
        loan = Meter(np.zeros(1, np.int64), self.meter.stop)
        lend(self.meter, loan, turn)
        self.solver.search(graph, True, loan.left, loan.stop, bounds[None], order)
        ended, self.live[0] = spend(loan, 0), max(self.live[0], bounds[0])
        lend(self.meter, loan, 0)
        return ended or self.live[0] >= bounds[1]

    def _search(self, index: int, turn: int) -> bool:
        # An unlimited turn is for the last open part, whose bounds are those of the whole.
        bounds = self.live if turn == UNLIMITED else np.array([self.live[0], self.uppers[index]])
        order = self.order_of(index).copy()
        ended = self._run(self.parts.part(index, index + 1), bounds, order, turn)
        self._keep(index, bounds[1], order)
        return ended

    def _search_minor(self, ordering: Ordering, size: int, turn: int) -> bool:
        lower, minor = _minor(ordering, size)
        self.live[0] = max(self.live[0], lower + ordering.by_depth)
        # Told the bound so far, the search would open with a step that is far too long.
        return self._run(minor, np.array([0, minor.sizes[0]]), None, turn)

    def _work(self, index: int) -> Iterator[bool]:
        """Improve a part's order. If it fits, search it: briefly first, and in earnest after."""
        fits, turn = self.parts.sizes[index] <= WIDEST, _FIRST_TURN
        if ordering := self.orderings.get(index):
            if fits:
                self._search(index, turn)
                yield True
            for step in ordering.improve(
                _PATIENCE_BEFORE_SEARCH if fits else _PATIENCE, self.meter
            ):
                self._keep(index, ordering.upper, ordering.order())
                yield step
        while fits:
            if self._search(index, turn if (self.uppers > self.live[0]).sum() > 1 else UNLIMITED):
                return
            turn *= 4
            yield True

    def _minors(self, index: int) -> Iterator[bool]:
        """Search minors in ever longer turns. One that is solved gives way to a finer one."""
        ordering = self.orderings[index]
        ordering.meter, size, turn = self.meter, ordering.n, _FIRST_TURN
        last = _LAST_TURN_BEFORE_SEARCH if size <= WIDEST else _LAST_TURN
        while size >= NARROW and turn <= last:
            ended = self._search_minor(ordering, size, turn)
            size, turn = (size // 3, turn) if ended else (size, 4 * turn)
            yield True
