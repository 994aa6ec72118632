"""The scaling law of a tournament: which of its groups are left, and which method suits them.

The lattice is imported only when it is needed, since SciPy's integrators take long to load.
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
from pokerphysics.solvers._scaling.panels.solve import solve_on_panels
from pokerphysics.solvers._scaling.paper.solve import solve_paper
from pokerphysics.solvers._scaling.solution import Solution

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
    shares, seems_unstable = np.ones((2, 1)), False
    if model.is_the_papers:
        law = _paper_law(model, tol)
    else:
        solution = _solved(whole, model, styles @ chip_shares, tol)
        law, seems_unstable = _law(model, solution), solution.seems_unstable
        if len(model.groups) > 1 and solution.shares is not None:
            shares, error = solution.shares, error + solution.error
    within = styles * chip_shares / (styles @ chip_shares)[:, None]
    groups = {
        group.name: GroupShare(players, chips, error if chips else 0.0)
        for group, players, chips in zip(
            tournament.groups, *(shares @ within).tolist(), strict=False
        )
    }
    law = replace(law, groups=groups, _tournament=tournament)
    if seems_unstable and law.depth and law.relaxation_rate < 0:
        raise InputError(
            "there is no scaling law, because the steady field is unstable: a disturbance grows by "
            f"e in {-1 / law.relaxation_rate:.2g} growth times; follow it with solve_fokker_planck"
        )
    return law


def _late_shares(model: LateModel) -> tuple[Array, float]:
    """Each group's share of the chips in the end, and its error."""
    shares = np.array([group.share for group in model.groups])
    is_even = all(entry.who is None for entry in model.entries)
    if len(shares) == 1 or (is_even and len(model.merged(shares)[0].groups) == 1):
        return shares, 0.0
    if leader := model.leader():
        return np.array([float(group is leader) for group in model.groups]), 0.0
    from pokerphysics.solvers._scaling.lattice.solve import late_shares

    return late_shares(model)


def _paper_law(model: LateModel, tol: float | None) -> ScalingLaw:
    intensity = 2 * model.all_ins(np.array([2.0]), np.array([1.0]), model.first_depth).item()
    if not model.has_wall:  # all-ins alone lead to the exponential, at any intensity
        return ScalingLaw(intensity, 1.0, math.inf, _curve=stored.weibull(1))
    law = solve_paper(intensity, tol)
    return replace(law, depth=law.mean_over_xhat * model.xhat(model.first_depth))


def _solved(whole: LateModel, model: LateModel, shares: Array, tol: float | None) -> Solution:
    stacks = model.first_depth * np.geomspace(1e-3, 1e3, 61)
    if model.is_scale_free and not model.all_ins(stacks[:, None], stacks, 1).any():
        raise InputError(
            f"there is no scaling law, because under {model.names('rate')} nobody ever goes out, "
            "and a few long stacks come to hold all the chips; raise sigma or all_in_rate"
        )
    if model.fits_panels:
        return solve_on_panels(model, tol)
    from pokerphysics.solvers._scaling.lattice.course import follow
    from pokerphysics.solvers._scaling.lattice.solve import solve_on_lattice

    return solve_on_lattice(model, follow(whole if len(shares) > 1 else model), shares, tol)


def _law(model: LateModel, solution: Solution) -> ScalingLaw:
    depth, mu = solution.depth, solution.curve.rate * solution.depth
    xhat = model.xhat(depth)
    slowing = depth / model.first_depth if model.is_scale_free else 1
    return ScalingLaw(
        4 * solution.knockouts * slowing,
        mu=mu,
        mean_over_xhat=depth / xhat if xhat else math.inf,
        error_estimate=solution.error,
        residual=solution.residual,
        iterations=solution.steps,
        mu_error=solution.rate_error * depth + (solution.error * mu if mu < math.inf else 0),
        depth=None if model.is_scale_free else depth,
        _curve=stored.piecewise(solution.curve, depth),
    )
