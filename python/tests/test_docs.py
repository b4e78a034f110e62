"""Runs the Python blocks of the manual's pages, each page as one script."""

import re
from datetime import UTC, datetime
from pathlib import Path

import h5py
import mne
import numpy as np
import pynwb

DOCS = Path(__file__).resolve().parents[2] / "docs"


def run(page):
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)), names)
    return names


def write_recordings(values):
    nwb = pynwb.NWBFile("a session", "1", datetime(2020, 1, 1, tzinfo=UTC))
    nwb.add_acquisition(pynwb.TimeSeries(name="lfp", data=values, unit="V", rate=250.0))
    with pynwb.NWBHDF5IO("session.nwb", "w") as file:
        file.write(nwb)
    with h5py.File("session.mat", "w", userblock_size=512) as file:
        file["lfp"] = values.T  # MATLAB stores a matrix by columns
    info = mne.create_info(["Fz", "Cz", "Pz"], 250, "eeg")
    mne.io.RawArray(values.T, info).save("session_raw.fif", fmt="double")


def test_manual(values):
    write_recordings(values)
    names = run("python.md")
    assert len(names["forecast"]) == 7 * 4
    for name in "from_nwb", "from_matlab", "from_mne":
        np.testing.assert_array_equal(np.asarray(names[name]), values)
    assert len(names["trials"]) == 3


def test_tutorial():
    assert b"plackett" in run("tutorial-family.md")["model"].content
