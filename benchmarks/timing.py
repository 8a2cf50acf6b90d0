"""What every suite shares."""

import time
from typing import NamedTuple


class Row(NamedTuple):
    job: str
    peer: str
    peer_seconds: float
    our_seconds: float
    note: str = ""


def cpu_time(function, at_least=0.3, clock=time.process_time):
    """Return the least time of a call. There are two at least, since the first warms up."""

    def once():
        start = clock()
        function()
        return clock() - start

    times = [once()]
    while sum(times[1:]) < at_least and (len(times) == 1 or min(times) < 2):
        times.append(once())
    return min(times)


def with_witness(solver, graph):
    result = solver(graph)
    assert result.witness is not None  # This builds it.
    return result


def duration(seconds):
    if seconds is None or seconds != seconds:
        return ""
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{figure(seconds * scale)} {unit}"


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
