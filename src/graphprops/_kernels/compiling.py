"""Every decorator that compiles a function, and the array types that kernels share."""

import gc
import logging
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, partial
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from numba.core import caching, compiler, compiler_lock, dispatcher, serialize
from numba.extending import register_jitable
from numpy.typing import NDArray

from graphprops._kernels.cache import Entry, cache_root, fingerprint
from graphprops._kernels.pipeline import InnerCompiler, KernelCompiler

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Words = NDArray[np.uint64]
Flags = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])
#: What machine code depends on, besides the source and the processor.
VERSIONS = sys.version, numba.__version__, llvmlite.__version__, np.__version__
#: What a process says, once, when the cache lacks a kernel.
NOTICE = "graphprops is compiling code for this machine. It takes some seconds, and is done once."
_ALWAYS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_compiling = threading.Event()
compiler_is_busy = _compiling.is_set


@cache
def _announce() -> None:
    logging.getLogger("graphprops.compiling").warning(NOTICE)


class _MachineCode(caching.NullCache):
    """A kernel's machine code on disk.

    numba's own cache trusts whatever it reads, and notices an edit only in the kernel's own file.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        name = function.__module__, function.__qualname__
        self.key = name, fingerprint(function.__module__), VERSIONS

    def _entry(self, signature: Any, context: Any) -> Entry:
        processor = context.codegen().magic_tuple()
        return Entry(cache_root() / "kernels", (self.key, str(signature), processor))

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if content := self._entry(signature, context).read():
            return compiler.CompileResult._rebuild(context, *pickle.loads(content))
        return _announce()

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # Addresses that hold in this process alone.
            self._entry(signature, result.target_context).write(serialize.dumps(result._reduce()))


def _compile(function: Any, *args: Any) -> Any:
    """Compile with the garbage collector paused, whose passes would add a tenth to the time."""
    with compiler_lock.global_compiler_lock:
        collecting = gc.isenabled()
        gc.disable()
        _compiling.set()
        try:
            return dispatcher.Dispatcher._compile_for_args(function, *args)
        finally:
            _compiling.clear()
            if collecting:
                gc.enable()


def settle(outcome: Future[Any], function: Callable[..., Any], *args: Any) -> None:
    """Call a function, and hand its result or its error to a future, unless that was cancelled."""
    if outcome.set_running_or_notify_cancel():
        try:
            outcome.set_result(function(*args))
        except BaseException as error:
            outcome.set_exception(error)


def _compile_aside(function: Any, *args: Any) -> Any:
    """Compile on a thread that gets no signals. In a callback from LLVM, Ctrl-C would be lost."""
    outcome: Future[Any] = Future()
    threading.Thread(target=settle, args=(outcome, _compile, function, *args), daemon=True).start()
    return outcome.result()


def _cached(**options: Any) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        njit = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_ALWAYS, **options)
        compiled = njit(function)
        compiled._cache = _MachineCode(function)
        compiled._compile_for_args = partial(_compile_aside, compiled)
        return cast(Function, compiled)

    return decorate


def _linked(**options: Any) -> Callable[[Function], Function]:
    return register_jitable(pipeline_class=InnerCompiler, **_ALWAYS, **options)


#: A function that Python calls. It releases the GIL, and its machine code is kept on disk.
kernel = _cached()
#: The same, for one that allocates and returns no array, and so needs no reference counting.
leaf = _cached(_nrt=False)
#: A leaf of a few instructions, which is folded into each kernel that calls it.
inline = _cached(_nrt=False, forceinline=True)
#: Likewise, for functions that only kernels call. They have no wrapper, and compile faster.
inner = _linked()
inner_leaf = _linked(_nrt=False)
inner_inline = _linked(_nrt=False, forceinline=True)
#: An inner leaf whose floating-point sums may be taken in any order, and so as vectors.
reordering = _linked(_nrt=False, fastmath={"reassoc", "contract"})
#: Pasted into its caller as source. It may return a view of an array to a leaf. It also saves a
#: level of calls, each of which optimises all the code below it again.
pasted = _cached(inline="always")
