"""Subgraphs and minors of a graph in rows. No minor has a greater treewidth or treedepth."""

from graphprops._kernels.arrays import put
from graphprops._kernels.choosing import WORST, keyed, vertex_of
from graphprops._kernels.compiling import Ints, inner_inline, inner_leaf
from graphprops._kernels.sets import Set, Sets, all_vertices, cost_factor, no_vertices


@inner_inline
def _ranked(score: int, v: int, salt: int) -> int:
    """Key a vertex by its score. Each salt breaks ties its own way, for a fresh minor."""
    tie_break = v * salt * 0x9E3779B1 >> 16 & 0xFFFF
    return keyed(keyed(score, tie_break), v)


@inner_leaf
def contract(rows: Sets, work: Sets, size: int, lower: int, salt: int) -> tuple[Set, int, int]:
    """Contract edges until `size` vertices are left, or too few to beat the bound `lower`.

    A minor's least degree is at most the treewidth, and below the treedepth. So each step merges
    a vertex of least degree with the neighbour that shares the fewest neighbours with it, which
    keeps the most edges (Bodlaender, Wolle and Koster, 2006). Return the vertices left in `work`,
    the best bound on the treewidth that was seen, and the ticks.
    """
    put(work, rows)
    left, n, ticks = all_vertices(rows), len(rows), 0
    while len(left) > max(size, lower + 1):
        choice = WORST
        for u in left:
            choice = min(choice, _ranked(len(work[u]), u, salt))
        v = vertex_of(choice)
        left, around = left.minus(v), work[v]
        lower = max(lower, len(around))
        ticks += 20 + 2 * len(left) + 6 * len(around)
        if not around:
            continue
        choice = WORST
        for u in around:
            choice = min(choice, _ranked(len(work[u] & around) * n + len(work[u]), u, salt))
        into = vertex_of(choice)
        for u in around:
            work[u] = work[u].plus(into).minus(v)
        work[into] = (work[into] | around).minus(into)
    return left, lower, ticks * cost_factor(rows)


@inner_leaf
def induce(rows: Sets, vertices: Set, target: Sets, names: Ints) -> int:
    """Copy a subgraph with its vertices numbered from 0, list their old names, return the ticks."""
    for index, v in enumerate(vertices):
        names[v] = index
    ticks = 0
    for index, v in enumerate(vertices):
        row = no_vertices(rows)
        for u in rows[v] & vertices:
            row = row.plus(names[u])
        target[index], ticks = row, ticks + 10 + 2 * len(row)
    for index, v in enumerate(vertices):
        names[index] = v
    return ticks * cost_factor(rows)


@inner_leaf
def worst_part(parts: Sets, uppers: Ints) -> tuple[int, int]:
    """Return the part with the greatest bound, the smallest if several tie, and the next bound."""
    at = rival = 0
    for other in range(1, len(parts)):
        rival = max(rival, min(uppers[at], uppers[other]))
        if (uppers[other], len(parts[at])) > (uppers[at], len(parts[other])):
            at = other
    return at, rival
