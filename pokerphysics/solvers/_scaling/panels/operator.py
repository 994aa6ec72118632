"""The scaling equation on panels.

For the density f of each group,

    ∂f/∂θ = J′ + λ f + t₀ · encounters,    J = (D f)′ + (x − t₀(v − v̄)) f.

Here x is in blinds and θ in growth times. J is the flux of players towards 0, and λ the rate at
which they go out, which keeps the densities' integrals at a sum of 1. Each of the model's `pools`
has a λ of its own, which also keeps its share of the chips. In a steady state every λ is 1, since
chips are kept; that is not imposed, and serves as a check.

This is the local discontinuous Galerkin method: (Df)′ is taken upwards from 0 and J′ downwards
from the far end, which stays stable however weak the diffusion.
"""

import math
from collections.abc import Sequence

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.groups import Group
from pokerphysics.solvers._scaling.model import NUDGE, LateModel
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.density import Density
from pokerphysics.solvers._scaling.panels.duels import Move
from pokerphysics.solvers._scaling.panels.encounters import Outcome
from pokerphysics.solvers._scaling.panels.transitions import transitions

_FLOOR = 1e-12  # the share of players and chips down to which a disturbance is resolved
_FASTEST = 1e4  # per growth time: faster modes are lost in rounding


class Operator:
    """The equation on given panels. Beyond them the density is 0, or falls like x^−`power`.

    An argument `f` has a row for each group.
    """

    def __init__(self, model: LateModel, panels: Panels, power: float = math.inf) -> None:
        self.model, self.panels, self.power = model, panels, power
        x, weights, end = panels.x, panels.weights, panels.edges[-1:]
        at_end = panels.interpolation(end)[0]
        beyond = at_end * end / (power - 1)  # takes f to the players beyond the end
        their_mean = end * (1 + 1 / (power - 2))
        self._inflow = np.outer(at_end / weights, beyond)
        # These three take f to its mass, its mean and t₀v̄.
        self.mass = weights + beyond
        self.depth = weights * x + beyond * their_mean
        self._mean_velocity = np.array(
            [
                weights * model.velocity(x, group) + beyond * model.velocity(their_mean, group)
                for group in model.groups
            ]
        )
        self._derivatives_for: dict[bytes, tuple[Array, Array]] = {}
        self._encounters_of: dict[tuple[Group, ...], list[tuple[int, Move | Outcome, Array]]] = {}

    @property
    def work(self) -> float:
        """The cost of making it and of one solve, from their sizes. The unit is about a second."""
        size = len(self.model.groups) * self.panels.x.size
        parts = sum(part.work for _, part, _ in self._encounters(self.model.groups))
        return parts + 1e-7 * size**2 + 5e-11 * size**3

    def linearised(self, f: Array) -> tuple[Array, Array]:
        """∂f/∂θ without λf, and its derivative in f. Both are flat over the groups."""
        model, depth = self.model, float(self.depth @ f.sum(axis=0))
        factors, jacobian = model.factors(depth), np.zeros((*f.shape, *f.shape))
        by_rule = np.zeros((len(factors), *f.shape))
        for k, part, mix in self._encounters(model.groups):
            for a in np.flatnonzero(mix.any(axis=1)).tolist():
                on_own = part.on_own(mix[a] @ f)
                by_rule[k, a] += on_own @ f[a]
                jacobian[a, :, a] += factors[k] * on_own
                jacobian[a] += part.on_field(f[a])[:, None] * (factors[k] * mix[a, :, None])
        for a, group in enumerate(model.groups):
            local, divergence = self._local(f, group, factors)
            jacobian[a, :, a] += local + self._inflow
            jacobian[a] += np.multiply.outer(divergence @ f[a], self._mean_velocity)

        def change(factors: Array) -> Array:
            local = [self._local(f, group, factors)[0] + self._inflow for group in model.groups]
            return np.asarray(np.vecdot(local, f[:, None]) + np.tensordot(factors, by_rule, 1))

        if model.is_scheduled:
            low, high = (change(model.factors(depth * (1 + side * NUDGE))) for side in (-1, 1))
            jacobian += (high - low)[..., None, None] * self.depth / (2 * NUDGE * depth)
        return change(factors).ravel(), jacobian.reshape(f.size, f.size)

    def constraints(self, shares: Array) -> Array:
        """The rows that take f to its mass, and to how far each pool but one is from its share."""
        pools = self.model.pools
        excess = (pools - (pools @ shares)[:, None])[1:]
        return np.vstack([np.tile(self.mass, len(shares)), np.kron(excess, self.depth)])

    def implicit(
        self, f: Array, matrix: Array, sizes: Array, right: Array, shares: Array, start: float = 0.0
    ) -> Array:
        """Solve matrix δ + δλ f, and then the `constraints` on δ, = right, for δ and each δλ.

        Scaling δ by the local `sizes` of f keeps its relative accuracy far into the tail. With a
        `start`, δ is found only above that stack, and the rest is 0.
        """
        count, solution = len(self.model.pools), np.zeros(right.shape)
        is_free = np.append(np.tile(self.panels.x > start, len(f)), np.full(count, not start))
        if start:
            matrix = matrix[np.ix_(is_free[:-count], is_free[:-count])]
        else:
            by_pool = (self.model.pools[..., None] * f).reshape(count, -1).T
            corner = np.zeros((count, count))
            matrix = np.block([[matrix, by_pool], [self.constraints(shares), corner]])
        columns = np.append(np.tile(sizes, len(f)), np.ones(count))[is_free]
        matrix *= columns
        rows = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
        matrix /= rows[:, None]
        solution[is_free] = (np.linalg.solve(matrix, (right[is_free].T / rows).T).T * columns).T
        return solution

    def backward(self, f: Array, player: Group) -> Array:
        """The matrix of the mean change in u(stack), for one player in the field f."""
        factors, weights = self._factors(f), self.panels.weights
        forward, direct = self._local(f, player, factors)[0], 0.0
        for k, part, (mix,) in self._encounters([player]):
            if isinstance(part, Move):  # its forward form is not exactly the adjoint
                direct += factors[k] * part.backward(mix @ f)
            else:
                forward += factors[k] * part.on_own(mix @ f)
        return np.asarray(forward.T * weights / weights[:, None] + direct)

    def knockouts(self, f: Array) -> float:
        """The share of the field that encounters knock out in a growth time."""
        factors = self._factors(f)
        return -math.fsum(
            factors[k] * (self.panels.weights @ part.on_own(opponents) @ own)
            for k, part, mix in self._encounters(self.model.groups)
            for own, opponents in zip(f, mix @ f, strict=True)
        )

    def slowest_rate(self, f: Array) -> float:
        """The rate at which the slowest disturbance of the steady densities `f` dies away.

        Disturbances obey the `constraints`, which leaves out the eigenvalues 0. The others come
        from the resolvent at 1, in which narrow panels make small ones rather than huge ones.
        """
        sizes = Density(self.panels, f.sum(axis=0), math.inf).sizes(_FLOOR)
        jacobian, chips = self.linearised(f)[1], f @ self.depth  # λ = 1 adds the identity to this
        right = np.eye(f.size + len(self.model.pools), f.size)
        resolvent = -self.implicit(f, jacobian, sizes, right, chips / chips.sum())[: f.size]
        scale = np.tile(np.sqrt(sizes), len(f))
        values = np.linalg.eigvals(resolvent * scale / scale[:, None])
        return float((1 / values[np.abs(values) > 1 / _FASTEST] - 1).real.min())

    def _factors(self, f: Array) -> Array:
        return self.model.factors(float(self.depth @ f.sum(axis=0)))

    def _local(self, f: Array, player: Group, factors: Array) -> tuple[Array, Array]:
        """The matrix that takes such a player's density to J′, and the one that takes J to J′."""
        model, x, order = self.model, self.panels.x, self.panels.order
        diffusion = model.diffusion(x, factors, player)
        speed = x - model.velocity(x, player) + np.vdot(self._mean_velocity, f)
        # Where stacks rise with no diffusion, J is taken from below. Nobody rises from 0.
        rises = np.append(
            not model.has_wall and speed[0] * x[0] + diffusion[0] < 0,
            ((speed < 0) & (diffusion == 0))[order - 1 : -1 : order],
        )
        if (key := rises.tobytes()) not in self._derivatives_for:
            weights = self.panels.weights
            divergence = -self.panels.derivative(moved=rises).T * weights / weights[:, None]
            self._derivatives_for[key] = (
                divergence,
                divergence @ self.panels.derivative(self.panels.edges[:-1] >= self.panels.swept),
            )
        divergence, laplacian = self._derivatives_for[key]
        return laplacian * diffusion + divergence * speed, divergence

    def _encounters(self, players: Sequence[Group]) -> list[tuple[int, Move | Outcome, Array]]:
        """The transitions of these players, on the panels."""
        if (key := tuple(players)) not in self._encounters_of:
            found = transitions(self.model, key)
            self._encounters_of[key] = [(k, on(self.panels), mix) for k, mix, on in found]
        return self._encounters_of[key]
