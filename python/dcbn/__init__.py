"""Forecasts, graphs and risk for time series that are not Gaussian: DataFrames in, DataFrames out.

Each call runs the dcbn command of its name, whose flags are its keywords: help(dcbn.fit) lists them.
"""

import json
import os
import pathlib
import warnings
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import partial
from importlib import metadata
from typing import Any, Literal, Unpack

import pyarrow.csv

from dcbn_plugin.families import Family

from . import _plot, keywords
from ._call import Call
from ._child import DataWarning, Error, UsageError, execute
from ._frames import name_of, read_table
from ._help import explained
from ._kinds import Data, Path
from ._model import Model
from ._plot import plot
from ._result import Result
from ._style import Style

__all__ = ["DataWarning", "Error", "Model", "Result", "UsageError"]
__all__ += ["backtest", "check", "evaluate", "fit", "inspect", "load", "plot", "run", "spectrum"]

try:
    __version__ = metadata.version("dcbn")
except metadata.PackageNotFoundError:  # a checkout on the path
    __version__ = "0.3.0.dev0"


@explained(keywords.Fit)
def fit(data: Data = None, **options: Unpack[keywords.Fit]) -> Model:
    """Fit a model to the data, or to those of a spec."""
    with Call("fit", options) as call:
        if data is not None:
            call.read(data)
        path = call.file("model.json")
        call.run(f"--output={path}")
        return Model(path.read_bytes(), tuple(call.families), call.style.of_model(), call.notes, data)


def load(path: Path, *, families: Iterable[Family] = (), library: Literal["pandas", "polars"] | None = None) -> Model:
    """Read a model file. `library` is that of its results until it is given a DataFrame."""
    content = pathlib.Path(path).read_bytes()
    try:
        json.loads(content)["format"]
    except (ValueError, LookupError, TypeError) as cause:
        raise Error(f"{path} is not a model file") from cause
    return Model(content, tuple(families), Style(library) if library else Style())


@explained(keywords.Inspect)
def inspect(data: Data, **options: Unpack[keywords.Inspect]) -> Result:
    """Say what is read from the data, and how."""
    with Call("inspect", options) as call:
        call.read(data)
        call.run("--json")
        return Result(call.fields(call.printed))


@explained(keywords.Evaluate)
def evaluate(data: Data, **options: Unpack[keywords.Evaluate]) -> Result:
    """Check forecasts on the past: the model's `crps`, `mase` and `coverage`, and `forecasts` by model and series."""
    with Call("evaluate", options) as call:
        call.read(data)
        call.run("--json", f"--output={call.file('table.parquet')}")
        return Result(call.fields(call.printed) | {"forecasts": call.frame()} | call.extras())


@explained(keywords.Backtest)
def backtest(data: Data, **options: Unpack[keywords.Backtest]) -> Result:
    """Test value at risk walking forward. The result's `last` is the last model, which was tested."""
    with Call("backtest", options) as call:
        call.read(data)
        path = call.file("model.json")
        call.name_weights(lambda: _assets(data, options))
        days = pathlib.Path(str(call.given.get("per_row")))
        if not isinstance(call.given.get("per_row"), str | os.PathLike):
            days = call.file("per_row.parquet")
        call.run("--json", f"--output={path}", f"--per-row={days}")
        last = Model(path.read_bytes(), tuple(call.families), call.style.of_model())
        fields: dict[str, Any] = call.fields(call.printed) | call.extras() | {"last": last}
        losses = read_table(days) if days.suffix.lower() == ".parquet" else pyarrow.csv.read_csv(days)
        return Result(fields, draw=partial(_plot.backtest, call.style.frame(losses), "dcbn", fields["level"]))


def _assets(data: Data, options: Mapping[str, Any]) -> list[str]:
    """Return the variables that the program finds in the data, but for the exogenous ones."""
    with Call("inspect", {key: options[key] for key in options if key in keywords.Inspect.__annotations__}) as call:
        call.read(data)
        with warnings.catch_warnings(action="ignore"):  # the backtest gives them
            call.run("--json")
    given = options.get("exogenous") or []
    given = given.split(",") if isinstance(given, str) else [name_of(name) for name in given]
    names = [column["name"] for column in json.loads(call.printed)["columns"]]
    return [name for name in names if not any(fnmatchcase(name, pattern) for pattern in given)]


@explained(keywords.Spectrum)
def spectrum(data: Data, **options: Unpack[keywords.Spectrum]) -> Result:
    """Estimate spectra, coherence and the spectral graph. The files are kept only if `out` names a folder."""
    with Call("spectrum", options) as call:
        call.read(data)
        call.given.setdefault("out", call.file("spectrum"))
        return _folder(call)


@explained(keywords.Run)
def run(spec: Path | None = None, **options: Unpack[keywords.Run]) -> Result:
    """Run the experiment of a spec. A second call does only the tasks that are missing or changed."""
    with Call("run", options) as call:
        if spec is not None:
            call.read(spec)
        return _folder(call)


def check(*families: Family) -> None:
    """Test the mathematics of families, as `dcbn plugin check` does. Raise an Error that says what is wrong."""
    execute([], families, str)


def _folder(call: Call) -> Result:
    """Run a command that writes a folder, and return its tables, its JSON and its report."""
    call.run("--tables=parquet")
    summary, _, report = call.printed.rstrip().rpartition("The report is ")
    if not summary:  # a dry run, or a detached one
        return Result({}, call.printed)
    folder, fields = pathlib.Path(report).parent, dict[str, Any]()
    for name in (folder / ".dcbn" / "files").read_text("utf-8").splitlines():
        stem, suffix = os.path.splitext(name)
        if suffix == ".parquet":
            fields[stem] = call.style.frame(read_table(folder / name))
        elif name == "results.json":
            fields = call.fields((folder / name).read_text("utf-8")) | fields
    return Result(fields | {"report": (folder / "report.html").read_text("utf-8")}, summary)
