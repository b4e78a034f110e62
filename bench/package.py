"""package.py FOLDER: prints the milliseconds of the Python package's calls, on frames in memory.

FOLDER holds the files that BenchmarkFormat leaves when DCBN_BENCH_FILES names it.
"""

import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import pandas as pd

import dcbn


def calls(path: Path) -> dict[str, Callable[[], object]]:
    """Return the calls to time on one file."""
    frame = pd.read_parquet(path)
    model = dcbn.fit(frame)
    return {
        "fit": lambda: dcbn.fit(frame),
        "score": lambda: model.score(frame),
        "forecast": lambda: model.forecast(frame, horizon=20),
    }


def main() -> None:
    """Print a row for each call."""
    sizes = [calls(Path(sys.argv[1], size + ".parquet")) for size in ("6x2000", "24x10000", "24x100000")]
    for name in sizes[0]:
        times = [1000 * min(timeit.repeat(size[name], number=1, repeat=5)) for size in sizes]
        print(f"| `{name}` |", " | ".join(f"{float(f'{t:.2g}'):g}" for t in times), "|")


if __name__ == "__main__":
    main()
