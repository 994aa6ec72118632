"""The all-in kernel on equal cells, in O(n log n)."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pokerphysics import formulas
from pokerphysics._support.types import Array


def all_in_kernel(cells: Array) -> Array:
    """The players in each cell just after a called all-in, K(P) of Sire (2007), Eq. 15.

    `cells[i]` counts the players with stacks from i to i + 1 cell widths. The result has twice as
    many cells. It keeps every chip and three quarters of the players, to rounding.
    """
    return all_in_kernel_within(np.append(cells, np.zeros(cells.size)))


def all_in_kernel_within(cells: Array) -> Array:
    """The same, less the players who land beyond the last of an even number of cells."""
    size, half = cells.size, cells.size // 2
    doubling, winning, losing = formulas.kernel_weights()
    # Cells i and j sum to face i + j + 1, and differ by face i − j. Winning from a shorter stack is
    # half of the convolution, and losing to one is the correlation. One transform gives both, since
    # the correlation's negative lags fall where the convolution is not wanted.
    spectrum = np.fft.rfft(cells, 2 * size)
    opponents = spectrum * _shift(size, winning / 4) + losing / 2 * spectrum.conj()
    faces = np.fft.irfft(spectrum * opponents)
    after = faces[:size] + faces[1 : size + 1]
    # A stack that doubles goes from cell i to cells 2i and 2i + 1. But a pair from one cell leaves
    # its loser in cell 0, with half a width of chips, so their winner goes to the lower of the two.
    above = cells[::-1].cumsum()[::-1]
    doublers = doubling * cells[:half]
    after[0::2] += doublers * above[:half]
    after[1::2] += doublers * above[1 : half + 1]
    return np.asarray(after / above[0])


@lru_cache(maxsize=8)
def _shift(size: int, weight: float) -> NDArray[np.complex128]:
    """A weight, with the phase that shifts a convolution by one face."""
    return np.asarray(weight * np.exp(-1j * np.pi / size * np.arange(size + 1)))
