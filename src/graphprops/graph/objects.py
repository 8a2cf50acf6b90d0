"""Making a `Graph` of each kind of object in which users hold one.

A caller who holds such an object has imported its library, so none is imported here.
"""

import operator
import os
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from itertools import chain, islice
from typing import Any

import numpy as np

from graphprops._kernels.compiling import Flags, Ints, kernel
from graphprops.graph.titles import doubtful_zeros, named_ends, roles, weight_column
from graphprops.graph.value import Graph


def as_graph(source: Any) -> Graph:
    """Return the simple graph of a `Graph`, or of any object that `measure` takes for one."""
    return (source if isinstance(source, Graph) else _convert(source)).simple()


def graphs_in(source: Any) -> tuple[Iterable[Any], list[Hashable] | None]:
    """Take one graph or a collection. Return things for `as_graph`, and their names if any."""
    if _is_collection(source):
        items = iter(source)
        opening = list(islice(items, 1))
        if items is source:  # An iterator does not start again.
            source = chain(opening, items)
        if all(map(_may_be_graph, opening)):
            return source, None
    elif isinstance(source, Mapping) and all(map(_may_be_graph, islice(source.values(), 1))):
        return source.values(), list(source)
    return [source], None


def _may_be_graph(item: Any) -> bool:
    if isinstance(item, list | tuple):
        return all(map(_is_pair, item[:1])) and not _is_pair(item)
    is_known = isinstance(item, Graph) or _converter(item) is not None
    return is_known or (_is_collection(item) and not _is_pair(item))


def lost(directed: object = False, weighted: object = False) -> frozenset[str]:
    """Name what a source holds and a `Graph` does not."""
    return frozenset(["directions"] * bool(directed) + ["weights"] * bool(weighted))


def _converter(source: object) -> Callable[[Any], Graph] | None:
    """Return the function that converts a graph of this library, if it is one that we know."""
    for module, kind, convert in _KINDS:
        if module in sys.modules and isinstance(source, getattr(sys.modules[module], kind)):
            return convert
    return None


def _is_collection(source: object) -> bool:
    """Tell whether an object may hold graphs or pairs, one after another."""
    if isinstance(source, np.ndarray):
        return source.ndim == 3 or (source.dtype == object and source.ndim == 1)
    if isinstance(source, Mapping) and not isinstance(source, Set):  # NetworkX's edges are both.
        return False
    is_text = isinstance(source, str | bytes)
    return isinstance(source, Iterable) and not is_text and _converter(source) is None


def _is_pair(item: Any) -> bool:
    """Tell an edge from a graph. Only in a tuple may the ends be tuples, as a grid's are."""
    if not isinstance(item, tuple | list | frozenset | set) or len(item) != 2:
        return False
    return all(
        isinstance(end, int | str)
        or (isinstance(item, tuple) if isinstance(end, tuple) else _is_name(end))
        for end in item
    )


def _is_name(end: object) -> bool:
    if hasattr(end, "edges") or _converter(end):  # It is a graph.
        return False
    is_missing = end is None or (isinstance(end, float) and np.isnan(end))
    return isinstance(end, Hashable) and not is_missing


def _convert(source: Any) -> Graph:
    if convert := _converter(source):
        return convert(source)
    what = _type_name(source)
    if _is_collection(source):
        pairs = list(source)
        if not (strays := [pair for pair in pairs if not _is_pair(pair)][:1]):
            return _from_pairs(chain.from_iterable(pairs))
        what += f" with an item that is no pair of names: {_type_name(strays[0])} {strays[0]!r:.60}"
    hint = "; read a file with graphprops.read" if isinstance(source, str | os.PathLike) else ""
    raise TypeError(
        "a graph must be a Graph, a NetworkX or igraph graph, a NumPy or SciPy adjacency matrix, "
        f"a pandas edge list or adjacency table, or a list of pairs, not {what}{hint}"
    )


def _type_name(source: object) -> str:
    return f"{type(source).__module__}.{type(source).__name__}".removeprefix("builtins.")


def _from_pairs(ends: Iterable[Hashable]) -> Graph:
    """Take the names of each edge's two ends in turn."""
    number: dict[Hashable, int] = {}
    edges = np.array([number.setdefault(end, len(number)) for end in ends], np.int64)
    return Graph.adopt(len(number), edges.reshape(-1, 2), list(number))


def _from_networkx(source: Any) -> Graph:
    labels = tuple(source)
    n = len(labels)
    number = dict(zip(labels, range(n), strict=True))
    adjacency = dict(source.adjacency())
    rows = [adjacency[label] for label in labels]
    if source.is_multigraph():
        ends = [number[end] for edge in source.edges() for end in edge]
        edges = np.array(ends, np.int64).reshape(-1, 2)
        attributes: Iterable[Any] = (data for *_, data in source.edges(data=True))
    else:
        heads = np.fromiter(map(number.__getitem__, chain.from_iterable(rows)), np.int64)
        tails = np.arange(n).repeat(list(map(len, rows)))
        once = slice(None) if source.is_directed() else np.flatnonzero(tails <= heads)
        edges = np.column_stack((tails[once], heads[once]))
        attributes = chain.from_iterable(row.values() for row in rows)
    weighted = any(data.get("weight", 1) != 1 for data in filter(None, attributes))
    plain = not (source.is_multigraph() or source.is_directed())
    simple = plain and not any(map(operator.contains, rows, labels))
    dropped = lost(source.is_directed(), weighted)
    return Graph.adopt(n, edges, labels, simple=simple, dropped=dropped)


def _from_igraph(source: Any) -> Graph:
    n = source.vcount()
    names = source.vs["name"] if "name" in source.vs.attributes() else []
    labels = names if len(set(names) - {None}) == n else range(n)
    weighted = source.is_weighted() and any(x not in (1, None) for x in source.es["weight"])
    edges = np.array(source.get_edgelist(), np.int64).reshape(-1, 2)
    return Graph.adopt(n, edges, labels, dropped=lost(source.is_directed(), weighted))


def _from_frame(frame: Any) -> Graph:
    titles = list(frame.columns)
    is_numeric = all(kind.kind in "biuf" for kind in frame.dtypes)
    # `read_csv` leaves the titles as text where it makes numbers of the index.
    place = {str(title): index for index, title in enumerate(titles)}
    is_square = is_numeric and len(frame) == len(titles) == len(place)
    if is_square and set(map(str, frame.index)) == set(place):
        order = [place[str(label)] for label in frame.index]
        matrix = frame.to_numpy(float, na_value=np.nan)[:, order]
        convert = _from_array if titles == list(range(len(titles))) else from_matrix
        return convert(matrix, frame.index.tolist())
    ends = (0, 1) if len(titles) == 2 else named_ends(titles)
    # Further right, a pair such as score1 and score2 may describe an edge and not be one.
    if ends is None or (min(ends) > 1 and not roles(titles)):
        raise ValueError(
            f"cannot tell which of the columns {titles!r:.200} hold the ends of the edges: pass "
            "those two alone, as frame[[a, b]]. An adjacency table needs the same labels in its "
            "index and its columns"
        )
    pairs = frame.iloc[:, list(ends)]
    if pairs.isna().any(axis=None):
        row = pairs.isna().any(axis=1).idxmax()
        raise ValueError(f"row {row!r} of the edge list lacks one of its two ends")
    graph = _from_pairs(pairs.to_numpy(object).ravel().tolist())
    column = weight_column(titles, ends)
    if column is None or frame.dtypes.iloc[column].kind not in "biuf":
        return graph
    title, weights = titles[column], frame.iloc[:, column].to_numpy(float, na_value=1)
    if doubtful_zeros(title, weights, graph.edges).any():
        raise ValueError(
            f"a row whose {title!r} is 0 may be an edge or not. To leave those out, pass "
            f"frame[frame[{title!r}] != 0]; to keep them, frame[{list(pairs)!r}]"
        )
    dropped = lost(weighted=(weights != 1).any())
    return Graph.adopt(graph.vertex_count, graph.edges, graph.labels, dropped=dropped)


def is_usual_matrix(matrix: Any) -> bool:
    """Tell whether a square array has a trait that a list of edges would have only by chance."""
    symmetric = len(matrix) > 2 and (matrix == matrix.T).all()
    return bool(symmetric or not matrix.diagonal().any() or np.isin(matrix, (0, 1)).all())


def _from_array(array: Any, labels: Any = None) -> Graph:
    graph = from_matrix(array, labels)
    if len(array) in (2, 3):
        values = np.asarray(np.ma.filled(array, 0))
        ends = values[:, :2]
        # The edges of a path round vertex 0, such as (0, 1) and (2, 0), have a zero diagonal.
        is_path = len(values) == 2 and values.max() > 1 and values[0, 1] != values[1, 0]
        is_usual = is_usual_matrix(values) and not is_path
        if not (is_usual or (ends % 1).any() or (ends[:, 0] == ends[:, 1]).any()):
            raise ValueError(
                "this could be a list of edges or an adjacency matrix. For edges, pass "
                "np.asarray(x)[:, :2].tolist(); for a matrix, scipy.sparse.csr_array(x)"
            )
    return graph


def from_matrix(matrix: Any, labels: Any = None) -> Graph:
    """Take a NumPy or SciPy adjacency matrix, in which any entry but 0 is an edge."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"an adjacency matrix must be square, not of shape {matrix.shape}; "
            "for a list of edges, pass edges.tolist()"
        )
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"an adjacency matrix must hold real numbers, not {matrix.dtype}")
    if isinstance(matrix, np.ndarray):
        values = np.asarray(np.ma.filled(matrix, 0))
        present = np.ascontiguousarray(values != 0)
        edges, directed, loops = _matrix_edges(present)
        weighted = (values != present).any()
    else:
        present = matrix.tocoo(copy=True).tocsr()
        values, present = present.data, present != 0
        directed, loops = (present != present.T).nnz > 0, present.diagonal().any()
        edges = np.column_stack(present.nonzero()).astype(np.int64)
        edges = edges if directed else edges[edges[:, 0] <= edges[:, 1]]
        weighted = ((values != 0) & (values != 1)).any()
    if weighted and not np.isfinite(values).all():
        raise ValueError("the adjacency matrix holds NaN or infinity; write 0 for no edge")
    simple, dropped = not (directed or loops), lost(directed, weighted)
    return Graph.adopt(matrix.shape[0], edges, labels, simple=simple, dropped=dropped)


@kernel
def _matrix_edges(present: Flags) -> tuple[Ints, bool, bool]:
    """Return the pairs with an entry either way, and whether any is one-way, or a loop."""
    edges = np.empty((present.sum() + 1, 2), np.int64)
    count, directed, loops = np.uint64(0), False, False
    for u in range(len(present)):
        loops |= present[u, u]
        for v in range(np.uint64(u), np.uint64(len(present))):
            edges[count, 0], edges[count, 1] = u, v
            count += np.uint64(present[u, v] | present[v, u])
            directed |= present[u, v] != present[v, u]
    return edges[:count], directed, loops


_KINDS: list[tuple[str, str, Callable[[Any], Graph]]] = [
    ("networkx", "Graph", _from_networkx),
    ("numpy", "ndarray", _from_array),
    ("scipy.sparse", "sparray", from_matrix),
    ("scipy.sparse", "spmatrix", from_matrix),
    ("pandas", "DataFrame", _from_frame),
    ("igraph", "Graph", _from_igraph),
]
