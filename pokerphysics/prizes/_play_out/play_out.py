"""Play a tournament with a finite field out, many times over. `engine` has the method."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import LevelBlinds
from pokerphysics.model.primitives import (
    Diffusion,
    Encounter,
    Entry,
    Primitive,
    factor_at,
    is_scheduled,
    is_the_papers,
)
from pokerphysics.model.tournament import Tournament, primitives
from pokerphysics.prizes._play_out.runs import Runs

_DECIMALS = 9  # deals that agree to so many decimals are one moment
_MOST_GROWTH = 4  # rates are tabulated until rebuys and add-ons have multiplied the chips by this


class AddOn(NamedTuple):
    """At the deal `time`, each player buys `chips` with this `chance`. No term can say that."""

    time: float
    chance: float
    chips: float


class PlayOut:
    """A tournament's primitives, tabulated for the deals from `start` to `until`.

    The blinds must be `LevelBlinds`, and the terms those of the paper, or entries. A function of
    the time and the depth is taken in the middle of each level, at each run's own mean stack.
    `chips` are those in play at the start, if they are not the tournament's first stacks.

    Attributes
    ----------
    ends
        The deals at which a level ends, or a term starts or stops, up to `until`.
    entries
        The deals at which late entrants join, one by one at even intervals.
    """

    def __init__(
        self,
        tournament: Tournament,
        start: float = 0.0,
        until: float = math.inf,
        *,
        chips: float | None = None,
        add_on: AddOn | None = None,
    ) -> None:
        from pokerphysics.prizes._play_out.state import LEVEL, RATES  # these load Numba

        parts, blinds = primitives(tournament), tournament.blinds
        is_plain = all(map(is_the_papers, parts)) and not tournament.groups
        if not (is_plain and isinstance(blinds, LevelBlinds)):
            raise ValueError("a play-out takes levels of blinds, the paper's terms and entries")
        self._start, self._stack = round(start, _DECIMALS), tournament.stack
        self._add_on = add_on = add_on or AddOn(0.0, 0.0, 0.0)
        breaks = [time for term in tournament.terms for time in term.breaks]
        stops = np.unique(np.round([*blinds.starts, *breaks, add_on.time, until], _DECIMALS))
        self.ends: Array = stops[(stops > self._start) & (stops <= np.round(until, _DECIMALS))]
        begins = np.append(self._start, self.ends[:-1])
        middles = np.where(self.ends < math.inf, (begins + self.ends) / 2, begins + 1).tolist()

        sources = [part for part in parts if isinstance(part, Entry)]
        arrivals = np.sort(np.concatenate([[], *map(_entry_times, sources)])).round(_DECIMALS)
        self.entries: Array = arrivals[arrivals > self._start]
        self._levels = np.empty(self.ends.size, LEVEL)
        self._levels["end"] = self.ends - self._start
        self._levels["rebuy_chance"] = [
            sum(source.chance for source in sources if source.is_open(time)) for time in middles
        ]
        is_add_on = self.ends == np.round(add_on.time, _DECIMALS)
        self._levels["add_on_chance"] = add_on.chance * is_add_on

        chips = tournament.players * tournament.stack if chips is None else chips
        least = min(tournament.stack, chips / (tournament.players + arrivals.size))
        most = _MOST_GROWTH * (chips + self.entries.size * tournament.stack)
        points = math.ceil(2 * math.log2(most / least)) + 1  # so √depth is interpolated to 0.4%
        means = np.geomspace(least, most, points if any(map(is_scheduled, parts)) else 2)
        rates = np.array([_rates(parts, time, blinds(time), means) for time in middles])
        self._rates = np.empty((len(middles), means.size), RATES)
        self._rates["stack"] = means
        self._rates["spread"], self._rates["all_in_rate"] = rates.swapaxes(0, 1)
        if until == math.inf and not rates[-1].any(axis=0).all():
            raise InputError("no chips move in the last level; raise sigma or the all-in rate")

    def runs(
        self,
        stacks: ArrayLike,
        count: int,
        rng: np.random.Generator,
        *,
        survivors: int = 1,
        paces: ArrayLike = 1.0,
        recorded: int = 0,
        tagged: bool = False,
        step: float | None = None,
        large_field: int | None = None,
    ) -> Runs:
        """Play positive `stacks` until nobody is yet to enter and at most `survivors` are left.

        A player who is alone waits for the next entrant. `paces` multiply all the rates: one
        number, or one for each run. The first `recorded` runs keep a history.

        If `tagged`, the first player buys no chips, and is made lucky: only `in_top` and
        `lifetimes` then describe a fair game. `step` and `large_field` are to test the method.
        """
        from pokerphysics.prizes._play_out import engine, state

        first = np.array(stacks, float)
        entries = np.append(np.full(first.size, self._start), self.entries)
        now = np.rec.array(np.zeros(1, state.NOW))[0]
        now.buy_in, now.add_on = self._stack, self._add_on.chips
        now.tagged, now.survivors = tagged, survivors
        now.step = engine.STEP if step is None else step
        now.large_field = engine.LARGE_FIELD if large_field is None else large_field
        results = Runs(
            entries=entries,
            exits=np.full((count, entries.size), np.inf),
            stacks=np.zeros((count, entries.size)),
            rebuys=np.zeros(count, np.int64),
            history=np.zeros((recorded, self.ends.size, entries.size)),
            in_top=np.zeros((count, entries.size if tagged else 0)),
            lifetimes=np.zeros(count),
        )
        results.in_top[:, -1:] = 1
        engine.play(
            now,
            np.empty(entries.size),
            np.empty(entries.size, state.SEAT),
            first,
            np.append(entries - self._start, np.inf),
            self._levels,
            self._rates,
            np.full(count, paces, float),
            rng,
            results,
        )
        results.exits[:] += self._start
        return results


def _entry_times(entry: Entry) -> Array:
    span = entry.until - entry.since
    players = round(entry.rate * span)
    return entry.since + (np.arange(players) + 0.5) * span / (players or 1)


def _rates(parts: tuple[Primitive, ...], time: float, blind: float, means: Array) -> Array:
    """At each mean stack, a stack's standard deviation in chips and its all-ins, in one deal."""
    variance, all_ins = np.zeros((2, means.size))
    for part in parts:
        factors: Array | float = 1.0
        if is_scheduled(part):
            factors = np.array([factor_at(part, time, depth) for depth in (means / blind).tolist()])
        match part:
            case Diffusion(variance=float(each)):
                variance += each * factors
            case Encounter(rate=float(started)):
                all_ins += 2 * started * factors  # a player is the other as often as the starter
    return np.array([blind * np.sqrt(variance), all_ins])
