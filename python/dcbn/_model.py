"""A fitted model, and the questions that it answers."""

import json
import os
import shutil
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path as File
from tempfile import TemporaryDirectory
from typing import Any, Unpack

from dcbn_plugin.families import Family

from . import _plot, keywords
from ._call import Call
from ._child import Error
from ._help import explained
from ._history import history_of
from ._kinds import Data, Frame, Path
from ._result import Result, page, preformatted
from ._rows import filled, scored
from ._style import Style


@dataclass(frozen=True, repr=False)
class Model:
    """A model file in memory. Make one with fit or load. Each method runs the command of its name."""

    content: bytes
    families: tuple[Family, ...] = field(default=(), compare=False)
    _style: Style = field(default_factory=Style, compare=False)
    _summary: str = field(default="", compare=False)
    _data: Data = field(default=None, compare=False)
    """The training data, for the report in a notebook. They stay out of a pickle."""

    @explained(keywords.Graph)
    def edges(self, **options: Unpack[keywords.Graph]) -> Frame:
        """Return the graph, with a row for each edge. The command is `graph`."""
        with self._call("graph", None, options) as call:
            edges = _tables(call)
            _plot.attach(edges, _plot.graph)
            return edges

    def plot(self, ax: Any = None) -> Any:
        """Draw the graph with matplotlib, and return the axes."""
        return _plot.graph(self.edges(), ax=ax)

    @explained(keywords.Score)
    def score(self, data: Data, **options: Unpack[keywords.Score]) -> Result:
        """Say how likely the data are, in bits. per_row=True adds a table of rows."""
        with self._call("score", data, options) as call:
            call.run("--json")
            extras = call.extras()
            if "per_row" not in extras:
                again: Any = {**options, "per_row": True}
                return Result(call.fields(call.printed), draw=lambda ax: self.score(data, **again).plot(ax))
            if call.whole and not call.reading["long"]:
                extras["per_row"] = scored(call.recordings, call.table("per_row.parquet"), call.style)
            return Result(call.fields(call.printed) | extras, draw=partial(_plot.scores, extras["per_row"]))

    @explained(keywords.Forecast)
    def forecast(self, data: Data, **options: Unpack[keywords.Forecast]) -> Frame:
        """Predict the steps after the data, with a row for each step and variable. report=False spares the charts."""
        with self._call("forecast", data, options) as call:
            report = call.file("report.html") if options.get("report") in (None, True) else options["report"]
            result = _tables(call, f"--report={report}") if report else _tables(call)
            table = result[0] if isinstance(result, tuple) else result
            _plot.attach(table, partial(_plot.forecast, history=history_of(call)))
            if report and hasattr(table, "_repr_html_"):  # set on the instance, so that the frame stays a plain one
                shown = partial(_show, table, File(str(report)).read_text("utf-8"))
                object.__setattr__(table, "_repr_html_", shown)
            return result

    @explained(keywords.Impute)
    def impute(self, data: Data, **options: Unpack[keywords.Impute]) -> Frame:
        """Return the data with their gaps filled: for a DataFrame one like it, and for several a list or dict."""
        with self._call("impute", data, options) as call:
            call.run(f"--output={call.file('table.parquet')}")
            if "rows" not in call.reading or not call.whole:
                return _with(call.frame(), call.extras().values())
            parts = list(filled(call.recordings, call.table(), call.reading))
            if isinstance(data, Mapping):
                return _with(dict(zip(data, parts, strict=True)), call.extras().values())
            return _with(parts if isinstance(data, list | tuple) else parts[0], call.extras().values())

    @explained(keywords.Simulate)
    def simulate(self, history: Data = None, **options: Unpack[keywords.Simulate]) -> Frame:
        """Draw new sequences, after a history if there is one."""
        with self._call("simulate", history, options) as call:
            return _tables(call)

    @explained(keywords.Risk)
    def risk(self, data: Data, **options: Unpack[keywords.Risk]) -> Result:
        """Measure a portfolio's value at risk and expected shortfall."""
        with self._call("risk", data, options) as call:
            call.name_weights(self._assets)
            call.run("--json")
            return Result(call.fields(call.printed) | call.extras())

    @explained(keywords.Update)
    def update(self, data: Data, **options: Unpack[keywords.Update]) -> "Model":
        """Return the model in its state after the new rows. Its parameters stay as they are."""
        with self._call("update", data, options) as call:
            call.run(f"--output={call.file('updated.json')}")
            return replace(self, content=call.file("updated.json").read_bytes())

    @explained(keywords.Report)
    def report(self, data: Data, **options: Unpack[keywords.Report]) -> Result:
        """Make the page of the model and its checks on the data. The HTML is the result's `report`."""
        with self._call("report", data, options) as call:
            call.run(f"--output={call.file('report.html')}")
            return Result({"report": call.file("report.html").read_text("utf-8")}, repr(self))

    def save(self, path: Path) -> None:
        """Write the model file, whole or not at all."""
        target = File(path).resolve()
        with TemporaryDirectory(dir=target.parent) as folder:
            draft = File(folder, "model")
            with draft.open("wb") as file:
                file.write(self.content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)

    def __repr__(self) -> str:
        model = json.loads(self.content)
        return self._summary or f"A dcbn model of {len(model['columns'])} variables, fitted to {model['rows']} rows."

    def _repr_html_(self) -> str:
        with warnings.catch_warnings(action="ignore"), suppress(Error):
            if self._data is not None:
                return page(preformatted(repr(self)), self.report(self._data).report)
            with self._call("graph", None, {}) as call:
                call.run("--format=svg")
                return page(preformatted(repr(self)), call.printed)
        return preformatted(repr(self))  # a dense model has no graph

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_data": None}

    def _assets(self) -> list[str]:
        model = json.loads(self.content)
        given = {variable["name"] for variable in model["variables"] if variable.get("exogenous")}
        return [name for name in model["columns"] if name not in given]

    @contextmanager
    def _call(self, command: str, data: Data, options: Mapping[str, Any]) -> Iterator[Call]:
        with Call(command, options, self._style) as call:
            call.families += [family for family in self.families if family not in call.families]
            path = call.file("model.json", "the model")
            path.write_bytes(self.content)
            call.arguments.append(str(path))
            if data is not None:
                call.read(data)
            yield call


def _show(table: Frame, report: str) -> str:
    return page(type(table)._repr_html_(table) or "", report)


def _tables(call: Call, *flags: str) -> Frame:
    call.run(f"--output={call.file('table.parquet')}", *flags)
    return _with(call.frame(), call.extras().values())


def _with(result: Any, extras: Iterable[Any]) -> Any:
    return (result, *extras) if extras else result
