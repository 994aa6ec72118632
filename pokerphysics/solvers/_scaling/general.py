"""The scaling law of a model that is not the paper's."""

import math
from dataclasses import replace

import numpy as np

from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics.solvers._scaling.law import ScalingLaw
from pokerphysics.solvers._scaling.mesh import Accuracy, Density
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.operator import Operator
from pokerphysics.solvers._scaling.panels import Panels
from pokerphysics.solvers._scaling.response import slowest_rate
from pokerphysics.solvers._scaling.shapes import Piecewise
from pokerphysics.solvers._scaling.steady import State, newton, refine, settle
from pokerphysics.solvers._scaling.tail import Continued, exponential_rate

_DEFAULT_TOLERANCE = 1e-6
_WORST_ACCEPTED = 1e-4  # without a tol
_ROUNDING = 1e-10
_ORDERS = 9, 13  # the points in a panel, of the two solutions that are compared
_FLOOR = 1e-10  # the share of players and chips down to which the tail is resolved
_DECAY_LENGTHS = 7.0 * np.arange(1, 29)  # the further edges from which to read an exponential rate
_MARGIN = 4  # the last panels, which feel the far end
_SWEPT = 40  # the Péclet number of a panel from which diffusion is a small correction


def solve_model(model: LateModel, tol: float | None) -> ScalingLaw:
    """Solve at two orders, on ever finer panels, until the two agree."""
    tail = model.tail(model.first_depth)
    state = settle(model, tail.power)
    seems_unstable = slowest_rate(state.operator, state.density.f) < 0
    tail = model.tail(state.depth)
    state, error = _converge(state, tol)
    density, last = state.density, state.density.last(_FLOOR)
    decay, decay_error = tail.rate or 0.0, 0.0
    if tail.rate is None:
        density = _with_long_tail(state).density
        last = density.panels.edges[-1 - _MARGIN]
        decay, decay_error = exponential_rate(density, last, tail.prefactor)
    depth, panels = state.depth, state.density.panels
    mu = decay * depth
    longer = panels.integral_above(panels.x) @ state.density.f
    shorter = 2 * longer * state.density.f * panels.weights  # the law of the shorter of two stacks
    continued = Continued(density, last, decay)
    law = ScalingLaw(
        float(model.intensity(panels.x, depth) @ shorter),
        mu=mu,
        mean_over_xhat=depth / model.constants(depth)[0],
        error_estimate=error,
        residual=state.residual,
        iterations=state.steps,
        mu_error=decay_error * depth + error * mu if mu < math.inf else 0.0,
        depth=depth,
        _shape=Piecewise(
            continued, 1.0, depth, continued.end / depth, panels.edges / depth, tail.power
        ),
        _model=model,
    )
    if seems_unstable and law.relaxation_rate < 0:
        raise InputError(
            "there is no scaling law, because the steady field is unstable: a disturbance grows by "
            f"e in {-1 / law.relaxation_rate:.2g} growth times; follow it with solve_fokker_planck"
        )
    return law


def _converge(state: State, tol: float | None) -> tuple[State, float]:
    """The solution at the higher order, and a bound on its error."""
    target = _DEFAULT_TOLERANCE if tol is None else tol
    accuracy = Accuracy(absolute=min(max(target, _ROUNDING), 1e-4), relative=1e-3, floor=_FLOOR)
    best, least = state, math.inf
    for _ in range(4):
        try:
            state = refine(state, _ORDERS[0], accuracy)
            finer = newton(state.on(state.density.panels.edges, _ORDERS[1]), _FLOOR)
        except ConvergenceError:
            if least == math.inf:
                raise
            break
        if (error := 2 * _distance(state, finer) + _ROUNDING) < least:
            best, least = finer, error
        if least <= max(target, 2 * _ROUNDING):
            break
        accuracy = replace(accuracy, absolute=accuracy.absolute / 30)
    if not least <= (_WORST_ACCEPTED if tol is None else tol):
        raise ConvergenceError(
            f"the error in the law cannot be brought below {least:.1e}; ask for a larger tol"
        )
    return best, least


def _distance(rough: State, fine: State) -> float:
    """The greatest difference in the mean, the density and the cdf, and their failure of λ = 1."""
    panels, f = fine.density.panels, fine.density.f
    gap = rough.density.panels.evaluate(rough.density.f, panels.x) - f
    in_mean = abs(rough.depth / fine.depth - 1)
    in_shape = max(np.abs(gap).max() / f.max(), np.abs(np.cumsum(gap * panels.weights)).max())
    return float(in_mean + in_shape + max(abs(each.loss - 1) for each in (rough, fine)))


def _with_long_tail(state: State) -> State:
    """The solution on panels that reach far into an exponential tail."""
    model, last = state.operator.model, state.density.last(_FLOOR)
    rate, edges = Continued(state.density, last).slope(last) / last, state.density.panels.edges
    edges = np.append(edges[edges <= last], last + _DECAY_LENGTHS / rate)
    panels, x = Panels(edges, _ORDERS[1]), edges[1:]
    diffusion = model.constants(state.depth)[0] ** 2 + model.diffusion(x)
    peclet = (x - model.velocity(x)) * np.diff(edges) / diffusion
    operator = Operator(model, panels, swept=(x > last) & (peclet > _SWEPT))
    guess = np.exp(Continued(state.density, last, rate)(panels.x))
    return newton(State(Density(panels, guess, math.inf), operator), 1e-200)
