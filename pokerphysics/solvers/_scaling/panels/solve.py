"""The steady state on panels, at two orders that must agree."""

import math
from dataclasses import replace

import numpy as np

from pokerphysics._support.errors import ConvergenceError
from pokerphysics.model.primitives import Encounter
from pokerphysics.solvers._scaling.model import LateModel, rate_of_shorter
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.continued import Continued
from pokerphysics.solvers._scaling.panels.density import Accuracy, Density
from pokerphysics.solvers._scaling.panels.duels import moves
from pokerphysics.solvers._scaling.panels.operator import Operator
from pokerphysics.solvers._scaling.panels.steady import State, newton, refine, settle
from pokerphysics.solvers._scaling.solution import Solution
from pokerphysics.solvers._scaling.tail import fitted_rate, tail_of

_DEFAULT_TOLERANCE = 1e-6
_WORST_ACCEPTED = 1e-4  # without a tol
_ROUNDING = 1e-10
_ORDERS = 9, 13  # the points in a panel, of the two solutions that are compared
_FLOOR = 1e-10  # the share of players and chips down to which the tail is resolved
_DECAY_LENGTHS = 7.0 * np.arange(1, 29)  # the further edges from which to read an exponential rate
_MARGIN = 4  # the last panels, which feel the far end
_SWEPT = 40  # the Péclet number of a panel from which diffusion is a small correction
_TOO_SLOW = 0.25  # a rough rate of going out that is well short of the 1 of a steady field


def solve_on_panels(model: LateModel, tol: float | None) -> Solution:
    """Solve at two orders, on ever finer panels, until the two agree."""
    state = settle(model, tail_of(model, model.first_depth).power, _first_guess(model))
    seems_unstable = state.operator.slowest_rate(state.density.f) < 0
    tail = tail_of(model, state.depth)
    state, error = _converge(state, tol)
    density, last, depth = state.density, state.density.last(_FLOOR), state.depth
    x, f = density.panels.x, density.f
    as_shorter = (density.panels.integral_above(x) @ f) * f * density.panels.weights
    knockouts = float(model.all_ins(2 * x, x, depth)[0, 0] @ as_shorter)
    rate, rate_error = tail.rate, tail.error
    if rate is None:
        density = _with_long_tail(state).density
        last = density.panels.edges[-1 - _MARGIN]
        rate, rate_error = fitted_rate(model, density, last, depth)
    curve = Continued(density, last, rate)
    return Solution(
        curve, depth, knockouts, error, rate_error, state.residual, state.steps, seems_unstable
    )


def _first_guess(model: LateModel) -> float:
    """A mean stack from which a smooth field comes to the same rest as the tournament.

    Chips gather as players go out. So a field has one steady depth if deeper ones lose their
    players more slowly, or too slowly to keep up with the blinds. Any other is followed.
    """
    (group,), x = model.groups, model.layer * np.geomspace(1, 1e9, 200)
    factors = np.array([model.factors(depth) for depth in x]).T
    losses = model.diffusion(x, factors, group) / x**2
    losses += np.maximum(model.velocity(x, group) - model.velocity(x / 2, group), 0) / (x / 2)
    for rule, factor in zip(model.rules, factors, strict=True):
        if isinstance(rule, Encounter):
            squares = sum(share**2 * weight for share, weight in moves(rule, group, group).items())
            losses += factor * squares * rate_of_shorter(rule)(x) / 4
    if (losses <= np.maximum(1.001 * np.minimum.accumulate(losses), _TOO_SLOW)).all():
        return model.layer
    from pokerphysics.solvers._scaling.lattice.course import follow

    return follow(model).depth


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
    diffusion = model.diffusion(x, model.factors(state.depth), *model.groups)
    peclet = (x - model.velocity(x, *model.groups)) * np.diff(edges) / diffusion
    operator = Operator(model, panels, swept=(x > last) & (peclet > _SWEPT))
    guess = np.exp(Continued(state.density, last, rate)(panels.x))
    return newton(State(Density(panels, guess, math.inf), operator), 1e-200)
