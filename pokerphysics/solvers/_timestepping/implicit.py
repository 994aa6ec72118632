"""The stiff linear part L of an equation, as the functions φₖ(hL) that an exponential step needs.

φ₀ = eᶻ and φₖ₊₁ = (φₖ − 1/k!)/z. So Σ θᵏ φₖ(θhL) vₖ, from k = 1, solves u′ = Lu + g from u = 0 over
the fraction θ of a step h, when the vₖ are hg and its derivatives with respect to θ.
"""

import math
from functools import cache

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray
from scipy.linalg.lapack import zgtsv

from pokerphysics._support.types import Array
from pokerphysics.solvers._timestepping import tridiagonal

_STAGES, _STAGES_TO_CHECK = 4, 6  # of the Radau method, and of the one that estimates its error
_POWERS = np.arange(1, 4)

_Complex = NDArray[np.complex128]


class Implicit:
    """A tridiagonal hL, stepped by the L-stable Radau IIA method: two complex solves a stage.

    The equation may keep a sum, `kept` · u, that its frozen matrix does not. Given also a `state`,
    L becomes L − state ⊗ (kept L) / (kept · state), which keeps it exactly. The step makes up the
    difference explicitly.
    """

    def __init__(self, bands: Array, kept: Array | None = None, state: Array | None = None) -> None:
        self._bands, beside = bands, np.zeros((2, _STAGES_TO_CHECK // 2, bands.shape[1]))
        beside[0, :, :-1], beside[1, :, :-1] = bands[0, 1:], bands[2, :-1]
        self._beside = beside.reshape(2, -1)
        self._kept = None if kept is None or state is None else (kept, state / (kept @ state))

    def times(self, values: Array) -> Array:
        """The product hL values."""
        product = tridiagonal.times(self._bands, values)
        if self._kept is not None:
            kept, direction = self._kept
            product -= (kept @ product) * direction
        return product

    def advance(self, terms: Array, fraction: float, stages: int = _STAGES) -> Array:
        """Σ θᵏ φₖ(θhL) terms[k − 1], with Radau's rational function in place of the exponential."""
        poles, residues = _partial_fractions(stages)
        shifts = poles / fraction
        right = (shifts ** -_POWERS[: len(terms)]).dot(terms)
        return np.asarray(residues.dot(self._solve(shifts, right)).real * (2 / fraction))

    def error(self, terms: Array, end: Array) -> Array:
        """The difference from a method of more stages."""
        return end - self.advance(terms, 1.0, _STAGES_TO_CHECK)

    def _solve(self, shifts: _Complex, right: _Complex) -> _Complex:
        """(hL − shift)⁻¹ times each row of `right`, as one system with a block for each."""
        above, below = self._beside[:, : right.size - 1]
        diagonal, columns = (self._bands[1] - shifts).ravel(), right.ravel()
        if self._kept is None:
            return np.asarray(zgtsv(below, diagonal, above, columns)[3].reshape(right.shape))
        kept, direction = self._kept
        columns = np.array([columns, np.tile(direction, len(right))]).T
        plain, response = zgtsv(below, diagonal, above, columns)[3].T.reshape(2, *right.shape)
        excess = (plain + right / shifts).dot(kept) / response.dot(kept)
        return np.asarray(plain - excess[:, None] * response)


@cache
def _partial_fractions(stages: int) -> tuple[_Complex, _Complex]:
    """Of Padé's (n − 1, n) approximant to eᶻ: a column of the upper poles, and their residues."""

    def polynomial(degree: int, sign: int) -> Polynomial:
        ratios = [math.comb(degree, k) / math.perm(2 * stages - 1, k) for k in range(degree + 1)]
        return Polynomial(np.array(ratios) * sign ** np.arange(degree + 1))

    above, below = polynomial(stages - 1, 1), polynomial(stages, -1)
    poles = np.asarray(below.roots(), dtype=complex)
    poles -= below(poles) / below.deriv()(poles)  # Newton's method gives the last digits
    poles = poles[poles.imag > 0]
    return poles[:, None], np.asarray(above(poles) / below.deriv()(poles), dtype=complex)
