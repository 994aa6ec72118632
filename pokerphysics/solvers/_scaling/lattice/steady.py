"""The steady state on ever finer meshes, with Richardson's extrapolation."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._scaling.lattice.course import ROUGH
from pokerphysics.solvers._scaling.lattice.equation import Lattice, State
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.density import Density
from pokerphysics.solvers._scaling.tail import Tail

_MAX_NODES, _MAX_UNKNOWNS = 720, 2400  # from which a further halving takes many seconds
_LONG_STEP = 1e4  # in growth times: Newton's steps are implicit ones, so that none is singular
_CONVERGED = 1e-6  # the share of the chips that the last step moves
_CORE = 36  # equal gaps to twice the stack with 1e-4 of the chips above it, on the first mesh
_UNRESOLVED = 3e-3  # with no wall, the share of the players below the gaps that widen evenly
_FLOOR = 1e-30  # the share of players and chips down to which the tail is resolved
_TRUSTED = 0.05  # the relative change in the density, with the mesh, at which its tail ends


class Layout(NamedTuple):
    """A mesh in blinds: gaps that widen from `first` to `gap`, stay so to `core`, and widen on."""

    first: float
    gap: float
    core: float
    grading: float = ROUGH

    @classmethod
    def fitting(cls, model: LateModel, x: Array, shares: Array, tail: Tail) -> "Layout":
        """The first mesh for a field with these `shares` of its players at the stacks `x`."""
        depth = float(shares @ x)
        above = np.cumsum(np.abs(shares * x)[::-1])[::-1] / depth
        spread = float(shares @ np.abs(x - depth)) / depth
        first = min(model.layer, depth) / 3
        if not model.has_wall:  # the density may be infinite at 0, like a power of the stack
            low, high = np.interp([0.03, 0.15], np.maximum.accumulate(shares.cumsum()), x)
            first = low * (low / high) ** (math.log(0.03 / _UNRESOLVED) / math.log(0.15 / 0.03))
        core = 2 * float(x[above > 1e-4][-1])
        grading = ROUGH * min(max(3 * spread, 0.5), 1)
        first = ROUGH * max(first, 1e-6 * depth)
        layout = cls(first, core / _CORE * grading / ROUGH, core, grading)
        if tail.rate != 0:
            return layout
        decades = 3 if tail.power == math.inf else min(6 / (tail.power - 2), 6)  # to 1e-6 of chips
        return layout.reaching(max(10 ** (decades + 1) * depth, 2 * core))

    def reaching(self, stack: float) -> "Layout":
        """The layout with gaps that widen evenly up to this stack, if that lies beyond its core."""
        return self if stack <= self.core else self._replace(gap=stack * self.grading, core=stack)

    def meshes(self, groups: int) -> Iterator[tuple[Mesh, float]]:
        """Each mesh and its unit, with half the gaps of the last, while they are small enough."""
        unit = max(self.gap, self.first)
        mesh = Mesh.graded(
            self.first / unit, self.core / unit, 2.5 * self.core / unit, self.grading
        )
        for level in range(6):
            if level > 2 and (mesh.size > _MAX_NODES or groups * mesh.size > _MAX_UNKNOWNS):
                return
            yield mesh, unit
            mesh, unit = (
                Mesh(2 * mesh.core, 2 * mesh.tail, 2 * mesh.wall, mesh.grading / 2),
                unit / 2,
            )


def steady_states(
    model: LateModel, layout: Layout, guess: Callable[[Array], Array], chip_shares: Array
) -> Iterator[State]:
    """The steady state on each mesh, from a `guess` at the groups' densities."""
    steps = 0
    for mesh, unit in layout.meshes(len(model.groups)):
        lattice = Lattice(model, mesh, unit)
        counts = np.maximum(guess(lattice.x), 0) * lattice.volumes * np.ones((len(chip_shares), 1))
        state = newton(
            replace(State.of(lattice, counts, np.log(chip_shares), math.inf), steps=steps)
        )
        yield state
        guess, steps = densities(state), state.steps


def newton(state: State) -> State:
    """Take Newton steps, each of which moves at most half of the chips, until they are small."""
    for _ in range(30):
        matrix = np.eye(state.unknowns.size) / _LONG_STEP - state.jacobian()
        step = np.linalg.solve(matrix, state.rate())
        size = float(np.abs(step).sum())
        unknowns = state.unknowns + step / max(size, 1)
        state = State(state.lattice, unknowns, steps=state.steps + 1, residual=size)
        if size < _CONVERGED:
            return state
    raise ConvergenceError(
        "Newton's method did not converge on the scaling law, at a mean stack of "
        f"{state.depth:.3g} blinds; give the terms smoother or weaker functions"
    )


def densities(state: State) -> Callable[[Array], Array]:
    """The density of each group, as a share of the field, at any stacks on the mesh.

    Jumps land on some nodes more than on others, so each is averaged with its neighbours. It is
    D f that is averaged and interpolated, since that has no step where σ has one.
    """
    lattice, model = state.lattice, state.lattice.model
    factors, floor = model.factors(state.depth), 0 if model.has_wall else state.depth**2 / 100
    values = state.field / lattice.volumes * (lattice.diffusion(factors) + floor)
    values[:, 1:-1] += np.diff(values, 2) / 4
    if model.has_wall:
        values[:, 0] += (values[:, 1] - 2 * values[:, 0]) / 4
    at_zero = np.zeros(len(values)) if model.has_wall else values[:, 0]
    spline = CubicSpline(np.append(0, lattice.x), np.column_stack([at_zero, values]), axis=1)

    def at(x: Array) -> Array:
        diffusion = np.array([model.diffusion(x, factors, group) for group in model.groups])
        return np.asarray(spline(x) / (diffusion + floor) * (x <= lattice.x[-1]))

    return at


class Extrapolation(NamedTuple):
    """The limit of the last two states, and the `earlier` one from the two before the last.

    `density` holds up to the stack `last`. `shares` has the groups' shares of the players and of
    the chips. `error` bounds theirs, that of the cdf and the relative one of the mean.
    """

    density: Density
    earlier: Density
    last: float
    shares: Array
    error: float


def extrapolated(states: list[State], tail: Tail, breaks: Array) -> Extrapolation:
    """Richardson's extrapolation from three states. σ may step at the `breaks`."""
    nodes = states[1].lattice.x
    nodes = nodes[nodes <= states[0].lattice.x[-1]]
    panels = Panels(np.union1d([0, *nodes], breaks[breaks < nodes[-1]]), 4)
    f = richardson([densities(state)(panels.x).sum(axis=0) for state in states])
    shares = richardson([np.array([each.field.sum(axis=1), each.chip_shares]) for each in states])
    masses = f @ panels.weights
    f /= masses[:, None]
    depths, gap = f @ (panels.weights * panels.x), f[1] - f[0]
    exact = richardson([np.array(state.depth) for state in states])[1]
    error = np.abs(np.cumsum(gap * panels.weights)).max() + np.abs(np.diff(shares, axis=0)).max()
    error += 2 * abs(depths[0] / depths[1] - 1) + abs(exact / depths[1] - 1) + abs(masses[1] - 1)
    # What lies at the two ends of the mesh may be misplaced whatever its gaps.
    field, x = states[-1].field.sum(axis=0), states[-1].lattice.x
    error += abs(field @ (x * (x > x[-1] / 2))) / exact + abs(field[0]) / 2
    earlier, density = (Density(panels, each, tail.power) for each in f)
    is_lost = (np.abs(gap) >= _TRUSTED * f[1]) & (panels.x > 2 * exact)
    is_lost &= np.cumsum((np.abs(f[1]) * panels.weights)[::-1])[::-1] < error / 30
    is_lost |= (f[1] <= 0) & (panels.x > 2 * exact)
    last = min(panels.x[is_lost].min(initial=0.7 * nodes[-1]), density.last(_FLOOR))
    return Extrapolation(density, earlier, float(last), shares[1], float(error))


def richardson(values: list[Array]) -> Array:
    """The limit from each two neighbouring values, whose errors fall to a quarter each time."""
    return np.asarray(values[1:] + np.diff(values, axis=0) / 3)
