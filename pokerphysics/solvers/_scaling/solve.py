"""The universal stack distribution, for any all-in intensity or any tournament."""

from typing import TYPE_CHECKING

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics.solvers._scaling.law import ScalingLaw
from pokerphysics.solvers._scaling.paper.solve import solve_paper

if TYPE_CHECKING:
    from pokerphysics.model.tournament import Tournament

_PAPER = float(formulas.paper_intensity())


def solve_scaling(
    intensity: float = _PAPER, *, tournament: "Tournament | None" = None, tol: float | None = None
) -> ScalingLaw:
    """Solve f″ + X f′ + (2 − a) f + a K(f) = 0 for the distribution of stacks.

    This is Eq. 18 of Sire (2007), corrected and extended to any intensity a, with K the all-in
    kernel of Eq. 15. Newton's method runs on ever finer Chebyshev grids until two agree. The
    result is rescaled so that X is the stack divided by the mean stack.

    Parameters
    ----------
    intensity
        Called all-ins per player per deal, times the blinds' growth time t₀. The paper has 2.
        0 gives Wigner's law, and 4 or more the exponential.
    tournament
        In place of `intensity`, a tournament with `ExponentialBlinds`, and any terms and groups.
        If what lasts of them is not the paper's model, its own equation is solved.
    tol
        The largest ``error_estimate`` allowed. None accepts the best that can be had, and aims for
        1e-12 in the paper's model, 1e-6 with other duels, pots and drifts, and else 2e-4.

    Raises
    ------
    InputError
        If an argument is out of its range, or the tournament has no scaling law.
    ConvergenceError
        If `tol` is given and cannot be reached, or no steady law is found.

    Examples
    --------
    >>> round(solve_scaling().mu, 9)
    1.562156269
    """
    a = checks.number("intensity", intensity, at_least=0)
    tol = None if tol is None else checks.number("tol", tol, above=0)
    if tournament is None:
        return solve_paper(a, tol)
    if a != _PAPER:
        raise InputError("a tournament has its own intensity; give one or the other")
    from pokerphysics.solvers._scaling.general import solve_tournament  # the paper's needs less

    return solve_tournament(tournament, tol)
