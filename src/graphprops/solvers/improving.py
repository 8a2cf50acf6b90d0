"""An order of elimination for a connected graph of any size, which improves with time.

No one method suits every graph, nor every part of one. But a subtree of the elimination tree can
be ordered afresh with no effect on the rest. So each method is tried on the subtrees that hold
the answer back, from the largest to the smallest, and each subtree keeps the best order it gets.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from graphprops._kernels.batch import distinct_edges, neighbour_lists
from graphprops._kernels.compiling import Flags, Ints
from graphprops.solvers.budget import Meter, spend
from graphprops.solvers.dissection import dissect, spread
from graphprops.solvers.elimination_tree import elimination_tree
from graphprops.solvers.orders import merge_subtrees, survey, sweep

#: The most tries at one cut, and the ticks of a greedy order beyond those for each edge.
_MOST_TRIES, _GREEDY_TICKS = 256, 200_000_000
#: Given the vertices to order and the largest subtree's size, a method gives each a rank.
Method = Callable[[Flags, int], Ints]


class Tree(NamedTuple):
    #: Each subtree is a run of the order. The other arrays follow it.
    order: Ints
    parent_sizes: Ints
    costs: Ints


def breadth_first(lists: tuple[Ints, Ints], source: int) -> Ints:
    """Return a connected graph's vertices in order of their distance from one of them."""
    queue, level, parent = np.zeros((3, len(lists[0]) - 1), np.int64)
    queue[0] = source
    spread(*lists, queue, 1, level, parent)
    return queue


class Ordering:
    """The best order so far: the lowest if `by_depth`, and else the narrowest."""

    def __init__(self, n: int, edges: Ints, by_depth: bool, meter: Meter) -> None:
        """Run each method once. The meter must not run out."""
        self.n, self.by_depth, self.upper, self.tries = n, by_depth, n + 1, 0
        # Numbering the vertices as a search meets them keeps neighbours close in memory.
        self.names = breadth_first(neighbour_lists(n, edges), 0)
        self.edges = distinct_edges(n, np.argsort(self.names)[edges])
        self.lists, self.degrees = neighbour_lists(n, self.edges), np.bincount(self.edges.ravel())
        self.seed, self.random = np.ones(1, np.int64), np.random.default_rng(0)
        self.meter = meter
        methods: list[Method] = [self._dissect, self._greedy, self._sweep]
        methods = methods[:2] if by_depth else methods
        #: The size of the largest subtree on which each method is worth a try.
        self.reach = dict.fromkeys(methods, float(n))
        costs = [self._afresh(method).costs.max() for method in methods]
        for method, cost in zip(methods, costs, strict=True):
            self._rate(method, n, cost / self.upper)

    def order(self) -> Ints:
        return self.names[self.best.order]

    def _offer(self, order: Ints) -> Tree:
        """Return an order's tree, and keep it if it is the best.

        One that comes after the meter has run out is not kept: a longer run might not find it.
        """
        in_time = spend(self.meter, 50_000 + 50 * self.n + 15 * len(self.edges))
        parent = elimination_tree(self.n, self.edges, order)[0]
        order, sizes, widths, depths = survey(*self.lists, order, parent)
        costs = (depths if self.by_depth else widths)[order]
        tree = Tree(order, np.append(sizes, self.n + 1)[parent[order]], costs)
        if in_time and costs.max() <= self.upper:
            self.upper, self.best = int(costs.max()), tree
        return tree

    def improve(self, patience: int, meter: Meter) -> Iterator[bool]:
        """Work in steps, until so many rounds in a row have brought nothing."""
        self.meter, fruitless = meter, 0
        while fruitless < patience:
            self.tries, before = min(2 * self.tries + 2, _MOST_TRIES), self.upper
            # A new cut at the top cannot win until what is below it has been improved too.
            is_fresh = fruitless % 2 and self.reach[self._dissect] == self.n
            tree, most = self._afresh(self._dissect) if is_fresh else self.best, self.n
            while most > 8:
                for method, reach in self.reach.items():
                    if most <= reach:
                        tree = self._redo(tree, most, method)
                        yield True
                most = most // 2 if most < self.n else most * 3 // 4
            fruitless = 0 if self.upper < before else fruitless + 1

    def _rate(self, method: Method, size: int, ratio: float) -> None:
        """Keep a slow method to smaller subtrees if it does far worse than the best order."""
        if ratio > 1.5 and method != self._sweep:
            self.reach[method] = size / ratio / ratio

    def _afresh(self, method: Method) -> Tree:
        return self._offer(np.argsort(method(np.ones(self.n, bool), self.n), kind="stable"))

    def _redo(self, tree: Tree, most: int, method: Method) -> Tree:
        """Try a method on the costliest subtrees of up to `most` vertices."""
        ends = np.flatnonzero(tree.parent_sizes > most) + 1
        starts = np.append(0, ends[:-1])
        lengths, costs = ends - starts, np.maximum.reduceat(tree.costs, starts)
        # Those within 2% of the worst would soon hold the answer back too.
        chosen = (costs >= costs.max() - costs.max() // 50) & (lengths > 2)
        if not chosen.any():
            return tree
        # Each run is such a subtree, or one vertex above them. It is sorted anew by its ranks.
        run, active = np.repeat(np.arange(len(starts)), lengths), np.empty(self.n, bool)
        active[tree.order] = chosen[run]
        order = tree.order[np.lexsort((method(active, lengths[chosen].max())[tree.order], run))]
        trial, by_vertex = self._offer(order), np.empty(self.n, np.int64)
        by_vertex[trial.order] = trial.costs
        found = np.maximum.reduceat(by_vertex[order], starts)
        if (found < costs).any():
            tree = self._offer(np.where((found < costs)[run], order, tree.order))
        self._rate(method, most, found.max() / costs.max())
        return tree

    def _dissect(self, active: Flags, largest: int) -> Ints:
        ranks = (~active).astype(np.int64)
        dissect(*self.lists, ranks, self.tries / largest, self.seed, self.meter)
        return ranks

    def _greedy(self, active: Flags, largest: int) -> Ints:
        order = self.random.permutation(np.flatnonzero(active))
        order = order[np.argsort(self.degrees[order], kind="stable")]
        weight = self.by_depth * (int(self.random.integers(1, 9)) if self.tries else 4)
        ticks = _GREEDY_TICKS + 400 * len(self.edges)
        own = Meter(np.array([ticks]), self.meter.stop)
        ranks = merge_subtrees(*self.lists, order, weight, own)
        spend(self.meter, ticks - own.left[0])
        return ranks

    def _sweep(self, active: Flags, largest: int) -> Ints:
        sources = np.flatnonzero(~active)
        if not len(sources):
            sources = breadth_first(self.lists, int(self.random.integers(self.n)))[-1:]
        spend(self.meter, 100 * len(self.edges))
        return sweep(*self.lists, sources, 4 ** int(self.random.integers(4)))
