"""Edge lists. Nothing marks their header or their columns, so what is unclear is refused."""

import re
import unicodedata

import numpy as np
import pandas as pd

from graphprops.formats.cells import Cells, split_cells
from graphprops.formats.ends import find_rival
from graphprops.formats.lines import SAY_LISTS, ReadError, fault, quoted
from graphprops.formats.matrix import read_matrix, refuse_near_matrix
from graphprops.formats.options import Options
from graphprops.graph import Graph
from graphprops.graph.titles import doubtful_zeros, is_detail, named_ends, roles, weight_column

#: How far down a header may be, and how many columns are searched for the ends of the edges.
_TOP_ROWS, _LEFT_COLUMNS = 10, 20
#: A whole number as a spreadsheet may write it.
_WHOLE_NUMBER = re.compile(r"^(\d+[.,]0+|\d[.,]\d+[eE]\+\d+)$", re.ASCII | re.MULTILINE)
_SAY_TITLE = ". Put a # before a title, and give an adjacency list the suffix .adjlist"
_SAY_MTX = "Say which with --from mtx or --from edges"
_SAY_COUNTS = (
    "For counts, put 'p edge' before it, or a # if there are no isolated vertices. "
    "For an edge, use --no-header"
)


def read_table(text: str, options: Options) -> Graph:
    format, header, columns = options
    dropped = {"directions"} if re.match(r"(#.*\n)*# Directed", text) else set()
    if "{" in text:  # NetworkX ends a line with the edge's attributes.
        dropped |= {"weights"} if re.search(r"'weight': (?!1(\.0)?[,}])", text) else set()
        text = re.sub(r"(?m)[ \t,;]\{('.*)?\}[ \t]*$", "", text)
    cells = split_cells(text)
    if header is None and not columns:
        _refuse_counts(cells, format)
    if format in (None, "matrix") and not columns and (graph := read_matrix(cells, bool(format))):
        return graph
    titles, cells = _split_header(cells, options)
    ends = [cells.place(x, titles) for x in columns] if columns else _ends(cells, titles, format)
    pairs = cells.codes[:, ends]
    hint = "" if any(titles) else f". {SAY_LISTS}" if pairs[0].all() else _SAY_TITLE
    cells.refuse(~pairs.all(axis=1), f"is not an edge: it lacks one of its two ends{hint}")
    numbers, used = pd.factorize(pairs.ravel())
    edges, names = numbers.astype(np.int64).reshape(-1, 2), cells.texts[used]
    if "".join(names).isdecimal():
        order = np.argsort(cells.values[used], kind="stable")
        edges, names = np.argsort(order)[edges], names[order]
    elif format is None:
        _check_names(names)
    if (place := weight_column(titles, ends)) is not None:
        weights = cells.values[cells.codes[:, place]]
        dropped |= {"weights"} if (weights[~np.isnan(weights)] != 1).any() else set()
        if format is None:
            cause = "has the weight 0. If that means no edge, use --from ties; if not, --from edges"
            cells.refuse(doubtful_zeros(titles[place], weights, edges), cause)
        edges = edges[weights != 0] if format == "ties" else edges
    return Graph.adopt(len(names), edges, names.tolist(), dropped=dropped)


def _refuse_counts(cells: Cells, format: str | None) -> None:
    """Refuse a first row that could be the numbers of vertices and of edges."""
    n, *rest = cells.values[cells.codes[0, cells.codes[0] != 0]]
    m = len(cells) - 1
    is_size_line = rest == [n, m] and not format  # Matrix Market's, without its banner.
    if m > 1 and (rest == [m] or is_size_line) and n >= cells.values[cells.codes[1:, :2]].max():
        cause = f"{cells.shown(0)} is an edge, or counts {n:.0f} vertices and {m} edges"
        raise fault(cells.lines[0], f"{cause}. {_SAY_MTX if is_size_line else _SAY_COUNTS}")


def _split_header(cells: Cells, options: Options) -> tuple[list[str], Cells]:
    """Return the title of each column, which is empty without a header, and the rows of edges."""
    wanted = {x.casefold() for x in options.columns or () if isinstance(x, str)}
    header = options.header
    for row in range(min(len(cells), _TOP_ROWS) if header is not False else 0):
        titles, below = cells.row(row), cells.rows(slice(row, None))
        if wanted and wanted <= set(map(str.casefold, titles)):
            cells, header = below.trimmed(), True
            break
        if not wanted and named_ends(titles) and not cells.recurs(row).any():
            # Unless it names roles, it may be an edge such as "v1 v2".
            is_titled = row and cells.widths[:row].max() == 1 and _is_header(below, False)
            if roles(titles) or is_titled:
                cells = below.trimmed()
                break
    width = cells.codes.shape[1]
    has_caption = len(cells.caption) == width and bool(wanted or named_ends(cells.caption))
    if not (_is_header(cells, has_caption) if header is None else header):
        return list(cells.caption) if has_caption else [""] * width, cells
    titles = cells.row(0)
    cells = cells.rows((cells.codes != cells.codes[0]).any(axis=1))  # Joined files repeat it.
    if not len(cells):
        raise ReadError("the file has a header, and no edges")
    is_short = len(titles) > 2 and not titles[-1] and cells.meet(1, 2)
    if is_short and cells.counts_rows(0):
        titles = ["", *titles[:-1]]  # R and pandas give row numbers no title.
    beyond = cells.codes[:, max(i for i, title in enumerate(titles) if title) + 1 :].any(axis=1)
    cells.refuse(beyond, "has more fields than the header: add a title, or quote a name")
    return titles, cells


def _is_header(cells: Cells, has_caption: bool) -> bool:
    """Tell a header from an edge by the first sign that applies, or refuse."""
    titles, first, rest = cells.row(0), cells.codes[0], cells.codes[1:]
    cause = "could be a header or an edge. Say which with --header or --no-header"
    doubt = fault(cells.lines[0], f"{cells.shown(0)} {cause}")
    if (pair := roles(titles)) and not cells.recurs(0)[list(pair)].all():
        return True  # In a flow network, "source" and "target" are vertices with other edges.
    if np.count_nonzero(first) < 2 or not len(rest):
        return False
    numbers_below = (cells.numeric(rest) | (rest == 0)).all(axis=0) & rest.any(axis=0)
    over_numbers = numbers_below & ~cells.numeric(first) & (first != 0)
    if over_numbers[:2].all() or any(map(is_detail, cells.texts[first[over_numbers]])):
        return True
    if not first[0] or (titles[:2] == ["0", "1"] and not numbers_below[:2].any()):
        return True  # How pandas heads an index, and columns with no names.
    if has_caption or cells.numeric(first).any():
        return False
    ends = list(named_ends(titles) or (0, 1))
    if np.isin(first[ends], rest[:, ends]).any():  # It touches another edge.
        if pair or over_numbers[2:].any():
            raise doubt
        return False
    if over_numbers.any():
        return True
    is_alike = _shapes(cells.texts[first[ends]]) <= _shapes(cells.texts[np.unique(rest[:, ends])])
    if is_alike and titles[:2] not in (["u", "v"], ["i", "j"]):
        return False
    if named_ends(titles) and not is_alike:
        return True
    raise doubt


def _shapes(names: list[str]) -> set[str]:
    """Return what is left of names without their numbers. All single letters are alike."""
    return {re.sub(r"\d+", "0", name) if len(name) > 1 else "" for name in names}


def _ends(cells: Cells, titles: list[str], format: str | None) -> list[int]:
    """Return the columns that the header names, or the first two if they have no rival."""
    # Under a header, a column with no title is an index.
    able = [i for i, x in enumerate(titles) if not is_detail(x) and bool(x) == any(titles)]
    named = list(named_ends(titles) or ())
    # After two columns that share names, a pair such as score1 and score2 describes the edge.
    if named and (named == able[:2] or roles(titles) or not cells.meet(*able[:2])):
        return named
    if len(able) < 2:
        found = quoted(", ".join(titles)) if any(titles) else cells.shown(0)
        advice = "put a comma or a space between two names, or use --columns"
        raise ReadError(f"cannot tell which columns of {found} are two ends: {advice}")
    if format or len(able) == 2:
        return able[:2]
    refuse_near_matrix(cells, able)
    rival = named or find_rival(cells, able[:_LEFT_COLUMNS])
    pairs = (rival, able[:2], able[1:3], able[:3:2]) if rival else (able[:2],)
    choices = " or ".join(dict.fromkeys("--columns {},{}".format(*cells.places[x]) for x in pairs))
    advice = f"For an edge a row, choose {choices}, and quote names that hold {cells.separator!r}"
    if not any(titles):
        _refuse_lists(cells, advice)
    if rival or len(able) > _LEFT_COLUMNS:
        rows = " / ".join(map(cells.shown, range(min(len(cells), 3))))
        raise ReadError(f"cannot tell which columns hold the ends of the edges in {rows}. {advice}")
    return able[:2]


def _refuse_lists(cells: Cells, advice: str) -> None:
    """Refuse rows that may hold several edges. Those of an edge list differ by a weight at most."""
    codes, widths, meet = cells.codes, cells.widths, cells.meet(0, 1)
    has_words = (~cells.numeric(codes[:, 2]) & (widths > 2)).any()
    # An adjacency list starts one row with each vertex, and has vertices in its third column.
    is_list = len(pd.unique(codes[:, 0])) == len(codes) and np.isin(codes[:, 2], codes[:, :2]).any()
    if is_list and meet:
        advice = f"{SAY_LISTS}. {advice}"
        cells.refuse(has_words & (widths > 2), f"has more than two names. {advice}")
    if has_words or is_list or widths.max() > 3:
        sif = "" if meet else "If a relation comes before the targets, use --from sif. "
        cause = f"has another number of fields than the first row. {sif}{advice}"
        cells.refuse(widths != widths[0], cause)


def _check_names(names: list[str]) -> None:
    """Refuse the names that come of a layout other than a table's, or of a slip in typing."""
    text = "\n".join(names)  # One search of all the names is far quicker than one of each.
    if text.count("\n") >= len(names):
        name = next(name for name in names if "\n" in name)
        raise ReadError(f"the name {quoted(name)} spans lines: is a quotation mark astray?")
    if opened := re.search(r"(?m)^[(\[{][^)\]}\n]*$", text):
        raise ReadError(f"{quoted(opened[0])} is no name: write each edge as two names, like 'a,b'")
    text = unicodedata.normalize("NFKC", text)
    text = _WHOLE_NUMBER.sub(lambda x: f"{float(x[0].replace(',', '.')):.15g}", text)
    plain = [x.casefold().removesuffix(".") if len(x) > 1 else x for x in text.split("\n")]
    if len(set(plain)) < len(plain):
        at = pd.Index(plain).duplicated().argmax()
        raise ReadError(
            f"{quoted(names[plain.index(plain[at])])} and {quoted(names[at])} could be one vertex "
            "or two. Write them alike, or keep both with --from edges"
        )
