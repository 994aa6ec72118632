"""An `extra_term` between the solver's steps and cells, where it would otherwise go unseen.

The term is tried on a smooth field, on meshes of many widths. Together they sample the stacks far
more finely than any one, and a term whose cost grows with the square of the cells stays cheap.
"""

import math
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume import extra_term
from pokerphysics.solvers._problem.problem import Problem


class _Mesh(NamedTuple):
    size: int
    extent: float  # in mean stacks


# The term is read at every deal on these two. Nearly all the players lie on the second.
_COARSE, _NEAR = _Mesh(1024, 64.0), _Mesh(4096, 7.0)
# Fine meshes that reach 8 to 512 mean stacks, shuffled so that any few in a row span that range.
_FINE = [_Mesh(4096, 8 * 2 ** (20 * k % 49 / 8)) for k in range(49)]
_EVERY = 4  # deals between two readings on a fine mesh; each takes the next in turn

# Roughness is what differences of this order leave. Of a smooth term they leave only rounding.
_ORDER = 8
# A user's own interpolation leaves a ripple everywhere. So roughness does not count where it is
# usual in a block of so many cells, and under this share of the term.
_BLOCK, _SLIGHT = 64, 0.05
# Roughness counts from this share of the tolerance, as the solver's cells are up to 25 times wider.
_FAINT = 0.03
_POWERS = {"diffusion": 2, "convection": 1}  # of the chips in the unit of a coefficient


class Search:
    """The term in a field with the problem's chips and this `mean` stack."""

    def __init__(self, problem: Problem, mean: float) -> None:
        self._rules, self._players, self._mean = problem.rules, problem.chips / mean, mean
        self._faint, self._searched = _FAINT * problem.tolerance, -math.inf
        self._watched, self._effect = [_COARSE, _NEAR], cache(self._effect_on)

    @classmethod
    def near(cls, problem: Problem, mean: float) -> "Search":
        """The search that serves this mean stack. All the solves of a problem share it."""
        mean = 4.0 ** round(math.log(mean, 4))
        found: Search = problem.rules.memory.setdefault((cls, mean), cls(problem, mean))
        return found

    def effect(self, time: float) -> float:
        """A rate per deal that changes whenever the term does."""
        return sum(self._effect(mesh, time) for mesh in self._watched)

    def look(self, start: float, end: float, pace: float) -> None:
        """Search these deals for steps and peaks that matter beside the other rules' `pace`."""
        for mesh in _FINE if self._searched < start else ():
            self._look(mesh, start, pace)
        for deal in range(math.ceil(max(start, self._searched)), math.ceil(end)):
            self._look(_NEAR, float(deal), pace)
            if deal % _EVERY == 0:
                self._look(_FINE[deal // _EVERY % len(_FINE)], float(deal), pace)
        self._searched = max(self._searched, end)

    def _look(self, mesh: _Mesh, time: float, pace: float) -> None:
        rates, weights = self._rates(mesh, time)
        ripples = np.pad(np.diff(rates, _ORDER) / 2**_ORDER, ((0, 0), (_ORDER, 0)))
        ripples, sizes = (
            np.abs(each * weights).sum(axis=0).reshape(-1, _BLOCK) for each in (ripples, rates)
        )
        usual = np.minimum(4 * np.median(ripples, axis=1), _SLIGHT * sizes.mean(axis=1))
        excess = np.maximum(ripples - usual[:, None], 0).sum(axis=1)
        if mesh.extent > 2 * _FINE[0].extent:  # finer meshes see to the short stacks
            excess[: excess.size // 8] = 0
        beyond = excess[::-1].cumsum() > self._faint * max(pace, sizes.sum())
        if beyond.any():
            stack = (1 - beyond.argmax() / beyond.size) * mesh.extent * self._mean
            known = self._rules.rough_extent
            self._rules.rough_extent = max(stack, known)
            if mesh not in self._watched and (stack > 2 * known or len(self._watched) == 2):
                self._watched.append(mesh)

    def _effect_on(self, mesh: _Mesh, time: float) -> float:
        rates, weights = self._rates(mesh, time)
        return float((rates * weights).sum(axis=0) @ _field(mesh, self._mean)[2])

    def _rates(self, mesh: _Mesh, time: float) -> tuple[Array, Array]:
        """Each kind of coefficient in each cell, and the weights that make it a rate per deal."""
        density, shares, _ = _field(mesh, self._mean)
        width = mesh.extent * self._mean / mesh.size
        found = extra_term.read(self._rules, density, self._players / width * shares, time)
        per_player = np.full(mesh.size, width / self._players)
        weights = [
            per_player if kind == "source" else shares / self._mean ** _POWERS.get(kind, 0)
            for kind in found
        ]
        return np.array([each[: mesh.size] for each in found.values()]), np.array(weights)


@lru_cache(maxsize=2 * len(_FINE) + 4)
def _field(mesh: _Mesh, mean: float) -> tuple[Any, Array, Array]:
    """FiPy's variable, the players' shares, and uneven weights under which no change cancels."""
    width = mesh.extent / mesh.size
    x = (np.arange(mesh.size) + 0.5) * width
    density = extra_term.density_on(mesh.size, width * mean)
    return density, 4 * width * x * np.exp(-2 * x), (1 + x) ** -0.5
