"""What ``report`` and ``study`` share: their options, and the care over what they replace."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from graphprops.cli.shared import draws_option, seed_option

_TARGET = click.Path(dir_okay=False, path_type=Path)


def page_options(command: Callable[..., None]) -> Callable[..., None]:
    output = click.option(
        "--output",
        metavar="PAGE.html",
        type=_TARGET,
        help="Where to write the page.  [default: the subject's name + .html, in this folder]",
    )
    notebook = click.option(
        "--notebook", metavar="FILE.ipynb", type=_TARGET, help="Also keep the page's notebook."
    )
    return output(notebook(draws_option(seed_option(command))))


def make_page(
    name: str, title: str, source: str, output: Path | None, keep: Path | None, **parameters: Any
) -> None:
    """Write a notebook's page and print its path. `source` is the file that it reads, if any."""
    from graphprops.book.one_page import is_ours, write_page

    def same(a: Path, b: Path) -> bool:
        return a.samefile(b) if a.exists() and b.exists() else a.resolve() == b.resolve()

    page = output or Path(f"{title}.html")
    for target in filter(None, [page, keep]):
        if not target.parent.is_dir():
            raise click.UsageError(f"There is no folder {target.parent} to write {target.name} in.")
        if source and same(target, Path(source)):
            raise click.UsageError(f"Writing {target} would overwrite the input.")
    if keep and same(page, keep):
        raise click.UsageError(f"The page and the notebook cannot both be written to {keep}.")
    if not output and os.path.lexists(page) and not is_ours(page):
        raise click.UsageError(
            f"{page} exists, and is not as graphprops left it. Say where to write with --output."
        )
    write_page(name, title, parameters, page, keep)
    click.echo(page)
