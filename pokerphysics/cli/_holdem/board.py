"""The ``board`` command."""

from typing import TYPE_CHECKING, Annotated

import typer

from pokerphysics import plots
from pokerphysics._support.errors import InputError
from pokerphysics.cli._shared.holdem import Dead, Dialect, draw_items, yes_or_no
from pokerphysics.cli._shared.options import Csv, Json, Plot
from pokerphysics.cli._shared.output import Item, report

if TYPE_CHECKING:
    from pokerphysics.holdem import HandTier, Outs, RangeShape

_HEURISTICS = "Texture, tiers and shape are rules of thumb, not a solver's results."


def command(
    cards: Annotated[
        list[str], typer.Argument(metavar="BOARD", help="Three to five cards, such as 9h6cJh.")
    ],
    hand: Annotated[
        str | None, typer.Option("--hand", metavar="CARDS", help="Give this hand's tier and outs.")
    ] = None,
    target: Annotated[
        str,
        typer.Option("--target", metavar="NAME", help="The least that an out makes, such as pair."),
    ] = "straight",
    against: Annotated[
        str | None,
        typer.Option(
            "--against", metavar="CARDS", help="Count the outs that beat this hand instead."
        ),
    ] = None,
    hands: Annotated[
        str | None, typer.Option("--range", metavar="RANGE", help="Give this range's shape.")
    ] = None,
    dead: Dead = "",
    dialect: Dialect = "standard",
    as_json: Json = False,
    csv_path: Csv = None,
    plot: Plot = None,
) -> None:
    """A flop's texture, a hand's tier and outs, and a range's shape on a board.

    Example: `pokerphysics board 9h6cJh --hand AhKh --range 15%`
    """
    from pokerphysics import holdem
    from pokerphysics.holdem import _cards

    known = _cards.read_board(cards, (3, 4, 5))
    board, places = _cards.names(known), _cards.seen_cards(known, dead)
    _cards.disjoint_union(
        {"the hand": _cards.mask_of(_cards.read_cards("the hand", hand or "")), **places}
    )
    if against is not None and (hand is None or len(known) == 5):
        raise InputError("--against counts outs; give --hand and a board of 3 or 4 cards")
    if plot is not None and hands is None:
        raise InputError("--plot draws a range's tiers; give --range too")
    texture = holdem.flop_texture(_cards.names(known[:3]))
    summary = [
        Item("board", "board", board),
        Item("texture", "flop texture", texture.label),
        Item("texture_score", "texture score", texture.score, ".3f"),
    ]
    if hand is not None:
        summary += _tier(holdem.hand_tier(hand, board))
    if hand is not None and len(known) < 5:
        summary += _outs(holdem.outs(hand, board, target=target, against=against or "", dead=dead))
    table = []
    if hands is not None:
        shape = holdem.range_shape(hands, board, dead=dead, dialect=dialect)
        summary, table = summary + _shape(shape), _tiers(shape)
        if plot is not None:
            plots.save(plots.range_tiers(shape), plot)
    report(
        "Reading the board", summary, table, notes=[_HEURISTICS], as_json=as_json, csv_path=csv_path
    )


def _tier(tier: "HandTier") -> list[Item]:
    return [
        Item("category", "hand", tier.category),
        Item("tier", "tier", tier.tier, f"{{}} ({tier.reason})".format),
        Item("reason", None, tier.reason),
        Item("hand_beaten_by", "holdings above it", tier.beaten_by, ".2%"),
    ]


def _outs(outs: "Outs") -> list[Item]:
    cards = Item("out_cards", "cards that help", " ".join(outs.cards), lambda text: text or "none")
    return [cards, *draw_items(outs.odds)]


def _shape(shape: "RangeShape") -> list[Item]:
    return [
        Item("shape", "shape of the range", shape.shape),
        Item("capped", "capped", shape.capped, yes_or_no),
        Item("beaten_by", "holdings above its best", shape.beaten_by, ".2%"),
    ]


def _tiers(shape: "RangeShape") -> list[Item]:
    from pokerphysics.holdem._boards import TIER_NAMES

    return [
        Item("tier", "tier", (1, 2, 3, 4)),
        Item("name", "hands", TIER_NAMES),
        Item("weighted_combos", "combos", [part.count() for part in shape.tiers], ",.6g"),
        Item("share", "share", shape.shares, ".1%"),
        Item("range", None, [str(part) for part in shape.tiers]),
    ]
