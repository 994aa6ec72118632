"""The exact law of a deal without all-ins, under the betting rule of Sire (2007), Section II."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product


def outcomes(seats: int) -> Iterator[tuple[Fraction, tuple[int, ...]]]:
    """Every outcome of a deal, as its probability and each seat's gain in blinds, blinder first.

    A player who faces j bets enters with probability ∫ cʲ dc = 1/(j + 1), and then holds a card
    distributed like the best of j + 1. So the j-th of m bettors wins with probability
    j / (m (m + 1) / 2).
    """
    for enters in product((False, True), repeat=seats - 1):
        bettors, chance = [0], Fraction(1)
        for seat, entered in enumerate(enters, start=1):
            entry = Fraction(1, len(bettors) + 1)
            chance *= entry if entered else 1 - entry
            if entered:
                bettors.append(seat)
        m = len(bettors)
        for j, winner in enumerate(bettors, start=1):
            gains = tuple(m * (seat == winner) - (seat in bettors) for seat in range(seats))
            yield chance * Fraction(2 * j, m * (m + 1)), gains


@cache
def variance(seats: int) -> float:
    """σ², the variance of a stack per deal in blinds squared.

    Each seat's mean gain cancels as the blind goes round, so this is the average over the seats
    of the variance about that seat's own mean.
    """
    means, squares = [0.0] * seats, 0.0
    for probability, gains in outcomes(seats):
        weight = float(probability)
        means = [mean + weight * gain for mean, gain in zip(means, gains, strict=True)]
        squares += weight * sum(gain * gain for gain in gains)
    return (squares - sum(mean * mean for mean in means)) / seats
