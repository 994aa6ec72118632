"""The reference case as one would write it with FiPy or py-pde alone, on a fixed grid.

Both use the package's own FFT kernel, and both are of second order in space. Their extents, cell
widths and steps were tuned for the least time at a given error.
"""

from itertools import pairwise

import numpy as np
from pokerphysics.solvers._fokker_planck.assembly import import_fipy
from pokerphysics.solvers._kernels.cells import all_in_kernel_within
from scipy.interpolate import CubicSpline

STACK, GROWTH_TIME, ALL_IN_RATE = 100.0, 2000.0, 0.001
TIMES = GROWTH_TIME * np.array([0.25, 0.5, 1, 2, 3])
FRACTION_LEFT = np.array([0.8442895, 0.7101603, 0.4625975, 0.1773828, 0.0663947])


def diffusivity(time):
    return np.exp(2 * time / GROWTH_TIME) / 2


def all_ins(density):
    return ALL_IN_RATE * (all_in_kernel_within(density) - density)


def point_start(cells_below_stack, extent):
    """The density of one player, with the starting stack at a cell's centre, and the width."""
    width = STACK / (cells_below_stack + 0.5)
    density = np.zeros(128 * round(extent / width / 128))  # a length that suits the FFT
    density[cells_below_stack] = 1 / width
    return density, width


def fipy_script(cells_below_stack, extent, steps):
    """The fraction left at `TIMES`, by BDF2 with implicit diffusion and an extrapolated kernel.

    The steps grow as the square root of the time, because a point start needs short ones.
    """
    fipy = import_fipy()
    start, width = point_start(cells_below_stack, extent)
    mesh = fipy.Grid1D(nx=start.size, dx=width)
    density = fipy.CellVariable(mesh=mesh, value=start)
    density.constrain(0.0, mesh.facesLeft)
    coefficient, source = fipy.Variable(1.0), fipy.CellVariable(mesh=mesh, value=0.0)
    equation = fipy.TransientTerm() == fipy.DiffusionTerm(coefficient) + source
    solver = fipy.LinearLUSolver(tolerance=1e-12, criterion="initial")

    times = TIMES[-1] * np.linspace(0, 1, steps + 1) ** 2
    current, previous, kernel = start, start, all_ins(start)
    left = [1.0]
    for n in range(steps):
        dt = times[n + 1] - times[n]
        ratio = dt / (times[n] - times[n - 1]) if n else 0.0
        last_kernel, kernel = kernel, all_ins(current)
        density.value = current + ratio**2 / (1 + 2 * ratio) * (current - previous)
        source.value = kernel + ratio * (kernel - last_kernel)
        coefficient.value = diffusivity(times[n + 1])
        equation.solve(density, dt=dt * (1 + ratio) / (1 + 2 * ratio), solver=solver)
        previous, current = current, density.value.copy()
        left.append(current.sum() * width)
    return CubicSpline(times, left)(TIMES)


def py_pde_model(cells_below_stack, extent, tolerance):
    """A function that gives the fraction left at `TIMES`. Its Laplacian is compiled once.

    LSODA with a banded Jacobian is many times quicker here than py-pde's explicit steppers.
    """
    import pde

    start, width = point_start(cells_below_stack, extent)
    grid = pde.CartesianGrid([[0, start.size * width]], start.size)
    laplace = grid.make_operator(
        "laplace", {"x-": {"value": 0}, "x+": {"derivative": 0}}, backend="numba"
    )
    laplace(start)

    class Tournament(pde.PDEBase):
        def evolution_rate(self, state, t=0):
            return pde.ScalarField(grid, self.make_pde_rhs(state)(state.data, t))

        def make_pde_rhs(self, state, backend="numpy"):
            return lambda density, t: diffusivity(t) * laplace(density) + all_ins(density)

    options = {"solver": "scipy", "backend": "numpy", "method": "LSODA", "lband": 1, "uband": 1}
    options |= {"rtol": tolerance, "atol": 1e-5 * tolerance}

    def solve():
        state, left = pde.ScalarField(grid, start), []
        for since, until in pairwise([0, *TIMES]):
            state = Tournament().solve(state, (since, until), tracker=None, **options)
            left.append(state.integral)
        return np.array(left)

    return solve
