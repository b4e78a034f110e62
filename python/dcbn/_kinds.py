"""The kinds of keyword. The mark on each says how its value becomes a flag."""

import os
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from typing import Annotated, Any, TypedDict

from dcbn_plugin.families import Family

Path = str | os.PathLike[str]
Frame = Any
"""A DataFrame of the library that the data came in."""
Data = Any
"""A DataFrame, Series, Arrow table, array or path; or a list or dict of them, one for each recording."""

Value = Path | float | date | timedelta | Family | Iterable[Any]
Listed = Annotated[Value, "one flag, with commas"]
Repeated = Annotated[Value, "a flag for each item, or for each KEY=VALUE of a dict"]
Input = Annotated[Path | Mapping[Any, float] | Frame, "a file, or a table to write to one"]
Output = Annotated[bool | Path, "a file to write, or True to have the result returned"]


class Served(TypedDict, total=False):
    families: Iterable[Family]
