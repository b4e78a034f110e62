"""One command: its files, and the flags that its keywords become."""

import csv
import difflib
import io
import json
import os
import re
import tempfile
from collections.abc import Collection, Iterable, Mapping
from datetime import date, timedelta
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from dcbn_plugin.families import Family

from . import _kinds as kind
from . import keywords
from ._child import execute
from ._frames import ROW, Recording, Style, library_of, name_of, read_table, write_array, write_table

_INDEX = "__index_level_0__"
"""Arrow's name for a pandas index that has none."""


class Call:
    """A context in which the command's temporary files exist."""

    def __init__(self, command: str, given: Mapping[str, Any], style: Style | None = None) -> None:
        self.command, self.style = command, style or Style()
        self.kinds: dict[str, Any] = getattr(keywords, command.capitalize()).__annotations__
        for key in given.keys() - self.kinds:
            hint = "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(key, self.kinds, 1))
            raise TypeError(f"{command} has no keyword {key!r}{hint}")
        self.given = {key: value for key, value in given.items() if value is not None}
        self.families: list[Family] = list(self.given.pop("families", []))
        self.arguments: list[str] = []
        self.recordings: list[Recording] = []
        self.titles = {_INDEX: "index"}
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

    def read(self, data: kind.Data, number: Collection[str] = ()) -> None:
        """Add one recording, or a list or dict of them. Number the rows of frames with these columns."""
        if isinstance(data, Mapping) and any(getattr(part, "ndim", 2) == 1 for part in data.values()):
            raise TypeError("a dict holds recordings, each with its columns; make a DataFrame of a dict of columns")
        if isinstance(data, list | tuple) and data and not isinstance(data[0], Real | list | tuple):
            data = dict(enumerate(data))
        for key, part in data.items() if isinstance(data, Mapping) else [(None, data)]:
            if isinstance(part, str | os.PathLike):
                self.arguments.append(re.sub("^-", "./-", os.fspath(part)))
                continue
            name = "data" if key is None else re.sub(r"[^\w. -]|^\.", "_", name_of(key))
            path = self.file(f"recordings/{name}", "data" if key is None else f"data[{key!r}]")
            path.parent.mkdir(exist_ok=True)
            path.touch(exist_ok=False)
            self.arguments.append(str(path))
            if not (library := library_of(part)):
                write_array(part, path)
                continue
            recording = Recording.of(part, library)
            table, self.style = recording.table, recording.style
            if number and set(number) <= set(table.column_names):
                table = table.append_column(ROW, [sum(len(r.table) for r in self.recordings) + np.arange(len(table))])
            write_table(table, path)
            self.recordings.append(recording)

    def run(self, *flags: str) -> None:
        flags += tuple(f"--{key.rstrip('_').replace('_', '-')}={v}" for key in self.given for v in self._values(key))
        self.printed, self.notes = execute([self.command, *self.arguments, *flags], self.families, self.reword)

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
        """Return a JSON object, with each list of flat records as a frame."""
        fields: dict[str, Any] = json.loads(text)
        for key, rows in fields.items():
            records = rows and isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
            if records and not any(isinstance(cell, dict | list) for row in rows for cell in row.values()):
                names = dict.fromkeys(name for row in rows for name in row)
                fields[key] = self.style.frame(pa.table({name: [row.get(name) for row in rows] for name in names}))
        return fields

    def reword(self, text: str) -> str:
        """Name keywords for flags, and arguments for temporary files."""
        for path in sorted(self.titles, key=len, reverse=True):
            text = text.replace(path, self.titles[path])
        return _FLAG.sub(_keyword, text).replace("required flag(s)", "required keyword")

    def _values(self, key: str) -> list[str]:
        value, mark = self.given[key], self.kinds[key]
        if mark is kind.Output and isinstance(value, bool):
            return [str(self.file(_file_of(key), key))] if value else []
        if mark is kind.Input and not isinstance(value, str | os.PathLike):
            write_table(_records(value), self.file(key))
            return [str(self.file(key))]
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

    def _text(self, value: Any, between: str = ",") -> str:
        match value:
            case Family():
                self.families += [] if value in self.families else [value]
                return value.name
            case date():
                return value.isoformat()
            case timedelta():
                return f"{value.total_seconds():f}s"
        return between.join(map(self._text, value)) if _is_list(value) else "" if value is None else str(value)


_FLAG = re.compile(
    r""""--([a-z-]+)" flag|(?<![\w"-])--([a-z][a-z-]*)(?:[ =](-?\d[\d.]*\b|'[^']*'|"[^"]*"|none|false|\w+_\w+))?"""
)


def _keyword(match: re.Match[str]) -> str:
    name, value = (match[1] or match[2]).replace("-", "_"), match[3]
    name += "_" * (name in ("from", "class"))
    if value and value[0].isalpha():
        value = "False" if value == "false" else repr(value)
    return f"{name}={value}" if value else f"`{name}`"


def _file_of(key: str) -> str:
    return "report.html" if key == "report" else f"{key}.parquet"


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _records(value: Any) -> pa.Table:
    """Return a dict or a pandas Series of weights as a table. A Series named exposure holds money."""
    if (library := library_of(value)) and type(value).__name__ != "Series":
        recording = Recording.of(value, library)
        index = "date" if recording.style.clock else "name"
        names = recording.table.column_names
        return recording.table.rename_columns([index if n == _INDEX and index not in names else n for n in names])
    heading = "exposure" if getattr(value, "name", None) == "exposure" else "weight"
    pairs = dict(value)
    return pa.table({"name": [name_of(name) for name in pairs], heading: [float(x) for x in pairs.values()]})
