"""The formats that state a number of vertices: PACE, DIMACS, KONECT, Matrix Market and Pajek."""

import io
import re

import numpy as np
import pandas as pd

from graphprops._kernels.compiling import Floats, Ints
from graphprops._kernels.limits import MAX_VERTICES
from graphprops.formats.cells import split_cells
from graphprops.formats.lines import ReadError, distinct_labels, fault, line_at, quoted
from graphprops.graph import Graph
from graphprops.graph.objects import from_matrix, lost

_NUMBER = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+"


def _blank(text: str, marks: str) -> str:
    """Empty each line that starts with one of the marks, so that the others keep their numbers."""
    return re.sub(rf"\n[ \t]*+[{marks}].*", "\n", "\n" + text)[1:]


def _pairs(body: str, first_line: int, n: int, rest: str = "") -> tuple[Ints, Floats]:
    """Read lines of two vertex numbers, perhaps a weight, and perhaps the pattern `rest`."""
    line = (
        rf"[ \t]*+(?:\d{{1,15}}+[ \t]++\d{{1,15}}+(?:[ \t]++{_NUMBER})?+{rest}[ \t]*+)?+(?:\n|\Z)"
    )
    good = re.match(f"(?:{line})*+", body, re.ASCII)
    if good and good.end() < len(body):
        found = quoted(body[good.end() :].partition("\n")[0].strip())
        raise fault(first_line + line_at(body, good.end()) - 1, f"expected an edge, not {found}")
    if not body.strip():
        return np.empty((0, 2), np.int64), np.empty(0)
    try:
        table = np.loadtxt(io.StringIO(body), usecols=(0, 1, 2), ndmin=2, comments=None)
    except ValueError:  # Some lines have no weight, or none has.
        try:
            table = np.loadtxt(io.StringIO(body), np.int64, ndmin=2, comments=None)
        except ValueError:
            rows = re.findall(rf"(?m)^[ \t]*(\d+)[ \t]+(\d+)(?:[ \t]+({_NUMBER})(?!\S))?", body)
            table = np.array([(u, v, weight or 1) for u, v, weight in rows], float)
    edges = np.ascontiguousarray(table[:, :2], np.int64) - 1
    if len(strays := np.argwhere((edges < 0) | (edges >= n))):
        row, side = strays[0]
        lines = [index for index, text in enumerate(body.split("\n")) if text.strip()]
        raise fault(first_line + lines[row], f"vertex {edges[row, side] + 1} is not in 1 to {n}")
    return edges, table[:, 2] if table.shape[1] == 3 else np.ones(len(edges))


def _numbers(body: str, first_line: int, count: int) -> Floats:
    """Read the entries of a full matrix."""
    good = re.match(rf"(?:\s*+{_NUMBER}(?!\S))*+\s*+", body, re.ASCII)
    if good and good.end() < len(body):
        raise fault(first_line + line_at(body, good.end()) - 1, "expected the numbers of a matrix")
    values = np.nan_to_num(np.array(body.split(), float))
    _check_count(len(values), str(count), "entries")
    return values


def _vertex_count(digits: str, line: int) -> int:
    """Return the number of vertices that a header claims."""
    if len(digits) > 18 or int(digits) > MAX_VERTICES:
        raise fault(line, f"{quoted(digits)} vertices are more than the limit of {MAX_VERTICES:,}")
    return int(digits)


def _check_count(found: int, promised: str, what: str) -> None:
    if str(found) != (promised.lstrip("0") or "0"):
        raise ReadError(
            f"the header promises {promised[:20]} {what}, but {found} follow: "
            "the file is cut short, or its header is wrong"
        )


def read_dimacs(text: str) -> list[Graph]:
    text = _blank(text, "c#%nx")  # Comments, and the lines that describe vertices.
    if not (header := re.match(r"\s*p[ \t]+\w+[ \t]+(\d+)[ \t]+(\d+).*", text, re.ASCII)):
        raise ReadError("the file does not begin with a line such as 'p edge VERTICES EDGES'")
    line = line_at(text, header.end())
    n, body = _vertex_count(header[1], line), text[header.end() :]
    edges, weights = _pairs(re.sub(r"\n[ \t]*+[ea][ \t]", "\n", body), line, n)
    # Some files list each edge in both directions and count it once, and some do the reverse.
    distinct, promised = len(Graph.adopt(n, edges).simple().edges), float(header[2])
    is_doubled = promised == 2 * distinct == 2 * len(edges) and "\ne" in body
    if not (is_doubled or len(edges) == 2 * distinct == 2 * promised):
        _check_count(len(edges), header[2], "edges")
    dropped = lost("\na" in body, (weights != 1).any())
    return [Graph.adopt(n, edges, range(1, n + 1), dropped=dropped)]


def read_konect(text: str) -> Graph:
    """Read "% KIND WEIGHTS", perhaps "% EDGES LEFT RIGHT", then "FROM TO [WEIGHT [TIME]]"."""
    head, cells = text.lstrip().partition("\n")[0], split_cells(text)
    codes = np.pad(cells.codes[:, :4], [(0, 0), (0, max(0, 4 - cells.codes.shape[1]))])
    cells.refuse(~codes[:, :2].all(axis=1), "is not an edge: it lacks one of its two ends")
    weights, times = np.nan_to_num(cells.values[codes[:, 2:]], nan=1).T
    # The two sides of a bipartite graph are each numbered from 1.
    sides = ("left ", "right ") if "bip" in head else ("",)
    numbers, used = pd.factorize((2 * codes[:, :2] + [0, len(sides) - 1]).ravel())
    names = [sides[end % 2] + cells.texts[end // 2] for end in used.tolist()]
    if size := re.match(r"\s*%.*\n% *\d+ +(\d{1,9}) +(\d{1,9})[ \t]*\n", text, re.ASCII):
        counts = dict(zip(sides, map(int, size.groups()), strict=False))
        _check_claim(sum(counts.values()), len(names), 2)
        counted = [f"{side}{v + 1}" for side, count in counts.items() for v in range(count)]
        names = list(dict.fromkeys(names + counted)) if set(names) <= set(counted) else names
    order = sorted(range(len(names)), key=lambda v: (len(names[v]), names[v]))
    edges = np.argsort(order)[numbers].reshape(-1, 2)
    if (weights == -1).any() and not re.search(r"\b(multi)?(signed|weighted)", head):
        # -1 removes an edge, so each pair's latest row decides.
        pairs = pd.DataFrame(edges if "asym" in head else np.sort(edges))
        latest = pairs.iloc[np.argsort(times, kind="stable")].drop_duplicates(keep="last").index
        edges, weights = edges[latest[weights[latest] != -1]], np.ones(0)
    dropped = lost("asym" in head, (weights != 1).any())
    return Graph.adopt(len(names), edges, [names[v] for v in order], dropped=dropped)


def _check_claim(n: int, named: int, line: int) -> None:
    if n > 1_000_000 + 100 * named:
        raise fault(line, f"{n:,} vertices are claimed, and only {named:,} are named")


def read_matrix_market(text: str) -> list[Graph]:
    banner = text.lstrip().partition("\n")[0].lower()
    if "complex" in banner:
        raise fault(1, "a complex matrix is no adjacency matrix")
    body = _blank(text, "%")
    size = re.match(r"\s*(\d+)[ \t]+(\d+)(?:[ \t]+(\d+))?[ \t]*(?=\n|\Z)", body, re.ASCII)
    start = size.end() if size else 0
    # Some collections comment out the size line, and the first line is then an entry.
    hidden = re.search(r"^%+[ \t]*((\d+)[ \t]+\2[ \t]+(\d+))[ \t]*\n\s*(?!%)", text, re.M | re.A)
    is_plain = size and size[1] == size[2] and (size[3] or "array" in banner)
    if hidden and (not is_plain or hidden[3] == str(len(re.findall(r"\S.*", body)))):
        rows, columns, count, start = hidden[2], hidden[2], hidden[3], 0
    elif size and (size[3] or "array" in banner):
        rows, columns, count = size.groups()
    else:
        raise ReadError("the file has no size line 'ROWS COLUMNS ENTRIES'")
    line = line_at(body, start)
    n = _vertex_count(rows, line)
    if n != _vertex_count(columns, line):
        raise fault(line, f"an adjacency matrix must be square, not {rows} x {columns}")
    if "array" not in banner:
        edges, weights = _pairs(body[start:], line, n)
        _check_count(len(edges), count, "entries")
    elif "symmetric" in banner:
        skew = "skew" in banner
        weights = _numbers(body[start:], line, n * (n + 1) // 2 - skew * n)
        edges = np.column_stack(np.triu_indices(n, skew))
    else:
        weights = _numbers(body[start:], line, n * n)
        edges = np.indices((n, n)).reshape(2, -1).T
    edges, weights = np.ascontiguousarray(edges[weights != 0]), weights[weights != 0]
    dropped = lost("symmetric" not in banner, (weights != 1).any())
    return [Graph.adopt(n, edges, range(1, n + 1), dropped=dropped)]


def read_pajek(text: str) -> list[Graph]:
    before, *pieces = re.split(r"\n[ \t]*+\*(\w*)(.*)", "\n" + _blank(text, "%#"))
    networks: list[list[tuple[str, str, str, int]]] = [[]]
    line, inside = before.count("\n") + 1, True
    for name, rest, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        name = name.lower()
        if name == "network":
            networks.append([])
            inside = True
        elif name in ("partition", "vector", "permutation", "cluster", "hierarchy"):
            inside = False  # A project file's other objects, which have *Vertices of their own.
        elif inside:
            networks[-1].append((name, rest, body, line))
        line += body.count("\n") + 1
    if not any(networks):
        raise ReadError("the file has no *Vertices, so it is not in Pajek's format")
    return [_pajek_network(sections) for sections in networks if sections]


def _pajek_network(sections: list[tuple[str, str, str, int]]) -> Graph:
    name, rest, body, line = sections[0]
    if name != "vertices" or not (size := re.match(r"\s+(\d+)(?:\s+(\d{1,9}))?", rest, re.ASCII)):
        raise fault(line, "expected *Vertices and their number")
    n = _vertex_count(size[1], line)
    names = {}
    for number, text in enumerate(body.split("\n"), line):
        if vertex := re.match(r'\s*(\d{1,15})(?:\s+(?:"([^"]*)"|([^\s"]\S*))|\s*$)', text):
            names[int(vertex[1])] = vertex[2] or vertex[3]
        if text.strip() and not (vertex and 1 <= int(vertex[1]) <= n):
            raise fault(number, f"expected a vertex from 1 to {n}, not {quoted(text)}")
    if len(sections) == 1 and len(names) < n:
        raise ReadError(f"only {len(names)} of {n} vertices and no edges: is the file cut short?")
    if names:
        _check_claim(n, len(names), line)
    parts = [np.empty((0, 2), np.int64)]
    dropped: set[str] = set()
    for name, _, body, line in sections[1:]:
        if name in ("edges", "arcs"):
            body = re.sub(r"\n[ \t]*\d+:", "\n", body)  # The number of the edge's relation.
            edges, weights = _pairs(body, line, n, rest=r"(?:[ \t].*+)?+")
        elif name in ("edgeslist", "arcslist"):
            _pairs(re.sub(r"(?m)^[ \t]*\d+[ \t]*$", "", body), line, n, rest=r"[ \t\d]*+")
            rows = map(str.split, body.split("\n"))
            listed = "".join(f"{row[0]} {end}\n" for row in rows for end in row[1:])
            try:
                edges, weights = _pairs(listed, line, n)
            except ReadError as error:
                raise fault(line, f"in this section, {str(error).partition(': ')[2]}") from None
        elif name == "matrix" and 0 < (left := int(size[2] or 0)) < n:  # Two kinds of vertex.
            matrix = _numbers(body, line, left * (n - left)).reshape(left, -1)
            edges, weights = np.argwhere(matrix) + np.array([0, left]), matrix[matrix != 0]
        elif name == "matrix":
            graph = from_matrix(_numbers(body, line, n * n).reshape(n, n))
            edges, weights, dropped = graph.edges, np.ones(0), dropped | graph.dropped
        else:
            raise fault(line, f"unexpected section {quoted('*' + name)}")
        parts.append(edges)
        dropped |= lost(name.startswith("arcs") and len(edges), (weights != 1).any())
    ids = range(1, n + 1)
    labels = distinct_labels(ids, list(map(names.get, ids))) if any(names.values()) else ids
    return Graph.adopt(n, np.concatenate(parts), labels, dropped=dropped)
