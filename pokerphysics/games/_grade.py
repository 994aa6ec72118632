"""How good a strategy is."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Generic, TypeVar

from pokerphysics._support.stored import Stored

_Chips = TypeVar("_Chips", Fraction, float)
_Bets = TypeVar("_Bets")
_Calls = TypeVar("_Calls")


@dataclass(frozen=True)
class Grade(Stored, Generic[_Chips, _Bets, _Calls]):
    """A betting and a calling strategy, played against each other and against their best counters.

    Attributes
    ----------
    value
        The bettor's expected net gain, in chips a deal, when the two strategies meet.
    bettor_exploitability
        The chips a deal by which the betting strategy falls short of the game's value when it
        meets `counter_calls`. It is zero for an optimal strategy.
    caller_exploitability
        The same for the calling strategy, when it meets `counter_bets`.
    counter_calls
        The best calling strategy against the betting strategy.
    counter_bets
        The best betting strategy against the calling strategy.

    Notes
    -----
    A best counter is seldom unique: a hand that is indifferent may be given either action.
    """

    value: _Chips
    bettor_exploitability: _Chips
    caller_exploitability: _Chips
    counter_calls: _Calls = field(repr=False)
    counter_bets: _Bets = field(repr=False)
