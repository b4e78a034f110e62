"""Write families for dcbn in Python.

Subclass Pair, Marginal, Scorer, Filter or Adapter, and pass instances to serve() from an executable script
named dcbn-plugin-NAME. The contracts are those of the Go SDK: methods take whole columns, may be
called from several threads, and keep all that is fitted in the parameters.
"""

from .families import (
    Adapted,
    Adapter,
    Bound,
    Evidence,
    Filter,
    Known,
    Marginal,
    Option,
    Options,
    Pair,
    Scorer,
    Support,
    Training,
    Uniform,
)
from .numeric import Array, log1mexp, log_score, log_tail, resolution, score, tails
from .server import serve

__all__ = [
    "Adapted",
    "Adapter",
    "Array",
    "Bound",
    "Evidence",
    "Filter",
    "Known",
    "Marginal",
    "Option",
    "Options",
    "Pair",
    "Scorer",
    "Support",
    "Training",
    "Uniform",
    "log1mexp",
    "log_score",
    "log_tail",
    "resolution",
    "score",
    "serve",
    "tails",
]
