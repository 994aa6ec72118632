"""From the expected numbers of rebuys and add-ons to the way in which players behave."""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from pokerphysics.events._forecast.brent import root_near
from pokerphysics.prizes._play_out import PlayOut, Schedule, play_out

_QUITTERS = 0.15  # the least share of the ruined who do not rebuy, up to one rebuy for each player
_MINIATURE = 30  # rebuys per player hardly depend on the field, so a larger one is scaled to this
_WORK = 15_000  # players × runs in a trial, which gives the rebuys to about 2%
_KNOCKOUTS = 0.25  # per player and all-in: half of the all-ins end one of the two players
_EFFORTS = math.log(1e-8), math.log(4.0)


@dataclass(frozen=True)
class Sales:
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

    def added_to(self, schedule: Schedule, closes: float) -> Schedule:
        """A schedule with these sales, up to the end of one of its levels."""
        ends = np.asarray(schedule.ends)
        is_open = ends <= closes
        return replace(
            schedule,
            all_in_rates=np.add(schedule.all_in_rates, self.extra_all_ins * is_open),
            rebuy_chances=self.rebuy_chance * is_open,
            add_on_chances=self.add_on_chance * (ends == closes),
        )


def expected_sales(
    schedule: Schedule, players: int, rebuys: float, add_ons: float, closes: float
) -> Sales:
    """The behaviour that brings so many rebuys and add-ons, found by playing the opening out.

    One number, the effort, raises first the chance of a rebuy and then the rate of all-ins.
    """
    ends, late = np.asarray(schedule.ends), np.size(schedule.entries)
    levels = int(np.count_nonzero(ends <= closes))
    shrink = min(_MINIATURE / (players + late), 1)
    seated, joining = max(round(players * shrink), 2), round(late * shrink)
    scale, runs = (players + late) / (seated + joining), _WORK // (seated + joining)
    opening = replace(
        schedule,
        ends=ends[:levels],
        spreads=np.asarray(schedule.spreads)[:levels],
        all_in_rates=np.asarray(schedule.all_in_rates)[:levels],
        entries=(np.arange(joining) + 0.5) * closes / (joining or 1),
    )

    keenest = 1 - _QUITTERS / max(rebuys / (players + late), 1)

    @cache
    def trial(log_effort: float) -> tuple[Sales, PlayOut]:
        effort = math.exp(log_effort)
        knockouts = max(effort - keenest, 0) * rebuys
        sales = Sales(
            rebuy_chance=min(effort, keenest),
            extra_all_ins=knockouts / (_KNOCKOUTS * (players + late / 2) * closes),
        )
        stacks, rng = np.full(seated, schedule.buy_in), np.random.default_rng(0)
        rules = sales.added_to(opening, closes)
        return sales, play_out(stacks, rules, runs, rng, survivors=0, recorded=runs)

    def excess(log_effort: float) -> float:
        sales, played = trial(log_effort)
        ruins = played.rebuys.sum() + np.isfinite(played.exits).sum()  # steadier than the rebuys
        return math.log(sales.rebuy_chance * (ruins + 0.1) / runs * scale / rebuys)

    sales, played = trial(root_near(excess, 0.0, 1.2, _EFFORTS, 0.015) if rebuys else -math.inf)
    left = float(played.players_left(closes).mean()) * scale
    entered = np.searchsorted(played.entries, ends[:levels], "right")
    bought = played.history.sum(axis=2).mean(axis=0) / schedule.buy_in - entered
    shares = bought / bought[-1] if played.rebuys.any() else ends[:levels] / closes
    return replace(
        sales,
        add_on_chance=min(add_ons / left, 1),
        add_ons=min(add_ons, left),
        minutes=(0.0, *ends[:levels].tolist()),
        shares=(0.0, *shares.tolist()),
    )
