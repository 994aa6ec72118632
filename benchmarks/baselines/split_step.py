"""The paper's model in plain NumPy: exact diffusion by the sine transform, and all-ins by FFT."""

import numpy as np
from scipy import fft


def split_step(stack, diffusion_time, all_ins, times, cells, n, steps):
    """The share left at each of the `times`, with so many `steps` up to each.

    `diffusion_time(t)` is ∫ σ²b² dt and `all_ins(t)` is ∫ r dt. Of the `n` points, `cells`
    are below the starting stack. The lattice is halved as the stacks grow.
    """
    h, p, t, found, k = stack / cells, np.zeros(n), 0.0, [], np.arange(1, n)
    p[cells], decay = 1, 1 - np.cos(np.pi * k / n)

    def duels(p):
        spectrum, out = fft.rfft(p, 2 * n), np.zeros(2 * n)
        out[:n] = fft.irfft(spectrum**2)[:n] / 4 + fft.irfft(abs(spectrum) ** 2)[:n] / 2
        out[::2] += p * (np.cumsum(p[::-1])[::-1] - p / 2) / 2
        return np.r_[0, out[1:n] / p.sum() - p[1:]]

    def diffuse(p, start, end):
        tau = diffusion_time(end) - diffusion_time(start)
        return np.r_[0, fft.idst(fft.dst(p[1:], 1) * np.exp(-tau / h**2 * decay), 1)]

    for end, count in zip(times, steps, strict=True):
        dt = (end - t) / count
        for _ in range(count):
            p, share = diffuse(p, t, t + dt / 2), all_ins(t + dt) - all_ins(t)
            p = diffuse(p + share * duels(p + share / 2 * duels(p)), t + dt / 2, t + dt)
            t += dt
            if stack / p.sum() > 2 * cells * h:
                p, h = np.r_[0, p[2::2] + (p[1:-1:2] + p[3::2]) / 2, np.zeros(n // 2)], 2 * h
        found.append(p.sum())
    return np.array(found)


def extrapolated(*model, cells, n, steps):
    """Richardson's value from this lattice and one twice as fine, with twice the steps."""
    fine = split_step(*model, 2 * cells, 2 * n, [2 * count for count in steps])
    return (4 * fine - split_step(*model, cells, n, steps)) / 3
