"""Optimal one-card play as a term of the tournament."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.types import Array
from pokerphysics.model.primitives import Encounter, OfPair, OfShorter, Stake
from pokerphysics.model.term import Term, Who, group_names

_NEARLY_SURE = 1 - 1e-12  # where a bluff and a call both need certainty, the thresholds are 0/0


@dataclass(frozen=True)
class ShoveOrFold(Term):
    """Two players post an ante and hold one card. The starter shoves or folds, and may be called.

    The cards are uniform, the higher wins, and both play the equilibrium for chips at the shorter
    stack. A stack that does not cover the ante is all-in on a fair coin. The derivation
    "shove-or-fold" gives the thresholds. `solve_equilibrium` finds the play for prizes.

    Parameters
    ----------
    rate
        The hands that a player starts per deal: a number, or a function ``f(x, y)`` of the
        starter's stack and the other's, in blinds.
    ante
        What each of the two posts, in blinds.
    who, against
        The groups of the starter and of the other, as in `Encounter`.
    """

    rate: float | OfPair
    ante: float = 1.0
    against: Who = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(
            rate=self._coefficient("rate", self.rate, "x", "y"),
            ante=checks.number(f"the ante of {self.name}", self.ante, above=0),
            against=group_names("against", self.against),
        )

    def parts(self) -> Sequence[Term]:
        """An `Encounter`: the starter loses the ante, wins it, wins the all-in, or loses that."""
        posted = partial(np.minimum, self.ante)
        gains: list[OfPair] = [OfShorter(posted, -1.0), OfShorter(posted), Stake(1.0), Stake(-1.0)]
        outcomes = [(OfShorter(partial(_chance, k, self.ante)), g) for k, g in enumerate(gains)]
        return [Hand(self.rate, outcomes, against=self.against, ante=self.ante)]


def _chance(outcome: int, ante: float, shorter: Array) -> Array:
    thresholds = formulas.shove_or_fold_for_chips(shorter, np.minimum(ante, shorter))
    chance: Array = formulas.shove_or_fold_chances(*thresholds)[outcome]
    return chance


@dataclass(frozen=True)
class Hand(Encounter):
    """The encounter of `ShoveOrFold`, by which a solver knows where the players have a choice."""

    ante: float = field(kw_only=True)


class Prospect(NamedTuple):
    """What a player's stack is worth after each outcome, in the order of a `Hand`'s."""

    folded: Array
    stolen: Array
    won: Array
    lost: Array


def thresholds(
    starter: Prospect, other: Prospect, has_choice: NDArray[np.bool_]
) -> tuple[Array, Array]:
    """The card below which the starter folds, and that above which the other calls.

    Both are 0 for a pair that has no choice, because one of them does not cover the ante.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        folds = formulas.shove_or_fold_folds_needed(starter.lost, starter.folded, starter.stolen)
        equity = formulas.shove_or_fold_equity_needed(other.lost, other.folded, other.won)
    most = _NEARLY_SURE * has_choice
    return formulas.shove_or_fold_thresholds(
        *(np.fmin(np.fmax(n, 0), most) for n in (folds, equity))
    )


class Utility(Protocol):
    """What the players seek, which rises with the stack and changes with the deal."""

    @property
    def breaks(self) -> tuple[float, ...]:
        """The deals at which it jumps. After the last, or with none, it is the stack itself."""

    def utility(self, time: float) -> Callable[[Array], Array]:
        """It at this deal, as a function of the stack in chips."""


@dataclass(frozen=True)
class ForPrizes:
    """The `Play` of a `Hand` with this `ante`, between players who seek these `values`."""

    ante: float
    values: Utility

    @property
    def breaks(self) -> tuple[float, ...]:
        """The deals at which the play jumps."""
        return self.values.breaks

    def thresholds(self, x: Array, y: Array, time: float, blind: float) -> tuple[Array, Array]:
        """Those of a starter with x blinds and another player with y."""
        utility, shorter = self.values.utility(time), np.minimum(x, y)
        posted = np.minimum(self.ante, shorter)
        gains = np.array([-posted, posted, shorter, -shorter])
        starter, other = (Prospect(*utility(blind * (stack + gains))) for stack in (x, y))
        return thresholds(starter, other, shorter > self.ante)

    def chances(self, x: Array, y: Array, time: float, blind: float) -> Array:
        """That of each outcome, along a new first axis."""
        return np.array(formulas.shove_or_fold_chances(*self.thresholds(x, y, time, blind)))
