"""How the protocol's methods and arrays map to the contracts."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import dcbn_plugin_pb2 as wire
from .families import Adapter, Evidence, Family, Filter, Known, Marginal, Pair, Scorer, Support, Training, Uniform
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
            entry.update(kind="filter", reads_known=True)
        case Adapter():
            entry.update(kind="filter", reads_known=True, adapter=True)
        case _:
            raise TypeError(f"{family!r} is not an instance of Pair, Marginal, Scorer, Filter or Adapter")
    return entry


def answer(family: Family, method: int, settings: dict[str, Any], a: list[Array]) -> tuple[Sequence[ArrayLike], object]:
    """Return the arrays and the JSON that answer a request, or raise NotImplementedError."""
    if method == wire.FILTER_ADAPT and isinstance(family, Adapter):
        adapted = family.adapt(settings.get("options", {}), _training(settings, a))
        findings = [{"what": what, "variables": [int(j) for j in where]} for what, where in adapted.findings.items()]
        return [adapted.params], {"variables": [int(j) for j in adapted.variables], "findings": findings}
    return _arrays(family, method, settings, a), None


def _arrays(family: Family, method: int, settings: dict[str, Any], a: list[Array]) -> Sequence[ArrayLike]:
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
        case wire.FILTER_START if isinstance(family, Filter | Adapter):
            return [family.start(a[0])]
        case wire.FILTER_ADVANCE if isinstance(family, Filter | Adapter):
            return _advance(family, settings, a)
    raise NotImplementedError


def _rows(columns: list[Array], variables: int) -> tuple[Array, Known]:
    """Return the variables and what is known of them, with a row for each step."""
    x, known = np.column_stack(columns[:variables]), columns[variables:]
    steps = known[0] if known and len(known[0]) else np.full(len(x), np.nan)
    return x, Known(steps, np.column_stack([np.empty((len(x), 0)), *known[1:]]))


def _training(settings: dict[str, Any], a: list[Array]) -> Training:
    variables = settings["variables"]
    width = variables + settings["known"]
    sequences, known = zip(*(_rows(a[at : at + width], variables) for at in range(0, len(a), width)), strict=True)
    return Training(
        names=settings.get("names", []),
        supports=[Support(**support) for support in settings.get("supports", [{}] * variables)],
        tied=settings.get("tied", [0.0] * variables),
        exogenous=settings.get("exogenous", []),
        cycles={cycle["name"]: cycle["steps"] for cycle in settings.get("cycles", [])},
        sequences=sequences,
        known=known,
    )


def _advance(family: Filter | Adapter, settings: dict[str, Any], a: list[Array]) -> list[Array]:
    split = 1 + settings["paths"]
    params, states = a[0], np.stack(a[1:split])
    x, known = _rows(a[split:], settings["variables"])
    simulate = settings.get("simulate", False)
    supports = [(j, Support(**support)) for j, support in enumerate(settings.get("supports", [])) if support]
    mean, scale = np.empty_like(x), np.empty_like(x)
    for first in range(0, len(x), len(states)):
        step = slice(first, first + len(states))
        paths = states[: len(x) - first]
        now = [Known(known.steps[step], known.exogenous[step])] if isinstance(family, Adapter) else []
        mean[step], scale[step] = family.predict(params, paths, *now)
        if simulate:
            x[step] = mean[step] + scale[step] * x[step]
            for j, support in supports:
                x[step, j] = support.nearest(x[step, j])
        paths[:] = family.update(params, paths, x[step], *now)
    return [*mean.T, *scale.T, *states, *(x.T if simulate else ())]
