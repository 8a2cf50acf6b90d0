"""Closing the gap between the bounds of a graph that is small enough for vertex sets.

Three workers take turns: the walk, the search on the whole component, and the search on minors.
The turns depend on the work done so far and never on the budget, so a longer run continues a
shorter one.
"""

from typing import NamedTuple

import numpy as np

from graphprops._kernels.arrays import put, rows_of
from graphprops._kernels.compiling import Ints, inner, inner_inline, kernel, pasted
from graphprops._kernels.sets import Sets, all_vertices, component, cost_factor, set_dtype
from graphprops._kernels.tallies import Bytes, tally_table
from graphprops.solvers.budget import Meter, grown, lend, memory_for, spend
from graphprops.solvers.driver import Job, unpack
from graphprops.solvers.minors import contract, induce, worst_part
from graphprops.solvers.treedepth.separator_walk import (
    Scratch,
    eliminate,
    height_of,
    new_scratch,
    walk,
)
from graphprops.solvers.treedepth.subtree_search import advance
from graphprops.solvers.treedepth.subtree_table import (
    COUNT,
    EXTENDED,
    LIMIT,
    SIZE,
    Table,
    bytes_each,
    copy_table,
    new_table,
    read_order,
)

_WALK, _WHOLE, _MINOR = range(3)
#: Up to this many vertices, the search is too short to gain from a walk.
_TINY = 14
#: The fewest and the most subtrees that a table has room for at first, in the narrowest sets.
_LEAST_ROOM, _MOST_ROOM = 64, 1 << 16
#: Ticks: a search's shortest turn, and the longest walk, after which its bound is shown.
_SHORTEST_SEARCH, _LONGEST_WALK = 20_000, 100_000_000
#: Subtrees get cheaper to extend as they grow. A search may be in reach if its backlog, at the
#: cost so far, exceeds all the work done by this factor times the density squared, over n.
_EASING = 75_000
#: The cost of a minor can double with each 1 / _DOUBLING of its size.
_DOUBLING = 70
#: A minor is meant to cost up to so many times the work before it, and is given up at so many.
_AIM, _PATIENCE = 4, 5


class _Search(NamedTuple):
    """The search on a connected graph. Its limit is one below the best height known."""

    rows: Sets
    matrix: Bytes
    table: Table
    order: Ints
    density: float


@inner
def _start(rows: Sets, upper: int, order: Ints, meter: Meter) -> _Search:
    n, ends, room = len(rows), 0, _LEAST_ROOM
    for row in rows:
        ends += len(row)
    while room < min(n * ends // 8, _MOST_ROOM // cost_factor(rows)):
        room *= 2
    spend(meter, room // 4 + (ends + 100 * n) * cost_factor(rows))
    table = new_table(rows, room, upper - 1)
    return _Search(rows, tally_table(rows, False), table, order, ends / n**2)


@pasted
def _work_on(
    search: _Search,
    lower: int,
    walking: int,
    searching: int,
    memory: int,
    scratch: Scratch,
    meter: Meter,
) -> _Search:
    """Walk and then search, for up to so many ticks each. Running out of memory ends the budget."""
    rows, matrix, table, order, density = search
    loan, state = Meter(np.zeros(1, np.int64), meter.stop), table.state
    lend(meter, loan, walking if len(rows) > _TINY else 0)
    state[LIMIT] = limit = walk(rows, matrix, lower, state[LIMIT] + 1, order, scratch, loan) - 1
    lend(meter, loan, searching)
    while limit >= lower and spend(loan, 0):
        advance(rows, matrix, table, loan)
        if state[LIMIT] < limit:
            read_order(rows, table, order)
            state[LIMIT] = height_of(rows, order, scratch, loan) - 1
        if state[LIMIT] < limit or state[SIZE] == len(rows) or not spend(loan, 0):
            break
        room = grown(len(table.sets), bytes_each(rows), memory, loan)
        if room:
            smaller, table = table, new_table(rows, room, limit)
            copy_table(smaller, table, loan)
            state = table.state
        else:
            meter.left[0] = loan.left[0] = 0
    lend(meter, loan, 0)
    return _Search(rows, matrix, table, order, density)


@inner_inline
def _stride(n: int) -> int:
    """Return the ticks of the shortest turn."""
    return n * n * min(n, 100) // 6


@inner_inline
def _whose_turn(whole: _Search, has_minors: bool, used: Ints) -> int:
    """Search the whole component while its end may be in reach, and otherwise its minors.

    The search is far shorter once the best tree is known, so the walk gets a part of each one's
    time. That part is larger early on, and least on a dense graph, where the walk soon succeeds.
    """
    n, state = len(whole.rows), whole.table.state
    if n <= _TINY:
        return _WHOLE
    stride = _stride(n)
    early = stride + min(used[_WHOLE] // 4, 4 * stride) + min(used[_MINOR] // 2, 1000 * stride)
    if used[_WALK] < early + used[_WHOLE] / (6 + 70 * whole.density) + used[_MINOR] // 6:
        return _WALK
    backlog = (state[COUNT] - state[EXTENDED]) * (used[_WHOLE] / (state[EXTENDED] + 1))
    easing = 1 + _EASING * whole.density**2 / n
    is_far = backlog > easing * (used[_WALK] + used[_WHOLE] + used[_MINOR])
    # A short backlog may yet last for long, so the minors always get a share: a fifth at most.
    is_due = used[_WHOLE] > (4 + easing) * used[_MINOR] + easing * stride / 8
    return _MINOR if has_minors and (is_far or is_due) else _WHOLE


@pasted
def _tighten(
    rows: Sets,
    order: Ints,
    upper: int,
    rival: int,
    live: Ints,
    memory: int,
    scratch: Scratch,
    meter: Meter,
) -> int:
    """Lower the tree of a component from the height `upper`, and return its new height.

    `live` has the bounds of the whole graph, whose other components have heights up to `rival`.
    Work ends when the bounds meet, or when this component no longer holds them apart.

    The minors give lower bounds. The last to be solved has `solved` vertices, and the next has
    `step` more than it must. One that takes far longer than was meant gives way to a smaller one.
    """
    n, used = len(rows), np.zeros(3, np.int64)
    whole = minor = _start(rows, upper, order, meter)
    solved, size, step, cost = live[0], 0, live[0] * 3 // 10, 0
    while live[0] < live[1] and upper >= rival and spend(meter, 0):
        worker = _whose_turn(whole, solved + 1 < n, used)
        before, spent = meter.left[0], used[_WALK] + used[_WHOLE] + used[_MINOR]
        search, turn, walking = whole, _stride(n) + spent // 16, 0
        if worker == _WALK:
            walking, turn = min(turn, _LONGEST_WALK), 0
        elif worker == _WHOLE:
            turn = _SHORTEST_SEARCH + min(turn, used[_WHOLE])
        elif size > solved:
            search, walking = minor, turn // 8
        else:
            size, names = min(solved + 1 + step, n - 1), np.empty(n, np.int64)
            vertices, _, ticks = contract(rows, scratch.filled, size, 0, 0)
            part, walking, cost = np.empty(size, rows.dtype), 3 * _stride(size), 0
            spend(meter, ticks + induce(scratch.filled, vertices, part, names))
            search = _start(part, min(size, upper), names, meter)
        started = meter.left[0]
        search = _work_on(search, live[0], walking, turn, memory, scratch, meter)
        used[worker] += before - meter.left[0]
        state = search.table.state
        height = state[LIMIT] + 1
        if state[SIZE] == (size if worker == _MINOR else n):
            live[0] = max(live[0], height)
        if worker != _MINOR:
            whole, upper, live[1] = search, height, max(live[0], height, rival)
            continue
        minor, cost = search, cost + started - meter.left[0]
        if height <= live[0]:
            doublings = np.log2(max(_AIM * spent / (cost + 1), 1.0))
            solved, step = size, int(size * min(doublings / _DOUBLING, 0.2))
        elif size > solved + 1 and cost > _PATIENCE * (spent - cost):
            size, step = solved, (size - solved - 1) // 2
    return upper


@kernel
def bound_each(job: Job) -> None:
    """Each witness is an order of the vertices, with each after its descendants.

    An upper bound that is given may be the height of a tree that the caller has. The witness is
    then of use only if the bound falls.
    """
    most = 64 * len(job.token)
    parts, induced = rows_of(np.empty((2, most), set_dtype(job.token)), 2)
    heights, starts, names, local = rows_of(np.empty((4, most), np.int64), 4)
    scratch = new_scratch(parts)
    for index in job.chosen:
        rows, _, order, meter = unpack(job, index)
        n, live, scratch.seed[0] = len(rows), job.bounds[index], 0
        memory, left, count = memory_for(meter.left[0]), all_vertices(rows), 0
        while left:
            members, start = component(rows, left, left.first())[0], n - len(left)
            heights[count] = min(eliminate(rows, members, n, start, scratch, meter), live[1])
            parts[count], starts[count], left, count = members, start, left - members, count + 1
        put(order, scratch.order[:n])
        _, width, ticks = contract(rows, scratch.filled, 0, live[0] - 1, 0)
        live[0] = max(live[0], width + 1)
        spend(meter, ticks)
        while True:
            top, rival = worst_part(parts[:count], heights)
            members, upper = parts[top], heights[top]
            live[1] = max(live[0], upper)
            if live[0] == live[1] or not spend(meter, 0):
                break
            spend(meter, induce(rows, members, induced, names))
            own = induced[: len(members)]
            heights[top] = _tighten(own, local, upper, rival, live, memory, scratch, meter)
            for at in range(len(own) if heights[top] < upper else 0):
                order[starts[top] + at] = names[local[at]]
