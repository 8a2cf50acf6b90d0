"""Running one notebook with papermill, such that a failed cell or a warning is an error."""

import logging
import os
import re
import sys
import tempfile
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import click
import papermill
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import ensure_event_loop
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from graphprops._kernels.compiling import NOTICE

#: One drawing of a tqdm bar, or the blanks that wipe it.
_BAR = re.compile(r"\r[^\r\n]*?(\d+%)\|[^|\n]*\| *(\S+) \[[^\]\n]*\]|\r *")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_kernels: set[KernelManager] = set()
# What papermill would log, a `BuildError` says.
logging.getLogger("papermill").addHandler(logging.NullHandler())


class BuildError(click.ClickException):
    """A notebook or the site could not be built. The message says which, and why."""


class _Kernel(KernelManager):
    """A kernel on this very interpreter, with its files and sockets in a private folder."""

    def __init__(self, folder: str) -> None:
        # With no folders to search, "python3" cannot mean a kernel that the user installed.
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self.connection_file = os.path.join(folder, "kernel.json")
        self.client_class = "jupyter_client.asynchronous.AsyncKernelClient"
        if os.name == "posix":
            self.transport, self.ip = "ipc", os.path.join(folder, "socket")
        self._clients: list[Any] = []

    def client(self, **options: Any) -> Any:
        self._clients.append(super().client(**options))
        return self._clients[-1]

    def close(self) -> None:
        """Release all that papermill leaves to the owner of a kernel."""
        for client in self._clients:
            client.stop_channels()
        if self.has_kernel:
            self.shutdown_kernel(now=True)
        if not (loop := ensure_event_loop()).is_running():
            loop.close()


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """List a notebook's code cells."""
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def run_notebook(
    name: str,
    notebook: NotebookNode,
    parameters: Mapping[str, Any],
    *,
    environment: Mapping[str, str] | None = None,
    report: Callable[[str], None] = lambda status: None,
    strict: bool = True,
) -> NotebookNode:
    """Run a notebook on this Python, and return it without papermill's additions.

    `report` is told how far the run has come. A fault raises a `BuildError` that starts
    with `name`. So does a warning, unless `strict` is false: then it goes to standard error.
    """
    tagged = [c for c in code_cells(notebook) if "parameters" in c.metadata.get("tags", ())]
    if len(tagged) != 1:
        raise BuildError(f"{name}: exactly one cell must have the tag 'parameters'")
    for parameter in parameters:
        if not re.search(rf"^{parameter} *[:=]", tagged[0].source, re.MULTILINE):
            raise BuildError(f"{name}: the parameters cell does not set {parameter!r}")
    cells, started = len(code_cells(notebook)) + bool(parameters), 0

    def on_cell(**_: Any) -> None:
        nonlocal started
        started += 1
        report(f"cell {started}/{cells}")

    def on_stderr(text: str) -> None:
        if counts := [count for _, count in _BAR.findall(text) if count]:
            report(f"cell {started}/{cells}, {counts[-1]}")

    # A socket's path may have only about 100 bytes.
    short = "/tmp" if os.name == "posix" and len(os.fsencode(tempfile.gettempdir())) > 70 else None
    with tempfile.TemporaryDirectory(dir=short) as folder:
        kernel = _Kernel(folder)
        variables = {**os.environ, "IPYTHONDIR": folder, **(environment or {})}
        variables.pop("MPLBACKEND", None)
        _kernels.add(kernel)
        try:
            kernel.start_kernel(env=variables, extra_arguments=["--HistoryManager.enabled=False"])
            executed = papermill.execute_notebook(
                notebook,
                None,
                dict(parameters),
                kernel_name="python3",
                language="python",
                progress_bar=False,
                start_timeout=300,
                stderr_file=SimpleNamespace(write=on_stderr, flush=lambda: None),
                km=kernel,
                on_cell_execute=on_cell,
            )
        except papermill.PapermillExecutionError as error:
            trace = _COLOUR.sub("", "\n".join(error.traceback))
            raise BuildError(f"{name}: a cell failed\n{trace}") from None
        except DeadKernelError:
            raise BuildError(f"{name}: Python died in cell {started}") from None
        finally:
            _kernels.discard(kernel)
            kernel.close()
    return _tidy(name, executed, strict)


def stop_notebooks() -> None:
    """Kill the notebooks that other threads are running."""
    for kernel in list(_kernels):
        if process := getattr(kernel.provisioner, "process", None):
            process.kill()


def _tidy(name: str, notebook: NotebookNode, strict: bool) -> NotebookNode:
    notebook.metadata.pop("papermill", None)
    notebook.cells = [c for c in notebook.cells if "injected-parameters" not in c.metadata.tags]
    for cell in notebook.cells:
        cell.metadata.pop("papermill", None)
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            errors = [output for output in cell.outputs if output.get("name") == "stderr"]
            said = "".join(output.text for output in errors).replace(NOTICE, "")
            if text := _BAR.sub("", said).strip():
                if strict:
                    raise BuildError(f"{name}: a cell gave a warning\n{text}\n\n{cell.source}")
                print(text, file=sys.stderr)
            cell.outputs = [output for output in cell.outputs if output not in errors]
    return notebook
