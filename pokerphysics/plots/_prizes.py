"""What each stack is worth, and where it finishes."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from pokerphysics import solvers
from pokerphysics._support.errors import InputError
from pokerphysics.plots._style import GREY, check_result, label, panels
from pokerphysics.prizes import FinishingPlaces

if TYPE_CHECKING:
    from pokerphysics.solvers import Prospects

_Axes: TypeAlias = Axes | Sequence[Axes] | None
_MEAN_STACKS = 5  # few players hold more
_METHODS = {"icm": "ICM", "model": "the model"}
_MAX_NAMED = 24  # more names than this would overlap
_MAX_WRITTEN = 12  # and so would the figures in a larger table
_MAX_NAME_LENGTH = 24


def stack_values(
    results: "FinishingPlaces | Sequence[FinishingPlaces] | Prospects",
    payouts: ArrayLike | None = None,
    *,
    axes: _Axes = None,
) -> list[Axes]:
    """The expected prize against the stack, beside the pool's share in proportion to the chips.

    Parameters
    ----------
    results
        What `finishing_places` returned, for one method or several, or `solve_backward`.
    payouts
        For `solve_backward` only: the prizes, the winner's first. Its curve goes up to five mean
        stacks, or to the longest stack if that is more.
    """
    if isinstance(results, solvers.Prospects):
        ax = _draw_prospects(results, payouts, axes)
    else:
        ax = _draw_players(results if isinstance(results, Iterable) else [results], payouts, axes)
    ax.xaxis.set_major_formatter(EngFormatter(sep="") if ax.get_xlim()[1] >= 1e4 else "{x:,g}")
    ax.yaxis.set_major_formatter("{x:,.12g}")
    label(ax, "Stack (chips)", "Expected prize", "What each stack is worth")
    return [ax]


def _draw_prospects(prospects: "Prospects", payouts: ArrayLike | None, axes: _Axes) -> Axes:
    stacks, chips = prospects._span(_MEAN_STACKS, payouts)
    end, values, chance = stacks[-1], prospects.value(stacks, payouts), prospects.win_chance
    (ax,) = panels(1, axes, size=(5.6, 4.2))
    ax.plot(
        stacks, values, label="any player" if chance is None else f"wins {100 * chance:g}% of duels"
    )
    pool = np.sum(np.asarray(payouts, dtype=float))
    _draw_chip_split(ax, end, pool / chips)
    return ax


def _draw_chip_split(ax: Axes, end: float, price: float) -> None:
    ax.plot([0, end], [0, end * price], "--", color=GREY, lw=1, label="in proportion to chips")


def _draw_players(given: Iterable[FinishingPlaces], payouts: object, axes: _Axes) -> Axes:
    results = list(given)
    if not results:
        raise InputError("give at least one result of finishing_places")
    for result in results:
        check_result(result, FinishingPlaces, "finishing_places or solve_backward")
    if payouts is not None:
        raise InputError("the result of finishing_places has its own payouts; leave them out here")
    (ax,) = panels(1, axes, size=(5.6, 4.2))
    for result, marker in zip(results, cycle("ox+s")):
        name = _METHODS[result.method]
        if result.intensity is not None:
            name += f", intensity {result.intensity:g}"
        size = 6 if result.stacks.size <= _MAX_NAMED else 2.5
        ax.plot(result.stacks, result.values, marker, ms=size, mfc="none", label=name)
    stacks, pool = results[0].stacks, results[0].payouts.sum()
    _draw_chip_split(ax, stacks.max(), pool / stacks.sum())
    return ax


def finishing_places(
    result: FinishingPlaces,
    *,
    names: Sequence[str] | None = None,
    axes: _Axes = None,
) -> list[Axes]:
    """The table of each player's chance of each place, with the longest stack at the top.

    `names` go with the stacks, in the order given. Without them the rows show the chips.
    """
    check_result(result, FinishingPlaces, "finishing_places")
    if names is None:
        names = [f"{stack:,.12g}" for stack in result.stacks]
    if len(names) != result.stacks.size:
        raise InputError(f"give one name for each of the {result.stacks.size:,} stacks")
    order = np.argsort(-result.stacks, kind="stable")
    table = result.places[order]
    players, places = table.shape
    (ax,) = panels(1, axes, size=(5.6, 4.2))
    extent = (0.5, places + 0.5, players + 0.5, 0.5)
    image = ax.imshow(table, cmap="Blues", vmin=0, aspect="auto", extent=extent)
    if players <= _MAX_WRITTEN:
        for (row, column), chance in np.ndenumerate(table):
            colour = "white" if chance > 0.6 * table.max() else "black"
            text = f"{100 * chance:.1f}"
            ax.text(column + 1, row + 1, text, ha="center", va="center", size=8, color=colour)
    else:
        ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1))
    ax.xaxis.set_major_locator(MaxNLocator(_MAX_WRITTEN, integer=True, min_n_ticks=1))
    if players <= _MAX_NAMED:
        rows = [str(names[player])[:_MAX_NAME_LENGTH] for player in order]
        ax.set_yticks(range(1, players + 1), rows, parse_math=False, fontsize="small")
    ax.grid(False)
    title = f"Chance of each place (%), by {_METHODS[result.method]}"
    label(ax, "Place", "Player" if players <= _MAX_NAMED else "Rank in chips", title)
    return [ax]
