"""Who has put in what, and where the chips go. Amounts are in big blinds, and seats in order."""

from dataclasses import dataclass

import numpy as np

from pokerphysics._support.types import Array

_BLINDS = (0.5, 1.0)
_SHARES = np.array([[1, 0], [0.5, 0.5], [0, 1]])  # of the pot, after a win, a tie and a loss
_DECIMALS = 10  # a rounding error must not pass for a chip, which would keep a player in


@dataclass(frozen=True, eq=False)
class Table:
    """What each seat has posted, and the chips that it has `behind`.

    `dead` is the big-blind ante. Unlike the `antes`, nobody has to match it to win it.
    """

    antes: Array
    blinds: Array
    dead: Array
    behind: Array

    @staticmethod
    def posted(stacks: Array, ante: float, big_blind_ante: float) -> "Table":
        """A short stack pays its ante first, then its blind, and last the big-blind ante."""
        due = np.zeros((3, stacks.size))
        due[0], due[1, -2:], due[2, -1] = ante, _BLINDS, big_blind_ante
        paid = np.minimum(due.cumsum(axis=0), stacks)
        return Table(*np.diff([0 * stacks, *paid, stacks], axis=0).round(_DECIMALS))

    def is_committed(self, seat: int, pusher: int) -> bool:
        """Whether a seat has nothing to decide: it is all-in, or its blind covers every bet."""
        bets = (self.blinds + self.behind).round(_DECIMALS)
        faced = bets[pusher + 1 :].max() if seat == pusher else bets[pusher]
        return bool(self.behind[seat] == 0 or 0 < self.blinds[seat] >= faced)

    def uncalled(self, winner: int) -> Array:
        """The stacks after everyone has folded to `winner`."""
        stacks = self.behind.copy()
        stacks[winner] += (self.antes + self.blinds + self.dead).sum()
        return stacks

    def showdown(self, pusher: int, caller: int) -> Array:
        """The stacks after the pusher wins, ties and loses, shape (3, seats).

        A third player who could not fold is left out of the pot, and takes back the blind, or the
        ante if that was all. The deeper of the two keeps whatever the other cannot match.
        """
        stacks, bets = self.behind.copy(), self.antes + self.blinds
        for seat in range(pusher + 1, stacks.size):
            if seat != caller and self.is_committed(seat, pusher):
                refund = self.blinds[seat] or self.antes[seat]
                stacks[seat] += refund
                bets[seat] -= refund
        both = [pusher, caller]
        bets[both] += stacks[both]
        stacks[both] = 0
        matched = np.minimum(bets, bets[both].min())
        stacks[both[bets[both].argmax()]] = (bets - matched).sum()
        after = np.tile(stacks, (3, 1))
        after[:, both] += (matched + self.dead).sum() * _SHARES
        return after.round(_DECIMALS)
