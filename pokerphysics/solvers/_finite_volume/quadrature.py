"""The sum over all pairs of stacks that an encounter needs, as a sum over pairs of nodes.

It is the trapezoidal rule, mended where the encounter is not continuous.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss

from pokerphysics._support.types import Array, Indices, Mask
from pokerphysics.model.primitives import Encounter, jumps
from pokerphysics.solvers._finite_volume.mesh import Mesh, are_steps

_APART = 1 + 1e-9  # the ratio of two stacks that are all but equal
# Fibonacci's lattices, which place a step along either axis best: their sizes and their strides.
_LATTICES = ((4181, 2584), (1597, 987), (610, 377), (233, 144), (89, 55), (34, 21), (13, 8), (5, 3))
_FOR_A_STEP = 233  # samples in a pair that place a plain step well enough
_MOST_SAMPLES = 2**20  # beside steps, in one table
_GOLDEN = (5**0.5 - 1) / 2
_BATCH = 2**16  # samples at a time, to bound the memory
_RATIOS = Mesh(4, 60, 64, 0.08)  # on which the ratio of two stacks is scanned, from 1e-4 to 1e4
_GAUSS = leggauss(3)  # exact for a cubic stencil times the quadratic weight of the remainders


class Pairs(NamedTuple):
    """The nodes of some starters and others. The rest has a row for each outcome.

    `knockouts` holds the rates at which the starter loses all, and those at which the other does.
    """

    starter: Indices
    other: Indices
    rates: Array
    gains: Array
    knockouts: Array

    def scaled(self, weights: Array | Mask | float) -> "Pairs":
        """The same pairs, with these weights on their rates."""
        return self._replace(rates=self.rates * weights, knockouts=self.knockouts * weights)


class Quadrature:
    """An encounter on a `mesh` whose unit is `unit` blinds.

    Two players at one node are each the longer half of the time, unless stacks can be equal, as
    they can where no small pots are played: then `has_ties`. The longer, on losing all-in, lands
    on 0, or with `spreads_rests` anywhere within a gap of it. That keeps the second order if
    stacks so short last, as they do where small pots are weak beside the gap.

    Unless the rule `is_smooth`, it is scanned for steps and bands that the nodes miss.

    Attributes
    ----------
    regular
        Every pair of nodes after the first, as square arrays. Rates are 0 for the `irregular`.
    irregular
        What takes the place of the pairs at one node, and of those beside a step in the rule.
    """

    def __init__(
        self,
        encounter: Encounter,
        mesh: Mesh,
        unit: float,
        has_ties: bool,
        spreads_rests: bool,
        is_smooth: bool,
    ) -> None:
        self._encounter, self._mesh, self._unit = encounter, mesh, unit
        inner, nodes = np.arange(1, mesh.size), mesh.nodes
        self.regular = self._at(inner[:, None], inner, nodes[1:, None], nodes[1:])
        self.irregular: Pairs | None = None
        if has_ties:
            return
        is_rough, most = self._steps(), _FOR_A_STEP
        if not is_smooth and self._scan(is_rough):
            most = _LATTICES[0][0]
        is_irregular = is_rough | np.eye(inner.size, dtype=bool)
        self.regular.rates[:, is_irregular] = self.regular.knockouts[..., is_irregular] = 0
        level = np.tile(inner[~is_rough.diagonal()], 2)
        longer = np.repeat([[_APART, 1], [1, _APART]], level.size // 2, axis=1)
        parts = [self._at(level, level, *(longer * nodes[level])).scaled(0.5)] if level.size else []
        starters, others = is_rough.nonzero()
        pairs = _joined([*parts, *self._averages(inner[starters], inner[others], most)])
        self.irregular = _with_rests(pairs, mesh) if spreads_rests else pairs

    def _at(self, starter: Indices, other: Indices, x: Array, y: Array) -> Pairs:
        """The rule at the stacks x and y, which are near these nodes and stand in for them."""
        own, others = self._mesh.nodes[starter], self._mesh.nodes[other]
        x, y = x * self._unit, y * self._unit
        rates, gains = jumps(self._encounter, x, y)
        knockouts = rates * np.array([gains == -x, gains == y])
        gains *= np.minimum(own, others) / np.minimum(x, y)
        return Pairs(starter, other, rates, np.clip(gains, -own, others, out=gains), knockouts)

    def _steps(self) -> Mask:
        """The pairs between which a rate or a gain steps, other than from x < y to x > y."""
        size, values = self._mesh.size - 1, np.concatenate([self.regular.rates, self.regular.gains])
        is_apart = ~(np.eye(size, size - 1, dtype=bool) | np.eye(size, size - 1, -1, dtype=bool))
        found = np.zeros((size, size), dtype=bool)
        for beside, each in (found, values), (found.T, values.swapaxes(1, 2)):
            steps = are_steps(each).any(axis=0) & is_apart
            beside[:, 1:] |= steps
            beside[:, :-1] |= steps
        return found

    def _scan(self, is_rough: Mask) -> bool:
        """Mark the pairs beside what shows only between the nodes, and say if it is hard to find.

        A band in one stack shows against an opponent shorter than all, or one longer than all. Any
        other, as in the ratio or the difference, crosses the line of one short stack. If that
        finds something new, the line of every node is scanned.
        """
        mesh, stacks = self._mesh, self._mesh.nodes[1:]
        scan, short = partial(_along, self._encounter, mesh, self._unit), mesh.wall + mesh.core // 8
        roles = [(is_rough, False), (is_rough.T, True)]
        for beside, is_other in roles:
            beside |= scan([stacks[0] / 16, _APART * stacks[-1]], is_other)
        if not any((scan([stacks[short]], role) & ~beside[short]).any() for beside, role in roles):
            return False
        for beside, is_other in roles:
            found = np.pad([scan([stack], is_other) for stack in stacks], ((1, 1), (0, 0)))
            beside |= found[:-2] | found[1:-1] | found[2:]  # a volume reaches the next lines
        return True

    def _averages(self, starters: Indices, others: Indices, most: int) -> Iterator[Pairs]:
        """The rule averaged over the volumes of these pairs, by at `most` so many samples each."""
        fits = (n for n in _LATTICES if n[0] <= most and n[0] * starters.size < _MOST_SAMPLES)
        count, stride = next(fits, _LATTICES[-1])
        sample = np.arange(count)
        for first in range(0, starters.size, _BATCH // count):
            i, j = (each[first : first + _BATCH // count, None] for each in (starters, others))
            # Each pair moves the lattice differently, so that its errors cancel along a step.
            turn = ((i + j * _GOLDEN) * 2**0.5 % 1 * count).astype(int)
            x = self._mesh.about(i[:, 0], (sample + (j * _GOLDEN) % 1) / count)
            y = self._mesh.about(
                j[:, 0], ((sample * stride + turn) % count + (i * _GOLDEN) % 1) / count
            )
            yield from _averaged(self._at(i, j, x, y))


def is_smooth_in_ratio(encounter: Encounter) -> bool:
    """Whether a rule that depends on the ratio of the stacks alone has no steps or bands in it."""
    return not _along(encounter, _RATIOS, 1.0, [_RATIOS.nodes[_RATIOS.wall]], False).any()


def _along(
    encounter: Encounter, mesh: Mesh, unit: float, stacks: list[float], is_other: bool
) -> Mask:
    """The nodes of an opponent beside which the rule is rough, for a player with these stacks.

    A step where the opponent becomes the longer does not count.
    """
    own = np.multiply(stacks, _APART)[:, None]

    def rule(opponents: Array) -> Array:
        points = np.tile(np.append([0, 0], opponents), (own.size, 1))
        points[:, :2] = own * [1 / _APART, _APART]
        pair = (points * unit, own * unit) if is_other else (own * unit, points * unit)
        values = np.concatenate(jumps(encounter, *pair))
        return np.asarray(values[..., 2:] - np.diff(values[..., :2]) * (opponents > own))

    return mesh.beside_steps(rule)[1:]


def _averaged(samples: Pairs) -> Iterator[Pairs]:
    """Two jumps for each row of samples. A gain that steps has two values, and not their mean."""
    gains = samples.gains
    is_high = gains > (gains.min(axis=-1, keepdims=True) + gains.max(axis=-1, keepdims=True)) / 2
    for side in (is_high, ~is_high):
        rates = (samples.rates * side).mean(axis=-1)
        gain = (samples.rates * side * gains).mean(axis=-1) / np.where(rates > 0, rates, 1)
        knockouts = (samples.knockouts * side).mean(axis=-1)
        yield Pairs(samples.starter[:, 0], samples.other[:, 0], rates, gain, knockouts)


def _with_rests(pairs: Pairs, mesh: Mesh) -> Pairs:
    """The pairs, but one who loses a whole node's stack and is not out keeps t of a gap.

    The weight 2 (1 + t − 3t²) gives the right density at 0, and cancels the leading error there.
    It is sampled on octaves of t, down to the narrowest gap of the mesh.
    """
    edges = np.append(0, 2.0 ** np.arange(max(math.floor(math.log2(mesh.nodes[1])) - 2, -17), 1))
    halves = np.diff(edges)[:, None] / 2
    t = (edges[:-1, None] + halves * (1 + _GAUSS[0])).ravel()
    weights = (halves * _GAUSS[1]).ravel() * 2 * (1 + t - 3 * t * t)
    is_whole = (pairs.starter == pairs.other) & ~pairs.knockouts.any(axis=0)
    is_whole &= np.abs(pairs.gains) * _APART >= mesh.nodes[pairs.starter]
    chosen = np.flatnonzero(is_whole.any(axis=0))
    rests = Pairs._make(each[..., chosen.repeat(t.size)] for each in pairs.scaled(is_whole))
    kept = np.tile(t, chosen.size) * mesh.volumes[rests.starter]
    rests = rests._replace(gains=rests.gains - np.sign(rests.gains) * kept)
    return _joined([pairs.scaled(~is_whole), rests.scaled(np.tile(weights, chosen.size))])


def _joined(parts: list[Pairs]) -> Pairs:
    return Pairs._make(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
