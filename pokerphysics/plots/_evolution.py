"""The course of a tournament according to the Fokker–Planck equation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from pokerphysics._readers.notes import printable
from pokerphysics._support.types import Array
from pokerphysics.plots._style import BLUE, COLOURS, GREEN, RED, check_result, label, panels
from pokerphysics.solvers import Evolution, GroupEvolution

_MOST_CURVES = 5
_MARK_UP_TO = 30
_LONGEST_NAME = 24
_LEGEND_ROWS = 11
_X = np.linspace(0, 4, 401)


def evolution(result: Evolution, *, axes: Sequence[Axes] | None = None) -> list[Axes]:
    """The players left, how they went out, the stacks, and the rescaled density, on four axes.

    Groups take two more: their shares of the chips and of the players, and their stacks.
    """
    check_result(result, Evolution, "solve_fokker_planck")
    made = panels(6 if result.groups else 4, axes)
    field, losses, stacks, shapes = made[:4]
    times, order = np.unique(result.times, return_index=True)
    marker = "." if times.size <= _MARK_UP_TO else ""

    field.semilogy(times, result.players_left[order], color=BLUE, marker=marker)
    label(field, "deal", "players left", "The field")

    losses.plot(times, result.lost_to_blinds[order], color=BLUE, marker=marker, label="by blinds")
    losses.plot(
        times, result.lost_to_all_ins[order], "--", color=RED, marker=marker, label="by all-ins"
    )
    label(losses, "deal", "players eliminated", "Eliminations")

    for name, values, style, colour in (
        ("leader", result.leader, "--", RED),
        ("mean", result.mean_stack, "-", BLUE),
        ("median", result.quantile(0.5), ":", GREEN),
    ):
        stacks.semilogy(times, values[order], style, color=colour, marker=marker, label=name)
    label(stacks, "deal", "chips", "Stacks")

    # At the start the stacks are points, which have no density. With σ = 0 they may stay so.
    densities = result.rescaled(_X)
    smooth = [row for row in order if 0 < densities[row].max() < np.inf]
    rows, is_smooth = smooth or list(order), bool(smooth)
    _draw_shapes(shapes, result, rows, is_smooth)
    if result.groups:
        _draw_shares(made[4], result, order, marker)
        _draw_groups(made[5], result, rows[len(rows) // 2], is_smooth)
    return made


def _draw_shapes(ax: Axes, result: Evolution, rows: list[int], is_smooth: bool) -> None:
    """The stacks at a few times, closer together early on, when they change most."""
    picks = np.unique(np.geomspace(1, len(rows), min(len(rows), _MOST_CURVES)).round())
    for pick, shade in zip(picks, np.linspace(0.85, 0, len(picks)), strict=True):
        row = rows[int(pick) - 1]
        shape = _shape(result, row, result.mean_stack[row], is_smooth)
        ax.plot(
            _X, shape, color=colormaps["viridis"](shade), label=f"deal {result.times[row]:,.6g}"
        )
    _label_shapes(ax, is_smooth, "The distribution of stacks")


def _draw_shares(ax: Axes, result: Evolution, order: np.ndarray, marker: str) -> None:
    times, left = result.times[order], result.players_left[order]
    for group, colour in zip(result.groups.values(), _colours(result), strict=True):
        ax.plot(times, group.chip_share[order], color=colour, marker=marker)
        ax.plot(times, group.players_left[order] / left, "--", color=colour)
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    label(ax, "deal", "share", "Each group's chips (solid) and players (dashed)")
    _name_groups(ax, ax.get_lines()[-2 * len(result.groups) :: 2], result)


def _draw_groups(ax: Axes, result: Evolution, row: int, is_smooth: bool) -> None:
    for group, colour in zip(result.groups.values(), _colours(result), strict=True):
        ax.plot(_X, _shape(group, row, result.mean_stack[row], is_smooth), color=colour)
    _label_shapes(ax, is_smooth, f"Each group's stacks at deal {result.times[row]:,.6g}")
    _name_groups(ax, ax.get_lines()[-len(result.groups) :], result)


def _shape(players: Evolution | GroupEvolution, row: int, mean: float, is_smooth: bool) -> Array:
    """The density of their stacks over the field's `mean`, or else the distribution function."""
    if is_smooth:
        return np.asarray(mean * players.density(mean * _X)[row] / players.players_left[row])
    return np.asarray(players.cdf(mean * _X)[row])


def _label_shapes(ax: Axes, is_smooth: bool, title: str) -> None:
    label(ax, "X = stack / mean stack", "density f(X)" if is_smooth else "share up to X", title)


def _colours(result: Evolution) -> Sequence[Any]:
    count = len(result.groups)
    if count <= len(COLOURS):
        return COLOURS[:count]
    return list(colormaps["turbo"](np.linspace(0, 1, count)))


def _name_groups(ax: Axes, lines: Sequence[Any], result: Evolution) -> None:
    """Names are set afterwards, since a legend would read $x$ as a formula and pass over _x."""
    columns = 1 + (len(lines) - 1) // _LEGEND_ROWS
    legend = ax.legend(
        lines, ["group"] * len(lines), frameon=False, fontsize="small", ncols=columns
    )
    for text, name in zip(legend.get_texts(), result.groups, strict=True):
        text.set(text=printable(name)[:_LONGEST_NAME], parse_math=False)
