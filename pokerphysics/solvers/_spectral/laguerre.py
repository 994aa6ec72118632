"""Series of Laguerre functions ℓₙ(x) = Lₙ(x) e^(−x/2), and the all-in kernel on them.

The functions are orthonormal on x ≥ 0. The first n of them reach to x = 4n, and at x they resolve
wavenumbers k with x (k² + ¼) < n: finely near zero, where the blinds act, and coarsely in the tail.
"""

import math
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import TypeAlias

import numpy as np
from scipy import fft
from scipy.linalg import eigvalsh_tridiagonal
from scipy.special import erfc

from pokerphysics import formulas
from pokerphysics._support.types import Array

_DOUBLING, _WINNING, _LOSING = formulas.kernel_weights()
_RESCALE_EVERY = 32  # terms of the recurrence, so that it cannot overflow
_MATRIX_UP_TO = 128  # a product with a matrix is quicker than a call to the fast transform
_TAPER = 0.5  # the width of the cut-off, in roots of the size

Linear: TypeAlias = Callable[[Array], Array]


def laguerre_functions(x: Array | float, size: int) -> Array:
    """ℓₙ(x) for n < size, with shape (size, len(x)), free of overflow for any x."""
    values = np.empty((size, *np.shape(x)))
    current, change, log_scale = 1 + 0 * x, 0 * x, -x / 2
    for first in range(0, size, _RESCALE_EVERY):
        for n in range(first, min(first + _RESCALE_EVERY, size)):
            values[n] = current
            change -= x * current  # (n + 1) (Lₙ₊₁ − Lₙ), which keeps its digits near zero
            current += change / (n + 1)
        values[first : first + _RESCALE_EVERY] *= np.exp(log_scale)
        magnitude = np.abs(current) + np.abs(change)
        current, change = current / magnitude, change / magnitude
        log_scale = log_scale + np.log(magnitude)
    values[np.abs(values) < 1e-100] = 0.0  # subnormal numbers are slow
    return values


def passband(size: int) -> float:
    """The number of leading terms that the taper of a series of this size leaves nearly whole."""
    return size - 6 * _TAPER * math.sqrt(size)


class Basis:
    """The first `size` Laguerre functions, and the tables that the kernel needs.

    Attributes
    ----------
    taper
        A smooth cut-off in n. A sharp one would ring over the whole axis.
    players, chips
        The weights of the modes that give ∫ f dx and ∫ x f dx.
    decay
        The squared wavenumbers ¼ cot²(θⱼ/2) of the modes, with θⱼ = jπ/size. The modes are the
        series with coefficients cos((n + ½)θⱼ). They vanish at zero, and are the eigenvectors of
        Galerkin's second derivative.
    to_modes, to_series
        From rows of series to the modes of the nearest that vanish at zero, and back.
    nodes, values, integrals
        Points from zero to the end of the range, the tapered functions at them, and the integrals
        of those from each point to infinity.
    """

    def __init__(self, size: int) -> None:
        n = np.arange(size)
        self.size = size
        self.taper = erfc((n - size) / (_TAPER * math.sqrt(size)) + 4) / 2
        signs = (-1.0) ** n
        self.players = _to_modes(2 * signs * self.taper)
        self.chips = _to_modes(4 * (2 * n + 1) * signs * self.taper)
        self.decay = (2 * np.tan(np.pi / 2 * n[1:] / size)) ** -2

        order = 3 * size // 2  # Gauss's rule is then exact for a product of three series
        x = eigvalsh_tridiagonal(2.0 * np.arange(order) + 1, np.arange(1.0, order))
        x = x[x < 4 * size + 30 * size ** (1 / 3)]
        whole = laguerre_functions(x, order)
        weights = 1 / np.einsum("nq,nq->q", whole, whole)
        whole = whole[:size]
        self._weighted_slopes = (whole / 2 - whole.cumsum(axis=0)) * (_DOUBLING * weights)
        outer = x > x[-1] / 2
        self.nodes = np.concatenate([[0.0], x / 2, x[outer]])
        halves = laguerre_functions(x / 2, size)
        values = np.vstack([np.ones(size), halves.T, whole.T[outer]])
        del whole, halves  # at the largest size they are a third of the peak memory
        self.integrals = (4 * signs * (signs * values).cumsum(axis=1) - 2 * values) * self.taper
        self.values = values * self.taper

        self.to_modes = _quickest(_to_modes, size, size)
        self.to_series = _quickest(_to_series, size - 1, size)
        self._to_factors = _quickest(self._factors, size - 1, size)
        self._from_squares = _quickest(self._combined, 3 * (size + 1) + 1 + x.size, size)

    def sharpening(self, x: float) -> Array:
        """Factors for the series of a spike at x that cancel the leading error of cutting it off.

        While two equal stacks are blurred, an all-in between them leaves its loser too many chips.
        Summed over the time for which that lasts, the excess is proportional to ∫ (1 − F²) k⁻⁴ dk,
        where F(k) is the cut-off. Raising the last terms, which soon decay, makes that zero.
        """
        k_squared = np.arange(self.size) + 0.5 - x / 4
        k_squared = np.maximum(k_squared / k_squared[-1], 0.01)
        measure = k_squared**-2.5 * (k_squared[-1] - k_squared[-2])
        passed = self.taper**4  # once here and once in the kernel, for each of the two stacks
        bump = np.exp(3 - 3 / k_squared)  # flat to every order at k = 0, where the mass lies
        height = ((1 - passed) @ measure + 2 / 3) / (passed * bump @ measure)
        return np.asarray(np.sqrt(1 + height * bump))

    def kernel(self, modes: Array) -> Array:
        """The modes of K(f) ∫ f dx, for each row of modes of f. K is Eq. 15 of Sire (2007)."""
        return self._from_squares(np.square(self._to_factors(modes)))

    def _factors(self, modes: Array) -> Array:
        """Linear functions of f, in whose squares K(f) ∫ f dx is linear.

        They are ∫ f, the survival function at half the Gauss points, and parts of the Fourier
        transform of the series.
        """
        series = _to_series(modes)
        spectrum = fft.rfft(series * self.taper, 2 * self.size)
        real, imaginary = spectrum.real, spectrum.imag
        above = series @ self.integrals[: 1 + self._weighted_slopes.shape[1]].T
        return np.concatenate([real, imaginary, real + imaginary, above], axis=-1)

    def _combined(self, squares: Array) -> Array:
        """The modes of K(f) ∫ f dx, from the squares of the factors.

        Its two convolutions are convolutions of the coefficients too, because ℓₘ ∗ ℓₙ =
        ℓₘ₊ₙ − ℓₘ₊ₙ₊₁. Doubling up is the derivative of the squared survival function at x/2.
        """
        size = self.size
        real, imaginary, both, above = np.split(squares, np.arange(1, 4) * (size + 1), axis=-1)
        power, step = real + imaginary, 1 - np.exp(-1j * np.pi / size * np.arange(size + 1))
        # Winning from a shorter stack is half of the whole convolution.
        won = _WINNING / 2 * step * (real - imaginary + 1j * (both - power))
        doubled = above[..., 1:] @ self._weighted_slopes.T + _DOUBLING * above[..., :1]
        return _to_modes(doubled + fft.irfft(won + _LOSING * step.conj() * power)[..., :size])

    def points(self, x: Array, counts: Array) -> Array:
        """The series of Σ counts δ(· − x)."""
        if x.size == 1:  # the recurrence is ten times as quick on a number
            return np.asarray(self.taper * counts * laguerre_functions(float(x[0]), self.size))
        chunks = [slice(first, first + 2048) for first in range(0, x.size, 2048)]
        parts = [laguerre_functions(x[chunk], self.size) @ counts[chunk] for chunk in chunks]
        return np.asarray(self.taper * np.sum(parts, axis=0))


@lru_cache(maxsize=64)
def stretch(size: int, new_size: int, factor: float) -> Linear:
    """What takes the modes of a distribution to those in a unit `factor` times as large.

    At k = ½ cot(θ/2) the Fourier transform of ℓₙ is 2 sin(θ/2) e^(i(n + ½)θ) up to a constant.
    So a change of unit only moves the angles at which the transform is sampled.
    """
    samples = fft.next_fast_len(math.ceil(size * max(factor, 1 / factor)) + new_size)
    new = (np.arange(samples) + 0.5) * np.pi / samples
    old = 2 * np.arctan(factor * np.tan(new / 2))

    def stretched(modes: Array) -> Array:
        waves = np.outer(np.arange(size) + 0.5, old)
        transform = (_to_series(modes) * basis(size).taper) @ np.cos(waves, out=waves)
        transform *= np.sin(old / 2) / np.sin(new / 2) / samples
        return _to_modes(fft.dct(transform, type=4)[..., :new_size])

    return _quickest(stretched, size - 1, max(size, new_size))


def _quickest(linear: Linear, inputs: int, size: int) -> Linear:
    """A linear function of rows, as the product with its matrix if the series is short."""
    if size > _MATRIX_UP_TO:
        return linear
    return partial(_times, np.ascontiguousarray(linear(np.eye(inputs))))


def _times(matrix: Array, rows: Array) -> Array:
    return np.asarray(rows.dot(matrix))


def _to_modes(series: Array) -> Array:
    return np.asarray(fft.dct(series, norm="ortho")[..., 1:])


def _to_series(modes: Array) -> Array:
    return np.asarray(fft.idct(np.insert(modes, 0, 0.0, axis=-1), norm="ortho"))


@cache
def basis(size: int) -> Basis:
    """The basis of this size, built once."""
    return Basis(size)
