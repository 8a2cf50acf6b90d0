"""A line under a slow cell of a live notebook, which says what it is doing and then goes away."""

import contextlib
import io
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle

from graphprops._engine.workers import meanwhile

#: A cell that ends within this many seconds shows nothing.
PATIENCE = 2.0


class _Line:
    """The line of the cell that is running. A thread draws it, since the cell itself is busy."""

    def __init__(self) -> None:
        self.steps, self.doing, self.bar = 0, "", ""
        self.is_open, self._drawing = False, contextlib.ExitStack()

    def begin(self, _: object) -> None:
        self.steps, self.doing, self.is_open = 0, "", True
        self._drawing.enter_context(meanwhile(self._draw))

    def end(self, _: object) -> None:
        self.is_open = False
        self._drawing.close()

    def _draw(self, ended: threading.Event) -> None:
        began, handle = time.monotonic(), DisplayHandle()
        if ended.wait(PATIENCE):
            return
        show = handle.display
        while True:
            text = f"Working for {time.monotonic() - began:.0f} s. {self.doing}\n{self.bar}"
            show({"text/plain": text.strip()}, raw=True)
            show = handle.update
            if ended.wait(0.5):
                return handle.update({}, raw=True)


_line = _Line()


class _BarCatcher(io.TextIOBase):
    """Standard error, except that each drawing of a progress bar goes into the line."""

    encoding = "utf-8"  # So that the bar is drawn in blocks.

    def __init__(self) -> None:
        self._stderr = sys.stderr

    def write(self, text: str) -> int:
        if not text.startswith("\r"):
            return self._stderr.write(text)
        _line.bar = text.strip()
        return len(text)


def watch_cells() -> None:
    """Give a line to each later cell, if this is a notebook."""
    shell: Any = get_ipython()
    if hasattr(shell, "kernel") and _line.begin not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _line.begin)
        shell.events.register("post_run_cell", _line.end)


@contextlib.contextmanager
def step(doing: str) -> Iterator[None]:
    """Name what the cell is doing meanwhile, and count it among the cell's steps."""
    if not _line.is_open:
        yield
        return
    _line.steps += 1
    outer, _line.doing = _line.doing, f"Step {_line.steps}: {doing}."
    try:
        with contextlib.redirect_stderr(_BarCatcher()):
            yield
    finally:
        _line.doing, _line.bar = outer, ""
