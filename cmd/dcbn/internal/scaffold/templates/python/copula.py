#!/usr/bin/env python3
"""Serves the copula my_family."""

import numpy as np
from numpy.typing import ArrayLike

from dcbn_plugin import Array, Bound, Pair, Uniform, serve


class Family(Pair):
    """dcbn adds fitting, rotations, inversion and any number of parents."""

    name = "my_family"
    summary = "the Farlie-Gumbel-Morgenstern copula"
    bounds = (Bound("theta", 0, 0.999),)

    def log_density(self, params: Array, u: Uniform, v: Uniform) -> ArrayLike:
        """The log of c(u, v) = 1 + θ(1 - 2u)(1 - 2v)."""
        theta = float(params[0])
        return np.log1p(theta * (1 - 2 * u.u) * (1 - 2 * v.u))

    def log_conditional(self, params: Array, u: Uniform, v: Uniform) -> ArrayLike:
        """The log of ∂C/∂v = u(1 + θ(1 - u)(1 - 2v))."""
        theta = float(params[0])
        return u.log + np.log1p(theta * u.rest * (1 - 2 * v.u))


if __name__ == "__main__":
    serve(Family())
