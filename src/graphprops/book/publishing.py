"""Putting a build's files into the output folder, without harm to any that are not ours."""

import json
from collections.abc import Sequence
from pathlib import Path

from graphprops._kernels.cache import write_atomically
from graphprops.book.claims import Claim
from graphprops.book.running import BuildError
from graphprops.book.scorecard import as_json
from graphprops.formats.ledger import Ledger

_LIST = ".graphprops-files"


def refusal(path: Path) -> BuildError:
    """Return the error for a file or folder that stands where a build would write."""
    return BuildError(
        f"{path} is in the way, and holds something other than what a build wrote there; "
        "move it, or choose another --output"
    )


def read_scorecard(output: Path) -> list[Claim] | None:
    """Return the claims of the last build, if any. Refuse another file of the same name."""
    file = output / "scorecard.json"
    try:
        rows = json.loads(file.read_bytes())
        if not isinstance(rows, list):
            raise refusal(file)
        return [Claim(**row) for row in rows]
    except FileNotFoundError:
        return None
    except (ValueError, TypeError):
        raise refusal(file) from None


def check_output(output: Path) -> None:
    """Refuse, before any work, a folder that holds someone else's site or scorecard."""
    html = output / "html"
    read_scorecard(output)
    is_ours = Ledger(html / _LIST).lines or _is_unlisted_site(html)
    if html.exists() and any(html.iterdir()) and not is_ours:
        raise refusal(html)
    output.mkdir(parents=True, exist_ok=True)


def publish(site: Path, claims: Sequence[Claim], output: Path) -> None:
    """Move a finished site into ``output/html`` and write the scorecard, or change nothing."""
    check_output(output)
    html = output / "html"
    new = {x.relative_to(site).as_posix(): x.read_bytes() for x in site.rglob("*") if x.is_file()}
    ledger, unlisted = Ledger(html / _LIST), {}
    if not ledger.lines and _is_unlisted_site(html):
        unlisted = {name: (html / name).read_bytes() for name in new if _looks_built(html / name)}
    for name in sorted(new):
        if blocked := [x for x in (html / name).parents if x.is_file()]:
            raise refusal(blocked[0])
        if name not in unlisted and not ledger.allows(name, new[name]):
            raise refusal(html / name)
    ledger.note(unlisted)
    ledger.write(new)
    ledger.keep_only(new)
    write_atomically(output / "scorecard.json", as_json(claims))


def _is_unlisted_site(html: Path) -> bool:
    """Recognise a site of ours that has no list: version 0.1 wrote none, and uploads drop it."""
    return all(_looks_built(html / name) for name in ("index.html", "scorecard.html"))


def _looks_built(file: Path) -> bool:
    """Tell whether a file of such a site may be ours. Our pages link to the theme and our style."""
    marks = (b"_static/styles/sphinx-book-theme.css", b"_static/book.css")
    return file.is_file() and (file.suffix != ".html" or all(x in file.read_bytes() for x in marks))
