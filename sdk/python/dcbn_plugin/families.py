"""The contracts that a family implements."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .numeric import Array

Options = Mapping[str, Any]
"""The values of a family's options, checked and complete."""


@dataclass(frozen=True)
class Option:
    """One setting. The default gives it its type; min and max bound a number unless equal."""

    name: str
    doc: str
    default: float | bool | str
    integer: bool = False
    min: float = 0
    max: float = 0
    choices: Sequence[str] = ()


class Family(ABC):
    """What all kinds have in common. Change version when the parameters change their meaning."""

    name: str
    summary: str
    version: str = "1"
    options: Sequence[Option] = ()


@dataclass(frozen=True)
class Bound:
    """The closed, finite range of one parameter."""

    name: str
    low: float
    high: float


@dataclass(frozen=True)
class Uniform:
    """A column of probabilities as u, 1 - u and their logarithms, each to 12 digits or more."""

    u: Array
    rest: Array
    log: Array
    log_rest: Array


class Pair(Family):
    """Bivariate copulas C(u, v; θ). dcbn adds fitting, rotations, inversion and further parents."""

    bounds: Sequence[Bound]
    rotate: bool = True
    """Whether a fit tries the four rotations, unless the user says otherwise."""
    symmetric: bool = False
    """Whether C(u, v) = C(v, u)."""

    @abstractmethod
    def log_density(self, params: Array, u: Uniform, v: Uniform) -> ArrayLike:
        """Return log c(u, v)."""

    @abstractmethod
    def log_conditional(self, params: Array, u: Uniform, v: Uniform) -> ArrayLike:
        """Return log P(U ≤ u | V = v), the log of ∂C/∂v."""

    def start(self, tau: float) -> ArrayLike:
        """Return θ for which Kendall's τ is about tau. Optional; it shortens a fit."""
        raise NotImplementedError


class Marginal(Family):
    """Continuous distributions of one variable, with a density that is positive everywhere."""

    whole: bool = False
    """Whether fit gets the column with its point masses, which dcbn otherwise models itself."""

    @abstractmethod
    def fit(self, options: Options, x: Array) -> ArrayLike:
        """Return finite parameters. x holds at least two different values, and may hold ties."""

    @abstractmethod
    def log_density(self, params: Array, x: Array) -> ArrayLike:
        """Return log f(x)."""

    @abstractmethod
    def normalize(self, params: Array, x: Array) -> ArrayLike:
        """Return the normal scores Φ⁻¹(F(x)). See score()."""

    def invert(self, params: Array, z: Array) -> ArrayLike:
        """Return the values whose normal scores are z. Optional; dcbn can find the roots."""
        raise NotImplementedError


@dataclass(frozen=True)
class Evidence:
    """What is known of several parent sets of one child. The arrays have an entry for each."""

    rows: float
    effective_rows: float
    candidates: float
    log_lik: Array
    validation: Array
    params: Array
    parents: Array


class Scorer(Family):
    """Weighs a child's fit against its complexity. The search maximises the sum of the scores."""

    needs_validation: bool = False
    needs_effective_rows: bool = False

    @abstractmethod
    def score(self, options: Options, evidence: Evidence) -> ArrayLike:
        """Return the score of each set, in nats."""


class Filter(Family):
    """Predicts each variable's mean and scale from earlier rows. NaN marks a missing cell.

    predict and update take one step of several paths at once, with a row for each path.
    """

    @abstractmethod
    def fit(self, options: Options, sequences: Sequence[Array]) -> ArrayLike:
        """Return finite parameters. A sequence has a row for each step."""

    @abstractmethod
    def start(self, params: Array) -> ArrayLike:
        """Return the state of one path before its first step."""

    @abstractmethod
    def predict(self, params: Array, states: Array) -> tuple[ArrayLike, ArrayLike]:
        """Return the means and the scales, with a column for each variable."""

    @abstractmethod
    def update(self, params: Array, states: Array, x: Array) -> ArrayLike:
        """Return the states after x has been seen."""


@dataclass(frozen=True)
class Known:
    """What is known of some rows, past or future, without seeing the modelled variables."""

    steps: Array
    """Each row's place on the data's clock, in steps from a fixed origin."""
    exogenous: Array
    """A column for each series that is conditioned on."""


@dataclass(frozen=True)
class Support:
    """The values that a variable can hold."""

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False

    def nearest(self, x: Array) -> Array:
        """Return the nearest values that it holds. Halves are rounded away from zero."""
        if self.whole:
            x = np.trunc(x + np.copysign(np.nextafter(0.5, 0), x)) + 0.0
        return np.clip(x, self.low, self.high)


@dataclass(frozen=True)
class Training:
    """The data of an Adapter: what the filters before it have left."""

    names: Sequence[str]
    supports: Sequence[Support]
    tied: Sequence[float]
    """The share of each variable's rows at its point masses, which a filtered variable loses."""
    exogenous: Sequence[str]
    cycles: Mapping[str, float]
    """The calendar's periods in steps, such as {"daily": 24, "weekly": 168}."""
    sequences: Sequence[Array]
    known: Sequence[Known]
    """An entry for each sequence."""


@dataclass(frozen=True)
class Adapted:
    """A fitted Adapter: the positions of its variables, ascending, and of those in which it found each thing."""

    variables: Sequence[int]
    params: ArrayLike
    findings: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """As in {"a trend": [0, 2]}."""


class Adapter(Family):
    """A filter that reads the clock and the exogenous series, and chooses the variables that need it.

    predict and update are as for a Filter, and see the chosen variables alone.
    """

    @abstractmethod
    def adapt(self, options: Options, training: Training) -> Adapted:
        """Fit the filter. Without any variables, it is left out of the model."""

    @abstractmethod
    def start(self, params: Array) -> ArrayLike:
        """Return the state of one path before its first step."""

    @abstractmethod
    def predict(self, params: Array, states: Array, known: Known) -> tuple[ArrayLike, ArrayLike]:
        """Return the means and the scales, with a column for each variable."""

    @abstractmethod
    def update(self, params: Array, states: Array, x: Array, known: Known) -> ArrayLike:
        """Return the states after x has been seen."""
