"""Optimal one-card play as a term of the tournament."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.types import Array
from pokerphysics.model.primitives import Encounter, OfPair, OfShorter, Stake
from pokerphysics.model.term import Term, Who, group_names


@dataclass(frozen=True)
class ShoveOrFold(Term):
    """Two players post an ante and hold one card. The starter shoves or folds, and may be called.

    The cards are uniform, the higher wins, and both play the equilibrium for chips at the shorter
    stack. A stack that does not cover the ante is all-in on a fair coin. The derivation
    "shove-or-fold" gives the thresholds.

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
        return [Encounter(self.rate, outcomes, against=self.against)]


def _chance(outcome: int, ante: float, shorter: Array) -> Array:
    thresholds = formulas.shove_or_fold_for_chips(shorter, np.minimum(ante, shorter))
    chance: Array = formulas.shove_or_fold_chances(*thresholds)[outcome]
    return chance
