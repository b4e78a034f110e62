"""joint.py DCBN FOLDER: prints what the model's copula adds to another forecaster's quantiles.

FOLDER holds the data of the forecast suite. Only rows before its test windows are read.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]
DECILES, PATHS, MOST_ROWS, ERRORS = np.arange(1, 10) / 10, 400, 3520, 500

# Each set has its first test row, its steps, its period and its number of origins.
SETS = {
    "gefcom_load": (12432, 24, 24, 20),
    "etth1": (16460, 28, 24, 20),
    "nn5": (735, 28, 7, 8),
    "exchange": (6071, 28, 1, 20),
}

# Each takes values as [..., step, series].
WHOLES: list[Callable[[Array], Array]] = [
    lambda x: x.sum(axis=-1),
    lambda x: x.sum(axis=-2),
    lambda x: x.sum(axis=-1).max(axis=-1, keepdims=True),
]


def naive_deciles(past: pd.DataFrame, steps: int, period: int) -> pd.DataFrame:
    """Return those of a seasonal naive forecast and its last errors, as `--marginals` reads them."""
    x, parts = past.to_numpy(float), []
    for step in range(1, steps + 1):
        back = -(-step // period) * period
        values = x[step - 1 - back] + np.quantile((x[back:] - x[:-back])[-ERRORS:], DECILES, axis=0)
        parts.append(pd.DataFrame(values.T, columns=DECILES).add_prefix("q").assign(step=step, variable=past.columns))
    return pd.concat(parts)


def forecasts(program: str, data: pd.DataFrame, steps: int, period: int, origins: int) -> list[tuple[Array, Array]]:
    """Return the paths from each of the last origins, as [path, step, series], and what came."""
    first, results = len(data) - origins * steps, []
    with tempfile.TemporaryDirectory() as folder:
        for origin in range(first, len(data), steps):
            past = data[max(first - MOST_ROWS, 0) : origin]
            past.to_csv(Path(folder, "d.csv"))
            naive_deciles(past, steps, period).to_csv(Path(folder, "q.csv"), index=False)
            commands = ["fit d.csv -o m.json"] if origin == first else []
            for command in [*commands, f"forecast m.json d.csv --marginals q.csv --samples {PATHS} --paths p.csv"]:
                subprocess.run([program, *command.split()], cwd=folder, check=True, capture_output=True)
            paths = pd.read_csv(Path(folder, "p.csv"))[data.columns].to_numpy(float).reshape(PATHS, steps, -1)
            results.append((paths, data[origin : origin + steps].to_numpy(float)))
    return results


def judge(results: list[tuple[Array, Array]], whole: Callable[[Array], Array]) -> tuple[float, float]:
    """Return the pinball loss of a whole, and the share of its outcomes in the 90% interval."""
    drawn = np.concatenate([whole(paths) for paths, _ in results], axis=1)
    actual = np.concatenate([whole(came) for _, came in results])
    miss = (actual - np.quantile(drawn, DECILES, axis=0)).T
    low, high = np.quantile(drawn, [0.05, 0.95], axis=0)
    return float(np.mean(miss * (DECILES - (miss < 0)))), float(np.mean((low <= actual) & (actual <= high)))


def main() -> None:
    """Print a row for each set."""
    program, rng = str(Path(sys.argv[1]).resolve()), np.random.default_rng(0)
    for name, (end, steps, period, origins) in SETS.items():
        data = pd.read_csv(Path(sys.argv[2], name + ".csv.gz"), index_col="time")[:end]
        joint = forecasts(program, data, steps, period, origins)
        apart = [(rng.permuted(paths, axis=0), came) for paths, came in joint]
        cells = [name, str(data.shape[1]), str(steps)]
        for whole in WHOLES:
            (loss, covered), (loss_apart, covered_apart) = judge(joint, whole), judge(apart, whole)
            cells.append(f"{loss / loss_apart:.2f}; {covered:.0%}, {covered_apart:.0%}")
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
