"""The study of a model: naming one on the command line, and the steps that its chapter shares."""

import ast
import inspect
import runpy
import sys
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from graphprops import analysis, models, plots, weights
from graphprops.comparing import bounds, is_constant
from graphprops.models.checks import choice, reals
from graphprops.models.function import as_model
from graphprops.properties.registry import FIFTEEN

#: The argument that sets the number of vertices, for the models that take no n.
_LISTS = {models.ChungLu: "weights", models.FixedDegrees: "degrees", models.BlockModel: "sizes"}


def _find(name: str) -> Any:
    file, _, name = name.rpartition(":")
    if file:
        sys.path.append(str(Path(file).parent))  # As a script may, it may import its neighbours.
        known = {key: x for key, x in runpy.run_path(file).items() if callable(x)}
    else:
        known = {key: x for key, x in vars(nx.generators).items() if callable(x)}
        known |= {model.__name__: model for model in models.BUILT_IN}
    if name not in known:
        hint = "".join(f" Did you mean {x}?" for x in get_close_matches(name, known, 1))
        kinds = "model of graphprops or generator of NetworkX, nor is it FILE.py:FUNCTION"
        raise ValueError(f"this is no {f'function in {file}' if file else kinds}.{hint}")
    return known[name]


def _arguments(settings: Iterable[str]) -> dict[str, Any]:
    """Read each VALUE as a number, a list, true, false or none, or else keep it as text."""
    arguments: dict[str, Any] = {}
    for name, equals, text in (setting.partition("=") for setting in settings):
        if name in ("n", "seed"):
            raise ValueError(f"set {name} with --{'vertices' if name == 'n' else name}")
        if not equals or name in arguments:
            raise ValueError(f"give {name} once, as NAME=VALUE with no spaces")
        try:
            word = text.lower() in ("true", "false", "none")
            arguments[name] = ast.literal_eval(text.capitalize() if word else text)
        except (ValueError, TypeError, SyntaxError):
            arguments[name] = text
    return arguments


def family(name: str, settings: Iterable[str]) -> tuple[Callable[[int], models.Model], int]:
    """Return a function from n to a command line's model, and the n to use by default.

    A list of weights, degrees or block sizes is stretched to n vertices.
    """
    arguments, maker = _arguments(settings), _find(name)
    parameters, key = inspect.signature(maker).parameters, _LISTS.get(maker)
    for setting in arguments.keys() & parameters.keys():
        value, default = arguments[setting], parameters[setting].default
        if isinstance(default, bool):
            choice(setting, value)
        elif isinstance(value, str) and not value[:1].isalpha() and ":" not in name:
            raise ValueError(f"{setting} must be a plain number or list: nothing is calculated")
    if not isinstance(maker, type):
        if not {"n", "seed"} <= parameters.keys():
            raise ValueError(f"a function must take n and seed, not ({', '.join(parameters)})")
        return lambda n: as_model(partial(maker, n=n, **arguments)), 100
    if key == "weights" and key not in arguments:
        law = {x: arguments.pop(x) for x in ("mean", "exponent", "largest") if x in arguments}
        if law:
            return lambda n: maker(weights.power_law(n, **law), **arguments), 100
    if key not in arguments:
        return lambda n: maker(**({} if key else {"n": n}), **arguments), 100
    values = reals(key, arguments.pop(key), ndim=1)
    if not values.any():
        raise ValueError(f"{key} must hold a number above 0")

    def stretched(n: int) -> models.Model:
        if key == "sizes":
            return maker(
                np.diff((n * values.cumsum() / values.sum()).round(), prepend=0), **arguments
            )
        return maker(values[np.arange(n) * len(values) // n], **arguments)

    own = int(values.sum()) if key == "sizes" else len(values)
    return stretched, own if 10 <= own <= 2000 else 100


def varying(table: pd.DataFrame) -> list[str]:
    """List those of the fifteen that are known for every graph of a sample, and not constant."""
    known = table.filter(FIFTEEN).dropna(axis=1)
    return [name for name in known if not is_constant(known[name])]


def predictability(table: pd.DataFrame) -> pd.DataFrame:
    """Predict each column from the rest, and give the mean error as a share of the median's."""

    def share(features: Any, name: str) -> float:
        errors = analysis.out_of_fold_errors(table[features], table[name]).mean()
        return errors["linear"] / errors["median"]

    rows = {}
    for name in table:
        others = table.columns.drop(name)
        alone = pd.Series({other: share([other], name) for other in others})
        rows[name] = share(others, name), alone.idxmin(), alone.min()
    columns = ["From all others", "Best single predictor", "From that alone"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns).sort_values(columns[0])


def plot_convergence(tables: Mapping[int, pd.DataFrame], xlabel: str = "Vertices, n") -> Figure:
    """Plot each property's mean and its middle 90% against the samples' keys, or their bounds'."""
    first = next(iter(tables.values()))
    figure, axes = plots.grid(list(first.filter(FIFTEEN)), xlabel=xlabel, height=7.5, sharex=True)
    for name, ax in axes.items():
        lower, upper = (
            pd.DataFrame({n: bounds(x, name)[side] for n, x in tables.items()}).round(9)
            for side in (0, 1)
        )
        look: Any = {"color": plots.colour(name)}
        ax.fill_between(
            list(tables), lower.quantile(0.05), upper.quantile(0.95), alpha=0.25, lw=0, **look
        )
        ax.plot(upper.mean().round(9), "o-", ms=3, **look)
        if not lower.equals(upper):
            ax.plot(lower.mean(), "o:", ms=3, **look)
            ax.set_title(f"{plots.label(name)}, bounds", loc="left")
        if upper.isna().all(axis=None):
            ax.set_yticks([])
            ax.text(0.5, 0.5, "undefined", ha="center", transform=ax.transAxes)
    return figure
