"""The play at which nobody gains by changing, when the players seek prizes and not chips."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array, Progress
from pokerphysics.model.shove_or_fold import Hand
from pokerphysics.model.start import checked_start
from pokerphysics.model.term import reduced
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._backward.places import Places
from pokerphysics.solvers._equilibrium.backward import Backward
from pokerphysics.solvers._equilibrium.ladder import Ladder
from pokerphysics.solvers._equilibrium.mixing import Mixer
from pokerphysics.solvers._equilibrium.played import Played
from pokerphysics.solvers._equilibrium.result import Equilibrium
from pokerphysics.solvers._equilibrium.values import FOR_CHIPS, Values
from pokerphysics.solvers._forward import accuracy
from pokerphysics.solvers._forward.solve import solve_fokker_planck
from pokerphysics.solvers._forward.trajectory import Trajectory
from pokerphysics.solvers._problem.problem import checked_problem
from pokerphysics.solvers._problem.rules import Rules

_FEWEST_PLAYERS, _MOST_PLAYERS = 20, 1_000_000
_EXPLOITABILITY = 1e-3  # of the mean prize: the most that a result may have
_ROUNDS = 12  # on each level
_ENTRY_TIMES = 65  # at which the value of a late entry is read
_ADVANCE = 0.2  # the share of the work left that each round is taken to do


class _Level(NamedTuple):
    """The forward solver's tolerance, the grading of the values' mesh, and two relative errors.

    The rounds have `settled` when the values come back within that of what was played. A finer
    level follows if they then miss the prize `pool` by more than that.
    """

    tolerance: float
    grading: float
    settled: float
    pool: float


_ROUGH = _Level(accuracy.LOOSEST, 0.12, 5e-3, 0.0)
_LEVELS = (
    _Level(1e-3, 0.06, 3e-4, 1e-3),
    _Level(2e-4, 0.06, 3e-4, 1e-3),
    _Level(1e-4, 0.035, 3e-4, 3e-3),
)


def solve_equilibrium(
    tournament: Tournament, payouts: ArrayLike, *, progress: Progress | None = None
) -> Equilibrium:
    """Find how a large field plays its `ShoveOrFold` hands when everybody seeks the most prize.

    The field obeys the forward equation under the play. The value of a stack obeys the backward
    equation against that field, and decides the play. The two are solved in turn until they agree.

    Parameters
    ----------
    tournament
        From 20 to 1,000,000 players, with small pots and a `ShoveOrFold` term. Other terms may
        stand beside it, but no `Rebuy`, and it may have no groups.
    payouts
        The prize for each place, the winner's first. None is larger than the one before.
    progress
        Called with an estimate of the fraction of the work that is done.

    Returns
    -------
    Equilibrium
        The course of the tournament, the value of a stack, and the play.

    Raises
    ------
    ConvergenceError
        If a player could still gain 0.001 of the mean prize by playing otherwise, or the values at
        the start miss the prize pool by over 0.3%.
    """
    rules = _checked_rules(tournament)
    ladder = Ladder(_checked_prizes(payouts, rules))
    if progress is not None:
        checks.function("progress", progress, "fraction")
    search = _Search(rules, ladder, progress or (lambda fraction: None))
    try:
        found = search.equilibrium()
    except ConvergenceError as error:
        reason = str(error).replace(", or raise tol", "").replace("raise tol or", "raise")
        raise ConvergenceError(f"no equilibrium was found: {reason}") from None
    if progress is not None:
        progress(1.0)
    return found


class _Search:
    """Rounds of a forward solve and a backward one: rough at first, and then as fine as need be."""

    def __init__(self, rules: Rules, ladder: Ladder, progress: Progress) -> None:
        self._rules, self._ladder, self._progress = rules, ladder, progress
        self._mean_prize = float(ladder.prizes.sum() / _entrants(rules))
        self._values, self._rounds = FOR_CHIPS, 0

    def equilibrium(self) -> Equilibrium:
        mixer = Mixer(self._mean_prize)
        for _ in range(_ROUNDS):
            problem = checked_problem(self._played(), None, None, _ROUGH.tolerance)
            course = accuracy.solve(problem, "fipy", np.array([np.inf]))
            if self._advance(self._backward(course, _ROUGH), mixer) < _ROUGH.settled:
                break
        for level in _LEVELS:
            if isinstance(found := self._on_level(level), Equilibrium):
                return found
        raise ConvergenceError(
            f"after {self._rounds} rounds {found}; give a larger sigma, or a lower rate of hands"
        )

    def _on_level(self, level: _Level) -> Equilibrium | str:
        """The result, or what keeps this level from it."""
        mixer, tournament = Mixer(self._mean_prize), self._rules.tournament
        for _ in range(_ROUNDS):
            played = self._values
            evolution = solve_fokker_planck(self._played(), tol=level.tolerance)
            backward = self._backward(evolution._trajectory, level)
            change, missed = self._advance(backward, mixer), self._pool_error(played)
            fault = f"the values still change by {change:.0e} in each"
            if min(missed, self._pool_error(self._values)) > max(level.pool, 3 * change):
                return f"the values miss the prize pool by {missed:.1%}"
            if change > level.settled or missed > level.pool:
                continue
            best = np.interp(tournament.stack, backward.cells.stacks, backward.gains(played))
            if (gain := max(float(best), 0.0) / self._mean_prize) < _EXPLOITABILITY:
                prizes = self._ladder.prizes
                return Equilibrium(tournament, prizes, evolution, gain, self._rounds, played)
            fault = f"a player can still gain {gain:.1e} of the mean prize"
        return fault

    def _played(self) -> Tournament:
        tournament = self._rules.tournament
        terms = [
            Played(term, self._values, name=term.name)
            if any(isinstance(part, Hand) for part in reduced(term))
            else term
            for term in tournament.terms
        ]
        return replace(tournament, terms=terms)

    def _backward(self, course: Trajectory, level: _Level) -> Backward:
        backward = Backward(self._rules, self._ladder, Places(course, 0.0), level.grading)
        if backward.end < self._rules.entry_closes:
            raise InputError(
                f"the field is down to its last {self._ladder.last_players:,} places at deal "
                f"{backward.end:.0f}, while late entry is open; close it before that"
            )
        return backward

    def _advance(self, backward: Backward, mixer: Mixer) -> float:
        """Take the next values to play, and return how far the last were from what they gave."""
        found, change = backward.values(), np.inf
        if len(found.breaks) == len(self._values.breaks):
            states = backward.places.course.states(found.times)
            means = np.array([state.mean_stack for state in states])
            found, change = mixer.mixed(self._values, found, means)
        self._values, self._rounds = found, self._rounds + 1
        self._progress(1 - (1 - _ADVANCE) ** self._rounds)
        return change

    def _pool_error(self, values: Values) -> float:
        """The relative difference between the pool and what all the entrants expect of it."""
        tournament = self._rules.tournament
        stack = np.array(tournament.stack)
        total = tournament.players * values.at(0.0)(stack)
        for entry in self._rules.entries:
            times = np.linspace(entry.since, entry.until, _ENTRY_TIMES)
            total += entry.rate * np.trapezoid([values.at(time)(stack) for time in times], times)
        return float(abs(total / self._ladder.prizes.sum() - 1))


def _entrants(rules: Rules) -> float:
    return rules.tournament.players + sum(e.rate * (e.until - e.since) for e in rules.entries)


def _checked_rules(tournament: Tournament) -> Rules:
    checked_start(tournament, None, None)
    rules = Rules(tournament)
    if not any(isinstance(each, Hand) and each.rate for each in rules.encounters):
        raise InputError(
            "the players have no choice to make in this tournament; add a term such as "
            "ShoveOrFold(rate=0.1)"
        )
    if tournament.groups:
        raise InputError(
            "solve_equilibrium takes no groups, since it gives all players one value of a stack; "
            "leave out groups="
        )
    if not rules.has_pots:
        raise InputError(
            "with sigma=0 the value of a stack jumps at every tie, and gives no thresholds; give a "
            "sigma above 0"
        )
    if rebuy := next((entry for entry in rules.entries if entry.chance), None):
        raise InputError(
            f"{rebuy.name} costs nothing in the model, so a short stack would play to go out; "
            "leave it out, or count those who come back in a LateEntry"
        )
    name = "the number of players in an equilibrium, which takes the field to be large,"
    checks.integer(name, round(_entrants(rules)), at_least=_FEWEST_PLAYERS, at_most=_MOST_PLAYERS)
    return rules


def _checked_prizes(payouts: ArrayLike, rules: Rules) -> Array:
    prizes = np.trim_zeros(checks.vector("payouts", payouts, at_least=0), "b")
    most = int(_entrants(rules) + 1e-9)
    checks.integer("the number of prizes for this field", prizes.size, at_least=1, at_most=most)
    if (rises := np.flatnonzero(np.diff(prizes) > 0)).size:
        raise InputError(
            f"place {rises[0] + 2:,} pays more than place {rises[0] + 1:,}; list the payouts from "
            "the winner's down"
        )
    if prizes.size == most and prizes[-1] == prizes[0]:
        raise InputError("every place pays the same, so any play is as good; pay fewer places")
    prizes.flags.writeable = False
    return prizes
