"""What one player can expect of an event: by play-out in a small field, else by the adjoint."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Stored
from pokerphysics._support.types import Array
from pokerphysics.events._forecast.endgame import paces, scores
from pokerphysics.events._forecast.event import Event, solver_errors
from pokerphysics.solvers import solve_backward

# The backward equation is for a small share of a large field, and has no add-ons. The rest is
# played out: up to so many players in any case, with add-ons to come, and for a large share.
_MOST_PLAYED, _MOST_WITH_ADD_ONS, _MOST_WITH_LARGE_SHARE = 150, 1000, 20_000
_LARGE_SHARE = 0.02  # of the chips; at 3%, the equation can be 2% off in the chance to cash
_BATCH, _LEAST_BATCH = 100_000, 100  # what is played at once: in players × runs, and in runs
_LEAST_RUNS, _MOST_WORK = 2000, 8_000_000  # the second is players × runs
_VALUE_ERROR, _CHANCE_ERROR = 0.007, 0.005  # the standard errors sought; the first is relative
_TOLERANCE = 1e-2  # the solver does far better than this

_Answers: TypeAlias = tuple[Array, float, float, float | None]
"""The chances of the top places asked for, the minutes of play, the value and its error."""


@dataclass(frozen=True)
class Outlook(Stored):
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
    value_error
        Its standard error. None without payouts, or if it is from the backward equation.
    """

    stack: float
    cash: float | None
    final_table: float
    win: float
    minutes: float
    value: float | None
    value_error: float | None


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
    places = np.minimum([paid or 1, event.profile.seats], field)
    ladder = np.zeros(field)
    if prizes is not None:
        ladder[: prizes.size] = prizes[:field]
    win = stack / float(event.chips(np.inf))  # since every bet is fair
    most = _MOST_WITH_LARGE_SHARE if win > _LARGE_SHARE else _MOST_PLAYED
    method = _played if field <= most or event.add_on_is_due else _solved
    chances, minutes, value, error = method(event, stack, win, places, ladder)
    cash, final_table = np.where(places == 1, win, np.clip(chances, win, 1)).tolist()
    money = (None, None) if prizes is None else (value, error)
    return Outlook(stack, cash if paid else None, final_table, win, minutes, *money)


def _prizes(payouts: ArrayLike, entrants: int) -> Array:
    prizes = np.trim_zeros(checks.vector("payouts", payouts, at_least=0), "b")
    checks.integer("the number of prizes", prizes.size, at_least=1, at_most=entrants)
    return prizes


def _played(
    event: Event, stack: float, win: float, places: NDArray[np.int64], prizes: Array
) -> _Answers:
    """The player takes the seat with the nearest stack, and the others share the difference."""
    present = np.sort(event.present)
    others = np.delete(present, np.abs(present - stack).argmin())
    stacks = np.append(stack, others * (present.sum() - stack) / others.sum())
    play_out, rng = event.play_out(event.start), np.random.Generator(np.random.SFC64(1))
    steps = prizes - np.append(prizes[1:], 0)  # what reaching the top k adds
    speeds = paces(event, scores(max(_BATCH // prizes.size, _LEAST_BATCH)))
    samples = np.empty((0, places.size + 3))
    while True:
        played = play_out.runs(stacks, speeds.size, rng, paces=speeds, tagged=True)
        values = win * steps[0] + played.in_top[:, 1:] @ steps[1:]
        gains = played.in_top[:, 0] * played.stacks[:, 0] - stack  # whose mean is 0
        batch = [played.in_top[:, places - 1], played.lifetimes / event.pace, values, gains]
        samples = np.vstack([samples, np.column_stack(batch)])
        means, errors = _with_control_variate(samples[:, :-1], samples[:, -1])
        is_precise = errors[-1] <= _VALUE_ERROR * means[-1] and errors[:-2].max() <= _CHANCE_ERROR
        if (is_precise and len(samples) >= _LEAST_RUNS) or len(samples) * prizes.size > _MOST_WORK:
            return means[:-2], float(means[-2]), float(means[-1]), float(errors[-1])


def _with_control_variate(samples: Array, control: Array) -> tuple[Array, Array]:
    """The means of the columns and their standard errors, less the noise of a zero-mean control."""
    centred = control - control.mean()
    slopes = centred @ samples / (centred @ centred or 1.0)
    corrected = samples - np.outer(control, slopes)
    return corrected.mean(axis=0), corrected.std(axis=0) / math.sqrt(control.size)


def _solved(
    event: Event, stack: float, win: float, places: NDArray[np.int64], prizes: Array
) -> _Answers:
    """The field is taken to be infinite. The known chance of winning corrects its own."""
    with solver_errors():
        prospects = solve_backward(
            event.tournament, event.stacks, event.start * event.pace, rebuys=False, tol=_TOLERANCE
        )
        value = float(prospects.value(stack, prizes)) if prizes.any() else 0.0
        minutes = float(prospects.lifetime(stack)) / event.pace
        chances = prospects.chance_of_top(np.append(places, 1), stack)
    return chances[:-1], minutes, value + float((win - chances[-1]) * (prizes[0] - prizes[1])), None
