"""Tables on their way back from the program, which get the labels and types of the data."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ._frames import LIBRARIES, Recording, name_of
from ._kinds import Frame


class Reading(TypedDict, total=False):
    """How the program says that it read the data."""

    time: list[str] | None
    sequence: list[str] | None
    long: str
    """The column of the variables' names, in long form."""
    recordings: dict[str, int]
    """A row of the data, from 1, for the name of each recording."""
    rows: list[int]
    """The row of the data, from 0, of each that impute returns; -1 for one that it adds."""
    written: dict[str, int]
    """The position in that table of each column that is not just a copy."""


@dataclass(frozen=True)
class Style:
    """What the program does not keep of a table, so that its results can look like it."""

    library: str = field(default_factory=lambda: next(name for name in LIBRARIES if find_spec(name)))
    labels: dict[str, Any] = field(default_factory=dict)
    """The labels of the variables that differ from their names."""
    clock: Any = None
    """The Arrow type of the times."""
    time_name: str = "time"
    recordings: dict[str, Any] = field(default_factory=dict)
    """The key of each recording that was given in a list or dict."""
    keys: pa.Table | None = None
    """The names of the recordings, and then the columns of the data that tell them apart."""

    @classmethod
    def of(cls, recordings: Sequence[Recording], reading: Reading, whole: bool) -> "Style":
        """Return the style of frames. `whole` says that they are all the data, so that its rows are theirs."""
        first = recordings[0]
        style = cls(first.library, {name: label for r in recordings for name, label in r.labels.items()})
        time, *parts = reading["time"] or [""]
        if (times := first.column(time)) is not None and (not parts or pa.types.is_timestamp(times.type)):
            style = replace(style, clock=times.type, time_name=time)
        for names in (r.column(reading["long"]) for r in recordings if reading["long"]):
            labels = [] if names is None else names.unique().drop_null().to_pylist()
            style.labels.update({name_of(label): label for label in labels if repr(name_of(label)) != repr(label)})
        if whole and reading["sequence"]:
            style = replace(style, keys=_keys(recordings, reading))
        return style

    def of_model(self) -> "Style":
        return replace(self, recordings={}, keys=None)

    def frame(self, table: pa.Table) -> Frame:
        for j, name in enumerate(table.column_names):
            if self.clock and name in ("time", self.time_name):
                table = table.set_column(j, name, like(table[j], self.clock))
        texts = [name for name in table.column_names if table[name].type == pa.string()]
        pending = {
            name: self.labels for name in texts if name in ("variable", "name", "series", "from", "to", "a", "b")
        }
        for name in {"sequence", "recording"}.intersection(texts):
            pending[name] = self.recordings
            table = self._keyed(table, name)
        frame = self.convert(table)
        for name, labels in pending.items():
            if labels and table[name].type == pa.string():
                frame = self._relabelled(frame, name, [labels.get(cell, cell) for cell in table[name].to_pylist()])
        if self.library == "pandas" and self.labels:
            frame.columns = [self.labels.get(name, name) for name in frame.columns]
        elif self.library == "polars":
            frame = frame.rename({k: v for k, v in self.labels.items() if k in frame.columns and isinstance(v, str)})
        return frame

    def records(self, rows: list[dict[str, Any]]) -> Frame:
        """Return a list of JSON objects as a frame. A cell may hold a list or dict."""
        columns = {name: [row.get(name) for row in rows] for name in {name: 0 for row in rows for name in row}}
        nested = {name for name, cells in columns.items() if any(isinstance(cell, dict | list) for cell in cells)}
        texts = {name: [json.dumps(cell) for cell in columns[name]] for name in nested}
        frame = self.frame(pa.table(columns | texts))
        for name in nested:
            frame = self._relabelled(frame, name, columns[name])
        return frame

    def _keyed(self, table: pa.Table, name: str) -> pa.Table:
        """Replace the names of recordings by their key, or follow them with their several keys."""
        if self.keys is None:
            return table
        rows, j = pc.index_in(table[name], self.keys[0]), table.column_names.index(name)
        if rows.null_count:
            return table
        if self.keys.num_columns == 2:
            return table.set_column(j, name, self.keys[1].take(rows))
        for key in reversed(self.keys.column_names[1:]):
            if key not in table.column_names:
                table = table.add_column(j + 1, key, self.keys[key].take(rows))
        return table

    def _relabelled(self, frame: Frame, name: str, cells: list[Any]) -> Frame:
        if self.library == "pandas":
            frame[name] = import_module("pandas").Series(cells, frame.index)
            return frame
        try:
            column = pa.array(cells)
        except (pa.ArrowException, OverflowError):  # the cells are of several types, and stay text
            return frame
        if self.library == "polars":
            return frame.with_columns(import_module("polars").Series(name, column))
        return frame.set_column(frame.column_names.index(name), name, column)

    def convert(self, table: pa.Table) -> Frame:
        if self.library == "polars":
            return import_module("polars").from_arrow(table)
        return table.to_pandas() if self.library == "pandas" else table


def _keys(recordings: Sequence[Recording], reading: Reading) -> pa.Table | None:
    rows: Mapping[str, int] = reading["recordings"]
    keys = {"": pa.chunked_array([list(rows)])}
    for name in reading["sequence"] or []:
        parts = [r.column(name) for r in recordings]
        if any(part is None or part.type != parts[0].type for part in parts):  # type: ignore[union-attr]
            return None
        chunks = [chunk for part in parts if part is not None for chunk in part.chunks]
        keys[name] = pa.chunked_array(chunks).take(np.array(list(rows.values())) - 1)
    distinct = set(zip(*(column.to_pylist() for column in list(keys.values())[1:]), strict=True))
    return pa.table(keys) if len(distinct) == len(rows) else None  # or they are told apart by their frames too


def like(column: pa.ChunkedArray, kind: Any) -> pa.ChunkedArray:
    """Return the column in a type of the data, unless that would change a value."""
    if column.type == kind:
        return column
    if pa.types.is_timestamp(column.type):
        if hasattr(kind, "freq"):
            return pa.chunked_array([pa.array(column.to_pandas().dt.to_period(kind.freq))])
        if not pa.types.is_timestamp(kind) and not pa.types.is_date(kind):
            return column
        if getattr(kind, "tz", None) and not column.type.tz:
            column = pc.assume_timezone(column, kind.tz, ambiguous="earliest", nonexistent="latest")
    elif pa.types.is_duration(kind) and pa.types.is_floating(column.type):
        column = pc.round(pc.multiply(column, 1e9)).cast(pa.int64()).cast(pa.duration("ns"))
    elif pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return column.cast(kind) if pa.types.is_string(column.type) else column
    with suppress(pa.ArrowException):
        if (cast := column.cast(kind)).cast(column.type).equals(column):
            return cast
    return column
