"""The properties of the caller's graphs."""

import math
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sized
from contextlib import closing
from itertools import chain, islice
from typing import Any, NamedTuple

import pandas as pd

from graphprops._engine.columns import Functions, Layout, Properties, to_frame
from graphprops._engine.progress import is_shown, progress_line
from graphprops._engine.tasks import Budget, Columns, Limits, Task
from graphprops._engine.warming import warm_up
from graphprops._engine.workers import on_threads, run_all, stop_flag, worker_count
from graphprops._kernels.batch import Batch
from graphprops.graph import Graph, as_graph, warn_dropped
from graphprops.graph.objects import graphs_in
from graphprops.models.base import pack
from graphprops.models.checks import choice
from graphprops.properties.registry import check_size

#: A batch holds about this much work, where a graph counts n²: some milliseconds.
BATCH_WORK = 500_000
#: Graphs of up to this size are solved in microseconds, and share a batch even against the clock.
_UNTIMED = 16


def measure(
    graphs: Any,
    properties: Properties = None,
    *,
    normalize: bool = False,
    budget: Budget = "auto",
    seconds: float | None = None,
    jobs: int | None = -1,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Measure one graph, or each of many.

    Parameters
    ----------
    graphs
        One graph, an iterable of graphs, or a dict of them, whose keys then index the table. A
        graph is a `Graph`, a NetworkX or igraph graph, a NumPy or SciPy adjacency matrix, a
        pandas edge list or adjacency table, or a list of pairs.
        Loops, repeated edges, directions and weights are dropped, with one warning a call.
    properties
        Names from `PROPERTIES`; by default the paper's fifteen. A function from a `Graph` to a
        number is a property too, and its name is the column.
    normalize
        Scale each property to about [0, 1], as its entry in `PROPERTIES` says.
    budget, seconds
        What each solver may spend on each graph, as for `treewidth`.
    jobs
        The number of worker threads; -1 is one for each core.
    progress
        Whether a long call shows a bar on stderr, with the bounds so far; by default, if that is a
        terminal.

    Returns
    -------
    DataFrame
        A row for each graph: ``vertices``, ``edges``, ``connected``, then the properties. An
        undefined value is NaN. So is a hard property that the budget did not prove, whose bounds
        are in the columns ``_lower`` and ``_upper``. Hard properties that are measured together
        tighten each other's bounds.

    Examples
    --------
    >>> import networkx as nx
    >>> measure([nx.petersen_graph(), nx.path_graph(4)], ["diameter", "treewidth"]).treewidth
    0    4.0
    1    1.0
    Name: treewidth, dtype: float64
    """
    functions, limits = Functions(properties), Limits.of(budget, seconds)
    layout, normalize = functions.built_in, choice("normalize", normalize)
    work, shown = Measurement(layout, limits, worker_count(jobs)), is_shown(progress)
    graphs, index = graphs_in(graphs)
    total, graphs = len(graphs) if isinstance(graphs, Sized) else None, map(as_graph, graphs)
    parts = work.parts(map(functions.apply, graphs) if functions.values else graphs)
    with progress_line(shown, total, work.news) as bar, closing(parts):
        table = to_frame((part.columns for part in parts), layout, normalize, bar)
    if index is not None:
        table.index = pd.Index(index)
    warn_dropped(work.dropped)
    return functions.join(table)


class Part(NamedTuple):
    """The results for one batch."""

    columns: Columns
    tasks: list[Task]


class Measurement:
    """The work on a stream of graphs, which may be watched and cut short from outside."""

    def __init__(self, layout: Layout, limits: Limits, workers: int) -> None:
        self.layout, self.limits, self.workers = layout, limits, workers
        self.dropped: set[str] = set()
        self._stop = stop_flag()
        #: The tasks of each batch that is under way.
        self._open: deque[list[Task]] = deque()
        #: After `cut_short`, the last of those batches that is still wanted.
        self.last: list[Task] | None = None

    def news(self) -> str:
        """Return the bounds so far of the graph that is awaited."""
        awaited = next(iter(self._open.copy()), [])
        return ", ".join(filter(None, (task.news() for task in awaited)))

    def cut_short(self) -> bool:
        """End the searches with what they have, and tell whether they have anything."""
        begun = [tasks for tasks in self._open if any(task.news() for task in tasks)]
        if self.last or not begun:
            return False
        self.last, self._stop[0] = begun[-1], 1
        return True

    def parts(self, graphs: Iterable[Graph]) -> Generator[Part, None, None]:
        """Yield the results in order. The properties of one graph are computed side by side."""
        self._stop, self._open = stop_flag(), deque()
        batches = self._batches(graphs)
        opening = list(islice(batches, 2))
        tasks = chain.from_iterable(map(self._tasks, chain(opening, batches)))
        if len(opening) != 1:
            results = run_all(tasks, self.workers, self._stop)
        elif max(opening[0].sizes.tolist()) <= self.layout.brief_vertices:
            results = (task(self._stop) for task in tasks)
        else:
            results = on_threads(tasks, self.workers, self._stop)
        with closing(results):
            for columns in results:
                for more in islice(results, len(self._open[0]) - 1):
                    columns |= more
                done = self._open.popleft()
                if any(task.has_gaps for task in done):
                    return
                yield Part(columns, done)
                if done is self.last:
                    return

    def _tasks(self, batch: Batch) -> list[Task]:
        groups = self.layout.groups
        if self.workers > 1:
            warm_up(batch, groups, self.limits.ticks)
        self._open.append([Task(batch, names, self.limits) for names in ((), *groups.values())])
        return self._open[-1]

    def _cost(self, n: int) -> float:
        """Return a graph's share of a batch. One that could be searched for long fills it."""
        if n > self.layout.max_vertices:
            check_size(self.layout.names, n)
        if not self.layout.hard:
            return 16 + n * n
        if self.limits.seconds < math.inf and n > _UNTIMED:
            return BATCH_WORK
        # A search costs a sixty-fourth of a batch at the size up to which it is brief.
        return 16 + n * n + BATCH_WORK / 64 * (n / self.layout.brief_vertices) ** 8

    def _batches(self, graphs: Iterable[Graph]) -> Iterator[Batch]:
        waiting: list[Graph] = []
        n, cost, work = -1, 0.0, 0.0
        for graph in graphs:
            if graph.vertex_count != n:
                cost = self._cost(n := graph.vertex_count)
            self.dropped |= graph.dropped
            if (work := work + cost) > BATCH_WORK and waiting:
                yield pack(waiting)
                waiting, work = [], cost
            waiting.append(graph)
        if waiting:
            yield pack(waiting)
