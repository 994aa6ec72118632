"""A tournament as FiPy's own objects, for a loop that the user writes."""

import math
from dataclasses import dataclass
from functools import cache, reduce
from operator import and_
from typing import Any

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.start import Stacks
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._finite_volume import assembly
from pokerphysics.solvers._finite_volume.binding import needs_table
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.equation import Equation, coefficients
from pokerphysics.solvers._finite_volume.mesh import Mesh, halfway
from pokerphysics.solvers._problem.problem import Problem, checked_problem
from pokerphysics.solvers._problem.rules import Moment

_MOST_CELLS = 2**18
_EXTENT = 100  # in mean stacks at the start: enough until about a tenth of the players is left
_OVERFLOW = 1e-3  # the share of the chips in the last tenth of the mesh at which it is too short
_TABLED = 16  # a table of jumps has even gaps over one part in this many of the cells,
_MOST_TABLED = 256  # but no more than these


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
    groups
        The same pieces for each of the tournament's groups, by its name. With groups, `equation`
        couples all of theirs and is solved with no variable, and `density`, `kernel` and `entry`
        are the sums of theirs.
    """

    mesh: Any
    density: Any
    time: Any
    equation: Any
    kernel: Any
    entry: Any
    solver: Any
    groups: dict[str, "FipyModel"]

    @property
    def players_left(self) -> float:
        """∫ P dx."""
        return float(self.density.value @ np.asarray(self.mesh.cellVolumes))


def fipy_model(
    tournament: Tournament,
    cells: int = 4000,
    extent: float | None = None,
    *,
    stacks: Stacks = None,
    start: float | None = None,
) -> FipyModel:
    """The tournament's equation as FiPy terms on a fixed mesh, to extend and to step yourself.

    The error is of second order in the width of the cells. Nothing checks it for you.

    Parameters
    ----------
    tournament
        The players, blinds, σ, all-in rate, terms and groups.
    cells
        The number of cells, up to 262,144. An odd number is raised by one.
    extent
        The largest stack on the mesh, in chips. None is 100 mean stacks, or twice the largest.
    stacks
        Every player's chips at `start`, as in `solve_fokker_planck`.
    start
        The deal at which the density is given. None is 0, or the last time of an `Evolution`.

    Raises
    ------
    InputError
        Also from a later step, if the stacks reach the end of the mesh.
    """
    problem = checked_problem(tournament, stacks, start, math.nan)
    size = checks.integer("cells", cells, at_least=10, at_most=_MOST_CELLS)
    size += size % 2
    rules, mean = problem.rules, problem.chips / problem.players
    if not rules.has_pots:
        raise InputError(
            "with sigma=0 equal stacks tie, which FiPy's cells cannot tell from stacks that are "
            "nearly equal; give a sigma above 0, or use solve_fokker_planck"
        )
    extent = max(_EXTENT * mean, 2 * problem.largest) if extent is None else extent
    width = checks.number("extent", extent, above=problem.largest) / size
    typical = min(mean, tournament.stack if problem.entry_closes > problem.start.time else math.inf)
    if width > typical / 2:
        raise InputError(
            f"cells of {width:g} chips cannot hold stacks of {typical:g}; give fipy_model "
            "more cells or a smaller extent"
        )

    fipy = assembly.import_fipy()
    mesh, time = fipy.Grid1D(nx=size, dx=width), fipy.Variable(problem.start.time, name="deal")
    densities = [assembly.density_variable(mesh, hasOld=True) for _ in rules.groups]
    fields = _Coefficients(problem, width, densities, time)
    solver, models = fipy.LinearLUSolver(tolerance=1e-12, criterion="initial"), []
    for row, density in enumerate(densities):
        diffusivity, velocity, kernel, entry = fields.variables(row)
        # ∂²(DP)/∂x² = ∂(D ∂P/∂x)/∂x + ∂(P ∂D/∂x)/∂x, and the second part is a convection. It is
        # zero on the outer faces: P is 0 at zero, but FiPy would let some out.
        inside = fipy.FaceVariable(mesh, value=[mesh.interiorFaces.value * 1.0], rank=1)
        flow = inside * (diffusivity.faceGrad[0] - velocity.faceValue)
        own = {"var": density} if tournament.groups else {}
        local = fipy.DiffusionTerm(diffusivity, **own) + fipy.CentralDifferenceConvectionTerm(
            flow, **own
        )
        equation = fipy.TransientTerm(**own) == local + kernel + entry
        models.append(FipyModel(mesh, density, time, equation, kernel, entry, solver, {}))
    if not tournament.groups:
        return models[0]
    density, kernel, entry = (
        sum(getattr(m, name) for m in models) for name in ("density", "kernel", "entry")
    )
    equation = reduce(and_, (model.equation for model in models))
    groups = {group.name: model for group, model in zip(rules.groups, models, strict=True)}
    return FipyModel(mesh, density, time, equation, kernel, entry, solver, groups)


class _Coefficients:
    """The equation's coefficients and sources in each cell, worked out once for each state.

    The encounters act on the nodes between the cells. A table of jumps for all those pairs would be
    too large, so there the nodes thin out towards long stacks.
    """

    _NAMES = ("diffusivity", "velocity", "kernel", "entry")

    def __init__(self, problem: Problem, width: float, densities: list[Any], time: Any) -> None:
        self._rules, self._densities, self._time = problem.rules, densities, time
        size = densities[0].mesh.numberOfCells
        self._nodes = self._paired = Cells(Mesh(size + 2), width)
        if any(needs_table(encounter, False) for encounter in self._rules.encounters):
            core = min(max(size / _TABLED, 4 * _TABLED), _MOST_TABLED)
            self._paired = Cells(Mesh.reaching(size, core, 0, 4 / core), width)
        self._entrant = self._deposit(np.array([self._rules.tournament.stack]), np.ones((1, 1)))
        for density, players in zip(
            densities, self._deposit(problem.start.stacks, problem.start.counts), strict=True
        ):
            density.value = players / width
            density.updateOld()
        shape = len(self._NAMES), len(densities)
        self._all = _derived_variable()(self._evaluate, *densities, time, elementshape=shape)

    def variables(self, row: int) -> list[Any]:
        """One group's coefficients and sources, as FiPy variables."""
        return [
            _derived_variable()(lambda kind=kind: self._all.value[kind, row], self._all, name=name)
            for kind, name in enumerate(self._NAMES)
        ]

    def _deposit(self, stacks: Array, players: Array) -> Array:
        """Share each stack between the two nearest centres, which keeps its chips."""
        size, place = self._nodes.mesh.size - 2, stacks / self._nodes.width - 0.5
        below = np.clip(np.floor(place), 0, size - 2).astype(np.intp)
        upper = np.maximum(place - below, 0)
        lower = np.where(place < 0, 1 + 2 * place, 1 - upper)
        cells = np.append(below, below + 1)
        return np.array(
            [np.bincount(cells, np.append(lower * n, upper * n), size) for n in players]
        )

    def _evaluate(self) -> Array:
        rules, width = self._rules, self._nodes.width
        counts = np.array([density.value for density in self._densities]) * width
        chips = counts.sum(axis=0) * (self._nodes.stacks[:-2] + width / 2)
        if chips[-chips.size // 10 :].sum() > _OVERFLOW * chips.sum():
            raise InputError(
                f"stacks have reached the end of the mesh, at {chips.size * width:g} chips, by "
                f"deal {self._time.value:g}; give fipy_model a larger extent"
            )
        now = rules.at(float(self._time.value), float(chips.sum() / counts.sum()))
        # The centres are the odd nodes of a mesh of half the width.
        halves = coefficients(rules, Mesh(2 * chips.size), width / 2 / now.blind, now.variances)
        diffusivity, velocity = (
            halves[0][:, 1::2] * now.blind**2 / 2,
            halves[1][:, 1::2] * now.blind,
        )
        velocity -= (velocity * counts).sum() / counts.sum()
        kernel, entry = self._kernel(counts, now), np.zeros(counts.shape)
        if rules.is_open(now.time):
            rates, chances = rules.entering(now.time)
            out = 2 * diffusivity[:, 0] * counts[:, 0] / width**2 - kernel.sum(axis=1)
            entry = (rates + chances * out).sum(axis=0)[:, None] * self._entrant
        return np.array([diffusivity, velocity, kernel / width, entry / width])

    def _kernel(self, counts: Array, now: Moment) -> Array:
        """The change in each cell from all the encounters."""
        nodes, paired = self._nodes, self._paired
        players = halfway(np.hstack([-counts[:, 1::-1], counts, np.zeros((len(counts), 3))]))
        change = Equation(self._rules, paired, now).meetings(nodes.moved(players, paired))[0]
        change = paired.moved(change, nodes)
        change[:, 0] = 0
        return halfway(np.hstack([-change[:, 1:2], change]))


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
