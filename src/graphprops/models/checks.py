"""Checks of arguments, with errors that name them."""

import math
import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphprops._kernels.compiling import Floats
from graphprops._kernels.limits import MAX_VERTICES
from graphprops.graph import listed

#: The most edges that one call draws, on average. They fill 4 GB.
MAX_EDGES = 250_000_000
_PLAIN = (int, str, type(None), np.generic)


def whole(name: str, value: Any, low: int = 0, high: int = MAX_VERTICES) -> int:
    """Return a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number: Any = value
    if not low <= number <= high or number != int(number):
        raise ValueError(f"{name} must be a whole number from {low} to {high:,}, not {value}")
    return int(number)


def choice(name: str, value: Any, options: tuple[Any, ...] = (True, False)) -> Any:
    """Return the option that a value is."""
    if not isinstance(value, _PLAIN) or value not in options:
        raise ValueError(f"{name} must be {listed(map(repr, options), 'or')}, not {value!r}")
    return options[options.index(value)]


def _span(high: float) -> str:
    return f"from 0 to {high:g}" if high < math.inf else "finite and at least 0"


def real(name: str, value: Any, high: float = math.inf) -> float:
    """Return a finite number from 0 to `high`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not (0 <= float(value) <= high and math.isfinite(value)):
        raise ValueError(f"{name} must be {_span(high)}, not {value}")
    return abs(float(value))


def reals(name: str, values: ArrayLike, ndim: int, high: float = math.inf) -> Floats:
    """Return a list or a matrix of finite numbers from 0 to `high`."""
    expected = f"{name} must be a {'list' if ndim == 1 else 'matrix'} of real numbers"
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{expected}, not rows of unequal length") from None
    if array.ndim != ndim:
        found = f"of shape {array.shape}" if array.ndim else type(values).__name__
        raise ValueError(f"{expected}, not {found}")
    if array.dtype.kind not in "iuf":
        for place, entry in np.ndenumerate(np.array(values, object)):
            real(f"{name}{list(place)}", entry, high)
    array = array.astype(np.float64, copy=False)
    if array.size and not 0 <= array.min() <= array.max() <= min(high, np.finfo(float).max):
        stray = np.argwhere(~((array >= 0) & (array <= high) & np.isfinite(array)))[0].tolist()
        raise ValueError(f"{name}{stray} must be {_span(high)}, not {array[tuple(stray)]}")
    return array


def check_size(arguments: str, edges: float) -> None:
    """Refuse to draw more edges than memory is likely to hold."""
    if edges > MAX_EDGES:
        raise ValueError(
            f"{arguments} would give about {edges:.3g} edges, and the limit is {MAX_EDGES:,}"
        )
