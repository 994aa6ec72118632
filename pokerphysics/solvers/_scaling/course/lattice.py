"""The equation of any model and its groups, in blinds, on a mesh of nodes.

The unknowns are the share of each group's chips that lies at each node after 0, and the logarithm
of each group's chips. So a group can die out with no loss of digits, and where fair rules leave
a group its chips, so does every time step.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import softmax

from pokerphysics._support.types import Array
from pokerphysics.model.primitives import Encounter, members, roles
from pokerphysics.solvers._finite_volume.jumps import JumpTable
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._scaling.model import NUDGE, LateModel

_TINY = 1e-300


class Lattice:
    """The model's rules on a mesh of `unit` blinds, per growth time.

    `counts` and `field` have a row for each group, without the node at 0.
    """

    def __init__(self, model: LateModel, mesh: Mesh, unit: float) -> None:
        self.model, self.mesh, self.unit = model, mesh, unit
        self.x, groups = unit * mesh.nodes[1:], model.groups
        self._tables = [
            (k, JumpTable(rule, mesh, unit, factors, spreads_rests=True))
            for k, rule in enumerate(model.rules)
            if isinstance(rule, Encounter) and (factors := roles(rule, groups, groups)).any()
        ]
        velocity = mesh.means(lambda x: np.array([model.velocity(unit * x, g) for g in groups]))
        self._velocity = velocity[:, 1:]
        # Two nodes ahead of a stack's drift and one behind: third order, and stable with no D.
        self._down, self._up = (_derivative(unit * mesh.nodes, 1, n, 4) for n in (2, 1))
        self._second = _derivative(unit * mesh.nodes, 2, 1, 3)
        self._second[-1] = 0  # keeps the players and the chips of the last node
        self._diffusion = lru_cache(maxsize=1)(self._harmonic_diffusion)

    def diffusion(self, factors: Array) -> Array:
        """D at the nodes. Beside a step it is the harmonic mean, since D f is what is smooth."""
        return self._diffusion(tuple(factors))

    def change(self, counts: Array, field: Array, factors: Array) -> Array:
        """The rate of change of the counts."""
        flow = self._speed(field) * counts
        change = (self.diffusion(factors) * counts) @ self._second
        change -= self._advected(flow, field)
        for k, table in self._tables:
            change += factors[k] * table.forward(_padded(counts), _padded(field))[0][:, 1:]
        return np.asarray(change)

    def linearised(self, counts: Array, field: Array, factors: Array) -> tuple[Array, Array]:
        """The derivatives of `change`, with the shapes that a `JumpTable` gives them."""
        speed = self._speed(field)[:, None]
        in_counts = self._second.T * self.diffusion(factors)[:, None]
        in_counts -= np.where(speed > 0, self._down.T, self._up.T) * speed
        in_field = np.multiply.outer(-self._advected(counts, field), self._velocity)
        for k, table in self._tables:
            own, others = table.linearised(_padded(counts), _padded(field))
            in_counts += factors[k] * own[:, 1:, 1:]
            in_field += factors[k] * others[:, 1:, :, 1:]
        return in_counts, in_field

    def _speed(self, field: Array) -> Array:
        return np.asarray(self.x - self._velocity + np.vdot(self._velocity, field))

    def _advected(self, flow: Array, field: Array) -> Array:
        sinking = flow * (self._speed(field) > 0)
        return np.asarray(sinking @ self._down + (flow - sinking) @ self._up)

    def _harmonic_diffusion(self, factors: tuple[float, ...]) -> Array:
        def inverse(x: Array) -> Array:
            rows = [
                self.model.diffusion(self.unit * x, np.array(factors), g) for g in self.model.groups
            ]
            return 1 / (np.array(rows) + _TINY)

        return np.asarray(1 / self.mesh.means(inverse)[:, 1:])


@dataclass(frozen=True, eq=False)
class State:
    """The `unknowns` on a `lattice` at a `time`, in growth times."""

    lattice: Lattice
    unknowns: Array
    time: float = math.inf

    @classmethod
    def of(cls, lattice: Lattice, counts: Array, log_chips: Array, time: float) -> "State":
        """The state whose groups have the shapes of `counts`, and these chips."""
        chips = counts * lattice.x
        return cls(lattice, np.append(chips / chips.sum(axis=1, keepdims=True), log_chips), time)

    @property
    def log_chips(self) -> Array:
        """The logarithm of each group's share of the chips, but for a constant."""
        return self.unknowns[-len(self.lattice.model.groups) :]

    @property
    def chips(self) -> Array:
        """The share of each group's chips at each node."""
        return self.unknowns[: -self.log_chips.size].reshape(self.log_chips.size, -1)

    @cached_property
    def counts(self) -> Array:
        """The players at each node for one blind of their group's chips."""
        return self.chips / self.lattice.x

    @cached_property
    def chip_shares(self) -> Array:
        """Each group's share of the chips."""
        return np.asarray(softmax(self.log_chips))

    @cached_property
    def depth(self) -> float:
        """The mean stack in blinds."""
        return abs(float(self.field.sum(axis=0) @ self.lattice.x))

    @cached_property
    def field(self) -> Array:
        """The share of the players who are of each group and at each node."""
        return self.counts * self._weights

    @cached_property
    def _weights(self) -> Array:
        return np.asarray(self.chip_shares / (self.chip_shares @ self.counts).sum())[:, None]

    def rate(self) -> Array:
        """The rate of change of the unknowns."""
        gains, growth = self._gains
        return np.append(gains - growth[:, None] * self.chips, growth + 1)

    def jacobian(self) -> Array:
        """The derivative of `rate`, but for that of the entries."""
        lattice, x, (groups, size) = self.lattice, self.lattice.x, self.chips.shape
        factors = lattice.model.factors(self.depth, self.time)
        in_counts, in_field = lattice.linearised(self.counts, self.field, factors)
        if lattice.model.is_scheduled:
            low, high = (self._change(self.depth * (1 + side * NUDGE)) for side in (-1, 1))
            in_field += ((high - low) / (2 * NUDGE * self.depth))[..., None, None] * x
        in_field -= np.tensordot(in_field, self.field)[..., None, None]  # it adds up to 1
        in_chips = in_field * (self._weights / x)
        for group in range(groups):
            in_chips[group, :, group] += in_counts[group] / x
        gains = np.dstack([in_chips.reshape(groups, size, -1), (in_field * self.field).sum(axis=3)])
        gains *= x[:, None]
        own = np.eye(groups * size, self.unknowns.size).reshape(gains.shape)
        gains -= self._gains[1][:, None, None] * own
        growth = gains.sum(axis=1) / self.chips.sum(axis=1, keepdims=True)
        return np.vstack([*(gains - self.chips[..., None] * growth[:, None]), growth])

    def _change(self, depth: float) -> Array:
        factors = self.lattice.model.factors(depth, self.time)
        return self.lattice.change(self.counts, self.field, factors)

    @cached_property
    def _gains(self) -> tuple[Array, Array]:
        """The rate of change of the chips in blinds at each node, and that of their logarithm."""
        lattice, change = self.lattice, self._change(self.depth)
        model, gains = lattice.model, change * lattice.x
        for entry in model.entries:
            if entry.is_open(self.time * model.growth_time):
                stack = model.first_depth * math.exp(-self.time)
                arrivals = entry.rates(model.groups) * model.growth_time / model.tournament.players
                arrivals *= np.exp(-self.log_chips) / stack
                arrivals -= entry.chance * members(entry.who, model.groups) * change.sum(axis=1)
                place = np.array([stack / lattice.unit])
                gains += lattice.mesh.deposit(place, arrivals[:, None])[:, 1:] * lattice.x
        return gains, gains.sum(axis=1) / self.chips.sum(axis=1)


def _padded(counts: Array) -> Array:
    return np.hstack([np.zeros((len(counts), 1)), counts])


def _derivative(nodes: Array, order: int, below: int, points: int) -> Array:
    """The matrix of a derivative from so many `points`, for a function that is 0 at 0."""
    rows = np.arange(1, nodes.size)
    columns = np.clip(rows - below, 0, nodes.size - points)[:, None] + np.arange(points)
    gaps = np.diff(nodes)[:, None]
    powers = ((nodes[columns] - nodes[1:, None]) / gaps)[:, None] ** np.arange(points)[:, None]
    matrix = np.zeros((rows.size, nodes.size))
    weights = np.linalg.inv(powers)[..., order] * math.factorial(order) / gaps**order
    np.put_along_axis(matrix, columns, weights, axis=1)
    return matrix[:, 1:]
