"""The model of a tournament. Time is counted in deals, and stacks and blinds in chips."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics.model import betting
from pokerphysics.model.blinds import SHORTEST, ExponentialBlinds, LevelBlinds
from pokerphysics.model.terms import Duel, Rebuy, SmallPots, Term

_MAX_PLAYERS = 10**12
_MAX_TERMS = 100
_OWN_POTS, _OWN_DUELS = "small pots", "all-ins"


@dataclass(frozen=True)
class Tournament:
    """A tournament: the model of Sire (2007), and any terms added to it.

    Parameters
    ----------
    players
        The number of players N₀ at the first deal.
    stack
        Each player's starting stack x₀, in chips.
    blinds
        `ExponentialBlinds`, `LevelBlinds`, or any function b(t) of the time in deals.
    seats
        Players at a full table, from 2 to 10.
    sigma
        The standard deviation of a stack per deal from small pots, in blinds: a number, or a
        function ``sigma(time, depth)`` where ``depth`` is the mean stack in blinds. None is the
        exact value for the paper's betting rule at this table size.
    all_in_rate
        Called all-ins per player per deal: a number, or a function ``all_in_rate(time, depth)``.
        None is the paper's 2 / t₀, with t₀ the ``growth_time`` of the blinds.
    terms
        Up to 100 of `Duel`, `SmallPots`, `Drift`, `Rebuy` and `LateEntry`. They add to `sigma` and
        `all_in_rate`. Terms that share a name are numbered: "Duel", "Duel 2".
    """

    players: int
    stack: float
    blinds: Callable[[float], float]
    seats: int = 10
    sigma: float | Callable[[float, float], float] | None = None
    all_in_rate: float | Callable[[float, float], float] | None = None
    terms: Sequence[Term] = ()

    def __post_init__(self) -> None:
        checked: dict[str, object] = {
            "terms": _named(self.terms),
            "players": checks.integer("players", self.players, at_least=2, at_most=_MAX_PLAYERS),
            "stack": checks.number("stack", self.stack, above=0),
            "seats": checks.integer("seats", self.seats, at_least=2, at_most=10),
        }
        if callable(self.sigma):
            checks.function("sigma", self.sigma, "time", "depth")
        elif self.sigma is not None:
            checked["sigma"] = checks.number("sigma", self.sigma, above=0)
        if callable(self.all_in_rate):
            checks.function("all_in_rate", self.all_in_rate, "time", "depth")
        elif self.all_in_rate is not None:
            checked["all_in_rate"] = _rate("all_in_rate", self.all_in_rate)
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if not callable(self.blinds):
            raise InputError(
                "blinds must be ExponentialBlinds, LevelBlinds or a function of the time in "
                f"deals; got {checks.shown(self.blinds)}"
            )
        checks.function("blinds", self.blinds, "time")

    def blind_at(self, time: float) -> float:
        """The blind b(t), in chips."""
        blind = self.blinds(time)
        if type(blind) is float and 0 < blind < math.inf:  # solvers ask thousands of times
            return blind
        return checks.number(f"the blind at deal {time:g}", blind, above=0)

    def sigma_at(self, time: float, depth: float) -> float:
        """σ at a time when the mean stack is `depth` blinds."""
        if callable(self.sigma):
            return checks.number(f"sigma at deal {time:g}", self.sigma(time, depth), above=0)
        return math.sqrt(betting.variance(self.seats)) if self.sigma is None else self.sigma

    def all_in_rate_at(self, time: float, depth: float) -> float:
        """The all-in rate at a time when the mean stack is `depth` blinds."""
        if callable(self.all_in_rate):
            return _rate(f"all_in_rate at deal {time:g}", self.all_in_rate(time, depth))
        if self.all_in_rate is not None:
            return self.all_in_rate
        if isinstance(self.blinds, ExponentialBlinds | LevelBlinds):
            return formulas.paper_intensity() / self.blinds.growth_time
        raise InputError(
            "blinds given as a function have no growth time from which to take the all-in rate; "
            "pass all_in_rate to Tournament (0 for no all-ins)"
        )

    def terms_at(self, time: float, depth: float) -> tuple[Term, ...]:
        """The whole equation at a time when the mean stack is `depth` blinds.

        First come `sigma` and `all_in_rate`, as a `SmallPots` named "small pots" and a `Duel` named
        "all-ins". Then come `terms`.
        """
        return (
            SmallPots(self.sigma_at(time, depth), name=_OWN_POTS),
            Duel(self.all_in_rate_at(time, depth), name=_OWN_DUELS),
            *self.terms,
        )


def _rate(name: str, value: object) -> float:
    if (rate := checks.number(name, value, at_least=0)) > 1 / SHORTEST:
        raise InputError(
            f"{name} counts all-ins per player per deal, so a table has at most 1; got {rate:g}"
        )
    return rate


def _named(terms: object) -> tuple[Term, ...]:
    """The terms, checked, each with a name of its own."""
    given = list(terms) if isinstance(terms, Iterable) else [terms]
    checks.integer("the number of terms", len(given), at_least=0, at_most=_MAX_TERMS)
    named: dict[str, Term] = {}
    for term in given:
        if not isinstance(term, Term):
            raise InputError(
                "terms must be a list of Duel, SmallPots, Drift, Rebuy or LateEntry, such as "
                f"[Duel(0.01)]; got {checks.shown(term)}"
            )
        name, number = term.name, 1
        while name in named or name in (_OWN_POTS, _OWN_DUELS):
            number += 1
            name = f"{term.name} {number}"
        named[name] = term if name == term.name else replace(term, name=name)
    if (chance := math.fsum(term.chance for term in given if isinstance(term, Rebuy))) > 1:
        raise InputError(f"the chances of the Rebuy terms add up to {chance:g}; keep that within 1")
    return tuple(named.values())
