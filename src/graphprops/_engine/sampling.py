"""From a model to a table, in chunks that are each seeded and stored by themselves."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from numbers import Integral
from typing import Any, Literal

import numpy as np
import pandas as pd

from graphprops._engine.columns import Functions, Layout, Properties, to_frame
from graphprops._engine.progress import is_shown, progress_line
from graphprops._engine.stored_results import stored
from graphprops._engine.tasks import Columns, Limits, Task
from graphprops._engine.warming import warm_up
from graphprops._engine.workers import run_all, stop_flag, worker_count
from graphprops._kernels.batch import Batch
from graphprops._kernels.cache import fingerprint
from graphprops._kernels.compiling import Ints
from graphprops.graph import Graph, warn_dropped
from graphprops.models import BUILT_IN, FixedDegrees, Model
from graphprops.models.base import pack
from graphprops.models.checks import choice
from graphprops.models.function import FunctionModel, as_model
from graphprops.properties.counts import are_connected
from graphprops.properties.registry import check_size
from graphprops.solvers.budget import DEFAULT_BUDGET, to_ticks

#: A model is given up once so many draws in a row, or so many vertices and edges in all (but
#: twenty draws at least), have held no connected graph. A function is slower, and gets fewer draws.
PATIENCE, PATIENCE_SIZE, FUNCTION_PATIENCE = 100_000, 100_000_000, 2_000
MAX_COUNT = 100_000_000
Connected = bool | Literal["largest"]


@dataclass(frozen=True)
class _Chunk:
    """The first `count` graphs of one of a sample's independent random streams."""

    model: Model
    seed: int
    connected: Connected
    index: int
    count: int

    def draw(self, stop: Ints) -> Batch:
        # Rounds do not depend on `count`, so that a shorter chunk is the start of a longer one.
        name = int.from_bytes(hashlib.sha256(self.model.key.encode()).digest()[:8])
        rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(name, self.index)))
        n = self.model.vertex_count
        patience = FUNCTION_PATIENCE if isinstance(self.model, FunctionModel) else PATIENCE
        sizes: list[int] = []
        kept: list[Ints] = []
        failures = wasted = 0
        while len(kept) < self.count and not stop[0]:
            batch = self.model.draw_batch(rng, _chunk_size(n))
            good = are_connected(*batch) if self.connected else np.ones(len(batch.sizes), bool)
            if not kept and good[: self.count].all():
                return batch.part(0, self.count)
            if self.connected == "largest":
                return pack([x.largest_component() for x in self.graphs(batch.part(0, self.count))])
            places = np.flatnonzero(good)[: self.count - len(kept)]
            sizes += batch.sizes[places].tolist()
            kept += map(batch.edges_of, places.tolist())
            if good.any():
                failures = wasted = 0
                continue
            failures, wasted = failures + len(good), wasted + n * len(good) + len(batch.edges)
            if failures >= patience or (wasted >= PATIENCE_SIZE and failures >= 20):
                raise ValueError(
                    f"{self.model!r} is almost never connected: {failures:,} draws in a row were "
                    "not. Pass connected='largest' to keep each draw's largest component or "
                    "connected=False to keep all of it, or choose a denser model"
                )
        return Batch.of(sizes, kept)

    def graphs(self, batch: Batch) -> Iterator[Graph]:
        lost = self.model.dropped.copy() if isinstance(self.model, FunctionModel) else ()
        for index, n in enumerate(batch.sizes.tolist()):
            yield Graph.adopt(n, batch.edges_of(index), simple=self.model.simple, dropped=lost)

    def measure(
        self,
        layout: Layout,
        ticks: int,
        use_cache: bool,
        with_graphs: bool,
        alone: bool,
        stop: Ints,
    ) -> tuple[Columns, frozenset[str], list[Graph]]:
        """Return the chunk's columns, what its graphs lost in being made simple, and the graphs."""

        @cache
        def drawn() -> tuple[Batch, frozenset[str]]:
            batch = self.draw(stop)
            check_size(layout.names, batch.sizes.max(initial=0))
            if self.model.simple and not isinstance(self.model, FunctionModel):
                return batch, frozenset()
            graphs = [graph.simple() for graph in self.graphs(batch)]
            return pack(graphs), frozenset().union(*(graph.dropped for graph in graphs))

        @cache
        def identity() -> object:
            if type(self.model) in BUILT_IN:
                stream = self.model.key, self.seed, self.connected, self.index, self.count
                return np.__version__, stream
            # No key covers all that a caller's code depends on, so we go by the graphs it draws.
            return [hashlib.sha256(x.tobytes()).digest() for x in drawn()[0]], sorted(drawn()[1])

        def remembered(work: Callable[[], Any], *about: object) -> Any:
            def finished() -> Any:
                result = work()
                if stop[0]:  # A kernel that was stopped returns what must never be stored.
                    raise InterruptedError
                return result

            if not use_cache:
                return work()
            return stored((fingerprint(__name__), identity(), about), finished)

        def compute(group: Sequence[str]) -> Columns:
            if not alone and not stop[0]:
                warm_up(drawn()[0], layout.groups, ticks)
            return Task(drawn()[0], group, Limits(ticks))(stop)

        columns, dropped = remembered(lambda: (compute(()), drawn()[1]))
        for module, group in layout.groups.items():
            columns |= remembered(
                partial(compute, group),
                fingerprint(module),
                sorted(group),
                ticks if group[0] in layout.hard else None,
            )
        graphs = [x.simple() for x in self.graphs(drawn()[0])] if with_graphs else []
        return columns, dropped, graphs


def _chunk_size(n: int) -> int:
    return 2000 if n <= 10 else max(1, 2500 // n)


def _chunks(model: Model, count: int, seed: int, connected: Connected) -> Iterator[_Chunk]:
    for name, value in (("count", count), ("seed", seed)):
        if isinstance(value, bool) or not isinstance(value, Integral) or value < 0:
            raise ValueError(f"{name} must be a whole number, 0 or more, not {value!r}")
    if count > MAX_COUNT:
        raise ValueError(f"count must be at most {MAX_COUNT:,}, not {count:,}")
    connected = choice("connected", connected, (True, False, "largest"))
    if connected is True and isinstance(model, FixedDegrees) and not model.connected:
        model = FixedDegrees(model.degrees, connected=True)
    size = _chunk_size(model.vertex_count)
    return (
        _Chunk(model, int(seed), connected, index, min(size, int(count) - start))
        for index, start in enumerate(range(0, count, size))
    )


def draws(
    model: Model | Callable[..., Any], count: int, *, seed: int, connected: Connected = True
) -> Iterator[Graph]:
    """Yield the graphs that `sample` measures when it is given the same arguments.

    Examples
    --------
    >>> from graphprops import ErdosRenyi
    >>> [len(graph.edges) for graph in draws(ErdosRenyi(4, 1), 2, seed=0)]
    [6, 6]
    """
    chunks = _chunks(as_model(model), count, seed, connected)
    return (graph for chunk in chunks for graph in chunk.graphs(chunk.draw(stop_flag())))


def sample(
    model: Model | Callable[..., Any],
    count: int,
    *,
    seed: int,
    properties: Properties = None,
    connected: Connected = True,
    normalize: bool = False,
    budget: float | None = DEFAULT_BUDGET,
    jobs: int | None = -1,
    cache: bool = False,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Draw graphs from a model, and return the table that `measure` gives for them.

    Parameters
    ----------
    model
        For example, ``ErdosRenyi(100, 0.5)``, or a function that takes a ``seed`` and returns a
        graph, such as ``functools.partial(nx.random_regular_graph, 4, 100)``.
    count
        The number of rows. The first k of them are the sample of size k.
    seed
        Fixes every number, whatever the workers or the state of the cache. Different models
        get independent samples from one seed.
    connected
        Draw again whenever a graph is disconnected, as the paper does. A model that is almost
        never connected raises ``ValueError``. With ``"largest"``, each draw is cut to its largest
        component instead, and with False it is kept whole.
    cache
        Keep each finished chunk on disk, so that a stopped or repeated call resumes. The folder
        is ``$GRAPHPROPS_CACHE``, or else the user's cache folder, and may be deleted at any time.
        A model of your own is always drawn again, and a function of yours is always called again,
        so that no result outlives a change to your code.
    properties, normalize, budget, jobs, progress
        As for `measure`.

    Examples
    --------
    >>> from graphprops import ErdosRenyi
    >>> sample(ErdosRenyi(100, 0.5), 3, seed=1, properties="diameter").diameter.tolist()
    [2.0, 2.0, 2.0]
    """
    functions, ticks, workers = Functions(properties), to_ticks(budget), worker_count(jobs)
    layout, cache, model = functions.built_in, choice("cache", cache), as_model(model)
    normalize, shown = choice("normalize", normalize), is_shown(progress)
    chunks = _chunks(model, count, seed, connected)
    dropped: set[str] = set()

    def columns_of(result: tuple[Columns, frozenset[str], list[Graph]]) -> Columns:
        columns, lost, graphs = result
        dropped.update(lost)
        for graph in graphs:
            functions.apply(graph)
        return columns

    if connected != "largest":
        check_size(layout.names, model.vertex_count)
    options = layout, ticks, cache, bool(functions.values), workers == 1
    tasks = (partial(chunk.measure, *options) for chunk in chunks)
    with (
        progress_line(shown, count) as bar,
        closing(run_all(tasks, workers, stop_flag())) as results,
    ):
        table = to_frame(map(columns_of, results), layout, normalize, bar)
    warn_dropped(dropped)
    return functions.join(table)
