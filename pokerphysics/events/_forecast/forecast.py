"""Forecast a real tournament from its blind sheet."""

import math
import re
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from pokerphysics._readers import parse_duration
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.events._forecast.adjust import MOST_PACE, continued, ending_on_time, recalibrated
from pokerphysics.events._forecast.course import Course
from pokerphysics.events._forecast.event import Event
from pokerphysics.events._forecast.notes import course_notes, profile_notes
from pokerphysics.events._forecast.profiles import Profile
from pokerphysics.events._forecast.results import Forecast
from pokerphysics.events._observations import Observations
from pokerphysics.events._structure import Structure

_MAX_PLAYERS = 1_000_000
_MAX_REBUYS = 10  # for each player
_MAX_ADD_ON = 100  # starting stacks
_MAX_STACKS = 100_000
_MAX_DEPTH = 100_000
_CHIPS_ASTRAY = 0.05
_AFTER_LEVEL = "--after-level (after_level= in Python)"
_LATE_ENTRY = "--late-entries and --late-levels (late_entries= and late_levels= in Python)"


def forecast(
    structure: Structure,
    *,
    players: int,
    stack: float,
    profile: str | Profile = "live",
    seats: int | None = None,
    paid: int | str | None = None,
    late_entries: int = 0,
    late_levels: float | None = None,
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
        ``"home"``, ``"live"``, ``"online"``, or a `Profile` of your own.
    seats
        Players at a full table. None is the profile's: 8 online, and else 9.
    paid
        The places paid, for the time of the bubble: a number, or a share such as ``"15%"``.
    late_entries, late_levels
        How many more people enter, at a steady rate over this many levels.
    rebuys
        The expected number of rebuys and re-entries during `late_levels`. Each refills the seat of
        a player who has lost everything, with the starting stack.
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
        ``"5h"``. The levels still to start get the one length that meets it.
    confidence
        The chance of ending within `finish_in`, from 0.01 to 0.99. None is 0.5.

    Examples
    --------
    >>> sheet = Structure([100, 200, 300, 500, 800, 1200, 2000, 3000, 5000, 8000], minutes=20)
    >>> forecast(sheet, players=12, stack=5000).finish.level
    9
    """
    event = planned_event(
        structure,
        players,
        stack,
        profile,
        seats,
        late_entries,
        late_levels,
        rebuys,
        add_ons,
        add_on_chips,
    )
    places = None if paid is None else _places_paid(paid, event.players + event.late_entries)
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
    notes = profile_notes(event)
    if observed is not None:
        event = _with_counts(event, observed, notes)
    if stacks is not None:
        event = _with_stacks(event, stacks, after_level, notes)
    course = Course(event) if target is None else ending_on_time(event, target, score)
    used = course.event.structure
    length = None if target is None else float(used.minutes[-1])
    notes += course_notes(course)
    return Forecast(used, event.profile, event.start, places, length, tuple(notes), _course=course)


def planned_event(
    structure: object,
    players: int,
    stack: float,
    profile: str | Profile,
    seats: int | None,
    late_entries: int,
    late_levels: float | None,
    rebuys: float,
    add_ons: float,
    add_on_chips: float | None,
) -> Event:
    """The event at its first deal, from the arguments of `forecast`, checked."""
    if not isinstance(structure, Structure):
        raise InputError(
            f"structure must be a Structure, as from read_structure; got {checks.shown(structure)}"
        )
    play = profile if isinstance(profile, Profile) else Profile.named(profile)
    players = checks.integer("players", players, at_least=2, at_most=_MAX_PLAYERS)
    stack = checks.number("stack", stack, above=0)
    _check_depth("the starting stack", stack, float(structure.big_blinds[0]))
    event = Event(structure, players, stack, play if seats is None else replace(play, seats=seats))
    return _with_late_entry(event, late_levels, late_entries, rebuys, add_ons, add_on_chips)


def _check_depth(what: str, chips: float, big_blind: float) -> None:
    if not 1 <= chips / big_blind <= _MAX_DEPTH:
        raise InputError(
            f"{what} is {chips / big_blind:.3g} big blinds of {big_blind:,.10g}, but must be from "
            f"1 to {_MAX_DEPTH:,}; give stacks and blinds in the same chips"
        )


def _with_late_entry(
    event: Event,
    levels: float | None,
    entries: int,
    rebuys: float,
    add_ons: float,
    add_on: float | None,
) -> Event:
    entries = checks.integer("late_entries", entries, at_least=0, at_most=_MAX_PLAYERS)
    people = event.players + entries
    rebuys = checks.number("rebuys", rebuys, at_least=0, at_most=_MAX_REBUYS * people)
    add_ons = checks.number("add_ons", add_ons, at_least=0, at_most=people)
    if add_on is not None and not add_ons:
        raise InputError("an add-on's chips need their number too: --add-ons (add_ons= in Python)")
    size = event.stack if add_on is None else add_on
    size = checks.number("add_on_chips", size, above=0, at_most=_MAX_ADD_ON * event.stack)
    if levels is not None:
        levels = checks.number("late_levels", levels, above=0, at_most=len(event.structure))
    if not (entries or rebuys or add_ons):
        return event
    if levels is None:
        raise InputError(
            "late entries, rebuys and add-ons need the level after which they close; give "
            "--late-levels (late_levels= in Python)"
        )
    if (entries or rebuys) and event.structure.big_blinds[: math.ceil(levels)].max() > event.stack:
        raise InputError("late entrants would have less than a big blind; close entry sooner")
    return replace(
        event, late_entries=entries, late_levels=levels, rebuys=rebuys, add_ons=add_ons, add_on=size
    )


def _places_paid(paid: int | str, entrants: int) -> int:
    """A number of places, or a percentage of the entrants, which is rounded up."""
    if isinstance(paid, str) and (match := re.fullmatch(r"\s*(\d*[.,]?\d+)\s*%\s*", paid)):
        percent = float(match[1].replace(",", "."))
        percent = checks.number("the percentage paid", percent, above=0, at_most=100)
        return max(math.ceil(round(percent * entrants / 100, 9)), 1)
    if isinstance(paid, str):
        raise InputError(f"paid takes a number, or a share such as 15%; got {checks.shown(paid)}")
    return checks.integer("paid", paid, at_least=1, at_most=entrants)


def confidence_score(confidence: float) -> float:
    """The standard deviations by which the finish must be early, to be on time so often."""
    return float(ndtri(checks.number("confidence", confidence, at_least=0.01, at_most=0.99)))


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
    if counts.max() > (entrants := event.players + event.late_entries):
        raise InputError(
            f"{counts.max():,.0f} players were counted, but only {entrants:,} entered; raise "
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
    _check_depth("the average stack", chips.mean(), float(event.big_blinds[event.level_at(minute)]))
    share = chips.sum() / event.chips_sold(minute)
    if abs(share - 1) > _CHIPS_ASTRAY:
        notes.append(
            f"the stacks hold {share:.0%} of the chips that the entrants brought; the forecast "
            "takes them for the whole field"
        )
    return continued(event, minute, chips)
