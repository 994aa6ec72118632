"""How statistics of pooled chip lists scatter when the stacks do follow a scaling law.

A simulated list is drawn from the law and then scaled to a fixed total, as a real one is by the
division by its own mean. Small pools are simulated whole. A large one is simulated in miniature:
the scatter falls as 1/√n, about a centre that is computed rather than sampled.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaincinv, ndtr, roots_hermitenorm, roots_legendre, xlogy

from pokerphysics._support.types import Array
from pokerphysics.solvers import ScalingLaw, solve_scaling

RESAMPLES = 999
_LARGEST_SIMULATED = 1000
_SHARES = 2**13  # the equally likely values from which a stack is drawn


@cache
def law(intensity: float) -> ScalingLaw:
    """The scaling law, solved once."""
    return solve_scaling(intensity, tol=1e-9)


def ks_distance(ratios: Array, intensity: float) -> float:
    """The Kolmogorov–Smirnov distance of the sorted `ratios` from the law."""
    return float(np.abs(_gaps(ratios, intensity)).max() + 0.5 / ratios.size)


def theil_index(ratios: Array) -> float:
    """The mean of X ln X: 0 for equal stacks, and rising with the all-in intensity."""
    return float(xlogy(ratios, ratios).mean())


@dataclass(frozen=True, eq=False)
class Resamples:
    """Simulated pools of lists. Every law uses the same `draws`, so results vary smoothly with it.

    `shrinkage` is the scatter of the real pool over that of the simulated ones.
    """

    draws: NDArray[np.int64]
    sizes: NDArray[np.int64]
    mean_size: float
    shrinkage: float

    @classmethod
    def like(cls, sizes: list[int], seed: int) -> Self:
        """Resamples for a pool of lists of these sizes."""
        players = sum(sizes)
        mean_size = players / len(sizes)
        if players > _LARGEST_SIMULATED:
            size = min(round(mean_size), _LARGEST_SIMULATED)
            sizes = [size] * (_LARGEST_SIMULATED // size)
        draws = np.random.default_rng(seed).integers(_SHARES, size=(RESAMPLES, sum(sizes)))
        return cls(draws, np.array(sizes), mean_size, math.sqrt(sum(sizes) / players))

    def ks_distances(self, intensity: float) -> Array:
        """The distance of each resample from the law that it was drawn from."""
        stacks = _quantiles(intensity)[self.draws]
        ratios = stacks / np.repeat(self._means(stacks), self.sizes, axis=1)
        gaps = _gaps(np.sort(ratios), intensity)
        count = gaps.shape[1]
        if self.shrinkage != 1:
            shares = _midpoints(count)
            x = law(intensity).ppf(shares)
            gaps = self._at_full_size(gaps, self._share_above(x, intensity) - (1 - shares))
        return np.asarray(np.abs(gaps).max(axis=1) + 0.5 * self.shrinkage / count)

    def theil_indices(self, intensity: float) -> Array:
        """The Theil index of each resample."""
        x = _quantiles(intensity)
        means = self._means(x[self.draws])
        by_list = self._means((x * np.log(x))[self.draws]) / means - np.log(means)
        indices: Array = by_list @ self.sizes / self.sizes.sum()
        if self.shrinkage == 1:
            return indices
        return self._at_full_size(indices, self._expected_theil_index(intensity))

    def _means(self, values: Array) -> Array:
        """The mean over each list of each resample."""
        firsts = np.cumsum(self.sizes) - self.sizes
        return np.asarray(np.add.reduceat(values, firsts, axis=1) / self.sizes)

    def _at_full_size(self, values: Array, centre: Array | float) -> Array:
        return np.asarray(centre + self.shrinkage * (values - values.mean(axis=0)))

    def _share_above(self, x: Array, intensity: float) -> Array:
        """The share of stacks above x times the mean of their own list.

        In a list of n, that is above x S / (n − x), where S is the total of the others. S is taken
        as a shifted gamma variable with the right mean, variance and skewness.
        """
        n, f = self.mean_size, law(intensity)
        scale = (f.moment(3) - 3 * f.var() - 1) / (2 * f.var())
        shape = (n - 1) * f.var() / scale**2
        normal, weights = roots_hermitenorm(9)
        others = n - 1 + scale * (gammaincinv(shape, ndtr(normal)) - shape)
        above = f.sf(np.outer(x / np.maximum(n - x, 1e-9), others))
        return above @ weights / math.sqrt(2 * math.pi)

    def _expected_theil_index(self, intensity: float) -> float:
        """E[X ln X] = ∫ ln x · P(X > x) dx + 1, with x = end · t⁴ to smooth the logarithm."""
        nodes, weights = roots_legendre(80)
        t, end = (nodes + 1) / 2, min(self.mean_size, 30)
        x = end * t**4
        return float((np.log(x) * self._share_above(x, intensity)) @ (2 * weights * x / t) + 1)


@cache
def _quantiles(intensity: float) -> Array:
    return law(intensity).ppf(_midpoints(_SHARES))


def _midpoints(count: int) -> Array:
    return (np.arange(count) + 0.5) / count


def _gaps(ratios: Array, intensity: float) -> Array:
    """The law's share below each of the sorted `ratios`, less the middle of the list's own step."""
    return law(intensity).cdf(ratios) - _midpoints(ratios.shape[-1])
