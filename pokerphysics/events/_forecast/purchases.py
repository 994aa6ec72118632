"""From the expected numbers of rebuys and add-ons to the way in which players behave."""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from pokerphysics import formulas
from pokerphysics.events._forecast.brent import root_near
from pokerphysics.prizes._play_out.play_out import PlayOut
from pokerphysics.prizes._play_out.runs import Runs

if TYPE_CHECKING:
    from pokerphysics.events._forecast.event import Event

_HIGHEST_CHANCE = 0.85  # of a rebuy, up to one rebuy for each player; beyond that it is nearer 1
_TRIAL_PLAYERS = 30  # rebuys per player hardly depend on the field, so a larger one is cut to this
_WORK = 15_000  # players × runs in a trial, which gives the rebuys to about 2%
_TOLERANCE = 0.015  # in ln(demand), which is about that noise
_LOG_DEMANDS = math.log(1e-8), math.log(4.0)
_ELASTICITY = 1.2  # roughly ∂ ln(rebuys) / ∂ ln(demand)


@dataclass(frozen=True)
class Purchases:
    """What players buy while entry is open.

    Attributes
    ----------
    rebuy_chance, add_on_chance
        For a player who loses everything, and for one who is in when entry closes.
    extra_all_ins
        All-ins per player and minute on top of the profile's, if it has too few for the rebuys.
    add_ons
        The expected number, which cannot exceed the players left.
    minutes, shares
        The share of the rebuys that is made by each of some minutes of play.
    """

    rebuy_chance: float = 0.0
    add_on_chance: float = 0.0
    extra_all_ins: float = 0.0
    add_ons: float = 0.0
    minutes: tuple[float, ...] = (0.0,)
    shares: tuple[float, ...] = (0.0,)


def expected_purchases(event: "Event") -> Purchases:
    """The behaviour that brings the event's rebuys and add-ons, found by playing the opening out.

    One number, the demand, is solved for. It is the chance of a rebuy, up to a limit. Beyond that,
    it adds all-ins: enough to put out (demand − limit) × rebuys players before entry closes.
    """
    share, closes = min(_TRIAL_PLAYERS / event.people, 1), event.entry_closes
    seated, joining = max(round(event.players * share), 2), round(event.late_entries * share)
    small = replace(event, players=seated, late_entries=joining)
    scale, runs = event.people / small.people, _WORK // small.people
    highest = 1 - (1 - _HIGHEST_CHANCE) / max(event.rebuys / event.people, 1)
    player_minutes = (event.players + event.late_entries / 2) * closes

    @cache
    def trial(log_demand: float) -> tuple[Purchases, PlayOut, Runs]:
        demand = math.exp(log_demand)
        all_ins = max(demand - highest, 0) * event.rebuys / formulas.knockout_share()
        tried = Purchases(min(demand, highest), extra_all_ins=all_ins / player_minutes)
        opening = PlayOut(small.model(tried), until=closes * event.pace)
        stacks, rng = np.full(seated, event.stack), np.random.default_rng(0)
        return tried, opening, opening.runs(stacks, runs, rng, survivors=0, recorded=runs)

    def excess(log_demand: float) -> float:
        tried, _, played = trial(log_demand)
        ruins = played.rebuys.sum() + np.isfinite(played.exits).sum()  # steadier than the rebuys
        return math.log(tried.rebuy_chance * (ruins + 0.1) / runs * scale / event.rebuys)

    root = root_near(excess, 0.0, _ELASTICITY, _LOG_DEMANDS, _TOLERANCE) if event.rebuys else None
    found, opening, played = trial(-math.inf if root is None else root)
    left, minutes = (
        float(played.players_left(opening.ends[-1]).mean()) * scale,
        opening.ends / event.pace,
    )
    entered = np.searchsorted(played.entries, opening.ends, "right")
    bought = played.history.sum(axis=2).mean(axis=0) / event.stack - entered
    shares = bought / bought[-1] if played.rebuys.any() else minutes / closes
    return replace(
        found,
        add_on_chance=min(event.add_ons / left, 1),
        add_ons=min(event.add_ons, left),
        minutes=(0.0, *minutes.tolist()),
        shares=(0.0, *shares.tolist()),
    )
