"""Von Neumann's poker: hands uniform on [0, 1], and a choice between a check and a fixed bet."""

from dataclasses import dataclass
from fractions import Fraction

from pokerphysics import formulas
from pokerphysics._support.errors import InputError
from pokerphysics._support.rational import Number, probability, rational
from pokerphysics._support.stored import Stored
from pokerphysics.games._grade import Grade
from pokerphysics.games._piecewise import Gain


@dataclass(frozen=True)
class VonNeumannSolution(Stored):
    """The equilibrium of von Neumann's game.

    Attributes
    ----------
    bet
        The size of the bet, in antes.
    bluff_below, raise_above
        The first player bets the hands below the one and above the other, and checks the rest.
    call_above
        The second player calls with the hands above this one.
    value
        The first player's expected net gain, in antes a deal.
    """

    bet: Fraction
    bluff_below: Fraction
    raise_above: Fraction
    call_above: Fraction
    value: Fraction

    def grade(
        self,
        *,
        bluff_below: Number | None = None,
        raise_above: Number | None = None,
        call_above: Number | None = None,
    ) -> Grade[Fraction, tuple[Fraction, Fraction], Fraction]:
        """The expected value, best counter and exploitability of your own thresholds, exactly.

        A threshold that is left out keeps its optimal value. The counters are the best of all
        strategies, and are thresholds too: ``counter_bets`` is (bluff_below, raise_above) and
        ``counter_calls`` is call_above.
        """
        low = _threshold("bluff_below", bluff_below, self.bluff_below)
        high = _threshold("raise_above", raise_above, self.raise_above)
        call = _threshold("call_above", call_above, self.call_above)
        if low > high:
            raise InputError(
                f"bluff_below ({low}) is above raise_above ({high}); lower it, or raise the other"
            )
        betting, calling = _betting_gain(self.bet, call), _calling_gain(self.bet, low, high)
        # Checking every hand is worth 0, by symmetry.
        value = betting.between(0, low) + betting.between(high, 1)
        against_best_caller = value - (calling.best() - calling.between(call, 1))
        nothing = (Fraction(0), Fraction(0))
        return Grade(
            value=value,
            bettor_exploitability=self.value - against_best_caller,
            caller_exploitability=betting.best() - self.value,
            counter_calls=(calling.losing_span() or nothing)[1],
            counter_bets=betting.losing_span() or nothing,
        )


def von_neumann(bet: Number | None = None) -> VonNeumannSolution:
    """Solve von Neumann's game exactly.

    Both players ante 1 and draw a hand uniformly from [0, 1]. The first checks or bets; the second
    calls or folds. Of the caller's many optimal strategies, the threshold is the undominated one.

    Parameters
    ----------
    bet
        The size of the bet, in antes. Text such as "1/2" is read exactly. None is the size that
        is best for the first player.

    Examples
    --------
    >>> von_neumann(bet=1).value
    Fraction(1, 10)
    """
    size = rational("bet", formulas.von_neumann_best_bet() if bet is None else bet)
    return VonNeumannSolution(
        bet=size,
        bluff_below=formulas.von_neumann_bluff(size),
        raise_above=formulas.von_neumann_raise(size),
        call_above=formulas.von_neumann_call(size),
        value=formulas.von_neumann_value(size),
    )


def _threshold(name: str, given: Number | None, optimal: Fraction) -> Fraction:
    return optimal if given is None else probability(name, given)


def _betting_gain(bet: Fraction, call_above: Fraction) -> Gain:
    """A bet over a check."""

    def gain(hand: Fraction) -> Fraction:
        higher = max(hand, call_above)
        better_folds, worse_calls, better_calls = higher - hand, higher - call_above, 1 - higher
        return 2 * better_folds + bet * (worse_calls - better_calls)

    return Gain(gain, [call_above])


def _calling_gain(bet: Fraction, bluff_below: Fraction, raise_above: Fraction) -> Gain:
    """A call over a fold, times the probability of facing the bet."""

    def gain(hand: Fraction) -> Fraction:
        worse_bets = min(hand, bluff_below) + max(hand, raise_above) - raise_above
        better_bets = bluff_below + 1 - raise_above - worse_bets
        return (2 + bet) * worse_bets - bet * better_bets

    return Gain(gain, [bluff_below, raise_above])
