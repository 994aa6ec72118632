"""A law's density as plain data, which is what a pickle holds, and the shape that this states."""

from functools import partial
from typing import Any, TypeAlias

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.continued import Continued
from pokerphysics.solvers._scaling.panels.density import Density
from pokerphysics.solvers._scaling.paper.chebyshev import MappedGrid
from pokerphysics.solvers._scaling.paper.equation import Profile
from pokerphysics.solvers._scaling.shapes import Piecewise, Tabulated, Weibull

Curve: TypeAlias = dict[str, Any]
_EARLIER = 0.85  # a second continuation, which checks the first, starts at this share of its stack


def weibull(power: int) -> Curve:
    """The exponential for 1, and Wigner's law for 2."""
    return {"kind": "weibull", "power": power}


def series(profile: Profile) -> Curve:
    """A solution of the paper's equation."""
    grid, (mass, mean) = profile.grid, profile.mass_and_mean
    place = grid.size, grid.length, grid.core, grid.bend
    values = {"u": profile.u, "rate": profile.rate, "mass": mass, "mean": mean}
    return {"kind": "series", "grid": place, **values}


def wigner_with_tail(rate: float, log_amplitude: float, mean: float) -> Curve:
    """The leading order for rare all-ins."""
    return {"kind": "rare", "rate": rate, "log_amplitude": log_amplitude, "mean": mean}


def piecewise(curve: Continued, mean: float, by_group: Array) -> Curve:
    """A density on panels, with this `mean` in blinds. It is the sum of those `by_group`."""
    density = curve.density
    values = {"edges": density.panels.edges, "f": density.f, "power": density.power}
    tail = {"last": curve.last, "rate": curve.rate, "has_wall": curve.has_wall}
    groups = {"by_group": by_group} if len(by_group) > 1 else {}
    return {"kind": "panels", "mean": mean, **values, **tail, **groups}


def shape(curve: Curve) -> Tabulated | Weibull:
    """The distribution of unit mean."""
    match curve["kind"]:
        case "weibull":
            return Weibull(curve["power"])
        case "series":
            profile = Profile(MappedGrid(*curve["grid"]), curve["u"], curve["rate"])
            return Tabulated(profile.log_density, curve["mass"], curve["mean"])
        case "rare":
            log_density = partial(_wigner_with_tail, curve["rate"], curve["log_amplitude"])
            return Tabulated(log_density, 1.0, curve["mean"])
    density, mean = Density(panels_of(curve), curve["f"], curve["power"]), curve["mean"]
    continued, check = (
        Continued(density, share * curve["last"], curve["rate"], curve["has_wall"])
        for share in (1, _EARLIER)
    )
    at_zero, end = mean * continued.at_zero, continued.end / mean
    return Piecewise(
        continued, 1.0, mean, end, at_zero, curve["edges"] / mean, density.power, check
    )


def panels_of(curve: Curve) -> Panels:
    """Those of a `piecewise` density."""
    return Panels(curve["edges"], curve["f"].size // (curve["edges"].size - 1))


def _wigner_with_tail(rate: float, log_amplitude: float, x: Array) -> Array:
    """The log of X exp(−X²/2), plus a tail that rises like exp(−X²/4) up to X = 2m."""
    onset = np.log(-np.expm1(-x)) - np.maximum(2 * rate - x, 0) ** 2 / 4
    result: Array = np.logaddexp(np.log(x) - x**2 / 2, log_amplitude - rate * x + onset)
    return result
