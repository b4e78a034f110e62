"""One command: its files, and the flags that its keywords become."""

import csv
import difflib
import io
import json
import math
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import date, timedelta
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from dcbn_plugin.families import Family

from . import _kinds as kind
from . import keywords
from ._child import UsageError, execute
from ._frames import INDEX, Recording, library_of, name_of, read_table, write_array, write_table
from ._help import with_keywords
from ._style import Reading, Style


class Call:
    """A context in which the command's temporary files exist."""

    def __init__(self, command: str, given: Mapping[str, Any], style: Style | None = None) -> None:
        self.command, self.style = command, style or Style()
        self.kinds: dict[str, Any] = getattr(keywords, command.capitalize()).__annotations__
        for key in given.keys() - self.kinds:
            hint = "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(key, self.kinds, 1))
            raise TypeError(f"{command} has no keyword {key!r}{hint}")
        self.given = {key: _plain(value) for key, value in given.items() if value is not None}
        self.families: list[Family] = list(self.given.pop("families", []))
        self.arguments: list[str] = []
        self.recordings: list[Recording] = []
        self.titles = {INDEX: "index"}
        self.keys: dict[str, Any] = {}
        """The key in a list or dict that each recording's name stands for."""
        self.parts = 0
        self.reading = Reading(time=None, sequence=None, long="", recordings={})
        self.printed = self.notes = ""

    def __enter__(self) -> "Call":
        self.folder = tempfile.TemporaryDirectory(prefix="dcbn-")
        return self

    def __exit__(self, *_: object) -> None:
        self.folder.cleanup()

    def file(self, name: str, title: str = "") -> Path:
        """Return a temporary path, which messages call by its title."""
        path = Path(self.folder.name, name)
        self.titles[str(path)] = title or name
        return path

    def read(self, data: kind.Data) -> None:
        """Add one recording, or a list or dict of them."""
        if isinstance(data, Mapping) and any(getattr(part, "ndim", 2) == 1 for part in data.values()):
            raise TypeError("a dict holds recordings, each with its columns; make a DataFrame of a dict of columns")
        if isinstance(data, list | tuple) and data and not isinstance(data[0], Real | list | tuple):
            data = dict(enumerate(data))
        for key, part in data.items() if isinstance(data, Mapping) else [(None, data)]:
            self.parts += 1
            if isinstance(part, str | os.PathLike):
                self.arguments.append(re.sub("^-", "./-", os.fspath(part)))
                continue
            name = "data" if key is None else _file_name(key)
            if key is not None:
                self.keys[name] = key
                if name != name_of(key):
                    self.titles[name] = name_of(key)
            path = self.file(f"recordings/{name}", "data" if key is None else f"data[{key!r}]")
            path.parent.mkdir(exist_ok=True)
            path.touch(exist_ok=False)
            self.arguments.append(str(path))
            if not (library := library_of(part)):
                write_array(part, path)
                continue
            recording = Recording.of(part, library)
            write_table(recording.table, path)
            self.recordings.append(recording)

    def name_weights(self, names: Callable[[], list[str]]) -> None:
        """Give an array of weights the names of the assets, in the order of the data's columns."""
        weights: Any = self.given.get("weights")
        if not isinstance(weights, list | tuple | np.ndarray) and (
            library_of(weights) != "polars" or weights.shape[1:]
        ):
            return
        if any(_is_list(weight) for weight in weights):  # pairs of a name and a weight
            return
        order = self.recordings[0].table.column_names if self.recordings else []
        assets = sorted(names(), key=lambda name: order.index(name) if name in order else len(order))
        if len(weights) != len(assets):
            raise UsageError(f"there are {len(weights)} weights for the {len(assets)} assets {assets}; give a dict")
        self.given["weights"] = dict(zip(assets, weights, strict=True))

    def run(self, *flags: str) -> None:
        flags += tuple(f"--{key.rstrip('_').replace('_', '-')}={v}" for key in self.given for v in self._values(key))
        self.printed, self.notes, reading = execute([self.command, *self.arguments, *flags], self.families, self.reword)
        self.reading.update(reading)
        if self.recordings:
            self.style = Style.of(self.recordings, self.reading, self.whole)
        self.style = replace(self.style, recordings=self.keys)

    @property
    def whole(self) -> bool:
        """Whether all the data are frames, so that the program's rows are theirs."""
        return 0 < len(self.recordings) == self.parts

    def table(self, name: str = "table.parquet") -> pa.Table:
        return read_table(Path(self.folder.name, name))

    def extras(self) -> dict[str, Any]:
        """Return the outputs whose keyword was True: a report as HTML, and any other as a frame."""
        return {
            key: self.file(_file_of(key)).read_text("utf-8") if key == "report" else self.frame(_file_of(key))
            for key, value in self.given.items()
            if self.kinds[key] is kind.Output and value is True
        }

    def frame(self, name: str = "table.parquet") -> kind.Frame:
        return self.style.frame(self.table(name))

    def fields(self, text: str) -> dict[str, Any]:
        """Return a JSON object, with each list of records as a frame."""
        fields: dict[str, Any] = json.loads(text)
        for key, rows in fields.items():
            if rows and isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
                fields[key] = self.style.records(rows)
        return fields

    def reword(self, text: str) -> str:
        """Name keywords for flags, and arguments for temporary files."""
        for path in sorted(self.titles, key=len, reverse=True):
            text = text.replace(path, self.titles[path])
        return with_keywords(text)

    def _values(self, key: str) -> list[str]:
        value, mark = self.given[key], self.kinds[key]
        if mark is kind.Output and isinstance(value, bool):
            return [str(self.file(_file_of(key), key))] if value else []
        if mark is kind.Input and not isinstance(value, str | os.PathLike):
            write_table(self._named(_records(value)), self.file(key))
            return [str(self.file(key))]
        if mark is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        elif key in ("quantiles", "level") and _is_list(value):  # np.linspace gives 0.30000000000000004
            value = [round(x, 12) if isinstance(x, float) else x for x in value]
        if isinstance(value, Mapping):
            between = ".." if key == "bounds" else ","
            return [f"{name_of(name)}={self._text(item, between)}" for name, item in value.items()]
        if mark is kind.Repeated and _is_list(value):
            return [self._text(item) for item in value]
        if mark is kind.Listed and _is_list(value):
            line = io.StringIO()
            csv.writer(line).writerow(self._text(x) if isinstance(x, timedelta) else name_of(x) for x in value)
            return [line.getvalue().removesuffix("\r\n") or ("none" if key == "lags" else "")]
        return [self._text(value)]

    def _named(self, table: pa.Table) -> pa.Table:
        """Return a table with the program's names for the keys of recordings, as a forecast has them."""
        if not self.keys or "sequence" not in table.column_names:
            return table
        names = [_file_name(key) for key in table["sequence"].to_pylist()]
        return table.set_column(table.column_names.index("sequence"), "sequence", [names])

    def _text(self, value: Any, between: str = ",") -> str:
        match value:
            case Family():
                self.families += [] if value in self.families else [value]
                return value.name
            case date():
                return value.isoformat()
            case timedelta():
                return f"{value.total_seconds():f}s"
            case float() if math.isinf(value) and between == "..":
                return ""
        if _is_list(value):
            return between.join(self._text(item, between) for item in value)
        return "" if value is None else str(value)


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.bool_ | np.integer) else value


def _file_name(key: object) -> str:
    """Return the name of a recording's file, which is the program's name for it. No two keys share one."""
    return re.sub(r"[^\w. -]|^\.|\.$", lambda match: "".join(f"%{b:02X}" for b in match[0].encode()), name_of(key))


def _file_of(key: str) -> str:
    return "report.html" if key == "report" else f"{key}.parquet"


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _records(value: Any) -> pa.Table:
    """Return a dict or a pandas Series of weights as a table. A Series named exposure holds money."""
    if (library := library_of(value)) and type(value).__name__ != "Series":
        if library == "pandas":  # labels may be tuples, or of several types
            labels = [n for n in ("variable", "sequence", "name") if n in value.columns and value[n].dtype == object]
            value = value.assign(**{name: value[name].map(name_of) for name in labels})
        recording = Recording.of(value, library)
        names = recording.table.column_names
        dated = INDEX in names and (pa.types.is_temporal(unit := recording.table[INDEX].type) or hasattr(unit, "freq"))
        index = "date" if dated else "name"
        return recording.table.rename_columns([index if n == INDEX and index not in names else n for n in names])
    heading = "exposure" if getattr(value, "name", None) == "exposure" else "weight"
    pairs = dict(value)
    return pa.table({"name": [name_of(name) for name in pairs], heading: [float(x) for x in pairs.values()]})
