"""The orders of convergence that a tournament's terms show on fixed meshes, with fixed steps."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support.types import Array
from pokerphysics.model.primitives import Diffusion, Encounter, factor_at, jumps
from pokerphysics.model.tournament import Tournament, primitives
from pokerphysics.solvers._inspection import FixedMesh, breaks, layer_at, strength_at
from pokerphysics.validation._model.trial import without_entries

_EXTENT = 24  # of the meshes, in mean stacks
_CELLS = 16  # in a mean stack, on the coarsest mesh
_STEPS = 8  # the fewest
_SPAN = 1.0  # of the time in which a mean stack changes by its own size
_LAYERS = 3  # the mean stack is at most this many times the layer at zero, so that cells resolve it
_MOST_RISE = 2  # of the blind within the window, so that the stacks stay on the meshes
_SMOOTH = 3.5  # halving the spacing divides a smooth function's second differences by nearly 4
_WAY = np.linspace(0, 1, 8 * _EXTENT * _CELLS + 1)[1::2]  # the centres of the finest cells


@dataclass(frozen=True)
class Window:
    """A smooth field, Wigner's with this `mean`, under a model's moving terms for some deals."""

    tournament: Tournament
    start: float
    mean: float
    end: float

    @classmethod
    def at(cls, tournament: Tournament, time: float, mean: float) -> "Window":
        """A window that opens by `time`, and in which no level ends."""
        tournament = without_entries(tournament)
        level = max([0.0, *(deal for deal in breaks(tournament) if deal <= time)])
        last = next(deal for deal in breaks(tournament) if deal > time)
        if strength_at(tournament, time, mean).diffusivity:
            mean = min(mean, _LAYERS * layer_at(tournament, time, mean))
        span = _SPAN / strength_at(tournament, time, mean).pace(mean)
        start = max(level, min(time, last - span))
        most = _MOST_RISE * tournament.blind_at(start)
        while tournament.blind_at(math.nextafter(end := min(start + span, last), 0)) > most:
            span /= 2
        return cls(tournament, start, mean, end)

    def in_space(self) -> tuple[float, float]:
        """The gaps between a mesh and one twice as coarse, for two meshes, the coarser first."""
        gaps = []
        for cells in (2 * _CELLS, 4 * _CELLS):
            fine, coarse = _above(self._advanced(cells, self.end, 2 * _STEPS))
            gaps.append(float(np.abs(fine[::2] - coarse).sum()) * 2 / cells)
        return gaps[0], gaps[1]

    def in_time(self) -> tuple[float, float]:
        """The gaps between the solutions with 8 and 16 steps, and between those with 16 and 32."""
        middle = (self.start + self.end) / 2
        start = self._advanced(2 * _CELLS, middle, _STEPS)
        shares = [
            _above(start.advanced(np.linspace(middle, self.end, steps + 1)))[0]
            for steps in (_STEPS, 2 * _STEPS, 4 * _STEPS)
        ]
        coarse, fine = np.abs(np.diff(shares, axis=0)).sum(axis=1) / (2 * _CELLS)
        return float(coarse), float(fine)

    def rough(self) -> list[str]:
        """The coefficients that have a step, a kink or an infinite slope in this window."""
        return [name for name, values in self._coefficients() if _is_rough(values)]

    def _advanced(self, cells: int, end: float, steps: int) -> FixedMesh:
        """The field at `end`. The steps start short, as the layer at zero has yet to form."""
        first = FixedMesh.wigner(self.tournament, self.start, self.mean, _EXTENT, cells)
        return first.advanced(self.start + (end - self.start) * np.linspace(0, 1, steps + 1) ** 2)

    def _coefficients(self) -> Iterator[tuple[str, ArrayLike]]:
        """Each coefficient across the finest mesh, or through the window."""
        tournament, start = self.tournament, self.start
        depth = self.mean / tournament.blind_at(start)
        stacks, times = _EXTENT * depth * _WAY, start + (self.end - start) * _WAY
        depths = depth * 4 ** (2 * _WAY - 1)  # it changes by less than a factor of 4 either way
        yield "the blind", list(map(tournament.blind_at, times))
        for part in primitives(tournament):
            yield part.name, [factor_at(part, *now) for now in zip(times, depths, strict=True)]
            if isinstance(part, Diffusion):
                yield part.name, part.variance_at(stacks)
                yield part.name, part.velocity_at(stacks)
            elif isinstance(part, Encounter):
                for shorter, longer in _lines(depth):
                    for pair in (shorter, longer), (longer, shorter):
                        yield from ((part.name, row) for row in np.vstack(jumps(part, *pair)))


def _lines(depth: float) -> Iterator[tuple[Array, Array]]:
    """Lines of a shorter stack and a longer one. A rule may step where the two are equal."""
    for fixed in depth * np.array([[1 / 2], [2], [_EXTENT]]):
        yield fixed * _WAY, fixed
        yield fixed, fixed + _EXTENT * depth * _WAY


def _above(field: FixedMesh) -> list[Array]:
    """The share of the field above each node, on the fine mesh and on the coarse one."""
    return [each / field.players for each in field.above]


def _is_rough(samples: ArrayLike) -> bool:
    """Whether a function fails to look like a parabola on the scale of its samples."""
    values = np.broadcast_to(np.asarray(samples, dtype=float), _WAY.shape)
    fine = np.abs(np.diff(values, 2)).max()
    coarse = max(np.abs(np.diff(values[first::2], 2)).max() for first in (0, 1))
    return bool(fine > 1e-12 * np.abs(values).max() and coarse < _SMOOTH * fine)
