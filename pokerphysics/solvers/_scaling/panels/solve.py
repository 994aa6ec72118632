"""The steady state on ever finer panels, at two orders that must agree."""

import math
from dataclasses import replace

import numpy as np

from pokerphysics._support.errors import ConvergenceError
from pokerphysics.solvers._scaling.panels.density import FLOOR, FOOT, Accuracy, graded
from pokerphysics.solvers._scaling.panels.state import State, newton, too_rough

_PLAIN, _OTHER = (1e-6, 1e-4), (2e-4, 5e-3)  # without a tol: the error aimed for, and accepted
_TIGHT = 2e-5  # an error below this is cheaper at the higher pair of orders
_ROUNDING = 1e-10


def converged(state: State, tol: float | None) -> tuple[State, float]:
    """The solution at the higher order, and a bound on its error."""
    target, worst = (tol, tol) if tol else _PLAIN if state.model.is_plain else _OTHER
    if target < _TIGHT:
        (low, high), accuracy = (9, 13), Accuracy(max(target, _ROUNDING), 1e-3, FLOOR, True)
    else:  # with so few points, a panel's last coefficients are far larger than its error
        (low, high), accuracy = (6, 8), Accuracy(1e-3, 3e-2, FLOOR, True)
    best, least, place = state, math.inf, 0.0
    for _ in range(4):
        state = _refined(state, low, accuracy)
        # More points hardly help at a power of x at 0, so only narrower panels show that error.
        finer = newton(state.on(np.union1d(state.panels.edges, state.density.deeper), high), FLOOR)
        distance, stack = _distance(state, finer)
        error = 2 * distance + _ROUNDING
        if error > max(worst, _OTHER[1]):
            _refuse_short_stacks(finer)
        has_stalled = least / 2 < error < worst
        if error < least:
            best, least, place = finer, error, stack
        if least <= max(target, 2 * _ROUNDING) or has_stalled or finer.is_spent:
            break
        state = replace(state, work=finer.work)
        accuracy = replace(accuracy, absolute=accuracy.absolute / 10)
    if not least <= worst:
        cause = f", as {too_rough(state.model, place)}"
        remedy = "; ask for a larger tol" if least < _OTHER[1] else cause
        raise ConvergenceError(f"the error in the law cannot be brought below {least:.1e}{remedy}")
    return best, least


def _refined(state: State, order: int, accuracy: Accuracy) -> State:
    """Solve, halve the panels that are too wide and move the far end, until nothing changes."""
    edges = state.panels.edges
    for _ in range(60):
        state = newton(state.on(edges, order), accuracy.floor, 0.1)
        finer, end = state.density.halved(accuracy), state.density.end(accuracy)
        if state.is_spent or (finer.size == edges.size and end <= edges[-1]):
            break
        longer = graded(edges[-1], max(end, edges[-1]), state.model.breaks)
        edges = np.union1d(finer[finer <= end], longer[(longer > edges[-1]) & (end > edges[-1])])
    return newton(state, accuracy.floor)


def _refuse_short_stacks(state: State) -> None:
    """Raise if too many players lie below the stacks that panels resolve."""
    is_short = state.panels.x < FOOT * state.depth
    if (share := float(state.density.f @ (state.panels.weights * is_short))) > _OTHER[1]:
        raise ConvergenceError(
            f"the scaling law is out of reach, as {share:.0%} or more of the players have under "
            f"{FOOT:g} of the mean stack, and no small pots knock them out; raise sigma"
        )


def _distance(rough: State, fine: State) -> tuple[float, float]:
    """The greatest difference in the means, the density and the cdfs, plus their miss of λ = 1.

    With it comes the stack at which the densities differ most.
    """
    panels, density = fine.panels, fine.density
    gaps = np.array([rough.panels.evaluate(each, panels.x) for each in rough.f]) - fine.f
    is_read = panels.x > FOOT * fine.depth * (not fine.model.has_wall)
    in_density = np.abs(gaps.sum(axis=0)) / np.maximum(density.f, density.height) * is_read
    above = np.cumsum((gaps * panels.weights)[:, ::-1], axis=1)[:, ::-1]
    in_cdf = np.abs(above).sum(axis=0) * is_read
    in_mean = np.abs(rough.f @ rough.operator.depth - fine.f @ fine.operator.depth) / fine.depth
    in_loss = np.abs(np.append(rough.losses, fine.losses) - 1)
    total = in_mean.sum() + max(in_density.max(), in_cdf.max()) + in_loss.max()
    return float(total), float(panels.x[in_density.argmax()])
