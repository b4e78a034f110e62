"""The keywords of each command. Generated from its flags by TestPythonKeywords: do not edit."""

from typing import TypedDict

from . import _kinds as kind


class _Common(kind.Served, total=False):
    """
    jobs: cores to use (default all)
    plugin_dir: look for plugins in this folder too
    """

    jobs: int
    plugin_dir: kind.Repeated


class _Reading(TypedDict, total=False):
    """
    absent: the meaning of an absent time: missing (default) or zero
    columns: model only these names or globs
    date_order: the order in dates like 01/02/03: dmy, mdy or ymd
    decimal: the decimal mark: point or comma (default: found)
    exclude: leave out these names or globs
    from_: the first time to keep
    holidays: the dates of holidays after a model's last row
    keep_flat: keep long stretches in which no variable moves
    long: the columns NAME,VALUE of a table in long form
    missing: further marks of a missing cell, such as -999
    prepare: steps such as log_returns, diff@DGS* or downsample:4
    rate: rows per second (default: from the file)
    returns: the data are returns of this kind: log, simple, percent or diff
    sequence: the column that tells recordings apart, A,B for several, or none
    sheet: the name of the sheet to read in a workbook
    split: start a new sequence after this many rows
    table: the number of the table to read in a file with several, from 1
    tags: a file with a table of file names and their tags
    time: the time column, DATE,TIME for two, or none (default: found)
    to: the last time to keep
    transpose: whether the variables are in rows (default: found)
    variable: the name of the array to read in a MAT or NPZ file
    """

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
    """
    auto: choose what is not given by validation inside the training rows
    bounds: what columns can hold: NAMES=LOW..HIGH, NAMES=whole or NAMES=real
    combine: average forecasts of trends and seasons with other methods' (default true)
    copula: the local copula's NAME; give a list to let each variable choose
    country: the CODE of a country whose holidays may have an effect, such as US
    exogenous: names of columns that are conditioned on, not modelled
    filter: the NAME of a filter for mean and scale, or none; give a list for a chain (default: as the data need)
    forbid: an edge that it must not have, such as * -> rain
    lags: the lags: steps, ranges (1..24), durations (500ms), or none (default: found)
    marginal: the marginal, as NAME[:OPTION=VALUE,...] (default smooth)
    max_parents: the most parents of a variable (default: as many as pay)
    plain: adapt nothing to the data: fit the model just as it is declared
    point_masses: give heavily repeated values a weight of their own (default true)
    preset: start from the NAMEd model: returns, paper, or a baseline
    process: the process's NAME, as dcbn families lists them (default network)
    require: an edge that the graph must have: FROM -> TO, or FROM@LAG -> TO
    scorer: the scorer's NAME (default serial_bic)
    search: the search's NAME (default auto)
    season: the seasons' periods (24, 7d, 1y), trend for that alone, or none
    seed: the seed of all that is random
    tier: the names of a tier; give a list, earliest tier first
    """

    auto: bool
    bounds: kind.Listed
    combine: bool
    copula: kind.Repeated
    country: kind.Value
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
    """
    block: rows in a block of the bootstrap (default twice the root of their number)
    bootstrap: give each edge, and its direction, a confidence from N draws
    model: the name of the spec's model, with sweep values as in dcbn/parents=4
    spec: take the model, and the data unless given, from this spec file
    var: set one of the spec's variables
    """

    block: int
    bootstrap: int
    model: kind.Value
    spec: kind.Input
    var: kind.Repeated


class Evaluate(_Common, _Reading, _Modelling, total=False):
    """
    every: rows from one origin to the next (default the horizon)
    horizon: the steps of each forecast; the last one ends with the data (default 12)
    origins: the number of forecasts (default what the last quarter holds, up to 20)
    per_step: write the scores of each step to this file; or True, to have it returned
    period: the steps of the naive cycle, and of MASE (default as the data show)
    refit: origins between fits (default a quarter of them)
    report: write a report to this HTML file; or True, to have it returned
    samples: the paths of each forecast (default 400)
    window: most rows that each model is fitted to (default all earlier rows)
    """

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
    """
    band: score the graph on the frequencies LOW,HIGH alone
    bands: a band to average over, as NAME=LOW,HIGH (default EEG's, or thirds)
    block: rows in a block of the bootstrap (default twice the root of their number)
    bootstrap: give each edge, and its direction, a confidence from N draws
    forbid: an edge that it must not have, such as * -> rain
    marginal: analyse the normal scores under the marginal of this NAME, instead of the data
    max_parents: the most parents of a variable (default: as many as pay)
    out: the output folder (default spectrum)
    penalty: corrected, or the paper's plain aic (default corrected)
    positions: a file of name,x,y: draw the graph with the variables at those places
    prewhiten: take out each series' own autoregression before smoothing (default true)
    require: an edge that the graph must have: FROM -> TO, or FROM@LAG -> TO
    search: the search's NAME (default auto)
    seed: the seed of all that is random
    smoothing: a window for each family, or one that is global (default family)
    tier: the names of a tier; give a list, earliest tier first
    """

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
    """
    horizon: days in each of the periods that are tested (default 1)
    level: the confidence, or several (default [0.99])
    max_age: most rows that a position may go without a price (default 7)
    per_row: write each day's loss, VaR and ES to this file; or True, to have it returned
    refit: days between fits (default 100)
    report: write a report to this HTML file; or True, to have it returned
    samples: paths to draw each day (default 4000 at 0.99, or 2000 for over ten assets)
    weights: a file of name,weight (fractions of value) or name,exposure (money), with a date if they change
        (default equal weights)
    window: rows that each model is fitted to (default 1000)
    """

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
    """
    changes: keep returns or differences, instead of turning them back into prices
    covariance: write the covariance of the totals over the horizon (for prices, of log returns) to this file; or
        True, to have it returned
    do: impose NAME@STEP=VALUE, which moves its effects and not its causes
    drift: set an expected return or change, NAME=VALUE/y, as in SPY=6%/y or Y*=0bp/y
    given: observe NAME@STEP=VALUE; VALUE is a level, or a change such as -10%, -25bp or +3
    horizon: the number of steps (default the last rows that hold only exogenous values, or 1)
    marginals: give the paths another forecaster's quantiles, from a file with step or time, variable, q0.1, ...
    paths: write the sample paths to this file; or True, to have it returned
    quantiles: the levels of the quantiles (default [0.05,0.5,0.95])
    report: write fan charts to this HTML file; or True, to have it returned
    samples: paths to draw where the forecast is not exact (default 10000, down to 200 for many steps and
        variables)
    seed: the seed of all that is random
    """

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
    """
    all: score every ordered pair, joined or not
    confidence: keep edges that this share of draws or models hold (default all of one model, 0.5 of several)
    fdr: keep edges up to this false discovery rate (default 1)
    hidden: write the loadings of the hidden factors
    initial: write G0, the graph of the first slice
    positions: a file of name,x,y: draw the graph with the variables at those places
    """

    all: bool
    confidence: float
    fdr: float
    hidden: bool
    initial: bool
    positions: kind.Input


class Risk(_Common, _Reading, total=False):
    """
    do: impose NAME@STEP=VALUE, which moves its effects and not its causes
    drift: set an expected return or change, NAME=VALUE/y, as in SPY=6%/y or Y*=0bp/y
    given: observe NAME@STEP=VALUE; VALUE is a level, or a change such as -10%, -25bp or +3
    horizon: the number of steps (default 1)
    level: the confidence, or several (default [0.99])
    max_age: most rows that a position may go without a price (default 7)
    samples: paths to draw (default 50000, or fewer for a large model)
    seed: the seed of all that is random
    weights: a file of name,weight (fractions of value) or name,exposure (money), with a date if they change
        (default equal weights)
    """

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
    """
    draws: write N completed copies, one after another, instead of the medians
    intervals: write each gap's median, mean and interval to this file; or True, to have it returned
    level: the probability of each interval (default 0.9)
    samples: particles where the process is not Gaussian (default: up to 1000)
    seed: the seed of all that is random
    """

    draws: int
    intervals: kind.Output
    level: float
    samples: int
    seed: int


class Simulate(_Common, _Reading, total=False):
    """
    do: impose NAME@STEP=VALUE, which moves its effects and not its causes
    drift: set an expected return or change, NAME=VALUE/y, as in SPY=6%/y or Y*=0bp/y
    given: observe NAME@STEP=VALUE; VALUE is a level, or a change such as -10%, -25bp or +3
    seed: the seed of all that is random
    sequences: the number of sequences (default 1)
    steps: rows in each sequence
    """

    do: kind.Repeated
    drift: kind.Repeated
    given: kind.Repeated
    seed: int
    sequences: int
    steps: int


class Score(_Common, _Reading, total=False):
    """
    per_row: write each row's bits and tail probabilities to this file; or True, to have it returned
    """

    per_row: kind.Output


class Classify(_Common, _Reading, total=False):
    """
    class_: a class, as LABEL=file with the file of its model
    """

    class_: kind.Repeated


class Report(_Common, _Reading, total=False):
    """
    positions: a file of name,x,y: draw the graph with the variables at those places
    """

    positions: kind.Input


class Update(_Common, _Reading, total=False):
    pass


class Run(_Common, total=False):
    """
    account: Slurm's account
    array: pack the tasks into at most N Slurm jobs (default 200)
    cores: the cores of each Slurm job (default 1)
    detach: submit to Slurm and return; see dcbn status
    dry_run: list the tasks, and run none
    executor: local or slurm (default local)
    memory: the memory of each Slurm job, such as 4G
    out: the output folder (default results)
    partition: Slurm's partition
    positions: a file of name,x,y: draw the graph with the variables at those places
    time: the time limit of each Slurm job
    var: set one of the spec's variables
    """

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
