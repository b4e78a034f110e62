"""The keywords of each command. Generated from its flags by TestPythonKeywords: do not edit."""

from typing import TypedDict

from . import _kinds as kind


class _Common(kind.Served, total=False):
    jobs: int
    plugin_dir: kind.Repeated


class _Reading(TypedDict, total=False):
    absent: kind.Value
    columns: kind.Listed
    date_order: kind.Value
    decimal: kind.Value
    exclude: kind.Listed
    from_: kind.Value
    holidays: kind.Listed
    keep_flat: bool
    long: kind.Value
    missing: kind.Listed
    prepare: kind.Listed
    rate: float
    returns: kind.Value
    sequence: kind.Value
    sheet: kind.Value
    split: int
    table: int
    tags: kind.Input
    time: kind.Value
    to: kind.Value
    transpose: bool
    variable: kind.Value


class _Modelling(TypedDict, total=False):
    auto: bool
    bounds: kind.Listed
    combine: bool
    copula: kind.Repeated
    exogenous: kind.Listed
    filter: kind.Repeated
    forbid: kind.Repeated
    lags: kind.Listed
    marginal: kind.Value
    max_parents: int
    plain: bool
    point_masses: bool
    preset: kind.Value
    process: kind.Value
    require: kind.Repeated
    scorer: kind.Value
    search: kind.Value
    season: kind.Listed
    seed: int
    tier: kind.Repeated


class Inspect(_Common, _Reading, total=False):
    pass


class Fit(_Common, _Reading, _Modelling, total=False):
    block: int
    bootstrap: int
    model: kind.Value
    spec: kind.Input
    var: kind.Repeated


class Evaluate(_Common, _Reading, _Modelling, total=False):
    every: int
    horizon: int
    origins: int
    per_step: kind.Output
    period: int
    refit: int
    report: kind.Output
    samples: int
    window: int


class Spectrum(_Common, _Reading, total=False):
    band: kind.Value
    bands: kind.Repeated
    block: int
    bootstrap: int
    forbid: kind.Repeated
    marginal: kind.Value
    max_parents: int
    out: kind.Value
    penalty: kind.Value
    positions: kind.Input
    prewhiten: bool
    require: kind.Repeated
    search: kind.Value
    seed: int
    smoothing: kind.Value
    tier: kind.Repeated


class Backtest(_Common, _Reading, _Modelling, total=False):
    horizon: int
    level: kind.Listed
    max_age: int
    per_row: kind.Output
    refit: int
    report: kind.Output
    samples: int
    weights: kind.Input
    window: int


class Forecast(_Common, _Reading, total=False):
    changes: bool
    covariance: kind.Output
    do: kind.Repeated
    drift: kind.Repeated
    given: kind.Repeated
    horizon: int
    marginals: kind.Input
    paths: kind.Output
    quantiles: kind.Listed
    report: kind.Output
    samples: int
    seed: int


class Graph(_Common, total=False):
    all: bool
    confidence: float
    fdr: float
    hidden: bool
    initial: bool
    positions: kind.Input


class Risk(_Common, _Reading, total=False):
    do: kind.Repeated
    drift: kind.Repeated
    given: kind.Repeated
    horizon: int
    level: kind.Listed
    max_age: int
    samples: int
    seed: int
    weights: kind.Input


class Impute(_Common, _Reading, total=False):
    draws: int
    intervals: kind.Output
    level: float
    samples: int
    seed: int


class Simulate(_Common, _Reading, total=False):
    do: kind.Repeated
    drift: kind.Repeated
    given: kind.Repeated
    seed: int
    sequences: int
    steps: int


class Score(_Common, _Reading, total=False):
    per_row: kind.Output


class Classify(_Common, _Reading, total=False):
    class_: kind.Repeated


class Report(_Common, _Reading, total=False):
    positions: kind.Input


class Update(_Common, _Reading, total=False):
    pass


class Run(_Common, total=False):
    account: kind.Value
    array: int
    cores: int
    detach: bool
    dry_run: bool
    executor: kind.Value
    memory: kind.Value
    out: kind.Value
    partition: kind.Value
    positions: kind.Input
    time: kind.Value
    var: kind.Repeated
