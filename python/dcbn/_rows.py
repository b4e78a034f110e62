"""Results that have a row for each row of the data, and so go back into its frames."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ._frames import Recording, levels_of
from ._kinds import Frame
from ._style import Reading, Style, like


def scored(recordings: Sequence[Recording], table: pa.Table, style: Style) -> Frame:
    """Return the scores of the frames' own rows, in their order and with their index."""
    table = table.filter(pc.greater(table["row"], 0)).sort_by("row")
    rows = style.frame(table)
    if all(r.library == "pandas" for r in recordings):
        first, *others = (r.frame.index for r in recordings)
        rows.index = (first.append(others) if others else first).take(table["row"].to_numpy() - 1)
    return rows


def filled(recordings: Sequence[Recording], result: pa.Table, reading: Reading) -> Iterator[Frame]:
    """Deal impute's rows out to the frames. An added row goes with the one before it."""
    places = np.array(reading["rows"])
    numbers = pa.chunked_array([pa.array(places, mask=places < 0)])
    near, start = pc.fill_null_backward(pc.fill_null_forward(numbers)).to_numpy(), 0
    for recording in recordings:
        own = (near >= start) & (near < start + len(recording.table))
        columns = {
            j: like(result[k].filter(own), recording.table[j].type)
            for name, k in reading["written"].items()
            if (j := recording.position(name)) is not None
        }
        rows = pc.subtract(numbers.filter(own), start)
        yield (_in_pandas if recording.library == "pandas" else _in_arrow)(recording, rows, columns)
        start += len(recording.table)


def _in_arrow(recording: Recording, rows: pa.ChunkedArray, columns: dict[int, pa.ChunkedArray]) -> Frame:
    """Return the rows of a frame, of which an added one is null, with the columns at some positions replaced."""
    if recording.library == "polars":
        polars = import_module("polars")
        frame = recording.frame.select(polars.all().gather(polars.Series(rows)))
        return frame.with_columns(polars.Series(frame.columns[j], column) for j, column in columns.items())
    table = pa.table(recording.frame).take(rows)
    for j, column in columns.items():
        table = table.set_column(j, table.column_names[j], column)
    return table


def _in_pandas(recording: Recording, rows: pa.ChunkedArray, columns: dict[int, pa.ChunkedArray]) -> Frame:
    pandas, frame = import_module("pandas"), recording.frame
    positions, width = rows.fill_null(-1).to_numpy(), frame.shape[1]

    def values(j: int, given: Any) -> Any:
        if j not in columns:
            return _taken(given, positions)
        series = columns[j].to_pandas()
        if columns[j].type == recording.table[j].type and not isinstance(given.dtype, np.dtype):
            return series.astype(given.dtype).array
        return series.array

    out = pandas.DataFrame({j: values(j, frame.iloc[:, j]) for j in range(width)})
    out.columns, out.attrs = frame.columns, frame.attrs
    if not rows.null_count:
        out.index = frame.index if np.array_equal(positions, np.arange(len(frame))) else frame.index.take(positions)
    elif recording.table.num_columns > width:  # or the index is a range, which goes on
        levels = [pandas.Index(values(width + k, level)) for k, level in enumerate(levels_of(frame))]
        out.index = levels if len(levels) > 1 else levels[0]
        out.index.names = frame.index.names
    return out


def _taken(given: Any, positions: Any) -> Any:
    """Return cells of a Series or an Index, with a missing one for -1. Integers stay exact."""
    pandas, array = import_module("pandas"), given.array
    if given.dtype.kind in "iub" and isinstance(given.dtype, np.dtype | pandas.SparseDtype) and (positions < 0).any():
        array = pandas.array(given.to_numpy())
    return pandas.Series(array.take(positions, allow_fill=True), dtype=object if given.dtype == object else None)
