"""Results that are more than one table, and how results look in a notebook."""

import html
from collections.abc import Iterator, Mapping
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

    def __init__(self, fields: Mapping[str, Any], summary: str = "") -> None:
        self._fields, self._summary = dict(fields), summary.strip()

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
