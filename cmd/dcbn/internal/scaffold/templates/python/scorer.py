#!/usr/bin/env python3
"""Serves the scorer my_family."""

import math

from numpy.typing import ArrayLike

from dcbn_plugin import Evidence, Option, Options, Scorer, serve


class Family(Scorer):
    """Each parameter costs weight · log log n."""

    name = "my_family"
    summary = "the Hannan-Quinn criterion"
    options = (Option("weight", "factor of the penalty", 1.0, min=0, max=100),)

    def score(self, options: Options, evidence: Evidence) -> ArrayLike:
        cost = float(options["weight"]) * math.log(math.log(max(evidence.rows, 3)))
        return evidence.log_lik - cost * evidence.params


if __name__ == "__main__":
    serve(Family())
