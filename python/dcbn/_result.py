"""Results that are more than one table, and how results look in a notebook."""

import html
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from ._frames import library_of


def page(summary: str, report: str | None) -> str:
    """Return HTML with the report in a frame, where its scripts cannot reach the notebook."""
    if not report:
        return summary
    style = "width: 100%; height: 720px; border: 0"
    source = html.escape(report)
    return f'{summary}<iframe sandbox="allow-scripts allow-downloads" style="{style}" srcdoc="{source}"></iframe>'


def preformatted(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>"


class Result(Mapping[str, Any]):
    """A command's numbers and tables, as attributes or keys, under the names of its JSON and its files."""

    _draw: Callable[..., Any] | None = None

    def __init__(self, fields: Mapping[str, Any], summary: str = "", draw: Callable[..., Any] | None = None) -> None:
        self._fields, self._summary = dict(fields), summary.strip()
        self._draw = draw

    def plot(self, ax: Any = None) -> Any:
        """Draw a score's surprises or a backtest's losses with matplotlib, and return the axes."""
        if self._draw is None:
            raise TypeError(
                "only a backtest and a score have a chart, and a score keeps it in a pickle with per_row=True"
            )
        return self._draw(ax=ax)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out a chart that is a closure, since it holds the data."""
        return self.__dict__ | {"_draw": self._draw if isinstance(self._draw, partial) else None}

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(name if name.startswith("_") else f"there is no {name!r}, but {', '.join(self)}")
        return self._fields[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        if self._summary:
            return f"{self._summary}\n\nFields: {', '.join(self)}"
        numbers = [f"{k}: {v}" for k, v in self.items() if isinstance(v, str | int | float) and k != "report"]
        return "\n".join([*numbers, *(f"\n{k}:\n{v}" for k, v in self.items() if library_of(v))])

    def _repr_html_(self) -> str:
        return page(preformatted(repr(self)), self.get("report"))
