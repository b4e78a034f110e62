"""Write families for dcbn in Python.

Subclass Pair, Marginal, Scorer or Filter, and pass instances to serve() from an executable script
named dcbn-plugin-NAME. The contracts are those of the Go SDK: methods take whole columns, may be
called from several threads, and keep all that is fitted in the parameters.
"""

from .families import Bound, Evidence, Filter, Marginal, Option, Options, Pair, Scorer, Uniform
from .numeric import Array, log1mexp, resolution, score, tails
from .server import serve

__all__ = [
    "Array",
    "Bound",
    "Evidence",
    "Filter",
    "Marginal",
    "Option",
    "Options",
    "Pair",
    "Scorer",
    "Uniform",
    "log1mexp",
    "resolution",
    "score",
    "serve",
    "tails",
]
