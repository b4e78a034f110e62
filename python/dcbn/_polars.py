"""A polars DataFrame whose instances may have a `plot` of their own."""

from typing import Any

import polars


class DataFrame(polars.DataFrame):
    @property
    def plot(self) -> Any:
        return self.__dict__["plot"] if "plot" in self.__dict__ else super().plot
