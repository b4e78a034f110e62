"""What a frame holds besides its numbers survives the trip."""

import numpy as np
import pandas as pd
import polars as pl
import polars.testing
import pyarrow as pa
import pytest

import dcbn

N = 400
CLOCKS = {
    "days": pd.date_range("2020", periods=N),
    "hours over a clock change": pd.date_range("2020-03-20", periods=N, freq="h", tz="Europe/Paris", name="at"),
    "local midnights": pd.date_range("2020", periods=N, tz="America/New_York"),
    "months": pd.period_range("1990-01", periods=N, freq="M"),
    "quarters": pd.period_range("1920Q1", periods=N, freq="Q"),
    "durations": pd.timedelta_range(0, periods=N, freq="4ms"),
}
INDEXES = CLOCKS | {
    "range": pd.RangeIndex(5, 5 + 2 * N, 2),
    "years": pd.RangeIndex(1600, 1600 + N, name="year"),
    "labels": pd.Index([f"row {k}" for k in range(N)]),
    "seconds": pd.Index(np.arange(N) / 250, name="time"),
    "nanoseconds": pd.date_range("2020", periods=N, freq="1000001ns"),
    "newest first": CLOCKS["days"][::-1],
    "panel": pd.MultiIndex.from_product([[7, 3], CLOCKS["days"][: N // 2]], names=["sequence", "date"]),
}
COLUMNS = {
    "numbers": pd.Index([10, 2, 3]),
    "awkward": pd.Index(["=1+1", 'a,"b"', "température °C"], name="series"),
    "padded": pd.Index(["", " a ", "b"]),
    "mixed": pd.Index([0.5, "NA", pd.Timestamp("2001")]),
    "levels": pd.MultiIndex.from_tuples([("Close", "A"), ("Close", "B"), ("Open", "A")]),
}


def assert_filled(frame):
    gaps = frame.copy()
    gaps.iloc[[5, 77], 1] = np.nan
    m = dcbn.fit(gaps)
    filled = m.impute(gaps)
    assert filled.notna().all().all()
    pd.testing.assert_frame_equal(filled.mask(gaps.isna()), gaps, check_exact=True)
    return m


@pytest.mark.parametrize("name", INDEXES)
def test_index(values, name):
    frame = pd.DataFrame(values, INDEXES[name], ["a", "b", "c"])
    m = assert_filled(frame)
    if name in [*CLOCKS, "range", "years", "labels", "seconds"]:
        assert list(m.score(frame, per_row=True).per_row.index) == list(frame.index)
    if name in CLOCKS:
        times = m.forecast(frame[:-2], horizon=2)["time"]
        assert list(times.unique()) == list(frame.index[-2:])
        assert times.dtype == frame.index.dtype


@pytest.mark.parametrize("name", COLUMNS)
def test_column_labels(values, name):
    frame = pd.DataFrame(values, columns=COLUMNS[name])
    m, labels = assert_filled(frame), list(frame.columns)
    assert list(m.forecast(frame)["variable"]) == labels
    assert set(m.edges()["from"]) | set(m.edges()["to"]) == set(labels)
    assert list(m.simulate(steps=2).columns[-3:]) == labels
    assert list(dcbn.fit(frame, columns=labels[1:]).forecast(frame)["variable"]) == labels[1:]
    if all(isinstance(label, str) for label in labels):
        data = pl.DataFrame(dict(zip(labels, values.T, strict=True)))
        assert list(m.forecast(data)["variable"]) == m.impute(data).columns == labels


def test_other_columns_keep_their_types(frame):
    counts = np.random.default_rng(0).poisson(30, N)
    assert_filled(
        frame.assign(count=counts, note=pd.Categorical(["x", "y"] * (N // 2))).reset_index()[
            [*"abc", "date", "count", "note"]
        ]
    )


@pytest.mark.parametrize("name", ["days", "hours over a clock change", "months"])
def test_absent_rows_are_filled(values, name):
    frame = pd.DataFrame(values, CLOCKS[name], ["a", "b", "c"])
    kept = frame.drop(frame.index[[50, 200]])
    filled = dcbn.fit(kept).impute(kept)
    assert list(filled.index) == list(frame.index)
    assert filled.notna().all().all()
    pd.testing.assert_frame_equal(filled.loc[kept.index], kept, check_exact=True, check_freq=False)


@pytest.mark.parametrize("kind", [pl.Date, pl.Datetime("ms", "Asia/Tokyo")])
def test_polars_gives_polars(frame, kind):
    frame = frame.mask(frame > 2)
    data = pl.from_pandas(frame.reset_index()).with_columns(pl.col("date").cast(kind))
    m = dcbn.fit(data.lazy())
    assert isinstance(m.edges(), pl.DataFrame)
    forecast, filled = m.forecast(data), m.impute(data)
    assert forecast.schema["time"] == kind
    assert list(forecast["mean"]) == list(dcbn.fit(frame).forecast(frame)["mean"])
    assert filled.null_count().sum_horizontal().item() == 0
    polars.testing.assert_frame_equal(filled.filter(data["a"].is_not_null())[:, :2], data.drop_nulls("a")[:, :2])


def test_arrays_series_and_arrow(values):
    frame = pd.DataFrame(values, columns=["x1", "x2", "x3"])
    m = dcbn.fit(frame)
    for form in values, np.asfortranarray(values), values.tolist(), pa.table(frame):
        assert dcbn.fit(form).score(form).total_bits == m.score(frame).total_bits
    assert isinstance(m.forecast(pa.table(frame)), pa.Table)
    assert m.score(np.ma.masked_greater(values, 2)).total_bits == m.score(frame.mask(frame > 2)).total_bits
    for one in frame["x1"], pl.from_pandas(frame["x1"]), values[:, 0]:
        assert list(dcbn.fit(one).forecast(one)["variable"]) == ["x1"]


def test_several_recordings(frame, values):
    parts = {"rest": frame[:250], "task/2": frame[250:].mask(frame[250:] > 2)}
    m = dcbn.fit(parts)
    filled = m.impute(parts)
    pd.testing.assert_frame_equal(filled["rest"], parts["rest"])
    assert filled["task/2"].index.equals(parts["task/2"].index)
    assert [len(part) for part in m.impute(list(parts.values()))] == [250, 150]
    with pytest.raises(TypeError, match="dict of columns"):
        dcbn.fit(dict(frame))
    arrays = [values[:250], values[250:]]
    assert dcbn.fit(arrays, lags=1).score(arrays).steps == N - 2
