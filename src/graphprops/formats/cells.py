"""Splitting a table's text into cells, whatever separates them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from graphprops._kernels.compiling import Floats, Ints
from graphprops.formats.lines import SAY_LISTS, ReadError, fault, line_at, quoted

MAX_COLUMNS = 100_000
#: A line that spaces separate, though it may hold commas: in a weight, or NetworkX's attributes.
_SPACED = re.compile(r"\d+[ \t]+\d+([ \t].*)?|[^\s,;]+ +[^\s,;]+ +(\{.*|-?\d+,\d+)")
#: How R writes a round number, such as 100000.
_R_NUMBER = re.compile(r"[1-9](\.\d*[1-9])?e\+(0[5-9]|1[0-4])")
#: Lines of two whole numbers, each written in the one plain way: most large files.
_PLAIN = re.compile(
    r"((?:[#%].*+\n|\n)*+)(?:(?:0|[1-9]\d{0,17}+)[ \t,](?:0|[1-9]\d{0,17}+)(?:\n|\Z)){1000,}+\n*+",
    re.A,
)
_END_COMMENT = re.compile(r' [#%] (?:[^"\n]++|"[^"\n]*+")*+$', re.MULTILINE)
_UNCLOSED = "a quotation mark is never closed"


@dataclass(frozen=True)
class Cells:
    """A table whose cell (row, column) holds ``texts[codes[row, column]]``. Code 0 is empty."""

    codes: Ints
    #: The line of each row, and the place of each column in the file, both from 1.
    lines: Ints
    places: Ints
    texts: Any
    #: Each text as a number, or NaN.
    values: Floats
    separator: str
    #: The fields of the last comment above the table, which may be its header.
    caption: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def widths(self) -> Ints:
        """The number of cells in each row that are not empty."""
        return np.count_nonzero(self.codes, axis=1)

    def rows(self, which: Any) -> "Cells":
        return replace(self, codes=self.codes[which], lines=self.lines[which])

    def trimmed(self) -> "Cells":
        """Drop the rows and columns that are empty."""
        cells, filled = self.rows(self.codes.any(axis=1)), self.codes.any(axis=0)
        return replace(cells, codes=cells.codes[:, filled], places=self.places[filled])

    def row(self, index: int) -> list[str]:
        return self.texts[self.codes[index]].tolist()

    def numeric(self, codes: Any) -> Any:
        return ~np.isnan(self.values)[codes]

    def recurs(self, index: int) -> Any:
        """Tell for each cell of a row whether its text is also in a row that differs."""
        row = self.codes[index]
        elsewhere = self.codes[(self.codes != row).any(axis=1)]
        return np.isin(row, elsewhere) & (row != 0)

    def meet(self, one: int, other: int) -> bool:
        """Tell whether two columns have a name in common."""
        return bool(np.isin(self.codes[:, one], self.codes[:, other]).any())

    def counts_rows(self, column: int) -> bool:
        return len(self) > 1 and bool((np.diff(self.values[self.codes[:, column]]) == 1).all())

    def place(self, column: int | str, titles: list[str]) -> int:
        """Find a column by its number in the file, or by its title, in any case if need be."""
        keys = [*self.places.tolist(), *titles, *map(str.casefold, titles)]
        key = column.casefold() if isinstance(column, str) and column not in titles else column
        if key not in keys:
            row = quoted(", ".join(titles)) if any(titles) else self.shown(0)
            raise ReadError(f"there is no column {column!r} in {row}")
        return keys.index(key) % len(titles)

    def shown(self, index: int) -> str:
        return quoted(self.separator.join(self.row(index)).rstrip(self.separator))

    def refuse(self, bad: Any, cause: str) -> None:
        """Raise an error for the first bad row, if there is one."""
        if bad.any():
            raise fault(self.lines[bad.argmax()], f"{self.shown(bad.argmax())} {cause}")


def find_separator(text: str) -> str:
    """Return the first separator that most of the first lines hold outside quotes, or a space."""
    pieces = re.finditer(r'\s*+(?:[#%].*|((?:"[^"]*+"|.)++)|\Z)', text)
    lines = [
        re.sub(r'"[^"]*"', "x", x).strip()
        for x in islice(filter(None, (x[1] for x in pieces)), 100)
    ]
    lines = [line for line in lines if re.search(r"[\s;,|]", line)]
    marked = [line for line in lines if not _SPACED.fullmatch(line)]
    return next((x for x in "\t;,|" if 2 * sum(x in y for y in marked) >= len(lines) > 0), " ")


def records(text: str, separator: str) -> Iterator[tuple[int, list[str] | str]]:
    """Yield each row's last line, and its fields or, if it is a comment, its text.

    The CSV library asks for each line, so one that it wants inside quotes is never a comment.
    """
    held: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.StringIO(text.replace("\t", " ") if separator == " " else text):
            held.append(line)
            yield "" if len(held) == 1 and line.lstrip().startswith(("#", "%")) else line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, row or held[0].strip() or []
            held.clear()
    except csv.Error:
        raise fault(
            reader.line_num - len(held) + 1, f"a field is too long, or {_UNCLOSED}"
        ) from None


def split_cells(text: str) -> Cells:
    """Return the cells of a table, without its comments and its empty rows and columns."""
    separator = find_separator(text := re.sub(r'\A"?sep=.*', "", text))  # Excel's hint.
    if plain := _PLAIN.fullmatch(text):
        cells, comments = _parse_plain(plain, separator), _without_comments(plain[1], separator)[1]
    else:
        if separator == " ":
            text = _END_COMMENT.sub("", text.replace("\xa0", " "))
        bare, comments = _without_comments(text, separator)
        cells = _parse(bare, separator)
    caption: list[str] = []
    widths = set(np.flatnonzero(np.bincount(cells.widths)).tolist()) - {1}
    for line, comment in comments.items():
        fields = [x.strip('" ') for x in comment[1:].split(None if separator == " " else separator)]
        caption = fields if line < cells.lines[0] else caption
        # A name such as a hashtag follows the mark at once. Among numbers, "#9 8" is a comment.
        is_name = re.match(r".[^\W\d]" if cells.numeric(cells.codes[-1, 0]) else r".\w", comment)
        is_inside = line > cells.lines[0] or comment[0] in comment[1:]
        if is_name and is_inside and widths & {len(fields), _width_as_row(comment, separator)}:
            raise fault(
                line,
                f"{quoted(comment)} could be an edge or a comment. Put double quotes round a "
                f"name, or a space after the {comment[0]} of a comment",
            )
    return replace(cells, caption=tuple(caption))


def _width_as_row(comment: str, separator: str) -> int:
    return sum(map(bool, next(records(comment[1:], separator))[1]))


def _parse_plain(plain: re.Match[str], separator: str) -> Cells:
    table = np.loadtxt(io.StringIO(plain.string[plain.end(1) :].replace(",", " ")), np.int64)
    codes, ids = pd.factorize(table.ravel())
    texts, values = np.array(["", *map(str, ids.tolist())], object), np.append(np.nan, ids)
    lines = np.arange(len(table)) + line_at(plain.string, plain.end(1))
    codes = np.add(codes.reshape(-1, 2), 1, order="F")  # Column by column, as `_parse` has it.
    return Cells(codes, lines, np.array([1, 2]), texts, values, separator)


def _without_comments(text: str, separator: str) -> tuple[str, dict[int, str]]:
    """Return the text with each comment's line left empty, and the comments by their lines."""
    end = max((x.end() for x in re.finditer(r"\n[ \t]*+[#%].*", "\n" + text)), default=1) - 1
    comments = {line: x for line, x in records(text[:end], separator) if isinstance(x, str)}
    lines = enumerate(text[:end].split("\n"), 1)
    return "\n".join("" if line in comments else x for line, x in lines) + text[end:], comments


def _parse(text: str, separator: str, sample: int | None = 100) -> Cells:
    """Parse with room for the widest of the first `sample` lines or, if need be, of all."""
    if not text.strip():
        raise ReadError("the file holds only comments")
    opening = (line[0] for line in islice(re.finditer(r".+", text), sample))
    width = max(len(x.split(None if separator == " " else separator)) for x in opening)
    width = max(width, 3)  # A later row may be the first with a weight.
    if width > MAX_COLUMNS or width * text.count("\n") > 10 * len(text) + 1_000_000:
        raise ReadError(f"a line has {width:,} fields, too many for a table. {SAY_LISTS}")
    try:
        table = pd.read_csv(
            io.BytesIO(b"\n" + text.encode()),  # Row 0 is now before line 1.
            sep=r"\s+" if separator == " " else separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if sample and "saw" in str(error):
            return _parse(text, separator, None)
        raise ReadError(_UNCLOSED) from None
    codes, texts = encode(table.to_numpy().ravel("F"))
    codes = codes.reshape(table.shape, order="F")
    values = pd.to_numeric([x.replace(",", ".") for x in texts], errors="coerce").astype(float)
    values[np.isinf(values)] = np.nan
    if not codes.any():
        raise ReadError("the file holds only empty cells")
    lines = np.arange(len(table))
    if '"' in text and "\n" in "".join(texts):  # Some cells span lines.
        if text.count('"') % 2:
            raise ReadError(_UNCLOSED)
        lines[1:] += np.array([x.count("\n") for x in texts])[codes].sum(axis=1).cumsum()[:-1]
    return Cells(codes, lines, np.arange(width) + 1, texts, values, separator).trimmed()


def encode(fields: Any) -> tuple[Ints, Any]:
    """Return a code for each field, with 0 for an empty one, and the tidied text of each code."""
    codes, raw = pd.factorize(np.concatenate((np.array([""], object), fields)))
    tidied = np.array(list(map(_tidy, raw)), object)
    if (tidied == raw).all():
        return codes[1:], raw
    merged, texts = pd.factorize(tidied)
    return merged[codes[1:]], texts


def _tidy(cell: str) -> str:
    """Remove the differences that nobody can see, or that nobody meant."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\u200b", "")
    return f"{float(cell):.15g}" if "e+" in cell and _R_NUMBER.fullmatch(cell) else cell.strip()
