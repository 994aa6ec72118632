"""Kuhn poker: three cards, and a bet of one ante that either player may make."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from pokerphysics import formulas
from pokerphysics._support.rational import Number, rational
from pokerphysics._support.tables import Column, ResultTable, Tabular

_Triple: TypeAlias = tuple[Fraction, Fraction, Fraction]
_Plan: TypeAlias = tuple[Fraction | int, ...]
"""With one card: the probability of betting when one may, and of calling when one must answer."""

_POT, _BET = Fraction(2), Fraction(1)
_CARDS = range(3)


@dataclass(frozen=True)
class KuhnSolution(Tabular):
    """An equilibrium of Kuhn poker. Each strategy lists the jack, the queen and the king.

    Attributes
    ----------
    value
        The first player's expected net gain, in antes a deal.
    exploitability
        The mean of what the two players could gain by a best response, in rational arithmetic.
    first_bets, first_calls
        The first player's probability of betting, and of calling after a check and a bet.
    second_bets, second_calls
        The second player's probability of betting after a check, and of calling a bet.
    """

    value: Fraction
    exploitability: Fraction
    first_bets: _Triple = field(repr=False)
    first_calls: _Triple = field(repr=False)
    second_bets: _Triple = field(repr=False)
    second_calls: _Triple = field(repr=False)

    def _table(self) -> ResultTable:
        columns = {"card": Column(["J", "Q", "K"])}
        for name in ("first_bets", "first_calls", "second_bets", "second_calls"):
            columns[name] = Column([float(chance) for chance in getattr(self, name)])
        return ResultTable.of(self, columns, "value", "exploitability")


def kuhn(*, bluff: Number = Fraction(1, 6)) -> KuhnSolution:
    """Solve Kuhn poker exactly.

    Both players ante 1 and get one of a jack, a queen and a king. The first checks or bets 1.
    After a check the second checks or bets 1. A bet is called or folded to.

    Parameters
    ----------
    bluff
        How often the first player bets the jack. Every choice from 0 to 1/3 gives an equilibrium.
    """
    never, always = Fraction(0), Fraction(1)
    bluffs_per_king = formulas.bluff_to_value_ratio(_POT, _BET)
    jack = rational("bluff", bluff, at_most=bluffs_per_king)
    king = jack / bluffs_per_king
    first_bets, second_bets = (jack, never, king), (bluffs_per_king, never, always)
    first_calls = (never, _queen_calls(kings=1 - king), always)
    second_calls = (never, _queen_calls(kings=always), always)
    first = list(zip(first_bets, first_calls, strict=True))
    second = list(zip(second_bets, second_calls, strict=True))
    deals = [(i, j) for i, j in product(_CARDS, _CARDS) if i != j]
    return KuhnSolution(
        value=sum((_payoff(i > j, first[i], second[j]) for i, j in deals), never) / len(deals),
        exploitability=_best_response_gap(first, second) / (2 * len(deals)),
        first_bets=first_bets,
        first_calls=first_calls,
        second_bets=second_bets,
        second_calls=second_calls,
    )


def _queen_calls(kings: Fraction) -> Fraction:
    """How often the queen must call, beside the `kings` that face the bet, to deter a jack."""
    return Fraction(formulas.minimum_defence_frequency(_POT, _BET) * (1 + kings) - kings)


def _payoff(first_wins: bool, first: _Plan, second: _Plan) -> Fraction:
    (bets, calls), (other_bets, other_calls) = first, second
    ante, sign = _POT / 2, 1 if first_wins else -1
    checked_down, called = sign * ante, sign * (ante + _BET)
    after_bet = other_calls * called + (1 - other_calls) * ante
    facing_bet = calls * called - (1 - calls) * ante
    after_check = other_bets * facing_bet + (1 - other_bets) * checked_down
    return bets * after_bet + (1 - bets) * after_check


def _best_response_gap(first: Sequence[_Plan], second: Sequence[_Plan]) -> Fraction:
    """The most that the first player can win less the least that it can be held to, all deals."""
    pure = list(product((0, 1), repeat=2))
    gap = Fraction(0)
    for card in _CARDS:
        others = [other for other in _CARDS if other != card]
        gap += max(sum(_payoff(card > j, plan, second[j]) for j in others) for plan in pure)
        gap -= min(sum(_payoff(i > card, first[i], plan) for i in others) for plan in pure)
    return gap
