"""The scaling law of a tournament: which of its groups are left, and which method suits them.

The `course` is imported only when it is needed, since SciPy's integrators take long to load.
"""

import math
from dataclasses import replace

import numpy as np

from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._scaling import stored
from pokerphysics.solvers._scaling.law import GroupShare, ScalingLaw
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels import rough
from pokerphysics.solvers._scaling.panels.continued import Continued
from pokerphysics.solvers._scaling.panels.density import FLOOR
from pokerphysics.solvers._scaling.panels.long_tail import long_tail
from pokerphysics.solvers._scaling.panels.solve import converged
from pokerphysics.solvers._scaling.panels.state import State
from pokerphysics.solvers._scaling.paper.solve import solve_paper
from pokerphysics.solvers._scaling.tail import Opponents, tail_of

_WORST_SHARE = 5e-3  # the error accepted in the groups' shares, without a tol


def solve_tournament(tournament: Tournament, tol: float | None) -> ScalingLaw:
    """The law that the tournament reaches."""
    whole = LateModel.of(tournament)
    chip_shares, error = _late_shares(whole)
    if error > (tol or _WORST_SHARE):
        raise ConvergenceError(
            "the groups' shares depend on the whole course of the tournament, and their error "
            f"cannot be brought below {error:.1e}; ask for a larger tol"
        )
    model, styles = whole.merged(chip_shares)
    if not model.active:
        raise InputError(
            f"there is no scaling law, because {model.groups[0].name!r} takes over, and its "
            "players never play among themselves; give them small pots or all-ins"
        )
    shares = np.ones((2, 1))
    if model.is_the_papers:
        law = _paper_law(model, tol)
    else:
        state, law_error = converged(_rough(whole, model, styles @ chip_shares), tol)
        law = _law(state, law_error)
        if len(model.groups) > 1:
            shares = np.array([state.operator.mass, state.operator.depth / state.depth]) @ state.f.T
            error += law_error
            law = replace(law, error_estimate=error)
    within = styles * chip_shares / (styles @ chip_shares)[:, None]
    groups = {
        group.name: GroupShare(players, chips, error if chips else 0.0)
        for group, players, chips in zip(
            tournament.groups, *(shares @ within).tolist(), strict=False
        )
    }
    return replace(law, groups=groups, _tournament=tournament)


def _late_shares(model: LateModel) -> tuple[Array, float]:
    """Each group's share of the chips in the end, and its error."""
    shares = np.array([group.share for group in model.groups])
    is_even = all(entry.who is None for entry in model.entries)
    if len(shares) == 1 or (is_even and len(model.merged(shares)[0].groups) == 1):
        return shares, 0.0
    if leader := model.leader():
        return np.array([float(group is leader) for group in model.groups]), 0.0
    from pokerphysics.solvers._scaling.course.shares import late_shares

    return late_shares(model)


def _paper_law(model: LateModel, tol: float | None) -> ScalingLaw:
    intensity = 2 * model.all_ins(np.array([2.0]), np.array([1.0]), model.first_depth).item()
    if not model.has_wall:  # all-ins alone lead to the exponential, at any intensity
        return ScalingLaw(intensity, 1.0, math.inf, _curve=stored.weibull(1))
    law = solve_paper(intensity, tol)
    return replace(law, depth=law.mean_over_xhat * model.xhat(model.first_depth))


def _rough(whole: LateModel, model: LateModel, shares: Array) -> State:
    """The rough steady state of the groups that are left of the `whole`, with these chip shares."""
    if model.is_scale_free and not model.has_knockouts:
        raise InputError(
            f"there is no scaling law, because under {model.names('rate')} nobody ever goes out, "
            "and a few long stacks come to hold all the chips; raise sigma or all_in_rate"
        )
    if model.is_plain and rough.has_one_steady_depth(model):
        return rough.from_any_start(model)
    from pokerphysics.solvers._scaling.course.follow import follow, surviving_shares

    rest = follow(whole if len(shares) > 1 else model)
    field = np.maximum(rest.field, 0)
    if len(shares) > 1:
        field = whole.merged(surviving_shares(rest))[1] @ field
    return rough.from_field(model, shares, Opponents(rest.lattice.x, field))


def _law(state: State, error: float) -> ScalingLaw:
    model, depth = state.model, state.depth
    far, last, tail = state, state.density.last(FLOOR), tail_of(model, depth, state.opponents)
    if tail.merges:
        far, last, tail = long_tail(state, tail)
    knockouts = state.operator.knockouts(state.f) if model.has_knockouts else 0.0
    xhat, mu = model.xhat(depth), tail.rate * depth
    curve = Continued(far.density, last, tail.rate, model.has_wall)
    return ScalingLaw(
        4 * knockouts * (depth / model.first_depth if model.is_scale_free else 1),
        mu=mu,
        mean_over_xhat=depth / xhat if xhat else math.inf,
        error_estimate=error,
        residual=state.residual,
        iterations=state.steps,
        mu_error=tail.error * depth + (error * mu if mu < math.inf else 0),
        depth=None if model.is_scale_free else depth,
        _curve=stored.piecewise(curve, depth, far.f),
    )
