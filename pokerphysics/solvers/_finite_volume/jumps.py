"""An encounter on a mesh: one table of the jumps that a player makes against each opponent.

The forward equation, the backward one and their linearisation are three ways to sum this table.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array

from pokerphysics._support.types import Array
from pokerphysics.model.groups import Group
from pokerphysics.model.primitives import Encounter, jumps, pairings
from pokerphysics.solvers._finite_volume.mesh import Indices, Mask, Mesh, are_steps

_APART = 1 + 1e-9  # the ratio of two stacks that are all but equal
# Fibonacci's lattices, which place a step along either axis best: their sizes and their strides.
_LATTICES = ((233, 144), (89, 55), (34, 21), (13, 8), (5, 3))
_MOST_SAMPLES = 2**20  # beside steps, in one table
_GOLDEN = (5**0.5 - 1) / 2
_BATCH = 2**16  # pairs at a time, to bound the memory
_RESTS = 48  # in geometric progression, so that they sample the narrow gaps at the wall
_ROUNDING = 1e-13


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


def roles(encounter: Encounter, players: Sequence[Group], field: Sequence[Group]) -> Array:
    """The factor on each outcome for a player against an opponent: as starter, and as the other."""
    as_other = pairings(encounter, field, players).swapaxes(1, 2)
    return np.array([pairings(encounter, players, field), as_other])


class _Pairs(NamedTuple):
    """The nodes of some starters and others. The rest has a row for each outcome.

    `knockouts` holds the rates at which the starter loses all, and those at which the other does.
    """

    starter: Indices
    other: Indices
    rates: Array
    gains: Array
    knockouts: Array


class _Block:
    """The jumps that apply to the groups with the same factors, `mix`.

    Row i·n + j of `landings` is the rate at which a player at node i, whose opponents are all at
    node j, arrives at each node. The square matrices give for the same pair the rate of leaving,
    that of losing all, and the variance of the short jumps.
    """

    def __init__(self, mesh: Mesh, mix: Array) -> None:
        self._mesh, self.mix = mesh, mix
        self.landings: Any = csr_array((mesh.size**2, mesh.size))
        self.leaving, self.knockouts, self.short = np.zeros((3, mesh.size, mesh.size))

    def add(self, rows: Indices, rates: Array, gains: Array, out: Array) -> None:
        """Enter one jump for each of these rows, which increase."""
        mesh, size = self._mesh, self._mesh.size
        own = rows // size
        variances = rates * gains**2 * (np.abs(gains) <= mesh.short_jumps[own])
        for matrix, values in (self.leaving, rates), (self.knockouts, out), (self.short, variances):
            matrix += np.bincount(rows, values, size**2).reshape(size, size)
        first, weights = mesh.landings(own, gains)
        weights *= rates[:, None] * (np.abs(weights) > _ROUNDING)
        columns = (first[:, None] + np.arange(4)).astype(np.int32).ravel()
        starts = np.append(0, 4 * np.bincount(rows, minlength=size**2).cumsum()).astype(np.int32)
        entries = csr_array((weights.ravel(), columns, starts), shape=self.landings.shape)
        entries.eliminate_zeros()
        self.landings += entries


class JumpTable:
    """Any encounter on any `mesh`, whose unit is `unit` blinds. `factors` come from `roles`.

    Two players at one node are each the longer half of the time, unless stacks can be equal, as
    they can where no small pots are played: then `has_ties`. The longer, on losing all-in, lands
    on 0, or with `spreads_rests` anywhere within a gap of it. That keeps the second order if
    stacks so short last, as they do where small pots are weak beside the gap.
    """

    def __init__(
        self,
        encounter: Encounter,
        mesh: Mesh,
        unit: float,
        factors: Array,
        has_ties: bool = False,
        spreads_rests: bool = False,
    ) -> None:
        self._size, self._rows, blocks = mesh.size, factors.shape[2], dict[bytes, _Block]()
        batches = _quadrature(encounter, mesh, unit, has_ties)
        for pairs in _spread_rests(batches, mesh) if spreads_rests else batches:
            for mix, *jump in _by_player(pairs, factors, mesh.size):
                if (key := mix.tobytes()) not in blocks:
                    blocks[key] = _Block(mesh, mix)
                blocks[key].add(*jump)
        self._blocks = [(block, block.landings.T) for block in blocks.values()]

    def forward(self, counts: Array, field: Array) -> tuple[Array, Array]:
        """The change at each node, and the players of each group who lose a whole stack."""
        change, knockouts = np.zeros(counts.shape), np.zeros(len(counts))
        for block, arrivals in self._blocks:
            for row in np.flatnonzero(block.mix.any(axis=1)):
                players, opponents = counts[row], block.mix[row] @ field
                change[row] += arrivals @ np.outer(players, opponents).ravel()
                change[row] -= players * (block.leaving @ opponents)
                knockouts[row] += players @ block.knockouts @ opponents
        return change, knockouts

    def backward(self, values: Array, field: Array) -> Array:
        """The expected change in a function of the stack, for one player of each group."""
        change = np.zeros((self._rows, self._size))
        for block, _ in self._blocks:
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
        for block, _ in self._blocks:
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
        return sum((block.mix @ field @ block.short.T for block, _ in self._blocks), 0.0)


def _by_player(pairs: _Pairs, factors: Array, size: int) -> list[list[Any]]:
    """The factors, rows, rates, gains and knockouts of each jump of a player in either role.

    Jumps that differ only in their rates are added up, as the losses of both roles often do.
    """
    found: list[list[Any]] = []
    sides = (pairs.starter, pairs.other, 1), (pairs.other, pairs.starter, -1)
    for (own, opponent, sign), mixes, knockouts in zip(
        sides, factors, pairs.knockouts, strict=True
    ):
        order = np.argsort(rows := own * size + opponent, kind="stable")
        rows = rows[order]
        for k in np.flatnonzero(mixes.any(axis=(1, 2))):
            rates, gains, out = (
                pairs.rates[k, order],
                sign * pairs.gains[k, order],
                knockouts[k, order],
            )
            for twin in found:
                if all(map(np.array_equal, (mixes[k], rows, gains), (*twin[:2], twin[3]))):
                    twin[2] += rates
                    twin[4] += out
                    break
            else:
                found.append([mixes[k], rows, rates, gains, out])
    return found


def _quadrature(encounter: Encounter, mesh: Mesh, unit: float, has_ties: bool) -> Iterator[_Pairs]:
    """The trapezoidal rule over the pairs of nodes, mended where the rule is not continuous."""
    nodes = mesh.nodes

    def at(starter: Indices, other: Indices, x: Array, y: Array) -> _Pairs:
        """The rule at the stacks x and y, which are near these nodes and stand in for them."""
        rates, gains = jumps(encounter, x * unit, y * unit)
        knockouts = rates * [gains == -x * unit, gains == y * unit]
        gains *= np.minimum(nodes[starter], nodes[other]) / (unit * np.minimum(x, y))
        return _Pairs(starter, other, rates, gains.clip(-nodes[starter], nodes[other]), knockouts)

    inner = np.arange(1, mesh.size)
    starter, other = np.repeat(inner, inner.size), np.tile(inner, inner.size)
    whole = at(starter, other, nodes[starter], nodes[other])
    is_rough = np.zeros(starter.size, bool) if has_ties else _rough(encounter, mesh, unit, whole)
    is_split = (starter == other) & ~is_rough & (not has_ties)
    whole.rates[:, is_rough | is_split] = whole.knockouts[..., is_rough | is_split] = 0
    batches = 1 + starter.size // (4 * _BATCH)
    for batch in range(batches):  # each holds both orders of its pairs
        is_in = np.flatnonzero((starter + other) % batches == batch)
        yield whole if batches == 1 else _Pairs._make(each[..., is_in] for each in whole)
    chosen, x, found = starter[is_split], nodes[starter[is_split]], []
    if chosen.size:
        for pairs in (at(chosen, chosen, x * _APART, x), at(chosen, chosen, x, x * _APART)):
            found.append(pairs._replace(rates=pairs.rates / 2, knockouts=pairs.knockouts / 2))
    rough = np.flatnonzero(is_rough)
    count, stride = next((n for n in _LATTICES if n[0] * rough.size < _MOST_SAMPLES), _LATTICES[-1])
    sample = np.arange(count)
    for first in range(0, rough.size, _BATCH // count):
        i, j = (each[rough[first : first + _BATCH // count], None] for each in (starter, other))
        # Each pair shifts the lattice differently, so that its errors cancel along a step.
        x = mesh.about(i[:, 0], (sample + (j * _GOLDEN) % 1) / count)
        y = mesh.about(j[:, 0], (sample * stride % count + (i * _GOLDEN) % 1) / count)
        found += _averaged(at(i, j, x, y))
    if found:
        yield _Pairs._make(np.concatenate(each, axis=-1) for each in zip(*found, strict=True))


def _spread_rests(batches: Iterator[_Pairs], mesh: Mesh) -> Iterator[_Pairs]:
    """The pairs, but one who loses a whole node's stack and is not out keeps t of a gap.

    The weight 1 + t − 3t² gives the right density at 0, and cancels the leading error there.
    """
    t = np.append(0, np.geomspace(1e-5, 1, _RESTS))
    weights = 2 * np.diff(t + t**2 / 2 - t**3)
    rests = np.clip(2 * np.diff(t**2 / 2 + t**3 / 3 - 3 * t**4 / 4) / weights, t[:-1], t[1:])
    for pairs in batches:
        is_whole = (pairs.starter == pairs.other) & ~pairs.knockouts.any(axis=0)
        is_whole &= np.abs(pairs.gains) * _APART >= mesh.nodes[pairs.starter]
        yield pairs._replace(rates=pairs.rates * ~is_whole)
        whole = pairs._replace(rates=pairs.rates * is_whole, knockouts=0 * pairs.knockouts)
        whole = _Pairs._make(each[..., is_whole.any(axis=0)].repeat(_RESTS, -1) for each in whole)
        kept = np.resize(rests, whole.starter.size) * mesh.volumes[whole.starter]
        rates = whole.rates * np.resize(weights, whole.starter.size)
        yield whole._replace(rates=rates, gains=whole.gains - np.sign(whole.gains) * kept)


def _rough(encounter: Encounter, mesh: Mesh, unit: float, whole: _Pairs) -> Mask:
    """The pairs of nodes near which a rate or a gain steps, other than between x < y and x > y."""
    size = mesh.size - 1
    values = np.concatenate([whole.rates, whole.gains]).reshape(-1, size, size)
    on_diagonal = np.eye(size, size - 1, dtype=bool) | np.eye(size, size - 1, -1, dtype=bool)
    # A band within a gap, or a step where it meets the diagonal, shows only on a finer scan. That
    # is made against a stack shorter than all, and against one longer than all.
    ends = unit * np.array([[mesh.nodes[1] / 16], [_APART * mesh.nodes[-1]]])
    scans = (
        lambda y: np.concatenate(jumps(encounter, ends, y * unit)),
        lambda x: np.concatenate(jumps(encounter, x * unit, ends)),
    )
    found = []
    for each, scan in zip((values, values.swapaxes(1, 2)), scans, strict=True):
        steps = np.pad(are_steps(each).any(axis=0) & ~on_diagonal, ((0, 0), (1, 1)))
        found.append(steps[:, 1:] | steps[:, :-1] | mesh.beside_steps(scan)[1:])
    return np.asarray((found[0] | found[1].T).ravel())


def _averaged(samples: _Pairs) -> Iterator[_Pairs]:
    """Two jumps for each row of samples. A gain that steps has two values, and not their mean."""
    gains = samples.gains
    is_high = gains > (gains.min(axis=-1, keepdims=True) + gains.max(axis=-1, keepdims=True)) / 2
    for side in (is_high, ~is_high):
        rates = (samples.rates * side).mean(axis=-1)
        gain = (samples.rates * side * gains).mean(axis=-1) / np.where(rates > 0, rates, 1)
        knockouts = (samples.knockouts * side).mean(axis=-1)
        yield _Pairs(samples.starter[:, 0], samples.other[:, 0], rates, gain, knockouts)
