"""How the protocol's methods and arrays map to the contracts."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import dcbn_plugin_pb2 as wire
from .families import Evidence, Family, Filter, Marginal, Pair, Scorer, Uniform
from .numeric import Array


def describe(family: Family) -> dict[str, Any]:
    """Return the family's entry in the answer to DESCRIBE."""
    entry: dict[str, Any] = {key: getattr(family, key) for key in ("name", "version", "summary")}
    entry["options"] = [asdict(option) for option in family.options]
    match family:
        case Pair():
            rotate = {"name": "rotate", "doc": "choose the best rotation", "default": family.rotate}
            entry["options"].append(rotate)
            bounds = [asdict(bound) for bound in family.bounds]
            entry.update(kind="copula", pair_only=True, bounds=bounds, symmetric=family.symmetric)
        case Marginal():
            entry.update(kind="marginal", whole=family.whole)
        case Scorer():
            entry.update(
                kind="scorer",
                needs_validation=family.needs_validation,
                needs_effective_rows=family.needs_effective_rows,
            )
        case Filter():
            entry.update(kind="filter")
        case _:
            raise TypeError(f"{family!r} is not an instance of Pair, Marginal, Scorer or Filter")
    return entry


def answer(family: Family, method: int, settings: dict[str, Any], a: list[Array]) -> Sequence[ArrayLike]:
    """Return the arrays that answer a request, or raise NotImplementedError."""
    options = settings.get("options", {})
    match method:
        case wire.PAIR_LOG_DENSITY if isinstance(family, Pair):
            return [family.log_density(a[0], Uniform(*a[1:5]), Uniform(*a[5:]))]
        case wire.PAIR_LOG_CONDITIONAL if isinstance(family, Pair):
            return [family.log_conditional(a[0], Uniform(*a[1:5]), Uniform(*a[5:]))]
        case wire.PAIR_START if isinstance(family, Pair):
            return [family.start(float(a[0][0]))]
        case wire.MARGINAL_FIT if isinstance(family, Marginal):
            return [family.fit(options, a[0])]
        case wire.MARGINAL_LOG_DENSITY if isinstance(family, Marginal):
            return [family.log_density(a[0], a[1])]
        case wire.MARGINAL_NORMALIZE if isinstance(family, Marginal):
            return [family.normalize(a[0], a[1])]
        case wire.MARGINAL_INVERT if isinstance(family, Marginal):
            return [family.invert(a[0], a[1])]
        case wire.SCORER_SCORE if isinstance(family, Scorer):
            rows, effective_rows, candidates = a[0].tolist()
            return [family.score(options, Evidence(rows, effective_rows, candidates, *a[1:]))]
        case wire.FILTER_FIT if isinstance(family, Filter):
            n = settings["variables"]
            return [family.fit(options, [np.column_stack(a[s : s + n]) for s in range(0, len(a), n)])]
        case wire.FILTER_START if isinstance(family, Filter):
            return [family.start(a[0])]
        case wire.FILTER_ADVANCE if isinstance(family, Filter):
            split = 1 + settings["paths"]
            simulate = settings.get("simulate", False)
            return _advance(family, a[0], np.stack(a[1:split]), np.column_stack(a[split:]), simulate)
    raise NotImplementedError


def _advance(family: Filter, params: Array, states: Array, x: Array, simulate: bool) -> list[Array]:
    mean, scale = np.empty_like(x), np.empty_like(x)
    for first in range(0, len(x), len(states)):
        step = slice(first, first + len(states))
        paths = states[: len(x) - first]
        mean[step], scale[step] = family.predict(params, paths)
        if simulate:
            x[step] = mean[step] + scale[step] * x[step]
        paths[:] = family.update(params, paths, x[step])
    return [*mean.T, *scale.T, *states, *(x.T if simulate else ())]
