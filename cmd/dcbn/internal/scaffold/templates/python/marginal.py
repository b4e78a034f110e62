#!/usr/bin/env python3
"""Serves the marginal my_family."""

import math

import numpy as np
from numpy.typing import ArrayLike

from dcbn_plugin import Array, Marginal, Options, resolution, score, serve


class Family(Marginal):
    """F(x) = 1 / (1 + exp(-t)), with t = (x - location) / scale."""

    name = "my_family"
    summary = "the logistic distribution"

    def fit(self, options: Options, x: Array) -> ArrayLike:
        """Match moments. A scale below the resolution would spike on ties."""
        return [x.mean(), max(float(x.std()) * math.sqrt(3) / math.pi, resolution(x))]

    def log_density(self, params: Array, x: Array) -> ArrayLike:
        location, scale = map(float, params)
        t = (x - location) / scale
        softplus: Array = np.logaddexp(0, t)
        return t - 2 * softplus - math.log(scale)

    def normalize(self, params: Array, x: Array) -> ArrayLike:
        location, scale = map(float, params)
        t = (x - location) / scale
        return score(np.exp(-np.logaddexp(0, -t)), np.exp(-np.logaddexp(0, t)))


if __name__ == "__main__":
    serve(Family())
