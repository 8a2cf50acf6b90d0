"""Compiling the slowest kernels side by side, which numba cannot do within one process.

A helper process runs a solver briefly on the graph at hand, and so leaves its machine code in the
cache. If anything goes wrong with that, the solver is simply compiled here when its turn comes.
"""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress

from graphprops._engine.workers import stop_flag
from graphprops._kernels.batch import Batch
from graphprops._kernels.cache import Entry, cache_root, fingerprint
from graphprops._kernels.compiling import VERSIONS
from graphprops._kernels.sets import WIDEST, width_token
from graphprops.properties.registry import PROPERTIES

#: The modules that take seconds to compile. Only the first has one version for all sizes.
_SLOW = [PROPERTIES[name].module for name in ("diameter", "treewidth", "treedepth")]
_BRIEFLY = 5_000_000
_HELPER = (
    "import importlib, pickle, sys; module, arguments = pickle.load(sys.stdin.buffer); "
    "importlib.import_module(module).bound_batch(*arguments)"
)
_lock = threading.Lock()
_met: set[tuple[str, int]] = set()
#: The entries by which this process told the cache of modules that it had not met.
_marks: list[Entry] = []
_helpers: dict[str, subprocess.Popen[bytes]] = {}


def warm_up(batch: Batch, modules: Iterable[str], ticks: int) -> None:
    """Start a helper for each slow module that is new to the cache, but for the first of them."""
    wanted = [module for module in _SLOW if module in modules]
    if len(wanted) < 2:
        return
    largest = int(batch.sizes.argmax())
    words = len(width_token(min(int(batch.sizes[largest]), WIDEST + 1)))
    with _lock:
        new = [x for x in wanted if _is_new(x, 0 if x == _SLOW[0] else words)]
        for module in new[1:]:
            arguments = batch.part(largest, largest + 1), min(ticks, _BRIEFLY), stop_flag()
            with suppress(OSError), tempfile.TemporaryFile() as job:
                pickle.dump((module, arguments), job)
                job.seek(0)
                _helpers[module] = subprocess.Popen(
                    [sys.executable, "-P", "-c", _HELPER],
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                    stdin=job,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )


def _is_new(module: str, words: int) -> bool:
    """Tell whether the cache can be written, and has not met this version of a module."""
    if (module, words) in _met:
        return False
    _met.add((module, words))
    mark = Entry(cache_root() / "kernels", (fingerprint(module), VERSIONS, words))
    if mark.read():
        return False
    mark.write(b"met")
    _marks.append(mark)
    return bool(mark.read())


def await_helper(module: str) -> None:
    if helper := _helpers.get(module):
        helper.wait()


@atexit.register
def _dismiss() -> None:
    """End any helper that is still at work, and let the next run start its own."""
    for helper in [x for x in _helpers.values() if x.poll() is None]:
        helper.kill()
        helper.wait()
        for mark in _marks:
            with suppress(OSError):
                mark.path.unlink()
