"""Forecast a real tournament from its blind sheet."""

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._readers import parse_duration
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.events._forecast.adjust import MOST_PACE, continued, ending_on_time, recalibrated
from pokerphysics.events._forecast.course import Course
from pokerphysics.events._forecast.event import Event
from pokerphysics.events._forecast.notes import (
    closing_notes,
    course_notes,
    length_notes,
    profile_notes,
    start_notes,
)
from pokerphysics.events._forecast.planned import (
    check_depth,
    confidence_score,
    places_paid,
    planned_event,
)
from pokerphysics.events._forecast.profiles import Profile
from pokerphysics.events._forecast.results import Forecast
from pokerphysics.events._observations import Observations
from pokerphysics.events._structure import Structure

_MAX_STACKS = 100_000
_CHIP_TOLERANCE = 0.05  # stacks that miss the chips sold by a larger share earn a note
_LEAST_CHIPS = 0.8  # and a list with less than this share of the starting chips lacks players
_AFTER_LEVEL = "--after-level (after_level= in Python)"
_LATE_ENTRY = "--late-entries and --late-levels (late_entries= and late_levels= in Python)"


def forecast(
    structure: Structure,
    *,
    players: int,
    stack: float,
    profile: str | Profile | None = None,
    seats: int | None = None,
    paid: int | str | None = None,
    late_entries: int = 0,
    late_levels: float | None = None,
    re_entries: float = 0,
    rebuys: float = 0,
    add_ons: float = 0,
    add_on_chips: float | None = None,
    observed: Observations | None = None,
    stacks: ArrayLike | None = None,
    after_level: float | None = None,
    finish_in: float | str | None = None,
    confidence: float | None = None,
) -> Forecast:
    """Forecast the field, the stacks and the finish of a tournament from its blind structure.

    A large field follows the Fokker–Planck equation. A small one, and the end of a large one, is
    played out some thousands of times with a fixed seed.

    Parameters
    ----------
    structure
        The levels and breaks, as `read_structure` gives them. If the sheet runs out, levels are
        added at its closing trend, and a note says so.
    players
        The players at the first deal; or all the entrants, if `late_entries` is left out.
    stack
        The starting stack, in chips.
    profile
        ``"home"``, ``"live"``, ``"online"``, or a `Profile` of your own. None is ``"home"`` for
        up to 40 people, late entrants included, and else ``"live"``.
    seats
        Players at a full table. None is the profile's: 8 online, and else 9.
    paid
        The places paid, for the time of the bubble: a number, or a share of the entries such as
        ``"15%"``, which is rounded up.
    late_entries, late_levels
        How many more people enter, at a steady rate over this many levels.
    re_entries, rebuys
        How many of each are expected during `late_levels`. Both give a player who has lost
        everything the starting stack again. A re-entry counts as an entry, and a rebuy does not.
    add_ons, add_on_chips
        The expected number of add-ons when `late_levels` end, and the chips in each. None is the
        starting stack.
    observed
        The players left so far. The pace is refitted to them, and the forecast goes on from the
        last count.
    stacks
        Every remaining player's chips, to go on from.
    after_level
        The levels completed when `stacks` were counted; 6.5 is half-way through the seventh. None
        is the time of the last count in `observed`, or else the time forecast for so many players.
    finish_in
        The time from the first deal to the finish, breaks included: minutes, or text such as
        ``"5h"``. The levels still to start get the most whole minutes that meet it.
    confidence
        The chance of ending within `finish_in`, from 0.01 to 0.99. None is 0.5.

    Examples
    --------
    >>> sheet = Structure([100, 200, 300, 500, 800, 1200, 2000, 3000, 5000, 8000], minutes=20)
    >>> forecast(sheet, players=12, stack=5000).finish.level
    8
    """
    event = planned_event(
        structure,
        players=players,
        stack=stack,
        profile=profile,
        seats=seats,
        late_entries=late_entries,
        late_levels=late_levels,
        re_entries=re_entries,
        rebuys=rebuys,
        add_ons=add_ons,
        add_on_chips=add_on_chips,
    )
    places = None if paid is None else places_paid(paid, event.people, re_entries)
    target = None if finish_in is None else parse_duration("finish_in", finish_in)
    if target is None and confidence is not None:
        raise InputError(
            "a confidence is that of ending on time; give the time too, with --finish-in or "
            "--finish-at (finish_in= in Python)"
        )
    score = 0.0 if confidence is None else confidence_score(confidence)
    if stacks is None and after_level is not None:
        raise InputError(
            f"{_AFTER_LEVEL} says when the stacks, or the players --left, were counted; give them "
            "too"
        )
    is_under_way = observed is not None or stacks is not None
    notes = [] if is_under_way else [*start_notes(event), *closing_notes(event)]
    notes += profile_notes(event)
    if observed is not None:
        event = _with_counts(event, observed, notes)
    if stacks is not None:
        event = _with_stacks(event, stacks, after_level, notes)
    course = Course(event) if target is None else ending_on_time(event, target, score)
    used = course.event.structure
    length = None if target is None else float(used.minutes[-1])
    notes = [*length_notes(length), *notes, *course_notes(course)]
    return Forecast(used, event.profile, event.start, places, length, tuple(notes), _course=course)


def _with_counts(event: Event, observed: object, notes: list[str]) -> Event:
    if not isinstance(observed, Observations):
        raise InputError(
            "observed must be Observations, as from read_observations; got "
            f"{checks.shown(observed)}"
        )
    # Of several counts at one minute of play, as in a break, the last one stands.
    minutes, last = np.unique(observed.play_minutes(event.structure)[::-1], return_index=True)
    counts = observed.players_left[::-1][last]
    _check_counts(event, minutes, counts)
    if minutes[-1] == 0:
        return event
    result = recalibrated(event, minutes[minutes > 0], counts[minutes > 0])
    factor = result.profile.deals_per_hour / event.profile.deals_per_hour
    note = f"the counts so far suggest {factor:.2f} times the profile's pace"
    if max(factor, 1 / factor) > MOST_PACE / 2:
        note += "; that is so far off that the inputs need a check"
    notes.append(note)
    return result


def _check_counts(event: Event, minutes: Array, counts: Array) -> None:
    """Refuse counts of players that this event cannot have had, or that leave nothing to do."""
    if counts.max() > event.people:
        raise InputError(
            f"{counts.max():,.0f} players were counted, but only {event.people:,} entered; raise "
            f"the number of players, or give {_LATE_ENTRY}"
        )
    if (rises := np.flatnonzero((np.diff(counts) > 0) & (minutes[:-1] >= event.entry_closes))).size:
        raise InputError(
            f"the field grows after minute {minutes[rises[0]]:g} of play, with entry closed; "
            f"cover that time with {_LATE_ENTRY}"
        )
    if counts[-1] > _MAX_STACKS:
        raise InputError(f"a forecast goes on from at most {_MAX_STACKS:,} players; count later")
    if counts[-1] < 2:
        raise InputError("one player is left, so the tournament is over; give earlier counts")
    if minutes[-1] > event.structure.ends[-1]:
        raise InputError(
            f"players were counted after {minutes[-1]:g} minutes of play, but the sheet ends "
            f"after {event.structure.ends[-1]:g}; add the missing levels"
        )


def _with_stacks(event: Event, stacks: ArrayLike, level: float | None, notes: list[str]) -> Event:
    chips = checks.vector("stacks", stacks, at_least=0)
    chips = chips[chips > 0]
    checks.integer("the number of stacks", chips.size, at_least=2, at_most=_MAX_STACKS)
    if level is not None:
        level = checks.number("after_level", level, at_least=0, at_most=len(event.structure))
        minute = event.minute_after(level)
    elif event.stacks is not None:
        minute = event.start
    else:
        minute = min(Course(event).time_at(chips.size), event.structure.ends[-1])
        notes.append(
            f"took the stacks to be from level {event.level_at(minute) + 1}, when so many players "
            f"are expected; if that is wrong, give {_AFTER_LEVEL}"
        )
    if minute < event.start:
        raise InputError("the stacks are older than the last count; leave out one or the other")
    _check_counts(event, np.array([minute]), np.array([float(chips.size)]))
    check_depth("the average stack", chips.mean(), float(event.big_blinds[event.level_at(minute)]))
    if chips.sum() < _LEAST_CHIPS * event.players * event.stack:
        raise InputError(
            f"the {chips.size:,} stacks hold {chips.sum():,.0f} chips, but {event.players:,} "
            f"players brought {event.players * event.stack:,.0f}; give everyone's stack, or "
            "correct the number of players or the starting stack"
        )
    share = chips.sum() / event.chips_sold(minute)
    if abs(share - 1) > _CHIP_TOLERANCE:
        notes.append(
            f"the stacks hold {share:.0%} of the chips that the entrants brought; the forecast "
            "takes them for the whole field"
        )
    return continued(event, minute, chips)
