"""Frames made at random come back with their rows, labels and types."""

import decimal

import numpy as np
import pandas as pd
import polars as pl
import polars.testing
import pytest

import dcbn

N = 120
CLOCKS = [
    pd.date_range("2021-01-01", periods=N),
    pd.date_range("2021-10-29", periods=N, freq="h", tz="Europe/Paris", unit="ns"),
    pd.date_range("2021-01-01", periods=N, tz="Asia/Tokyo", unit="s"),
    pd.period_range("2001-01", periods=N, freq="M"),
    pd.timedelta_range(0, periods=N, freq="4ms"),
    pd.Index(np.arange(1900, 1900 + N, dtype="int32")),
]
IDS = [[7, 3], ["BRK/B", "BRK_B"], [1700000000123456789, 1700000000123456790], pd.Categorical(["007", "7"]), [0.5, 2.0]]
BYSTANDERS = {
    "order_id": lambda n: 1700000000123456789 + np.arange(n),
    "code": lambda n: [f"{k:03} " for k in range(n)],
    "ok": lambda n: np.arange(n) % 3 == 0,
    "loaded": lambda n: pd.Timestamp("2030-01-01", tz="America/Lima") + pd.to_timedelta(np.arange(n) % 7, "ns"),
    "bin": lambda n: pd.cut(np.arange(n) % 5, 2),
    "mixed": lambda n: [[1, "x", None, (2, 3)][k % 4] for k in range(n)],
    "lists": lambda n: [[k, k] for k in range(n)],
    "money": lambda n: [decimal.Decimal(k) / 4 for k in range(n)],
    "sparse": lambda n: pd.arrays.SparseArray(np.arange(n) % 2),
    "small": lambda n: pd.array([None, *range(n - 1)], "Int16"),
}


def generated(seed):
    """Return a frame of two prices, the position of the row at which one jumps, and the keywords to read it."""
    random = np.random.default_rng(seed)
    clock, ids = CLOCKS[seed % len(CLOCKS)], IDS[seed % len(IDS)] if seed % 4 else [0]
    frame = pd.DataFrame({"id": pd.Series(ids).repeat(N).array, "at": clock.take(np.tile(np.arange(N), len(ids)))})
    steps = random.normal(0, 0.01, (len(frame), 2))
    steps[50, 0] = 0.5
    frame[["a", "b"]] = 100 * np.exp(steps.cumsum(axis=0))
    for name in random.choice(list(BYSTANDERS), 4, replace=False):
        frame[name] = BYSTANDERS[name](len(frame))
    order = [np.arange(len(frame)), np.arange(len(frame))[::-1], random.permutation(len(frame))][random.integers(3)]
    frame = frame.iloc[order]
    frame = [frame, frame.set_index("at"), frame.set_index(["id", "at"]), frame.rename("row {}".format)][seed // 2 % 4]
    return frame, list(order).index(50), {"time": "at", "sequence": "id", "columns": ["a", "b"]}


@pytest.mark.parametrize("seed", range(24))
def test_generated_frames(seed):
    frame, jump, reading = generated(seed)
    flat = frame.reset_index()
    m = dcbn.fit(frame, prepare="log_returns", plain=True, **reading)

    rows = m.score(frame, per_row=True).per_row
    later = (flat["at"] != flat["at"].min()).to_numpy()
    pd.testing.assert_index_equal(rows.index, frame.index[later])
    assert rows["row"].iloc[rows["p"].argmin()] == jump + 1
    assert list(rows["time"]) == list(flat["at"][later]) and list(rows["sequence"]) == list(flat["id"][later])

    last = flat["at"].max()
    forecast = m.forecast(frame[(flat["at"] != last).to_numpy()], report=False)
    assert set(forecast["time"]) == {last} and forecast["time"].dtype == flat["at"].dtype
    if flat["id"].nunique() > 1:
        assert set(forecast["sequence"]) == set(flat["id"]) and forecast["sequence"].dtype == flat["id"].dtype

    middle = (flat["at"] == flat["at"].sort_values().iloc[len(flat) // 2]).to_numpy()
    gaps = frame.assign(b=frame["b"].mask(middle))
    filled = m.impute(gaps)
    assert filled["b"].notna().all()
    pd.testing.assert_frame_equal(filled.assign(b=filled["b"].mask(middle)), gaps, check_exact=True)

    whole = m.impute(frame[~middle])
    added = whole.reset_index()["at"].isin(flat["at"][middle]).to_numpy()
    assert added.sum() == middle.sum() and whole[["a", "b"]].notna().all().all()
    assert set(whole.reset_index()["id"][added]) == set(flat["id"])
    assert whole[~added].astype(str).to_dict("list") == frame[~middle].astype(str).to_dict("list")


def test_keys_of_a_dict(frame):
    parts = {"BRK/B": frame, "BRK_B": frame + 1, 7: frame + 2, ("x", 1): frame + 3}
    m = dcbn.fit(parts)
    forecast = m.forecast(parts)
    assert list(forecast["sequence"].unique()) == list(parts)
    moved = forecast.assign(**{name: forecast[name] + 10 for name in ("q0.05", "q0.5", "q0.95")})
    np.testing.assert_allclose(m.forecast(parts, marginals=moved)["q0.5"], moved["q0.5"], atol=0.2)


def test_several_keys_and_long_form(frame):
    long = frame.rename(columns={"a": 1, "b": 2, "c": 3}).melt(ignore_index=False, var_name="item").reset_index()
    long = long.astype({"item": int})
    assert list(dcbn.fit(long, long=["item", "value"]).forecast(long)["variable"]) == [1, 2, 3]
    kept = long.drop(index=[50, 700]).reset_index(drop=True)
    filled = dcbn.fit(kept, long=["item", "value"]).impute(kept)
    pd.testing.assert_frame_equal(filled.drop(index=[50, 700]).reset_index(drop=True), kept)
    pd.testing.assert_frame_equal(filled[["date", "item"]], long[["date", "item"]])
    assert filled["value"].notna().all()
    panel = pl.from_pandas(long).with_columns(store=pl.lit("north"), item=pl.col("item").cast(pl.Int8))
    forecast = dcbn.fit(panel, sequence=["store", "item"]).forecast(panel)
    polars.testing.assert_frame_equal(forecast["store", "item"], panel["store", "item"].unique(maintain_order=True))


def test_a_holiday_comes_back(values):
    frame = pd.DataFrame(values, pd.bdate_range("2020", periods=len(values))).assign(note="open")
    frame.iloc[30] = [np.nan, np.nan, np.nan, "shut"]
    pd.testing.assert_frame_equal(dcbn.fit(frame).impute(frame), frame)
