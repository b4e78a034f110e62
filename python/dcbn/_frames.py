"""Tables on their way to the program and back."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ._kinds import Frame

LIBRARIES = ("pandas", "polars", "pyarrow")
ROW = "__row__"
"""A column that impute carries along unmodelled, so that each of its rows can be told from an added one."""


def name_of(label: object) -> str:
    """Return the program's name for a column. Levels are joined as those of a file's header are."""
    return ("/".join(map(str, label)) if isinstance(label, tuple) else str(label)).strip() or "unnamed"


def library_of(data: object) -> str | None:
    modules = (ancestor.__module__.partition(".")[0] for ancestor in type(data).__mro__)
    return next((module for module in modules if module in LIBRARIES), None)


@dataclass(frozen=True)
class Style:
    """What the program does not keep of a table, so that its results can look like it."""

    library: str = field(default_factory=lambda: next(name for name in LIBRARIES if find_spec(name)))
    labels: dict[str, Any] = field(default_factory=dict)
    """The labels of the columns that differ from their names."""
    clock: Any = None
    """The Arrow type of the times."""

    def frame(self, table: pa.Table) -> Frame:
        for j, kind in enumerate(table.schema.types):
            seconds = table.column_names[j] == "time" and kind == pa.float64()
            if self.clock and (pa.types.is_timestamp(kind) or seconds and pa.types.is_duration(self.clock)):
                table = table.set_column(j, table.column_names[j], _as(table[j], self.clock))
        frame = self.convert(table)
        if self.labels and self.library != "pyarrow":
            for name in {"variable", "name", "from", "to", "a", "b"} & set(table.column_names):
                if table[name].type == pa.string():
                    frame = self._relabelled(frame, name)
            frame.columns = [self.labels.get(name, name) for name in frame.columns]
        return frame

    def _relabelled(self, frame: Frame, name: str) -> Frame:
        if self.library == "polars":
            return frame.with_columns(frame[name].replace(self.labels))
        return frame.assign(**{name: frame[name].map(lambda cell: self.labels.get(cell, cell))})

    def convert(self, table: pa.Table) -> Frame:
        if self.library == "polars":
            return import_module("polars").from_arrow(table)
        return table.to_pandas() if self.library == "pandas" else table


@dataclass(frozen=True)
class Recording:
    """A DataFrame, and the same as an Arrow table."""

    frame: Frame
    table: pa.Table
    style: Style

    @classmethod
    def of(cls, frame: Frame, library: str) -> "Recording":
        if type(frame).__name__ == "Series":
            frame = frame.to_frame("x1" if frame.name in (None, "") else frame.name)
        frame = frame.lazy().collect() if library == "polars" else frame
        given = list(frame.schema.names if library == "pyarrow" else frame.columns)
        names = [name_of(label) for label in given]
        if library == "pandas":
            named = frame.copy(deep=False)
            named.columns, named.attrs = names, {}
            table = pa.Table.from_pandas(named, preserve_index=True if frame.index.name else None)  # even a range
        else:
            table = (frame.to_arrow() if library == "polars" else pa.table(frame)).rename_columns(names)
        labels = {name: label for name, label in zip(names, given, strict=True) if repr(name) != repr(label)}
        clocks = [kind for kind in table.schema.types if pa.types.is_temporal(kind) or hasattr(kind, "freq")]
        return cls(frame, table, Style(library, labels, clocks[-1] if clocks else None))

    def filled(self, result: pa.Table, rows: pa.Array, modelled: Collection[str]) -> Frame:
        """Return this frame with impute's values. `rows` has their places in it, and null where its clock skipped."""
        if not rows.null_count:
            order = pc.sort_indices(rows)
            result, rows = result.take(order), rows.take(order)
        table = self.table.take(rows)
        for j, (name, kind) in enumerate(zip(table.column_names, table.schema.types, strict=True)):
            source = "time" if name not in result.column_names and kind == self.style.clock else name
            if source not in result.column_names or not (name in modelled or rows.null_count):
                continue
            column = _as(result[source], kind)
            if name in modelled or column.type == kind and column.null_count < table[j].null_count:
                table = table.set_column(j, name, column)
        frame = self.style.convert(table)
        if self.style.library != "pyarrow":
            frame.columns = self.frame.columns
        if self.style.library == "pandas" and not rows.null_count:
            frame.index = self.frame.index if len(rows) == len(self.table) else self.frame.index[rows.to_numpy()]
        return frame

    def indexed(self, rows: Frame) -> Frame:
        """Give a pandas table of this frame's rows their index. Without a clock, `time` counts rows from 1."""
        if self.style.library != "pandas" or rows["sequence"].nunique() > 1:
            return rows
        index, time = self.frame.index, rows["time"]
        if time.dtype.kind == "i":
            rows.index = index[time - 1]
        elif time.dtype == index.dtype or index.name and index.dtype.kind == "i" and time.isin(index).all():
            rows.index = import_module("pandas").Index(time.array, index.dtype, name=index.name)
        return rows


def filled(recordings: Sequence[Recording], result: pa.Table, modelled: Collection[str]) -> Iterator[Frame]:
    """Deal impute's rows out to the recordings, by their numbers. An added row goes with the one before it."""
    columns = [pc.if_else(pc.equal(c, ""), None, c) if c.type == pa.string() else c for c in result.columns]
    result = pa.table(columns, result.column_names)
    numbers = result[ROW].cast(pa.float64()).cast(pa.int64())
    near, start = pc.fill_null_backward(pc.fill_null_forward(numbers)).to_numpy(), 0
    for recording in recordings:
        own = (near >= start) & (near < start + len(recording.table))
        yield recording.filled(result.filter(own), pc.subtract(numbers.filter(own), start), modelled)
        start += len(recording.table)


def _as(column: pa.ChunkedArray, kind: Any) -> pa.ChunkedArray:
    """Return the column in a type of the input, unless that would change a value."""
    if pa.types.is_timestamp(column.type):
        if hasattr(kind, "freq"):
            return pa.chunked_array([pa.array(column.to_pandas().dt.to_period(kind.freq))])
        if getattr(kind, "tz", None) and not column.type.tz:
            column = pc.assume_timezone(column, kind.tz, ambiguous="earliest", nonexistent="latest")
    elif pa.types.is_duration(kind) and pa.types.is_floating(column.type):
        column = pc.round(pc.multiply(column, 1e9)).cast(pa.int64()).cast(pa.duration("ns"))
    with suppress(pa.ArrowException):
        if column.type != kind and (cast := column.cast(kind)).cast(column.type).equals(column):
            return cast
    return column


def write_table(table: pa.Table, path: Path) -> None:
    pq.write_table(table, path, compression="none", use_dictionary=False, write_statistics=False)


def write_array(data: Any, path: Path) -> None:
    array = np.ma.asanyarray(data).astype(float, casting="same_kind", copy=False)
    with path.open("wb") as file:
        np.save(file, array.filled(np.nan))


def read_table(path: Path) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return file.read()
