"""The `Graph` value, conversion from what users hold, and the warning of what that drops."""

import warnings
from collections.abc import Collection, Iterable

from graphprops.graph.objects import as_graph
from graphprops.graph.value import Graph

__all__ = ["Graph", "SimplifiedWarning", "as_graph", "dropped_sentence", "listed", "warn_dropped"]


class SimplifiedWarning(UserWarning):
    """Loops, repeated edges, directions or weights were dropped from a graph."""


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    """Join words as a sentence does.

    >>> listed("abc"), listed("ab", "or"), listed("a")
    ('a, b and c', 'a or b', 'a')
    """
    *others, last = list(words) or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def dropped_sentence(dropped: Iterable[str]) -> str:
    """Say what was dropped from the graphs, and why."""
    names = listed(sorted(dropped))
    return f"dropped {names}: properties are of the simple, undirected, unweighted graph"


def warn_dropped(dropped: Collection[str], stacklevel: int = 3) -> None:
    """Warn of what was dropped, if anything, on behalf of a public function."""
    if dropped:
        warnings.warn(dropped_sentence(dropped), SimplifiedWarning, stacklevel=stacklevel)
