"""A mesh laid on the stacks, in chips."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from pokerphysics._support.types import Array, Indices
from pokerphysics.solvers._finite_volume.mesh import Mesh

_OVERLAP = 0.25  # a node is spread out if its volume exceeds those of the new mesh by this share


@dataclass(frozen=True)
class Cells:
    """A `mesh` whose unit is `width` chips.

    Under exponential blinds it may grow with them, and is then `in_blinds` blinds for good. The
    rules are constant on such a mesh, and the stacks sink through it. If instead the blind
    glides past the cells, `rung` is the step in ln(unit) between the tables of an encounter.
    """

    mesh: Mesh
    width: float
    in_blinds: float | None = None
    rung: float = 0.0

    @cached_property
    def stacks(self) -> Array:
        """The chips at each node."""
        return self.mesh.nodes * self.width

    @property
    def extent(self) -> float:
        """The stack at the far end."""
        return float(self.mesh.nodes[-1] * self.width)

    def unit(self, blind: float) -> float:
        """The unit in blinds, rounded so that cells which rose with a level find their tables."""
        return self.in_blinds or float(f"{self.width / blind:.13g}")

    def at(self, blind: float) -> "Cells":
        """The cells when the blind is this."""
        return replace(self, width=self.in_blinds * blind) if self.in_blinds else self

    def coarsened(self) -> "Cells":
        """The cells of every other node."""
        in_blinds = self.in_blinds and 2 * self.in_blinds
        return Cells(self.mesh.coarsened(), 2 * self.width, in_blinds, self.rung)

    def deposit(self, stacks: Array, players: Array) -> Array:
        """For each row of the players with these stacks, those at each node who are not out."""
        return self.mesh.shared_out(*_shares(self.mesh, stacks / self.width), players)

    def moved(self, counts: Array, other: "Cells", whole: bool = False) -> Array:
        """The players of these cells on `other`, with their chips.

        Unless stacks must stay `whole`, those of a node wider than its successors are spread out.
        """
        ratio = float(f"{other.width / self.width:.14g}")  # so that rounding finds the same matrix
        if self.mesh.is_even and other.mesh.is_even and ratio in (1, 2):
            return _on_even_nodes(counts if ratio == 1 else _halved(counts), other.mesh.size)
        return np.asarray((_transfer(self.mesh, other.mesh, ratio, whole) @ counts.T).T)


def _shares(mesh: Mesh, stacks: Array) -> tuple[Indices, Array]:
    """The mesh's stencil, without those who are out.

    Below the first node the cubic is odd, which leaves a density that is straight so.
    """
    first, weights = mesh.stencil(stacks)
    weights[first == 0, 0] = 0
    near, next_ = mesh.nodes[1:3]
    if (is_short := stacks < near).any():
        x = stacks[is_short]
        far = x * (x * x - near**2) / (next_ * (next_**2 - near**2))
        weights[is_short] = np.column_stack([0 * x, (x - far * next_) / near, far, 0 * x])
    return first, weights


@lru_cache(maxsize=8)
def _transfer(mesh: Mesh, other: Mesh, ratio: float, whole: bool) -> Any:
    """The matrix of `Cells.moved`, onto a mesh whose unit is `ratio` times as long."""
    gaps = other.volumes[other.nodes[:-1].searchsorted(mesh.nodes / ratio)] * ratio
    parts = np.maximum(np.ceil(mesh.volumes / gaps - _OVERLAP), 1).astype(np.intp)
    parts[slice(None) if whole else 0] = 1
    # Points under each node's tent, weighted so that their mean is the node.
    source = np.repeat(np.arange(mesh.size), 2 * parts - 1)
    offsets = (np.arange(source.size) - ((2 * parts - 1).cumsum() - parts)[source]) / parts[source]
    below, above = mesh.gaps[:, source]
    gap = np.where(offsets < 0, below, np.where(offsets > 0, above, (below + above) / 2))
    tent = (1 - np.abs(offsets)) / gap
    first, weights = _shares(other, (mesh.nodes[source] + offsets * gap) / ratio)
    weights *= (tent / np.bincount(source, tent)[source])[:, None]
    entries = weights.ravel(), ((first[:, None] + np.arange(4)).ravel(), source.repeat(4))
    return csr_array(entries, shape=(other.size, mesh.size))


def _halved(counts: Array) -> Array:
    """What `Cells.deposit` makes of these counts on every other node of an even mesh."""
    between, halved = counts[:, 1::2] / 16, np.zeros((len(counts), counts.shape[1] // 2 + 3))
    halved[:, 1:-2] = counts[:, ::2]
    for shift, weight in enumerate((-1, 9, 9, -1)):
        halved[:, shift : shift + between.shape[1]] += weight * between
    halved[:, 2] -= halved[:, 0]
    halved[:, 1] = 0
    return halved[:, 1:]


def _on_even_nodes(counts: Array, size: int) -> Array:
    """The counts on so many nodes. The chips of any beyond them go to the last."""
    result = np.zeros((len(counts), size))
    result[:, : counts.shape[1]] = counts[:, :size]
    result[:, -1] += counts[:, size:] @ np.arange(size, counts.shape[1]) / (size - 1)
    return result
