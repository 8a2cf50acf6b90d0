"""The solvers' allowance of work, counted in steps so that results repeat on any machine."""

from numbers import Real
from typing import NamedTuple

import numpy as np

from graphprops._kernels.compiling import Ints, inner_inline

#: Steps that a solver may spend on one graph. A step takes about a microsecond.
DEFAULT_BUDGET = 3_000_000
#: Kernels count in ticks, each about one operation on a word. The small numbers in what they
#: spend, such as ``30 + 2 * len(around)``, are the cost in ticks of the loops beside them.
TICKS_PER_STEP = 1_000
UNLIMITED = 1 << 62
#: A search's large tables may take a byte for so many ticks of its allowance.
TICKS_PER_BYTE = 6
#: Bytes that a table may take however short the budget, and however long.
_LEAST_MEMORY, _MOST_MEMORY = 1 << 26, 1 << 32
#: Tables of up to this many bytes grow fast.
_SMALL_TABLE = 1 << 21
#: How a turn of a search for a given width ends.
UNKNOWN, TOO_WIDE, FITS, NO_ROOM = 0, 1, 2, 3


class Meter(NamedTuple):
    """The ticks left for one graph, and the caller's stop flag. Each is an array of one entry."""

    left: Ints
    stop: Ints


def endless_meter() -> Meter:
    """Return a meter for the quick bounds, which neither the budget nor a stop cuts short."""
    return Meter(np.array([UNLIMITED]), np.zeros(1, np.int64))


@inner_inline
def spend(meter: Meter, ticks: int) -> bool:
    """Charge for work, and tell whether the search may go on."""
    meter.left[0] -= ticks
    return meter.left[0] > 0 and meter.stop[0] == 0


@inner_inline
def lend(meter: Meter, loan: Meter, ticks: int) -> None:
    """Settle the last loan, and move up to so many ticks from the meter to the next."""
    total = meter.left[0] + loan.left[0]
    loan.left[0] = max(min(ticks, total), 0)
    meter.left[0] = total - loan.left[0]


@inner_inline
def memory_for(ticks: int) -> int:
    """Return the bytes that one table of a search may take."""
    return min(max(ticks // TICKS_PER_BYTE, _LEAST_MEMORY), _MOST_MEMORY)


@inner_inline
def grown(length: int, item_bytes: int, memory: int, meter: Meter) -> int:
    """Return a table's next length and charge for it, or return 0 if it would exceed `memory`."""
    length *= 4 if length * item_bytes < _SMALL_TABLE else 2
    meter.left[0] -= length * item_bytes // 8
    return length if length * item_bytes <= memory else 0


def to_ticks(budget: float | None) -> int:
    """Check a caller's budget and convert it."""
    if budget is None:
        return UNLIMITED
    if isinstance(budget, bool) or not isinstance(budget, Real) or not float(budget) >= 0:
        raise ValueError(f"budget must be a number of steps, 0 or more, or None, not {budget!r}")
    return int(min(float(budget) * TICKS_PER_STEP, UNLIMITED))
