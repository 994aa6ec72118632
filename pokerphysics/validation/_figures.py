"""The five figures of Sire (2007), redrawn from the report's own results."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from matplotlib.axes import Axes

from pokerphysics import plots
from pokerphysics.plots._style import panels, render
from pokerphysics.validation._claim import Outcome, claim, judge
from pokerphysics.validation._lab import PAPER, Lab

_Drawing: TypeAlias = tuple[Callable[..., list[Axes]], str]  # a plot that takes axes, its caption
_FIELD_SIZES = (100, 300, 1000, 3000, 10_000)
_MOMENTS = (0.5, 0.3, 0.1)


@dataclass(frozen=True)
class Figure:
    """A figure as SVG: `whole` for its file, and as `panels` that a phone can stack."""

    number: int
    caption: str
    whole: bytes
    panels: tuple[bytes, ...]


def draw_figures(lab: Lab) -> tuple[tuple[Figure, ...], list[Outcome]]:
    """The figures, and a failed outcome for each one that could not be drawn."""
    figures: list[Figure] = []

    def drawn(number: int, drawing: Callable[[Lab], _Drawing]) -> Outcome:
        def measure() -> bool:
            plot, caption = drawing(lab)
            pair = tuple(render(ax, "svg") for ax in plot(axes=panels(1) + panels(1)))
            caption += " Bars are two standard errors."
            figures.append(Figure(number, caption, render(plot(), "svg"), pair))
            return True

        measure.__name__ = f"figure-{number}"
        statement, within = f"Figure {number} can be redrawn.", (0, "It is drawn or it is not.")
        declare = claim(statement, PAPER, published=True, within=within, topic="Figures")
        return judge(declare(measure), lab)

    drawings = (_without_all_ins, _with_all_ins, _real_stacks, _leaders, _gumbel)
    outcomes = [drawn(number, drawing) for number, drawing in enumerate(drawings, start=1)]
    return tuple(figures), [outcome for outcome in outcomes if outcome.verdict == "failed"]


def _without_all_ins(lab: Lab) -> _Drawing:
    run = lab.simulation("N0 = 10000, q = 0")
    return (
        partial(plots.collapse, run, lab.law(0), fractions=_MOMENTS),
        f"Stacks without all-ins, in {run.runs:,} tournaments of 10,000 players. The scaling "
        "equation then gives Wigner's law.",
    )


def _with_all_ins(lab: Lab) -> _Drawing:
    run = lab.simulation("N0 = 10000")
    return (
        partial(plots.collapse, run, lab.law(2), lab.real_ratios, fractions=_MOMENTS),
        f"Stacks with all-ins, in {run.runs:,} tournaments of 10,000 players, and {_data(lab)}.",
    )


def _real_stacks(lab: Lab) -> _Drawing:
    caption = f"Both laws beside {_data(lab)}, which the bars take as independent."
    return partial(plots.real_stacks, lab.real_ratios), caption


def _leaders(lab: Lab) -> _Drawing:
    series = {
        name: [lab.simulation(f"N0 = {size}{rule}") for size in _FIELD_SIZES]
        for name, rule in (("all-ins", ""), ("q = 0", ", q = 0"))
    }
    caption = (
        "The chip leaders, and their greatest stack over the mean, with lines fitted in ln N₀."
    )
    return partial(plots.leaders, series), caption


def _gumbel(lab: Lab) -> _Drawing:
    run = lab.simulation("N0 = 10000")
    return (
        partial(plots.gumbel, run, fractions=(0.4, 0.2, 0.1)),
        f"The chip leader's stack in {run.runs:,} tournaments of 10,000 players.",
    )


def _data(lab: Lab) -> str:
    shipped = "from 57 late-stage chip lists of icmpp (J. Kim, IEEE CoG 2025)"
    return f"{lab.real_ratios.size:,} real stacks {'from the lists given' if lab.data else shipped}"
