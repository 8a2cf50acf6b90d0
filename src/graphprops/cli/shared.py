"""What several commands share: their options, and the wording of their errors."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import click

from graphprops.formats.options import FORMATS, check_options

layout_option = click.option(
    "--format",
    "layout",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
    help="The layout of the output.",
)
seed_option = click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    help="The seed of every draw.",
)
draws_option = click.option(
    "--draws",
    metavar="N",
    type=click.IntRange(20, 100_000),
    help="Graphs to draw from each model.  [default: 200, and fewer for large graphs]",
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that say how to read a file.

    They reach it as one argument, ``reading``, to be passed on as ``read(file, **reading)``.
    """

    @click.option(
        "--from",
        "source",
        type=click.Choice(FORMATS),
        metavar="FORMAT",
        help=f"The input's format, where its content leaves doubt: {', '.join(FORMATS)}.",
    )
    @click.option(
        "--columns",
        metavar="A,B",
        help="The two columns that hold the ends of each edge, by name or by number from 1.",
    )
    @click.option(
        "--header/--no-header",
        default=None,
        help="Whether an edge list's first row names its columns, where its content leaves doubt.",
    )
    @wraps(command)
    def bundled(source: str | None, columns: str | None, header: bool | None, **rest: Any) -> None:
        reading: dict[str, Any] = {"format": source, "header": header, "columns": None}
        if columns is not None:
            names = map(str.strip, columns.split(","))
            reading["columns"] = [int(name) if name.isdecimal() else name for name in names]
        try:
            check_options(**reading)
        except ValueError as error:
            raise click.UsageError(str(error)) from None
        command(reading=reading, **rest)

    return bundled


class Faults:
    """The faults met in a command's files. Each is said at once, and the work goes on."""

    def __init__(self, echo: Callable[..., None] = click.echo) -> None:
        self.echo, self.status = echo, 0

    @contextmanager
    def within(self, place: str) -> Iterator[None]:
        """Catch a fault in the work on a file or a graph, which is named if it is the cause."""
        try:
            yield
        except (OSError, ValueError, MemoryError) as error:
            # What we refuse of a file, or of a graph in it, is a ValueError.
            cause = "there is not enough memory" if isinstance(error, MemoryError) else str(error)
            cause = f"{click.format_filename(place)}: {cause.removeprefix(f'{place}: ')}"
            message = _system_error(error) if isinstance(error, OSError) else cause
            self.echo(f"Error: {message}", err=True)
            self.status = 1


def file_name(file: str) -> str:
    return "stdin" if file == "-" else file


def _system_error(error: OSError) -> str:
    path = error.filename2 or error.filename
    place = f"{click.format_filename(path)}: " if isinstance(path, str | os.PathLike) else ""
    return f"{place}{error.strerror or error}"


class Commands(click.Group):
    """Commands that end with a message, and no traceback, when the system fails them.

    Click itself ends them quietly when the reader of their output closes the pipe.
    """

    def main(self, *arguments: Any, **options: Any) -> Any:
        if sys.stdout is None:
            sys.exit("Error: standard output is closed")
        try:
            return super().main(*arguments, **options)
        except OSError as error:
            message = _system_error(error)
        try:
            sys.stdout.flush()
        except OSError:
            sys.stdout = None  # Or Python would try again as it exits, and print the failure.
        click.echo(f"Error: {message}", err=True)
        sys.exit(1)


def require(extra: str, *modules: str) -> None:
    """Stop with advice unless an extra's modules are installed."""
    from importlib.util import find_spec

    if missing := [module for module in modules if find_spec(module) is None]:
        raise click.ClickException(
            f"{missing[0]} is not installed. Install graphprops again with its '{extra}' extra; "
            f"in a clone, that is: pip install '.[{extra}]'"
        )
