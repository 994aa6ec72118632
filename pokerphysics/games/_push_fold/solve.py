"""Shove or fold with real cards: the arguments, and the choice of solver."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array, Progress
from pokerphysics.games._push_fold.heads_up import HeadsUp
from pokerphysics.games._push_fold.linear_program import minimax
from pokerphysics.games._push_fold.logit_path import logit_limit
from pokerphysics.games._push_fold.seating import Seating
from pokerphysics.games._push_fold.solution import PushFoldSolution
from pokerphysics.games._push_fold.tree import Play, Tree, history, reach
from pokerphysics.games._push_fold.valuation import Valuation
from pokerphysics.holdem._cards import HAND_OF_COMBO
from pokerphysics.holdem._range import from_dense

MAX_PLAYERS = 9
MAX_STACK = 1000
_DEALS_PER_PLAYER = 700_000  # enough to fix each player's share of hands to about a point
_MAX_OTHERS = 2000
_MIN_STACK = 0.001
_EXACT_TOLERANCE = 0.001  # on the exploitability between the blinds, in big blinds


class Sampling(NamedTuple):
    """How well a table of three or more players is solved."""

    efforts: tuple[float, ...] = (1, 3, 9)  # multiples of the usual deals, tried in turn
    tolerance: float = 0.01  # on the exploitability, in big blinds


class Spot(NamedTuple):
    """The arguments of `push_fold`, once they are checked."""

    stacks: Array
    ante: float
    big_blind_ante: float
    prizes: Array | None  # one for each player who is left
    others: Array
    folded: int


def push_fold(
    stacks: ArrayLike,
    ante: float = 0,
    payouts: ArrayLike | None = None,
    *,
    big_blind_ante: float = 0,
    folded: int = 0,
    others: ArrayLike | None = None,
    progress: Progress | None = None,
) -> PushFoldSolution:
    """Solve hold'em in which the first player in shoves or folds, and the others call or fold.

    Any number of players may call, with side pots. Between the two blinds the solution is exact.
    With more players it comes from sampled deals, which are the same for the same arguments.

    Parameters
    ----------
    stacks
        Two to nine stacks in big blinds, before the blinds and antes, in order of play. The last
        two post 0.5 and 1.
    ante
        What every player posts, in big blinds.
    payouts
        The prizes, first place first. Stacks are then valued by the Independent Chip Model. None
        plays for chips.
    big_blind_ante
        What the big blind posts for the whole table, in big blinds.
    folded
        How many players have folded already. The next is first in.
    others
        The stacks of up to 2,000 players at other tables, in big blinds, who share the `payouts`.
        Prizes beyond the number of all the players are taken to be paid already.
    progress
        Called with the share of the work that is done. It starts again if more deals are needed.

    Raises
    ------
    ConvergenceError
        If a player could gain 0.01 big blinds or more by leaving the ranges that were found.

    Examples
    --------
    >>> s = pp.push_fold([10, 10])
    >>> round(s.push.percent(), 1), round(s.calls[0].percent(), 1), "Q7o" in s.push
    (58.3, 37.4, True)
    """
    spot = read_spot(stacks, ante, payouts, big_blind_ante, folded, others)
    if progress is not None:
        checks.function("progress", progress, "fraction")
    return solve(spot, Sampling(), progress or (lambda _: None))


def solve(spot: Spot, sampling: Sampling, progress: Progress) -> PushFoldSolution:
    """The equilibrium, exact between the blinds and otherwise sampled."""
    seating = Seating.posted(spot.stacks, spot.ante, spot.big_blind_ante)
    valuation = Valuation(spot.stacks, spot.others, spot.prizes)
    players = spot.stacks.size - spot.folded
    tolerance = _EXACT_TOLERANCE if players == 2 else sampling.tolerance
    if players == 2:
        game = HeadsUp.at(seating, valuation)
        play = game.play(minimax(game) if valuation.is_linear else logit_limit(game))
        progress(1.0)
    else:
        from pokerphysics.games._push_fold.regret_matching import equilibrium  # imports Numba

        tree = Tree.at(seating, spot.folded, valuation)
        for effort in sampling.efforts:
            play = equilibrium(tree, effort * _DEALS_PER_PLAYER * players, progress)
            if play.exploitability + play.exploitability_error < tolerance:
                break
    if not play.exploitability < tolerance:
        raise ConvergenceError(
            f"no equilibrium was found: a player could still gain {play.exploitability:.2g} big "
            "blinds; give shorter stacks if they are hundreds deep, or change one slightly"
        )
    return _solution(spot, seating, valuation, play)


def _solution(spot: Spot, seating: Seating, valuation: Valuation, play: Play) -> PushFoldSolution:
    first, unit = spot.folded, valuation.unit
    names = _positions(spot.stacks.size)[first:]
    committed = {p for p in range(len(names)) if seating.is_committed(first + p, first)}
    after_shove = reach(np.concatenate([[0, 1], play.enters[2:]]))
    ends = after_shove[play.enters.size :]
    in_pot = np.bitwise_count(np.arange(ends.size))

    firsts, overcalls = [1], {}  # the decisions that follow the first player's shove
    for decision in range(3, ends.size):
        player, entered = history(decision)
        if all(earlier in entered for earlier in {0} | committed if earlier < player):
            callers = tuple(names[caller] for caller in entered[1:] if caller not in committed)
            if not callers:
                firsts.append(decision)
            elif player not in committed:
                overcalls[decision] = names[player], callers
    later = sorted(overcalls, key=lambda decision: -after_shove[decision])

    push, *calls = (from_dense(row[HAND_OF_COMBO]) for row in play.strategy[firsts])
    return PushFoldSolution(
        stacks=tuple(spot.stacks.tolist()),
        ante=spot.ante,
        big_blind_ante=spot.big_blind_ante,
        payouts=None if spot.prizes is None else tuple(spot.prizes.tolist()),
        folded=first,
        others=tuple(spot.others.tolist()),
        positions=names,
        committed=tuple(names[player] for player in sorted(committed)),
        push=push,
        calls=tuple(calls),
        overcalls={overcalls[decision]: float(after_shove[decision]) for decision in later},
        gains=unit * play.gains[firsts].reshape(-1, 13, 13),
        gain_errors=unit * play.gain_errors[firsts].reshape(-1, 13, 13),
        value=unit * play.value,
        called=float(ends[in_pot > 1].sum()),
        second_caller=float(ends[in_pot > 2].sum()),
        bubble_factors=tuple(valuation.bubble_factors(first).tolist()),
        exploitability=unit * play.exploitability,
        exploitability_error=unit * play.exploitability_error,
        _overcall_frequencies=play.strategy[later],
        _overcall_gains=unit * play.gains[later],
    )


def _positions(players: int) -> tuple[str, ...]:
    late = ("LJ", "HJ", "CO", "BTN", "SB", "BB")[-players:]
    return ("UTG", "UTG+1", "UTG+2")[: players - len(late)] + late


def read_spot(
    stacks: ArrayLike,
    ante: float,
    payouts: ArrayLike | None,
    big_blind_ante: float,
    folded: int,
    others: ArrayLike | None,
) -> Spot:
    """Check the arguments of `push_fold`."""
    chips = _read_stacks("stacks", stacks)
    if not 2 <= chips.size <= MAX_PLAYERS:
        raise InputError(
            f"stacks must list 2 to {MAX_PLAYERS} players, such as [10, 10]; got {chips.size:,}"
        )
    ante = _read_ante("ante", ante)
    big_blind_ante = _read_ante("big_blind_ante", big_blind_ante)
    folded = checks.integer("folded", folded, at_least=0, at_most=chips.size - 2)
    if (all_in := np.flatnonzero(chips[:folded] <= ante)).size:
        raise InputError(
            f"{_positions(chips.size)[all_in[0]]} is all-in for the ante and cannot have folded; "
            f"give folded as at most {all_in[0]}"
        )
    rest = np.empty(0) if others is None else _read_others(others)
    if payouts is None and rest.size:
        raise InputError("others matter only for prizes; give payouts too, or leave others out")
    players = chips.size + rest.size
    prizes = None if payouts is None else _read_payouts(payouts, players, others is not None)
    return Spot(chips, ante, big_blind_ante, prizes, rest, folded)


def _read_stacks(name: str, stacks: ArrayLike) -> Array:
    chips = checks.vector(name, stacks, at_least=_MIN_STACK)
    if chips.max() > MAX_STACK:
        raise InputError(
            f"{name} are in big blinds, at most {MAX_STACK:,}; got {chips.max():g}. "
            "Divide the chips by the big blind"
        )
    return chips


def _read_others(others: ArrayLike) -> Array:
    count = checks.array("others", others).size
    if count > _MAX_OTHERS:
        raise InputError(f"others must list at most {_MAX_OTHERS:,} stacks; got {count:,}")
    return _read_stacks("others", others) if count else np.empty(0)


def _read_ante(name: str, ante: float) -> float:
    return checks.number(f"{name}, in big blinds,", ante, at_least=0, at_most=5)


def _read_payouts(payouts: ArrayLike, players: int, are_all_listed: bool) -> Array:
    """One prize for each player. If all are listed, any further places have been paid already."""
    given = checks.vector("payouts", payouts, at_least=0)
    if (np.diff(given) > 0).any():
        raise InputError(
            f"payouts must not rise: give first place first; got {checks.shown(given)}"
        )
    if given[players:].any() and not are_all_listed:
        raise InputError(
            f"there are {np.count_nonzero(given):,} prizes but only {players} players; give the "
            f"stacks at the other tables as others, or only the {players} prizes still at stake"
        )
    prizes = np.pad(given, (0, players))[:players]
    if prizes[0] == prizes[-1]:
        raise InputError(
            f"the payouts give all {players} players the same prize, so no play matters; "
            "give unequal payouts, or none to play for chips"
        )
    return prizes
