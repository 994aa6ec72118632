"""The scaling equation of any model, on panels.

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
from pokerphysics.model.terms import Duel
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels import ForwardDuel, Panels, backward_duel

_NUDGE = 1e-6  # the relative change of depth over which σ and the all-in rate are differenced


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
        self._diffusion, self._velocity = model.diffusion(x), model.velocity(x)
        self._inflow = np.outer(at_end / weights, beyond)
        self._divergence = -panels.derivative().T * weights / weights[:, None]
        self._laplacian = self._divergence @ panels.derivative(swept)
        # These three take f to its mass, its mean and t₀v̄.
        self.mass = weights + beyond
        self.depth = weights * x + beyond * their_mean
        self._mean_velocity = weights * self._velocity + beyond * model.velocity(their_mean)

    def linearised(self, f: Array) -> tuple[Array, Array]:
        """∂f/∂θ without λf, and its derivative in f."""
        depth = float(self.depth @ f)
        xhat, intensity = self.model.constants(depth)
        local = self._laplacian * (xhat**2 + self._diffusion) + self._divergence * self._speed(f)
        local += self._inflow
        duels = self.model.growth_time * sum(duel.jacobian(f) for duel in self._duels)
        all_in = self._all_in.jacobian(f) if intensity else np.zeros_like(local)
        duels += intensity * all_in
        jacobian = local + duels + np.outer(self._divergence @ f, self._mean_velocity)
        if self.model.sees_depth:
            low, high = (self.model.constants(depth * (1 + side * _NUDGE)) for side in (-1, 1))
            change = (high[0] ** 2 - low[0] ** 2) * self._laplacian + (
                high[1] - low[1]
            ) * all_in / 2
            jacobian += np.outer(change @ f, self.depth / (2 * _NUDGE * depth))
        return (local + duels / 2) @ f, jacobian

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

    def backward(self, f: Array, win_chance: float) -> Array:
        """The matrix of the mean change in u(stack), for one player in the field f."""
        xhat, intensity = self.model.constants(float(self.depth @ f))
        result = (xhat**2 + self._diffusion)[:, None] * self._laplacian
        result -= self._speed(f)[:, None] * self.panels.derivative()
        time = self.model.growth_time
        for duel in (Duel(intensity / time), *self.model.duels):
            result += time * backward_duel(self.panels, duel, f, win_chance)
        return np.asarray(result)

    def _speed(self, f: Array) -> Array:
        return np.asarray(self.panels.x - self._velocity + self._mean_velocity @ f)

    @cached_property
    def _duels(self) -> list[ForwardDuel]:
        return [ForwardDuel(self.panels, duel) for duel in self.model.duels]

    @cached_property
    def _all_in(self) -> ForwardDuel:
        return ForwardDuel(self.panels, Duel(1))
