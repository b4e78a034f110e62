"""scale.py DCBN [SEED]: prints the CPU seconds and the peak memory of large jobs on one core.

It needs NumPy, pandas and GNU time.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[np.float64]


def named(x: Array) -> pd.DataFrame:
    """Return the columns as a table."""
    return pd.DataFrame(x).add_prefix("c")


def remembering(shocks: Array, memory: float) -> Array:
    """Turn the columns into autoregressions, in place."""
    for t in range(1, len(shocks)):
        shocks[t] += memory * shocks[t - 1]
    return shocks


def stormy(rng: Generator, rows: int, columns: int) -> Array:
    """Return independent GARCH series with t errors."""
    x, variance = rng.standard_t(5, (rows, columns)) * np.sqrt(3 / 5), np.ones(columns)
    for row in x:
        row *= np.sqrt(variance)
        variance = 0.03 + 0.08 * row**2 + 0.89 * variance
    return np.asarray(x, np.float64)


def prices(rng: Generator, rows: int, columns: int) -> pd.DataFrame:
    """Return prices with a market and three further factors."""
    loadings = np.vstack([rng.uniform(0.5, 1.2, columns), rng.normal(0, 0.35, (3, columns))])
    returns = stormy(rng, rows, 4) @ loadings + stormy(rng, rows, columns)
    return named(50 * np.exp(0.01 * returns.cumsum(axis=0)))


def autoregressions(rng: Generator, rows: int, columns: int) -> pd.DataFrame:
    """Return series that have nothing to do with one another."""
    return named(remembering(rng.standard_normal((rows, columns)), 0.5))


def sales(rng: Generator, rows: int, columns: int) -> pd.DataFrame:
    """Return daily series with a weekly season and a factor."""
    week = np.sin(2 * np.pi * np.arange(rows)[:, None] / 7 + rng.normal(0, 0.5, columns))
    rest = remembering(rng.standard_normal((rows, columns)) + rng.normal(0, 0.5, (rows, 1)), 0.6)
    table = named(np.exp(rng.normal(4, 1, columns) + rng.uniform(0, 0.3, columns) * week + 0.1 * rest))
    table.insert(0, "date", pd.date_range("2020", periods=rows))
    return table


def panel(rng: Generator, rows: int, series: int) -> pd.DataFrame:
    """Return monthly series with a season and a wandering level, in long form."""
    year = np.sin(2 * np.pi * np.arange(rows) / 12 + rng.normal(0, 0.5, (series, 1)))
    level = rng.normal(4, 1, (series, 1)) + rng.normal(0, 0.03, (series, rows)).cumsum(axis=1)
    y = np.exp(level + rng.uniform(0, 0.3, (series, 1)) * year + rng.normal(0, 0.1, (series, rows)))
    months = pd.date_range("2020", periods=rows, freq="MS").strftime("%Y-%m-%d")
    return pd.DataFrame({"id": np.repeat(np.arange(series), rows), "date": np.tile(months, series), "y": y.ravel()})


def genes(rng: Generator, rows: int, columns: int) -> pd.DataFrame:
    """Return independent rows with two factors."""
    return named(
        rng.standard_normal((rows, columns)) + rng.standard_normal((rows, 2)) @ rng.normal(0, 0.5, (2, columns))
    )


FIT, RETURNS = "fit d.csv -o m.json", "fit d.csv --prepare log_returns -o m.json"
FORECAST = "forecast m.json d.csv --horizon 6 -o f.csv"

# Each job has its data, their columns and rows, the share of blank cells, and its commands.
JOBS: list[tuple[Callable[[Generator, int, int], pd.DataFrame], int, int, float, list[str]]] = [
    (prices, 450, 1250, 0, [RETURNS, "score m.json d.csv"]),
    (prices, 450, 1250, 0.02, [RETURNS, "score m.json d.csv"]),
    (prices, 2000, 1250, 0, [RETURNS]),
    (prices, 2000, 1250, 0.02, [RETURNS]),
    (autoregressions, 5000, 500, 0, [FIT, FORECAST]),
    (sales, 5000, 500, 0, [FIT, FORECAST]),
    (genes, 9900, 30, 0, [FIT]),
    (panel, 100000, 36, 0, [FIT + " --sequence id", FORECAST]),
    (autoregressions, 5, 1000000, 0.05, [FIT, "impute m.json d.csv -o f.csv"]),
]


def measure(program: Path, command: str) -> str:
    """Return the name of a command, its CPU seconds and its peak memory."""
    timed = ["/usr/bin/time", "-f", "%U %S %M", "-o", "time.txt", str(program), *command.split(), "--jobs", "1"]
    subprocess.run(timed, check=True, capture_output=True)
    user, system, kilobytes = map(float, Path("time.txt").read_text().split())
    return f"`{command.split()[0]}` {user + system:.1f} s, {kilobytes / 1024:.0f} MB"


def main() -> None:
    """Print a row for each job."""
    program, seed = Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 1
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for make, columns, rows, blank, commands in JOBS:
            rng = np.random.default_rng(seed)
            table = make(rng, rows, columns)
            if blank:
                table = table.mask(rng.random(table.shape) < blank)
            table.to_csv("d.csv", index=False, float_format="%.6g")
            cells = [make.__name__, f"{columns:,} × {rows:,}", f"{blank:.0%}", *(measure(program, c) for c in commands)]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
