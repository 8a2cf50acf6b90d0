"""``graphprops compare``: where the graphs in some files fall among random graphs."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import click

import graphprops as gp
from graphprops.cli.shared import (
    Faults,
    draws_option,
    file_name,
    layout_option,
    reading_options,
    seed_option,
)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--models", metavar="A,B", help="[default: FixedDegrees,ChungLu,ErdosRenyi]")
@click.option("--properties", metavar="A,B", help="[default: all 15, and fewer for large graphs]")
@layout_option
@draws_option
@seed_option
@reading_options
def compare(
    files: tuple[str, ...], layout: str, draws: int | None, seed: int, reading: Any, **lists: Any
) -> None:
    """Print where the graphs in some files fall among random graphs.

    FixedDegrees is connected graphs with the very same degrees. A verdict of "higher" or "lower"
    allows for the number of properties: it needs a p_adjusted of at most 0.05.
    """
    from graphprops.cli.output_formats import PRINTERS
    from graphprops.formats.files import read_parts
    from graphprops.models.checks import choice
    from graphprops.properties.registry import select

    chosen = {key: x.replace(",", " ").split() for key, x in lists.items() if x is not None}
    try:
        select(chosen.get("properties"))
        for model in chosen.get("models", ()):
            choice("a model", model, gp.comparing.NULLS)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    dropped: set[str] = set()
    faults = Faults()

    def rows(graph: gp.Graph, place: str) -> Any:
        dropped.update(graph.dropped)
        result = gp.compare(gp.Graph(graph.vertex_count, graph.edges), draws, seed=seed, **chosen)
        if (n := result.component.vertex_count) < graph.vertex_count:
            click.echo(f"Note: {place}: compared its largest component ({n:,} vertices).", err=True)
        if "properties" not in chosen and len(result.names) < len(gp.FIFTEEN):
            click.echo(f"Note: {place}: costly properties left out; see --properties.", err=True)
        return result.table.replace({"note": {"": None}})

    def tables(file: str) -> Iterator[Any]:
        shown = click.format_filename(file_name(file))
        with faults.within(file_name(file)):
            for number, graph in enumerate(chain.from_iterable(read_parts(file, **reading)), 1):
                with faults.within(place := f"{shown}, graph {number}"):
                    table = rows(graph.simple(), place)
                    yield table.assign(file=shown, graph=number)[["file", "graph", *table]]

    printer = _as_table if layout == "table" else PRINTERS[layout]
    for text in printer(chain.from_iterable(map(tables, files))):
        click.echo(text, nl=False)
    if dropped:
        click.echo(f"Note: {gp.graph.dropped_sentence(dropped)}.", err=True)
    sys.exit(faults.status)


def _as_table(tables: Iterable[Any]) -> Iterator[str]:
    for table in tables:
        for (file, number, model), rows in table.groupby(["file", "graph", "model"], sort=False):
            shown = rows.iloc[:, 3:].fillna({"note": ""}).set_index("property").rename_axis(None)
            text = shown.to_string(
                na_rep="-",
                float_format=lambda x: f"{round(x, 12):z.4g}" if abs(x) < 1000 else f"{x:.0f}",
            )
            yield f"{file}, graph {number}, against {model}\n{text}\n\n"
