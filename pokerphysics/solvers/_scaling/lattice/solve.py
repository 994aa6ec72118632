"""The groups that a tournament leaves, and their steady state."""

import math
from dataclasses import replace

import numpy as np

from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.lattice.course import ROUGH, follow, surviving_shares
from pokerphysics.solvers._scaling.lattice.equation import Lattice, State
from pokerphysics.solvers._scaling.lattice.steady import (
    Layout,
    extrapolated,
    newton,
    richardson,
    steady_states,
)
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels.continued import Continued
from pokerphysics.solvers._scaling.solution import Solution
from pokerphysics.solvers._scaling.tail import Opponents, fitted_rate, tail_of

_DEFAULT_TOLERANCE = 1e-4
_WORST_ACCEPTED = 5e-3  # without a tol
_MAX_GROUPS = 12  # the work grows with the cube of their number
_KEPT = 1e-10  # a share that changes by less is kept exactly, but for rounding


def late_shares(model: LateModel) -> tuple[Array, float]:
    """Each group's share of the chips in the end, and the error in what the start decides."""
    if len(model.groups) > _MAX_GROUPS:
        raise InputError(
            f"the late law of {len(model.groups)} groups is out of reach, unless all play alike or "
            f"one is the best at duels; merge them into {_MAX_GROUPS} or fewer"
        )
    shares = surviving_shares(follow(model))
    if shares.max() == 1 or np.allclose(shares, [g.share for g in model.groups], 0, _KEPT):
        return shares, 0.0
    finer = follow(model, ROUGH / 2)
    rough, shares = shares, surviving_shares(finer)
    is_left = shares > 0
    if (is_left != (rough > 0)).any():
        raise ConvergenceError(
            "a group is so near to dying out that its fate is in doubt; follow the tournament "
            "with solve_fokker_planck"
        )
    # On one mesh, the two rests differ only in the shares that no rule pulls back.
    left = replace(model, groups=[g for g, each in zip(model.groups, is_left, strict=True) if each])
    lattice = Lattice(left, finer.lattice.mesh, finer.lattice.unit)
    rests = [
        newton(State.of(lattice, finer.counts[is_left], np.log(each[is_left]), math.inf))
        for each in (rough, shares)
    ]
    logs = richardson([np.log(rest.chip_shares) for rest in rests])[0]
    shares[is_left] = np.exp(logs) / np.exp(logs).sum()
    return shares, float(np.abs(rests[1].chip_shares - rests[0].chip_shares).max())


def solve_on_lattice(model: LateModel, rough: State, shares: Array, tol: float | None) -> Solution:
    """Halve the gaps until two extrapolations agree. The groups start with these chip `shares`."""
    x, field = rough.lattice.x, rough.field.sum(axis=0)
    opponents = Opponents(x, np.outer(shares, np.maximum(field, 0)))
    tail, states = tail_of(model, rough.depth, opponents), list[State]()
    layout, density = Layout.fitting(model, x, field, tail), field / rough.lattice.volumes
    before = 0.0
    for state in steady_states(
        model, layout, lambda at: np.interp(at, x, density, right=0), shares
    ):
        states = [*states[-2:], state]
        if len(states) == 3:
            limit = extrapolated(states, tail, model.breaks)
            # That is the earlier one's error. If it falls fourfold, a third of it is left.
            is_falling, before = limit.error < before / 4, limit.error
            error = limit.error / 2 if is_falling else limit.error
            if error <= (tol or _DEFAULT_TOLERANCE):
                break
    if not error <= (tol or _WORST_ACCEPTED):
        raise ConvergenceError(
            f"the error in the law cannot be brought below {error:.1e}; ask for a larger tol"
        )
    panels = limit.density.panels
    depth = float(limit.density.f @ (panels.weights * panels.x))
    rate, rate_error = tail.rate, tail.error
    if rate is None:
        rate, rate_error = fitted_rate(model, limit.density, 0.85 * limit.last, depth)
        # So short a tail may hide its bends, so the fit is held against two rougher ones.
        for each, end in ((limit.earlier, 0.85), (limit.density, 0.6)):
            rate_error += 2 * abs(fitted_rate(model, each, end * limit.last, depth)[0] - rate)
    knockouts = [each.lattice.knockouts(each.field, model.factors(each.depth)) for each in states]
    return Solution(
        Continued(limit.density, limit.last, rate, model.has_wall),
        depth,
        float(richardson([np.array(each) for each in knockouts])[-1]),
        error,
        rate_error,
        state.residual,
        state.steps,
        states[0].slowest_rate() < 0,
        limit.shares,
    )
