"""Functions that families need and NumPy lacks."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

_KNOTS_PER_UNIT, _TABLE_END, _TERMS = 32, 36, 7
_LOG_ROOT_2PI = math.log(2 * math.pi) / 2


def _taylor() -> Array:
    """Return the Taylor coefficients of log Φ(-z) at each knot. Its derivative is -m, and m′ = m(m - z)."""
    z = np.arange(_KNOTS_PER_UNIT * _TABLE_END + 1) / _KNOTS_PER_UNIT
    value = np.log([math.erfc(knot / math.sqrt(2)) / 2 for knot in z])
    m = [np.exp(-z * z / 2 - _LOG_ROOT_2PI - value)]
    for n in range(_TERMS - 2):
        square = sum(m[k] * m[n - k] for k in range(n + 1))
        m.append((square - z * m[n] - (m[n - 1] if n else 0)) / (n + 1))
    return np.array([value, *(-term / (n + 1) for n, term in enumerate(m))])


_SERIES = _taylor()


def _log_beyond(z: Array) -> Array:
    """Return log Φ(-z), for z ≥ 0 or a rounding error below."""
    near = np.fmin(z, _TABLE_END)
    knot = np.rint(near * _KNOTS_PER_UNIT)
    offset, index = near - knot / _KNOTS_PER_UNIT, knot.astype(np.intp)
    total: Array = _SERIES[-1].take(index, mode="clip")
    for term in _SERIES[-2::-1]:
        total = total * offset + term.take(index, mode="clip")
    if np.all(z <= _TABLE_END):
        return total
    with np.errstate(all="ignore"):
        r = 1 / (z * z)
        far = -z * z / 2 - _LOG_ROOT_2PI - np.log(z) + np.log1p(r * (-1 + r * (3 + r * (-15 + r * 105))))
    return np.where(z <= _TABLE_END, total, far)


def _beyond(log_p: Array) -> Array:
    """Return the inverse of _log_beyond, by Newton's method from Abramowitz and Stegun's 26.2.23."""
    t = np.sqrt(-2 * np.maximum(log_p, -1e200))
    z: Array = t - (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)))
    for _ in range(2 if np.all(log_p > -1e3) else 3):
        value = _log_beyond(z)
        exponent = np.minimum(-z * z / 2 - _LOG_ROOT_2PI - value, 10)
        z = z + (value - np.maximum(log_p, -1e200)) / np.where(z < 1e4, np.exp(np.maximum(exponent, -1)), z)
    return z


def log_tail(z: ArrayLike) -> Array:
    """Return log Φ(z), which is finite where Φ(z) has underflowed."""
    z = np.asarray(z, dtype=np.float64)
    smaller = _log_beyond(np.abs(z))
    return np.where(z <= 0, smaller, np.log1p(-np.exp(smaller)))


def log_score(log_u: ArrayLike) -> Array:
    """Return Φ⁻¹(u) from log u, finite even at u = 0 and 1. It is the inverse of log_tail."""
    log_u = np.asarray(log_u, dtype=np.float64)
    lower = log_u <= -math.log(2)
    z = _beyond(np.where(lower, log_u, np.log(np.maximum(-np.expm1(log_u), 1e-308))))
    return np.where(lower, -z, z)


def tails(z: Array) -> tuple[Array, Array]:
    """Return u = Φ(z) and 1 - u, each to 12 digits or more."""
    smaller = np.exp(_log_beyond(np.abs(z)))
    return np.where(z <= 0, smaller, 1 - smaller), np.where(z <= 0, 1 - smaller, smaller)


def score(lower: Array, upper: Array) -> Array:
    """Return Φ⁻¹(u) from lower = u and upper = 1 - u, finite even if one has underflowed."""
    z = _beyond(np.log(np.clip(np.minimum(lower, upper), 1e-308, 0.5)))
    return np.where(lower <= upper, -z, z)


def log1mexp(x: Array) -> Array:
    """Return log(1 - exp(x)) for x < 0, to full precision."""
    with np.errstate(divide="ignore"):
        return np.where(x > -math.log(2), np.log(-np.expm1(x)), np.log1p(-np.exp(x)))


def resolution(x: Array) -> float:
    """Return the step to which x was rounded. No bandwidth or scale should fall below it."""
    return float(np.diff(np.unique(x)).min())
