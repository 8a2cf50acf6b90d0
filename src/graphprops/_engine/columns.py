"""The columns that a caller asks for, and the DataFrame that they make."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import filterfalse, pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks

from graphprops._engine.tasks import Columns
from graphprops._kernels.compiling import Floats
from graphprops.graph import Graph
from graphprops.models.function import name_of
from graphprops.properties.registry import ALWAYS, FIFTEEN, LINEAR, PROPERTIES, select

#: A caller's choice of properties: names, and functions of a `Graph`.
Properties = str | Callable[[Graph], Any] | Iterable[str | Callable[[Graph], Any]] | None
#: With these amounts added, no hard property is above the next. An elimination tree's order has a
#: width below its height, and stacking a cover over the other vertices makes such a tree.
OFFSETS = {"treewidth": 1, "treedepth": 0, "vertex_cover": 1}


class Layout:
    """What follows from a choice of built-in properties."""

    def __init__(self, chosen: tuple[str, ...]) -> None:
        self.names = select(chosen)
        entries = [PROPERTIES[name] for name in self.names]
        self.columns = [*ALWAYS, *(column for entry in entries for column in entry.columns)]
        self.header = pd.Index(self.columns)
        #: By module, the properties that one call computes together.
        self.groups = {x.module: [y.name for y in entries if y.module == x.module] for x in entries}
        #: The place of each hard property's first column, from the least property to the greatest.
        self.hard = {name: self.columns.index(name) for name in OFFSETS if name in self.names}
        self.max_vertices = min((x.max_vertices for x in entries), default=LINEAR)
        self.brief_vertices = min((x.brief_vertices for x in entries), default=math.inf)


layout_of = lru_cache(maxsize=64)(Layout)


class Functions:
    """The properties that a caller gave as functions, and their values so far.

    They run on the caller's thread, one graph at a time, so they need not be thread-safe.
    """

    def __init__(self, properties: Properties) -> None:
        given: Any = FIFTEEN if properties is None else properties
        single = isinstance(given, str) or not isinstance(given, Iterable)
        self.chosen: list[Any] = [given] if single else list(given)
        self.values: dict[Any, list[float]] = {x: [] for x in filter(callable, self.chosen)}
        self.built_in = layout_of(tuple(filterfalse(callable, self.chosen)))
        names = list(map(name_of, self.values))
        for name in names:
            if names.count(name) > 1 or name in self.built_in.columns:
                raise ValueError(f"two columns would be called {name!r}: rename the function")

    def apply(self, graph: Graph) -> Graph:
        """Note each function's value for one more graph, and return the graph."""
        for function, values in self.values.items():
            home = getattr(getattr(function, "func", function), "__module__", None) or ""
            value = function(graph.to_networkx() if home.startswith("networkx.") else graph)
            if not isinstance(value, Real | np.bool_ | None):
                kind = type(value).__name__
                raise TypeError(f"{name_of(function)} must return a number or None, not {kind}")
            values.append(np.nan if value is None else float(value))
        return graph

    def join(self, table: pd.DataFrame) -> pd.DataFrame:
        """Add the values to the table of the other properties, in the caller's order."""
        place = len(ALWAYS)
        for x in dict.fromkeys(self.chosen) if self.values else ():
            if callable(x):
                table.insert(place, name_of(x), np.array(self.values[x]))
            place += 1 if callable(x) else 0 if x in ALWAYS else len(PROPERTIES[x].columns)
        return table


def _prove(values: Floats, hard: dict[str, int]) -> None:
    """Let the hard properties' bounds tighten each other, and keep a value only where they meet."""
    steps = [(hard[x], hard[y], OFFSETS[x] - OFFSETS[y]) for x, y in pairwise(hard)]
    lower, upper = values[1:], values[2:]  # These columns follow the property's own.
    if at := hard.get("treewidth"):  # Without a vertex there is no bag.
        values[at : at + 3, values[0] == 0] = np.nan
    for smaller, larger, gap in steps:
        np.fmax(lower[larger], lower[smaller] + gap, out=lower[larger])
    for smaller, larger, gap in reversed(steps):
        np.minimum(upper[smaller], upper[larger] - gap, out=upper[smaller])
    for at in hard.values():
        values[at] = np.where(lower[at] == upper[at], upper[at], np.nan)


def to_frame(
    parts: Iterable[Columns], layout: Layout, normalize: bool, bar: Any = None
) -> pd.DataFrame:
    """Join the parts as they arrive, and count their graphs on a progress bar if there is one."""
    columns, blocks = layout.columns, []
    for part in parts:
        blocks.append(np.array([part[column] for column in columns], float))
        if bar is not None:
            bar.update(len(part["vertices"]))
    values = np.concatenate(blocks or [np.empty((len(columns), 0))], axis=1)
    if layout.hard:
        _prove(values, layout.hard)
    if normalize:
        n = np.where(values[0] > 0, values[0], np.nan)
        with np.errstate(divide="ignore", invalid="ignore"):
            for entry in map(PROPERTIES.__getitem__, layout.names):
                for row in map(columns.index, entry.columns):
                    values[row] = entry.normalize(values[row], n)
    # The usual constructor takes longer than measuring a graph of a hundred vertices.
    places = np.arange(len(columns))
    typed = [(values[:2].astype(np.int64), places[:2]), (values[2:3].astype(bool), places[2:3])]
    typed += [(values[3:], places[3:])] if layout.names else []
    index = pd.RangeIndex.from_range(range(values.shape[1]))
    return create_dataframe_from_blocks(typed, index, layout.header.view())
