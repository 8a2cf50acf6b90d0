"""Adjacency matrices as text, with or without names along the top and the side."""

import numpy as np

from graphprops._kernels.compiling import Ints
from graphprops.formats.cells import Cells
from graphprops.formats.lines import ReadError
from graphprops.graph import Graph
from graphprops.graph.objects import from_matrix, is_usual_matrix
from graphprops.graph.titles import roles

_SQUARE = "An adjacency matrix must be square, with the same names on its rows and columns"


def read_matrix(cells: Cells, insist: bool) -> Graph | None:
    """Read a square table of numbers. Return None for another table, unless told to insist."""
    cells = cells.rows(slice((cells.widths > 1).argmax(), None))  # Below any title.
    if len(cells) > cells.codes.shape[1] + 1 and not insist:
        return None
    cells = cells.trimmed()
    names, body = _split_names(cells)
    n, matrix = len(body), cells.values[body]
    is_labelled = names is not None and n == len(cells) - 1 == cells.codes.shape[1] - 1
    if is_labelled:
        matrix[body == 0] = 0  # An empty cell is no edge.
    if body.shape != (n, n) or (names is not None and len(set(names) - {0}) < n):
        if insist:
            raise ReadError(_SQUARE)
        return None
    if (gaps := np.isnan(matrix)).any():
        is_marked = n > 2 and gaps.any(axis=0).all() and len(set(body[gaps])) < 3  # As by inf or T.
        if insist or is_marked or (is_labelled and n > 2):
            cause = "has an entry that is no number: in a matrix, write 0 for no edge"
            cells.rows(slice(-n, None)).refuse(gaps.any(axis=1), cause)
        return None
    if not (insist or is_labelled) and roles(cells.row(0)):
        return None
    if not (insist or is_labelled) and n < 5:  # So small that it may be a list of edges.
        usual, is_whole = n > 1 and is_usual_matrix(matrix), matrix % 1 == 0
        possible = n == 4 or (n == 3 and is_whole.all() and 0 in matrix.diagonal())
        if not (usual or (names is None and possible)):
            return None
        if cells.numeric(cells.codes).all() and is_whole[:, :2].all() and (n < 4 or not usual):
            cause = "Say which with --from edges or --from matrix"
            raise ReadError(f"this could be an edge list or an adjacency matrix. {cause}")
    return from_matrix(matrix, None if names is None else cells.texts[names].tolist()).simple()


def _split_names(cells: Cells) -> tuple[Ints | None, Ints]:
    """Return the names of the vertices, if there are any, and the entries in their order."""
    codes = cells.codes
    (height, width), top, side = codes.shape, codes[0], codes[:, 0]
    if not top[-1] and set(top[:-1]) == set(side[1:]):
        top = np.roll(top, 1)  # R leaves out the corner.
    has_same_names = set(top[1:]) == set(side[1:]) and len(set(top[1:])) == height - 1
    if height == width > 1 and has_same_names and not cells.numeric(top[0]):
        rank = {code: place for place, code in enumerate(top[1:])}
        return side[1:], codes[1:, 1:][:, [rank[code] for code in side[1:]]]
    counts = (np.diff(cells.values[top]) == 1).all()
    if height == width + 1 and (counts or not cells.numeric(top).any()):
        return top, codes[1:]
    if width == height + 1 and (height > 3 or not cells.numeric(side).any()):
        return side, codes[:, 1:]
    return None, codes


def refuse_near_matrix(cells: Cells, columns: list[int]) -> None:
    """Refuse wide rows of numbers with zeros among them, or ends that are all 0 or 1."""
    values = cells.values[cells.codes[:, columns]]
    is_wide = cells.codes.shape[1] > max(3, len(cells) / 2) and not np.isnan(values[:, 1:]).any()
    has_zeros = (values[:, 1:] == 0).any(axis=1).mean() > 0.5
    if (is_wide and has_zeros) or (len(cells) > 2 and np.isin(values[:, :2], (0, 1)).all()):
        advice = "look for totals, capitals or a file cut short. For a list of edges, use --columns"
        raise ReadError(f"{_SQUARE}: {advice}")
