"""The methods of a frozen ``scipy.stats`` distribution, for any shape on X > 0."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.shapes import Tabulated, Weibull

_MAX_DRAWS = 10**8
_NEGLIGIBLE_HAZARD = 200.0
_AS_GOOD_AS_INFINITE = 1e100


class Frozen:
    """Each method takes a number or an array of any shape, and returns the same."""

    @property
    def _shape(self) -> Tabulated | Weibull:
        raise NotImplementedError

    def __call__(self, x: ArrayLike) -> Array:
        """The density f(X)."""
        return self.pdf(x)

    def pdf(self, x: ArrayLike) -> Array:
        """The density f(X)."""
        return np.exp(self.logpdf(x))

    def logpdf(self, x: ArrayLike) -> Array:
        """The logarithm of the density, accurate where the density itself underflows."""
        at_zero = math.log(self._shape.density_at_zero) if self._shape.density_at_zero else -np.inf
        return _on_half_line(self._shape.log_density, x, -np.inf, at_zero, -np.inf)

    def cdf(self, x: ArrayLike) -> Array:
        """F(X), the share of the field with less than X."""
        return -np.expm1(self.logsf(x))

    def logcdf(self, x: ArrayLike) -> Array:
        """The logarithm of `cdf`."""
        log_sf = self.logsf(x)
        with np.errstate(divide="ignore"):
            return np.where(log_sf < -1, np.log1p(-np.exp(log_sf)), np.log(-np.expm1(log_sf)))[()]

    def sf(self, x: ArrayLike) -> Array:
        """1 − F(X), the share of the field with more than X."""
        return np.exp(self.logsf(x))

    def logsf(self, x: ArrayLike) -> Array:
        """The logarithm of `sf`."""
        return -_on_half_line(self._shape.hazard, x, 0, 0, np.inf)

    def ppf(self, q: ArrayLike) -> Array:
        """The X that exceeds a share `q` of the field: the inverse of `cdf`."""
        with np.errstate(divide="ignore"):
            return self._inverse_hazard(-np.log1p(-checks.shares("q", q)))

    def isf(self, q: ArrayLike) -> Array:
        """The X that a share `q` of the field exceeds: the inverse of `sf`."""
        with np.errstate(divide="ignore"):
            return self._inverse_hazard(-np.log(checks.shares("q", q)))

    def support(self) -> tuple[float, float]:
        """The ends of the range of X."""
        return 0.0, math.inf

    def interval(self, confidence: ArrayLike) -> tuple[Array, Array]:
        """The range that holds a share `confidence` of the field, with equal shares outside."""
        outside = (1 - checks.shares("confidence", confidence)) / 2
        return self.ppf(outside), self.isf(outside)

    def expect(
        self,
        func: Callable[[float], ArrayLike] | None = None,
        lb: float | None = None,
        ub: float | None = None,
        conditional: bool = False,
        **options: Any,
    ) -> float:
        """∫ func(X) f(X) dX from `lb` to `ub`, over the share between them if `conditional`.

        `func` takes one number, and is X by default. `options` go to ``scipy.integrate.quad``.
        """
        from scipy.integrate import quad

        checks.function("func", func := float if func is None else func, "x")
        start, end = -self.logsf([0 if lb is None else lb, math.inf if ub is None else ub])
        if not start < end:
            raise InputError(f"no stack lies between lb = {lb} and ub = {ub}; widen the range")

        def integrand(rise: float) -> float:  # the cumulative hazard is an exponential variable
            return float(np.asarray(func(float(self._inverse_hazard(start + rise))))) * math.exp(
                -rise
            )

        width = min(end - start, _NEGLIGIBLE_HAZARD)
        options.setdefault("points", [rise for rise in (0.1, 1, 3, 10, 30) if rise < width])
        options.setdefault("limit", 500)
        total = float(quad(integrand, 0, width, **options)[0])
        return total / -math.expm1(start - end) if conditional else total * math.exp(-start)

    def entropy(self) -> float:
        """The differential entropy, in nats."""
        return -self.expect(self.logpdf)

    def stats(self, moments: str = "mv") -> float | tuple[float, ...]:
        """Those of the mean (m), variance (v), skewness (s) and excess kurtosis (k) asked for.

        They come in that order, and are infinite where a power-law tail makes them diverge.
        """
        if not (isinstance(moments, str) and moments and set(moments) <= set("mvsk")):
            raise InputError(f"moments must be letters of 'mvsk'; got {checks.shown(moments)}")
        mean, second, third, fourth = map(self.moment, (1, 2, 3, 4))
        var = second - mean**2
        skew = (third - 3 * mean * var - mean**3) / var**1.5
        kurtosis = (fourth - 4 * mean * third + 6 * mean**2 * var + 3 * mean**4) / var**2 - 3
        values = {"m": mean, "v": var, "s": skew, "k": kurtosis}
        asked = tuple(math.inf if math.isnan(v) else v for k, v in values.items() if k in moments)
        return asked if len(asked) > 1 else asked[0]

    def moment(self, order: float) -> float:
        """The mean of X to the power `order`, from 0 to 100."""
        return self._shape.moment(checks.number("order", order, at_least=0, at_most=100))

    def mean(self) -> float:
        """The mean of X, which is 1."""
        return self.moment(1)

    def var(self) -> float:
        """The variance of X."""
        return self.moment(2) - self.mean() ** 2

    def std(self) -> float:
        """The standard deviation of X."""
        return math.sqrt(self.var())

    def median(self) -> float:
        """The X in the middle of the field."""
        return float(self.ppf(0.5))

    def rvs(
        self,
        size: int | tuple[int, ...] | None = None,
        random_state: int | np.random.Generator | np.random.RandomState | None = None,
    ) -> Array:
        """Independent draws of X, in an array of shape `size` (at most 10⁸ in all).

        Without a `random_state` they follow ``np.random.seed``.
        """
        sides = () if size is None else size if isinstance(size, tuple | list) else (size,)
        shape = tuple(
            checks.integer("size", side, at_least=0, at_most=_MAX_DRAWS) for side in sides
        )
        checks.integer("the number of draws", math.prod(shape), at_least=0, at_most=_MAX_DRAWS)
        if random_state is None:
            return self._inverse_hazard(np.random.standard_exponential(shape))  # noqa: NPY002
        if not isinstance(random_state, np.random.Generator | np.random.RandomState):
            seed = checks.integer("random_state", random_state, at_least=0)
            random_state = np.random.default_rng(seed)
        return self._inverse_hazard(random_state.standard_exponential(shape))

    def _inverse_hazard(self, hazard: Array) -> Array:
        return _on_half_line(self._shape.inverse_hazard, hazard, 0, 0, np.inf)


def _on_half_line(
    function: Callable[[Array], Array], x: ArrayLike, negative: float, zero: float, infinite: float
) -> Array:
    """Apply `function` to the positive, finite x, and give the others the values named."""
    points = checks.array("X", x)
    result = np.select([points < 0, points == 0], [float(negative), zero], infinite)
    inside = (points > 0) & (points < _AS_GOOD_AS_INFINITE)
    result[inside] = function(points[inside])
    return result[()]
