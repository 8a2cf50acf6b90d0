"""One module's work on one batch of graphs, within a budget or against the clock."""

import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from importlib import import_module
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np

from graphprops._engine.warming import await_helper
from graphprops._engine.workers import meanwhile
from graphprops._kernels.batch import Batch
from graphprops._kernels.compiling import Ints, compiler_is_busy
from graphprops.properties.counts import are_connected
from graphprops.properties.registry import ALWAYS, PROPERTIES
from graphprops.solvers.budget import DEFAULT_BUDGET, to_ticks
from graphprops.solvers.driver import nothing_known

#: Raw values by column, with NaN for a missing one. A hard property's own has its upper bound.
Columns = dict[str, Any]
Budget = float | Literal["auto"] | None
_module = lru_cache(import_module)
#: The seconds between two looks at the clock.
_GLANCE = 0.02


class Limits(NamedTuple):
    """What a solver may spend on a graph."""

    ticks: int
    seconds: float = math.inf

    @classmethod
    def of(cls, budget: Budget, seconds: float | None) -> "Limits":
        """Check a caller's limits."""
        if isinstance(budget, str) and budget == "auto":
            budget = DEFAULT_BUDGET if seconds is None else None
        if seconds is None:
            return cls(to_ticks(budget))
        if isinstance(seconds, bool) or not isinstance(seconds, Real) or not float(seconds) >= 0:
            raise ValueError(f"seconds must be a number, 0 or more, or None, not {seconds!r}")
        return cls(to_ticks(budget) * (seconds > 0), float(seconds))


class Task:
    """Call it with a stop flag for the raw values of properties that share a module.

    With no names it gives the columns that every table has. While a solver works, other threads
    may read `bounds`, and once it has ended, `witnesses` has an entry for each vertex.
    """

    def __init__(self, batch: Batch, names: Sequence[str], limits: Limits) -> None:
        self.batch, self.names, self.limits = batch, names, limits
        self.is_hard = bool(names) and PROPERTIES[names[0]].hard
        #: Whether a stop may have made the solver skip some of the graphs.
        self.has_gaps = False
        if self.is_hard:
            self.bounds = nothing_known(batch.sizes)
            self.witnesses = np.ones(sum(batch.sizes.tolist()), np.int64)

    def __call__(self, stop: Ints) -> Columns:
        batch, (ticks, seconds) = self.batch, self.limits
        if not self.names:
            values = batch.sizes, batch.edge_counts(), are_connected(*batch)
            return dict(zip(ALWAYS, values, strict=True))
        module = _module(PROPERTIES[self.names[0]].module)
        if not self.is_hard:
            values = module.columns(batch, self.names, stop)
            unfinished = [np.full(len(batch.sizes), np.nan)] * len(values) if stop[0] else None
            return dict(zip(self.names, unfinished or values, strict=True))
        await_helper(module.__name__)
        is_timed = ticks and seconds < math.inf and len(batch.sizes) == 1
        with _alarm(seconds, stop) if is_timed else nullcontext(stop) as halt:
            module.bound_batch(batch, ticks, halt, self.bounds, self.witnesses)
        self.has_gaps = bool(stop[0]) and len(batch.sizes) > 1
        lower, upper = self.bounds[:, 0], self.bounds[:, 1]
        return dict(zip(PROPERTIES[self.names[0]].columns, (upper, lower, upper), strict=True))

    def news(self) -> str:
        """Return a solver's bounds so far on a single graph, in words, or else nothing."""
        if not self.is_hard or len(self.bounds) > 1:
            return ""
        lower, upper = self.bounds[0].tolist()
        if lower == 0 and upper == self.batch.sizes[0]:
            return ""
        return f"{self.names[0]} {lower}..{upper}" if lower < upper else f"{self.names[0]} {upper}"


@contextmanager
def _alarm(seconds: float, stop: Ints) -> Iterator[Ints]:
    """Yield a flag that rises with `stop`, or after so many seconds in which nothing compiled."""
    halt = stop.copy()

    def watch(ended: threading.Event) -> None:
        left, then = seconds, time.monotonic()
        while left > 0 and not stop[0] and not ended.wait(min(left, _GLANCE)):
            now = time.monotonic()
            left, then = left - (0 if compiler_is_busy() else now - then), now
        halt[0] = 1

    with meanwhile(watch):
        yield halt
