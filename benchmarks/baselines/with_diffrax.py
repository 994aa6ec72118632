"""The paper's model by the method of lines in diffrax, compiled by JAX, with stacks in blinds."""

import diffrax
import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)


def compiled(stack, growth_time, all_in_rate, times, cells, n, rtol):
    """A function for the share left at `times`, on `n` points with `cells` of them to a stack."""
    h = stack / cells
    x = jnp.arange(n) * h

    def rate(t, p, args):
        spectrum = jnp.fft.rfft(p, 2 * n)
        gain = jnp.fft.irfft(spectrum**2)[:n] / 4 + jnp.fft.irfft(abs(spectrum) ** 2)[:n] / 2
        gain = gain.at[::2].add((p * (jnp.cumsum(p[::-1])[::-1] - p / 2) / 2)[: n // 2])
        q, flux = jnp.pad(p, 1), jnp.pad(x * p, 1) / growth_time
        local = (q[2:] - 2 * p + q[:-2]) / (2 * h * h) + (flux[2:] - flux[:-2]) / (2 * h)
        return (local + all_in_rate * (gain / p.sum() - p)).at[0].set(0)

    options = {
        "saveat": diffrax.SaveAt(ts=jnp.array(times)),
        "stepsize_controller": diffrax.PIDController(rtol=rtol, atol=rtol / 100),
        "max_steps": 10**5,
    }
    problem = diffrax.ODETerm(rate), diffrax.Tsit5(), 0, times[-1], 1.0
    run = jax.jit(lambda p: diffrax.diffeqsolve(*problem, p, **options).ys.sum(1))
    start = jnp.zeros(n).at[cells].set(1)
    return lambda: np.array(run(start))


def extrapolated(*model, cells, n, rtol=1e-5):
    """The same for Richardson's value from this lattice and one twice as fine."""
    coarse, fine = (compiled(*model, k * cells, k * n, rtol) for k in (1, 2))
    return lambda: (4 * fine() - coarse()) / 3
