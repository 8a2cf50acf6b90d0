"""``graphprops study``: the paper's experiments on any model, on a web page."""

import os
import traceback
import warnings
from pathlib import Path

import click

from graphprops.cli.one_page import make_page, page_options
from graphprops.cli.shared import require


@click.command()
@click.argument("model")
@click.argument("settings", metavar="[NAME=VALUE]...", nargs=-1)
@click.option(
    "--vertices",
    metavar="N",
    type=click.IntRange(10, 2000),
    help="The size of the graphs.  [default: 100, or what a list among the values gives]",
)
@page_options
def study(
    model: str,
    settings: tuple[str, ...],
    vertices: int | None,
    output: Path | None,
    notebook: Path | None,
    draws: int | None,
    seed: int,
) -> None:
    """Run the paper's experiments on a model, on one web page.

    MODEL is a model of this package, a NetworkX generator, or FILE.py:FUNCTION, where the
    function takes n and seed. Each NAME=VALUE is another of its arguments.

    \b
    graphprops study BarabasiAlbert m=3
    graphprops study random_regular_graph d=4
    graphprops study BlockModel sizes=[1,1] probabilities=[[.3,.1],[.1,.3]]
    """
    require("book", "papermill", "jupytext", "matplotlib", "sklearn")
    from graphprops.book.study import family

    file, _, name = model.rpartition(":")
    model = f"{os.path.abspath(file)}:{name}" if file else model
    try:
        with warnings.catch_warnings(action="ignore"):  # The page will show them.
            of_size, n = family(model, settings)
            of_size(vertices := vertices or n)
    except Exception as error:  # The user's code, or NetworkX, may raise anything.
        place = " ".join([name, *settings])
        for frame in traceback.extract_tb(error.__traceback__):  # The user's innermost line wins.
            if frame.filename == model.rpartition(":")[0]:
                place = f"{file}, line {frame.lineno}: {type(error).__name__}"
        raise click.ClickException(f"{place}: {error}") from None
    options = {"model": model, "settings": list(settings), "n": vertices, "draws": draws}
    make_page("study", name, file, output, notebook, **options, seed=seed)
