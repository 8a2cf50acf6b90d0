"""A largest matching between left and right copies of a graph's vertices.

Vertex cover's linear relaxation is such a matching, and so is a smallest separator.
"""

from graphprops._kernels.arrays import rows_of
from graphprops._kernels.compiling import Ints, leaf
from graphprops.solvers.budget import Meter, spend

#: The distance of a right copy from which no alternating path leads to a free one.
FAR = 1 << 40
#: Row 0 of the table has each right copy's partner or -1. These have each left copy's, and so on.
MATE, DISTANCE = 1, 2


@leaf
def match(
    first: Ints, neighbours: Ints, loops: int, left: Ints, right: Ints, table: Ints, meter: Meter
) -> bool:
    """Complete the matching in the four rows of `table`, and tell whether the meter allowed it.

    The vertices in `left` and `right` have those copies. Any other has no mate, and is FAR.
    Neighbours' copies are joined, and if `loops` is 1, so are the two copies of each vertex.

    This is the push-relabel method (Goldberg and Tarjan, 1988). A free left copy takes the right
    one that seems nearest to a free one, and evicts its partner. The distances are estimates,
    which are measured afresh from time to time. In the end, a smallest cover of the copies is
    the right ones that are FAR, and the neighbours of the others (König, 1931).
    """
    partner, mate, distance, queue = rows_of(table, 4)
    while True:
        count = at = ticks = 0
        for u in right:
            distance[u] = FAR if partner[u] >= 0 else 0
            queue[count] = u
            count += partner[u] < 0
        while at < count:
            u, at = queue[at], at + 1
            for arc in range(first[u] - loops, first[u + 1]):
                w = mate[neighbours[arc] if arc >= first[u] else u]
                if w >= 0 and distance[w] == FAR:
                    distance[w], queue[count], count = distance[u] + 1, w, count + 1
            ticks += 10 + 3 * (first[u + 1] - first[u])
        count = at = moves = 0
        for v in left:
            queue[count] = v
            count += mate[v] < 0
        # The free left copies wait in a ring.
        while count and moves <= len(right):
            v, at, count = queue[at], at + 1 if at + 1 < len(left) else 0, count - 1
            best, nearest, second = v, distance[v] if loops else FAR, FAR
            for u in neighbours[first[v] : first[v + 1]]:
                second = min(second, max(nearest, distance[u]))
                best, nearest = u if distance[u] < nearest else best, min(nearest, distance[u])
            ticks += 10 + 3 * (first[v + 1] - first[v])
            if nearest < FAR:
                evicted, partner[best], mate[v] = partner[best], v, best
                distance[best], moves = min(second + 1, FAR), moves + 1
                if evicted >= 0:
                    mate[evicted], queue[(at + count) % len(left)] = -1, evicted
                    count += 1
        if not spend(meter, ticks + 2 * (len(left) + len(right))) or not moves:
            return not moves
