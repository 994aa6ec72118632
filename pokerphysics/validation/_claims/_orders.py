"""Observed orders of convergence, on fixed grids and with fixed steps."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

import pokerphysics as pp
from pokerphysics.solvers import iterate_scaling
from pokerphysics.solvers._inspection import FixedMesh
from pokerphysics.validation._claim import OURS, Measured, Topic
from pokerphysics.validation._lab import Lab, tournament

topic = Topic("Orders of convergence")

_ORDER = (0.1, "An observed order is within 0.1 of the true one on grids this fine.")
_END = 400.0
TOURNAMENT = tournament(10_000, 30, 500, sigma=1, all_in_rate=0.004)


@cache
def on_cells(cells_below_stack: int) -> FixedMesh:
    """The finite-volume solution at deal 400, with steps short enough not to matter."""
    start = FixedMesh.of(TOURNAMENT, 48 * cells_below_stack, TOURNAMENT.stack / cells_below_stack)
    return start.advanced(_END * np.linspace(0, 1, 61) ** 3)


@topic.claim(
    "The plain iteration converges to the scaling solver's density at second order.",
    OURS,
    quantity="the order observed from 1,000 to 2,000 points",
    published=2,
    within=_ORDER,
)
def _order_of_the_plain_iteration(lab: Lab) -> ArrayLike:
    grids = (iterate_scaling(points=1000), iterate_scaling(points=2000))
    coarse, fine = (np.abs(plain.pdf - lab.law(2)(plain.x)).max() for plain in grids)
    return math.log2(coarse / fine)


@topic.claim(
    "The finite volumes are of second order in space, before they are extrapolated.",
    OURS,
    quantity="the order of the error in the players left, as the gaps between nodes are halved",
    published=2,
    within=_ORDER,
)
def _order_in_space(_: Lab) -> Measured:
    exact = pp.solve_fokker_planck(TOURNAMENT, _END, method="spectral", tol=1e-7).players_left[0]
    state = on_cells(48)
    fine, coarse = (abs(above[0] / exact - 1) for above in state.above)
    note = f"The finer mesh's error is {fine:.0e}, and {abs(state.players / exact - 1):.0e} after."
    return Measured(math.log2(coarse / fine), note=note)


@topic.claim(
    "Krogstad's time steps, which take any terms but the paper's, are of third order.",
    OURS,
    quantity="the order of the error in the players left, from 16 steps to 32",
    published=3,
    within=_ORDER,
)
def _order_in_time(_: Lab) -> Measured:
    start = on_cells(16)
    coarse, fine, exact = (
        start.advanced(np.linspace(_END, 600, steps + 1)).players for steps in (16, 32, 256)
    )
    note = f"With 32 steps the error is {abs(fine / exact - 1):.0e}."
    return Measured(math.log2((coarse - exact) / (fine - exact)), note=note)


@topic.claim(
    "Radau collocation, which steps the paper's terms, agrees with Krogstad's method.",
    OURS,
    quantity="the ratio of their players left on one mesh, after 4 steps and after 64",
    published=1,
    within=(1e-8, "The error of Krogstad's steps, which is the larger."),
)
def _collocation(_: Lab) -> ArrayLike:
    start = on_cells(16)
    radau = start.collocated().advanced(np.linspace(_END, 600, 5))
    return radau.players / start.advanced(np.linspace(_END, 600, 65)).players
