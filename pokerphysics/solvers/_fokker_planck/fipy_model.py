"""A tournament as FiPy's own objects, for a loop that the user writes."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.terms import Drift, SmallPots
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._fokker_planck import assembly
from pokerphysics.solvers._fokker_planck.cells import Cells, discretise, variances, velocities
from pokerphysics.solvers._fokker_planck.problem import Moment, Problem, checked_problem
from pokerphysics.solvers._mesh import Mesh

_MOST_CELLS = 2**18
_EXTENT = 100  # in mean stacks at the start: enough until about a tenth of the players is left
_OVERFLOW = 1e-3  # the share of the chips in the last tenth of the mesh at which it is too short


@dataclass(frozen=True, eq=False)
class FipyModel:
    """The pieces of a FiPy script, as returned by `fipy_model`.

    Attributes
    ----------
    mesh
        A `fipy.Grid1D` of equal cells, in chips.
    density
        P, the players per chip: a `fipy.CellVariable` with ``hasOld=True`` that is 0 at zero.
    time
        The deal, a `fipy.Variable`. Set it before each step, and the blind and the terms follow.
    equation
        ``TransientTerm() == DiffusionTerm + ConvectionTerm + kernel + entry``. To add a term to its
        right-hand side, subtract it: ``model.equation - term``.
    kernel, entry
        The gain less the loss from all duels, and the entrants, per chip and per deal. Both are
        `fipy.CellVariable` objects that follow `density` and `time`, so ``solve`` takes them
        explicitly and repeated ``sweep`` calls implicitly.
    solver
        An LU solver to pass to ``solve`` or ``sweep``. FiPy's default skips small updates.
    """

    mesh: Any
    density: Any
    time: Any
    equation: Any
    kernel: Any
    entry: Any
    solver: Any

    @property
    def players_left(self) -> float:
        """∫ P dx."""
        return float(self.density.value @ np.asarray(self.mesh.cellVolumes))


def fipy_model(
    tournament: Tournament,
    cells: int = 4000,
    extent: float | None = None,
    *,
    stacks: ArrayLike | None = None,
    start: float = 0.0,
) -> FipyModel:
    """The tournament's equation as FiPy terms on a fixed mesh, to extend and to step yourself.

    The error is of second order in the width of the cells. Nothing checks it for you.

    Parameters
    ----------
    tournament
        The players, blinds, σ, all-in rate and terms.
    cells
        The number of cells, up to 262,144. An odd number is raised by one.
    extent
        The largest stack on the mesh, in chips. None is 100 mean stacks, or twice the largest.
    stacks
        Every player's chips at `start`, in place of the tournament's equal stacks.
    start
        The deal at which the density is given.

    Raises
    ------
    InputError
        Also from a later step, if the stacks reach the end of the mesh.
    """
    problem = checked_problem(tournament, stacks, start, math.nan)
    size = checks.integer("cells", cells, at_least=10, at_most=_MOST_CELLS)
    size += size % 2
    has_entry = problem.entry_closes > problem.start
    largest = max(problem.stacks[-1], tournament.stack if has_entry else 0.0)
    if extent is None:
        extent = max(_EXTENT * problem.chips / problem.players, 2 * largest)
    grid = Cells(Mesh(size), checks.number("extent", extent, above=largest) / size)
    typical = min(problem.chips / problem.players, tournament.stack if has_entry else math.inf)
    if grid.width > typical / 2:
        raise InputError(
            f"cells of {grid.width:g} chips cannot hold stacks of {typical:g}; give fipy_model "
            "more cells or a smaller extent"
        )

    fipy = assembly.import_fipy()
    density = assembly.density_variable(grid.mesh, grid.width, hasOld=True)
    density.value = grid.shares(problem.stacks).deposit(problem.counts) / grid.width
    density.updateOld()
    time = fipy.Variable(problem.start, name="deal")
    fields = _Fields(problem, grid, density, time)
    diffusivity, velocity, kernel, entry = map(fields.variable, _Fields.NAMES)
    # ∂²(DP)/∂x² = ∂(D ∂P/∂x)/∂x + ∂(P ∂D/∂x)/∂x, and the second part is a convection.
    flow = assembly.inside(diffusivity.faceGrad[0] - velocity.faceValue, density.mesh)
    local = assembly.term("diffusion", diffusivity) + assembly.term("convection", flow)
    solver = fipy.LinearLUSolver(tolerance=1e-12, criterion="initial")
    equation = fipy.TransientTerm() == local + kernel + entry
    return FipyModel(density.mesh, density, time, equation, kernel, entry, solver)


class _Fields:
    """The equation's coefficients and sources in each cell, worked out once for each state."""

    NAMES = ("diffusivity", "velocity", "kernel", "entry")

    def __init__(self, problem: Problem, cells: Cells, density: Any, time: Any) -> None:
        self._problem, self._cells = problem, cells
        self._entrant = cells.shares(np.array([problem.tournament.stack])).deposit(np.ones(1))
        self._all = _derived_variable()(self._evaluate, density, time, elementshape=(4,))
        self._density, self._time = density, time

    def variable(self, name: str) -> Any:
        """One of the fields as a FiPy variable."""
        row = self.NAMES.index(name)
        return _derived_variable()(lambda: self._all.value[row], self._all, name=name)

    def _evaluate(self) -> Array:
        cells, counts = self._cells, self._density.value * self._cells.width
        chips = counts * cells.centres
        if chips[-chips.size // 10 :].sum() > _OVERFLOW * chips.sum():
            raise InputError(
                f"stacks have reached the end of the mesh, at {cells.extent:g} chips, by deal "
                f"{self._time.value:g}; give fipy_model a larger extent"
            )
        now = self._problem.at(float(self._time.value), float(chips.sum() / counts.sum()))
        return self._sums(counts, now)

    def _sums(self, counts: Array, now: Moment) -> Array:
        cells, fields = self._cells, np.zeros((4, counts.size))
        diffusivity, velocity, kernel, entry = fields
        eliminations = 0.0
        for term in now.moves:
            if (operator := discretise(term, cells, counts, now)) is None:
                continue
            change = operator.forward(counts)
            eliminations -= change.sum()
            if isinstance(term, SmallPots):
                diffusivity += variances(term, cells, now) * now.blind**2 / 2
            elif isinstance(term, Drift):
                velocity += velocities(term, cells, counts, now) * now.blind
            else:
                kernel += change / cells.width
        entry += sum(now.arrivals(eliminations)) * self._entrant / cells.width
        return fields


@cache
def _derived_variable() -> Any:
    """A `fipy.CellVariable` that FiPy works out anew when what it requires has changed."""

    class Derived(assembly.import_fipy().CellVariable):  # type: ignore[misc]
        def __init__(self, function: Any, first: Any, *others: Any, **options: Any) -> None:
            super().__init__(mesh=first.mesh, value=0.0, **options)
            self._function = function
            for variable in (first, *others):
                self._requires(variable)

        def _calcValue(self) -> Array:
            return np.asarray(self._function())

    return Derived
