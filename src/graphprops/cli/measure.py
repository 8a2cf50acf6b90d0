"""``graphprops measure``: the properties of the graphs in some files."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import graphprops as gp
from graphprops.cli.shared import Faults, file_name, layout_option, reading_options

if TYPE_CHECKING:
    from pandas import DataFrame

    from graphprops._engine.measuring import Measurement
    from graphprops.cli.witnesses import WitnessFolder

#: The seconds for which finished rows are gathered, as each table that is printed has its cost.
_GATHERING = 0.5


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1)
@click.option("--properties", metavar="A,B", help="The properties to measure.  [default: all 15]")
@click.option("--largest-component", is_flag=True, help="Measure only the largest component.")
@click.option("--normalize", is_flag=True, help="Scale each property to about [0, 1].")
@layout_option
@click.option(
    "--witnesses",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write each graph and its witnesses there, in PACE's formats.",
)
@click.option(
    "--budget",
    metavar="STEPS",
    type=click.FloatRange(min=0),
    help="The work for each hard property, in steps of about a microsecond; 'inf' is unlimited.",
)
@click.option(
    "--seconds",
    metavar="TIME",
    type=click.FloatRange(min=0),
    help="The time for each hard property of each graph, in place of the default budget.",
)
@click.option(
    "--jobs", metavar="N", type=click.IntRange(min=1), help="Threads.  [default: all cores]"
)
@reading_options
def measure(
    files: tuple[str, ...],
    properties: str | None,
    largest_component: bool,
    normalize: bool,
    layout: str,
    witnesses: Path | None,
    budget: float | None,
    seconds: float | None,
    jobs: int | None,
    reading: dict[str, Any],
) -> None:
    """Print the properties of the graphs in some files.

    A FILE is an edge list, an adjacency matrix, or in another format that --from lists, and may
    be gzipped. "-" or a pipe is standard input. In the table, "-" is undefined, and "12..15" are
    the bounds on an unproved value. Ctrl-C ends a search, and keeps what it has found.
    """
    if not files and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("Name a FILE, or pipe graphs in.")
    from graphprops._engine.columns import layout_of
    from graphprops._engine.measuring import Measurement
    from graphprops._engine.progress import is_shown, progress_line
    from graphprops._engine.tasks import Limits
    from graphprops._engine.workers import worker_count
    from graphprops.cli.output_formats import PRINTERS
    from graphprops.cli.witnesses import WitnessFolder

    files = files or ("-",)
    try:
        names = gp.FIFTEEN if properties is None else properties.replace(",", " ").split()
        chosen = layout_of(tuple(names))
        limits = Limits.of("auto" if budget is None else budget, seconds)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    if witnesses and not chosen.hard:
        raise click.UsageError(f"--witnesses needs one of the properties {', '.join(gp.HARD)}")
    work = Measurement(chosen, limits, worker_count(jobs))
    folder = WitnessFolder(witnesses, files) if witnesses else None
    with progress_line(is_shown(None), None, work.news) as bar, _ctrl_c_cuts_short(work):
        run = _Run(work, normalize, reading, largest_component, folder, bar)
        faults = Faults(run.echo)
        for text in PRINTERS[layout](run.tables(files, faults)):
            run.echo(text, nl=False)
    for note in run.notes():
        click.echo(f"Note: {note}", err=True)
    sys.exit(128 + signal.SIGINT if run.interrupted else faults.status)


@contextmanager
def _ctrl_c_cuts_short(work: Measurement) -> Iterator[None]:
    """Let Ctrl-C end the searches in good order. With none under way, it interrupts as usual."""

    def handle(*_: object) -> None:
        if not work.cut_short():
            raise KeyboardInterrupt

    is_ours = threading.current_thread() is threading.main_thread()
    if not is_ours or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@dataclass
class _Run:
    """The options of one run, and what it has met that the user should hear of, once."""

    work: Measurement
    normalize: bool
    #: The options of `gp.read`.
    reading: dict[str, Any]
    largest_component: bool
    witnesses: WitnessFolder | None
    #: The line of progress, if stderr is a terminal.
    bar: Any
    disconnected: bool = False
    unproved: bool = False
    interrupted: bool = False

    def echo(self, text: str, **options: Any) -> None:
        """Print, but never into the middle of the line of progress."""
        with nullcontext() if self.bar is None else self.bar.get_lock():
            if self.bar is not None:
                self.bar.clear()
            click.echo(text, color=True, **options)

    def tables(self, files: Iterable[str], faults: Faults) -> Iterator[DataFrame]:
        """Yield the rows of all files, a part at a time. A failure does not stop the next file."""
        for file in files:
            try:
                with faults.within(name := file_name(file)):
                    yield from self._rows(file, name)
            except KeyboardInterrupt:
                self.interrupted = True
            if self.interrupted:
                return

    def _rows(self, file: str, name: str) -> Iterator[DataFrame]:
        """Yield a file's rows, which start with its name and each graph's place in it."""
        from pandas import Categorical

        from graphprops._engine.columns import to_frame
        from graphprops.formats.files import read_parts

        shown, first = Categorical([click.format_filename(name)]), 1
        stems = (f"{Path(name).name}.{number}" for number in count(1))
        for part in read_parts(file, **self.reading):
            for gathered in self._measured(list(map(self._prepared, part)), stems):
                table = to_frame(gathered, self.work.layout, self.normalize, self.bar)
                gaps = table.isna()
                self.unproved |= gaps.filter(gp.HARD)[table["vertices"] > 1].any(axis=None)
                self.disconnected |= gaps.filter(gp.POLYNOMIAL)[~table["connected"]].any(axis=None)
                table.insert(0, "graph", range(first, first + len(table)))
                table.insert(0, "file", shown.repeat(len(table)))
                first += len(table)
                yield table
            if self.interrupted:
                return

    def _measured(self, graphs: list[gp.Graph], stems: Iterator[str]) -> Iterator[list[Any]]:
        """Yield the graphs' columns a few batches at a time, with their witnesses written."""
        gathered, since, waiting = [], time.monotonic(), iter(graphs)
        with closing(self.work.parts(graphs)) as parts:
            try:
                for part in parts:
                    if self.witnesses:
                        self.witnesses.add(part, waiting, stems)
                    gathered.append(part.columns)
                    if time.monotonic() > since + _GATHERING:
                        yield gathered
                        gathered, since = [], time.monotonic()
            except KeyboardInterrupt:
                self.interrupted = True
        self.interrupted |= bool(self.work.last)
        if gathered:
            yield gathered

    def _prepared(self, graph: gp.Graph) -> gp.Graph:
        graph = graph.simple()
        self.work.dropped |= graph.dropped
        return graph.largest_component() if self.largest_component else graph

    def notes(self) -> Iterator[str]:
        if self.work.dropped:
            yield f"{gp.graph.dropped_sentence(self.work.dropped)}."
        if self.disconnected and not self.largest_component:
            yield "a disconnected graph leaves some properties undefined; see --largest-component."
        if self.interrupted:
            yield "interrupted. Bounds are the best so far, and what was not finished is missing."
        elif self.unproved:
            yield "some hard properties have only bounds; more --budget or --seconds may help."
