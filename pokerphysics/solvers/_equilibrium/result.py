"""What `solve_equilibrium` returns."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Plain, Stored
from pokerphysics._support.types import Array
from pokerphysics.model.shove_or_fold import ForPrizes, Hand
from pokerphysics.model.tournament import Tournament, primitives
from pokerphysics.solvers._backward.places import Places
from pokerphysics.solvers._equilibrium.ladder import FINAL_TABLE, Ladder
from pokerphysics.solvers._equilibrium.played import played
from pokerphysics.solvers._equilibrium.values import FOR_CHIPS, Values
from pokerphysics.solvers._forward.evolution import Evolution
from pokerphysics.solvers._forward.solve import solve_fokker_planck

_MAX_TIMES = 1000
_NEAR = 1.02  # the field, over the places paid, that plots and tables show as the bubble
_BANDS = 8  # to each power of e in the place: the prizes that count as one in that error
_WORST = 0.02  # the relative error from the size of the field at which a stack is refused


@dataclass(frozen=True, eq=False, repr=False)
class Equilibrium(Stored):
    """Optimal play for prizes in a large field, as returned by `solve_equilibrium`.

    The methods take stacks in chips and times in deals, as numbers or as arrays that broadcast
    against each other, with up to 1,000 different times. The player who decides comes first. They
    refuse a time after nine players are left, and a stack that is so large a share of the chips
    that its value would be off by about 2%.

    Attributes
    ----------
    tournament, payouts
        As they were given.
    evolution
        The course of the tournament under this play.
    exploitability
        The most that one player can gain from the start by playing otherwise against that field, as
        a share of the mean prize. It is below 0.001.
    rounds
        The forward and backward solves that it took.
    """

    tournament: Tournament
    payouts: Array
    evolution: Evolution
    exploitability: float
    rounds: int
    _values: Values

    def _plain(self) -> Plain:
        return super()._plain() | {"_values": self._values.plain()}

    @classmethod
    def _attributes(cls, plain: Plain) -> Plain:
        return plain | {"_values": Values(**plain["_values"])}

    def __repr__(self) -> str:
        return (
            f"<Equilibrium of {self.tournament.players:,} players for {self.payouts.size:,} "
            f"prizes: exploitability {self.exploitability:.1e}>"
        )

    @property
    def played(self) -> Tournament:
        """The tournament with this play, for `simulate_particles` and the two other solvers."""
        return self.evolution.tournament

    def value(self, stack: ArrayLike, time: ArrayLike) -> Array:
        """The expected prize of a stack. That of 0 is the prize for going out at that time."""
        return self._each(self._value, time, stack=stack)

    def push(
        self, stack: ArrayLike, other: ArrayLike, time: ArrayLike, ante: float | None = None
    ) -> Array:
        """The share of their cards that a starter with `stack` shoves against `other`.

        `ante` is in blinds. None is that of the tournament's `ShoveOrFold`.
        """
        shares = self._shares(ante)
        return self._each(lambda t, x, y: shares(t, x, y)[0], time, stack=stack, other=other)

    def call(
        self, stack: ArrayLike, other: ArrayLike, time: ArrayLike, ante: float | None = None
    ) -> Array:
        """The share of their cards with which a player with `stack` calls a shove by `other`."""
        shares = self._shares(ante)
        return self._each(lambda t, x, y: shares(t, y, x)[1], time, stack=stack, other=other)

    def bubble_factor(self, stack: ArrayLike, other: ArrayLike, time: ArrayLike) -> Array:
        """The value that `stack` risks in an all-in against `other`, over what it would win.

        It is 1 for chips. A player who can win nothing more, as in a satellite, has thousands.
        """

        def factor(time: float, x: Array, y: Array) -> Array:
            lost, now, won = self._values.utility(time)(x + np.outer([-1, 0, 1], np.minimum(x, y)))
            least = self._values.with_chips(np.zeros(1), np.minimum(x, y))
            return np.asarray(np.maximum(now - lost, least) / np.maximum(won - now, least))

        return self._each(factor, time, stack=stack, other=other)

    @cached_property
    def _for_chips(self) -> Evolution:
        """The course if all played for chips, to show beside this one."""
        return solve_fokker_planck(played(self.tournament, FOR_CHIPS), tol=1e-3)

    @property
    def _bubble(self) -> float:
        """The players left just before the money, but no fewer than the methods can speak of."""
        players = max(math.ceil(_NEAR * self.payouts.size), 2 * FINAL_TABLE)
        return float(min(players, math.floor(self.evolution.players_left.max() / _NEAR)))

    def _is_known(self, stacks: Array, time: float) -> NDArray[np.bool_]:
        """Which of these stacks the methods take at this deal."""
        is_held = (stacks <= self._chips) & (time <= self._last_time)
        return is_held & (self._errors(time, stacks) <= _WORST) if is_held.any() else is_held

    @cached_property
    def _chips(self) -> float:
        return Places(self.evolution._trajectory, 0.0).all_chips

    def _value(self, time: float, stacks: Array) -> Array:
        values = np.clip(self._values.at(time)(stacks), 0, self.payouts[0])
        if not stacks.all():  # the table has the mean of the prizes about that place
            place = np.ceil(Places(self.evolution._trajectory, 0.0).at(time) - 1e-9)
            values[stacks == 0] = np.append(self.payouts, 0)[int(min(place - 1, self.payouts.size))]
        return values

    @property
    def _antes(self) -> set[float]:
        return {part.ante for part in primitives(self.tournament) if isinstance(part, Hand)}

    def _shares(self, ante: float | None) -> Callable[[float, Array, Array], Array]:
        """The function from a deal and two stacks to the shares that are shoved and called."""
        antes = self._antes
        if ante is None and len(antes) > 1:
            raise InputError(f"the hands have the antes {sorted(antes)}; choose one with ante=")
        ante = antes.pop() if ante is None else checks.number("ante", ante, above=0)
        play = ForPrizes(ante, self._values)

        def shares(time: float, starter: Array, other: Array) -> Array:
            blind = self.tournament.blind_at(time)
            return 1 - np.array(play.thresholds(starter / blind, other / blind, time, blind))

        return shares

    def _each(self, answer: Callable[..., Array], time: ArrayLike, **stacks: ArrayLike) -> Array:
        """The answer for each time and the stacks that go with it, which are checked."""
        given = {name: checks.array(name, each) for name, each in {**stacks, "time": time}.items()}
        try:
            *chips, times = np.broadcast_arrays(*given.values())
        except ValueError:
            shapes = ", ".join(f"{name} {each.shape}" for name, each in given.items())
            raise InputError(
                f"the shapes do not fit: {shapes}; for a table, give one of them as a column"
            ) from None
        distinct, answers = np.unique(times), np.empty(times.shape)
        checks.integer("the number of times", distinct.size, at_least=0, at_most=_MAX_TIMES)
        least, word = (math.ulp(0.0), "above") if len(stacks) > 1 else (0.0, "at least")
        for name, each in zip(stacks, chips, strict=True):
            if ((each < least) | (each > self._chips)).any():
                raise InputError(
                    f"{name} must be {word} 0 and at most the {self._chips:,.0f} chips in play; "
                    f"got {checks.shown(stacks[name])}"
                )
        for deal in distinct.tolist():
            chosen = [each[times == deal] for each in chips]
            self._check(deal, np.unique(chosen))
            answers[times == deal] = answer(deal, *chosen)
        return answers[()]

    def _check(self, time: float, stacks: Array) -> None:
        checks.number("time", time, at_least=0)
        if time > (last := self._last_time):
            raise InputError(
                f"from deal {last:.1f} on too few players are left for a density; ask about an "
                "earlier time, or use finishing_places for a final table"
            )
        if (errors := self._errors(time, stacks)).max() > _WORST:
            raise InputError(
                f"at deal {time:g} a stack of {stacks[errors.argmax()]:,.6g} chips would be valued "
                f"about {errors.max():.0%} wrong, since an equilibrium takes the field to be so "
                "large that no one stack changes it; use finishing_places"
            )

    @cached_property
    def _last_time(self) -> float:
        """The deal of the final table, or the finish if all at that table win the same."""
        ladder = Ladder(self.payouts)
        is_settled = not ladder.rewards[: ladder.last_players - 1].any()
        return float(self.evolution.time_at(1 if is_settled else ladder.last_players))

    def _errors(self, time: float, stacks: Array) -> Array:
        """Roughly the relative error in each value. The chance of the first prize has none."""
        rewards = Ladder(self.payouts).rewards
        if time >= self._values.times[-1] or not rewards[1:].any():
            return np.zeros(stacks.size)
        places = Places(self.evolution._trajectory, time)
        paid = np.flatnonzero(rewards[1:]) + 2
        bands = np.unique((_BANDS * np.log(paid)).astype(np.intp), return_inverse=True)[1]
        sums, moments = (np.bincount(bands, rewards[paid - 1] * each) for each in (1, paid))
        errors = places.errors(dict(zip(moments / sums, sums, strict=True)), stacks)
        values = np.maximum(self._values.at(time)(stacks), np.finfo(float).tiny)
        return np.asarray(
            errors * np.clip(1 - rewards[0] * stacks / places.all_chips / values, 0, 1)
        )
