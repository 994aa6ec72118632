"""Hands of shove or fold on a mesh, when their chances change from deal to deal.

Binding a `JumpTable` afresh for each deal would be slow. But an all-in lands on the same nodes
whatever the blind, and where an ante lands depends on one stack alone. Only the rates need pairs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.types import Array
from pokerphysics.model.shove_or_fold import Hand, Prospect, thresholds
from pokerphysics.solvers._finite_volume.mesh import Mesh


class AllIns:
    """Where a player at node i lands who wins an all-in against one at node j, or loses it.

    Attributes
    ----------
    shorter
        The shorter stack of each pair.
    landings
        For the win and the loss, the matrix from values at the nodes to those after it, by pair.
    arrivals
        For each of them, the matrix from its rates by pair to those from node i to each node.
    knockouts
        The share of the losses that take the whole stack. At one node either may be the shorter.
    """

    def __init__(self, mesh: Mesh) -> None:
        nodes, size = mesh.nodes, mesh.size
        self.mesh, self.shorter = mesh, np.minimum.outer(nodes, nodes)
        self.knockouts = np.triu(np.ones((size, size))) - np.eye(size) / 2
        self.landings: list[csr_array] = []
        self.arrivals: list[csc_array] = []
        origins = np.arange(size**2) // size
        for sign in (1, -1):
            landings = mesh.matrix(*mesh.landings(origins, sign * self.shorter.ravel()))
            landings.eliminate_zeros()
            own = np.repeat(origins, np.diff(landings.indptr))
            entries = landings.data, own * size + landings.indices, landings.indptr
            self.landings.append(landings)
            self.arrivals.append(csc_array(entries, shape=(size**2, size**2)))


class Hands:
    """A `hand` on a mesh whose unit is `unit` blinds.

    A square array has a row for each node of the starter, and a column for each of the other's.
    """

    def __init__(self, all_ins: AllIns, hand: Hand, unit: float) -> None:
        self.all_ins, self.ante, nodes = all_ins, hand.ante / unit, all_ins.mesh.nodes
        self.has_choice = all_ins.shorter > self.ante
        gains = np.append(-np.minimum(self.ante, nodes), np.full(nodes.size, self.ante))
        first, self.weights = all_ins.mesh.landings(np.tile(np.arange(nodes.size), 2), gains)
        self.columns = first[:, None] + np.arange(4)
        self.rate: Array | float
        if callable(hand.rate):
            pairs = np.meshgrid(unit * nodes[1:], unit * nodes[1:], indexing="ij")
            rate = checks.values_at(f"the rate of {hand.name}", hand.rate, *pairs)
            self.rate = np.pad(rate, (1, 0))
        else:
            self.rate = hand.rate

    def prospects(self, values: Array) -> tuple[Prospect, Prospect]:
        """Those of the starter and of the other, if a stack at each node has these values."""
        folded, stolen = (values[self.columns] * self.weights).sum(axis=1).reshape(2, -1, 1)
        won, lost = ((each @ values).reshape(values.size, -1) for each in self.all_ins.landings)
        return Prospect(folded, stolen, won, lost), Prospect(folded.T, stolen.T, won.T, lost.T)

    def thresholds(self, values: Array) -> tuple[Array, Array]:
        """The equilibrium of each pair, when both seek these values."""
        return thresholds(*self.prospects(values), self.has_choice)

    def played_for(self, values: Array) -> "HandJumps":
        """The jumps when everybody plays that equilibrium."""
        chances = formulas.shove_or_fold_chances(*self.thresholds(values))
        return self.jumps(chances, chances)

    def jumps(self, as_starter: Sequence[Array], as_other: Sequence[Array]) -> "HandJumps":
        """Those of a player in whose hands, in each role, the outcomes have these chances."""
        mirrored = (as_other[k] for k in (1, 0, 3, 2))  # the starter's loss is the other's win
        pairs = zip(as_starter, mirrored, strict=True)
        return HandJumps(self, *(self.rate * a + (self.rate * b).T for a, b in pairs))


@dataclass(frozen=True, eq=False)
class HandJumps:
    """The `Jumps` of a player at node i whose opponents are all at node j, by their rates."""

    hands: Hands
    loses_ante: Array
    wins_ante: Array
    wins: Array
    loses: Array

    def generator(self, field: Array) -> Array:
        """The matrix of the rates from each node to each other. Its rows add up to 0."""
        hands, opponents = self.hands, field.sum(axis=0)
        won, lost = hands.all_ins.arrivals
        matrix = won @ (self.wins * opponents).ravel() + lost @ (self.loses * opponents).ravel()
        matrix, rows = matrix.reshape(opponents.size, -1), np.arange(opponents.size)
        antes = np.array([self.loses_ante @ opponents, self.wins_ante @ opponents])
        shape = 2, opponents.size, 4
        sides = zip(antes, hands.columns.reshape(shape), hands.weights.reshape(shape), strict=True)
        for rates, columns, weights in sides:
            matrix[rows[:, None], columns] += rates[:, None] * weights
        matrix[rows, rows] -= antes.sum(axis=0) + self._all_ins @ opponents
        matrix[0] = 0
        return np.asarray(matrix)

    def forward(self, counts: Array, field: Array) -> tuple[Array, Array]:
        """The change at each node, and the players of each group who lose a whole stack."""
        knockouts = (self.loses * self.hands.all_ins.knockouts) @ field.sum(axis=0)
        return counts @ self.generator(field), counts @ knockouts

    def backward(self, values: Array, field: Array) -> Array:
        """The expected change in a function of the stack."""
        return np.asarray(self.generator(field) @ values)[None]

    def short_variance(self, field: Array) -> Array:
        """The variance that jumps of a few gaps or less add to a stack."""
        ante, shorter = self.hands.ante, self.hands.all_ins.shorter
        reach = self.hands.all_ins.mesh.short_jumps[:, None]
        variance = (self.loses_ante + self.wins_ante) * (ante**2 * (ante <= reach))
        variance += self._all_ins * shorter**2 * (shorter <= reach)
        return np.asarray(variance @ field.sum(axis=0))[None]

    @cached_property
    def _all_ins(self) -> Array:
        return self.wins + self.loses
