"""Graphs as flat arrays, the form in which kernels take them."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from graphprops._kernels.compiling import Ints, inner_inline, kernel


class Batch(NamedTuple):
    """Graph ``i`` has ``sizes[i]`` vertices and the edges ``edges[starts[i]:starts[i + 1]]``.

    All three arrays are writable, contiguous int64, so that each kernel compiles once.
    """

    sizes: Ints
    starts: Ints
    edges: Ints

    @classmethod
    def of(cls, sizes: Sequence[int], edge_lists: Sequence[Ints]) -> "Batch":
        """Pack graphs, given their vertex counts and their m x 2 arrays of edges."""
        starts = np.array([0, *accumulate(map(len, edge_lists))], np.int64)
        edges = np.empty((starts[-1], 2), np.int64)
        if len(edges):
            np.concatenate(edge_lists, out=edges)
        return cls(np.array(sizes, np.int64), starts, edges)

    def edge_counts(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    def edges_of(self, index: int) -> Ints:
        return self.edges[self.starts[index] : self.starts[index + 1]]

    def part(self, start: int, stop: int) -> "Batch":
        """Return the graphs from `start` up to `stop`, without copying their edges."""
        starts = self.starts[start : stop + 1]
        return Batch(self.sizes[start:stop], starts - starts[0], self.edges[starts[0] : starts[-1]])


def distinct_edges(n: int, edges: Ints) -> Ints:
    """Return the distinct edges in order, each lower end first, bar loops and negative ends."""
    low, high = np.minimum(edges[:, 0], edges[:, 1]), np.maximum(edges[:, 0], edges[:, 1])
    codes = np.sort((low * n + high)[(low >= 0) & (low < high)])
    return np.column_stack(np.divmod(codes[np.diff(codes, prepend=-1) > 0], max(n, 1)))


def split(n: int, edges: Ints) -> tuple[Batch, Ints, Ints]:
    """Return a graph's components as a batch, and ``(first, vertices)``.

    Vertex j of component i is ``vertices[first[i] + j]``, and these increase with j.
    """
    leaders = component_leaders(n, edges)
    if n and not leaders.any():
        return Batch.of([n], [edges]), np.array([0, n]), np.arange(n)
    label = (np.cumsum(leaders == np.arange(n)) - 1)[leaders]
    sizes, vertices = np.bincount(label), np.argsort(label, kind="stable")
    first, owner = np.append(0, sizes.cumsum()), label[edges[:, 0]]
    starts = np.append(0, np.bincount(owner, minlength=len(sizes)).cumsum())
    place = np.argsort(vertices, kind="stable") - first[label]
    ordered = edges.take(np.argsort(owner, kind="stable"), axis=0)
    return Batch(sizes, starts, place[ordered]), first, vertices


@kernel
def neighbour_lists(n: int, edges: Ints) -> tuple[Ints, Ints]:
    """Return ``(first, neighbours)``: those of v are ``neighbours[first[v]:first[v + 1]]``."""
    first = np.zeros(n + 2, np.int64)
    for index in range(len(edges)):
        first[edges[index, 0] + 2] += 1
        first[edges[index, 1] + 2] += 1
    for v in range(n):
        first[v + 2] += first[v + 1]
    neighbours = np.empty(2 * len(edges), np.int64)
    for index in range(len(edges)):
        u, v = edges[index, 0], edges[index, 1]
        neighbours[first[u + 1]] = v
        neighbours[first[v + 1]] = u
        first[u + 1] += 1
        first[v + 1] += 1
    return first[: n + 1], neighbours


@inner_inline
def _find(leader: Ints, v: int) -> int:
    while leader[v] != v:
        leader[v] = leader[leader[v]]
        v = leader[v]
    return v


@kernel
def component_leaders(n: int, edges: Ints) -> Ints:
    """Label each vertex with the smallest vertex of its component."""
    leader = np.empty(n, np.int64)
    for v in range(n):
        leader[v] = v
    components = n
    for index in range(len(edges)):
        u, v = _find(leader, edges[index, 0]), _find(leader, edges[index, 1])
        if u != v:
            leader[max(u, v)] = min(u, v)
            components -= 1
            if components == 1:
                break
    for v in range(n):
        leader[v] = leader[leader[v]]
    return leader
