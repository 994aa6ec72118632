"""Real chip counts beside the scaling laws."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from pokerphysics.events import StackFit
from pokerphysics.events._fit.fit import PAPER, WIGNER
from pokerphysics.plots._style import BLUE, GREY, ORANGE, check_result, label, panels
from pokerphysics.solvers import solve_scaling

_MAX_STEPS = 2000


def fit(result: StackFit, *, axes: Sequence[Axes] | None = None) -> list[Axes]:
    """The stacks' histogram and cumulative share, with the paper's law and Wigner's."""
    check_result(result, StackFit, "fit_stacks")
    density, cumulative = panels(2, axes)
    ratios = result.ratios
    end = float(np.clip(1.05 * ratios[-1], 3, 5))
    name = f"{ratios.size:,} stacks"

    bins = int(np.clip(end * ratios.size ** (1 / 3), 6, 60))
    counts, edges = np.histogram(ratios, bins, (0, end))
    heights = counts / (ratios.size * np.diff(edges))
    density.stairs(heights, edges, fill=True, color=ORANGE, alpha=0.5, label=name)
    ranks = np.unique(np.linspace(0, ratios.size - 1, _MAX_STEPS).round().astype(int))
    steps = [0, *ratios[ranks], max(end, ratios[-1])], [0, *((ranks + 1) / ratios.size), 1]
    cumulative.step(*steps, where="post", color=ORANGE, linewidth=2, label=name)

    x = np.linspace(0, end, 400)
    for intensity, title, distance, colour, style in (
        (PAPER, "all-in intensity 2", result.ks, BLUE, "-"),
        (WIGNER, "Wigner's law", result.ks_wigner, GREY, "--"),
    ):
        law = solve_scaling(intensity)
        density.plot(x, law(x), style, color=colour, label=title)
        cumulative.plot(x, law.cdf(x), style, color=colour, label=f"{title} (KS {distance:.3f})")
    label(density, "X = stack / mean stack", "density f(X)", "The stacks")
    label(cumulative, "X = stack / mean stack", "share of the field below X", "Whom a stack beats")
    for ax in (density, cumulative):
        ax.set(xlim=(0, end), ylim=(0, None))
    return [density, cumulative]
