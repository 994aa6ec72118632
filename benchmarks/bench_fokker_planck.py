"""Both Fokker–Planck methods beside a FiPy script and py-pde, each tuned to the same error.

``python -m benchmarks.bench_fokker_planck`` draws error against time for the manual.
"""

import os
from functools import partial

from benchmarks.harness import Comparison, Contender, Job, measure

PLOT = "docs/images/fokker-planck-error-against-time.png"

# The settings that just reach an error of 1e-4, and of 1e-5.
SCRIPT = {1: (90, 10_000, 300), 10: (300, 13_000, 950)}
PY_PDE = {1: (56, 10_000, 1e-3), 10: (190, 13_000, 1e-5)}
FIPY = {1: 6e-4, 10: 5e-5}
SPECTRAL = {1: 1e-2, 10: 3e-4}


def scored(solve) -> Job:
    from benchmarks.fokker_planck_peers import FRACTION_LEFT

    return lambda: float(abs(solve() / FRACTION_LEFT - 1).max())


def script(*settings) -> Job:
    from benchmarks.fokker_planck_peers import fipy_script

    fipy_script(5, 10_000, 4)
    return scored(partial(fipy_script, *settings))


def py_pde(*settings) -> Job:
    from benchmarks.fokker_planck_peers import py_pde_model

    return scored(py_pde_model(*settings))


def ours(method: str, tolerance: float | None) -> Job:
    from pokerphysics.solvers._fokker_planck.assembly import operator

    import pokerphysics as pp
    from benchmarks.fokker_planck_peers import ALL_IN_RATE, GROWTH_TIME, STACK, TIMES

    blinds = pp.ExponentialBlinds(1, GROWTH_TIME)
    tournament = pp.Tournament(10_000, STACK, blinds, sigma=1, all_in_rate=ALL_IN_RATE)

    def solve():
        operator.cache_clear()  # FiPy's assembly is timed, as it is for the script
        evolution = pp.solve_fokker_planck(tournament, TIMES, method=method, tol=tolerance)
        return evolution.players_left / tournament.players

    solve()
    return scored(solve)


def comparisons(scale: int) -> list[Comparison]:
    contenders = [
        Contender("FiPy script: fixed grid, BDF2", partial(script, *SCRIPT[scale])),
        Contender("py-pde: fixed grid, LSODA", partial(py_pde, *PY_PDE[scale])),
        Contender(f"fipy, tol={FIPY[scale]:g}", partial(ours, "fipy", FIPY[scale])),
        Contender(f"spectral, tol={SPECTRAL[scale]:g}", partial(ours, "spectral", SPECTRAL[scale])),
    ]
    if scale == 1:
        contenders += [
            Contender(f"{method}, default", partial(ours, method, None))
            for method in ("fipy", "spectral")
        ]
    title = f"Fokker–Planck to t = 3t₀, players left within {1e-4 / scale:g}"
    return [Comparison(title, contenders)]


def plot() -> None:
    from pokerphysics.plots._style import label, panels, save

    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    curves = {
        "FiPy script": (script, [(11, 8000, 40), (30, 9000, 100), SCRIPT[1]]),
        "py-pde": (py_pde, [(7, 8000, 1e-2), (19, 9000, 1e-3), PY_PDE[1], PY_PDE[10]]),
        'method="fipy"': (ours, [("fipy", 10.0**-n) for n in range(2, 6)]),
        'method="spectral"': (ours, [("spectral", 10.0**-n) for n in range(2, 7)]),
    }
    (ax,) = panels(1, size=(6.0, 4.2))
    for (name, (prepare, settings)), marker in zip(curves.items(), "s^oD", strict=True):
        contenders = [Contender(name, partial(prepare, *setting)) for setting in settings]
        runs = [measure(contender, cpu_time=True, budget=0.5) for contender in contenders]
        seconds, errors = [run.seconds for run in runs], [run.error for run in runs]
        ax.loglog(seconds, errors, marker=marker, label=name)
    label(ax, "CPU seconds", "largest relative error in players left", "The reference case")
    save(ax, PLOT)


if __name__ == "__main__":
    plot()
