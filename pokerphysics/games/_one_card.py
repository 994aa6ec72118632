"""One-card poker: von Neumann's game dealt from a real deck, solved in exact fractions."""

from bisect import bisect_left
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.rational import Number, rational
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics.games._check_or_bet import CheckOrBet
from pokerphysics.games._grade import Grade
from pokerphysics.games._linear_program import optimal_strategy
from pokerphysics.games._rank_strategy import RankStrategy, rank_names, read_strategy
from pokerphysics.games._showdown import Hands, Values

_MAX_RANKS = 100_000
_MAX_PROGRAM_RANKS = 1000  # beyond this, von Neumann's threshold is the better start

# The ways to deal the caller a given rank, and how many of them go if the bettor holds that rank.
_DECKS = {"standard": (4, -1), "distinct": (1, -1), "independent": (1, 0)}


@dataclass(frozen=True)
class OneCardSolution(Tabular):
    """The equilibrium of one-card poker.

    Attributes
    ----------
    bet, deck
        As given to `one_card`.
    value
        The bettor's expected net gain, in antes a deal.
    exploitability
        The mean of what the two players could gain by a best response, computed in rational
        arithmetic. It is always 0, which proves the solution.
    ranks
        The names of the ranks, lowest first.
    bets, calls
        The probability of betting, and of calling a bet, with each of `ranks`.
    """

    bet: Fraction
    deck: str
    value: Fraction
    exploitability: Fraction
    ranks: tuple[str, ...] = field(repr=False)
    bets: tuple[Fraction, ...] = field(repr=False)
    calls: tuple[Fraction, ...] = field(repr=False)

    def grade(
        self, *, bets: RankStrategy | None = None, calls: RankStrategy | None = None
    ) -> Grade[Fraction, tuple[Fraction, ...], tuple[Fraction, ...]]:
        """The expected value, best counter and exploitability of your own strategies, exactly.

        Parameters
        ----------
        bets, calls
            Text such as ``"2,3:1/2,Q+"``, a mapping from ranks to probabilities, or one
            probability for each of `ranks`. A player who is left out plays the equilibrium.
        """
        own_bets = self.bets if bets is None else read_strategy("bets", bets, self.ranks)
        own_calls = self.calls if calls is None else read_strategy("calls", calls, self.ranks)
        game = _game(self.bet, len(self.ranks), self.deck)
        grade = game.grade(np.array(own_bets), np.array(own_calls), self.value)
        return Grade(
            grade.value,
            grade.bettor_exploitability,
            grade.caller_exploitability,
            _fractions(grade.counter_calls),
            _fractions(grade.counter_bets),
        )

    def _table(self) -> ResultTable:
        columns = {
            "rank": Column(self.ranks),
            "bets": Column(np.array(self.bets, dtype=float)),
            "calls": Column(np.array(self.calls, dtype=float)),
        }
        return ResultTable.of(self, columns, "bet", "deck", "value", "exploitability")


def one_card(
    bet: Number = 1,
    *,
    ranks: int = 13,
    deck: Literal["standard", "distinct", "independent"] = "standard",
) -> OneCardSolution:
    """Solve one-card poker exactly.

    Both players ante 1 and get one card. The first checks or bets; the second calls or folds. The
    higher card wins a showdown, and equal cards split the pot.

    A linear program, or beyond 1,000 ranks von Neumann's threshold, finds the lowest calling rank
    in floating point. The mixed hands then follow in rational arithmetic, and so does the proof
    that neither player can do better. Of the caller's optimal strategies this returns one that
    calls above a threshold.

    Parameters
    ----------
    bet
        The size of the bet in antes, from 0.001 to 10,000. Text such as "1/2" is read exactly.
    ranks
        The number of ranks, from 2 to 100,000.
    deck
        "standard" has four cards of each rank, "distinct" has one, and "independent" deals each
        player from a deck of their own.

    Examples
    --------
    >>> one_card(bet=2).value
    Fraction(145, 1326)
    """
    size = rational("bet", bet, at_least=Fraction(1, 1000), at_most=10_000)
    count = checks.integer("ranks", ranks, at_least=2, at_most=_MAX_RANKS)
    game = _game(size, count, checks.choice("deck", deck, _DECKS))
    bets, calls = _exact_equilibrium(game, start=int(count * _folded_share(size, count, deck)))
    exploitability = game.exploitability(bets, calls)
    if exploitability != 0:
        raise ConvergenceError("the solution failed its exact check; please report these arguments")
    return OneCardSolution(
        bet=size,
        deck=deck,
        value=game.value(bets, calls),
        exploitability=exploitability,
        ranks=rank_names(count),
        bets=_fractions(bets),
        calls=_fractions(calls),
    )


def _game(bet: Fraction, count: int, deck: str) -> CheckOrBet:
    """The game in exact arithmetic."""
    hands = _hands(np.ones(count, dtype=object))
    units, ante = bet.as_integer_ratio()
    return CheckOrBet(hands, hands, _DECKS[deck], ante=ante, bet=units, unit=Fraction(1, ante))


def _hands(weights: Values) -> Hands:
    ranks = np.arange(len(weights))
    return Hands(weights, ranks, groups=np.column_stack([0 * ranks, 1 + ranks]))


def _folded_share(bet: Fraction, count: int, deck: str) -> float:
    """The share of the ranks that fold, in floating point."""
    if count > _MAX_PROGRAM_RANKS:
        return float(formulas.von_neumann_call(bet))
    hands = _hands(np.ones(count))
    game = CheckOrBet(hands, hands, _DECKS[deck], ante=1.0, bet=float(bet), unit=1.0)
    return 1 - float(optimal_strategy(game.caller, game.bettor).mean())


class _Margin(NamedTuple):
    """The equilibrium if all calls but one are fixed, and what that one gains by calling."""

    bets: Values
    calls: Values
    gain: Fraction


def _exact_equilibrium(game: CheckOrBet, start: int) -> tuple[Values, Values]:
    """Search outwards from `start` for the lowest rank that does not lose by calling.

    Against any bettor a higher card gains more by a call than a lower one. So once that marginal
    rank plays well, all the others do.
    """
    top = len(game.caller.weights) - 1
    margin = lru_cache(maxsize=2)(partial(_solve_margin, game))

    def may_call(rank: int) -> bool:
        return rank >= top or (rank >= 0 and margin(rank).gain >= 0)

    low, high = start - 1, start
    while may_call(low):
        low, high = low - 2 * (high - low), low
    while not may_call(high):
        low, high = high, high + 2 * (high - low)
    between = range(low + 1, high)
    bets, calls, _ = margin(between.start + bisect_left(between, True, key=may_call))
    bets[top] = 1  # a bet never costs the highest card anything, even if it is never called
    return bets, calls


def _solve_margin(game: CheckOrBet, rank: int) -> _Margin:
    """Solve the game in which higher ranks call, lower ones fold, and only `rank` may choose.

    As its probability of calling rises, the bettor's hands switch one by one: bluffs give up and
    value bets join in. Each switch makes the call less profitable. Stop where it breaks even.
    """
    calls = np.zeros_like(game.caller.weights)
    calls[rank + 1 :] = 1
    if_folded = game.bettor.gain(calls)
    calls[rank] = 1
    if_called = game.bettor.gain(calls)
    change = if_called - if_folded
    bets = np.where((if_folded > 0) | ((if_folded == 0) & (change <= 0)), 1, 0).astype(object)
    gain = Fraction(-(bets @ change))
    if gain < 0:
        calls[rank] = 0
        return _Margin(bets, calls, gain)
    switching = np.flatnonzero((if_folded * if_called <= 0) & (change != 0))
    for frequency, hand in sorted((Fraction(-if_folded[i], change[i]), i) for i in switching):
        share = min(gain / abs(change[hand]), 1)
        bets[hand] = share if change[hand] > 0 else 1 - share
        gain -= share * abs(change[hand])
        if share < 1:
            calls[rank] = frequency
            break
    return _Margin(bets, calls, gain)


def _fractions(values: Values) -> tuple[Fraction, ...]:
    return tuple(map(Fraction, values))
