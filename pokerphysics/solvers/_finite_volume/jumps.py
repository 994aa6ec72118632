"""An encounter on a mesh: one table of the jumps that a player makes against each opponent.

The forward equation, the backward one and their linearisation are three ways to sum this table.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array

from pokerphysics._support.types import Array, Indices
from pokerphysics.model.primitives import Encounter
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._finite_volume.quadrature import Pairs, Quadrature

_BATCH = 2**17  # jumps at a time, to bound the memory
_ROUNDING = 1e-13  # a smaller weight on a node is left out of the table


class Jumps(Protocol):
    """An encounter bound to a mesh, for some groups of players against those of the field.

    `counts` has a row of players at the nodes for each of the former. `field` has a row for each
    of the latter, and adds up to 1 in all. Rates are per deal.
    """

    def forward(self, counts: Array, field: Array) -> tuple[Array, Array]:
        """The change at each node, and the players of each group who lose a whole stack."""

    def backward(self, values: Array, field: Array) -> Array:
        """The expected change in a function of the stack, for one player of each group."""

    def short_variance(self, field: Array) -> Array | float:
        """The variance that jumps of a few gaps or less add to each player's stack."""


class _Moves(NamedTuple):
    """Jumps of a player at the node `own` against an `opponent`, and the rates of losing all."""

    own: Indices
    opponent: Indices
    rates: Array
    gains: Array
    knockouts: Array

    def within(self, low: int, high: int) -> list[Any]:
        """Flat arrays of those that happen, from the node `low` to below `high`."""
        chosen = (low <= self.own) & (self.own < high) & (self.rates != 0)
        return [each[chosen] for each in np.broadcast_arrays(*self)]


class _Block:
    """The jumps that apply to the groups with the same factors, `mix`.

    Row i·n + j of `landings` is the rate at which a player at node i, whose opponents are all at
    node j, arrives at each node. The square matrices give for the same pair the rate of leaving,
    that of losing all, and the variance of the short jumps.
    """

    def __init__(self, mesh: Mesh, mix: Array, moves: list[_Moves]) -> None:
        self.mix, self.groups, size = mix, np.flatnonzero(mix.any(axis=1)).tolist(), mesh.size
        self.leaving, self.knockouts, self.short = squares = np.zeros((3, size, size))
        most, span = 4 * sum(each.rates.size for each in moves), _BATCH // (size * len(moves)) or 1
        values, columns = np.empty(most), np.empty(most, np.int32)  # unused pages cost nothing
        starts = np.zeros(size**2 + 1, np.int32)
        for low in range(0, size, span):
            batch = (each.within(low, low + span) for each in moves)
            own, opponent, rates, gains, out = map(np.concatenate, zip(*batch, strict=True))
            rows, count = (own - low) * size + opponent, min(span, size - low) * size
            variances = rates * gains**2 * (np.abs(gains) <= mesh.short_jumps[own])
            for square, each in zip(squares, (rates, out, variances), strict=True):
                square[low : low + span] = np.bincount(rows, each, count).reshape(-1, size)
            order = rows.argsort(kind="stable")
            first, weights = mesh.landings(own[order], gains[order])
            is_entry = np.abs(weights) > _ROUNDING
            weights *= rates[order, None]
            lengths = np.bincount(rows[order], is_entry.dot(np.ones(4)), count)
            done = starts[low * size]
            starts[low * size + 1 :][:count] = ends = done + lengths.cumsum().astype(np.int32)
            values[done : ends[-1]] = weights[is_entry]
            columns[done : ends[-1]] = (first[:, None] + np.arange(4))[is_entry]
        entries = values[: starts[-1]], columns[: starts[-1]], starts
        self.landings: Any = csr_array(entries, shape=(size**2, size))
        self.arrivals = self.landings.T


class JumpTable:
    """Any encounter on any `mesh`, whose unit is `unit` blinds.

    `factors` come from `roles`, and the options are those of a `Quadrature`.
    """

    def __init__(
        self,
        encounter: Encounter,
        mesh: Mesh,
        unit: float,
        factors: Array,
        has_ties: bool = False,
        spreads_rests: bool = False,
        is_smooth: bool = False,
    ) -> None:
        self._size, self._rows = mesh.size, factors.shape[2]
        pairs = Quadrature(encounter, mesh, unit, has_ties, spreads_rests, is_smooth)
        mixes, moves = dict[bytes, Array](), dict[bytes, list[_Moves]]()
        for each in filter(None, (pairs.regular, pairs.irregular)):
            for mix, found in _by_player(each, factors):
                mixes[key := mix.tobytes()] = mix
                moves.setdefault(key, []).append(found)
        self._blocks = [_Block(mesh, mix, moves[key]) for key, mix in mixes.items()]

    def forward(self, counts: Array, field: Array) -> tuple[Array, Array]:
        """The change at each node, and the players of each group who lose a whole stack."""
        change, knockouts = np.zeros(counts.shape), np.zeros(len(counts))
        for block in self._blocks:
            for row in block.groups:
                players, opponents = counts[row], block.mix[row].dot(field)
                arrivals = block.arrivals @ (players[:, None] * opponents).ravel()
                change[row] += arrivals - players * block.leaving.dot(opponents)
                knockouts[row] += players.dot(block.knockouts).dot(opponents)
        return change, knockouts

    def backward(self, values: Array, field: Array) -> Array:
        """The expected change in a function of the stack, for one player of each group."""
        change = np.zeros((self._rows, self._size))
        for block in self._blocks:
            after = (block.landings @ values).reshape(self._size, self._size)
            change += block.mix @ field @ (after - values[:, None] * block.leaving).T
        return change

    def linearised(self, counts: Array, field: Array) -> tuple[Array, Array]:
        """The derivatives of the change [group, node] in that group's counts, and in the field.

        Their shapes are (group, node, node) and (group, node, group of the field, node). The first
        is the transpose of the matrix of `backward`.
        """
        size = self._size
        in_counts = np.zeros((self._rows, size, size))
        in_field = np.zeros((self._rows, size, len(field), size))
        for block in self._blocks:
            entries = block.landings.tocoo()
            (own, opponent), node = np.divmod(entries.row, size), entries.col
            for row, (players, mix) in enumerate(zip(counts, block.mix, strict=True)):
                opponents = mix @ field
                by_own, by_opponent = (
                    np.bincount(node * size + column, entries.data * weights, size**2)
                    for column, weights in ((own, opponents[opponent]), (opponent, players[own]))
                )
                in_counts[row] += by_own.reshape(size, size) - np.diag(block.leaving @ opponents)
                against = by_opponent.reshape(size, size) - players[:, None] * block.leaving
                in_field[row] += against[:, None] * mix[:, None]
        return in_counts, in_field

    def short_variance(self, field: Array) -> Array | float:
        """The variance that jumps of a few gaps or less add to each player's stack."""
        return sum((block.mix @ field @ block.short.T for block in self._blocks), 0.0)


def _by_player(pairs: Pairs, factors: Array) -> list[tuple[Array, _Moves]]:
    """The factors and the jumps of a player, for each outcome in either role.

    Square arrays are turned for the other's role. Jumps that then differ only in their rates are
    added up, as the losses of both roles often do.
    """
    is_square, found = pairs.rates.ndim == 3, list[tuple[Array, _Moves]]()
    for role, k in np.argwhere(factors.any(axis=(2, 3))):
        mix, own, opponent = factors[role, k], pairs.starter, pairs.other
        rates, gains, out = pairs.rates[k], pairs.gains[k], pairs.knockouts[role, k]
        if role and is_square:
            rates, gains, out = rates.T, -gains.T, out.T
        elif role:
            own, opponent, gains = opponent, own, -gains
        for index, (other, twin) in enumerate(found if is_square else []):
            if np.array_equal(mix, other) and np.array_equal(gains, twin.gains):
                rates, out = rates + twin.rates, out + twin.knockouts
                del found[index]
                break
        found.append((mix, _Moves(own, opponent, rates, gains, out)))
    return found
