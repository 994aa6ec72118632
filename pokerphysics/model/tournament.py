"""The model of a tournament. Time is counted in deals, and stacks and blinds in chips."""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Stored
from pokerphysics.model import betting
from pokerphysics.model.blinds import SHORTEST, ExponentialBlinds, LevelBlinds
from pokerphysics.model.groups import EVERYONE, Group, checked_groups, group_named
from pokerphysics.model.primitives import Diffusion, Encounter, Entry, Primitive, members
from pokerphysics.model.term import Term, as_names, reduced
from pokerphysics.model.terms import Duel, LateEntry, SmallPots

_MAX_PLAYERS = 10**12
_MAX_TERMS = 100
POTS, ALL_INS = "small pots", "all-ins"
"""The names of a tournament's own two terms."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tournament(Stored):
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
        positive function ``sigma(time, depth)`` where ``depth`` is the mean stack in blinds. None
        is the exact value for the paper's betting rule at this table size. It may be 0 if all-ins
        or other terms move the chips.
    all_in_rate
        Called all-ins per player per deal: a number, or a function ``all_in_rate(time, depth)``.
        None is the paper's 2 / t₀, with t₀ the ``growth_time`` of the blinds.
    terms
        Up to 100 terms, such as `Encounter`, `Duel`, `Drift` or `Rebuy`. They add to `sigma` and
        `all_in_rate`. Terms that share a name are numbered: "Duel", "Duel 2".
    groups
        Up to 32 of `Group`, whose shares add up to 1. With none, all players are alike.
    """

    players: int
    stack: float
    blinds: Callable[[float], float]
    seats: int = 10
    sigma: float | Callable[[float, float], float] | None = None
    all_in_rate: float | Callable[[float, float], float] | None = None
    terms: Sequence[Term] = ()
    groups: Sequence[Group] = ()

    def __post_init__(self) -> None:
        checked: dict[str, object] = {
            "terms": _named(self.terms),
            "groups": checked_groups(self.groups),
            "players": checks.integer("players", self.players, at_least=2, at_most=_MAX_PLAYERS),
            "stack": checks.number("stack", self.stack, above=0),
            "seats": checks.integer("seats", self.seats, at_least=2, at_most=10),
        }
        if callable(self.sigma):
            checks.function("sigma", self.sigma, "time", "depth")
        elif self.sigma is not None:
            checked["sigma"] = checks.number("sigma", self.sigma, at_least=0)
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
        _check_terms(self)

    def blind_at(self, time: float) -> float:
        """The blind b(t), in chips."""
        blind = self.blinds(time)
        if isinstance(blind, float) and 0 < blind < math.inf:  # solvers ask thousands of times
            return float(blind)
        return checks.number(f"the blind at deal {time:g}", blind, above=0)

    def sigma_at(self, time: float, depth: float) -> float:
        """σ at a time when the mean stack is `depth` blinds."""
        if callable(self.sigma):
            if isinstance(sigma := self.sigma(time, depth), float) and 0 < sigma < math.inf:
                return float(sigma)
            return checks.number(f"sigma at deal {time:g}", sigma, above=0)
        return math.sqrt(betting.variance(self.seats)) if self.sigma is None else self.sigma

    def all_in_rate_at(self, time: float, depth: float) -> float:
        """The all-in rate at a time when the mean stack is `depth` blinds."""
        if callable(self.all_in_rate):
            if isinstance(rate := self.all_in_rate(time, depth), float) and 0 <= rate <= 1:
                return float(rate)
            return _rate(f"all_in_rate at deal {time:g}", rate)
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
            SmallPots(self.sigma_at(time, depth), name=POTS),
            Duel(self.all_in_rate_at(time, depth), name=ALL_INS),
            *self.terms,
        )


def primitives(tournament: Tournament) -> tuple[Primitive, ...]:
    """All of a tournament's rules as primitives, each with the name of the term that it is from.

    Its own `sigma` and `all_in_rate` are among them, even where they are 0.
    """
    sigma = 1.0 if callable(tournament.sigma) else tournament.sigma_at(0, 0)
    rate = 1.0 if callable(tournament.all_in_rate) else tournament.all_in_rate_at(0, 0)
    (pots,), (duels,) = map(_reduced, (SmallPots(sigma, name=POTS), Duel(rate, name=ALL_INS)))
    if callable(tournament.sigma):
        pots = pots._with(_schedule=partial(_variance_at, tournament))
    if callable(tournament.all_in_rate):
        duels = duels._with(_schedule=tournament.all_in_rate_at)
    return pots, duels, *_reduced(*tournament.terms)


def field_groups(tournament: Tournament) -> Sequence[Group]:
    """The groups that make up the field, of which there is at least one."""
    return tournament.groups or (EVERYONE,)


def with_late_entry(tournament: Tournament, late_entry: object) -> Tournament:
    """The tournament with a tool's argument `late_entry`, if there is one, among its terms."""
    if late_entry is None:
        return tournament
    if not isinstance(late_entry, LateEntry):
        raise InputError(f"late_entry must be a LateEntry; got {checks.shown(late_entry)}")
    return replace(tournament, terms=[*tournament.terms, late_entry])


def _reduced(*terms: Term) -> list[Primitive]:
    return [part for term in terms for part in reduced(term) if isinstance(part, Primitive)]


def _variance_at(tournament: Tournament, time: float, depth: float) -> float:
    sigma = tournament.sigma_at(time, depth)
    return sigma * sigma


def _check_terms(tournament: Tournament) -> None:
    """Refuse terms that do not fit the groups or each other."""
    parts, groups = _reduced(*tournament.terms), field_groups(tournament)
    returns, is_still = np.zeros(len(groups)), tournament.sigma == tournament.all_in_rate == 0
    for part in parts:
        for name in as_names(part.who) + as_names(getattr(part, "against", None)):
            group_named(name, tournament.groups, part.name)
        match part:
            case Entry():
                returns += part.chance * members(part.who, groups)
            case Encounter():
                is_still &= not part.rate
            case Diffusion():
                is_still &= not part.variance
                is_even = not callable(part.velocity) and members(part.who, groups).all()
                if part.velocity and is_even:
                    _log.warning(
                        "%s does nothing, as all gain alike and the field pays for every gain; "
                        "give it who=, or a function of the stack",
                        part.name,
                    )
    if (chance := round(returns.max(), 12)) > 1:
        raise InputError(f"the chances of the Rebuy terms add up to {chance:g}; keep that within 1")
    if is_still:
        raise InputError(
            "with sigma=0 and all_in_rate=0 no pot is ever played; raise one, or add an Encounter"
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
                "terms must be a list of Duel, Encounter or other terms, such as [Duel(0.01)]; "
                f"got {checks.shown(term)}"
            )
        name = stem = term.name or type(term).__name__
        number = 1
        while name in named or name in (POTS, ALL_INS):
            number += 1
            name = f"{stem} {number}"
        named[name] = term if name == term.name else term._with(name=name)
    return tuple(named.values())
