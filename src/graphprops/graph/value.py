"""`Graph`, the one form in which the package holds a graph."""

import operator
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphprops._kernels.batch import component_leaders, distinct_edges
from graphprops._kernels.compiling import Flags, Ints
from graphprops._kernels.limits import MAX_VERTICES


def _read_only(slot: str, doc: str) -> Any:
    return property(operator.attrgetter(slot), doc=doc)


class Graph:
    """An undirected graph on the vertices 0 to ``vertex_count - 1``.

    Parameters
    ----------
    vertex_count
        The number of vertices, isolated ones included.
    edges
        Pairs of vertex numbers. Loops and repeats are kept, until `simple` drops them.
    labels
        The caller's name for each vertex, by default its number. Witnesses use these.

    Examples
    --------
    >>> Graph(3, [(0, 1), (1, 2), (2, 1)], labels="abc").simple().edges.tolist()
    [[0, 1], [1, 2]]
    """

    # No dataclass, which pandas would take for a record and spread over columns.
    __slots__ = ("_dropped", "_edges", "_known_simple", "_labels", "_n")
    vertex_count: int = _read_only("_n", "The number of vertices.")
    edges: Ints = _read_only("_edges", "A read-only m x 2 array of vertex numbers.")
    labels: Sequence[Hashable] = _read_only("_labels", "The name of each vertex.")
    dropped: frozenset[str] = _read_only(
        "_dropped", "What the source of this graph held and the graph does not, such as weights."
    )

    def __init__(
        self, vertex_count: int, edges: ArrayLike = (), labels: Iterable[Hashable] | None = None
    ) -> None:
        n = operator.index(vertex_count)
        if not 0 <= n <= MAX_VERTICES:
            raise ValueError(f"vertex_count must be from 0 to {MAX_VERTICES:,}, not {n:,}")
        pairs = np.asarray(edges)
        if pairs.size == 0:
            pairs = np.empty((0, 2), np.int64)
        if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iu":
            raise ValueError("edges must be pairs of whole numbers")
        if pairs.size and not 0 <= pairs.min() <= pairs.max() < n:
            stray = pairs[((pairs < 0) | (pairs >= n)).any(axis=1)][0]
            raise ValueError(f"edge {tuple(stray.tolist())} has an end outside 0 to {n - 1}")
        names = None if labels is None else tuple(labels)
        if names is not None and not len(names) == len(set(names)) == n:
            raise ValueError(f"labels must be {n} different names, one for each vertex")
        self._fill(n, np.array(pairs, np.int64, order="C"), names, False, ())

    @classmethod
    def adopt(
        cls,
        n: int,
        edges: Ints,
        labels: Sequence[Hashable] | None = None,
        *,
        simple: bool = False,
        dropped: Iterable[str] = (),
    ) -> "Graph":
        """Wrap a valid m x 2 int64 array, without a check or a copy.

        `simple` promises that no edge is a loop or a repeat. `dropped` names what the source
        held and the array does not, such as ``"weights"``.
        """
        graph = object.__new__(cls)
        graph._fill(n, edges.view(), labels, simple, dropped)
        return graph

    def _fill(self, n: int, edges: Ints, labels: Any, simple: bool, dropped: Iterable[str]) -> None:
        edges.setflags(write=False)
        self._n, self._edges, self._labels = n, edges, range(n) if labels is None else labels
        self._dropped, self._known_simple = frozenset(dropped), simple

    @property
    def degrees(self) -> Ints:
        """The number of edge ends at each vertex, so that a loop counts twice."""
        return np.bincount(self.edges.ravel(), minlength=self.vertex_count)

    def simple(self) -> "Graph":
        """Return the graph without its loops and repeated edges."""
        if self._known_simple:
            return self
        n, edges, dropped = self.vertex_count, self.edges, self.dropped
        pairs, loops = distinct_edges(n, edges), np.count_nonzero(edges[:, 0] == edges[:, 1])
        if loops:
            dropped |= {"loops"}
        # Two opposite arcs are one edge once directions are gone, and no news to the user.
        if len(pairs) + loops < len(edges) and "directions" not in dropped:
            dropped |= {"repeated edges"}
        return Graph.adopt(n, pairs, self.labels, simple=True, dropped=dropped)

    def largest_component(self) -> "Graph":
        """Return the component with the most vertices; of several, the one that starts first."""
        leaders = component_leaders(self.vertex_count, self.edges.copy())
        return induced(self, leaders == np.bincount(leaders).argmax()) if leaders.any() else self

    def to_networkx(self) -> Any:
        """Return a NetworkX graph on the labels: a ``MultiGraph`` if an edge is repeated."""
        import networkx as nx

        labels = self.labels
        pairs = [(labels[u], labels[v]) for u, v in self.edges.tolist()]
        repeats = not self._known_simple and len(set(map(frozenset, pairs))) < len(pairs)
        graph = nx.MultiGraph() if repeats else nx.Graph()
        graph.add_nodes_from(labels)
        graph.add_edges_from(pairs)
        return graph

    def __repr__(self) -> str:
        return f"<Graph with {self.vertex_count:,} vertices and {len(self.edges):,} edges>"


def induced(graph: Graph, inside: Flags) -> Graph:
    """Return the marked vertices with the edges among them."""
    names = [graph.labels[v] for v in np.flatnonzero(inside).tolist()]
    kept = inside[graph.edges[:, 0]] & inside[graph.edges[:, 1]]
    edges = (np.cumsum(inside) - 1)[graph.edges[kept]]
    return Graph.adopt(len(names), edges, names, simple=graph._known_simple, dropped=graph.dropped)
