"""How often to be the first to go all-in: Eqs. 21–22 of Sire (2007), with Eq. 21 corrected."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from operator import mul

from scipy.optimize import brentq

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.rational import Number, positive
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array
from pokerphysics.games._piecewise import Gain

_MAX_CALLERS = 9


@dataclass(frozen=True)
class FirstAllInSolution(Tabular):
    """The equilibrium of the first all-in game.

    Attributes
    ----------
    pot, stack, stacks
        The pot, the first player's stack and the callers' stacks, in chips.
    q0
        The probability of going all-in. The first player does so with the best hands.
    calls
        The probability qₖ that each caller calls, if nobody has called yet.
    called
        The probability that an all-in is called.
    value
        The first player's expected gain over always folding, in chips.
    exploitability
        The most chips a deal that any one player could gain by a best response. It is computed
        in rational arithmetic, and only the rounding of `q0` and `calls` keeps it from 0.
    """

    pot: float
    stack: float
    stacks: tuple[float, ...]
    q0: float
    calls: tuple[float, ...]
    called: float
    value: float
    exploitability: float

    def _table(self) -> ResultTable:
        columns = {
            "caller": Column(range(1, len(self.calls) + 1)),
            "stack": Column(self.stacks, "chips"),
            "calls": Column(self.calls),
        }
        return ResultTable.of(
            self, columns, "pot", "stack", "q0", "called", "value", "exploitability"
        )


def first_all_in(
    pot: Number, stacks: Sequence[Number] | Array, *, stack: Number | None = None
) -> FirstAllInSolution:
    """Solve qₖ = q₀ (Xₖ + P) / (2Xₖ + P) and P = Σₖ qₖ Xₖ / Πⱼ₌ₖⁿ (1 − qⱼ).

    The first player folds or goes all-in. The others answer in turn, and the first call ends the
    betting. Caller k risks Xₖ = min(stacks[k], stack). This is the one-card model, in which hands
    are uniform on [0, 1] and the better always wins. For hold'em, see `push_fold`.

    Parameters
    ----------
    pot
        The chips P already in the pot.
    stacks
        The stacks of one to nine callers in the order of play, in chips.
    stack
        The first player's stack, in chips. None covers every caller.
    """
    chips = positive("pot", pot)
    others = _read_stacks(stacks)
    own = max(others) if stack is None else positive("stack", stack)
    game = _Game(chips, [min(other, own) for other in others])
    q0 = Fraction(brentq(game.marginal_gain, 0, 1, xtol=1e-300, maxiter=1000))
    calls = [Fraction(float(q)) for q in game.best_calls(q0)]
    return FirstAllInSolution(
        pot=float(chips),
        stack=float(own),
        stacks=tuple(map(float, others)),
        q0=float(q0),
        calls=tuple(map(float, calls)),
        called=float(1 - _reach(calls)[-1]),
        value=float(game.all_in_gain(calls).between(1 - q0, 1)),
        exploitability=float(max(game.regrets(q0, calls))),
    )


@dataclass(frozen=True)
class _Game:
    """The game in fractions, so that no ratio of pot to stack can cancel digits."""

    pot: Fraction
    risks: Sequence[Fraction]

    def best_calls(self, q0: Fraction) -> list[Fraction]:
        """Eq. 21."""
        return [q0 * formulas.all_in_call_ratio(self.pot, risk) for risk in self.risks]

    def marginal_gain(self, q0: float) -> float:
        """The gain of the weakest hand to go all-in. Its zero is Eq. 22."""
        frequency = Fraction(q0)
        return float(self.all_in_gain(self.best_calls(frequency)).of(1 - frequency))

    def all_in_gain(self, calls: Sequence[Fraction]) -> Gain:
        """An all-in over a fold."""
        *reaches, uncalled = _reach(calls)

        def gain(hand: Fraction) -> Fraction:
            callers = zip(reaches, self.risks, calls, strict=True)
            showdowns = (reach * self._showdown(hand, risk, q) for reach, risk, q in callers)
            return sum(showdowns, uncalled * self.pot)

        return Gain(gain, [1 - q for q in calls])

    def regrets(self, q0: Fraction, calls: Sequence[Fraction]) -> list[Fraction]:
        """What each player gains by a best response."""
        gains = [self.all_in_gain(calls), *(self._call_gain(risk, q0) for risk in self.risks)]
        reaches = [Fraction(1), *_reach(calls)[:-1]]
        return [
            reach * (gain.best() - gain.between(1 - q, 1))
            for reach, gain, q in zip(reaches, gains, [q0, *calls], strict=True)
        ]

    def _call_gain(self, risk: Fraction, q0: Fraction) -> Gain:
        return Gain(lambda hand: self._showdown(hand, risk, q0), [1 - q0])

    def _showdown(self, hand: Fraction, risk: Fraction, top: Fraction) -> Fraction:
        """What `hand` wins from the best fraction `top` of hands, times their probability."""
        beaten = max(hand - (1 - top), Fraction(0))
        return beaten * (risk + self.pot) - (top - beaten) * risk


def _reach(calls: Sequence[Fraction]) -> list[Fraction]:
    """The probability that an all-in reaches each caller, and last that nobody calls."""
    return list(accumulate((1 - q for q in calls), mul, initial=Fraction(1)))


def _read_stacks(stacks: object) -> list[Fraction]:
    listed = stacks.tolist() if hasattr(stacks, "tolist") else stacks
    if (
        isinstance(listed, str | bytes)
        or not isinstance(listed, Sequence)
        or not 1 <= len(listed) <= _MAX_CALLERS
    ):
        raise InputError(
            f"stacks must list the stacks of 1 to {_MAX_CALLERS} callers; "
            f"got {checks.shown(stacks)}"
        )
    return [positive("each of stacks", stack) for stack in listed]
