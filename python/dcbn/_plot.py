"""Charts of results, with matplotlib. Each draws on the axes that it is given, or on a new figure, and returns them."""

import math
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import Any

import numpy as np
import pyarrow as pa

from ._frames import library_of, name_of
from ._kinds import Frame

MOST_PANELS = 12

History = Callable[[str, Any], tuple[Any, Any] | None]
"""Gives the last times and values of a variable in a recording, if they are known."""


def _axes(ax: Any, panels: int = 1, size: tuple[float, float] = (8, 2.6)) -> list[Any]:
    if ax is not None:
        if len(axes := list(np.ravel(ax))) < panels:
            raise ValueError(f"there are {panels} panels to draw; give as many axes, or choose with `variables`")
        return axes[:panels]
    try:
        pyplot = import_module("matplotlib.pyplot")
    except ImportError as cause:
        raise ImportError("charts need matplotlib: pip install 'dcbn[plot]'") from cause
    across = 1 if panels <= 4 else 2
    down = math.ceil(panels / across)
    figure = pyplot.figure(figsize=(size[0] * across**0.6, size[1] * down), layout="constrained")
    return [figure.add_subplot(down, across, k + 1) for k in range(panels)]


def _text(label: object) -> str:
    """Return a label that matplotlib shows as it is, and not as mathematics."""
    return name_of(label).replace("$", r"\$")


def cells(frame: Frame, name: str) -> Any:
    """Return a column as an array that matplotlib takes: times by their local clock, and durations in seconds."""
    column = frame[name]
    if library_of(frame) == "pandas":
        if column.dtype.kind == "O" and not hasattr(column.dtype, "freq"):
            return column.to_numpy(object)
        column = pa.array(column.dt.to_timestamp() if hasattr(column.dtype, "freq") else column)
    elif library_of(frame) == "polars":
        column = column.to_arrow()
    if hasattr(column.type, "freq"):
        return column.to_pandas().dt.to_timestamp().to_numpy()
    if getattr(column.type, "tz", None):
        column = import_module("pyarrow.compute").local_timestamp(column)
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    values = column.to_numpy(zero_copy_only=False)
    return values / np.timedelta64(1, "s") if values.dtype.kind == "m" else values


def _names(frame: Frame) -> list[Any]:
    return list(frame.column_names if library_of(frame) == "pyarrow" else frame.columns)


def _tidy_dates(ax: Any, times: Any) -> None:
    if times.dtype.kind == "M":
        ax.xaxis.set_major_formatter(
            import_module("matplotlib.dates").ConciseDateFormatter(ax.xaxis.get_major_locator())
        )


def forecast(
    table: Frame,
    history: History | None = None,
    *,
    variables: Iterable[Any] | None = None,
    sequences: Iterable[Any] | None = None,
    ax: Any = None,
) -> Any:
    """Draw a fan for each variable and recording, after its last values: the first 12, unless they are chosen."""
    names = _names(table)
    variable = cells(table, "variable").tolist()
    sequence = cells(table, "sequence").tolist() if "sequence" in names else [None] * len(variable)
    rows: dict[tuple[Any, Any], list[int]] = {}
    for row, key in enumerate(zip(sequence, variable, strict=True)):
        rows.setdefault(key, []).append(row)
    keys = list(rows)
    for k, chosen in enumerate([sequences, variables]):
        if chosen is not None:
            wanted = list(chosen) if isinstance(chosen, Iterable) and not isinstance(chosen, str) else [chosen]
            keys = [key for key in keys if key[k] in wanted]
    if not keys:
        raise ValueError("the forecast has no such variable or sequence")
    keys = keys[:MOST_PANELS] if variables is None and sequences is None else keys
    times, mean = cells(table, "time" if "time" in names else "step"), cells(table, "mean")
    levels = sorted((name for name in names if str(name).startswith("q")), key=lambda name: float(name[1:]))
    axes = _axes(ax, len(keys))
    for panel, key in zip(axes, keys, strict=True):
        own = rows[key]
        if history and (past := history(name_of(key[1]), key[0])):
            before = past[0] if "time" in names else np.arange(1 - len(past[1]), 1)
            if (before.dtype.kind == "M") == (times.dtype.kind == "M"):  # or they are numbers such as 20240131
                panel.plot(before, past[1], color="0.25", linewidth=1, label="data")
        for low, high in zip(levels[: len(levels) // 2], levels[::-1], strict=False):
            fill = panel.fill_between if len(own) > 1 else panel.vlines
            band = f"{float(low[1:]):.1%} to {float(high[1:]):.1%}".replace(".0%", "%")
            fill(times[own], cells(table, low)[own], cells(table, high)[own], color="C0", alpha=0.25, label=band)
        panel.plot(times[own], mean[own], color="C0", marker="o" if len(own) == 1 else "", label="mean")
        panel.set_title(_text(key[1]) + ("" if key[0] is None else f", {_text(key[0])}"))
        _tidy_dates(panel, times)
    axes[0].legend(frameon=False)
    return axes[0] if len(axes) == 1 else np.array(axes)


def graph(edges: Frame, *, ax: Any = None) -> Any:
    """Draw the variables on a circle. An edge is as wide as it is strong, red if negative, and dashed if lagged."""
    columns = (cells(edges, name) for name in ("from", "to", "lag", "strength", "weight", "undirected"))
    rows = list(zip(*columns, strict=True))
    nodes = sorted({name for row in rows for name in row[:2]}, key=name_of)
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(nodes)) / max(len(nodes), 1)
    places = {node: np.array([np.cos(angle), np.sin(angle)]) for node, angle in zip(nodes, angles, strict=True)}
    (panel,) = _axes(ax, size=(7, 7))
    strongest = max([row[3] for row in rows if row[3] > 0], default=1)
    for start, end, lag, strength, weight, undirected in rows:
        look: dict[str, Any] = {"color": "C3" if weight < 0 else "C0", "linestyle": "--" if lag else "-"}
        look["linewidth"] = 0.6 + 2.4 * math.sqrt(max(0, strength) / strongest)
        if start == end:
            panel.add_patch(import_module("matplotlib.patches").Circle(1.07 * places[start], 0.07, fill=False, **look))
            continue
        look |= {"arrowstyle": "-" if undirected else "-|>", "connectionstyle": f"arc3,rad={0.15 * min(lag, 3)}"}
        panel.annotate("", places[end], places[start], arrowprops=look | {"shrinkA": 7, "shrinkB": 7})
    for node, (x, y) in places.items():
        panel.plot(x, y, "o", color="0.25")
        panel.text(
            1.2 * x, 1.2 * y, _text(node), va="center", ha="left" if x > 0.1 else "right" if x < -0.1 else "center"
        )
    title = "Solid: within a step. Dashed: lagged. Red: negative." if rows else "The graph has no edges."
    panel.set(xlim=(-1.5, 1.5), ylim=(-1.35, 1.35), aspect="equal", title=title)
    panel.set_axis_off()
    return panel


def scores(rows: Frame, *, ax: Any = None) -> Any:
    """Draw each row's tail probability, so that surprises stand up, and mark those below 1 in 1,000."""
    (panel,) = _axes(ax, size=(8, 3))
    times, p = cells(rows, "time"), np.maximum(cells(rows, "p"), 1e-300)
    panel.plot(times, p, ".", color="0.4", markersize=3)
    panel.plot(times[p < 1e-3], p[p < 1e-3], "o", color="C3", markersize=5)
    panel.set(yscale="log", ylabel="tail probability")
    panel.invert_yaxis()
    _tidy_dates(panel, times)
    return panel


def backtest(days: Frame, method: str, level: float, *, ax: Any = None) -> Any:
    """Draw the losses under the model's value at risk, and mark those that exceed it."""
    (panel,) = _axes(ax, size=(8, 3))
    times, loss, var = cells(days, "time"), cells(days, "loss"), cells(days, f"{method}_var")
    panel.plot(times, loss, color="0.55", linewidth=0.7, label="loss")
    panel.plot(times, var, color="C0", label=f"VaR at {100 * level:g}%")
    panel.plot(times[loss > var], loss[loss > var], "o", color="C3", markersize=4, label="violations")
    panel.legend(frameon=False, ncols=3)
    _tidy_dates(panel, times)
    return panel


class _Chart:
    """A frame's `plot`, which draws its own chart unless it is asked for one of its library's."""

    def __init__(self, frame: Frame, draw: Callable[..., Any], base: type[Any]) -> None:
        self._frame, self._draw, self._base = frame, draw, base

    def _library(self) -> Any:
        return self._base.__dict__["plot"].__get__(self._frame, self._base)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if arguments or options.keys() - {"ax", "variables", "sequences"}:
            return self._library()(*arguments, **options)
        return self._draw(self._frame, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library(), name)


def attach(frame: Frame, draw: Callable[..., Any]) -> None:
    """Give one frame a chart as its `plot`. The frames that are made from it are plain."""
    if (library := library_of(frame)) in ("pandas", "polars"):
        base = import_module(library or "").DataFrame
        if library == "polars":  # whose own is a property, which an instance cannot override
            frame.__class__ = import_module("dcbn._polars").DataFrame
        frame.__dict__["plot"] = _Chart(frame, draw, base)


def plot(result: Any, **options: Any) -> Any:
    """Draw any result that has a chart, or a table of a forecast, of edges or of scores, of whatever library."""
    if isinstance(result, Mapping) or not library_of(result) or "plot" in getattr(result, "__dict__", {}):
        return result.plot(**options)
    charts: dict[str, Callable[..., Any]] = {"mean": forecast, "strength": graph, "p": scores}
    for name, draw in charts.items():
        if name in _names(result):
            return draw(result, **options)
    raise TypeError("this is no table of a forecast, of edges or of scores")
