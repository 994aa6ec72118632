"""Plots of hold'em ranges and their equity."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from pokerphysics._support.types import Array
from pokerphysics.holdem import Equity, Range, RangeShape
from pokerphysics.holdem._boards import TIER_NAMES
from pokerphysics.holdem._cards import HAND_NAMES, RANKS, Cards
from pokerphysics.plots._style import (
    COLOURS,
    GREEN,
    ORANGE,
    PURPLE,
    SKY,
    check_result,
    label,
    panels,
)


def range_grid(
    hands: Range, *, dead: Cards = "", axes: Axes | Sequence[Axes] | None = None
) -> list[Axes]:
    """The 13 × 13 grid, each cell filled by the share of its live combos that is in the range."""
    check_result(hands, Range, "Range(text)")
    (ax,) = panels(1, axes, size=(6.0, 6.0))
    title = (
        f"{hands.count(dead=dead):,.6g} combos, {hands.percent(dead=dead):.3g}% of possible hands"
    )
    draw_grid(ax, {SKY: hands.grid(dead=dead)}, title)
    return [ax]


def range_tiers(shape: RangeShape, *, axes: Axes | Sequence[Axes] | None = None) -> list[Axes]:
    """The 13 × 13 grid, each cell filled by the share of all its combos that is in each tier."""
    check_result(shape, RangeShape, "range_shape")
    (ax,) = panels(1, axes, size=(6.0, 6.5))
    colours = (GREEN, SKY, ORANGE, PURPLE)
    layers = {colour: part.grid() for colour, part in zip(colours, shape.tiers, strict=True)}
    draw_grid(ax, layers, f"A {shape.shape}, {'capped' if shape.capped else 'uncapped'} range")
    keys = [
        Patch(color=colour, label=f"{name.capitalize()}: {share:.0%}")
        for colour, name, share in zip(colours, TIER_NAMES, shape.shares, strict=True)
    ]
    ax.legend(handles=keys, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.1), frameon=False)
    return [ax]


def equity_distribution(result: Equity, *, axes: Axes | Sequence[Axes] | None = None) -> list[Axes]:
    """Each player's combos from the weakest to the strongest; the area below is the equity."""
    check_result(result, Equity, "equity")
    (ax,) = panels(1, axes, size=(6.0, 4.2))
    for player, hands in enumerate(result.hands):
        order = np.argsort(hands.equities)
        ax.stairs(
            hands.equities[order],
            np.append(0, np.cumsum(hands.probabilities[order])),
            baseline=None,
            color=COLOURS[player % len(COLOURS)],
            linestyle="-" if player < len(COLOURS) else "--",
            linewidth=1.6,
            label=f"Player {player + 1}: {result.equities[player]:.1%}",
        )
    ax.set(xlim=(0, 1), ylim=(-0.01, 1.01))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    where = f"on {result.board}" if result.board else "before the flop"
    label(ax, "Share of the range, weakest first", "Equity", f"Equity {where} ({result.method})")
    return [ax]


def draw_grid(ax: Axes, layers: dict[str, Array], title: str, captions: Sequence[str] = ()) -> None:
    """Stack each colour's shares from the bottom of each cell, with a caption below its name."""
    row, column = np.indices((13, 13)).reshape(2, -1)
    filled = np.zeros(row.size)
    for colour, grid in layers.items():
        held = grid.ravel() > 0
        bottom = row + 0.5 - filled
        ax.bar(column[held], -grid.ravel()[held], width=1, bottom=bottom[held], color=colour)
        filled += grid.ravel()
    for cell, (x, y) in enumerate(zip(column, row, strict=True)):
        text = "\n".join([HAND_NAMES[cell], *captions[cell : cell + 1]])
        ink = "0" if filled[cell] else "0.45"
        ax.text(x, y, text, ha="center", va="center", fontsize=7 if captions else 8, color=ink)
    edges = np.arange(14) - 0.5
    ax.hlines(edges, -0.5, 12.5, color="0.75", linewidth=0.6, clip_on=False)
    ax.vlines(edges, -0.5, 12.5, color="0.75", linewidth=0.6, clip_on=False)
    ax.set(xlim=(-0.5, 12.5), ylim=(12.5, -0.5))
    ax.set_xticks(range(13), RANKS[::-1])
    ax.set_yticks(range(13), RANKS[::-1])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(False)
    label(ax, "One card (suited above the diagonal)", "The other card", title)
