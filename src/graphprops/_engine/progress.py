"""The line on stderr that shows how far a long call has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from threading import Event
from typing import Any

from graphprops._engine.workers import meanwhile
from graphprops.models.checks import choice

#: The seconds before the line appears, and between two drawings of it.
_DELAY, _INTERVAL = 2, 0.2


def is_shown(progress: bool | None) -> bool:
    """Check a caller's choice. By default the line is for terminals."""
    if choice("progress", progress, (True, False, None)) is None:
        return sys.stderr is not None and sys.stderr.isatty()
    return bool(progress)


@contextmanager
def progress_line(shown: bool, total: int | None, news: Callable[[], str] = str) -> Iterator[Any]:
    """Yield a bar that counts graphs and carries the `news`, or None if it is not shown."""
    if not shown:
        yield None
        return
    layout = "{elapsed}{postfix}" if total == 1 else None
    options = {"unit": " graphs", "delay": _DELAY, "leave": False, "miniters": 0, "smoothing": 0}
    with import_module("tqdm").tqdm(total=total, bar_format=layout, **options) as bar:

        def redraw(ended: Event) -> None:
            while not ended.wait(_INTERVAL):
                with bar.get_lock():
                    bar.set_postfix_str(news(), refresh=False)
                    bar.update(0)

        with meanwhile(redraw):
            yield bar
