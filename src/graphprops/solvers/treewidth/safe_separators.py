"""Cutting a graph at safe separators, and joining the pieces' answers.

A separator is *safe* if making it a clique leaves the treewidth as it was. The pieces on either
side can then be solved apart. A clique is safe. So is a clique but for one vertex, if a component
on each side touches all of it: contracting that component onto the vertex completes the clique.
Both results are in Bodlaender and Koster (2006).
"""

import numpy as np

from graphprops._kernels.arrays import put, rows_of
from graphprops._kernels.compiling import Ints, inner, inner_inline, inner_leaf, kernel
from graphprops._kernels.sets import (
    Set,
    Sets,
    WidthToken,
    adjacency,
    all_vertices,
    component,
    cost_factor,
    no_vertices,
    set_dtype,
)
from graphprops.solvers.budget import Meter, memory_for, spend
from graphprops.solvers.driver import Job, unpack
from graphprops.solvers.minors import contract, induce, worst_part
from graphprops.solvers.treewidth.min_fill import min_fill, width_of
from graphprops.solvers.treewidth.schedule import tighten


@inner_inline
def _is_safe(rows: Sets, piece: Set, part: Set, separator: Set, lower: int) -> bool:
    """Tell whether the connected set `part` can be cut off at its neighbours, `separator`."""
    # The exception must be an end of every missing edge.
    exceptions, is_clique = separator, True
    for v in separator:
        missing = separator.minus(v) - rows[v]
        if missing:
            is_clique = False
            exceptions &= (missing if len(missing) == 1 else no_vertices(rows)).plus(v)
            if not exceptions:
                return False
    rest = piece - part - separator
    if is_clique or (len(part) == 1 and len(separator) <= lower):
        return bool(rest)
    while rest:
        other, boundary = component(rows, rest, rest.first())
        if boundary & piece == separator:
            return True
        rest -= other
    return False


@inner_leaf
def _cut(rows: Sets, pieces: Sets, at: int, count: int, order: Ints, lower: int) -> int:
    """Add to the `count` pieces those that can be cut off ``pieces[at]``, and count them again.

    The parts tried are the single vertices, and the subtrees of a good elimination order.
    """
    piece = pieces[at]
    for subtrees in range(2):
        gone = no_vertices(rows)
        for index in range(len(order)):
            v = order[index]
            gone = (gone if subtrees else no_vertices(rows)).plus(v)
            if v not in piece:
                continue
            part, separator = component(rows, gone & piece, v)
            separator &= piece
            if count < len(pieces) and _is_safe(rows, piece, part, separator, lower):
                for u in separator:
                    rows[u] |= separator.minus(u)
                pieces[count] = part | separator
                piece, count = piece - part, count + 1
    pieces[at] = piece
    return count


@inner_leaf
def _add_fill(graph: Sets, order: Ints, work: Sets, rows: Sets, names: Ints) -> None:
    """Add the edges that an order gives `graph` to `rows`, where its vertices have `names`."""
    width_of(graph, order, work)
    for u in range(len(graph)):
        for v in work[u]:
            rows[names[u]] = rows[names[u]].plus(names[v])
            rows[names[v]] = rows[names[v]].plus(names[u])


@inner_leaf
def _perfect_order(rows: Sets, left: Set, order: Ints) -> None:
    """Order a chordal graph so that elimination adds no edge, and its lowest vertex goes last.

    This is maximum cardinality search (Tarjan and Yannakakis, 1984).
    """
    while left:
        best, most = 0, -1
        for v in left:
            if len(rows[v] - left) > most:
                best, most = v, len(rows[v] - left)
        left = left.minus(best)
        order[len(left)] = best


@kernel
def end_at_zero(edges: Ints, order: Ints, token: WidthToken) -> None:
    """Rearrange an elimination order, at no cost in width, so that vertex 0 goes last."""
    rows = adjacency(len(order), edges, token)
    _add_fill(rows, order, np.empty(len(rows), rows.dtype), rows, np.arange(len(rows)))
    _perfect_order(rows, all_vertices(rows), order)


@inner
def _solve_by_pieces(rows: Sets, order: Ints, live: Ints, meter: Meter) -> None:
    """Close the bounds `live`, and improve the order to match. `rows` gains the separators' edges.

    Every piece has an order at all times, and the widest piece gets the work.
    """
    n, memory, upper = len(rows), memory_for(meter.left[0]), live[1]
    pieces, local, work, filled = rows_of(np.empty((4, n), rows.dtype), 4)
    names, scratch, widths, is_whole = rows_of(np.zeros((4, n), np.int64), 4)
    orders = np.empty((n, n), np.int64)
    everything = pieces[0] = all_vertices(rows)
    put(orders[0], order)
    count, widths[0] = 1, upper
    while live[0] < live[1] and spend(meter, 0):
        at, rival = worst_part(pieces[:count], widths)
        size, before = len(pieces[at]), count
        spend(meter, 100 + induce(rows, pieces[at], local, names))
        if is_whole[at]:
            widths[at] = tighten(local[:size], orders[at], widths[at], rival, live, memory, meter)
        else:
            for index in range(size):
                scratch[index] = names[orders[at, index]]
            count = _cut(rows, pieces, at, count, scratch[:size], live[0])
            spend(meter, cost_factor(rows) * size * (40 + size))
            is_whole[at] = count == before
        for new in range(before, count + (count > before)):
            part = new if new < count else at
            graph = local[: len(pieces[part])]
            ticks = induce(rows, pieces[part], graph, names)
            widths[part], more = min_fill(graph, orders[part], work, scratch)
            _, live[0], yet_more = contract(graph, work, 0, live[0], 0)
            spend(meter, 100 + ticks + more + yet_more)
        width = widths[worst_part(pieces[:count], widths)[0]]
        if width < upper:
            upper = width
            put(filled, rows)
            for part in range(count):
                graph = local[: len(pieces[part])]
                spend(meter, 2 * induce(rows, pieces[part], graph, names))
                _add_fill(graph, orders[part], work, filled, names)
            _perfect_order(filled, everything, order)
        live[1] = max(live[0], upper)


@kernel
def bound_each(job: Job) -> None:
    """A lower bound comes in as a width that is needed anyway, an upper one with its order."""
    most = 64 * len(job.token)
    work, (scratch, quick) = (
        np.empty(most, set_dtype(job.token)),
        rows_of(np.empty((2, most), np.int64), 2),
    )
    for index in job.chosen:
        rows, _, order, meter = unpack(job, index)
        live = job.bounds[index]
        upper, used = min_fill(rows, quick, work, scratch)
        if upper < live[1]:
            put(order, quick[: len(rows)])
        _, live[0], more = contract(rows, work, 0, live[0], 0)
        live[1] = max(live[0], min(live[1], upper))
        if spend(meter, used + more) and live[0] < live[1]:
            _solve_by_pieces(rows, order, live, meter)
        if job.stop[0]:
            return
