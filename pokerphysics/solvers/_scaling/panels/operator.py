"""The scaling equation of one group, whose encounters are all of a duel's shape, on panels.

    ∂f/∂θ = J′ + λ f + t₀ · duels(f),    J = (D f)′ + (x − t₀(v − v̄)) f,    ∫f = 1

Here x is in blinds and θ in growth times. J is the flux of players towards 0, and λ the rate at
which they go out. In a steady state λ = 1, since chips are kept; that is not imposed, and serves
as a check. This is the local discontinuous Galerkin method: (Df)′ is taken upwards from f(0) = 0
and J′ downwards from the far end, which stays stable however weak the diffusion.
"""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.types import Array
from pokerphysics.model.groups import Group
from pokerphysics.model.primitives import Encounter
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.density import Density
from pokerphysics.solvers._scaling.panels.duels import ForwardDuel, backward_duel

_NUDGE = 1e-6  # the relative change of depth over which σ and the all-in rate are differenced
_FLOOR = 1e-12  # the share of players and chips down to which a disturbance is resolved
_FASTEST = 1e4  # per growth time: faster modes are lost in rounding


class Operator:
    """The equation on given panels. Beyond them the density is 0, or falls like x^−`power`.

    No error diffuses up into a panel that is `swept`, as befits one where sinking is far faster.
    Otherwise errors fall only about thirtyfold from panel to panel, and can swamp a steep tail.
    """

    def __init__(
        self,
        model: LateModel,
        panels: Panels,
        power: float = math.inf,
        swept: NDArray[np.bool_] | bool = False,
    ) -> None:
        self.model, self.panels = model, panels
        x, weights, end = panels.x, panels.weights, panels.edges[-1:]
        at_end = panels.interpolation(end)[0]
        beyond = at_end * end / (power - 1)  # takes f to the players beyond the end
        their_mean = end * (1 + 1 / (power - 2))
        (self._group,) = model.groups
        self._inflow = np.outer(at_end / weights, beyond)
        self._divergence = -panels.derivative().T * weights / weights[:, None]
        self._laplacian = self._divergence @ panels.derivative(swept)
        # These three take f to its mass, its mean and t₀v̄.
        self.mass = weights + beyond
        self.depth = weights * x + beyond * their_mean
        self._mean_velocity = weights * model.velocity(x, self._group)
        self._mean_velocity += beyond * model.velocity(their_mean, self._group)

    def linearised(self, f: Array) -> tuple[Array, Array]:
        """∂f/∂θ without λf, and its derivative in f."""
        depth = float(self.depth @ f)
        duels = {k: duel.jacobian(f) for k, duel in self._duels.items()}

        def parts(depth: float) -> tuple[Array, Array | float]:
            """The matrix of the diffusion, and the derivative of the duels, at this mean stack."""
            factors = self.model.factors(depth)
            diffusion = self.model.diffusion(self.panels.x, factors, self._group)
            return self._laplacian * diffusion, sum(factors[k] * duels[k] for k in duels)

        local, quadratic = parts(depth)
        local += self._divergence * self._speed(f, self._group) + self._inflow
        jacobian = local + quadratic + np.outer(self._divergence @ f, self._mean_velocity)
        if self.model.is_scheduled:
            low, high = (parts(depth * (1 + side * _NUDGE)) for side in (-1, 1))
            change = high[0] - low[0] + (high[1] - low[1]) / 2
            jacobian += np.outer(change @ f, self.depth / (2 * _NUDGE * depth))
        return (local + quadratic / 2) @ f, jacobian

    def implicit(
        self, f: Array, jacobian: Array, shift: float, sizes: Array, right: Array
    ) -> Array:
        """Solve (shift − jacobian) δ − δλ f = right[:-1], ∫δ = right[-1], for δ and δλ.

        Scaling δ by the local `sizes` of f keeps its relative accuracy far into the tail.
        """
        matrix = np.block([[shift * np.eye(f.size) - jacobian, -f[:, None]], [self.mass, 0]])
        columns = np.append(sizes, 1)
        matrix *= columns
        rows = np.abs(matrix).max(axis=1, keepdims=True)
        solution = np.linalg.solve(matrix / rows, right.reshape(rows.size, -1) / rows)
        return np.asarray(solution * columns[:, None]).reshape(right.shape)

    def backward(self, f: Array, player: Group) -> Array:
        """The matrix of the mean change in u(stack), for one player in the field f."""
        model, panels = self.model, self.panels
        factors = model.factors(float(self.depth @ f))
        result = model.diffusion(panels.x, factors, player)[:, None] * self._laplacian
        result -= self._speed(f, player)[:, None] * panels.derivative()
        for rule, factor in zip(model.rules, factors, strict=True):
            if isinstance(rule, Encounter):
                result += factor * backward_duel(panels, rule, f, player, self._group)
        return np.asarray(result)

    def slowest_rate(self, f: Array) -> float:
        """The rate at which the slowest disturbance of the steady density `f` dies away.

        Disturbances keep ∫f = 1, which leaves out the eigenvalue 0. The eigenvalues come from the
        resolvent at 1, in which narrow panels make small ones rather than huge ones.
        """
        sizes = Density(self.panels, f, math.inf).sizes(_FLOOR)
        jacobian = self.linearised(f)[1]  # λ = 1 adds the identity to this
        resolvent = self.implicit(f, jacobian, 0, sizes, np.eye(f.size + 1))[:-1, :-1]
        scale = np.sqrt(sizes)
        values = np.linalg.eigvals(resolvent * scale / scale[:, None])
        return float((1 / values[np.abs(values) > 1 / _FASTEST] - 1).real.min())

    def _speed(self, f: Array, player: Group) -> Array:
        x = self.panels.x
        return np.asarray(x - self.model.velocity(x, player) + self._mean_velocity @ f)

    @cached_property
    def _duels(self) -> dict[int, ForwardDuel]:
        return {
            k: ForwardDuel(self.panels, rule, self._group)
            for k, rule in enumerate(self.model.rules)
            if isinstance(rule, Encounter) and rule in self.model.active
        }
