"""Writes the values that the copula plugins are tested against. Needs pyvinecopulib.

Each row holds a family, a rotation, its parameters, two normal scores, the log density and the
log of the conditional distribution function of the first given the second.

vinecopulib.csv comes from pyvinecopulib. exact.csv covers what it clips or refuses: it
differentiates each family's C(u, v) numerically, in decimal arithmetic with 1,200 digits.
"""

import decimal
import itertools
import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyvinecopulib as pv

Row = tuple[str, int, list[float], float, float, float, float]


def phi(z: float) -> float:
    return math.erfc(-z / math.sqrt(2)) / 2


def vinecopulib() -> Iterator[Row]:
    cases = {
        "clayton": [[0.3], [4.0]],
        "gumbel": [[1.2], [4.0]],
        "joe": [[1.3], [4.0]],
        "frank": [[-9.0], [0.5], [14.0]],
        "bb1": [[0.4, 1.3], [1.5, 2.0]],
    }
    for name, thetas in cases.items():
        for theta, rotation in itertools.product(thetas, [0] if name == "frank" else [0, 90, 180, 270]):
            copula = pv.Bicop(getattr(pv.BicopFamily, name), rotation, np.array(theta)[:, None])
            for a, b in [(-1.9, -1.4), (-0.3, 0.8), (1.1, -0.6), (1.7, 2.1)]:
                u = np.array([[phi(a), phi(b)]])
                yield name, rotation, theta, a, b, math.log(copula.pdf(u)[0]), math.log(copula.hfunc2(u)[0])


def exact() -> Iterator[Row]:
    decimal.getcontext().prec = 1200
    one = Decimal(1)
    copulas: dict[str, Callable[[Decimal, Decimal, Decimal], Decimal]] = {
        "clayton": lambda t, u, v: (u**-t + v**-t - 1) ** (-1 / t),
        "gumbel": lambda t, u, v: (-(((-u.ln()) ** t + (-v.ln()) ** t) ** (1 / t))).exp(),
        "joe": lambda t, u, v: 1 - ((1 - u) ** t + (1 - v) ** t - ((1 - u) * (1 - v)) ** t) ** (1 / t),
        "frank": lambda t, u, v: (
            -(1 + ((-t * u).exp() - 1) * ((-t * v).exp() - 1) / ((-t).exp() - 1)).ln() / t if t else u * v
        ),
    }
    corners = [(-11.5, -11.6), (-11.5, 11.6), (11.5, -11.6), (11.5, 11.6), (0.3, 11.5), (-11.5, 0.3)]
    cases = [("gumbel", 60.0, [(-2.878, -2.878), (-2.878, -2.85), (2.878, 2.87)])]
    cases += [("frank", t, [(-0.7, 1.2), (-11.5, 11.6)]) for t in (0.0, 1e-15, -1e-11, 1e-8, -1e-5, 1e-3)]
    cases += [(name, t, corners) for name in ("gumbel", "joe") for t in (1.0, 3.0)]
    cases += [("clayton", t, corners) for t in (1e-6, 3.0)] + [("frank", t, corners) for t in (-100.0, 6.0)]
    cases += [("clayton", 100.0, [(-11.5, -11.51), (-36.0, -36.001)]), ("joe", 100.0, [(2.5, 2.51)])]
    for name, theta, points in cases:
        for a, b in points:
            u, v = (Decimal(phi(z)) if z < 0 else one - Decimal(phi(-z)) for z in (a, b))
            du, dv = (min(x, 1 - x) / 10**30 for x in (u, v))
            c = [copulas[name](Decimal(theta), u + i * du, v + j * dv) for i in (0, 1) for j in (0, 1)]
            density, conditional = (c[3] - c[2] - c[1] + c[0]) / (du * dv), (c[1] - c[0]) / dv
            yield name, 0, [theta], a, b, float(density.ln()), float(conditional.ln())


for source in vinecopulib, exact:
    with (Path(__file__).parent / f"{source.__name__}.csv").open("w") as file:
        for name, rotation, theta, *values in source():
            print(name, rotation, " ".join(map(repr, theta)), *map(repr, values), sep=",", file=file)
