"""Plots of shoving and calling ranges."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from pokerphysics import games
from pokerphysics.games._push_fold.solution import decisions
from pokerphysics.plots._holdem import draw_grid
from pokerphysics.plots._style import GREEN, ORANGE, SKY, check_result, panels

if TYPE_CHECKING:
    from pokerphysics.games import PushFoldChart, PushFoldSolution

_MARKS = {"*": "with gaps", "~": "roughly"}
_PANEL_INCHES = 5.8
_OVERCALLS = 3  # the likeliest, which at nine players fill one more row


def push_fold(
    solution: "PushFoldSolution", *, axes: Axes | Sequence[Axes] | None = None
) -> list[Axes]:
    """A 13 × 13 grid for each player: the hands that shove or call, and their gain over folding.

    The three likeliest overcalls follow. Give one of `axes` for each player to leave them out.
    """
    check_result(solution, games.PushFoldSolution, "push_fold")
    players = len(solution.positions)
    is_plain = axes is not None and np.size(np.array(axes, object)) == players
    shown = decisions(solution)[: players + (0 if is_plain else _OVERCALLS)]
    made = _grids(len(shown), axes)
    unit = "big blinds" if solution.payouts is None else "prizes"
    for ax, decision in zip(made, shown, strict=True):
        player, hands = solution.positions.index(decision.position), decision.hands
        verb, colour = ("overcalls", GREEN) if decision.after else _action(player)
        title = f"{decision.position} ({solution.stacks[solution.folded + player]:g} BB) "
        if decision.position in solution.committed:
            draw_grid(ax, {colour: hands.grid()}, title + "cannot fold")
            continue
        title += f"{verb} {hands.percent():.1f}%{decision.name.removeprefix(decision.position)}; "
        title += f"gain in {unit}" if decision.after else f"gain over folding, in {unit}"
        gains = decision.gains
        decimals = max(2 - math.floor(math.log10(np.abs(gains).max() or 1)), 0)
        gains = gains.round(decimals + 3) + 0.0  # a small loss keeps its sign; rounding noise not
        captions = [f"{gain:+,.{decimals}f}".replace("-", "−") for gain in gains.flat]
        draw_grid(ax, {colour: hands.grid()}, title, captions)
    return made


def push_fold_chart(
    chart: "PushFoldChart", *, axes: Axes | Sequence[Axes] | None = None
) -> list[Axes]:
    """A 13 × 13 grid for each player: the deepest stack at which each hand shoves or calls."""
    check_result(chart, games.PushFoldChart, "push_fold_chart")
    made = _grids(len(chart.positions), axes)
    for player, (ax, deepest) in enumerate(zip(made, chart.deepest, strict=True)):
        verb, colour = _action(player)
        shades = LinearSegmentedColormap.from_list("depth", ["white", colour])
        ax.imshow(deepest, cmap=shades, vmin=0, vmax=chart.depths[-1], aspect="auto")
        title = f"{chart.positions[player]} {verb} up to so many big blinds"
        labels = chart.labels[player].ravel().tolist()
        if keys := [f"{mark} {means}" for mark, means in _MARKS.items() if mark in "".join(labels)]:
            title += f" ({'; '.join(keys)})"
        # A layer with no colour makes the text black wherever the hand is ever played.
        draw_grid(ax, {"none": np.sign(deepest)}, title, labels)
    return made


def _action(player: int) -> tuple[str, str]:
    return ("calls", ORANGE) if player else ("shoves", SKY)


def _grids(count: int, axes: Axes | Sequence[Axes] | None) -> list[Axes]:
    """The caller's `axes`, or new ones in rows of up to three."""
    if axes is not None:
        return panels(count, axes)
    rows = math.ceil(count / 3)
    columns = math.ceil(count / rows)
    figure = Figure(figsize=(_PANEL_INCHES * columns, _PANEL_INCHES * rows), layout="constrained")
    return [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
