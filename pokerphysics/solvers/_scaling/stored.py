"""A law's density as plain data, which is what a pickle holds, and the shape that this states."""

from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.paper.chebyshev import MappedGrid
from pokerphysics.solvers._scaling.paper.equation import Profile
from pokerphysics.solvers._scaling.shapes import Piecewise, Tabulated, Weibull

if TYPE_CHECKING:
    from pokerphysics.solvers._scaling.panels.continued import Continued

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


def piecewise(curve: "Continued", mean: float) -> Curve:
    """A density on panels, with this `mean` in blinds."""
    density = curve.density
    values = {"edges": density.panels.edges, "f": density.f, "power": density.power}
    tail = {"last": curve.last, "rate": curve.rate, "has_wall": curve.has_wall}
    return {"kind": "panels", "mean": mean, **values, **tail}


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
    from pokerphysics.solvers._scaling.panels.basis import Panels
    from pokerphysics.solvers._scaling.panels.continued import Continued
    from pokerphysics.solvers._scaling.panels.density import Density

    edges, f, mean, has_wall = (curve[name] for name in ("edges", "f", "mean", "has_wall"))
    density = Density(Panels(edges, f.size // (edges.size - 1)), f, curve["power"])
    continued, check = (
        Continued(density, share * curve["last"], curve["rate"], has_wall)
        for share in (1, _EARLIER)
    )
    at_zero = 0.0 if has_wall else mean * max(float(density.panels.evaluate(f, edges[:1])[0]), 0)
    end = continued.end / mean
    return Piecewise(continued, 1.0, mean, end, at_zero, edges / mean, density.power, check)


def _wigner_with_tail(rate: float, log_amplitude: float, x: Array) -> Array:
    """The log of X exp(−X²/2), plus a tail that rises like exp(−X²/4) up to X = 2m."""
    onset = np.log(-np.expm1(-x)) - np.maximum(2 * rate - x, 0) ** 2 / 4
    result: Array = np.logaddexp(np.log(x) - x**2 / 2, log_amplitude - rate * x + onset)
    return result
