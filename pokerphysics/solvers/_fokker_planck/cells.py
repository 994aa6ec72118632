"""Each term on one mesh of finite volumes. A new kind of term registers with `discretise`."""

from dataclasses import dataclass
from functools import cached_property, singledispatch
from typing import TYPE_CHECKING

import numpy as np

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.term import Term
from pokerphysics.model.terms import Drift, Duel, SmallPots
from pokerphysics.solvers._fokker_planck import assembly, extra_term
from pokerphysics.solvers._fokker_planck.operators import Operator, Tridiagonal
from pokerphysics.solvers._fokker_planck.problem import ExtraTerm, Moment
from pokerphysics.solvers._kernels.cells import all_in_kernel_within
from pokerphysics.solvers._mesh import Mesh, Shares

if TYPE_CHECKING:
    from pokerphysics.solvers._kernels.pairs import Pairs


@dataclass(frozen=True)
class Cells:
    """A `mesh` whose unit is `width` chips."""

    mesh: Mesh
    width: float

    @cached_property
    def centres(self) -> Array:
        """The stack in the middle of each cell."""
        return self.mesh.centres * self.width

    @property
    def extent(self) -> float:
        """The stack at the far end."""
        return float(self.mesh.faces[-1] * self.width)

    def coarsened(self) -> "Cells":
        """These cells, merged in pairs."""
        return Cells(self.mesh.coarsened(), 2 * self.width)

    def shares(self, stacks: Array) -> Shares:
        """How players with these stacks, in chips, are shared among the cells."""
        return self.mesh.shares(stacks / self.width)

    def common(self, other: "Cells") -> int:
        """The number of leading cells that are the same in both."""
        mine, theirs = self.mesh, other.mesh
        if self.width != other.width:
            return 0
        is_same_tail = (mine.core, mine.grading) == (theirs.core, theirs.grading)
        return min(mine.size, theirs.size) if is_same_tail else min(mine.core, theirs.core)

    def moved(self, counts: Array, other: "Cells") -> Array:
        """The players of these cells on `other`. A cell wider than its successors is cut up."""
        common, result = self.common(other), np.zeros(other.mesh.size)
        result[:common] = counts[:common]
        cells = np.arange(common, np.searchsorted(self.centres, other.centres[-1]))
        if cells.size:
            widths = self.mesh.widths[cells] * (self.width / other.width)
            successors = other.mesh.widths[other.mesh.locate(self.centres[cells] / other.width)]
            parts = np.ceil(widths / successors).astype(np.intp)
            place = np.arange(parts.sum()) + 0.5 - np.repeat(parts.cumsum() - parts, parts)
            stacks = np.repeat(self.mesh.faces[cells] * (self.width / other.width), parts)
            stacks += place * np.repeat(widths / parts, parts)
            result += other.mesh.shares(stacks).deposit(np.repeat(counts[cells] / parts, parts))
        return result


@singledispatch
def discretise(term: Term, cells: Cells, counts: Array, now: Moment) -> Operator | None:
    """The term at this moment, in a field of `counts` players per cell. None if it is idle.

    An operator with `bands` is stiff, and they are stepped implicitly.
    """
    raise InputError(f"{term.name} has no discretisation; use Duel, SmallPots, Drift or Rebuy")


@discretise.register
def _(term: SmallPots, cells: Cells, counts: Array, now: Moment) -> Operator:
    unit = cells.width / now.blind
    matrix = assembly.operator("diffusion", cells.mesh)
    return matrix.scaled(variances(term, cells, now) / (2 * unit * unit))


def variances(term: SmallPots, cells: Cells, now: Moment) -> Array | float:
    """The term's σ² in each cell. σ²P is continuous, so across a jump the mean is harmonic."""
    if not callable(term.sigma):
        return term.sigma * term.sigma
    own = now.moves[0].sigma ** 2  # type: ignore[attr-defined]
    inverse = cells.mesh.means(lambda x: 1 / (own + term.variance_at(x)), cells.width / now.blind)
    return np.asarray(np.maximum(1 / inverse - own, 0.0))


def total_variance(cells: Cells, now: Moment) -> Array | float:
    """The σ² of all the small pots in each cell."""
    return sum(variances(term, cells, now) for term in now.moves if isinstance(term, SmallPots))


@discretise.register
def _(term: Drift, cells: Cells, counts: Array, now: Moment) -> Operator:
    mesh, unit = cells.mesh, cells.width / now.blind
    speeds = velocities(term, cells, counts, now) / unit  # in cells per deal
    bands = -speeds * assembly.operator("convection", mesh).bands
    # Central differences let a ripple from cell to cell grow at up to |v|/x. Where small pots are
    # too weak to damp it, add the diffusion that does. That is of second order, and upwind at zero.
    needed = np.abs(speeds) * mesh.widths**2 / (2 * mesh.faces[1:])
    added = np.maximum(needed - total_variance(cells, now) / (2 * unit * unit), 0.0)
    return Tridiagonal(bands + added * assembly.operator("diffusion", mesh).bands)


def velocities(term: Drift, cells: Cells, counts: Array, now: Moment) -> Array:
    """The term's v − v̄ in each cell, in blinds per deal."""
    velocity = cells.mesh.means(term.velocity_at, cells.width / now.blind)
    # The mean is weighted by the chips that a unit velocity brings on this mesh, so it keeps them.
    weights = counts * assembly.operator("convection", cells.mesh).backward(cells.centres, 0.0)
    return np.asarray(velocity - weights @ velocity / weights.sum())


@discretise.register
def _(term: Duel, cells: Cells, counts: Array, now: Moment) -> Operator | None:
    rates = cells.mesh.means(term.rate_at, cells.width / now.blind)
    return None if term.rate == 0 else _Duels(cells.mesh, term.stake, rates, counts)


@discretise.register
def _(term: ExtraTerm, cells: Cells, counts: Array, now: Moment) -> Operator:
    diffusivity = float(np.min(total_variance(cells, now))) * now.blind**2 / 2
    return extra_term.evaluate(term, cells.mesh, cells.width, counts, now.time, diffusivity)


@dataclass(eq=False)
class _Duels:
    mesh: Mesh
    stake: float
    rates: Array | float
    field: Array

    def forward(self, counts: Array) -> Array:
        if self.stake == 1 and isinstance(self.rates, float) and not self.mesh.tail:
            return self.rates * (all_in_kernel_within(counts) - counts)
        return self._pairs().forward(counts, self.rates)

    def backward(self, values: Array, win_chance: float) -> Array:
        return self._pairs().backward(values, self.field / self.field.sum(), self.rates, win_chance)

    def _pairs(self) -> "Pairs":
        from pokerphysics.solvers._kernels.pairs import pairs  # the paper's model needs no Numba

        return pairs(self.mesh, self.stake)
