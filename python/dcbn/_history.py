"""The last values of the data, which a forecast's chart shows before it."""

from typing import Any

import numpy as np
import pyarrow as pa

from ._call import Call
from ._frames import name_of
from ._plot import History, cells
from ._style import like

ROWS = 100


def history_of(call: Call) -> History | None:
    """Return the history of a forecast that continues the values of one frame, with at most one column of each role."""
    time, sequence, long = call.reading["time"] or [], call.reading["sequence"] or [], call.reading["long"]
    if not call.whole or len(call.recordings) > 1 or call.given.get("changes") or long or len(time) > 1:
        return None
    recording = call.recordings[0]

    def history(variable: str, key: Any) -> tuple[Any, Any] | None:
        columns = {name: recording.column(name) for name in [variable, *time, *sequence]}
        if any(column is None for column in columns.values()):
            return None
        table = pa.table(columns)
        values = like(table[variable], pa.float64()).to_numpy()
        times = cells(table, time[0]) if time else np.arange(len(table))
        if values.dtype.kind != "f":
            return None
        if times.dtype.kind == "O":
            try:
                times = times.astype("datetime64[us]")
            except ValueError:  # the program alone reads such dates
                return None
        rows = np.argsort(times, kind="stable")
        if key is not None and sequence:
            keys = zip(*(table[name].to_pylist() for name in sequence), strict=True)
            rows = rows[np.array([":".join(map(name_of, own)) == name_of(key) for own in keys])[rows]]
        return times[rows[-ROWS:]], values[rows[-ROWS:]]

    return history
