"""Shove or fold with real cards: the arguments, the choice of solver and the result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.tables import Column, Table, Tabular
from pokerphysics._support.types import Array
from pokerphysics.games._push_fold.game import DEALT, Game
from pokerphysics.games._push_fold.linear_program import minimax
from pokerphysics.games._push_fold.logit_path import logit_limit
from pokerphysics.games._push_fold.table import Table as Seating
from pokerphysics.holdem._cards import HAND_NAMES, HAND_OF_COMBO
from pokerphysics.holdem._range import Range, from_dense, starting_hand
from pokerphysics.prizes import finishing_places

if TYPE_CHECKING:
    import xarray as xr

MAX_PLAYERS = 9
MAX_STACK = 1000
_MIN_STACK = 0.001
_TOLERANCE = 1e-3  # on the exploitability, in big blinds
_PURE = 1e-6  # a probability this close to 0 or 1 is taken as that


@dataclass(frozen=True, eq=False, repr=False)
class PushFoldSolution(Tabular):
    """An equilibrium of shoving and calling.

    Gains are in big blinds, or with `payouts` in their unit. Grids are those of `Range.grid`.

    Attributes
    ----------
    stacks, ante, big_blind_ante, payouts, folded
        As given to `push_fold`.
    positions
        The names of the player who is first in and of each caller, such as ``("SB", "BB")``.
    committed
        Those of them who cannot fold, because what they have posted is all that is at stake.
    push
        The hands that shove, each weighted by the probability that it does.
    calls
        For each caller, the hands that call if nobody has called yet.
    gains
        By position, each hand's gain from shoving or calling over folding, shape (n, 13, 13).
        It is 0 for a player who is committed.
    value
        The first player's expected gain in the deal.
    called
        The chance that a shove is called.
    second_caller
        The chance that a shove meets more than one hand that would call. The game neglects every
        call but the first, so trust it less as this grows.
    exploitability
        The most that any one player could gain in a deal by a best response.
    """

    stacks: tuple[float, ...]
    ante: float
    big_blind_ante: float
    payouts: tuple[float, ...] | None
    folded: int
    positions: tuple[str, ...]
    committed: tuple[str, ...]
    push: Range
    calls: tuple[Range, ...]
    gains: Array
    value: float
    called: float
    second_caller: float
    exploitability: float

    def __post_init__(self) -> None:
        self.gains.flags.writeable = False

    def __repr__(self) -> str:
        callers = zip(self.positions[1:], self.calls, strict=True)
        calls = ", ".join(f"{name} {hands.percent():.1f}%" for name, hands in callers)
        shoves = f"{self.positions[0]} shoves {self.push.percent():.1f}%"
        return f"<PushFoldSolution: {shoves}; calls: {calls}>"

    def gain(self, hand: str, position: str | None = None) -> float:
        """What a hand such as "A9o" gains by shoving, or by calling from a `position`."""
        name = self.positions[0] if position is None else position
        player = self.positions.index(checks.choice("position", name, self.positions))
        return float(self.gains[player].flat[starting_hand(hand)])

    def to_xarray(self) -> "xr.Dataset":
        """``frequency`` and ``gain`` by ``position`` and ``hand``, as an xarray Dataset.

        It needs the extra `frames`.
        """
        grids = {"position": Column(self.positions, "", ("position",)), **self._grids()}
        return self._table_with({}).dataset(grids)

    def _table(self) -> Table:
        return self._table_with(
            {
                f"{position} {name}": Column(np.asarray(values)[player], units)
                for player, position in enumerate(self.positions)
                for name, (values, units, _) in self._grids().items()
            }
        )

    def _table_with(self, columns: dict[str, Column]) -> Table:
        given = "stacks", "ante", "big_blind_ante", "payouts", "folded"
        found = "value", "called", "second_caller", "exploitability"
        return Table.of(self, {"hand": Column(HAND_NAMES), **columns}, *given, *found)

    def _grids(self) -> dict[str, Column]:
        dims, unit = ("position", "hand"), "big blinds" if self.payouts is None else "prize money"
        frequencies = [hands.grid().ravel() for hands in (self.push, *self.calls)]
        return {
            "frequency": Column(frequencies, "", dims),
            "gain": Column(self.gains.reshape(len(self.positions), -1), unit, dims),
        }


def push_fold(
    stacks: ArrayLike,
    ante: float = 0,
    payouts: ArrayLike | None = None,
    *,
    big_blind_ante: float = 0,
    folded: int = 0,
) -> PushFoldSolution:
    """Solve hold'em in which the first player in shoves or folds, and the others call or fold.

    Heads-up the solution is exact. With more players the first call ends the betting, as in Sire
    (2007), and only the pusher's cards are removed from each caller's deck.

    Parameters
    ----------
    stacks
        Two to nine stacks in big blinds, before the blinds and antes, in order of play. The last
        two post 0.5 and 1.
    ante
        What every player posts, in big blinds.
    payouts
        The prizes, first place first, if these players are all that are left. Stacks are then
        valued by the Independent Chip Model. None plays for chips.
    big_blind_ante
        What the big blind posts for the whole table, in big blinds.
    folded
        How many players have folded already. The next is first in.

    Examples
    --------
    >>> s = pp.push_fold([10, 10])
    >>> round(s.push.percent(), 1), round(s.calls[0].percent(), 1), "Q7o" in s.push
    (58.3, 37.4, True)
    """
    chips = _read_stacks(stacks)
    ante = _read_ante("ante", ante)
    big_blind_ante = _read_ante("big_blind_ante", big_blind_ante)
    prizes = None if payouts is None else _read_payouts(payouts, chips.size)
    first = checks.integer("folded", folded, at_least=0, at_most=chips.size - 2)
    table, names = Seating.posted(chips, ante, big_blind_ante), _positions(chips.size)
    if not table.behind[:first].all():
        raise InputError(
            f"{names[table.behind.argmin()]} is all-in for the ante and cannot have folded; "
            f"give folded as at most {table.behind.argmin()}"
        )

    worth, unit = _valuation(chips, prizes)
    game, strategy, regrets = _solve(table, first, worth, prizes is None or chips.size == 2)
    if not regrets.max() <= _TOLERANCE:
        raise ConvergenceError("no equilibrium was found; change a stack slightly")

    play, order = game.play(strategy), np.argsort(game.seats)
    push, *calls = (from_dense(row[HAND_OF_COMBO]) for row in strategy[order])
    called, second_caller = _callers(play.calls, DEALT * strategy[0])
    return PushFoldSolution(
        stacks=tuple(chips.tolist()),
        ante=ante,
        big_blind_ante=big_blind_ante,
        payouts=None if prizes is None else tuple(prizes.tolist()),
        folded=first,
        positions=names[first:],
        committed=tuple(names[seat] for seat in game.seats[game.committed]),
        push=push,
        calls=tuple(calls),
        gains=unit * play.gains[order].reshape(-1, 13, 13),
        value=unit * float((game.values(strategy) - worth(chips))[first]),
        called=called,
        second_caller=second_caller,
        exploitability=unit * float(regrets.max()),
    )


class _Solved(NamedTuple):
    game: Game
    strategy: Array
    regrets: Array


def _solve(table: Seating, pusher: int, worth: Callable[[Array], Array], linear: bool) -> _Solved:
    """The game of one pusher. `linear` says that a stack's worth is in proportion to its chips.

    If it is not, a player who folds still cares who busts. So the game of the next player is
    solved first, and the regrets count it too.
    """
    last = table.behind.size - 1
    if linear or pusher + 1 == last or table.is_committed(pusher, pusher):
        folded, later_regrets = worth(table.uncalled(last)), np.zeros(last + 1)
    else:
        later = _solve(table, pusher + 1, worth, linear)
        folded, later_regrets = later.game.values(later.strategy), later.regrets
    game = Game.at(table, pusher, worth, folded)
    strategy = minimax(game) if linear and pusher + 1 == last else logit_limit(game)
    strategy = np.select([strategy < _PURE, strategy > 1 - _PURE], [0.0, 1.0], strategy)
    folds = DEALT @ (1 - strategy[0])
    return _Solved(game, strategy, game.regrets(strategy) + folds * later_regrets)


def _valuation(stacks: Array, prizes: Array | None) -> tuple[Callable[[Array], Array], float]:
    """The worth of stacks on a scale on which it sums to the chips, and that scale's unit."""
    if prizes is None:
        return np.asarray, 1.0
    contested = prizes - prizes[-1]
    unit = float(contested.sum() / stacks.sum())
    return lambda chips: finishing_places(chips, contested / unit).values, unit


def _callers(calls: Array, shoves: Array) -> tuple[float, float]:
    """The chances that a shove meets at least one hand that calls, and at least two."""
    none, one, more = np.ones_like(shoves), np.zeros_like(shoves), np.zeros_like(shoves)
    for call in calls.clip(0, 1):
        none, one, more = none * (1 - call), one * (1 - call) + none * call, more + one * call
    weights = shoves / shoves.sum() if shoves.any() else DEALT
    return float(weights @ (one + more)), float(weights @ more)


def _positions(players: int) -> tuple[str, ...]:
    late = ("LJ", "HJ", "CO", "BTN", "SB", "BB")[-players:]
    return ("UTG", "UTG+1", "UTG+2")[: players - len(late)] + late


def _read_stacks(stacks: ArrayLike) -> Array:
    chips = checks.vector("stacks", stacks, at_least=_MIN_STACK)
    if not 2 <= chips.size <= MAX_PLAYERS:
        raise InputError(
            f"stacks must list 2 to {MAX_PLAYERS} players, such as [10, 10]; got {chips.size:,}"
        )
    if chips.max() > MAX_STACK:
        raise InputError(
            f"stacks are in big blinds, at most {MAX_STACK:,}; got {chips.max():g}. "
            "Divide the chips by the big blind"
        )
    return chips


def _read_ante(name: str, ante: float) -> float:
    return checks.number(f"{name}, in big blinds,", ante, at_least=0, at_most=5)


def _read_payouts(payouts: ArrayLike, players: int) -> Array:
    """One prize for each player. Any further places have been paid already."""
    given = checks.vector("payouts", payouts, at_least=0)
    if (np.diff(given) > 0).any():
        raise InputError(
            f"payouts must not rise: give first place first; got {checks.shown(given)}"
        )
    prizes = np.pad(given, (0, players))[:players]
    if prizes[0] == prizes[-1]:
        raise InputError(
            f"the payouts give all {players} players the same prize, so no play matters; "
            "give unequal payouts, or none to play for chips"
        )
    return prizes
