"""``graphprops build``: the book's chapters and its site."""

from pathlib import Path

import click

from graphprops.cli.shared import require, seed_option


@click.command()
@click.argument("chapters", metavar="[CHAPTER]...", nargs=-1)
@click.option(
    "--profile",
    type=click.Choice(["quick", "paper"]),
    default="quick",
    show_default=True,
    help="The sample sizes: small, or the paper's own.",
)
@click.option(
    "--output",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    default="_build",
    show_default=True,
    help="Where to write html/ and scorecard.json.",
)
@seed_option
@click.option("--scheduler", metavar="ADDRESS", help="Draw the samples on this Dask cluster.")
def build(
    chapters: tuple[str, ...], profile: str, output: Path, seed: int, scheduler: str | None
) -> None:
    """Run the book's chapters and build its site.

    Name chapters, such as "convergence", to run only those. A chapter runs again only if
    its code, its parameters or the package changed. A stopped build resumes.
    """
    require("book", "jupyter_book", "papermill", "matplotlib")
    if scheduler is not None:
        require("dask", "distributed")
    from graphprops.book.build import build_book

    build_book(chapters, output, profile=profile, seed=seed, scheduler=scheduler)
