"""What the reader of a forecast should know about it."""

import math

import numpy as np

from pokerphysics.events._forecast.course import SCORE, Course
from pokerphysics.events._forecast.event import Event
from pokerphysics.events._forecast.profiles import HOME_FIELD, usual_profile

# Below any of these, an event is more luck than play.
LEAST_AT_START, LEAST_AT_CLOSE = 50, 15  # the starting stack in big blinds: first deal, last entry
LEAST_MINUTES = 8  # of a level

_DEEPEST_FINISH = 500  # big blinds in play; the Main Event ends with about 120


def profile_notes(event: Event) -> list[str]:
    """Say what the profile rests on, where that is little, and point a small field to its own."""
    name, usual = event.profile.name, usual_profile(event.people)
    if usual == "home" and name in ("live", "online"):
        return [
            f"the {name} profile is fitted to large fields; for a home or club game give "
            '--profile home (profile="home" in Python)'
        ]
    basis = {
        "home": f"the default for up to {HOME_FIELD} people, is fitted to one league of 4 to 23",
        "live": f"the default for over {HOME_FIELD} people, is fitted to the 2024 Main Event alone",
    }
    return [f"the {name} profile, {basis[name]}"] if name in basis else []


def length_notes(minutes: float | None) -> list[str]:
    """Say so if the level length that was found makes a poor event, and what to change."""
    if minutes is None or minutes >= LEAST_MINUTES:
        return []
    return [
        f"{minutes:g}-minute levels leave too few deals to play; for {LEAST_MINUTES} minutes or "
        "more, allow more time, or cut the breaks, the stack or the rebuys"
    ]


def start_notes(event: Event, remedy: str | None = None) -> list[str]:
    """Say so if the first stacks are too short. A `remedy` replaces that of a lower big blind."""
    blind = event.structure.big_blinds[0]
    if event.stack / blind >= LEAST_AT_START:
        return []
    remedy = remedy or f"start at a big blind of {event.stack / LEAST_AT_START:,.10g} or less"
    return [
        f"players start with only {math.floor(event.stack / blind)} big blinds; for "
        f"{LEAST_AT_START}, {remedy}"
    ]


def closing_notes(event: Event) -> list[str]:
    """Say so if the last to enter have too short a stack, and what to change."""
    depths = event.stack / event.structure.big_blinds[: math.ceil(event.late_levels)]
    if not (too_short := depths < LEAST_AT_CLOSE).any():
        return []
    last = too_short.argmax()
    remedy = f"close it after level {last}" if last else "start with lower blinds"
    return [
        f"entry closes with a new stack of only {math.floor(depths.min())} big blinds; for "
        f"{LEAST_AT_CLOSE}, {remedy}"
    ]


def course_notes(course: Course) -> list[str]:
    """Say where the event that was solved departs from the one given, or from real ones."""
    event = course.event
    return _add_on_notes(event) + _rate_notes(event) + _sheet_notes(course) + _finish_notes(course)


def _add_on_notes(event: Event) -> list[str]:
    """Say so if the add-ons outnumber the players who are there to buy them."""
    bought = event.purchases.add_ons
    note = f"only about {bought:,.0f} players are left to take the {event.add_ons:,.0f} add-ons"
    return [note] if round(bought) < round(event.add_ons) else []


def _rate_notes(event: Event) -> list[str]:
    """Say so if the sheet is slower than those for which the profile's all-in rate holds."""
    note = (
        f"the blinds take {event.doubling_minutes:,.0f} minutes to double, so stacks stay deep and "
        f"the all-in rate is taken as {event.all_in_shares[-1]:.0%} of the profile's"
    )
    return [note] if event.all_in_shares[-1] < 0.995 else []


def _sheet_notes(course: Course) -> list[str]:
    """Say so if the sheet runs out before the tournament does, or well may."""
    event = course.event
    end, last = np.asarray(event.structure.ends[-1]), len(event.structure)
    if course.finish > end:
        what = (
            f"runs out after level {last}, with about {course.players_left(end):,.0f} players left"
        )
    elif course.time_at(1, SCORE) > end:
        what = f"may run out, if the tournament goes beyond level {last}"
    else:
        return []
    return [
        f"the sheet {what}; later levels are taken to last {event.minutes[-1]:g} minutes and to "
        f"raise the blinds by {event.growth - 1:.0%} each"
    ]


def _finish_notes(course: Course) -> list[str]:
    """Say so if an all-in rate that the user has fixed outruns the blinds."""
    event = course.event
    in_play = event.chips(course.finish) / event.big_blinds[event.level_at(course.finish)]
    note = (
        f"the forecast ends with {in_play:,.0f} big blinds in play, which real events do not; the "
        "levels are too long for this profile's all-in rate, so expect a later finish"
    )
    return [note] if in_play > _DEEPEST_FINISH and event.profile.slowest_doubling is None else []
