"""Each call gives the columns and the numbers of its command, run on a CSV file of the same data."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dcbn


def assert_same(got, csv):
    want = pd.read_csv(io.StringIO(csv) if "\n" in csv else csv, float_precision="round_trip")
    assert list(got.columns) == list(want.columns)
    assert len(got) == len(want)
    for name in want.columns.drop(["sequence", "seconds"], errors="ignore"):
        if got[name].dtype.kind == "M":
            assert list(got[name]) == list(pd.to_datetime(want[name]))
        elif got[name].dtype.kind in "fi":
            np.testing.assert_array_equal(got[name], want[name], name)
        else:
            assert list(got[name].fillna("").map(str)) == list(want[name].fillna("").map(str))


def assert_same_fields(got, text):
    for name, want in json.loads(text).items():
        if isinstance(got[name], pd.DataFrame):
            pd.testing.assert_frame_equal(got[name], pd.DataFrame(want), check_exact=True, check_dtype=False)
        elif name not in ("inputs", "files"):
            assert got[name] == want, name


@pytest.fixture
def files(frame, shell):
    frame.to_csv("data.csv")
    shell("fit data.csv -o m.json")


@pytest.fixture
def prices(frame):
    prices = 100 * np.exp((frame / 100).cumsum())
    prices.to_csv("prices.csv")
    Path("weights.csv").write_text("name,weight\na,0.7\nb,-0.2\n")
    return prices


def test_fit_and_edges(frame, files, shell):
    shell("fit data.csv --lags 1,2 --max-parents 2 --tier a,b --tier c --point-masses=false --bootstrap 9 -o m.json")
    m = dcbn.fit(frame, lags=range(1, 3), max_parents=2, tier=[["a", "b"], ["c"]], point_masses=False, bootstrap=9)
    assert_same(m.edges(confidence=0.5), shell("graph m.json --confidence 0.5"))
    m.save("saved.json")
    assert shell("score saved.json data.csv --json") == shell("score m.json data.csv --json")
    assert_same(dcbn.load("m.json").edges(), shell("graph saved.json"))


def test_bounds(frame, shell):
    positive = frame.abs()
    positive.to_csv("data.csv")
    shell("fit data.csv --bounds a=0.. --bounds b=0..9 -o m.json")
    m = dcbn.fit(positive, bounds={"a": (0, None), "b": (0, 9)})
    assert_same(m.simulate(steps=20), shell("simulate m.json --steps 20"))


def test_score(model, frame, files, shell):
    result = model.score(frame, per_row=True, from_=pd.Timestamp("2020-06-01"))
    assert_same_fields(result, shell("score m.json data.csv --json --per-row rows.csv --from 2020-06-01"))
    assert_same(result.per_row, "rows.csv")


def test_forecast(model, frame, files, shell):
    table, paths = model.forecast(frame, horizon=3, quantiles=[0.1, 0.9], given={"a@2": 1.5}, samples=200, paths=True)
    flags = "--horizon 3 --quantiles 0.1,0.9 --given a@2=1.5 --samples 200 --paths paths.csv"
    assert_same(table, shell("forecast m.json data.csv " + flags))
    assert_same(paths, "paths.csv")


def test_impute(model, frame, files, shell):
    gaps = frame.mask(frame > 2)
    gaps.to_csv("gaps.csv")
    filled, intervals = model.impute(gaps, intervals=True)
    assert_same(filled.reset_index(), shell("impute m.json gaps.csv --intervals intervals.csv"))
    assert_same(intervals, "intervals.csv")
    assert_same(model.impute(gaps, draws=2, seed=4), shell("impute m.json gaps.csv --draws 2 --seed 4"))


def test_simulate(model, frame, files, shell):
    assert_same(model.simulate(steps=30, seed=3), shell("simulate m.json --steps 30 --seed 3"))
    assert_same(model.simulate(frame, steps=3, sequences=2), shell("simulate m.json data.csv --steps 3 --sequences 2"))


def test_risk(prices, shell):
    shell("fit prices.csv --prepare log_returns -o m.json")
    want = shell("risk m.json prices.csv --weights weights.csv --horizon 2 --samples 2000 --json")
    m = dcbn.fit(prices, prepare="log_returns")
    weights = {"a": 0.7, "b": -0.2}
    for form in weights, pd.Series(weights), pd.read_csv("weights.csv"), Path("weights.csv"):
        assert_same_fields(m.risk(prices, weights=form, horizon=2, samples=2000), want)


def test_update(prices, shell):
    prices[:380].to_csv("old.csv")
    prices[380:390].to_csv("new.csv")
    prices[390:].to_csv("last.csv")
    shell("fit old.csv --preset returns --prepare log_returns -o m.json")
    shell("update m.json new.csv")
    m = dcbn.fit(prices[:380], preset="returns", prepare="log_returns").update(prices[380:390])
    table, covariance = m.forecast(prices[390:], covariance=True)
    assert_same(table, shell("forecast m.json last.csv --covariance covariance.csv"))
    assert_same(covariance, "covariance.csv")


def test_a_book_in_money_and_by_date(prices, shell):
    Path("money.csv").write_text("name,exposure\na,1000\nb,-300\n")
    shell("fit prices.csv --prepare log_returns -o m.json")
    got = dcbn.load("m.json").risk(prices, weights=pd.Series({"a": 1000, "b": -300}, name="exposure"), samples=2000)
    assert_same_fields(got, shell("risk m.json prices.csv --weights money.csv --samples 2000 --json"))
    book = pd.DataFrame({"a": [1, 0.5], "b": [0, 0.5]}, prices.index[[0, 350]].rename(None))
    book.to_csv("book.csv", index_label="date")
    got = dcbn.backtest(prices, prepare="log_returns", window=300, weights=book)
    assert_same_fields(got, shell("backtest prices.csv --prepare log_returns --window 300 --weights book.csv --json"))


def test_backtest(prices, shell):
    result = dcbn.backtest(prices, prepare="log_returns", window=300, weights={"a": 0.7, "b": -0.2}, per_row=True)
    flags = "--prepare log_returns --window 300 --weights weights.csv --per-row days.csv -o m.json --json"
    assert_same_fields(result, shell("backtest prices.csv " + flags))
    assert_same(result.per_row, "days.csv")
    assert_same_fields(result.last.score(prices), shell("score m.json prices.csv --json"))


def test_evaluate(frame, shell):
    frame.to_csv("data.csv")
    result = dcbn.evaluate(frame, horizon=3, origins=4, per_step=True)
    printed = shell("evaluate data.csv --horizon 3 --origins 4 -o series.csv --per-step steps.csv --json")
    assert result.mase == json.loads(printed)["mase"]
    assert_same(result.forecasts, "series.csv")
    assert_same(result.per_step, "steps.csv")


def test_spectrum(frame, shell):
    frame.to_csv("data.csv", index=False)
    result = dcbn.spectrum(frame.reset_index(drop=True), rate=250, bands={"slow": (0, 20), "fast": (20, 100)})
    shell("spectrum data.csv --rate 250 --bands slow=0,20 --bands fast=20,100 --out out")
    tables = sorted(Path("out").glob("*.csv"))
    assert len(tables) > 2
    for path in tables:
        want = pd.read_csv(path)  # which holds seven digits
        pd.testing.assert_frame_equal(result[path.stem], want, check_dtype=False, rtol=1e-6)


def test_run(files, shell):
    Path("spec.hcl").write_text('data { files = ["data.csv"] }\nmodel "m" {}\nbaseline "dbn" {}\n')
    result = dcbn.run("spec.hcl")
    shell("run spec.hcl --out out")
    assert_same(result.results, "out/results.csv")
    assert "<iframe" in result._repr_html_()
    assert "Ran 0 of" in repr(dcbn.run("spec.hcl"))
    assert "done" in repr(dcbn.run("spec.hcl", dry_run=True))


def test_marginals_of_other_forecasters(model, frame):
    times = pd.date_range(frame.index[-1], periods=3)[1:]
    index = pd.MultiIndex.from_product([["a", "b"], times], names=["item_id", "timestamp"])
    autogluon = pd.DataFrame({"mean": 6.0, "0.1": 5.0, "0.5": 6.0, "0.9": 9.0}, index)
    statsforecast = pd.DataFrame({"ETS": 6.0, "ETS-lo-80": 5.0, "ETS-hi-80": 9.0}, index)
    statsforecast = statsforecast.rename_axis(["unique_id", "ds"]).reset_index()
    own = model.forecast(frame, horizon=2, quantiles=[0.1, 0.5, 0.9]).query("variable != 'c'")
    own = own.assign(**{"q0.1": 5.0, "q0.5": 6.0, "q0.9": 9.0})
    for marginals in (autogluon, statsforecast, statsforecast.set_index("unique_id"), own):
        _, paths = model.forecast(frame, marginals=marginals, paths=True, report=False)
        assert np.allclose(paths.query("step == 2")["b"].quantile([0.1, 0.5, 0.9]), [5, 6, 9], atol=0.01)
