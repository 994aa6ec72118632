"""Linear problems about a scaling law: how fast a field reaches it, and how one player fares."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.mesh import Accuracy, Density, graded
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.operator import Operator
from pokerphysics.solvers._scaling.panels import Panels

_ORDERS = 6, 8, 11, 15, 19  # tried in turn, until two agree
_TOLERANCE = 2e-5
_ACCURACY = Accuracy(absolute=1e-5, relative=1e-2, floor=1e-12)
_SINGULAR_LAYER = 0.02  # in x̂: panels start this narrow, for rates that are infinite at 0
_FASTEST = 1e4  # per growth time: faster modes are lost in rounding
_TIME_STEP = 2.0**-24  # in growth times: of the implicit Euler steps, which are taken by squaring


@dataclass(frozen=True, eq=False)
class Field:
    """A model's steady `density` of stacks in blinds, which is negligible from `end` on."""

    model: LateModel
    density: Callable[[Array], Array]
    depth: float
    end: float

    def relaxation_rate(self) -> float:
        """Minus the leading eigenvalue of the linearised equation, per growth time."""
        tail = self.model.tail(self.depth)

        def solve(order: int) -> Array:
            # A power-law tail must be lengthened too, since its modes may reach far out.
            end = self.end if tail.power == math.inf else self.depth * 10.0**order
            operator, f = self._on(self._edges(_SINGULAR_LAYER, end), order)
            return np.array(min(slowest_rate(operator, f), tail.continuum))

        return float(_converged("relaxation rate", solve))

    def survival(self, duration: Array, x: Array, win_chance: float) -> Array:
        """The chance that stacks of `x` blinds last `duration` growth times. Both are flat."""
        steps, which = np.unique(np.ceil(duration / _TIME_STEP).astype(int), return_inverse=True)
        # At first only stacks near 0 go out, in a layer whose width grows like the root of time.
        layer = min(math.sqrt(max(duration.min(), _TIME_STEP)), _SINGULAR_LAYER)
        edges = self._edges(layer, max(self.end, 1e3 * x.max()))

        def solve(order: int) -> Array:
            operator, f = self._on(edges, order)
            panels, backward = operator.panels, operator.backward(f, win_chance)
            step = np.linalg.inv(np.eye(f.size) - _TIME_STEP * backward)
            u = np.ones((f.size, steps.size))
            for bit in range(int(steps.max()).bit_length()):
                is_set = (steps >> bit) & 1 == 1
                u[:, is_set] = step @ u[:, is_set]
                step = step @ step
            panel = panels.panel_of(x)
            series = panels.series(u.T).reshape(steps.size, -1, panels.order)
            return np.asarray(np.vecdot(panels.basis(x, panel), series[which, panel]))

        return np.clip(_converged("chance", solve), 0, 1)

    def _edges(self, layer: float, end: float) -> Array:
        """Panels up to `end` that resolve the density, and a `layer` (in x̂) near 0."""
        xhat = min(self.model.constants(self.depth)[0], self.depth)
        edges = graded(layer * max(xhat, 1e-9 * self.depth) / 4, end, self.model.breaks)
        while True:
            panels = Panels(edges, _ORDERS[2])
            finer = Density(panels, self.density(panels.x), math.inf).halved(_ACCURACY)
            if finer.size == edges.size:
                return edges
            edges = finer

    def _on(self, edges: Array, order: int) -> tuple[Operator, Array]:
        panels = Panels(edges, order)
        operator = Operator(self.model, panels, self.model.tail(self.depth).power)
        return operator, self.density(panels.x)


def _converged(name: str, solve: Callable[[int], Array]) -> Array:
    """The result of `solve` at the first order that agrees with the one before."""
    before = solve(_ORDERS[0])
    for order in _ORDERS[1:]:
        result = solve(order)
        if (error := float(np.abs(result - before).max())) < _TOLERANCE:
            return result
        before = result
    raise ConvergenceError(
        f"the error in the {name} cannot be brought below {error:.1e} for this model; follow the "
        "tournament with solve_fokker_planck"
    )


def slowest_rate(operator: Operator, f: Array) -> float:
    """The rate at which the slowest disturbance of the steady density `f` dies away.

    Disturbances keep ∫f = 1, which leaves out the eigenvalue 0. The eigenvalues come from the
    resolvent at 1, in which narrow panels make small ones rather than huge ones.
    """
    sizes = Density(operator.panels, f, math.inf).sizes(_ACCURACY.floor)
    jacobian = operator.linearised(f)[1]  # λ = 1 adds the identity to this
    resolvent = operator.implicit(f, jacobian, 0, sizes, np.eye(f.size + 1))[:-1, :-1]
    scale = np.sqrt(sizes)
    values = np.linalg.eigvals(resolvent * scale / scale[:, None])
    return float((1 / values[np.abs(values) > 1 / _FASTEST] - 1).real.min())
