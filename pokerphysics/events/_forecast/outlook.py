"""What one player can expect of an event: by play-out in a small field, else by the adjoint."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.events._forecast.endgame import paces, scores
from pokerphysics.events._forecast.event import Event, solver_errors
from pokerphysics.prizes._play_out import play_out
from pokerphysics.solvers import solve_backward

_MOST_PLAYED = 150
_MOST_WITH_ADD_ONS = 1000  # the backward equation has no add-ons, so more are played out
_WORK = 600_000  # players × runs
_LEAST_RUNS, _MOST_RUNS = 4000, 40_000
_TOLERANCE = 1e-2  # the solver does far better than this


@dataclass(frozen=True)
class Outlook:
    """The prospects of a player of average skill who buys no more chips.

    Attributes
    ----------
    stack
        The player's chips at the forecast's start.
    cash, final_table, win
        The chances of a paid place (None if the places paid are unknown), of the last table and
        of first place.
    minutes
        The minutes of play for which the stack can expect to last.
    value
        The expected prize; None without payouts.
    """

    stack: float
    cash: float | None
    final_table: float
    win: float
    minutes: float
    value: float | None


def outlook(event: Event, stack: float, paid: int | None, payouts: ArrayLike | None) -> Outlook:
    """The prospects of one of the players at the event's start, who holds `stack`."""
    stack, chips = checks.number("stack", stack, above=0), float(event.present.sum())
    if stack >= chips:
        raise InputError(
            f"a stack of {stack:,.10g} leaves the others nothing of the {chips:,.10g} chips in "
            "play; check it, the players and the starting stack"
        )
    field = event.present.size + event.entry_times(event.start).size
    prizes = None if payouts is None else _prizes(payouts, event.people)
    if paid is None and prizes is not None:
        paid = prizes.size
    if event.add_on_is_due and field > _MOST_WITH_ADD_ONS:
        raise InputError(
            f"one stack's prospects before the add-ons need a field of at most "
            f"{_MOST_WITH_ADD_ONS:,}; count the add-ons as rebuys, or go on from a later level"
        )
    method = _played if field <= _MOST_PLAYED or event.add_on_is_due else _solved
    places = np.minimum([paid or 1, event.profile.seats, 1], field)
    ladder = np.zeros(field)
    if prizes is not None:
        ladder[: prizes.size] = prizes[:field]
    chances, minutes, value = method(event, stack, places, ladder)
    # Every bet is fair, so the chance of winning is known. It corrects the method's own.
    win = stack / float(event.chips(np.inf))
    value += float((win - chances[-1]) * (ladder[0] - ladder[1]))
    cash, final_table, _ = np.where(places == 1, win, np.maximum(chances, win)).tolist()
    return Outlook(
        stack, cash if paid else None, final_table, win, minutes, None if prizes is None else value
    )


def _prizes(payouts: ArrayLike, entrants: int) -> Array:
    prizes = np.trim_zeros(checks.vector("payouts", payouts, at_least=0), "b")
    checks.integer("the number of prizes", prizes.size, at_least=1, at_most=entrants)
    return prizes


def _played(event: Event, stack: float, places: Array, prizes: Array) -> tuple[Array, float, float]:
    """The player takes the seat with the nearest stack, and the others share the difference."""
    present = np.sort(event.present)
    seat = int(np.abs(present - stack).argmin())
    others = np.delete(present, seat)
    others *= (present.sum() - stack) / others.sum()
    schedule = replace(event.schedule(event.start, event.sales), first_buys=False)
    runs = int(np.clip(_WORK / (present.size + np.size(schedule.entries)), _LEAST_RUNS, _MOST_RUNS))
    rng, speeds = np.random.Generator(np.random.SFC64(1)), paces(event, scores(runs))
    exits = play_out(np.append(stack, others), schedule, runs, rng, paces=speeds).exits
    finished = (exits >= exits[:, :1]).sum(axis=1)
    lasted = np.minimum(exits[:, 0], np.where(np.isfinite(exits), exits, 0).max(axis=1))
    value = float(prizes[finished - 1].mean())
    return (finished[:, None] <= places).mean(axis=0), float(lasted.mean()), value


def _solved(event: Event, stack: float, places: Array, prizes: Array) -> tuple[Array, float, float]:
    with solver_errors():
        prospects = solve_backward(
            event.tournament, event.stacks, event.start * event.pace, rebuys=False, tol=_TOLERANCE
        )
        value = float(prospects.value(stack, prizes)) if prizes.any() else 0.0
        minutes = float(prospects.lifetime(stack)) / event.pace
        return prospects.chance_of_top(places, stack), minutes, value
