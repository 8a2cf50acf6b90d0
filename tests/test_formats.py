import gzip
import io
import random
import tracemalloc

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from reading import read, spelt

import graphprops as gp
from graphprops.formats import ReadError, files, graph6

PATH, FRIENDS = "1-2 2-3", "Ann Lee-Bo Bo-Cy"
BANNER = "%%MatrixMarket matrix coordinate"
GOOD = {
    "1 2 / 2 3 / 3 1": "1-2 1-3 2-3",
    "0 1 5 / 1 2 7": "0-1 1-2",
    "1 2 / 2 3": PATH,
    "1 2 / 3 4": "1-2 3-4",
    "a b / c d": "a-b c-d",
    "Ann Bo": "Ann-Bo",
    "1 2 5 / 2 3 7 / 3 1 2": "1-2 1-3 2-3",
    "1 2 0,5 / 2 3 1,5": PATH,
    "a b 0,5 / b c 1,5": "a-b b-c",
    "a b {'weight': 2, 'x': 1} / b c {}": "a-b b-c",
    "1 2 # one / 2 3": PATH,
    "# note / % note /  / 1\t2 / 2  1 /  2 3  /  / 3 2 / ": PATH,
    "#source target / 1 2 / #9 8 / 2 3": PATH,
    "% bip unweighted / 1 1 / 1 2": "left 1-right 1 left 1-right 2",
    "% sym / 1 2 1 1700000000 / 2 3 1 1700000001": PATH,
    "Source,Target / Ann Lee,Bo / Bo,Cy": FRIENDS,
    "\ufeffSOURCE;TARGET\r\nAnn Lee;Bo\r\nBo;Cy\r\n": FRIENDS,
    "from\tto\rAnn Lee\tBo\rBo\tCy": FRIENDS,
    "Ann Lee|Bo / Bo|Cy": FRIENDS,
    '"Ann Lee" Bo / Bo Cy': FRIENDS,
    "Ann Lee , Bo / Bo,Cy\xa0": FRIENDS,
    "sep=; / Ann Lee;Bo;1,5 / Bo;Cy;2,5": FRIENDS,
    "My friends,, / ,, / ,Source,Target / ,Ann Lee,Bo / ,, / ,Bo,Cy": FRIENDS,
    "Id,Weight,Target,Source / 1,5,Ann Lee,Bo / 2,,Bo,Cy": FRIENDS,
    "Source,Target / Ann Lee,Bo / \ufeffSource,Target / Bo,Cy": FRIENDS,
    "person,friend,weight / Ann Lee,Bo,1 / Bo,Cy,2": FRIENDS,
    "year,node1,node2 / 2020,Ann Lee,Bo / 2021,Bo,Cy": FRIENDS,
    ",0,1 / 0,Ann Lee,Bo / 1,Bo,Cy": FRIENDS,
    "0,1 / Ann Lee,Bo / Bo,Cy": FRIENDS,
    "user,item / 1,2 / 2,3": PATH,
    "u v / 1 2 / 2 3": PATH,
    "source a / a target": "a-source a-target",
    'Source,Target / "Lee, Ann","#tag" / "#tag","say ""hi"""': '#tag-Lee, Ann #tag-say "hi"',
    "NA,null / null,007 / 007,7": "007-7 007-null NA-null",
    "Ann\xa0Lee,Zoë / Ann Lee,Zoe\u0308": "Ann Lee-Zoë",
    "a A / A b": "A-a A-b",
    "007 7 / 7 08": "007-7 08-7",
    ",a,b,c / a,0,1,0 / b,1,0,1 / c,0,1,0": "a-b b-c",
    "name;c;a;b / a;;;0,5 / b;2;0,5; / c;;;2": "a-b b-c",
    "a b c / a 0 1 0 / b 1 0 1 / c 0 1 0": "a-b b-c",
    "a,b,c / 0,1,0 / 1,0,0 / 0,0,0": "a-b c",
    "a,0,1,0 / b,1,0,1 / c,0,1,0": "a-b b-c",
    ",1,2,3 / 1,0,1,0 / 2,1,0,1 / 3,0,1,0": PATH,
    "0,1,0,0 / 1,0,1,0 / 0,1,0,0 / 0,0,0,0": "0-1 1-2 3",
    "*Vertices 3 / *Edges / 1 2 / 2 3": PATH,
    '*Vertices 4 / *Arcs :1 "x" / 1 2 1 c Red / *Arcs :2 / 2 3 / *Edgeslist / 4 1 2 / 3': (
        "1-2 1-4 2-3 2-4"
    ),
    '% note / *network x / *vertices 3 / 1 "A b" / 2 "A b" 0.1 / 3 c / *edges / 1 2': (
        "A b (1)-A b (2) c"
    ),
    "*Vertices 3 / *Matrix / 0 1 0 / 1 0 1 / 0 1 0 / *Partition p / *Vertices 3 / 1 / 1 / 2": PATH,
    "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] edge [ source 1 target 2 ] ]": (
        "1-2"
    ),
    'Creator "a [" / graph / [ node [ id 1 label "&#233;]" graphics [ id 9 ] ] / # x / ]': "é]",
    f"{BANNER[1:]} pattern symmetric / 3 3 2 / 2 1 / 3 2": PATH,
    f"{BANNER} pattern symmetric / % 4 4 2 / 2 1 / 3 2": f"{PATH} 4",
    f"{BANNER} integer general / % 3 3 2 / 2 1 5 / 3 2 5": PATH,
    f"{BANNER} real general / 3 3 2 / 2 1 1e-3 / 3 2 0": "1-2 3",
    "c note / p edge 4 2 / e 1 2 / n 1 5 / e 2 3": f"{PATH} 4",
    "p edge 3 2 / e 1 2 / e 2 1 / e 2 3 / e 3 2": PATH,
    "p tw 4 2 / 1 2 / c half way / 2 3": f"{PATH} 4",
    "p tw 2 0": "1 2",
    ">>graph6<<Bg\r\n": "0-1 1-2",
    ":Fa@x^": "0-1 0-2 1-2 5-6 3 4",
    '<graphml><graph><edge source="a" target="b"/><node id="a"/><node id="b"/></graph></graphml>': (
        "a-b"
    ),
}


@pytest.mark.parametrize("text", GOOD)
def test_files_as_people_write_them(text):
    (graph,) = read(text)
    assert spelt(graph) == GOOD[text]


BAD = {
    "": "is empty",
    "# nothing": "only comments",
    "0,1,1 / 1,0,1 / 1,1,0": "--from edges or --from matrix",
    "0 1 / 1 0": "--from edges or --from matrix",
    "0,1,1,0 / 1,0,1,0 / 1,1,0,1": "must be square.*cut short",
    ",a,b,c / a,0,1,0 / b,1,0,x / c,0,1,0": "line 3: .* no number",
    ",x,y,z / a,0,1,0 / b,1,0,1 / c,0,1,0": "same names on its rows and columns",
    "person,friend / Ann,Bo / Bo,Cy": "line 1: .*--header or --no-header",
    "from,to / to,be / be,from": "--header or --no-header",
    "3 2 / 1 2 / 2 3": "counts 3 vertices and 2 edges",
    "year,seller,buyer / 2020,a,b / 2021,b,c": "which columns",
    "0,Ann,Bo / 1,Bo,Cy": "--columns 2,3",
    "Bo Cy / Cy Ann Lee": "line 2: .*quote names that hold ' '",
    "Source,Target / Lee, Ann,Bo": "line 2: .*more fields than the header",
    "1 2 3 4 / 2 3 / 3 4": "line 2: .*--from adjlist",
    "1 2 / # note / 2 3 / 3": "line 4: '3' is not an edge",
    "Source,Target / a, / a,b": "line 2: .*lacks one",
    "a,#b / #b,c": "line 2: .*an edge or a comment",
    "source,target,weight / a,b,1 / #c,d,2 / b,d,": "line 3: .*an edge or a comment",
    'source,target,note / a,b,x / #c,d,"y, z" / b,d,y': "line 3: .*an edge or a comment",
    "1,2.0 / 2,3.0": "one vertex or two",
    "Ann,Bo / BO,Ann": "'Bo' and 'BO' could be one vertex or two",
    "u v / a b / b c": "--header or --no-header",
    "4 4 2 / 2 1 / 3 2": "--from mtx",
    "Source,Target": "no edges",
    "Target,Weight / a,1 / b,2": "which columns",
    ",a,b,c / a,0,1,0 / b,1,0,1 / c,0,1,0 / Total,1,2,1": "must be square",
    "1 -> 2 / 3 -> 4": "--columns 1,3",
    "(1, 2) / (1, 3)": "is no name",
    'a,b / b,"c / c,d': "never closed",
    'a,b / b,"c / c,d"': "spans lines",
    '{"nodes": []}': "JSON",
    "digraph G { / a -> b / }": "DOT",
    "<!DOCTYPE html><html></html>": "neither GraphML nor GEXF",
    "p tw 1000000000000 1 / 1 2": "line 1: .*limit",
    "p tw 3 2 / 1 2": "promises 2 edges, but 1 follow",
    "p tw 3 2 / c note / 1 2 / 2 4": "line 4: vertex 4 is not in 1 to 3",
    "p edge 3 2 / e 1 2 / e 2": "line 3: expected an edge",
    f"{BANNER} pattern general / 2 3 1 / 1 2": "square",
    f"{BANNER} pattern general / 1000000000000 1000000000000 1 / 1 2": "limit",
    "%%MatrixMarket matrix array real general / 90000000 90000000 / 1": "promises",
    "*Vertices 1000000000000": "limit",
    '*Vertices 90000000 / 1 "a" / *Edges': "only 1 are named",
    '*Vertices 3 / 1 "a"': "cut short",
    "*Vertices 2 / *Edgeslist / 1 2 3": "vertex 3 is not in 1 to 2",
    "graph [ node [ id 1 ]": "cut short",
    "graph [ / node [ id 1 ] / node [ id 1 ] ]": "line 3: a second node",
    "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]": "'2', which is no node",
    "<graphml><graph> / <node id='a'/>": "line 2: .*cut short",
    "<graphml><graph><hyperedge/></graph></graphml>": "hyperedges",
    "<!DOCTYPE g [<!ENTITY a 'b'>]><graphml/>": "entity",
    "Bg / Bg / Dh": "line 3: .*cut short",
    ":~~~~~~~~": "limit",
    b"%PDF-1.7 \xe2\xe3": "PDF",
    b"PK\x03\x04\x14": "save it as CSV",
    "a,b\nb,Zoë".encode("cp1252"): "line 2: not UTF-8",
    "a,b".encode("utf-16"): "not UTF-8",
    "a,b".encode("utf-16-le"): "not UTF-8",
    gzip.compress(b"1 2\n" * 50, mtime=0)[:-9]: "gzip file is damaged",
}


@pytest.mark.parametrize("content", BAD)
def test_a_doubtful_file_is_refused_with_its_name_and_the_cause(content):
    with pytest.raises(ReadError, match=f"graph: .*{BAD[content]}"):
        read(content)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("0,1,1 / 1,0,1 / 1,1,0", {"format": "matrix"}, "0-1 0-2 1-2"),
        ("0,1,1 / 1,0,1 / 1,1,0", {"format": "edges"}, "0-1"),
        ("person,friend / Ann,Bo", {"header": True}, "Ann-Bo"),
        ("person,friend / Ann,Bo", {"header": False}, "Ann-Bo friend-person"),
        ("from,to / to,be / be,from", {"header": True}, "be-from be-to"),
        ("3 2 / 1 2 / 1 3", {"header": True}, "1-2 1-3"),
        ("3 2 / 1 2 / 1 3", {"header": False}, "1-2 1-3 2-3"),
        ("Ann,Bo / BO,Ann", {"format": "edges"}, "Ann-BO Ann-Bo"),
        ("4 4 2 / 2 1 / 3 2", {"format": "mtx"}, "1-2 2-3 4"),
        ("a b likes / b c knows", {"format": "edges"}, "a-b b-c"),
    ],
)
def test_an_option_settles_the_doubt(text, options, expected):
    assert spelt(read(text, **options)[0]) == expected


@pytest.mark.parametrize(
    ("text", "dropped"),
    [
        ("1 2 1 / 2 3 1", set()),
        ("Source,Target,Weight / a,b,2", {"weights"}),
        ("1 2 / 2 1 / 3 3", {"loops", "repeated edges"}),
        ("% asym / 1 2 / 2 1 / 2 3", {"directions"}),
        ("*Vertices 2 / *Arcs / 1 2 0.5", {"directions", "weights"}),
        (
            "graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 weight 10 ] ]",
            {"directions", "weights"},
        ),
        ("graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 weight 1.0 ] ]", set()),
        ("<gexf><graph defaultedgetype='directed'/></gexf>", {"directions"}),
    ],
)
def test_what_is_dropped_is_noted(text, dropped):
    assert read(text)[0].simple().dropped == dropped


def written_by(write, **options):
    def writer(graph):
        write(graph, stream := io.BytesIO(), **options)
        return stream.getvalue()

    return writer


def matrix_market(matrix):
    scipy.io.mmwrite(stream := io.BytesIO(), matrix)
    return stream.getvalue()


def dimacs(graph, mark):
    edges = "".join(f"{mark}{u + 1} {v + 1}\n" for u, v in graph.edges)
    return f"p edge {len(graph)} {len(graph.edges)}\n{edges}".encode()


EDGE_LISTS = {
    "plain": written_by(nx.write_edgelist, data=False),
    "attributes": written_by(nx.write_edgelist),
    "csv": lambda graph: nx.to_pandas_edgelist(graph).to_csv().encode(),
    "tsv": lambda graph: nx.to_pandas_edgelist(graph).to_csv(sep="\t", index=False).encode(),
}
WRITERS = EDGE_LISTS | {
    "labelled matrix": lambda graph: nx.to_pandas_adjacency(graph).to_csv().encode(),
    "headed matrix": lambda graph: nx.to_pandas_adjacency(graph).to_csv(index=False).encode(),
    "bare matrix": written_by(lambda graph, file: np.savetxt(file, nx.to_numpy_array(graph))),
    "graph6": nx.to_graph6_bytes,
    "bare graph6": lambda graph: nx.to_graph6_bytes(graph, header=False),
    "sparse6": lambda graph: nx.to_sparse6_bytes(graph, header=False),
    "pace": lambda graph: dimacs(graph, ""),
    "dimacs": lambda graph: dimacs(graph, "e "),
    "sparse mtx": lambda graph: matrix_market(nx.to_scipy_sparse_array(graph, dtype=float)),
    "dense mtx": lambda graph: matrix_market(nx.to_numpy_array(graph)),
    "gml": written_by(nx.write_gml),
    "graphml": written_by(nx.write_graphml),
    "gexf": written_by(nx.write_gexf),
    "pajek": written_by(nx.write_pajek),
}


@pytest.mark.parametrize("name", WRITERS)
def test_what_other_libraries_write_is_read_back(name):
    rng = random.Random(name)
    for n in [5, 6, 8, 16, 17, 32, 62, 63, 64, 110]:
        source = nx.gnp_random_graph(n, rng.uniform(0.1, 0.9), rng)
        source.add_edge(0, 1)
        data = WRITERS[name](source)
        data = data.replace(b"\n", b"\r\n") if rng.random() < 0.5 else data
        (graph,) = read(gzip.compress(data) if rng.random() < 0.5 else data)
        if name in EDGE_LISTS:
            source.remove_nodes_from(list(nx.isolates(source)))
        found = nx.relabel_nodes(graph.simple().to_networkx(), int)
        found = nx.relabel_nodes(found, dict(zip(sorted(found), sorted(source), strict=True)))
        assert nx.utils.graphs_equal(found, source)


@pytest.mark.parametrize("name", ["csv", "tsv", "labelled matrix", "gml", "graphml", "gexf"])
def test_awkward_names_survive(name):
    names = ["Zoë", "NA", "007", "Lee, Ann", 'say "hi"', "a;b", "<b>&amp;", "=1+1", "李", "1e5"]
    (graph,) = read(WRITERS[name](nx.cycle_graph(names)))
    assert nx.utils.graphs_equal(graph.simple().to_networkx(), nx.cycle_graph(names))


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_gives_a_valid_graph_or_a_clear_error(name):
    rng, clean = random.Random(name), WRITERS[name](nx.lollipop_graph(3, 3))
    splinters = [
        b"",
        b"\n",
        b'"',
        b",",
        b" ",
        b"-",
        b"9" * 7,
        b"9" * 5000,
        b"\xff",
        b"[",
        b"*",
        b"~",
    ]
    read(clean)
    tracemalloc.start()
    try:
        for _ in range(60):
            data = bytearray(clean[: rng.choice([len(clean), rng.randrange(len(clean))])])
            for _ in range(rng.randrange(4)):
                at = rng.randrange(len(data) + 1)
                data[at : at + rng.randrange(4)] = rng.choice([*splinters, rng.randbytes(1)])
            try:
                graphs = read(bytes(data))
            except ReadError as error:
                assert str(error).isprintable() and len(str(error)) < 500
                continue
            for graph in graphs:
                assert len(graph.labels) == gp.Graph(graph.vertex_count, graph.edges).vertex_count
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["pace", "sparse mtx", "dense mtx", "gml", "gexf", "bare matrix"])
def test_a_file_that_lost_its_last_lines_is_refused(name):
    lines = WRITERS[name](nx.lollipop_graph(3, 3)).splitlines(keepends=True)
    for kept in range(1, len(lines)):
        with pytest.raises(ReadError):
            read(b"".join(lines[:kept]))


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_the_shortcut_for_plain_numbers_agrees_with_the_general_reader(separator):
    pairs = np.random.default_rng(0).integers(900, size=(1500, 2))
    text = "# note\n" + pd.DataFrame(pairs).to_csv(sep=separator, header=False, index=False)
    (plain,), (general,) = read(text), read(f"{text}# the end")
    assert plain.labels == general.labels and np.array_equal(plain.edges, general.edges)
    assert np.array_equal(np.array(plain.labels, int)[plain.edges], pairs)
    assert {"007", "7"} < set(read(f"{text}007{separator}7")[0].labels)


def test_many_graphs_come_in_order_across_blocks(monkeypatch):
    monkeypatch.setattr(files, "_HEAD", 100)
    monkeypatch.setattr(graph6, "BLOCK", 100)
    atlas = [nx.from_dict_of_lists(graph.adj) for graph in nx.graph_atlas_g()[1:300]]
    for write in nx.to_graph6_bytes, nx.to_sparse6_bytes:
        data = b"".join(write(graph, header=False) for graph in atlas)
        found = [graph.to_networkx() for graph in read(data)]
        assert len(found) == len(atlas) and all(map(nx.utils.graphs_equal, found, atlas))
        with pytest.raises(ReadError, match="line 300: a character"):
            read(data + b"B!")


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1 << 20)
    with pytest.raises(ReadError, match="limit of 1 MB"):
        read(gzip.compress(b"1 2\n" * 300_000))


@pytest.mark.parametrize(
    ("edges", "dropped"), [("1 2 5 / 2 3", {"weights"}), ("1 2 1 / 2 3", set())]
)
def test_weights_on_only_some_lines_are_noted(edges, dropped):
    (graph,) = read(f"*Vertices 3 / *Edges / {edges}")
    assert (spelt(graph), graph.dropped) == (PATH, dropped)


@pytest.mark.parametrize("rows", [999, 1000])
def test_a_comment_names_the_columns_of_a_long_table_too(rows):
    text = "# from to\n" + "".join(f"{v} {v + 1}\n" for v in range(rows))
    assert len(read(text, columns=("from", "to"))[0].edges) == rows
