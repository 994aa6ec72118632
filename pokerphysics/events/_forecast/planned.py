"""An event before its first deal, from the arguments that `forecast` and `design` share."""

import math
import re
from dataclasses import replace

from scipy.special import ndtri

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics.events._forecast.event import Event
from pokerphysics.events._forecast.profiles import Profile, usual_profile
from pokerphysics.events._structure import Structure

_MAX_PLAYERS = 1_000_000
_MAX_REBUYS = 10  # for each player, re-entries included
_MAX_ADD_ON = 100  # starting stacks
_MAX_DEPTH = 100_000


def planned_event(
    structure: object,
    *,
    players: int,
    stack: float,
    profile: str | Profile | None,
    seats: int | None,
    late_entries: int,
    late_levels: float | None,
    re_entries: float,
    rebuys: float,
    add_ons: float,
    add_on_chips: float | None,
) -> Event:
    """The event, checked. Re-entries play as rebuys do, so it counts them among its rebuys."""
    if not isinstance(structure, Structure):
        raise InputError(
            f"structure must be a Structure, as from read_structure; got {checks.shown(structure)}"
        )
    players = checks.integer("players", players, at_least=2, at_most=_MAX_PLAYERS)
    late = checks.integer("late_entries", late_entries, at_least=0, at_most=_MAX_PLAYERS)
    people = players + late
    stack = checks.number("stack", stack, above=0)
    check_depth("the starting stack", stack, float(structure.big_blinds[0]))
    if not isinstance(profile, Profile):
        profile = Profile.named(usual_profile(people) if profile is None else profile)
    if seats is not None:
        profile = replace(profile, seats=seats)

    most = _MAX_REBUYS * people
    returns = checks.number("re_entries", re_entries, at_least=0, at_most=most)
    returns += checks.number("rebuys", rebuys, at_least=0, at_most=most - returns)
    add_ons = checks.number("add_ons", add_ons, at_least=0, at_most=people)
    if add_on_chips is not None and not add_ons:
        raise InputError("an add-on's chips need their number too: --add-ons (add_ons= in Python)")
    add_on = stack if add_on_chips is None else add_on_chips
    add_on = checks.number("add_on_chips", add_on, above=0, at_most=_MAX_ADD_ON * stack)

    levels = 0.0
    if late_levels is not None:
        levels = checks.number("late_levels", late_levels, at_least=0.01, at_most=len(structure))
    elif late or returns or add_ons:
        raise InputError(
            "late entries, re-entries, rebuys and add-ons need the level after which they close; "
            "give --late-levels (late_levels= in Python)"
        )
    if (late or returns) and structure.big_blinds[: math.ceil(levels)].max() > stack:
        raise InputError("late entrants would have less than a big blind; close entry sooner")
    return Event(structure, players, stack, profile, late, levels, returns, add_ons, add_on)


def check_depth(what: str, chips: float, big_blind: float) -> None:
    """Refuse a stack that is so few or so many big blinds that the units must differ."""
    if not 1 <= chips / big_blind <= _MAX_DEPTH:
        raise InputError(
            f"{what} is {chips / big_blind:.3g} big blinds of {big_blind:,.10g}, but must be from "
            f"1 to {_MAX_DEPTH:,}; give stacks and blinds in the same chips"
        )


def places_paid(paid: int | str, people: int, re_entries: float) -> int:
    """A number of places, or a percentage of the entries, rounded up. Nobody is paid twice."""
    if isinstance(paid, str) and (match := re.fullmatch(r"\s*(\d*[.,]?\d+)\s*%\s*", paid)):
        percent = float(match[1].replace(",", "."))
        percent = checks.number("the percentage paid", percent, above=0, at_most=100)
        return min(max(math.ceil(round(percent * (people + re_entries) / 100, 9)), 1), people)
    if isinstance(paid, str):
        raise InputError(f"paid takes a number, or a share such as 15%; got {checks.shown(paid)}")
    return checks.integer("paid", paid, at_least=1, at_most=people)


def confidence_score(confidence: float) -> float:
    """The standard deviations by which the finish must be early, to be on time so often."""
    return float(ndtri(checks.number("confidence", confidence, at_least=0.01, at_most=0.99)))
