"""The package takes what NumPy and pandas give, and answers in their terms."""

import inspect
import pickle

import matplotlib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import dcbn

matplotlib.use("agg")


@pytest.fixture(scope="module")
def prices(frame):
    return 100 * np.exp((frame / 100).cumsum())


@pytest.fixture(scope="module")
def backtest(prices):
    return dcbn.backtest(prices, prepare="log_returns", window=300, weights=np.array([0.5, 0.3, 0.2]))


def drawn(ax, label):
    ax.figure.canvas.draw()
    return next(line for line in ax.lines if line.get_label() == label).get_ydata()


def test_methods_are_a_frame_and_weights_an_array(backtest, prices):
    assert list(backtest.methods.set_index("name").loc[["dcbn", "fhs"], "days"]) == [99, 99]
    assert backtest.book["weights"] == {"a": 0.5, "b": 0.3, "c": 0.2}
    named = backtest.last.risk(prices, weights={"c": 0.7, "a": 0.2, "b": 0.1}, samples=2000).var
    for weights in [0.7, 0.2, 0.1], pl.Series([0.7, 0.2, 0.1]):
        assert backtest.last.risk(prices[["c", "a", "b"]], weights=weights, samples=2000).var == named
    with pytest.raises(dcbn.UsageError, match="2 weights for the 3 assets"):
        backtest.last.risk(prices, weights=[0.5, 0.5])


def test_values_of_numpy(model, frame):
    forecast = model.forecast(frame, horizon=np.float64(2), quantiles=np.linspace(0.1, 0.9, 9), report=np.False_)
    assert [name for name in forecast.columns if name.startswith("q")] == [f"q0.{k}" for k in range(1, 10)]
    bounded = dcbn.fit(frame.abs(), bounds={"a": (0, np.inf), "b": (-np.inf, 9)})
    assert bounded == dcbn.fit(frame.abs(), bounds={"a": (0, None), "b": (None, 9)})


def test_bins_are_exogenous_text(frame):
    bins = pd.cut(frame["c"], [-np.inf, 0, np.inf])
    data = frame[["a"]].assign(a=frame["a"] + 50 * bins.cat.codes, bin=bins)
    m = dcbn.fit(data, exogenous="bin")
    low, high = (m.forecast(data, given={"bin@1": level}).query("variable == 'a'") for level in bins.cat.categories)
    assert high["mean"].item() - low["mean"].item() == pytest.approx(50, abs=2)


def test_errors_are_in_plain_words(model, frame):
    for options, text in [
        ({"horizon": 2.5}, '`horizon`: "2.5" is not a whole number'),
        ({"quantiles": ["low"]}, '`quantiles`: "low" is not a number'),
        ({"changes": "perhaps"}, "is not true or false"),
    ]:
        with pytest.raises(dcbn.UsageError, match=text):
            model.forecast(frame, **options)


def test_help_explains_every_keyword():
    assert dcbn.__version__[0].isdigit()
    for function in dcbn.fit, dcbn.backtest, dcbn.run, dcbn.Model.forecast, dcbn.Model.risk:
        explained = dict(line.strip().split(": ", 1) for line in function.__doc__.splitlines() if ": " in line)
        keywords = [p.name for p in inspect.signature(function).parameters.values() if p.kind == p.KEYWORD_ONLY]
        assert len(keywords) > 10 and all(explained[name] for name in keywords)
        assert "--" not in function.__doc__


def test_a_forecast_draws_its_fans(model, frame):
    for data in frame, frame.to_period(), frame.reset_index(drop=True), pl.from_pandas(frame.reset_index()):
        m = model if len(data.columns) == 4 else dcbn.fit(data)
        forecast = m.forecast(data, horizon=5, report=False)
        assert [ax.get_title() for ax in forecast.plot()] == ["a", "b", "c"]
        ax = forecast.plot(variables="b")
        assert list(drawn(ax, "mean")) == list(forecast["mean"])[1::3]
        assert list(drawn(ax, "data")) == list(frame["b"][-100:])
        assert len(pickle.loads(pickle.dumps(forecast))) == 15
    assert len(dcbn.plot(model.forecast(pa.table(frame), horizon=2))) == 3
    forecast = model.forecast(frame, horizon=5)
    assert len(forecast.plot(x="step", y="mean").lines) == len(forecast.plot.line(y="mean").lines) == 1


def test_graphs_scores_and_backtests_draw(model, frame, backtest):
    edges = model.edges()
    ax = edges.plot()
    assert {text.get_text() for text in ax.texts} == {"", "a", "b", "c"}
    assert len(ax.patches) + len(ax.texts) - 3 == len(edges) > 0
    spiked = frame.copy()
    spiked.iloc[200, 0] = 12
    assert frame.index[200] in model.score(spiked).plot().lines[1].get_xdata()
    assert len(drawn(pickle.loads(pickle.dumps(backtest)).plot(), "violations")) == backtest.methods["violations"][0]
