"""The paper's scaling laws as one family of ``scipy.stats``, with the intensity as its shape.

A fit asks for thousands of intensities, so the laws are interpolated in ln(a / (4 − a)), in which
they are smooth. Each stretch of that axis is solved when it is first asked for.
"""

# SciPy passes shapes by name, which its stubs cannot say.
# mypy: disable-error-code="override"

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev
from scipy import interpolate, special, stats
from scipy.stats._distn_infrastructure import _ShapeInfo  # what stats.fit reads the range from

from pokerphysics import formulas
from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.shapes import hermite
from pokerphysics.solvers._scaling.solve import solve_scaling

_CRITICAL = float(formulas.critical_intensity())
_STRETCH = 2.0  # of the axis, on which a polynomial through `_NODES` is good to about 1e-7
_NODES = chebyshev.chebpts1(12)
_FIRST, _LAST = -4, 9  # the stretches: a from 0.0013 to within 1e-8 of 4
_UNMAPPED = np.linspace(-3.1, 1.6, 900)
_LOG_X = 3 * np.sinh(_UNMAPPED)  # from X = 4e-15 to 1,200


def _solved(intensity: float) -> Array:
    """A law's table: ln H, for the cumulative hazard H, and two derivatives, against ln X."""
    law, x = solve_scaling(intensity), np.exp(_LOG_X)
    hazard = -law.logsf(x)
    slope = np.exp(law.logpdf(x) + hazard) * x / hazard
    return np.array([np.log(hazard), slope, interpolate.CubicSpline(_LOG_X, slope)(_LOG_X, 1)])


_exact = cache(_solved)


@cache
def _series(stretch: int) -> Array:
    """The Chebyshev coefficients of the table along one stretch."""
    intensities = _CRITICAL * special.expit(_STRETCH * (stretch + (_NODES + 1) / 2))
    tables = np.array([_solved(a).ravel() for a in intensities])
    return np.asarray(chebyshev.chebfit(_NODES, tables, _NODES.size - 1))


def _table(intensity: float) -> Array:
    """The table at any intensity. Beyond the stretches it goes linearly to the exact end."""
    if intensity in (0, _CRITICAL):
        return _exact(intensity)
    place = float(special.logit(intensity / _CRITICAL)) / _STRETCH
    inside = min(max(place, _FIRST), _LAST + 1)
    stretch = min(math.floor(inside), _LAST)
    polynomials = np.cos(np.arange(_NODES.size) * math.acos(2 * (inside - stretch) - 1))
    table: Array = (polynomials @ _series(stretch)).reshape(3, -1)
    if place != inside:
        end = 0.0 if place < 0 else _CRITICAL
        weight = (intensity - end) / (_CRITICAL * special.expit(_STRETCH * inside) - end)
        table = weight * table + (1 - weight) * _exact(end)
    return table


def _by_intensity(function: Callable[[Array, Array], Array], x: Array, intensity: Array) -> Array:
    """Apply ``function(table, x)``, with one table for each different intensity."""
    x, intensity = np.broadcast_arrays(x, intensity)
    if intensity.size and (intensity == intensity.flat[0]).all():
        return function(_table(float(intensity.flat[0])), x)
    order, result = np.argsort(intensity, axis=None), np.empty(x.shape)
    values, starts = np.unique(intensity.flat[order], return_index=True)
    for value, group in zip(values, np.split(order, starts)[1:], strict=True):
        result.flat[group] = function(_table(float(value)), x.flat[group])
    return result


def _log(x: Array) -> Array:
    return np.log(np.clip(x, 1e-300, 1e100))


def _hazard(table: Array, x: Array) -> Array:
    return np.exp(hermite(_log(x), _LOG_X, table[0], table[1]))


def _inverse_hazard(table: Array, hazard: Array) -> Array:
    return np.exp(hermite(_log(hazard), table[0], _LOG_X, 1 / table[1]))


def _log_density(table: Array, x: Array) -> Array:
    log_x = _log(x)
    log_hazard = hermite(log_x, _LOG_X, table[0], table[1])
    slope = hermite(np.clip(log_x, _LOG_X[0], _LOG_X[-1]), _LOG_X, table[1], table[2])
    return np.asarray(np.log(slope) + log_hazard - log_x - np.exp(log_hazard))


class _ScalingFamily(stats.rv_continuous):
    """The universal stack distribution, with the all-in `intensity`, from 0 to 4, as its shape.

    It has unit mean at ``scale=1``, and its cdf and density are within 1e-5 of those of
    `solve_scaling`. Below an intensity of 0.0013 the far tail is right only in that sense.
    """

    def _shape_info(self) -> list[Any]:
        return [_ShapeInfo("intensity", False, (0, _CRITICAL), (True, True))]

    def _argcheck(self, intensity: Array) -> Any:
        return (intensity >= 0) & (intensity <= _CRITICAL)

    def _fitstart(self, data: Array) -> Any:
        return super()._fitstart(data, args=(formulas.paper_intensity(),))

    def _logpdf(self, x: Array, intensity: Array) -> Array:
        return _by_intensity(_log_density, x, intensity)

    def _pdf(self, x: Array, intensity: Array) -> Array:
        return np.exp(self._logpdf(x, intensity))

    def _logsf(self, x: Array, intensity: Array) -> Array:
        return -_by_intensity(_hazard, x, intensity)

    def _sf(self, x: Array, intensity: Array) -> Array:
        return np.exp(self._logsf(x, intensity))

    def _cdf(self, x: Array, intensity: Array) -> Array:
        return -np.expm1(self._logsf(x, intensity))

    def _logcdf(self, x: Array, intensity: Array) -> Array:
        return _log(self._cdf(x, intensity))

    def _isf(self, q: Array, intensity: Array) -> Array:
        return _by_intensity(_inverse_hazard, -np.log(q), intensity)

    def _ppf(self, q: Array, intensity: Array) -> Array:
        return _by_intensity(_inverse_hazard, -np.log1p(-q), intensity)

    def _munp(self, order: Array, intensity: Array) -> Array:
        return _by_intensity(np.vectorize(_moment, excluded={0}, otypes=[float]), order, intensity)


def _moment(table: Array, order: float) -> float:
    """By the trapezoidal rule, which is spectrally accurate on the knots before they are mapped."""
    mass = np.exp(table[0] - np.exp(table[0]) + order * _LOG_X) * table[1] * np.hypot(3, _LOG_X)
    return float(mass.sum() * (_UNMAPPED[1] - _UNMAPPED[0]))


scaling_distribution = _ScalingFamily(a=0, name="scaling_distribution", shapes="intensity")
