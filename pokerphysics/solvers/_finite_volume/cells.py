"""A mesh laid on the stacks, in chips."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume.mesh import Mesh

_OVERLAP = 0.25  # a node is cut up if its volume is wider than its successors' by this share


@dataclass(frozen=True)
class Cells:
    """A `mesh` whose unit is `width` chips.

    Under exponential blinds it may grow with them, and is then `in_blinds` blinds for good. The
    rules are constant on such a mesh, and the stacks sink through it.
    """

    mesh: Mesh
    width: float
    in_blinds: float | None = None

    @cached_property
    def stacks(self) -> Array:
        """The chips at each node."""
        return self.mesh.nodes * self.width

    @property
    def extent(self) -> float:
        """The stack at the far end."""
        return float(self.mesh.nodes[-1] * self.width)

    def unit(self, blind: float) -> float:
        """The unit in blinds."""
        return self.in_blinds or self.width / blind

    def at(self, blind: float) -> "Cells":
        """The cells when the blind is this."""
        return replace(self, width=self.in_blinds * blind) if self.in_blinds else self

    def coarsened(self) -> "Cells":
        """The cells of every other node."""
        return Cells(self.mesh.coarsened(), 2 * self.width, self.in_blinds and 2 * self.in_blinds)

    def deposit(self, stacks: Array, players: Array) -> Array:
        """For each row of the players with these stacks, those at each node who are not out."""
        x, (first, second) = stacks / self.width, self.mesh.nodes[1:3]
        is_short = x < first
        counts = self.mesh.deposit(x, players * ~is_short)
        # Below the first node an odd cubic shares them out, which leaves a straight density so.
        x, players = x[is_short], players[:, is_short]
        far = players @ (x * (x * x - first**2)) / (second * (second**2 - first**2))
        counts[:, 0] = 0
        counts[:, 1] += (players @ x - far * second) / first
        counts[:, 2] += far
        return counts

    def moved(self, counts: Array, other: "Cells", whole: bool = False) -> Array:
        """The players of these cells on `other`, with their chips.

        Unless stacks must stay `whole`, those of a node wider than its successors are spread out.
        """
        mesh, size = self.mesh, other.mesh.size
        if mesh.is_even and other.mesh.is_even and other.width / self.width in (1, 2):
            return _on_even_nodes(counts if other.width == self.width else _halved(counts), size)
        common = self._common(other)
        nodes = np.arange(max(common, 1), mesh.size)
        stacks, players = self.stacks[nodes], counts[:, nodes]
        gaps = other.mesh.volumes[other.stacks[:-1].searchsorted(stacks)] * other.width
        parts = np.ceil(mesh.volumes[nodes] * self.width / gaps - _OVERLAP).astype(np.intp)
        if not whole and parts.max(initial=1) > 1:
            # Points under the node's tent, weighted so that their mean is the node.
            parts = np.maximum(parts, 1)
            source = np.repeat(np.arange(nodes.size), 2 * parts - 1)
            middles = (2 * parts - 1).cumsum() - parts
            offsets = (np.arange(source.size) - middles[source]) / parts[source]
            below, above = mesh.gaps[:, nodes[source]] * self.width
            gap = np.select([offsets < 0, offsets > 0], [below, above], (below + above) / 2)
            weights = (1 - np.abs(offsets)) / gap
            stacks = stacks[source] + offsets * gap
            players = players[:, source] * (weights / np.bincount(source, weights)[source])
        result = (
            other.deposit(stacks, players)
            if nodes.size
            else np.zeros((len(counts), other.mesh.size))
        )
        result[:, :common] += counts[:, :common]
        return result

    def _common(self, other: "Cells") -> int:
        """The number of leading nodes that are the same in both."""
        size = min(self.mesh.size, other.mesh.size)
        is_same = np.abs(self.stacks[:size] - other.stacks[:size]) <= 1e-14 * self.stacks[:size]
        return int(np.append(is_same, False).argmin())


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
