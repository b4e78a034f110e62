"""Errors, warnings, progress, interrupts, pickles and notebooks."""

import os
import pickle
import signal
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import dcbn
from dcbn_plugin import Adapted, Adapter, Bound, Pair


def test_errors_name_keywords(model, frame):
    with pytest.raises(TypeError, match="no keyword 'max_parent'; did you mean 'max_parents'"):
        dcbn.fit(frame, max_parent=2)
    for call, text in [
        (lambda: dcbn.fit(frame, max_parents="many"), "max_parents"),
        (lambda: model.simulate(), "steps"),
        (lambda: model.impute(frame, level=2), "level"),
    ]:
        with pytest.raises(dcbn.UsageError, match=text) as caught:
            call()
        assert "--" not in str(caught.value) and "flag" not in str(caught.value)
    with pytest.raises(dcbn.Error, match="the model .* bootstrap=100"):
        model.edges(confidence=0.9)
    with pytest.raises(dcbn.Error, match=r"data\[1\].*\"b\"") as caught:
        dcbn.fit([frame, frame.assign(b=np.inf)])
    assert tempfile.gettempdir() not in str(caught.value)


def test_warnings_point_at_the_caller(frame):
    marked = frame.copy()
    marked.iloc[::40, 0] = -999
    with pytest.warns(dcbn.DataWarning, match="missing=-999") as caught:
        dcbn.fit(marked)
    assert caught[0].filename == __file__


@pytest.fixture
def slow(monkeypatch, tmp_path):
    """Stand in for a command that has come halfway, and waits."""
    program = tmp_path / "slow"
    program.write_text(f"""#!{sys.executable}
import os, sys, time
open("pid", "w").write(str(os.getpid()))
for done in 1, 2:
    print('{{"kind":"progress","done":%d,"total":4}}' % done, file=sys.stderr, flush=True)
    time.sleep(0.2)
os.kill(os.getppid(), {int(signal.SIGINT)})
time.sleep(600)
""")
    program.chmod(0o700)
    monkeypatch.setenv("DCBN_BINARY", str(program))
    monkeypatch.setattr(tempfile, "tempdir", tempfile.mkdtemp(dir=tmp_path))
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def test_progress_shows_and_an_interrupt_ends_the_child(frame, slow, capsys):
    with pytest.raises(KeyboardInterrupt):
        dcbn.fit(frame)
    assert "2/4" in capsys.readouterr().err
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
    assert not os.listdir(tempfile.gettempdir())


def test_pickles(values):
    frame = pd.DataFrame(values, pd.period_range("2000-01", periods=len(values), freq="M"))
    m = dcbn.fit(frame)
    forecast = m.forecast(frame)
    again, kept, score = pickle.loads(pickle.dumps((m, forecast, m.score(frame))))
    pd.testing.assert_frame_equal(again.forecast(frame), kept)
    assert again.edges().equals(m.edges()) and repr(again) == repr(m)
    assert len(pickle.dumps(m)) < len(m.content) + 2000, "it holds the data"
    assert score.total_bits == m.score(frame).total_bits


def test_saving_keeps_a_files_permissions(model):
    Path("m.json").touch(0o640)
    model.save("m.json")
    assert Path("m.json").stat().st_mode & 0o777 == 0o640
    assert dcbn.load("m.json") == model and os.listdir() == ["m.json"]
    Path("m.json").write_text("a,b\n1,2\n")
    with pytest.raises(dcbn.Error, match="m.json"):
        dcbn.load("m.json")


def test_notebooks_show_a_summary_and_the_report(frame):
    frame = frame.rename(columns={"a": '"><script>alert(1)</script>'})
    m = dcbn.fit(frame)
    forecast = m.forecast(frame, horizon=2)
    assert type(forecast) is pd.DataFrame
    for shown, summary in (m, "3 variables"), (forecast, "<table"):
        html = shown._repr_html_()
        assert summary in html and 'srcdoc="&lt;!doctype html' in html
        assert "<script" not in html
    assert "&lt;svg" in pickle.loads(pickle.dumps(m))._repr_html_()
    assert "<iframe" in m.forecast(pl.from_pandas(frame.reset_index()))._repr_html_()
    assert "<iframe" not in m.forecast(frame, report=False)._repr_html_()
    assert "<iframe" not in forecast.head(1)._repr_html_()


class FGM(Pair):
    name = "fgm"
    summary = "the Farlie-Gumbel-Morgenstern copula"
    bounds = (Bound("theta", 0, 0.999),)

    def log_density(self, params, u, v):
        return np.log1p(params[0] * (1 - 2 * u.u) * (1 - 2 * v.u))

    def log_conditional(self, params, u, v):
        return u.log + np.log1p(params[0] * u.rest * (1 - 2 * v.u))


def test_a_copula_of_this_script(frame, shell):
    m = dcbn.fit(frame, copula=FGM())
    m.save("m.json")
    bits = m.score(frame).total_bits
    assert pickle.loads(pickle.dumps(m)).score(frame).total_bits == bits
    assert dcbn.load("m.json", families=[FGM()]).score(frame).total_bits == bits
    with pytest.raises(dcbn.Error, match='no copula named "fgm"'):
        dcbn.load("m.json").score(frame)
    assert bits > dcbn.fit(frame, max_parents=0).score(frame).total_bits


def test_a_faulty_copula_is_told_so(frame):
    class Inflated(FGM):
        def log_density(self, params, u, v):
            return 0.1 + super().log_density(params, u, v)

    class Broken(FGM):
        def log_density(self, params, u, v):
            return 1 / 0

    with pytest.raises(dcbn.Error, match="integrate"):
        dcbn.check(Inflated())
    with pytest.raises(dcbn.Error, match="ZeroDivisionError"):
        dcbn.fit(frame, copula=Broken())


class Drift(Adapter):
    """Takes a line on the clock out of the first variable."""

    name = summary = "drift"

    def adapt(self, options, training):
        x, steps = training.sequences[0][:, 0], training.known[0].steps
        return Adapted([0], np.polyfit(steps, x, 1), {"a drift": [0]})

    def start(self, params):
        return []

    def predict(self, params, states, known):
        return np.polyval(params, known.steps)[:, None], 1

    def update(self, params, states, x, known):
        return states


def test_a_filter_of_this_script_reads_the_clock(frame):
    rising = frame.assign(a=frame["a"] + np.arange(len(frame)))
    m = dcbn.fit(rising, season="none", filter=Drift())
    assert "a drift in a" in repr(m)
    assert m.forecast(rising, horizon=50).query("variable == 'a'")["mean"].iloc[-1] == pytest.approx(449, abs=1)
