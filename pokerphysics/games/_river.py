"""Von Neumann's game for two hold'em ranges on a real river, with card removal."""

from dataclasses import dataclass, field

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.rational import Number, pot_and_bet
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array
from pokerphysics.games._check_or_bet import CheckOrBet, Player
from pokerphysics.games._grade import Grade
from pokerphysics.games._linear_program import undominated_strategy
from pokerphysics.games._showdown import Hands, Stakes, Values
from pokerphysics.games._symmetry import symmetrised
from pokerphysics.holdem import _cards
from pokerphysics.holdem._range import Range, as_range, from_dense, live_weights, surviving_weights

_SIGNS = (1, -1, -1, 1)  # all combos, those that hold either card, and those that hold both
_EQUITY = Stakes(win=1, tie=0.5, loss=0)
_TOLERANCE = 1e-8  # on the exploitability, in pots


@dataclass(frozen=True, eq=False)
class RiverStrategy(Tabular):
    """How one player plays each combo that can be dealt.

    Attributes
    ----------
    hands
        Those combos, with their weights. The arrays follow the order of ``hands.combos``.
    frequencies
        The probability of betting, or of calling a bet.
    equities
        The share of a showdown against the opponent's whole range.
    """

    hands: Range
    frequencies: Array = field(repr=False)
    equities: Array = field(repr=False)

    def _table(self) -> ResultTable:
        return ResultTable(
            {
                "combo": Column(self.hands.combos),
                "weight": Column(self.hands.weights),
                "equity": Column(self.equities, "pots"),
                "frequency": Column(self.frequencies),
            }
        )


@dataclass(frozen=True, eq=False)
class RiverSolution(Tabular):
    """The equilibrium of a river on which one player may bet once.

    Attributes
    ----------
    board, pot, bet
        As given to `river`.
    value
        The bettor's expected net gain in chips, if each player has put in half of the pot. Add
        ``pot / 2`` for the expected winnings from the river on.
    exploitability
        The mean of what the two players could gain by a best response, in chips.
    bet_frequency
        The share of deals in which the bettor bets.
    bluff_share, call_frequency
        The share of bets that are bluffs, and that are called. None if the bettor never bets.
    value_bets, bluffs, calls
        The combos that take each action, weighted by the probability that they do. A bluff is a
        bet with under half of the equity when called, or in a showdown if it is never called.
    bettor, caller
        The same strategies as arrays.
    """

    board: str
    pot: float
    bet: float
    value: float
    exploitability: float
    bet_frequency: float
    bluff_share: float | None
    call_frequency: float | None
    value_bets: Range = field(repr=False)
    bluffs: Range = field(repr=False)
    calls: Range = field(repr=False)
    bettor: RiverStrategy = field(repr=False)
    caller: RiverStrategy = field(repr=False)

    def grade(
        self, *, bets: Range | str | None = None, calls: Range | str | None = None
    ) -> Grade[float, Range, Range]:
        """The expected value, best counter and exploitability of your own strategies, in chips.

        Parameters
        ----------
        bets, calls
            The combos that take the action, with the probability as their weight. Combos that the
            player does not hold are ignored. A player who is left out plays the equilibrium.
        """
        game = _game(self.bettor.hands, self.caller.hands, self.board, self.pot, self.bet)
        own_bets, own_calls = _frequencies(self.bettor, bets), _frequencies(self.caller, calls)
        grade = game.grade(own_bets, own_calls, self.value)
        return Grade(
            value=float(grade.value),
            bettor_exploitability=max(float(grade.bettor_exploitability), 0.0),
            caller_exploitability=max(float(grade.caller_exploitability), 0.0),
            counter_calls=_weighted(self.caller.hands, grade.counter_calls),
            counter_bets=_weighted(self.bettor.hands, grade.counter_bets),
        )

    def _table(self) -> ResultTable:
        first, second = self.bettor._table().columns, self.caller._table().columns
        sizes = len(self.bettor.hands), len(self.caller.hands)
        columns = {"player": Column(np.repeat(["bettor", "caller"], sizes))}
        for name, (values, units, _) in first.items():
            columns[name] = Column(np.append(values, second[name].values), units)
        return ResultTable.of(self, columns, "board", "pot", "bet", "value", "exploitability")


def river(
    bettor: Range | str,
    caller: Range | str,
    *,
    board: _cards.Cards,
    pot: Number,
    bet: Number,
    dead: _cards.Cards = "",
) -> RiverSolution:
    """Solve the check-or-bet game for two ranges on a complete board, by linear programming.

    The bettor checks, which leads to a showdown, or bets. The caller then calls or folds. Where
    there are many equilibria, this one is undominated and plays equivalent combos alike.

    Parameters
    ----------
    bettor, caller
        The players' ranges. Weights count, and so do the cards that the two would share.
    board
        Five cards, such as "Kh9d5c2s2h".
    pot
        The pot before the bet, in chips.
    bet
        In chips, or a share of the pot such as "75%"; from a thousandth of the pot to 1,000 pots.
    dead
        Other cards that neither player can hold.

    Raises
    ------
    ConvergenceError
        If the exploitability is above 1e-8 of the pot.
    """
    chips, size = pot_and_bet(pot, bet)
    checks.number("bet / pot", size / chips, at_least=0.001, at_most=1000)
    cards = _cards.read_board(board, (5,))
    seen = _cards.disjoint_union(_cards.seen_cards(cards, dead))
    first, second = _dealable(as_range(bettor), as_range(caller), seen)
    game = _game(first, second, _cards.names(cards), float(chips), float(size))
    bets, calls = _equilibrium(game, float(chips))
    first_play, second_play = _play(first, game.bettor, bets), _play(second, game.caller, calls)
    bluffs = np.where(_is_bluff(game.bettor, calls), bets, 0)
    bet_deals = _deals(game, bets)
    return RiverSolution(
        board=_cards.names(cards),
        pot=float(chips),
        bet=float(size),
        value=float(game.value(bets, calls)),
        exploitability=float(game.exploitability(bets, calls)),
        bet_frequency=bet_deals,
        bluff_share=_deals(game, bluffs) / bet_deals if bet_deals else None,
        call_frequency=_deals(game, bets, calls) / bet_deals if bet_deals else None,
        value_bets=_weighted(first, bets - bluffs),
        bluffs=_weighted(first, bluffs),
        calls=_weighted(second, calls),
        bettor=first_play,
        caller=second_play,
    )


def _dealable(bettor: Range, caller: Range, seen: int) -> tuple[Range, Range]:
    """Each range without the combos that the seen cards, or all of the opponent's, block."""
    first = surviving_weights("the bettor's range", bettor, seen)
    second = surviving_weights("the caller's range", caller, seen)
    masks = _cards.COMBO_MASKS
    together = np.outer(first > 0, second > 0) & (masks[:, None] & masks == 0)
    if not together.any():
        raise InputError(
            "the two ranges cannot be dealt together, since every pair of their combos shares "
            "a card; widen one of them"
        )
    return from_dense(first * together.any(axis=1)), from_dense(second * together.any(axis=0))


def _game(bettor: Range, caller: Range, board: str, pot: float, bet: float) -> CheckOrBet:
    first, second = _hands(bettor, board), _hands(caller, board)
    return CheckOrBet(first, second, _SIGNS, ante=0.5, bet=bet / pot, unit=pot)


def _hands(hands: Range, board: str) -> Hands:
    high, low = hands.cards.T
    groups = np.column_stack([0 * high, 1 + high, 1 + low, 53 + _indices(hands)])
    return Hands(hands.weights / hands.weights.max(), hands.strengths(board), groups)


def _equilibrium(game: CheckOrBet, pot: float) -> tuple[Array, Array]:
    vertex = (
        undominated_strategy(game.bettor, game.caller),
        undominated_strategy(game.caller, game.bettor),
    )
    bets, calls = (_without_noise(strategy) for strategy in symmetrised(game, *vertex))
    if not game.exploitability(bets, calls) <= _TOLERANCE * pot:
        raise ConvergenceError(
            f"the solution is exploitable for more than {_TOLERANCE:g} of the pot; "
            "use less extreme weights, or a bet nearer to the size of the pot"
        )
    return bets, calls


def _without_noise(strategy: Array) -> Array:
    pure = np.abs(strategy.round())
    return np.where(np.abs(strategy - pure) < 1e-11, pure, strategy)


def _play(hands: Range, player: Player, frequencies: Array) -> RiverStrategy:
    equities = np.clip(player.showdown.total(_EQUITY) / player.opponents(), 0, 1)
    equities.flags.writeable = frequencies.flags.writeable = False
    return RiverStrategy(hands, frequencies, equities)


def _is_bluff(bettor: Player, calls: Array) -> Values:
    """Whether each combo meets more better hands than worse ones."""
    edge, noise = Stakes(win=1, tie=0, loss=-1), 1e-9
    when_called, in_showdown = bettor.showdown.total(edge, calls), bettor.showdown.total(edge)
    return np.where(bettor.opponents(calls) > noise, when_called, in_showdown) < -noise


def _deals(game: CheckOrBet, bets: Array, calls: Array | int = 1) -> float:
    """The share of deals in which both players act."""
    share = (game.bettor.weights * bets) @ game.bettor.opponents(calls) / game.deals
    return float(np.clip(share, 0, 1))


def _indices(hands: Range) -> _cards.Integers:
    indices: _cards.Integers = _cards.COMBO_OF_CARDS[*hands.cards.T]
    return indices


def _weighted(hands: Range, frequencies: Array) -> Range:
    return from_dense(np.bincount(_indices(hands), frequencies, _cards.COMBOS).astype(float))


def _frequencies(optimal: RiverStrategy, own: Range | str | None) -> Array:
    if own is None:
        return optimal.frequencies
    return live_weights(as_range(own), 0)[_indices(optimal.hands)]
