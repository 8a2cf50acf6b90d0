"""Treewidth, treedepth and vertex cover, through `gp.measure` on one thread."""

import math
from functools import partial
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
from networkx.algorithms import approximation

import graphprops as gp
from benchmarks import pace
from benchmarks.timing import Row, cpu_time, with_witness

KNOWN = Path(__file__).parents[1] / "tests" / "data" / "hard_properties.csv"
RECORDED = {"treewidth": "tw_cpu_s", "treedepth": "td_cpu_s", "vertex_cover": "vc_cpu_s"}
#: Vertices: the graphs in our batch, and in a peer's.
COUNTS = {7: (1_000_000, 200), 30: (500, 20), 100: (40, 5), 300: (4, 1), 1000: (1, 1)}
#: The budget where the default would be spent in full on each graph.
SMALL_BUDGET = 20_000
PACE_GRAPHS = [(30, 0.5), (70, 0.5), (100, 0.5), (50, math.log(50) / 50), (60, math.log(60) / 60)]
PACE_TIMEOUT = 120


def draws(n, p, count, options):
    return list(gp.draws(gp.ErdosRenyi(n, p), count, seed=options.seed))


def timed(function, items):
    """Return the time for each item, and the results."""
    results = []
    seconds = cpu_time(lambda: results.append([function(item) for item in items]), at_least=0.1)
    return seconds / len(items), results[-1]


def ours(name, graphs, budget=gp.DEFAULT_BUDGET):
    """Return the time for each graph of one batch, and a row of bounds for each."""
    measure = partial(gp.measure, properties=[name], budget=budget, jobs=1)
    seconds, [table] = timed(measure, [graphs])
    return seconds / len(graphs), table[[f"{name}_lower", f"{name}_upper"]].to_numpy()


def outcome(bounds):
    gaps = bounds[:, 1] - bounds[:, 0]
    proved = f"{(gaps == 0).sum():,} of {len(gaps):,} proved"
    return f"{proved}, mean gap {gaps.mean():.2f}" if gaps.any() else proved


def recorded_peers():
    """Compare totals by family with the times in the test data, taken on an AMD EPYC."""
    known = pd.read_csv(KNOWN).query("n >= 40")
    for name, column in RECORDED.items():
        solved = known.dropna(subset=[name, column])
        is_headline = (solved.family == "gnp_0.5") & (solved.n == 100)
        totals = np.zeros(2)
        for family, group in solved.groupby(solved.family.mask(is_headline, "G(100, 1/2)")):
            networks = [nx.from_graph6_bytes(code.encode()) for code in group.graph6]
            graphs = [gp.Graph(len(g), list(g.edges)) for g in networks]
            # A cover takes less time than a call of `measure`, so those batches repeat the graphs.
            seconds, bounds = ours(name, graphs * (50 if name == "vertex_cover" else 1))
            bounds = bounds[: len(graphs)]
            assert ((bounds[:, 0] <= group[name]) & (group[name] <= bounds[:, 1])).all()
            pair = group[column].sum(), seconds * len(group)
            totals += pair if family != "G(100, 1/2)" else 0
            yield Row(f"{name}, {family}", "best recorded", *pair, outcome(bounds))
        yield Row(f"{name}, all but G(100, 1/2)", "best recorded", *totals)


def library_peers(options):
    """NetworkX has only upper bounds. igraph has an exact cover, through a largest clique."""
    heuristics = {
        "treewidth": ("NetworkX min-fill", lambda g: approximation.treewidth_min_fill_in(g)[0]),
        "vertex_cover": ("NetworkX", lambda g: len(approximation.min_weighted_vertex_cover(g))),
    }
    for n, (count, few) in COUNTS.items():
        for kind, p in [("dense", 0.5), ("sparse", math.log(n) / n)][: 1 if n == 7 else 2]:
            graphs = draws(n, p, count, options)
            networks = [graph.to_networkx() for graph in graphs[:few]]
            for name in gp.HARD:
                is_in_reach = n <= 30 or (n == 100 and (kind == "dense" or name == "vertex_cover"))
                budget = gp.DEFAULT_BUDGET if is_in_reach else SMALL_BUDGET
                job = f"{name}, {kind}, n = {n:,}" + ("" if is_in_reach else f", budget {budget:,}")
                seconds, bounds = ours(name, graphs, budget)
                peer, theirs = "", None
                if name == "vertex_cover" and n <= 100:
                    complements = [igraph.Graph.from_networkx(nx.complement(g)) for g in networks]
                    if n <= 30 or kind == "dense":
                        theirs, cliques = timed(igraph.Graph.clique_number, complements)
                        assert (n - np.array(cliques) == bounds[:few, 1]).all()
                        peer = "igraph"
                yield Row(f"{job}, batch of {count:,}", peer, theirs, seconds, outcome(bounds))

                # Against a heuristic, like is compared with like: no search, and a witness.
                is_too_slow = name == "treewidth" and n > 300
                peer, heuristic = ("", None) if is_too_slow else heuristics.get(name, ("", None))
                solver = partial(getattr(gp, name), budget=0 if heuristic else budget)
                seconds, results = timed(partial(with_witness, solver), networks)
                theirs, note = None, f"mean upper bound {np.mean([r.upper for r in results]):.1f}"
                if heuristic:
                    theirs, values = timed(heuristic, networks)
                    job = f"{name}, {kind}, n = {n:,}, budget 0"
                    note += f", theirs {np.mean(values):.1f}"
                yield Row(f"{job}, one a call", peer, theirs, seconds, note)


def sparse_gaps(options):
    for budget, count in [(0, 100), (2_000, 100), (200_000, 10)]:
        graphs = draws(100, math.log(100) / 100, count, options)
        for name in ("treewidth", "treedepth"):
            seconds, bounds = ours(name, graphs, budget)
            job = f"{name}, sparse, n = 100, budget {budget:,}"
            yield Row(job, "", None, seconds, outcome(bounds))


def pace_peers(options):
    for track, (name, _) in pace.TRACKS.items():
        if command := getattr(options, f"{name}_solver"):
            for n, p in PACE_GRAPHS:
                [graph] = draws(n, p, 1, options)
                edges = (graph.edges + 1).tolist()
                lines = [f"p {track} {n} {len(edges)}", *(f"{u} {v}" for u, v in edges), ""]
                theirs, output = pace.run_peer(command, "\n".join(lines), PACE_TIMEOUT)
                seconds, bounds = ours(name, [graph])
                if output:
                    assert (
                        bounds[0, 0] <= pace.checked_value(name, n, edges, output) <= bounds[0, 1]
                    )
                note = "start-up included" if theirs else f"stopped after {PACE_TIMEOUT} s"
                job = f"{name}, G({n}, {p:.2g})"
                yield Row(job, "PACE solver", theirs, seconds, f"{outcome(bounds)}; {note}")


def rows(options):
    yield from recorded_peers()
    yield from library_peers(options)
    yield from sparse_gaps(options)
    yield from pace_peers(options)
