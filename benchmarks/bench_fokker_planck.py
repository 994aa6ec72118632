"""Both Fokker–Planck methods beside a NumPy script and diffrax, each tuned to the same error.

``python -m benchmarks.bench_fokker_planck`` draws error against time for the manual.
"""

import os
from functools import cache, partial
from typing import NamedTuple

import numpy as np

import pokerphysics as pp
from benchmarks.baselines import split_step
from benchmarks.harness import Comparison, Contender, Job, cheapest, measure

PLOT = "docs/images/fokker-planck-error-against-time.png"
GROWTH_TIME, ERROR = 2000, 1e-4
TIMES = [500, 1000, 2000, 4000, 6000]
TOLERANCES = [1e-2, 5e-3, 2e-3, 1e-3, 5e-4, 2e-4, 1e-4]
LEVEL = 500  # deals, where the blinds rise by levels


class Case(NamedTuple):
    """The paper's model with σ = 1, a first blind of 1 and this all-in `intensity` r t₀."""

    stack: float = 100
    intensity: float = 2
    has_levels: bool = False

    def __str__(self) -> str:
        return f"{self.stack:,} blinds, a = {self.intensity}" + ", levels" * self.has_levels

    def tournament(self) -> pp.Tournament:
        """The case, for our solvers."""
        levels = pp.LevelBlinds(np.exp(np.arange(12) * LEVEL / GROWTH_TIME), LEVEL)
        blinds = levels if self.has_levels else pp.ExponentialBlinds(1, GROWTH_TIME)
        return pp.Tournament(10_000, self.stack, blinds, 10, 1, self.intensity / GROWTH_TIME)

    def diffusion_time(self, time: float) -> float:
        """∫ σ²b² dt."""
        if not self.has_levels:
            return GROWTH_TIME / 2 * np.expm1(2 * time / GROWTH_TIME)
        (level, rest), ratio = divmod(time, LEVEL), np.exp(2 * LEVEL / GROWTH_TIME)
        return LEVEL * (ratio**level - 1) / (ratio - 1) + rest * ratio**level


RANGE = [Case(20), Case(500), Case(2000), Case(100, 0.5), Case(100, 3.5), Case(has_levels=True)]


@cache
def exact(case: Case):
    """The shares left, by a solve that is good to 1e-6."""
    options = {"method": "spectral", "tol": 1e-7} if case.stack < 1000 else {"tol": 2e-6}
    return pp.solve_fokker_planck(case.tournament(), TIMES, **options).players_left / 10_000


def scored(case: Case, solve) -> Job:
    shares = exact(case)
    solve()
    return lambda: float(abs(solve() / shares - 1).max())


def script(case: Case, cells: int, reach: int, steps: float) -> Job:
    model = case.stack, case.diffusion_time, lambda t: case.intensity * t / GROWTH_TIME, TIMES
    counts = [round(steps * count) for count in (3, 3, 5, 8, 8)]
    return scored(
        case, partial(split_step.extrapolated, *model, cells=cells, n=reach * cells, steps=counts)
    )


def tuned_script(case: Case) -> Job:
    sizes = [
        size << power for power in range(8) for size in (4, 6) if size << power > case.stack / 12
    ]
    settings = [
        (cells, reach, steps)
        for cells in sizes[:6]
        for reach in (12, 16, 24)
        for steps in (1, 1.5, 2, 3, 4, 6)
    ]
    # A step costs as much in overhead as about 1,500 points do.
    settings.sort(key=lambda each: each[2] * (each[0] * each[1] + 1500))
    return cheapest(partial(script, case), settings, ERROR)


def with_diffrax(cells: int, reach: int = 8) -> Job:
    from benchmarks.baselines.with_diffrax import extrapolated

    return scored(
        Case(), extrapolated(100, GROWTH_TIME, 2 / GROWTH_TIME, TIMES, cells=cells, n=reach * cells)
    )


def ours(case: Case, method: str, tol: float | None) -> Job:
    solve = partial(pp.solve_fokker_planck, case.tournament(), TIMES, method=method, tol=tol)
    return scored(case, lambda: solve().players_left / 10_000)


def contenders(case: Case) -> list[Contender]:
    tolerances = [(tol,) for tol in TOLERANCES]
    return [Contender("NumPy script: split steps, extrapolated", partial(tuned_script, case))] + [
        Contender(method, partial(cheapest, partial(ours, case, method), tolerances, ERROR))
        for method in ("fipy", "spectral")
    ]


def comparisons(scale: int) -> list[Comparison]:
    title = f"Fokker–Planck to t = 3t₀, players left within {ERROR:g}"
    if scale > 1:
        return [Comparison(f"{title}: {case}", contenders(case)) for case in RANGE]
    others = [
        Contender(
            "diffrax, compiled", partial(cheapest, with_diffrax, [(8,), (12,), (16,), (24,)], ERROR)
        ),
        *(Contender(f"{m}, default", partial(ours, Case(), m, None)) for m in ("fipy", "spectral")),
    ]
    return [Comparison(f"{title}: {Case()}", contenders(Case()) + others)]


def plot() -> None:
    from pokerphysics.plots._style import label, panels, save

    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    curves = {
        "NumPy script": (
            script,
            [(Case(), 6 * k, 16 if k < 8 else 32, k / 2) for k in (1, 2, 4, 8, 16)],
        ),
        "diffrax": (with_diffrax, [(8,), (16, 12), (32, 16)]),
        'method="fipy"': (ours, [(Case(), "fipy", 10.0**-n) for n in range(2, 6)]),
        'method="spectral"': (ours, [(Case(), "spectral", 10.0**-n) for n in range(2, 7)]),
    }
    (ax,) = panels(1, size=(6.0, 4.2))
    for (name, (prepare, settings)), marker in zip(curves.items(), "s^oD", strict=True):
        each = [Contender(name, partial(prepare, *setting)) for setting in settings]
        runs = [measure(contender, cpu_time=True, budget=0.5) for contender in each]
        seconds, errors = [run.seconds for run in runs], [run.error for run in runs]
        ax.loglog(seconds, errors, marker=marker, label=name)
    label(ax, "Processor seconds", "largest relative error in players left", "The reference case")
    save(ax, PLOT)


if __name__ == "__main__":
    plot()
