"""Nodes on the axis of stacks, and how players and functions at other stacks map onto them.

Each node stands for the players in the finite volume about it. The first lies at a stack of 0, and
receives those who go out.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from pokerphysics._support.types import Array, Indices, Mask

_BEND = 6.0  # the grading of a tail has trebled after twice this many powers of e
_BLOCK = 4  # a part of a mesh is whole blocks of nodes, so that it can be halved twice
_SCAN, _LEAST_SCAN = 2**14, 16  # the points at which a function is searched: in all, and in a gap
_PEAK = 0.01  # a peak between two nodes counts from this share of the values at them
_SHORT = 3.0  # in gaps, or units if more
_STEP = 2.0  # a change between two points is a step if it is this many times both neighbours' sum
_NOISE = 1e-9  # and more than this share of the values
_WAVE_TURNS, _WAVE_GAPS = 3, 13  # so many turns within so many gaps are waves too short for them
_SAMPLES = 2**16  # shared among the nodes beside steps; two place a step to 1e-5 of the gap


@dataclass(frozen=True)
class Mesh:
    """From zero up: `wall` widening gaps, `core` gaps of one unit, and a `tail` of wider ones.

    In the wall and the tail each gap is wider than the last by the share `grading`. Far out, where
    the tail holds only a few players' chips, it widens faster.
    """

    core: int
    tail: int = 0
    wall: int = 0
    grading: float = 0.0

    @classmethod
    def graded(cls, finest: float, core: float, extent: float, grading: float) -> "Mesh":
        """The mesh with a first gap of `finest` and equal gaps to `core` that reaches `extent`."""
        wall = _BLOCK * math.ceil(max(-math.log(finest), 0) / grading / _BLOCK)
        return cls.reaching(extent, core - max(1 - finest, 0) / grading, wall, grading)

    @classmethod
    def reaching(cls, extent: float, core: float, wall: int, grading: float) -> "Mesh":
        """The mesh with this `wall` and at least this `core` whose tail just reaches `extent`."""
        folds = math.log1p(max(extent - core, 1) * grading)
        span = _BEND / 2 * (math.sqrt(1 + 4 * folds / _BEND) - 1)
        even, tail = (_BLOCK * math.ceil(n / _BLOCK) for n in (max(core, 1), span / grading + 2))
        return shared(cls(even, tail, wall, grading))

    @cached_property
    def size(self) -> int:
        """The number of nodes."""
        return self.wall + self.core + self.tail

    @property
    def is_even(self) -> bool:
        """Whether the nodes are the whole numbers."""
        return self.size == self.core

    @cached_property
    def nodes(self) -> Array:
        """The stacks, in units of the gaps in the core."""
        if self.is_even:
            return np.arange(float(self.core))
        rise, span = self.grading * np.arange(self.wall + 1), self.grading * np.arange(self.tail)
        wall = np.expm1(rise) * (math.exp(-rise[-1]) / self.grading)
        tail = self.core + np.expm1(span * (1 + span / _BEND)) / self.grading
        return np.concatenate([wall[:-1], wall[-1] + np.append(np.arange(self.core), tail)])

    @cached_property
    def gaps(self) -> Array:
        """The distance from each node to the one below, and to the one above."""
        gaps = np.diff(self.nodes)
        return np.array([np.append(gaps[0], gaps), np.append(gaps, gaps[-1])])

    @cached_property
    def volumes(self) -> Array:
        """The length that each node stands for."""
        return np.asarray(self.gaps.mean(axis=0))

    @cached_property
    def moments(self) -> Array:
        """The players still in, and the chips, that a player at each node counts for."""
        return np.array([self.nodes > 0, self.nodes])

    @cached_property
    def short_jumps(self) -> Array:
        """The length up to which a jump from each node is as stiff as a diffusion."""
        return np.asarray(_SHORT * np.maximum(self.volumes, 1))

    def coarsened(self) -> "Mesh":
        """The mesh of every other node, in a unit twice as long."""
        return shared(Mesh(self.core // 2, self.tail // 2, self.wall // 2, 2 * self.grading))

    def stencil(self, stacks: Array) -> tuple[Indices, Array]:
        """The first of four nodes about each stack, and their weights in the cubic through them.

        Sharing a player out by these weights keeps the first three moments of the stack. So a jump
        adds no variance of its own, even if it is far shorter than a gap, and a landing on a node
        stays there. Beyond the last node only the chips are kept.
        """
        nodes = self.nodes
        within = np.minimum(stacks, nodes[-1])
        below = within.astype(np.intp) if self.is_even else nodes.searchsorted(within, "right") - 1
        first = np.minimum(np.maximum(below - 1, 0), nodes.size - 4)
        a, b, c, d = (within - nodes[k:][first] for k in range(4))
        low, high, weights = a * b, c * d, self._lagrange.take(first, axis=0)
        for column, product in zip(weights.T, (b * high, a * high, low * d, low * c), strict=True):
            column *= product
        weights[:, 3] += (stacks - within) / nodes[-1]
        return first, weights

    def landings(self, origins: Indices, gains: Array) -> tuple[Indices, Array]:
        """The `stencil` of a jump from each of these nodes.

        One that stays within a gap takes the parabola about its node. A cubic would lean to one
        side, and damp the solution in proportion to the jump rather than to its square.
        """
        first, weights = self.stencil(self.nodes[origins] + gains)
        below, above = self.gaps.take(origins, axis=1)
        is_inner = (origins > 0) & (origins < self.size - 2)
        if not (short := np.flatnonzero((-below < gains) & (gains < above) & is_inner)).size:
            return first, weights
        gain, below, above = gains[short], below[short], above[short]
        down, up = (
            np.array([(gain - above) / below, (gain + below) / above]) * gain / (below + above)
        )
        first[short] = origins[short] - 1
        weights[short] = np.column_stack([down, 1 - down - up, up, 0 * up])
        return first, weights

    def interpolation(self, stacks: Array) -> csr_array:
        """The matrix from values at the nodes to those at `stacks`. Its transpose deposits."""
        return self.matrix(*self.stencil(stacks))

    def matrix(self, first: Indices, weights: Array) -> csr_array:
        """The matrix with a row for each of these stencils."""
        columns, rows = (first[:, None] + np.arange(4)).ravel(), 4 * np.arange(first.size + 1)
        return csr_array((weights.ravel(), columns, rows), shape=(first.size, self.size))

    def deposit(self, stacks: Array, players: Array) -> Array:
        """The players at each node, for each row of the `players` who have these stacks."""
        return self.shared_out(*self.stencil(stacks), players)

    def shared_out(self, first: Indices, weights: Array, players: Array) -> Array:
        """The same for players with these stencils."""
        index = (first[:, None] + np.arange(4)).ravel()
        rows = [np.bincount(index, (row[:, None] * weights).ravel(), self.size) for row in players]
        return np.array(rows)

    def about(self, nodes: Indices, quantiles: Array) -> Array:
        """A row for each node: these quantiles of the tent that rises from its two neighbours."""
        below, above = self.gaps[:, nodes, None]
        total = below + above
        rising = np.sqrt(quantiles * total * below) - below
        falling = above - np.sqrt((1 - quantiles) * total * above)
        return np.asarray(self.nodes[nodes, None] + np.where(rising < 0, rising, falling))

    def beside_steps(self, function: Callable[[Array], Array]) -> Mask:
        """The nodes next to which a function steps, or has a peak or waves that they miss.

        It may return several rows of values.
        """
        count = max(_SCAN // self.size, _LEAST_SCAN)
        fractions = np.arange(1, count + 1) / count
        stacks = (self.nodes[:-1, None] + self.gaps[1, :-1, None] * fractions).ravel()
        values = np.asarray(function(stacks), dtype=float).reshape(-1, stacks.size)
        values = values[np.ptp(values, axis=1) > 0]
        in_gap = np.append(False, are_steps(values).any(axis=0)).reshape(-1, count).any(axis=1)
        # A smooth function leaves its chord by an eighth of the second differences at the nodes.
        by_gap = values.reshape(len(values), self.size - 1, count)
        ends = by_gap[..., -1]
        chords = ends[:, :-1, None] + np.diff(ends)[..., None] * fractions
        strays, bends = np.abs(by_gap[:, 1:] - chords).max(axis=2), np.abs(np.diff(ends, 2))
        least = _STEP * (bends[:, :-1] + bends[:, 1:]) + _PEAK * np.abs(ends[:, 1:-2])
        is_rough = np.pad((strays[:, 1:-1] > least).any(axis=0), (2, 1)) | in_gap
        is_rough |= _waves(by_gap)
        return np.asarray(np.append(False, is_rough | np.append(is_rough[1:], False)))

    def means(self, function: Callable[[Array], Array], may_step: bool = True) -> Array:
        """A function's value at each node after the first, but its mean beside a step or in waves.

        That keeps the second order wherever the step lies, and finds a band between two nodes.
        """
        inner = np.asarray(function(self.nodes[1:]), dtype=float)
        values = np.concatenate([inner[..., :1], inner], axis=-1)
        if may_step and (nodes := np.flatnonzero(self.beside_steps(function))).size:
            count = max(_SAMPLES // nodes.size, 256)
            stacks = self.about(nodes, (np.arange(count) + 0.5) / count)
            samples = np.reshape(function(stacks.ravel()), (*inner.shape[:-1], *stacks.shape))
            values[..., nodes] = samples.mean(axis=-1)
        return values

    @cached_property
    def _lagrange(self) -> Array:
        """The constant factors of Lagrange's weights, for each first node."""
        points = np.lib.stride_tricks.sliding_window_view(self.nodes, 4)
        return np.asarray(1 / (points[:, :, None] - points[:, None] + np.eye(4)).prod(axis=2))


@lru_cache(maxsize=32)
def shared(mesh: Mesh) -> Mesh:
    """An equal mesh that was lately in use, and so has its nodes and gaps at hand; or this one."""
    return mesh


def from_each_up(values: Array) -> Array:
    """The sums along the last axis from each node to the end."""
    return values[..., ::-1].cumsum(axis=-1)[..., ::-1]


def are_steps(values: Array) -> Mask:
    """Whether each change along the last axis stands out from its two neighbours."""
    changes = np.abs(np.diff(values))
    beside = np.concatenate([changes[..., :1], changes, changes[..., -1:]], axis=-1)
    least = _STEP * (beside[..., :-2] + beside[..., 2:]) + _NOISE * np.abs(values[..., 1:])
    return np.asarray(changes > least)


def _waves(by_gap: Array) -> Mask:
    """The gaps about which values [row, gap, point] turn more often than the nodes can follow."""
    values = by_gap.reshape(len(by_gap), by_gap.shape[1] * by_gap.shape[2])
    changes = np.diff(values, prepend=values[:, :1], append=values[:, -1:])
    roots = np.sign(changes) * np.sqrt(np.abs(changes))  # their product cannot overflow
    is_turn = roots[:, :-1] * roots[:, 1:] < -_NOISE * np.abs(values)
    turns = is_turn.reshape(by_gap.shape).sum(axis=2).max(axis=0, initial=0)
    nearby = np.convolve(turns, np.ones(_WAVE_GAPS))[_WAVE_GAPS // 2 :][: turns.size]
    return np.asarray(nearby >= _WAVE_TURNS)


def halfway(values: Array) -> Array:
    """By cubics, the values halfway between those of each row, but for its two ends."""
    inner, outer = values[:, 1:-2] + values[:, 2:-1], values[:, :-3] + values[:, 3:]
    return np.asarray((9 * inner - outer) / 16)
