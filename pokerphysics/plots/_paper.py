"""The five figures of Sire (2007), for any results. Bars are two standard errors."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.events import StackFit
from pokerphysics.plots._style import COLOURS, ORANGE, check_result, label, panels
from pokerphysics.simulation import Simulation, Snapshot
from pokerphysics.solvers import ScalingLaw, solve_scaling

_X = "X = stack / mean stack"
_LAW: dict[str, Any] = {"color": "black", "linewidth": 1}
_REAL: dict[str, Any] = {"color": ORANGE, "fmt": "D", "label": "real chip counts"}
_MOST_SNAPSHOTS = 3  # more would hide each other


def collapse(
    result: Simulation,
    law: ScalingLaw,
    real: StackFit | Array | None = None,
    *,
    fractions: ArrayLike | None = None,
    axes: Sequence[Axes] | None = None,
) -> list[Axes]:
    """Figures 1 and 2: simulated stacks at several moments, on the density and the cdf of a law.

    Parameters
    ----------
    result, law
        A simulation, and its law: ``solve_scaling(0)`` for Figure 1, which has no all-ins.
    real
        Real chip counts, which Figure 2 adds: their fit, or an array of stacks over their mean.
    fractions
        The snapshots to show. None shows the first three.
    axes
        Two axes to draw on.
    """
    check_result(law, ScalingLaw, "solve_scaling")
    snapshots = _snapshots(result, fractions)
    ratios = None if real is None else _ratios(real)
    density, cumulative = panels(2, axes)
    for turn, (snapshot, style) in enumerate(snapshots):
        # The snapshots take the bins in turn, so that their markers do not hide each other.
        bins = slice(turn, np.searchsorted(snapshot.edges[:-1], 4), len(snapshots))
        middles = (snapshot.edges[:-1] + snapshot.edges[1:]) / 2
        for ax, x, y in (
            (density, middles, snapshot.pdf),
            (cumulative, snapshot.edges, snapshot.cdf),
        ):
            _bars(ax, x[bins], y.value[bins], y.error[bins], **style)
    if ratios is not None:
        end, count = min(ratios[-1], 4), int(np.clip(ratios.size**0.5, 4, 20))
        _histogram(density, ratios, np.linspace(0, end, 1 + count), **_REAL)
        _shares(cumulative, ratios, np.arange(0.25, end, 0.25), **_REAL)
    x = np.linspace(0, 4, 201)
    density.plot(x, law.pdf(x), label="scaling equation", **_LAW)
    cumulative.plot(x, law.cdf(x), label="scaling equation", **_LAW)
    density.set_ylim(bottom=-0.02)
    label(density, _X, "density f(X)")
    label(cumulative, _X, "share below, F(X)")
    return [density, cumulative]


def real_stacks(result: StackFit | Array, *, axes: Sequence[Axes] | None = None) -> list[Axes]:
    """Figure 3: the shares of real stacks below and above X, beside the paper's law and Wigner's.

    `result` is their fit, or an array of stacks over their mean. The bars take them as independent.
    """
    ratios, x = _ratios(result), np.linspace(0, 5, 201)
    below, above = panels(2, axes)
    points = np.arange(0.25, min(ratios[-1], 5), 0.25)
    _shares(below, ratios, points, **_REAL)
    share = (ratios > points[:, None]).mean(axis=1)
    _bars(above, points, share, np.sqrt(share * (1 - share) / ratios.size), **_REAL)
    for law, name, line in (
        (solve_scaling(), "scaling equation", "-"),
        (solve_scaling(0), "Wigner's law", ":"),
    ):
        below.plot(x, law.cdf(x), line, label=name, **_LAW)
        above.plot(x, law.sf(x), line, label=name, **_LAW)
    above.set(yscale="log", ylim=(1e-3, 1.2))
    label(below, _X, "share below, F(X)")
    label(above, _X, "share above, 1 − F(X)")
    return [below, above]


def leaders(
    results: Sequence[Simulation] | Mapping[str, Sequence[Simulation]],
    *,
    axes: Sequence[Axes] | None = None,
) -> list[Axes]:
    """Figure 4: the chip leaders and r_max against the field, with lines fitted in ln N₀.

    `results` are simulations of fields of different sizes, or several such lists by name.
    """
    series = results if isinstance(results, Mapping) else {"": results}
    checked = {name: _of_several_sizes(runs) for name, runs in (series or {"": []}).items()}
    count, ratio = panels(2, axes)
    for (name, runs), colour, marker in zip(checked.items(), cycle(COLOURS), cycle("os^")):
        sizes = np.array([run.tournament.players for run in runs], dtype=float)
        suffix = f", {name}".replace("$", r"\$") if name else ""
        for ax, statistic, text, fill in (
            (count, "lead_changes", "lead changes", colour),
            (count, "leaders", "different leaders", "white"),
            (ratio, "r_max", "maximum of the mean", colour),
            (ratio, "r_max_per_run", "mean of the maximum", "white"),
        ):
            estimates = [getattr(run, statistic) for run in runs]
            values, errors = np.transpose([(each.value, each.error) for each in estimates])
            line = np.polyval(np.polyfit(np.log(sizes), values, 1), np.log(sizes))
            ax.plot(sizes, line, "--", color=colour, linewidth=0.8)
            style = {"color": colour, "fmt": marker, "mfc": fill, "label": text + suffix, "ms": 5}
            _bars(ax, sizes, values, errors, **style)
    for ax, quantity in ((count, "number in a tournament"), (ratio, "$r_{\\max}$")):
        ax.set(xscale="log", ylim=(0, 1.4 * ax.get_ylim()[1]))
        label(ax, "players $N_0$", quantity)
    return [count, ratio]


def gumbel(
    result: Simulation, *, fractions: ArrayLike | None = None, axes: Sequence[Axes] | None = None
) -> list[Axes]:
    """Figure 5: the chip leader's standardised stack, on the cdf and the density of Gumbel's law.

    `fractions` are the snapshots to show. None shows the first three.
    """
    snapshots = _snapshots(result, fractions)
    cumulative, density = panels(2, axes)
    z = np.linspace(-2.5, 4.5, 200)
    edges = np.linspace(z[0], z[-1], 1 + int(np.clip(result.runs**0.5, 8, 28)))
    for turn, (snapshot, style) in enumerate(snapshots):
        ratios, shifted = snapshot.leader_ratios, edges + (turn - 1) / 20
        if not ratios.std():
            raise InputError(
                f"the leader's stack does not vary at {snapshot.fraction:g} of the field; "
                "simulate more runs, or show another snapshot"
            )
        standard = (ratios - ratios.mean()) / ratios.std()
        _shares(cumulative, standard, shifted, **style)
        _histogram(density, standard, shifted, **style)
    for ax, law, name in (
        (cumulative, formulas.gumbel_cdf, "share below, G(z)"),
        (density, formulas.gumbel_pdf, "density g(z)"),
    ):
        ax.plot(z, law(z), label="Gumbel's law", **_LAW)
        label(ax, "z = leader's stack, standardised", name)
    return [cumulative, density]


def _ratios(real: StackFit | Array) -> Array:
    if isinstance(real, np.ndarray):
        return np.sort(checks.vector("the stacks over their mean", real, above=0))
    check_result(real, StackFit, "fit_stacks")
    return real.ratios


def _snapshots(
    result: Simulation, fractions: ArrayLike | None
) -> list[tuple[Snapshot, dict[str, Any]]]:
    """The snapshots to show, each with its style."""
    check_result(result, Simulation, "simulate")
    if fractions is None:
        chosen = list(result.snapshots[:_MOST_SNAPSHOTS])
    else:
        chosen = list(map(result.snapshot, checks.vector("fractions", fractions)))
    if not chosen:
        raise InputError("this plot needs snapshots; ask simulate for some")
    return [
        (snapshot, {"color": colour, "fmt": marker, "label": f"{snapshot.fraction:.0%} left"})
        for snapshot, colour, marker in zip(chosen, cycle(COLOURS), cycle("os^"))
    ]


def _of_several_sizes(runs: object) -> list[Simulation]:
    listed: list[Any] = list(runs) if isinstance(runs, Iterable) else [runs]
    for run in listed:
        check_result(run, Simulation, "simulate")
    if len({run.tournament.players for run in listed}) < 2:
        raise InputError("this plot needs a list of simulations, of at least two sizes of field")
    return sorted(listed, key=lambda run: run.tournament.players)


def _shares(ax: Axes, sample: Array, points: Array, **style: Any) -> None:
    share = np.searchsorted(np.sort(sample), points, side="right") / sample.size
    _bars(ax, points, share, np.sqrt(share * (1 - share) / sample.size), **style)


def _histogram(ax: Axes, sample: Array, edges: Array, **style: Any) -> None:
    share, width = np.histogram(sample, edges)[0] / sample.size, np.diff(edges)
    error = np.sqrt(share * (1 - share) / sample.size)
    _bars(ax, edges[:-1] + width / 2, share / width, error / width, **style)


def _bars(ax: Axes, x: ArrayLike, y: ArrayLike, error: ArrayLike, **style: Any) -> None:
    ax.errorbar(x, y, 2 * np.asarray(error), **{"ms": 3.5, "elinewidth": 0.8, **style})
