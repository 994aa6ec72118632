"""Optimal play for prizes in a large field."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from pokerphysics._support.types import Array
from pokerphysics.plots._style import BLUE, GREY, check_result, label, panels
from pokerphysics.solvers import Equilibrium, Evolution

_POINTS = 120
_LONGEST = 3.0  # the longest stack in the maps, in mean stacks
_STACKS = np.array([0.5, 1, 2, 4])  # whose values are drawn, in mean stacks on the bubble
_AFTER = 4  # the curves end when the field is this many times smaller than on the bubble


def equilibrium(result: Equilibrium, *, axes: Sequence[Axes] | None = None) -> list[Axes]:
    """How the bubble slows the field, the values of stacks, and the play then, on four axes."""
    check_result(result, Equilibrium, "solve_equilibrium")
    pace, values, pushes, calls = made = panels(4, axes)
    course, players = result.evolution, result._bubble
    time, mean = float(course.time_at(players)), result._chips / players
    last = max(players / _AFTER, 2)

    pace.plot(*_pace(result._for_chips, last), "--", color=GREY, label="for chips")
    pace.plot(*_pace(course, last), color=BLUE, label="for prizes")
    pace.set_ylim(bottom=0)
    pace.yaxis.set_major_formatter(PercentFormatter(1))
    label(pace, "deal", "share of the field that goes out per deal", "The pace of the field")

    _draw_values(values, result, _STACKS * mean, float(course.time_at(last)))
    if last < result.payouts.size < course.players_left.max():
        for ax in (pace, values):
            ax.axvline(float(course.time_at(result.payouts.size)), color=GREY, linewidth=0.6)

    stacks = (np.arange(_POINTS) + 0.5) / _POINTS * _LONGEST * mean
    stacks, blind = stacks[result._is_known(stacks, time)], result.tournament.blind_at(time)
    ante = min(result._antes)
    for ax, answer, verb in (pushes, result.push, "that shove"), (calls, result.call, "that call"):
        shares = answer(stacks, stacks[:, None], time, ante)
        mesh = ax.pcolormesh(
            stacks / blind, stacks / blind, shares, vmin=0, vmax=1, rasterized=True
        )
        ax.figure.colorbar(mesh, ax=ax, format=PercentFormatter(1))
        title = f"Hands {verb} when {players:,.0f} players are left"
        label(ax, "own stack, in blinds", "the other's stack, in blinds", title)
    return made


def _pace(course: Evolution, last: float) -> tuple[Array, Array]:
    """The deals between ever smaller fields, and the rate at which the field then shrinks."""
    players = np.geomspace(0.99 * course.players_left.max(), last, 2 * _POINTS)
    times = course.time_at(players)
    return (times[1:] + times[:-1]) / 2, -np.diff(np.log(players)) / np.diff(times)


def _draw_values(ax: Axes, result: Equilibrium, stacks: Array, end: float) -> None:
    stacks = np.array([float(f"{stack:.2g}") for stack in stacks])
    times = np.linspace(0, end, _POINTS)
    table = np.full((times.size, stacks.size), np.nan)
    for row, time in zip(table, times.tolist(), strict=True):
        if (is_known := result._is_known(stacks, time)).any():
            row[is_known] = result.value(stacks[is_known], time)
    for stack, curve in zip(stacks[::-1], table.T[::-1], strict=True):
        ax.plot(times, curve, label=f"{stack:,.10g} chips")
    ax.set_ylim(bottom=0)
    label(ax, "deal", "expected prize", "The value of a stack")
