"""The model against real tournaments."""

import numpy as np

import pokerphysics as pp
from pokerphysics._support.types import Array
from pokerphysics.events import Forecast
from pokerphysics.validation._claim import OURS, Measured, Skip, Topic
from pokerphysics.validation._claims._reasons import EXACT
from pokerphysics.validation._lab import PAPER, Lab

topic = Topic("Real tournaments")

_ENOUGH_STACKS = 1000  # the paper had 1,584 and 1,256
_NEEDS_DATA = (
    f"The paper's own chip counts are not published with it. Give complete lists of at least "
    f"{_ENOUGH_STACKS:,} stacks in all with --data to test this."
)


def _require_data(lab: Lab) -> None:
    if sum(stacks.size for stacks in lab.data) < _ENOUGH_STACKS:
        raise Skip(_NEEDS_DATA)


def _main_event() -> tuple[Forecast, Array, Array]:
    """The forecast, and the minutes of play and the players left at the end of each day."""
    sheet = pp.read_structure("sample:wsop_main_structure")
    seen = pp.events.read_observations("sample:wsop_main_2024_players_left")
    forecast = pp.forecast(sheet, players=10_112, stack=60_000, profile="live")
    return forecast, seen.play_minutes(sheet), np.asarray(seen.players_left)


@topic.claim(
    "Real stacks follow the solution of the scaling equation.",
    f"{PAPER}, Figures 2 and 3",
    quantity="the Kolmogorov–Smirnov distance of the pooled lists",
    published=0,
    within=(0.043, "The distance that 1,000 stacks, about the paper's sample, could not detect."),
)
def _real_stacks_follow_the_law(lab: Lab) -> Measured:
    _require_data(lab)
    return Measured(lab.fit.ks, note=f"The bootstrap p-value is {lab.fit.p_value:.3g}.")


@topic.claim(
    "That law describes them better than Wigner's.",
    f"{PAPER}, Figure 3",
    quantity="whether its Kolmogorov–Smirnov distance is the smaller",
    published=True,
    within=EXACT,
)
def _real_stacks_are_not_wigners(lab: Lab) -> Measured:
    _require_data(lab)
    fit = lab.fit
    note = f"The distances are {fit.ks:.3f} and {fit.ks_wigner:.3f}."
    return Measured(fit.ks < fit.ks_wigner, note=note)


@topic.claim(
    "The 18 stacks after Day 7 of the 2024 Main Event do not contradict that law.",
    OURS,
    quantity="whether the bootstrap p-value exceeds 0.01",
    published=True,
    within=EXACT,
)
def _example_stacks(lab: Lab) -> Measured:
    fit = pp.fit_stacks(pp.read_stacks("sample:wsop_main_2024_day7_stacks"), seed=lab.seed)
    note = f"The p-value is {fit.p_value:.2f}. So few stacks cannot tell the two laws apart."
    return Measured(fit.p_value > 0.01, note=note)


@topic.claim(
    "The forecast of the 2024 Main Event has under half the error of the rule that the average "
    "stack is 20 big blinds.",
    OURS,
    quantity="whether that holds for the RMS error in ln(players left) over eight days",
    published=True,
    within=EXACT,
)
def _forecast_beats_the_rule(_: Lab) -> Measured:
    forecast, minutes, actual = _main_event()
    ours, rule = (
        np.sqrt(np.mean(np.log(left / actual) ** 2))
        for left in (forecast.players_left_at(minutes), forecast.rule_of_20_at(minutes))
    )
    note = f"The errors are {ours:.2f} and {rule:.2f}, in sample: the profile is fitted to it."
    return Measured(ours < rule / 2, note=note)
