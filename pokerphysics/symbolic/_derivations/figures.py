"""The figures of the notes, drawn from the derived formulas and the scaling solver."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pokerphysics import formulas, solvers
from pokerphysics._support.types import Array
from pokerphysics.symbolic._blocks import Axis, Curve, Figure, Panel

_POINTS = 41  # on a curve; twenty parabolas follow each of these to within the pen's width


def _graph(
    function: Callable[[Array], Any], low: float, high: float, style: Any = "thick"
) -> Curve:
    x = np.linspace(low, high, _POINTS)
    return Curve(list(zip(x, function(x), strict=True)), style)


def _line(start: tuple[float, float], end: tuple[float, float], style: Any = "thick") -> Curve:
    return Curve([start, ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2), end], style)


def _images() -> tuple[Panel, Panel]:
    def free(x: Array) -> Array:
        return np.asarray(np.exp(-((x - 1) ** 2) / 2) / np.sqrt(2 * np.pi))

    def density(tau: float, style: str = "thick") -> Curve:
        return _graph(lambda x: formulas.images_density(x, tau, 1), 0, 4, style)

    construction = Panel(
        Axis("x/x_0", range(-4, 5, 2)),
        Axis("x_0 P/N_0", [-0.5, -0.25, 0, 0.25, 0.5]),
        [
            _line((-4, 0), (4, 0), "thin"),
            _line((0, -0.5), (0, 0.5), "thin"),
            _graph(free, -4, 4, "dotted"),
            _graph(lambda x: -free(-x), -4, 4, "dotted"),
            density(1),
        ],
        [(r"\text{source}", 2.4, 0.39), (r"\text{image}", -2.4, -0.39), (r"\text{sum}", 1.4, 0.17)],
    )
    spreading = Panel(
        Axis("x/x_0", range(5)),
        Axis("x_0 P/N_0", [0, 0.5, 1, 1.5]),
        [density(0.1, "thin"), density(0.4, "thin"), density(1), density(4, "thin")],
        [(r"\tau/x_0^2 = 0.1", 1.95, 1.2), ("0.4", 1, 0.7), ("1", 1.15, 0.42), ("4", 3.6, 0.14)],
    )
    return construction, spreading


def _scaling_laws() -> tuple[Panel, Panel]:
    styles = {
        0: "thin",
        formulas.paper_intensity(): "thick",
        formulas.critical_intensity(): "dotted",
    }
    laws = {style: solvers.solve_scaling(intensity) for intensity, style in styles.items()}
    none, paper, critical = (f"a = {intensity}" for intensity in styles)
    lowest, longest = -4, 8

    def tail(style: str) -> Curve:
        law = laws[style]
        x = np.linspace(0, longest, 801)
        last = x[law.pdf(x) >= 10.0**lowest][-1]
        return _graph(lambda x: np.log10(law.pdf(x)), 0.1, last, style)

    body = Panel(
        Axis(r"x/\bar{x}", range(5)),
        Axis("f", [0, 0.25, 0.5, 0.75, 1]),
        [_graph(law.pdf, 0, 4, style) for style, law in laws.items()],
        [(none, 1.65, 0.62), (paper, 0.68, 0.82), (critical, 0.5, 0.95)],
    )
    tails = Panel(
        Axis(r"x/\bar{x}", range(0, longest + 1, 2)),
        Axis("f", range(lowest, 1), "10^{%g}"),
        [tail(style) for style in laws],
        [(none, 2.6, -3.5), (paper, 5.1, -3.5), (critical, 6.7, -2.4)],
    )
    return body, tails


def _von_neumann() -> tuple[Panel, Panel]:
    bet, largest = formulas.von_neumann_best_bet(), 10
    thresholds = formulas.von_neumann_bluff, formulas.von_neumann_raise, formulas.von_neumann_call
    a, b, c = (threshold(bet) for threshold in thresholds)
    quarters, called = [0, 0.25, 0.5, 0.75, 1], 1 + bet
    square = Panel(
        Axis(r"\text{first player's hand } x", quarters),
        Axis(r"\text{second player's hand } y", quarters),
        [
            *(_line((x, 0), (x, 1)) for x in (a, b)),
            *(_line((low, c), (high, c)) for low, high in ((0, a), (b, 1))),
            _line((a, a), (1, 1), "thin"),
        ],
        [
            ("+1", a / 2, c / 2),
            (f"-{called}", a / 2, (1 + c) / 2),
            ("+1", (a + 2 * b) / 3, c / 2),
            ("-1", (2 * a + b) / 3, (1 + c) / 2),
            ("+1", (1 + b) / 2, c / 2),
            (f"+{called}", (1 + b) / 2, (c + b) / 2 + 0.04),
            (f"-{called}", (1 + 2 * b) / 3 - 0.01, (2 + b) / 3 + 0.01),
        ],
    )
    sizes = Panel(
        Axis("B", range(0, largest + 1, 2)),
        Axis(r"\text{hand}", quarters),
        [
            *(_graph(threshold, 0, largest) for threshold in thresholds[:2]),
            _graph(thresholds[2], 0, largest, "thin"),
            _line((bet, 0), (bet, 1), "dotted"),
        ],
        [
            (r"\text{bluff below } a", 6, 0.14),
            (r"\text{bet above } b", 4.2, 0.94),
            (r"\text{call above } c", 6.6, 0.68),
        ],
    )
    return square, sizes


IMAGES = Figure(
    r"""Left: at $\tau = x_0^2$, the source at $x_0$ and its negative image at $-x_0$ add up to a
    density that vanishes at the wall. Right: that density as it spreads. Its area is the share of
    the players who are left.""",
    _images,
)
SCALING_LAWS = Figure(
    """The scaling law in units of the mean stack, and on the right its tail. Without all-ins it is
    Wigner's law, and from the critical intensity on it is exponential. The thick curve is the
    numerical solution at the intensity of [[@sire]].""",
    _scaling_laws,
)
VON_NEUMANN = Figure(
    """Left: what the first player wins with each pair of hands, at the best bet $B = 2$. The three
    strips are bluffs, checks and value bets, and the level lines mark the caller's threshold $c$.
    Right: the thresholds at any bet.""",
    _von_neumann,
)
