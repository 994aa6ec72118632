"""Write a range in compact notation that reads back as the same range."""

import itertools
from collections.abc import Iterable

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import (
    ACE,
    COMBO_NAMES,
    COMBOS,
    HAND_NAMES,
    HAND_OF_COMBO,
    HAND_SIZES,
    HANDS,
    RANKS,
    Integers,
    hand_name,
)
from pokerphysics.holdem._parse import Dialect


def notation(weights: Array, dialect: Dialect) -> str:
    """The tokens of each weight in turn, the heaviest first."""
    tokens = []
    for weight in np.unique(weights[weights > 0])[::-1].tolist():
        suffix = "" if weight == 1 else f":{weight!r}"
        tokens += [token + suffix for token in _tokens(np.flatnonzero(weights == weight), dialect)]
    return ",".join(tokens)


def _tokens(combos: Integers, dialect: Dialect) -> list[str]:
    """Pairs, unpaired hands, and then the combos that do not fill a starting hand."""
    if combos.size == COMBOS:
        return ["100%"]
    is_whole = np.bincount(HAND_OF_COMBO[combos], minlength=HANDS) == HAND_SIZES
    hands = set(itertools.compress(HAND_NAMES, is_whole))
    loose = [COMBO_NAMES[combo] for combo in combos[~is_whole[HAND_OF_COMBO[combos]]]]
    if not hands:
        return loose
    pairs = [_token(run, "AA") for run in _runs((rank * 2 for rank in RANKS[::-1]), hands)]
    merged, hands = _shorthand(hands) if dialect == "shorthand" else ([], hands)
    return pairs + merged + _unpaired(hands, "s") + _unpaired(hands, "o") + loose


def _shorthand(hands: set[str]) -> tuple[list[str], set[str]]:
    """Tokens such as "A85", and the hands that they leave to be written."""
    tokens = []
    for high in range(ACE, 0, -1):
        offsuit, suited = (
            list(itertools.takewhile(hands.__contains__, _kickers(high, kind))) for kind in "os"
        )
        if offsuit and suited:
            tokens.append(offsuit[-1][:2] + ("" if len(offsuit) == len(suited) else suited[-1][1]))
            hands = hands.difference(offsuit, suited)
    return tokens, hands


def _unpaired(hands: set[str], kind: str) -> list[str]:
    """Runs of kickers such as "ATs+"; of what stands alone, three or more such as "T9s-65s"."""
    runs = [run for high in range(ACE, 0, -1) for run in _runs(_kickers(high, kind), hands)]
    tokens = {run[0]: _token(run, _kickers(RANKS.index(run[0][0]), kind)[0]) for run in runs}
    alone = {run[0] for run in runs if len(run) == 1}
    for gap in range(1, ACE):
        diagonal = (hand_name(high, high - gap, kind) for high in range(ACE, gap - 1, -1))
        for run in _runs(diagonal, alone):
            if len(run) >= 3:
                tokens = {hand: token for hand, token in tokens.items() if hand not in run[1:]}
                tokens[run[0]] = f"{run[0]}-{run[-1]}"
    return list(tokens.values())


def _kickers(high: int, kind: str) -> list[str]:
    return [hand_name(high, low, kind) for low in reversed(range(high))]


def _runs(line: Iterable[str], hands: set[str]) -> list[list[str]]:
    """The unbroken stretches of `line` that are in `hands`."""
    return [list(run) for held, run in itertools.groupby(line, hands.__contains__) if held]


def _token(run: list[str], best: str) -> str:
    if len(run) == 1:
        return run[0]
    return f"{run[-1]}+" if run[0] == best else f"{run[0]}-{run[-1]}"
