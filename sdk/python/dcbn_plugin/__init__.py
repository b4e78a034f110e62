"""Write families for dcbn in Python.

Subclass Pair, Marginal, Scorer, Filter or Adapter, and pass instances to serve() from an executable script
named dcbn-plugin-NAME. The contracts are those of the Go SDK: methods take whole columns, may be
called from several threads, and keep all that is fitted in the parameters.
"""

from typing import NoReturn

from .families import (
    Adapted,
    Adapter,
    Bound,
    Evidence,
    Family,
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


def serve(*families: Family) -> NoReturn:
    """Answer dcbn's calls until it is done or gone. Print nothing to stdout before this."""
    from .server import run  # the contracts alone need no gRPC

    run(families)
