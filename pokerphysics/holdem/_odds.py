"""The arithmetic of betting and drawing. `pot` is always the pot before the bet.

Numbers are read exactly, so each result is rounded only once.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from pokerphysics import formulas
from pokerphysics._support.checks import choice, integer
from pokerphysics._support.rational import Number, positive, pot_and_bet, probability
from pokerphysics._support.stored import Stored

# The greatest stack-to-pot ratio at which a hand is worth the whole stack: rules of thumb.
_COMMITMENT = {
    "average": {"top pair": 4.5, "overpair": 6.0},
    "loose": {"top pair": 7.0, "overpair": 10.0},
}


@dataclass(frozen=True)
class BetOdds(Stored):
    """What a bet B into a pot P asks of each player.

    Attributes
    ----------
    minimum_defence_frequency : float
        P/(P + B): how often to continue so that a bluff gains nothing.
    fold_frequency : float
        B/(P + B): how often a bluff must work to break even.
    pot_odds : float
        B/(P + 2B): the equity at which a call breaks even.
    bluff_share : float
        B/(P + 2B): the share of bluffs in a polarised bet at which a call gains nothing.
    bluffs_per_value_bet : float
        B/(P + B): the same, as a ratio.
    """

    minimum_defence_frequency: float
    fold_frequency: float
    pot_odds: float
    bluff_share: float
    bluffs_per_value_bet: float


@dataclass(frozen=True)
class DrawOdds(Stored):
    """The chance that one of some outs comes.

    Attributes
    ----------
    outs, unseen : int
        The cards that help, and all the cards that could come.
    next_card, by_river : float
        The exact chances. On the turn they are the same.
    next_card_by_rule, by_river_by_rule : float
        The rule of 4 and 2: 2% an out for each card to come, stopping at 100%.
    """

    outs: int
    unseen: int
    next_card: float
    by_river: float
    next_card_by_rule: float
    by_river_by_rule: float


@dataclass(frozen=True)
class Commitment(Stored):
    """Whether one pair is worth the whole stack on the flop, by a rule of thumb.

    Attributes
    ----------
    ratio : float
        The effective stack over the pot.
    thresholds : mapping
        The greatest ratio at which to commit with "top pair" and with an "overpair".
    commits : tuple of str
        Those of the two whose threshold the ratio does not exceed.
    """

    ratio: float
    thresholds: Mapping[str, float]
    commits: tuple[str, ...]


def bet_odds(*, pot: Number, bet: Number) -> BetOdds:
    """The break-even frequencies of a bet into a pot, both in chips. The bet may be "75%"."""
    chips, size = pot_and_bet(pot, bet)
    defence = formulas.minimum_defence_frequency(chips, size)
    return BetOdds(
        minimum_defence_frequency=float(defence),
        fold_frequency=float(1 - defence),
        pot_odds=float(formulas.pot_odds(chips, size)),
        bluff_share=float(formulas.bluff_share(chips, size)),
        bluffs_per_value_bet=float(formulas.bluff_to_value_ratio(chips, size)),
    )


def call_ev(*, pot: Number, bet: Number, equity: Number) -> float:
    """The chips that a call gains over a fold if no betting follows: e (P + 2B) − B.

    `equity`, from 0 to 1, is the caller's against the range that bets.
    """
    return float(_showdown_ev(*pot_and_bet(pot, bet), probability("equity", equity)))


def bet_ev(*, pot: Number, bet: Number, folds: Number, equity: Number = 0.0) -> float:
    """The chips that a bet gains over giving up the pot: f P + (1 − f) (e (P + 2B) − B).

    `folds` is the chance of a fold and `equity` the bettor's when called, both from 0 to 1. The
    opponent does not raise, and no betting follows.
    """
    chips, size = pot_and_bet(pot, bet)
    fold, share = probability("folds", folds), probability("equity", equity)
    return float(fold * chips + (1 - fold) * _showdown_ev(chips, size, share))


def draw_odds(outs: int, *, street: str = "flop", unseen: int | None = None) -> DrawOdds:
    """The chance of hitting one of `outs` cards, exactly and by the rule of 4 and 2.

    Parameters
    ----------
    outs : int
        The number of cards that help.
    street : {"flop", "turn"}
        The street just dealt.
    unseen : int, optional
        The number of cards that could come; by default 47 on the flop and 46 on the turn.
    """
    to_come = 2 if choice("street", street, ("flop", "turn")) == "flop" else 1
    most = 45 + to_come
    unseen = most if unseen is None else integer("unseen", unseen, at_least=to_come, at_most=most)
    outs = integer("outs", outs, at_least=0, at_most=unseen)
    next_card = formulas.hit_in_one(outs, unseen)
    return DrawOdds(
        outs=outs,
        unseen=unseen,
        next_card=next_card,
        by_river=formulas.hit_in_two(outs, unseen) if to_come == 2 else next_card,
        next_card_by_rule=min(2 * outs / 100, 1.0),
        by_river_by_rule=min(2 * to_come * outs / 100, 1.0),
    )


def commitment(*, stack: Number, pot: Number, opponent: str = "average") -> Commitment:
    """The stack-to-pot ratio, and the one-pair hands that are worth the stack at that ratio.

    Parameters
    ----------
    stack, pot : float
        The effective stack behind and the pot on the flop, in chips.
    opponent : {"average", "loose"}
        How lightly the opponent commits.
    """
    thresholds = _COMMITMENT[choice("opponent", opponent, _COMMITMENT)]
    ratio = formulas.stack_to_pot_ratio(positive("stack", stack), positive("pot", pot))
    commits = tuple(hand for hand, most in thresholds.items() if round(ratio, 12) <= most)
    return Commitment(float(ratio), dict(thresholds), commits)


def _showdown_ev(pot: Fraction, bet: Fraction, equity: Fraction) -> Fraction:
    return equity * (pot + 2 * bet) - bet
