"""peers.py FOLDER: times pandas, SciPy and statsmodels on the jobs of bench_test.go.

FOLDER holds the files that BenchmarkFormat leaves when DCBN_BENCH_FILES names it. No time includes Python's start.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import signal, stats
from statsmodels.tsa.api import VAR
from statsmodels.tsa.statespace.varmax import VARMAX


def jobs(stem: Path) -> dict[str, Callable[[], object]]:
    """Return the nearest job that each peer has to one of ours."""
    x = pd.read_csv(f"{stem}.csv").to_numpy()
    gappy = np.where(np.random.default_rng(1).random(x.shape) < 0.05, np.nan, x)
    var = VAR(x).fit(1)
    params = np.r_[var.intercept, var.coefs[0].ravel(), np.linalg.cholesky(var.sigma_u)[np.tril_indices(x.shape[1])]]

    def partial_coherence() -> object:
        spectra = [signal.csd(column[:, None], x, axis=0)[1] for column in x.T]
        return np.linalg.inv(np.stack(spectra, axis=1))

    return {
        "csv": lambda: pd.read_csv(f"{stem}.csv"),
        "csv.gz": lambda: pd.read_csv(f"{stem}.csv.gz"),
        "npy": lambda: np.load(f"{stem}.npy"),
        "parquet": lambda: pd.read_parquet(f"{stem}.parquet"),
        "xlsx": lambda: pd.read_excel(f"{stem}.xlsx"),
        "marginal student": lambda: [stats.t.fit(column) for column in x.T],
        "marginal kde": lambda: [stats.gaussian_kde(column).logpdf(column[:1000]) for column in x.T],
        "fit tmvg": lambda: VAR(x).fit(1),
        "simulate": lambda: var.simulate_var(len(x)),
        "forecast": lambda: var.forecast_interval(x[-1:], 20),
        "impute": lambda: VARMAX(gappy, order=(1, 0)).smooth(params, cov_type="none"),
        "coherence": partial_coherence,
    }


def main() -> None:
    """Print each job's milliseconds on the small and the large set."""
    sizes = [jobs(Path(sys.argv[1], size)) for size in ("6x2000", "24x10000")]
    for name in sizes[0]:
        times = []
        for size in sizes:
            best = np.inf
            for _ in range(2):
                start = time.perf_counter()
                size[name]()
                best = min(best, time.perf_counter() - start)
            times.append(f"{1000 * best:9.1f}")
        print(f"{name:20}", *times)


if __name__ == "__main__":
    main()
