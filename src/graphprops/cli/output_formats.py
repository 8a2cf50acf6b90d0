"""Printing the rows of a table as they arrive: for reading, as CSV, or as JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from graphprops.properties.registry import ALWAYS, PROPERTIES

#: A readable table has a column for each graph up to this many, and beyond it a row for each.
FEW = 4


def _texts(column: pd.Series, spell: Callable[[Any], str], missing: str) -> list[str]:
    """Spell each different value once: among small graphs, most values repeat."""
    codes, values = pd.factorize(column)
    return np.array([*map(spell, values.tolist()), missing], object)[codes].tolist()


def _exact(value: Any) -> str:
    """Spell a value as JSON does, but a whole number without its point."""
    return json.dumps(value) if isinstance(value, bool | str) else repr(value).removesuffix(".0")


def _csv_cell(value: Any) -> str:
    if not isinstance(value, str):
        return _exact(value)
    # A spreadsheet would run a name such as "=1+2". With "./" it is text, and the same path.
    text = f"./{value}" if value.lstrip()[:1] in "=+-@" else value
    return '"' + text.replace('"', '""') + '"' if set(text) & set(',;"\t\r\n') else text


def as_csv(tables: Iterable[pd.DataFrame]) -> Iterator[str]:
    for index, table in enumerate(tables):
        if index == 0:
            yield ",".join(table.columns) + "\n"
        columns = [_texts(column, _csv_cell, "") for _, column in table.items()]
        yield "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"


def as_json(tables: Iterable[pd.DataFrame]) -> Iterator[str]:
    def members(name: str, column: pd.Series) -> list[str]:
        return _texts(column, lambda value: f'"{name}": {_exact(value)}', f'"{name}": null')

    yield "["
    for index, table in enumerate(tables):
        rows = zip(*(members(name, column) for name, column in table.items()), strict=True)
        yield (",\n{" if index else "\n{") + "},\n{".join(map(", ".join, rows)) + "}"
    yield "\n]\n"


def _brief(value: Any) -> str:
    if isinstance(value, str):
        return value if value.isprintable() else repr(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.0f}" if 1e6 <= value < 1e12 else f"{round(value, 12):z.6g}"


def _readable(table: pd.DataFrame) -> dict[str, list[str]]:
    """Spell each column briefly, with the bounds of a hard property in the place of its value."""
    columns = {}
    for name in table.columns:
        if name in ("file", "graph", *ALWAYS, *PROPERTIES):
            columns[name] = texts = _texts(table[name], _brief, "-")
            if f"{name}_lower" in table:
                bounds = table[[f"{name}_lower", f"{name}_upper"]].to_numpy()
                for row in np.flatnonzero(bounds[:, 0] < bounds[:, 1]):
                    texts[row] = "..".join(map(_brief, bounds[row].tolist()))
    return columns


def _aligned(rows: Iterable[Sequence[str]], widths: Sequence[int]) -> str:
    layout = "  ".join([f"%-{widths[0]}s", *(f"%{width}s" for width in widths[1:])]) + "\n"
    return "".join(layout % tuple(row) for row in rows)


def as_table(tables: Iterable[pd.DataFrame]) -> Iterator[str]:
    opening, rest = [], iter(tables)
    for table in rest:
        opening.append(table)
        if sum(map(len, opening)) > 100:
            break
    if not opening:
        return
    columns = _readable(pd.concat(opening))
    if len(columns["file"]) <= FEW:
        if set(columns["graph"]) == {"1"}:
            del columns["graph"]
        rows = [[name, *texts] for name, texts in columns.items()]
        yield _aligned(rows, [max(map(len, cells)) for cells in zip(*rows, strict=True)])
        return
    widths = [max(8, len(name), *map(len, texts)) for name, texts in columns.items()]
    yield _aligned([list(columns)], widths)
    for part in chain([columns], map(_readable, rest)):
        yield _aligned(zip(*part.values(), strict=True), widths)


PRINTERS = {"table": as_table, "csv": as_csv, "json": as_json}
