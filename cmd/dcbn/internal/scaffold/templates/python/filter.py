#!/usr/bin/env python3
"""Serves the filter my_family."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from dcbn_plugin import Array, Filter, Option, Options, serve

FLOOR = 0.01
"""Keeps a run of equal values from taking the scale to zero."""


class Family(Filter):
    """The parameters are the decay, the means and the variances. The state is the recent variances."""

    name = "my_family"
    summary = "an exponentially weighted variance"
    options = (Option("decay", "weight of the past", 0.94, min=0, max=1),)

    def fit(self, options: Options, sequences: Sequence[Array]) -> ArrayLike:
        x = np.vstack(sequences)
        return np.concatenate([[options["decay"]], np.nanmean(x, axis=0), np.nanvar(x, axis=0)])

    def start(self, params: Array) -> ArrayLike:
        return unpack(params)[2]

    def predict(self, params: Array, states: Array) -> tuple[ArrayLike, ArrayLike]:
        _, means, variances = unpack(params)
        return means, np.sqrt(np.maximum(states, FLOOR * variances))

    def update(self, params: Array, states: Array, x: Array) -> ArrayLike:
        decay, means, _ = unpack(params)
        return np.where(np.isnan(x), states, decay * states + (1 - decay) * (x - means) ** 2)


def unpack(params: Array) -> tuple[float, Array, Array]:
    means, variances = np.split(params[1:], 2)
    return float(params[0]), means, variances


if __name__ == "__main__":
    serve(Family())
