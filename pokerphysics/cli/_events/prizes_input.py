"""The stacks and money of ``pokerphysics prizes``: from files, or typed as in Ann=5k Bob=3k."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

from pokerphysics._readers import Options, Reading, read_chip_list
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.cli._shared.amounts import is_typed, typed_amount, typed_list
from pokerphysics.prizes._deal import MAX_POOL, to_the_cent


def players(
    arguments: Sequence[str], options: Options
) -> tuple[list[str], Array, Reading[Any] | None]:
    """The names and stacks, and the reading if they come from a file."""
    reading = None
    if len(arguments) > 1 or is_typed(arguments[0]):
        names, chips = typed_list("STACKS", arguments, in_order=False)
    else:
        reading = read_chip_list(arguments[0], options)
        names, chips = (
            list(compress(reading.value.names, reading.value.chips)),
            reading.value.stacks,
        )
    if chips.size < 2:
        raise InputError("a deal needs at least two stacks, such as 5000 3000")
    return [name or f"Player {number}" for number, name in enumerate(names, 1)], chips, reading


def prize_table(amounts: Array, pool: str | None, notes: list[str]) -> Array:
    """The prizes in whole cents. If a `pool` is given, the `amounts` are percentages of it."""
    if pool is not None:
        amounts = amounts * (100 if abs(amounts.sum() - 1) < 1e-3 else 1)  # as 0.5,0.3,0.2
        percent = round(amounts.sum(), 9)
        if percent > 100:
            raise InputError(
                f"with --pool the payouts are percentages, but they add up to {percent:,.15g}; "
                "correct them, or leave --pool out"
            )
        if percent < 100:
            notes.append(f"the payouts add up to only {percent:.15g}% of --pool")
        amounts = amounts / 100 * typed_amount("--pool", pool)
    if not 0.01 <= amounts.sum() <= MAX_POOL:
        raise InputError(
            f"the prizes must add up to between 0.01 and {MAX_POOL:,.0f}; got {amounts.sum():,.15g}"
        )
    return to_the_cent(amounts)


def left_to_play_for(leave: str, prizes: Array) -> float:
    """The money left to play for. It comes off first prize, which must stay the largest."""
    unit = prizes.sum() / 100 if leave.endswith("%") else 1
    kept = round(typed_amount("--leave", leave.removesuffix("%")) * unit, 2)
    most = round(prizes[0] - prizes[1:2].sum(), 2)
    if kept > most:
        raise InputError(
            f"--leave can be at most {most:,.2f}, the gap between first and second prize; "
            f"got {kept:,.2f}"
        )
    return float(kept)
