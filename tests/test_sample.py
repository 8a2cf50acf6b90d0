"""One seed fixes every number."""

import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import graphprops as gp
from graphprops._engine import sampling
from graphprops._engine import stored_results as store
from graphprops._engine.columns import layout_of

MODEL = gp.ErdosRenyi(20, 0.2)


def assert_identical(table, other):
    pd.testing.assert_frame_equal(table, other, check_exact=True)


@pytest.fixture
def entries(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "cache_root", lambda: tmp_path)
    return lambda: sorted(path for path in tmp_path.rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def table():
    return gp.sample(MODEL, 300, seed=3, jobs=1)


def test_workers_change_nothing(table):
    assert_identical(gp.sample(MODEL, 300, seed=3, jobs=2), table)


@pytest.mark.parametrize("count", [0, 1, 124, 125, 126])
def test_a_smaller_sample_is_the_start_of_a_larger(table, count):
    assert_identical(gp.sample(MODEL, count, seed=3), table[:count])


def test_draws_are_the_graphs_measured(table):
    graphs = list(gp.draws(MODEL, 300, seed=3))
    assert all(nx.is_connected(graph.to_networkx()) for graph in graphs)
    assert len({graph.edges.tobytes() for graph in graphs}) == 300
    assert_identical(gp.measure(graphs), table)


def test_another_seed_gives_another_sample(table):
    assert not gp.sample(MODEL, 300, seed=4, properties=[]).edges.equals(table.edges)


def test_connected_graphs_are_drawn_uniformly():
    """The 38 connected graphs on four vertices have 3, 4, 5 or 6 edges."""
    edges = gp.sample(gp.ErdosRenyi(4, 0.5), 7600, seed=0, properties=[]).edges
    assert stats.chisquare(np.bincount(edges)[3:], [3200, 3000, 1200, 200]).pvalue > 1e-3


def test_cold_warm_and_damaged_caches_agree(table, entries, monkeypatch):
    gp.sample(MODEL, 300, seed=3)
    assert not entries()
    assert_identical(gp.sample(MODEL, 300, seed=3, cache=True), table)
    first, second, third, *others = entries()
    first.write_bytes(first.read_bytes()[:-9] + bytes(9))
    second.write_bytes(b"")
    third.write_bytes(others[0].read_bytes())
    others[1].unlink()
    assert_identical(gp.sample(MODEL, 300, seed=3, cache=True), table)
    monkeypatch.setattr(sampling._Chunk, "draw", None)
    assert_identical(gp.sample(MODEL, 300, seed=3, cache=True), table)


@pytest.mark.parametrize("change", [{"seed": 1}, {"budget": 0}, {"connected": False}])
def test_the_key_covers_the_arguments(entries, change):
    base = {"model": gp.ErdosRenyi(40, 0.1), "count": 20, "seed": 0, "properties": "treedepth"}
    before = gp.sample(**base, cache=True)
    after = gp.sample(**base | change, cache=True)
    assert not after.equals(before)
    assert_identical(after, gp.sample(**base | change))


def test_a_stopped_chunk_is_not_stored(entries):
    (chunk,) = sampling._chunks(MODEL, 5, 0, True)
    with pytest.raises(InterruptedError):
        chunk.measure(layout_of(gp.FIFTEEN), 10**9, True, False, True, np.ones(1, np.int64))
    assert not entries()


@pytest.mark.parametrize("model", [gp.ErdosRenyi(6, 0), gp.ErdosRenyi(200_000, 1e-5)])
def test_a_model_that_is_almost_never_connected(model):
    with pytest.raises(ValueError, match=r"almost never connected.*connected=False"):
        gp.sample(model, 10, seed=0, properties=[])
    assert not gp.sample(model, 2, seed=0, properties=[], connected=False).connected.any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"count": -1}, "count"),
        ({"count": math.pi}, "count"),
        ({"seed": None}, "seed"),
        ({"connected": "biggest"}, "connected must be True, False or 'largest', not 'biggest'"),
        ({"connected": None}, "connected must"),
        ({"connected": 2}, "connected must"),
        ({"normalize": "no"}, "normalize must be True or False, not 'no'"),
        ({"cache": "x"}, "cache must"),
        ({"cache": np.ones(2)}, "cache must"),
        ({"progress": "never"}, "progress must"),
        ({"jobs": "all"}, "jobs must"),
        ({"budget": "inf"}, "budget must"),
        ({"properties": 5}, "unknown property 5"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        gp.sample(**{"model": MODEL, "count": 1, "seed": 0, **arguments})


def test_draws_refuses_an_unknown_option_before_it_is_iterated():
    with pytest.raises(ValueError, match="connected must"):
        gp.draws(MODEL, 1, seed=0, connected="False")


@pytest.mark.parametrize("model", [gp.ErdosRenyi(30, 0.05), gp.ErdosRenyi(30, 0.2)])
def test_largest_cuts_each_draw_to_its_largest_component(model, entries):
    whole = [x.to_networkx() for x in gp.draws(model, 200, seed=1, connected=False)]
    parts = [x.subgraph(max(nx.connected_components(x), key=len)) for x in whole]
    gp.sample(model, 200, seed=1, properties="diameter", cache=True, connected=False)
    table = gp.sample(model, 200, seed=1, properties="diameter", cache=True, connected="largest")
    assert table.to_numpy().tolist() == [[len(x), x.size(), True, nx.diameter(x)] for x in parts]
    assert table.vertices.min() < 30
    assert_identical(
        gp.measure(gp.draws(model, 200, seed=1, connected="largest"), "diameter"), table
    )
