"""The stiff linear part L of an equation, as the functions φₖ(hL) that an exponential step needs.

φ₀ = eᶻ and φₖ₊₁ = (φₖ − 1/k!)/z. So Σ θᵏ φₖ(θhL) vₖ solves u′ = Lu + g over the fraction θ of a
step h, when v₀ is the first u and the other vₖ are hg and its derivatives with respect to θ.
"""

import math
from functools import cache

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray
from scipy.linalg.lapack import zgtsv

from pokerphysics._support.types import Array
from pokerphysics.solvers._timestepping import tridiagonal

_STAGES, _STAGES_TO_CHECK = 4, 6


class Implicit:
    """A tridiagonal hL, stepped by the L-stable Radau IIA method: two complex solves a stage.

    The equation may keep a sum, `kept` · u, that its frozen matrix does not. Given also a `state`,
    L becomes L − state ⊗ (kept L) / (kept · state), which keeps it exactly. The step makes up the
    difference explicitly.
    """

    def __init__(self, bands: Array, kept: Array | None = None, state: Array | None = None) -> None:
        self._bands = bands
        self._kept = None if kept is None or state is None else (kept, state / (kept @ state))

    def times(self, values: Array) -> Array:
        """The product hL values."""
        product = tridiagonal.times(self._bands, values)
        if self._kept is not None:
            kept, direction = self._kept
            product -= (kept @ product) * direction
        return product

    def advance(self, terms: Array, fraction: float, stages: int = _STAGES) -> Array:
        """Σ θᵏ φₖ(θhL) terms[k], with Radau's rational function in place of the exponential."""
        # φ₀ = 1 + zφ₁, so only the change passes through the poles and takes on their rounding.
        total, forcing = terms[0].copy(), terms[1:].copy()
        forcing[0] += self.times(terms[0])
        for pole, residue in _partial_fractions(stages):
            right = (fraction / pole) ** np.arange(1, len(terms)) @ forcing
            total += 2 * (residue * self._solve(fraction, pole, right)).real
        return np.asarray(total)

    def error(self, terms: Array, end: Array) -> Array:
        """The difference from a method of more stages."""
        return end - self.advance(terms, 1.0, _STAGES_TO_CHECK)

    def _solve(self, fraction: float, pole: complex, right: NDArray[np.complex128]) -> Array:
        """(θhL − pole)⁻¹ right."""
        above, diagonal, below = fraction * self._bands
        columns = right if self._kept is None else np.array([right, self._kept[1]]).T
        solved = zgtsv(below[:-1], diagonal - pole, above[1:], columns)[3]
        if self._kept is None:
            return np.asarray(solved)
        kept, (plain, response) = self._kept[0], solved.T
        return np.asarray(plain - kept @ (plain + right / pole) / (kept @ response) * response)


@cache
def _partial_fractions(stages: int) -> list[tuple[complex, complex]]:
    """The poles above the real axis, and their residues, of Padé's (n − 1, n) approximant to eᶻ."""

    def polynomial(degree: int, sign: int) -> Polynomial:
        ratios = [math.comb(degree, k) / math.perm(2 * stages - 1, k) for k in range(degree + 1)]
        return Polynomial(np.array(ratios) * sign ** np.arange(degree + 1))

    above, below = polynomial(stages - 1, 1), polynomial(stages, -1)
    poles = np.asarray(below.roots(), dtype=complex)
    poles -= below(poles) / below.deriv()(poles)  # Newton's method gives the last digits
    return [(pole, above(pole) / below.deriv()(pole)) for pole in poles if pole.imag > 0]
