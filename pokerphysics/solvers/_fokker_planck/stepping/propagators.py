"""The stiff linear part L of an equation, as the functions φₖ(hL) that an exponential step needs.

φ₀ = eᶻ and φₖ₊₁ = (φₖ − 1/k!)/z. So Σ θᵏ φₖ(θhL) vₖ solves u′ = Lu + g over the fraction θ of a
step h, when v₀ is the first u and the other vₖ are hg and its derivatives with respect to θ.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray
from scipy.linalg.lapack import zgtsv

from pokerphysics._support.types import Array
from pokerphysics.solvers._fokker_planck.operators import Tridiagonal

_SERIES_BELOW = 0.1  # the recurrence for φ₃ loses three digits here, and more nearer zero
_SERIES = np.array([1 / math.factorial(3 + n) for n in reversed(range(9))])
_UNDERFLOW = -200.0  # subnormal numbers are slow
_STAGES, _STAGES_TO_CHECK = 4, 6


class Propagator(Protocol):
    """hL, for one step. The arrays that it is given may be longer than L; the rest has no L."""

    def times(self, values: Array) -> Array:
        """HL values."""

    def advance(self, terms: Array, fraction: float) -> Array:
        """Σ θᵏ φₖ(θhL) terms[k], for up to four terms."""

    def error(self, terms: Array, end: Array) -> Array | float:
        """The error in `end`, which is ``advance(terms, 1)``."""


def phi_functions(z: Array) -> Array:
    """φ₀ to φ₃ of z ≤ 0, along a new first axis."""
    phis = np.empty((4, *z.shape))
    np.exp(np.maximum(z, _UNDERFLOW), out=phis[0])
    inverse = 1 / np.minimum(z, -_SERIES_BELOW)
    for k, leading in enumerate((1, 1, 1 / 2)):
        np.multiply(phis[k] - leading, inverse, out=phis[k + 1])
    is_small = z > -_SERIES_BELOW
    small = z[is_small]
    phis[3][is_small] = phi = np.vander(small, _SERIES.size) @ _SERIES
    phis[2][is_small] = phi = phi * small + 1 / 2
    phis[1][is_small] = phi * small + 1
    return phis


class Diagonal:
    """A diagonal hL, whose functions are exact. They are kept for the step's own `fractions`."""

    def __init__(self, exponent: Array, fractions: Sequence[float]) -> None:
        self._exponent = exponent
        self._weights = dict(zip(fractions, self._at(fractions), strict=True))

    def times(self, values: Array) -> Array:
        """The product hL values."""
        return self._exponent * values

    def advance(self, terms: Array, fraction: float) -> Array:
        """Σ θᵏ φₖ(θhL) terms[k]."""
        weights = self._weights[fraction] if fraction in self._weights else self._at([fraction])[0]
        return np.asarray(np.einsum("kn,kn->n", weights[: len(terms)], terms))

    def _at(self, fractions: Sequence[float]) -> Array:
        """θᵏ φₖ(θhL) for each θ and each k."""
        thetas = np.array(fractions)[:, None]
        phis = phi_functions(thetas * self._exponent)
        phis *= thetas ** np.arange(4)[:, None, None]
        return phis.swapaxes(0, 1)

    def error(self, terms: Array, end: Array) -> float:
        """None, but for rounding."""
        return 0.0


class Implicit:
    """A tridiagonal hL, stepped by the L-stable Radau IIA method: two complex solves a stage.

    A drift keeps the chips only because the field's mean velocity adjusts, which a frozen matrix
    cannot do. Given the `chips` in each cell and the `state`, L becomes L − state ⊗ (chips L) /
    (chips · state), which keeps them exactly. The step makes up the difference explicitly.
    """

    def __init__(
        self, matrix: Tridiagonal, chips: Array | None = None, state: Array | None = None
    ) -> None:
        self._matrix = matrix
        self._kept = None if chips is None or state is None else (chips, state / (chips @ state))

    def times(self, values: Array) -> Array:
        """HL values."""
        product = self._matrix.forward(values)
        if self._kept is not None:
            chips, direction = self._kept
            product -= (chips @ product) * direction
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
        above, diagonal, below = fraction * self._matrix.bands
        columns = right if self._kept is None else np.array([right, self._kept[1]]).T
        solved = zgtsv(below[:-1], diagonal - pole, above[1:], columns)[3]
        if self._kept is None:
            return np.asarray(solved)
        chips, (plain, response) = self._kept[0], solved.T
        return np.asarray(plain - chips @ (plain + right / pole) / (chips @ response) * response)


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
