"""``graphprops report``: one graph against random models, on a web page."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from graphprops.cli.one_page import make_page, page_options
from graphprops.cli.shared import Faults, reading_options, require


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@page_options
@click.option(
    "--graph",
    metavar="K",
    type=click.IntRange(min=1),
    default=1,
    help="Which graph of a file with several.  [default: 1]",
)
@reading_options
def report(
    file: str,
    output: Path | None,
    notebook: Path | None,
    graph: int,
    draws: int | None,
    seed: int,
    reading: dict[str, Any],
) -> None:
    """Set a graph against random models, on one web page.

    The page has a drawing, the degrees, the fifteen properties, and where each falls among
    random graphs of the same degrees, of the same expected degrees, and of the same density.
    """
    require("book", "papermill", "jupytext", "matplotlib")
    if not os.path.isfile(file):
        raise click.UsageError("A report reads its FILE twice, so save the pipe's content first.")
    from graphprops.book.one_page import load

    with (faults := Faults()).within(file):
        load(file, reading, graph)  # To fail early.
    if faults.status:
        sys.exit(faults.status)
    options = {"path": os.path.abspath(file), "reading": reading, "number": graph, "draws": draws}
    make_page("report", Path(file).name, file, output, notebook, **options, seed=seed)
