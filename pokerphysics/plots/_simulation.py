"""Plots of simulated tournaments."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from pokerphysics import formulas
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.plots import _style
from pokerphysics.simulation import Estimate, Simulation, Snapshot
from pokerphysics.solvers import solve_scaling

_LARGEST_STACK = 4.0
_MOST_SNAPSHOTS = 5


def simulation(result: Simulation, *, axes: Sequence[Axes] | None = None) -> list[Axes]:
    """Four panels: players left, stack distributions, the leader in time, and Gumbel's law.

    Bands are two standard errors either side. Of many snapshots, five are drawn.
    """
    _style.check_result(result, Simulation, "simulate")
    left, stacks, leader, gumbel = panels = _style.panels(4, axes)
    _band(left, result.times, result.players_left, _style.BLUE)
    left.set(yscale="log", ylim=(0.8, 1.3 * result.tournament.players))
    _style.label(left, "time (deals)", "players left", f"Mean of {result.runs:,} tournaments")

    _band(leader, result.times, result.leader_ratio, _style.BLUE)
    leader.axhline(result.r_max.value, color=_style.GREY, linestyle=":", label=r"$r_{\max}$")
    _style.label(leader, "time (deals)", "leader's stack / mean stack", "The chip leader")

    step = -(-len(result.snapshots) // _MOST_SNAPSHOTS) or 1
    _draw_stacks(stacks, result, result.snapshots[::step])
    _draw_gumbel(gumbel, result.snapshots[::step])
    return panels


def _draw_stacks(ax: Axes, result: Simulation, snapshots: Sequence[Snapshot]) -> None:
    for snapshot, colour in zip(snapshots, _style.COLOURS, strict=False):
        middles = (snapshot.edges[:-1] + snapshot.edges[1:]) / 2
        _band(ax, middles, snapshot.pdf, colour, _name(snapshot))
    if (intensity := _intensity(result)) is not None:
        x = np.linspace(0, _LARGEST_STACK, 400)
        name = f"scaling law, $a$ = {intensity:.3g}"
        ax.plot(x, solve_scaling(intensity=intensity).pdf(x), "k--", linewidth=1, label=name)
    ax.set(xlim=(0, _LARGEST_STACK), ylim=(0, None))
    _style.label(ax, "$X$ = stack / mean stack", "density $f(X)$", "Stacks")


def _intensity(result: Simulation) -> float | None:
    """The all-in rate times the growth time, if there is a scaling law to draw for it."""
    blinds = result.tournament.blinds
    if not isinstance(blinds, ExponentialBlinds | LevelBlinds) or np.isinf(blinds.growth_time):
        return None
    intensity = round(result.exact_all_in_rate * blinds.growth_time, 2)
    return intensity if intensity < formulas.critical_intensity() else None


def _draw_gumbel(ax: Axes, snapshots: Sequence[Snapshot]) -> None:
    z = np.linspace(-3, 5, 321)
    for snapshot, colour in zip(snapshots, _style.COLOURS, strict=False):
        if snapshot.gumbel_distance is not None:
            ratios = np.sort(snapshot.leader_ratios)
            share = np.searchsorted(ratios, ratios.mean() + z * ratios.std()) / ratios.size
            error = np.sqrt(share * (1 - share) / ratios.size)
            _band(ax, z, Estimate(share, error), colour, _name(snapshot))
    ax.plot(z, formulas.gumbel_cdf(z), "k--", linewidth=1, label="Gumbel's law")
    _style.label(ax, "$z$ = leader's stack, standardised", "distribution $G(z)$", "Extreme values")


def _band(
    ax: Axes, x: Sequence[float] | np.ndarray, y: Estimate[Array], colour: str, name: str = ""
) -> None:
    ax.plot(x, y.value, color=colour, linewidth=1.3, label=name or None)
    if np.isfinite(y.error).all():
        low, high = y.value - 2 * y.error, y.value + 2 * y.error
        ax.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)


def _name(snapshot: Snapshot) -> str:
    return f"{100 * snapshot.fraction:g}% left"
