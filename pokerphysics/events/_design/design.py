"""Write a blind sheet that ends on time."""

import math
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._readers import parse_duration
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.events._design.ladder import ladder, nearest, payable_blinds
from pokerphysics.events._forecast.forecast import confidence_score, forecast, planned_event
from pokerphysics.events._forecast.profiles import Profile, usual_profile
from pokerphysics.events._forecast.results import Forecast
from pokerphysics.events._root import rough_root
from pokerphysics.events._structure import MAX_LEVELS, Structure

_USUAL_LENGTHS = np.array([1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 45, 60, 75, 90, 120])
_FIRST_DEPTH, _LEAST_DEPTH = 100, 5  # the starting stack in big blinds
_FINAL_DEPTH = 30  # big blinds in play at a usual finish
_LAST_DEPTH = 5  # big blinds in play at the sheet's last level, which few events outlast
_USUAL_GROWTH, _GROWTHS = 1.4, (1.1, 2.0)  # from one level to the next
_FINISH_SCATTER = 1.4  # the standard deviation of the finish, in levels
_ELASTICITY = 0.7  # roughly −∂ ln(time to finish) / ∂ ln ln(growth)
_RESOLUTION = 0.01  # in ln ln(growth)
_MUCH_SOONER = 0.9
_MAX_CHIPS = 20


def design(
    *,
    players: int,
    stack: float,
    finish_in: float | str,
    chips: ArrayLike,
    confidence: float = 0.5,
    profile: str | Profile | None = None,
    level_minutes: int | None = None,
    first_big_blind: float | None = None,
    ante_from: int | None = None,
    break_minutes: int = 10,
    break_every: float = 90,
    seats: int | None = None,
    paid: int | str | None = None,
    late_entries: int = 0,
    late_levels: float | None = None,
    rebuys: float = 0,
    add_ons: float = 0,
    add_on_chips: float | None = None,
) -> Forecast:
    """The gentlest rise of the blinds that ends a tournament on time.

    Parameters
    ----------
    players, stack, seats, paid, late_entries, late_levels, rebuys, add_ons, add_on_chips
        As in `forecast`.
    finish_in
        The time from the first deal to the finish, breaks included: minutes, or text such as
        ``"4h"``.
    chips
        The denominations, such as ``[25, 100, 500, 1000]``.
    confidence
        The chance of ending within that time, from 0.01 to 0.99.
    profile
        As in `forecast`. None is ``"home"`` for up to 40 entrants, and else ``"live"``.
    level_minutes
        The whole minutes of every level. None takes a usual length at which the blinds rise by
        about 40% a level.
    first_big_blind
        In chips. None starts the players with about 100 big blinds.
    ante_from
        The first level with a big-blind ante. None has no antes.
    break_minutes, break_every
        The length of a break, or 0 for none, and about how many minutes of play lie between two.

    Returns
    -------
    Forecast
        The forecast of the new sheet, which is its ``structure``.

    Examples
    --------
    >>> plan = design(players=24, stack=10_000, finish_in="4h", chips=[25, 100, 500, 1000])
    >>> plan.structure.big_blinds[:3].tolist(), plan.level_minutes
    ([100.0, 150.0, 200.0], 15.0)
    """
    target, score = parse_duration("finish_in", finish_in), confidence_score(confidence)
    pause = checks.integer("break_minutes", break_minutes, at_least=0)
    session = checks.number("break_every", break_every, at_least=1)
    if ante_from is not None:
        ante_from = checks.integer("ante_from", ante_from, at_least=1)
    stack = checks.number("stack", stack, above=0)
    denominations = _denominations(chips, stack)
    field: dict[str, Any] = {
        "players": players,
        "stack": stack,
        "seats": seats,
        "late_entries": late_entries,
        "late_levels": late_levels,
        "rebuys": rebuys,
        "add_ons": add_ons,
        "add_on_chips": add_on_chips,
    }
    flat = Structure(np.full(MAX_LEVELS, stack / _FIRST_DEPTH), 1)
    event = planned_event(flat, profile="home", **field)  # checks the field, and counts its chips
    if profile is None:
        profile = usual_profile(event.players + event.late_entries)
    payable = payable_blinds(denominations, event.most_chips)
    first = _first_small_blind(payable, stack, first_big_blind)

    rise = math.log(max(event.most_chips / (2 * first * _FINAL_DEPTH), 2))
    play, late = target * session / (session + pause), 1 + _FINISH_SCATTER * max(score, 0)
    if level_minutes is None:
        length = nearest(_USUAL_LENGTHS, play / (rise / math.log(_USUAL_GROWTH) + late))
    else:
        length = checks.integer("level_minutes", level_minutes, at_least=1, at_most=600)
    plans: list[tuple[float, Forecast]] = []

    @cache
    def finish_of(small_blinds: tuple[float, ...]) -> float:
        small, number = np.array(small_blinds), np.arange(1, len(small_blinds) + 1)
        has_break = (number % max(round(session / length), 1) == 0) & (number < number[-1])
        antes = 2 * small * (number >= (ante_from or math.inf))
        sheet = Structure(2 * small, length, antes=antes, breaks=pause * has_break)
        plan = forecast(sheet, profile=profile, paid=paid, **field)
        plans.append((float(sheet.clock_minutes(plan._course.time_at(1, score))), plan))
        return plans[-1][0]

    def time_to_spare(steepness: float) -> float:
        growth, top = math.exp(math.exp(steepness)), event.most_chips / (2 * _LAST_DEPTH)
        blinds = ladder(payable, first, growth, top, math.ceil(event.late_levels))
        return math.log(target / finish_of(tuple(blinds.tolist())))

    gentlest, steepest = np.log(np.log(_GROWTHS))
    guess = float(np.clip(math.log(rise / max(play / length - late, 1)), gentlest, steepest))
    steepness = rough_root(time_to_spare, guess, _ELASTICITY, (gentlest, steepest), _RESOLUTION)
    while time_to_spare(steepness) < 0 and steepness < steepest:
        steepness += _RESOLUTION
    return replace(_latest_on_time(plans, target), level_minutes=float(length))


def _denominations(chips: ArrayLike, stack: float) -> Array:
    values = np.unique(checks.vector("chips", chips, above=0))
    checks.integer("the number of kinds of chip", values.size, at_least=1, at_most=_MAX_CHIPS)
    if 2 * values[0] * _LEAST_DEPTH > stack:
        raise InputError(
            f"the smallest chip, {values[0]:,.10g}, makes the stack under {_LEAST_DEPTH} big "
            "blinds; give smaller chips or a larger stack"
        )
    return values


def _first_small_blind(payable: Array, stack: float, big_blind: float | None) -> float:
    if big_blind is None:
        return nearest(payable, stack / (2 * _FIRST_DEPTH))
    small = checks.number("first_big_blind", big_blind, above=0, at_most=stack / _LEAST_DEPTH) / 2
    if not math.isclose(closest := nearest(payable, small), small):
        raise InputError(
            f"these chips cannot pay blinds of {small:,.10g}/{2 * small:,.10g} in round amounts; "
            f"start with a big blind of {2 * closest:,.10g}"
        )
    return closest


def _latest_on_time(plans: list[tuple[float, Forecast]], target: float) -> Forecast:
    on_time = [plan for plan in plans if plan[0] <= target]
    if not on_time:
        raise InputError(
            f"even blinds that double at each level take {min(end for end, _ in plans):,.0f} "
            f"minutes, not {target:g}; allow more time, or shorten the levels or the breaks, or "
            "start with higher blinds"
        )
    finish, plan = max(on_time, key=lambda plan: plan[0])
    if finish >= _MUCH_SOONER * target:
        return plan
    note = (
        f"this sheet ends {target - finish:,.0f} minutes sooner than it must; longer levels or "
        "lower first blinds would use more of the time"
    )
    return replace(plan, notes=(*plan.notes, note))
