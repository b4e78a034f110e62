import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dcbn

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DCBN", str(CHECKOUT))


@pytest.fixture
def shell():
    """Run a command as a user of the shell does, and return what it prints."""

    def run(line):
        program = os.environ.get("DCBN_BINARY", "dcbn")
        return subprocess.run([program, *line.split()], check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


@pytest.fixture(scope="session")
def values():
    """Three series of 400 steps, each of which follows the one before."""
    x = np.random.default_rng(1).standard_normal((400, 3))
    for row in range(1, len(x)):
        x[row] += 0.6 * x[row - 1, [0, 0, 1]]
    return x


@pytest.fixture(scope="session")
def frame(values):
    return pd.DataFrame(values, pd.date_range("2020", periods=len(values), name="date"), ["a", "b", "c"])


@pytest.fixture(scope="session")
def model(frame):
    return dcbn.fit(frame)
