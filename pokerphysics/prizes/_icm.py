"""The Independent Chip Model, by quadrature.

ICM is a race of exponential clocks whose rates are the shares xᵢ of the chips, and the first to
ring wins. So player i is k-th with chance ∫ xᵢ exp(−xᵢt) P(k − 1 others have rung by t) dt.

The number of clocks that have rung has the generating function Π (qⱼ + pⱼz), with qⱼ = exp(−xⱼt)
and pⱼ = 1 − qⱼ. Dividing one player out of its coefficients is unstable. Dividing them out of its
values on the unit circle costs one rounding error, and a Fourier sum then gives the coefficients.
The count stays within a few standard deviations of its mean, so some dozens of values are enough
for a field of any size.
"""

import bisect
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.types import Array, Progress

_Spectra = NDArray[np.complex128]

_CUT = 32.0
"""Each truncation drops a chance of about exp(−32), which is 1e-14."""

_BLOCK = 4096
"""Players × times that are handled at once. Fewer times share a narrower window of counts."""


def icm(
    shares: Array, prizes: Array, table: Array | None = None, progress: Progress | None = None
) -> Array:
    """Each player's expected prize.

    `shares` are positive and add up to 1, and there are no more `prizes` than players. The chance
    of each paid place is added to `table`, of shape (players, prizes), if it is given.
    """
    values = np.zeros(shares.size)
    report = progress or (lambda _: None)
    for places, spectra, waves in _blocks(shares, prizes.size, report):
        values += (spectra @ (waves @ prizes[places])).real
        if table is not None:
            table[:, places] += (spectra @ waves).real
    report(1.0)
    # Rounding must neither make a chance negative nor tell equal stacks apart.
    if table is not None:
        table.clip(0, 1, out=table)
    _, first, size_of = np.unique(shares, return_index=True, return_inverse=True)
    return values[first[size_of]].clip(0, prizes.max())


def _blocks(
    shares: Array, paid: int, report: Progress
) -> Iterator[tuple[slice, _Spectra, _Spectra]]:
    """Parts of the integral over time. Each adds the real part of a product to some places."""
    players = shares.size
    times, weights = clock_times(shares.min(), paid)
    size = max(_BLOCK // players, 4)
    last = paid + _CUT + math.sqrt(2 * _CUT * paid)  # about so many have rung when the loop ends
    needed = bisect.bisect(times, last, key=lambda time: -np.expm1(-shares * time).sum())
    for start in range(0, times.size, size):
        report(min(start / needed, 1.0))
        block = slice(start, start + size)
        silent = np.exp(-shares[:, None] * times[block])
        rung = 1 - silent
        mean, variance = rung.sum(axis=0), (rung * silent).sum(axis=0)

        reach = _CUT / 3 + math.sqrt(_CUT**2 / 9 + 2 * _CUT * variance.max())  # Bernstein's bound
        low, high = max(int(mean[0] - reach) - 1, 0), min(int(mean[-1] + reach) + 1, players)
        if low >= paid:
            return
        period = (high - low) | 1  # odd, since q + pz can vanish at z = −1
        angles = 2 * np.pi / period * np.arange(period // 2 + 1)
        # |q + pz| ≤ exp(−pq (1 − cos θ)), and one player's pq is at most ¼.
        angles = angles[(variance.min() - 0.25) * (1 - np.cos(angles)) < _CUT]

        factors = silent[..., None] + rung[..., None] * np.exp(1j * angles)
        others = factors.prod(axis=0) / factors
        spectra = np.einsum("it,ita->ia", shares[:, None] * silent * weights[block], others)
        spectra[:, 1:] *= 2  # for the negative angles
        counts = np.arange(low, min(high, paid))
        waves = np.exp(np.outer(-1j * angles, counts), dtype=np.complex128) / period
        yield slice(low, low + counts.size), spectra, waves


def clock_times(least_share: float, paid: int) -> tuple[Array, Array]:
    """Times and weights of the trapezoidal rule in ln t, until the slowest clock has rung.

    The k-th ring comes at a Gamma(k) time multiplied by an independent factor. So the rule's error
    is at most 2 |Γ(k + iω) / Γ(k)| with ω = 2π / step, which this step keeps below 1e-12. Long
    before the first ring is due, at t = 1, the nodes thin out double-exponentially.
    """
    step = 2 * np.pi / (13 + 7.7 * math.sqrt(paid))
    u = step * np.arange(-5.5 // step, math.log(_CUT / least_share) / step + 2)
    thinning = np.exp(-2 - u)
    times = np.exp(u - thinning)
    return times, step * times * (1 + thinning)
