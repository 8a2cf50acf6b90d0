"""Folders of PACE instances, beside any solver that reads PACE's format on standard input.

The formats are those of pacechallenge.org. A peer is limited by its CPU time, start-up included,
and we by the clock. Every witness, ours too, is checked against the graph.
"""

import math
import resource
import shlex
import subprocess
import time
from functools import partial
from pathlib import Path

import networkx as nx

import graphprops as gp
from benchmarks.timing import Row, with_witness
from graphprops.formats.pace import pace_files

#: By the word in a graph's header: the property, and the suffix of its witness.
TRACKS = {"tw": ("treewidth", "td"), "tdp": ("treedepth", "tree"), "td": ("vertex_cover", "vc")}


def words(text):
    return [line.split() for line in text.splitlines() if line.strip() and line[0] != "c"]


def checked_value(name, n, edges, text):
    """Return what a witness attains, or fail. The vertices count from 1."""
    head, *lines = words(text)
    if name == "vertex_cover":
        cover = {int(v) for [v] in lines}
        assert all(u in cover or v in cover for u, v in edges), "an edge is not covered"
        return len(cover)
    if name == "treedepth":
        tree = nx.DiGraph((int(parent), v) for v, [parent] in enumerate(lines, 1))
        assert len(lines) == n and nx.is_arborescence(tree), "not a forest"
        above = {v: set(path) for v, path in nx.shortest_path(tree, 0).items()}
        assert all(u in above[v] or v in above[u] for u, v in edges), "an edge runs across"
        return max(map(len, above.values())) - 1
    bags = {line[1]: set(map(int, line[2:])) for line in lines if line[0] == "b"}
    tree, holding = nx.empty_graph(bags), {v: set() for v in range(1, n + 1)}
    tree.add_edges_from(line for line in lines if line[0] != "b")
    for number, bag in bags.items():
        for v in bag:
            holding[v].add(number)
    assert nx.is_tree(tree) and len(tree) == int(head[2]), "not a tree"
    assert all(holding[u] & holding[v] for u, v in edges), "an edge is in no bag"
    assert all(own and nx.is_tree(tree.subgraph(own)) for own in holding.values()), "bags apart"
    return max(map(len, bags.values())) - 1


def run_peer(command, text, seconds):
    """Return a solver's CPU time and its output, or two Nones if it is too slow."""

    def limit():  # The system's own count is rough on a busy machine, so leave it some room.
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(1.3 * seconds + 1),) * 2)

    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(
        shlex.split(command), input=text, text=True, capture_output=True, preexec_fn=limit
    )
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    if done.returncode and used <= seconds:
        raise SystemExit(f"{command!r} failed with status {done.returncode}\n{done.stderr}")
    return (None, None) if used > seconds else (used, done.stdout)


def race(text, options, seconds):
    """Return the property, the peer's time and ours, each None without a proof, and our bounds."""
    (_, track, n, _), *pairs = words(text)
    (name, suffix), n, edges = TRACKS[track], int(n), [(int(u), int(v)) for u, v in pairs]
    graph = gp.Graph(n, [(u - 1, v - 1) for u, v in edges], labels=range(1, n + 1))
    solve = getattr(gp, name)
    solve(graph, budget=20_000, progress=False)  # This compiles what the graph needs.
    start = time.process_time()
    result = with_witness(partial(solve, seconds=seconds, progress=False), graph)
    ours, theirs = time.process_time() - start, None
    assert checked_value(name, n, edges, pace_files(graph, {name: result})[suffix]) == result.upper
    if command := getattr(options, f"{name}_solver"):
        theirs, output = run_peer(command, text, seconds)
        assert not output or result.lower <= checked_value(name, n, edges, output) <= result.upper
    return name, theirs, ours if result.exact and ours <= seconds else None, result


def rows(options):
    for folder in options.instances:
        times, files = [], sorted(Path(folder).glob("*.gr"))
        if not files:
            raise SystemExit(f"{folder} has no files that end in .gr")
        for file in files:
            name, theirs, ours, result = race(file.read_text(), options, options.seconds)
            peer = "PACE solver" if getattr(options, f"{name}_solver") else ""
            times.append((theirs, ours))
            yield Row(file.stem, peer, theirs, ours, f"{name} {result.lower} to {result.upper}")
        theirs, ours = (len(times) - side.count(None) for side in zip(*times, strict=True))
        note = f"of {len(times)}, we prove {ours} in {options.seconds:g} s each"
        both = [pair for pair in times if None not in pair]
        totals = [sum(side) for side in zip(*both, strict=True)] or [None, None]
        job = f"{folder}: the {len(both)} that both prove" if peer else folder
        yield Row(job, peer, *totals, note + f", and the peer {theirs}" * bool(peer))
