"""Functions that families need and NumPy lacks."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

_erfc = np.vectorize(math.erfc, otypes=[np.float64])
_quantile = np.vectorize(NormalDist().inv_cdf, otypes=[np.float64])


def tails(z: Array) -> tuple[Array, Array]:
    """Return u = Φ(z) and 1 - u, each to full precision."""
    return _erfc(-z / math.sqrt(2)) / 2, _erfc(z / math.sqrt(2)) / 2


def score(lower: Array, upper: Array) -> Array:
    """Return Φ⁻¹(u) from lower = u and upper = 1 - u, finite even if one has underflowed."""
    z: Array = _quantile(np.clip(np.minimum(lower, upper), 1e-308, 0.5))
    return np.where(lower <= upper, z, -z)


def log1mexp(x: Array) -> Array:
    """Return log(1 - exp(x)) for x < 0, to full precision."""
    with np.errstate(divide="ignore"):
        return np.where(x > -math.log(2), np.log(-np.expm1(x)), np.log1p(-np.exp(x)))


def resolution(x: Array) -> float:
    """Return the step to which x was rounded. No bandwidth or scale should fall below it."""
    return float(np.diff(np.unique(x)).min())
