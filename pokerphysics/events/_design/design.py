"""Write a blind sheet that ends on time."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._readers import parse_duration
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.events._design.candidates import Candidates
from pokerphysics.events._design.ladder import ladders, round_blinds
from pokerphysics.events._forecast.course import Course
from pokerphysics.events._forecast.event import Event
from pokerphysics.events._forecast.notes import (
    LEAST_AT_START,
    closing_notes,
    course_notes,
    length_notes,
    profile_notes,
    start_notes,
)
from pokerphysics.events._forecast.planned import confidence_score, places_paid, planned_event
from pokerphysics.events._forecast.profiles import Profile
from pokerphysics.events._forecast.results import Forecast
from pokerphysics.events._structure import MAX_LEVELS, Structure, denominations, is_multiple

_LEAST_DEPTH, _MOST_DEPTH = 5, 500  # the starting stack in big blinds
_LAST_DEPTH = 5  # big blinds in play at the sheet's last level, which few events outlast
_LONGEST_LEVEL = 120  # minutes, as in the Main Event
_FINAL_VARIANCE = 0.03  # a first guess at Σ b² t at the finish, in minutes × (all the chips)²
_CLOSE_ENOUGH = 0.01  # no further sheet is forecast to use this share of the time more
_MOST_FORECASTS = 12
_MUCH_SOONER = 0.9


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
    re_entries: float = 0,
    rebuys: float = 0,
    add_ons: float = 0,
    add_on_chips: float | None = None,
) -> Forecast:
    """A sheet of round, evenly rising blinds that ends a tournament on time.

    Parameters
    ----------
    players, stack, profile, seats, paid
        As in `forecast`.
    late_entries, late_levels, re_entries, rebuys, add_ons, add_on_chips
        As in `forecast`.
    finish_in
        The time from the first deal to the finish, breaks included: minutes, or text such as
        ``"4h"``.
    chips
        The denominations, such as ``[25, 100, 500, 1000]``.
    confidence
        The chance of ending within that time, from 0.01 to 0.99.
    level_minutes
        The whole minutes of every level. None takes the length that uses the time.
    first_big_blind
        In chips. None starts the players with about 100 big blinds, if the time allows.
    ante_from
        The first level with a big-blind ante. None has no antes.
    break_minutes, break_every
        The length of a break, or 0 for none, and about how many minutes of play lie between two.

    Returns
    -------
    Forecast
        The forecast of the new sheet, which is its ``structure``. Its ``notes`` say if the request
        makes a poor event, and what to change.

    Examples
    --------
    >>> plan = design(players=24, stack=10_000, finish_in="4h", chips=[25, 100, 500, 1000])
    >>> plan.structure.big_blinds[:3].tolist(), plan.level_minutes
    ([100.0, 150.0, 200.0], 16.0)
    """
    target, score = parse_duration("finish_in", finish_in), confidence_score(confidence)
    pause = checks.integer("break_minutes", break_minutes, at_least=0)
    session = checks.number("break_every", break_every, at_least=1)
    antes = math.inf if ante_from is None else checks.integer("ante_from", ante_from, at_least=1)
    lengths = np.arange(1, _LONGEST_LEVEL + 1)
    if level_minutes is not None:
        given = checks.integer("level_minutes", level_minutes, at_least=1, at_most=600)
        lengths = np.array([given])
    stack, kinds = checks.number("stack", stack, above=0), denominations(chips)
    field: dict[str, Any] = {
        "players": players,
        "stack": stack,
        "profile": profile,
        "seats": seats,
        "late_entries": late_entries,
        "late_levels": late_levels,
        "re_entries": re_entries,
        "rebuys": rebuys,
        "add_ons": add_ons,
        "add_on_chips": add_on_chips,
    }
    firsts = _first_big_blinds(kinds, stack, first_big_blind)
    # Any sheet will do to check the field, and to count its chips.
    event = planned_event(Structure(np.full(MAX_LEVELS, firsts[0]), 1), **field)
    places = None if paid is None else places_paid(paid, event.people, re_entries)
    sheets = Candidates(event, _ladders(event, kinds, firsts), lengths, antes, pause, session)
    finish, course = _best(sheets, lambda sheet: planned_event(sheet, **field), target, score)

    event, length = course.event, float(course.event.structure.minutes[0])
    notes = [
        *start_notes(event, _deeper_start(kinds, stack, first_big_blind)),
        *length_notes(length),
        *closing_notes(event),
        *profile_notes(event),
        *course_notes(course),
    ]
    if finish < _MUCH_SOONER * target:
        notes.append(
            f"this sheet ends {target - finish:,.0f} minutes sooner than it must; other levels, a "
            "larger stack or lower first blinds would use more of the time"
        )
    return Forecast(event.structure, event.profile, 0.0, places, length, (*notes,), _course=course)


def _first_big_blinds(chips: Array, stack: float, given: float | None) -> list[float]:
    """The big blinds with which the sheet may start."""
    if 2 * chips[0] * _LEAST_DEPTH > stack:
        raise InputError(
            f"the smallest chip, {chips[0]:,.10g}, makes the stack under {_LEAST_DEPTH} big "
            "blinds; give smaller chips or a larger stack"
        )
    blinds = round_blinds(chips, stack / _LEAST_DEPTH)
    if not blinds.size:
        raise InputError(
            "these chips pay no round blinds that the stack can afford; give values such as 25, "
            "100 and 500"
        )
    if given is None:
        return list(blinds[blinds >= min(stack / _MOST_DEPTH, blinds[-1])].tolist())
    blind = checks.number("first_big_blind", given, above=0, at_most=stack / _LEAST_DEPTH)
    if not is_multiple(blind / 2, chips).any():
        raise InputError(
            f"these chips cannot pay blinds of {blind / 2:,.10g}/{blind:,.10g}; start with a big "
            f"blind of {blinds[np.abs(np.log(blinds / blind)).argmin()]:,.10g}"
        )
    return [blind]


def _deeper_start(chips: Array, stack: float, first_big_blind: float | None) -> str | None:
    """What to change if the start is too short; None if it is the first big blind as given."""
    if 2 * chips[0] > (highest := stack / LEAST_AT_START):
        return (
            f"give a stack of {2 * chips[0] * LEAST_AT_START:,.10g}, or add a chip of "
            f"{highest / 2:,.10g} or less: the smallest, {chips[0]:,.10g}, allows no lower blinds"
        )
    return "allow more time, or shorter levels" if first_big_blind is None else None


def _ladders(event: Event, chips: Array, firsts: list[float]) -> list[Array]:
    """The ladders on which a new stack is still a big blind when entry closes."""
    last_open = max(math.ceil(event.late_levels), 1) - 1
    found = ladders(chips, firsts, event.most_chips / _LAST_DEPTH)
    if usable := [b for b in found if b.size > last_open and b[last_open] <= event.stack]:
        return usable
    raise InputError("late entrants would have less than a big blind; close entry sooner")


def _best(
    sheets: Candidates, event_of: Callable[[Structure], Event], target: float, score: float
) -> tuple[float, Course]:
    """The sheet on time with the least cost and unused time: its finish, and its course.

    Each round forecasts the sheet that looks best, which corrects the finishes of the others.
    """
    variance = _FINAL_VARIANCE * sheets.event.most_chips**2
    known = np.full(sheets.costs.shape, np.nan)
    courses: dict[tuple[int, int], Course] = {}
    while True:
        is_known = ~np.isnan(known)
        others = sheets.finishes(variance) if len(courses) < _MOST_FORECASTS else math.inf
        finishes = np.where(is_known, known, others)
        costs = sheets.costs - finishes / target - _CLOSE_ENOUGH * is_known
        on_time = finishes <= target
        ranks = np.where(on_time, costs, math.inf) if on_time.any() else finishes
        best = ladder, length = divmod(int(ranks.argmin()), ranks.shape[1])
        if is_known[best]:
            break
        sheet = sheets.sheet(ladder, length)
        courses[best] = Course(event_of(sheet))
        minutes = courses[best].time_at(1, score)
        known[best] = sheet.clock_minutes(minutes)
        variance = sheets.variance(ladder, length, minutes)
    if not on_time[best]:
        raise InputError(
            f"even the steepest sheet takes {known[best]:,.0f} minutes, not {target:g}; allow more "
            "time, or shorten the levels or the breaks, or start with higher blinds"
        )
    return float(known[best]), courses[best]
