"""``measure --witnesses``: writing each graph's files safely."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphprops._engine.measuring import Part
from graphprops._engine.solving import witnessed
from graphprops.formats.ledger import Ledger
from graphprops.formats.pace import pace_files
from graphprops.graph import Graph

#: A treedepth witness has no comments, so the files cannot say themselves whose they are.
RECORD = ".graphprops-witnesses"


class WitnessFolder:
    """A folder in which we replace only what we wrote before, and never one of the `inputs`."""

    def __init__(self, path: Path, inputs: Iterable[str]) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self.ledger = Ledger(path / RECORD)
        self.stems: set[str] = set()
        self.inputs: set[tuple[int, int]] = set()
        for file in inputs:
            with suppress(OSError):  # A missing input is reported when it is read.
                self.inputs.add(_identity(0 if file == "-" else file))

    def add(self, part: Part, graphs: Iterator[Graph], stems: Iterator[str]) -> None:
        """Write the files for a part's graphs, which are the next ones, under the next stems."""
        solvers, end = [task for task in part.tasks if task.is_hard], 0
        for index, n in enumerate(part.columns["vertices"].tolist()):
            graph, end = next(graphs), end + n
            answers: dict[str, Any] = {
                task.names[0]: (*task.bounds[index].tolist(), task.witnesses[end - n : end])
                for task in solvers
            }
            numbered = Graph.adopt(n, graph.edges, range(1, n + 1), simple=True)
            self._write(next(stems), pace_files(graph, witnessed(numbered, answers)))

    def _write(self, stem: str, texts: dict[str, str]) -> None:
        """Write all of a graph's files or, with a ``FileExistsError``, none."""
        files = {f"{stem}.{suffix}": text.encode() for suffix, text in texts.items()}
        for name, content in files.items():
            path = self.ledger.folder / name
            if stem.casefold() in self.stems:
                obstacle = "holds the witness of another file of the same name"
            elif path.exists() and _identity(path) in self.inputs:
                obstacle = "is one of the inputs"
            elif not self.ledger.allows(name, content):
                obstacle = "was not written by graphprops, or was changed since"
            else:
                continue
            raise FileExistsError(
                f"a witness would overwrite {path}, which {obstacle}. "
                "Choose another folder with --witnesses"
            )
        self.stems.add(stem.casefold())
        self.ledger.write(files)


def _identity(file: int | str | Path) -> tuple[int, int]:
    status = os.stat(file)
    return status.st_dev, status.st_ino
