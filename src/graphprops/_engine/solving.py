"""The three solvers as users call them: any kind of graph in, bounds and a witness out."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Generic, TypeVar

import numpy as np

from graphprops._engine.columns import OFFSETS
from graphprops._engine.progress import is_shown, progress_line
from graphprops._engine.tasks import Budget, Limits, Task
from graphprops._engine.workers import on_threads, stop_flag
from graphprops._kernels.compiling import Ints
from graphprops.graph import Graph, as_graph, warn_dropped
from graphprops.models.base import pack
from graphprops.properties.registry import PROPERTIES, check_size
from graphprops.solvers.elimination_tree import elimination_tree

Witness = TypeVar("Witness")
#: A lower bound, an upper bound, and a witness to that with an entry for each vertex.
Answer = tuple[int, int, Ints]


@dataclass(frozen=True)
class Bounds(Generic[Witness]):
    """What a solver proved about one graph.

    Attributes
    ----------
    lower, upper
        The true value lies between these, inclusive.
    order
        From `treewidth`, the vertices in an order of elimination whose width is `upper`.
    """

    lower: int
    upper: int
    _witness: "Witness | partial[Witness]" = field(repr=False)
    order: list[Hashable] = field(default_factory=list, repr=False)

    @cached_property
    def witness(self) -> Witness:
        """A structure on the graph's own labels that attains `upper`."""
        return self._witness() if isinstance(self._witness, partial) else self._witness

    @property
    def exact(self) -> bool:
        """Whether the bounds meet, so that the value is proved."""
        return self.lower == self.upper


def _solve(name: str, source: Any, limits: Limits, progress: bool | None) -> Bounds[Any]:
    graph, shown = as_graph(source), is_shown(progress)
    n = graph.vertex_count
    check_size(name, n)
    warn_dropped(graph.dropped, stacklevel=4)
    task = Task(pack([graph]), [name], limits)
    if n <= PROPERTIES[name].brief_vertices:
        task(stop_flag())
    else:
        with progress_line(shown, 1, task.news):
            list(on_threads([task], 1, stop_flag()))
    return _DECODERS[name](graph, *task.bounds[0].tolist(), task.witnesses)


def witnessed(graph: Graph, answers: Mapping[str, Answer]) -> dict[str, Bounds[Any]]:
    """Decode several solvers' answers, each with another's witness where that is the better."""
    best = {name: answers[name] for name in reversed(OFFSETS) if name in answers}
    for larger, smaller in pairwise(list(best)):
        (_, upper, witness), (lower, own, _) = best[larger], best[smaller]
        upper += OFFSETS[larger] - OFFSETS[smaller]
        if graph.vertex_count and upper < own:
            order = witness.argsort(kind="stable") if larger == "vertex_cover" else witness
            best[smaller] = lower, upper, order
    return {name: _DECODERS[name](graph, *answer) for name, answer in best.items()}


def _decomposition(graph: Graph, lower: int, width: int, order: Ints) -> Bounds[Any]:
    names = [graph.labels[v] for v in order.tolist()]
    return Bounds(lower, width, partial(_tree_of_bags, graph, width, order), names)


def _tree_of_bags(graph: Graph, width: int, order: Ints) -> Any:
    """Turn an elimination order into a tree of bags.

    The last ``width + 1`` vertices share the root. Any other has a bag of itself and its later
    neighbours, in which it is the earliest, so no two bags are equal and merge into one node.
    """
    import networkx as nx

    names, root = [graph.labels[v] for v in order.tolist()], max(len(order) - width - 1, 0)
    one, other = order.argsort()[graph.edges.T]
    tails, heads = np.minimum(one, other), np.maximum(one, other)
    early = tails < root
    later: list[set[int]] = [set() for _ in range(root)]
    for tail, head in zip(tails[early].tolist(), heads[early].tolist(), strict=True):
        later[tail].add(head)
    bags, parents = [], []
    for place, around in enumerate(later):
        bags.append(frozenset([names[place], *map(names.__getitem__, around)]))
        parent = min(min(around, default=root), root)
        parents.append(parent)
        if parent < root:
            around.remove(parent)
            later[parent] |= around
        around.clear()
    bags.append(frozenset(names[root:]))
    tree = nx.Graph()
    tree.add_node(bags[root])
    tree.add_edges_from((bags[place], bags[parent]) for place, parent in enumerate(parents))
    return tree


def _forest(graph: Graph, lower: int, upper: int, order: Ints) -> Bounds[Any]:
    parents, height = elimination_tree(graph.vertex_count, graph.edges.copy(), order)
    names = [*graph.labels, None]
    return Bounds(lower, height, {names[v]: names[up] for v, up in enumerate(parents.tolist())})


def _cover(graph: Graph, lower: int, upper: int, chosen: Ints) -> Bounds[Any]:
    return Bounds(lower, upper, {graph.labels[v] for v in np.flatnonzero(chosen).tolist()})


_DECODERS: dict[str, Callable[..., Bounds[Any]]] = {
    "treewidth": _decomposition,
    "treedepth": _forest,
    "vertex_cover": _cover,
}


def treewidth(
    graph: Any,
    *,
    budget: Budget = "auto",
    seconds: float | None = None,
    progress: bool | None = None,
) -> Bounds[Any]:
    """Bound the treewidth: one less than the largest bag of the best tree decomposition.

    Parameters
    ----------
    graph
        A `Graph`, a NetworkX graph, or a NumPy or SciPy adjacency matrix.
    budget
        The steps of work allowed, each about a microsecond. More never give a worse bound. With 0
        only quick bounds are computed. With ``None`` the search goes on until the bounds meet, or
        it has done what it can. ``"auto"`` is `DEFAULT_BUDGET`, or ``None`` if `seconds` is given.
    seconds
        The time allowed, not counting any that goes to compiling. The quick bounds are always
        finished. Unlike a budget, it gives results that depend on the machine.
    progress
        Whether a long call shows its bounds on stderr; by default, if that is a terminal.

    Returns
    -------
    Bounds
        The witness is a NetworkX tree whose nodes are the bags, as frozensets of vertices. It is
        built when first used, as a wide graph's bags can take gigabytes.
        A graph with no vertices has bounds of 0 and one empty bag.

    Examples
    --------
    >>> import networkx as nx
    >>> result = treewidth(nx.petersen_graph())
    >>> result, result.exact
    (Bounds(lower=4, upper=4), True)
    >>> max(len(bag) for bag in result.witness)
    5
    >>> treewidth(nx.path_graph("abc"), seconds=10).order
    ['a', 'b', 'c']
    """
    return _solve("treewidth", graph, Limits.of(budget, seconds), progress)


def treedepth(
    graph: Any,
    *,
    budget: Budget = "auto",
    seconds: float | None = None,
    progress: bool | None = None,
) -> Bounds[dict[Hashable, Hashable | None]]:
    """Bound the treedepth: the fewest levels of a forest in which edges run to ancestors.

    Parameters
    ----------
    graph, budget, seconds, progress
        As for `treewidth`.

    Returns
    -------
    Bounds
        The witness is a dict from each vertex to its parent, or to ``None`` at a root.

    Examples
    --------
    >>> import networkx as nx
    >>> result = treedepth(nx.path_graph("abc"))
    >>> result, result.witness
    (Bounds(lower=2, upper=2), {'a': 'b', 'b': None, 'c': 'b'})
    """
    return _solve("treedepth", graph, Limits.of(budget, seconds), progress)


def vertex_cover(
    graph: Any,
    *,
    budget: Budget = "auto",
    seconds: float | None = None,
    progress: bool | None = None,
) -> Bounds[set[Hashable]]:
    """Bound the vertex cover number: the fewest vertices that touch every edge.

    Parameters
    ----------
    graph, budget, seconds, progress
        As for `treewidth`.

    Returns
    -------
    Bounds
        The witness is a set of vertices.

    Examples
    --------
    >>> import networkx as nx
    >>> result = vertex_cover(nx.path_graph("abc"))
    >>> result, result.witness
    (Bounds(lower=1, upper=1), {'b'})
    """
    return _solve("vertex_cover", graph, Limits.of(budget, seconds), progress)
