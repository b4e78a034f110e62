"""A fitted model, and the questions that it answers."""

import json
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

from . import keywords
from ._call import Call
from ._child import Error
from ._frames import ROW, Style, filled
from ._kinds import Data, Frame, Path
from ._result import Result, page, preformatted


@dataclass(frozen=True, repr=False)
class Model:
    """A model file in memory. Make one with fit or load. Each method runs the command of its name."""

    content: bytes
    families: tuple[Family, ...] = field(default=(), compare=False)
    _style: Style = field(default_factory=Style, compare=False)
    _summary: str = field(default="", compare=False)
    _data: Data = field(default=None, compare=False)
    """The training data, for the report in a notebook. They stay out of a pickle."""

    def edges(self, **options: Unpack[keywords.Graph]) -> Frame:
        """Return the graph, with a row for each edge. The command is `graph`."""
        with self._call("graph", None, options) as call:
            return _tables(call)

    def score(self, data: Data, **options: Unpack[keywords.Score]) -> Result:
        """Say how likely the data are, in bits. per_row=True adds a table of rows."""
        with self._call("score", data, options) as call:
            call.run("--json")
            extras = call.extras()
            if "per_row" in extras and len(call.recordings) == 1:
                extras["per_row"] = call.recordings[0].indexed(extras["per_row"])
            return Result(call.fields(call.printed) | extras)

    def forecast(self, data: Data, **options: Unpack[keywords.Forecast]) -> Frame:
        """Predict the steps after the data, with a row for each step and variable. report=False spares the charts."""
        with self._call("forecast", data, options) as call:
            if options.get("report") is False:
                return _tables(call)
            report = call.file("report.html") if options.get("report") in (None, True) else options["report"]
            result = _tables(call, f"--report={report}")
            table = result[0] if isinstance(result, tuple) else result
            if hasattr(table, "_repr_html_"):  # set on the instance, so that the frame stays a plain one
                shown = partial(_show, table, File(str(report)).read_text("utf-8"))
                object.__setattr__(table, "_repr_html_", shown)
            return result

    def impute(self, data: Data, **options: Unpack[keywords.Impute]) -> Frame:
        """Return the data with their gaps filled: for a DataFrame one like it, and for several a list or dict."""
        with self._call("impute", None, options) as call:
            columns = json.loads(self.content)["columns"]
            call.read(data, number=() if options.get("draws") else columns)
            call.run(f"--output={call.file('table.parquet')}")
            table, recordings = call.table(), call.recordings
            if ROW not in table.column_names or len(recordings) < len(call.arguments) - 1:
                return _with(call.frame(), call.extras().values())
            parts = list(filled(recordings, table, columns))
            if isinstance(data, Mapping):
                return _with(dict(zip(data, parts, strict=True)), call.extras().values())
            return _with(parts if isinstance(data, list | tuple) else parts[0], call.extras().values())

    def simulate(self, history: Data = None, **options: Unpack[keywords.Simulate]) -> Frame:
        """Draw new sequences, after a history if there is one."""
        with self._call("simulate", history, options) as call:
            return _tables(call)

    def risk(self, data: Data, **options: Unpack[keywords.Risk]) -> Result:
        """Measure a portfolio's value at risk and expected shortfall."""
        with self._call("risk", data, options) as call:
            call.run("--json")
            return Result(call.fields(call.printed) | call.extras())

    def update(self, data: Data, **options: Unpack[keywords.Update]) -> "Model":
        """Return the model in its state after the new rows. Its parameters stay as they are."""
        with self._call("update", data, options) as call:
            call.run(f"--output={call.file('updated.json')}")
            return replace(self, content=call.file("updated.json").read_bytes())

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
            draft.write_bytes(self.content)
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
