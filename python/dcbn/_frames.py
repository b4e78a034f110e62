"""Tables on their way to the program."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ._kinds import Frame

LIBRARIES = ("pandas", "polars", "pyarrow")
INDEX = "__index_level_0__"
"""Arrow's name for a pandas index that has none."""


def name_of(label: object) -> str:
    """Return the program's name for a label. Levels are joined as those of a file's header are."""
    text = "/".join(map(str, label)) if isinstance(label, tuple) else str(label)
    return unicodedata.normalize("NFC", text.strip()) or "unnamed"


def library_of(data: object) -> str | None:
    modules = (ancestor.__module__.partition(".")[0] for ancestor in type(data).__mro__)
    return next((module for module in modules if module in LIBRARIES), None)


@dataclass(frozen=True)
class Recording:
    """A DataFrame, and the same as an Arrow table: its columns under the program's names, and then its index."""

    library: str
    frame: Frame
    table: pa.Table
    labels: dict[str, Any]
    """The labels of the columns that differ from their names."""

    @classmethod
    def of(cls, frame: Frame, library: str) -> "Recording":
        if type(frame).__name__ == "Series":
            frame = frame.to_frame("x1" if frame.name in (None, "") else frame.name)
        frame = frame.lazy().collect() if library == "polars" else frame
        given = list(frame.schema.names if library == "pyarrow" else frame.columns)
        names = [name_of(label) for label in given]
        if len(set(names)) < len(names):
            raise ValueError(f"two columns are named {max(names, key=names.count)!r}; rename one")
        if library == "pandas":
            table = _from_pandas(frame, names)
        else:
            table = (frame.to_arrow() if library == "polars" else pa.table(frame)).rename_columns(names)
        labels = {name: label for name, label in zip(names, given, strict=True) if repr(name) != repr(label)}
        return cls(library, frame, table, labels)

    def position(self, name: str) -> int | None:
        """Return that of the column that the program calls so, in whatever letter case."""
        if exact := self.table.schema.get_all_field_indices(name):
            return int(exact[0])
        alike = (j for j, own in enumerate(self.table.column_names) if name_of(own).casefold() == name.casefold())
        return next(alike, None)

    def column(self, name: str) -> pa.ChunkedArray | None:
        return None if (j := self.position(name)) is None else self.table[j]


def levels_of(frame: Frame) -> Iterator[Any]:
    return (frame.index.get_level_values(k) for k in range(frame.index.nlevels))


def _from_pandas(frame: Frame, names: list[str]) -> pa.Table:
    named = frame.copy(deep=False)
    named.columns, named.attrs = names, {}
    for j, kind in enumerate(frame.dtypes):
        if not (isinstance(kind, np.dtype) and kind.kind in "fiubmM"):
            named.isetitem(j, _storable(frame.iloc[:, j]))
    levels = [_storable(level) for level in levels_of(frame)]
    named.index = levels if len(levels) > 1 else levels[0]
    named.index = named.index.set_names([None if name is None else name_of(name) for name in frame.index.names])
    return pa.Table.from_pandas(named, preserve_index=True if frame.index.name is not None else None)  # even a range


def _storable(values: Any) -> Any:
    """Return a Series or an Index in a type that Parquet has: as text, if it holds intervals or mixed objects."""
    if hasattr(values.dtype, "fill_value"):
        return values.astype(values.dtype.subtype)  # it is sparse
    inner = values.dtype.categories if values.dtype.name == "category" else values
    if not inner.dtype.name.startswith(("interval", "complex")):
        try:
            if inner.dtype.name != "object" or not pa.types.is_nested(pa.array(inner, from_pandas=True).type):
                return values
        except (pa.ArrowException, OverflowError):
            pass
    return values.astype(object).map(str, na_action="ignore")


def write_table(table: pa.Table, path: Path) -> None:
    pq.write_table(table, path, compression="none", use_dictionary=False, write_statistics=False)


def write_array(data: Any, path: Path) -> None:
    array = np.ma.asanyarray(data).astype(float, casting="same_kind", copy=False)
    with path.open("wb") as file:
        np.save(file, array.filled(np.nan))


def read_table(path: Path) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return file.read()


def __getattr__(name: str) -> Any:
    if name == "Style":  # where the pickles of earlier versions look for it
        return import_module("dcbn._style").Style
    raise AttributeError(name)
