"""The figures and the table of a `Comparison`, for the report and for its chapter."""

import math
from typing import Any

import igraph
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from graphprops import plots
from graphprops.comparing import Comparison, bounds, matching_chung_lu
from graphprops.graph.value import Graph, induced
from graphprops.models import ErdosRenyi
from graphprops.properties.registry import FIFTEEN, HARD, PROPERTIES

#: The most vertices and edges that a drawing shows.
DRAWN, DRAWN_EDGES = 1000, 5000
_MARKS = {"higher": "▲\xa0above\xa0", "lower": "▼\xa0below\xa0", "undecided": "?\xa0"}


def core(graph: Graph) -> Graph:
    """Return a graph that is small enough to draw: this one, or the part round its hubs."""
    degrees, edges = graph.degrees, graph.edges
    if graph.vertex_count <= DRAWN and len(edges) <= DRAWN_EDGES:
        return graph
    # Grow from the largest hub, each time by the neighbours of highest degree.
    inside = np.zeros(graph.vertex_count, bool)
    inside[degrees.argmax()] = True
    while inside.sum() < DRAWN and inside[edges].all(axis=1).sum() < DRAWN_EDGES:
        ends = inside[edges]
        near = np.unique(edges[ends[:, 0] != ends[:, 1]])
        if not len(near := near[~inside[near]]):
            break
        room = min(DRAWN - inside.sum(), 25)
        inside[near[np.argsort(-degrees[near], kind="stable")[:room]]] = True
    return induced(graph, inside)


def draw_network(ax: Axes, graph: Graph, named: int = 5) -> None:
    """Draw a connected graph, with area for degree, and name its `named` largest hubs."""
    n, degrees = graph.vertex_count, graph.degrees
    points = np.array(igraph.Graph(n, graph.edges.tolist()).layout_kamada_kawai().coords)
    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T  # The long way across.
    faint = min(0.8, 9 / math.sqrt(len(graph.edges)))
    ax.add_collection(
        LineCollection(list(points[graph.edges]), color=plots.GREY, lw=0.6, alpha=faint)
    )
    sizes = np.minimum(degrees / degrees.mean() * min(45, 3000 / n), 220)
    x, y = points.T
    ax.scatter(x, y, sizes, color=plots.BLUE, edgecolors="white", linewidths=0.4, zorder=2)
    taken: list[np.ndarray] = []
    for v in np.argsort(-degrees, kind="stable")[:named].tolist():
        name = str(graph.labels[v])[:24]
        crowded = any(
            (abs(points[v] - x) < np.ptp(points) * np.array([0.2, 0.05])).all() for x in taken
        )
        # The figure's font lacks most other scripts, and the page lists the hubs as text too.
        if not crowded and name.isprintable() and max(name, default="") < "\u0180":
            box = {"fc": "white", "ec": "none", "alpha": 0.8, "pad": 1}
            look: Any = {"textcoords": "offset points", "size": 8, "bbox": box, "parse_math": False}
            ax.annotate(name, points[v], (0, 7), ha="center", **look)
            taken.append(points[v])
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()


def plot_degrees(ax: Axes, graph: Graph, seed: int = 0) -> pd.DataFrame:
    """Plot the share of vertices with at least each degree, beside both models. Return it."""
    n, degrees = graph.vertex_count, graph.degrees
    rng, repeats = np.random.default_rng(seed), max(1, 200_000 // (n + len(graph.edges)))
    pooled = {"This graph": degrees}
    for model in ErdosRenyi(n, degrees.mean() / (n - 1)), matching_chung_lu(degrees):
        pooled[type(model).__name__] = np.concatenate(
            [model.draw(rng).degrees for _ in range(min(repeats, 200))]
        )
    counts = pd.DataFrame({name: pd.Series(np.bincount(x)) for name, x in pooled.items()}).fillna(0)
    tails = (counts[::-1].cumsum()[::-1] / counts.sum()).iloc[1:].rename_axis("degree")
    for name in list(pooled)[1:]:
        ax.plot(tails[name][tails[name] > 0], color=plots.colour(name), label=plots.label(name))
    ax.plot(
        tails["This graph"][np.unique(degrees)], "o", ms=3.5, color=plots.BLUE, label="This graph"
    )
    ax.set(xlabel="Degree", ylabel="Share with at least this degree", yscale="log")
    ax.set_ylim(0.4 / n, 1.3)
    if degrees.max() > 10 * max(degrees.min(), 4):
        ax.set_xscale("log")
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(loc="lower left")
    return tails


def plot_positions(comparison: Comparison) -> Figure:
    """Draw each property's histogram under each model, with a line or a band for the network."""
    figure, axes = plots.grid(comparison.names)
    figure.set_figheight(0.6 + 1.15 * math.ceil(len(axes) / 3))
    for name, ax in axes.items():
        least, most = bounds(comparison.observed, name)
        drawn = {model: bounds(x, name)[1].dropna() for model, x in comparison.samples.items()}
        values = pd.concat([*drawn.values(), pd.Series([least, most])]).dropna().round(9)
        low, high = (values.min(), values.max()) if len(values) else (0, 0)
        if whole := (values % 1 == 0).all() and high - low < 40:
            bins = np.arange(low - 1.5, high + 2)
        else:
            bins = low + (high - low or 1) * np.linspace(-0.02, 1.02, 41)
        for model, sample in drawn.items():
            ax.hist(sample, bins.tolist(), color=plots.colour(model), alpha=0.55)
        if least < most:
            ax.axvspan(least, most, color=plots.BLUE, alpha=0.3, linewidth=0)
        ax.axvline(most, color=plots.BLUE, linewidth=2)
        if name in HARD and any(x[name].isna().any() for x in comparison.samples.values()):
            ax.set_title(f"{plots.label(name)}, upper bounds", loc="left")
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=bool(whole)))
        ax.set_yticks([])
        ax.spines["left"].set_visible(False)
    keys = [Patch(color=plots.colour(x), alpha=0.55, label=plots.label(x)) for x in drawn]
    line = plt.Line2D([], [], color=plots.BLUE, linewidth=2, label="This graph")
    figure.legend(handles=[line, *keys], loc="outside upper center", ncols=4)
    return figure


def _span(low: float, high: float) -> str:
    ends = (f"{x:,.0f}" if abs(x) >= 100 else f"{round(x, 10):z.3g}" for x in (low, high))
    return "–" if math.isnan(low) else "\xa0to\xa0".join(dict.fromkeys(ends)).replace("-", "−")


def verdict_table(comparison: Comparison) -> pd.DataFrame:
    """Spell out the network's values, each model's 95% range, and where the network falls."""
    observed = comparison.observed
    names = [name for name in observed.index if name in FIFTEEN or name in comparison.names]
    rows = {name: {"This graph": _span(*bounds(observed, name))} for name in names}
    for row in comparison.table.itertuples():
        text = _MARKS.get(row.verdict, "") + _span(row.low, row.high)
        if row.note == "fixed":
            text += " (fixed)"
        elif row.note and comparison.samples[row.model][row.property].isna().any():
            text += " (bounds)"
        rows[row.property][plots.label(row.model)] = text
    titles = {name: entry.title for name, entry in PROPERTIES.items()}
    table = pd.DataFrame(rows.values(), list(rows)).fillna("not compared")
    return table.rename(index=titles).rename_axis("Property")
