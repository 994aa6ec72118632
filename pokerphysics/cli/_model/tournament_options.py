"""The options that describe a tournament, shared by `evolve` and `simulate`."""

import inspect
import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pokerphysics._support.errors import InputError
from pokerphysics.cli._shared.options import count, numbers

if TYPE_CHECKING:
    from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
    from pokerphysics.model.groups import Group
    from pokerphysics.model.tournament import Tournament

_PANEL = "Tournament"
_FIRST_BLIND = 1.0
_GROWTH_TIME = 2000.0
_REST = "others"
_ROUNDING = 1e-9  # shares that miss 1 by less than this leave nobody out
_FRACTION = r"\s*(\d*\.?\d+(?:[eE]-?\d+)?)\s*(%?)\s*"
_GROUP = re.compile(rf"\s*([^,]*[^,\s])\s*={_FRACTION}(?::{_FRACTION})?")

Players = Annotated[
    str,
    typer.Option(
        "--players", metavar="N", help="Players at the first deal.", rich_help_panel=_PANEL
    ),
]
Stack = Annotated[
    str,
    typer.Option(
        "--stack",
        metavar="CHIPS",
        help="Starting stack, such as 100 or 20k.",
        rich_help_panel=_PANEL,
    ),
]
FirstBlind = Annotated[
    float | None,
    typer.Option(
        "--first-blind",
        help="Blind of the first deal, in chips.",
        show_default=f"{_FIRST_BLIND:g}",
        rich_help_panel=_PANEL,
    ),
]
GrowthTime = Annotated[
    float | None,
    typer.Option(
        "--growth-time",
        help="Deals in which the blind grows by a factor e.",
        show_default=f"{_GROWTH_TIME:g}",
        rich_help_panel=_PANEL,
    ),
]
Blinds = Annotated[
    str | None,
    typer.Option(
        "--blinds",
        metavar="LIST",
        help="Blind of each level, such as 1,2,4, in place of exponential growth.",
        rich_help_panel=_PANEL,
    ),
]
LevelDeals = Annotated[
    str | None,
    typer.Option(
        "--level-deals",
        metavar="LIST",
        help="Deals in each level of --blinds: one number, or one for each.",
        rich_help_panel=_PANEL,
    ),
]
Seats = Annotated[
    int, typer.Option("--seats", help="Players at a full table, 2 to 10.", rich_help_panel=_PANEL)
]
Sigma = Annotated[
    float | None,
    typer.Option(
        "--sigma",
        help="Standard deviation of a stack per deal, in blinds. With 0 there are only all-ins.",
        show_default="exact for the paper's rule",
        rich_help_panel=_PANEL,
    ),
]
AllInRate = Annotated[
    float | None,
    typer.Option(
        "--all-in-rate",
        help="Called all-ins per player per deal.",
        show_default="2 / growth time",
        rich_help_panel=_PANEL,
    ),
]
Groups = Annotated[
    list[str] | None,
    typer.Option(
        "--group",
        metavar="NAME=SHARE:CHANCE",
        help="A share of the players, and their chance of winning an all-in against a player of "
        f"0.5, such as sharks=20%:0.6. May be repeated. Any rest is the group “{_REST}”.",
        rich_help_panel=_PANEL,
    ),
]
Model = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="FILE.py",
        help="Run this Python file, and take the Tournament that it defines.",
        rich_help_panel=_PANEL,
    ),
]


def from_file(path: Path, context: typer.Context) -> "Tournament":
    """The one tournament that a user's file defines, which no option may describe as well."""
    from pokerphysics.cli._shared.user_file import defined_in
    from pokerphysics.model.tournament import Tournament

    for name in inspect.signature(build).parameters:
        if (source := context.get_parameter_source(name)) and source.name != "DEFAULT":
            raise InputError(f"--model replaces --{name.replace('_', '-')}; set that in {path}")
    found = {name: t for name, t in defined_in(path).items() if isinstance(t, Tournament)}
    if not found:
        raise InputError(f"{path} defines no tournament; write tournament = pp.Tournament(...)")
    if len(found) > 1 and "tournament" not in found:
        raise InputError(f"{path} defines {', '.join(found)}; name the one to use 'tournament'")
    return found.get("tournament") or found.popitem()[1]


def build(
    *,
    players: str,
    stack: str,
    first_blind: float | None,
    growth_time: float | None,
    blinds: str | None,
    level_deals: str | None,
    seats: int,
    sigma: float | None = None,
    all_in_rate: float | None = None,
) -> "Tournament":
    """The tournament that these options describe. The four blind options default to None."""
    from pokerphysics.model.tournament import Tournament

    schedule = _schedule(first_blind, growth_time, blinds, level_deals)
    return Tournament(
        count("--players", players), _chips(stack), schedule, seats, sigma, all_in_rate
    )


def groups(texts: list[str]) -> "list[Group]":
    """The groups that each --group gives, and one for the rest of the field."""
    from pokerphysics.model.groups import Group

    given = list(map(_group, texts))
    rest = 1 - math.fsum(group.share for group in given)
    if not given or abs(rest) <= _ROUNDING:
        return given
    if rest < 0:
        raise InputError(
            f"the shares in --group add up to {100 * (1 - rest):.10g}%; keep that within 100%"
        )
    if any(group.name == _REST for group in given):
        raise InputError(
            f"--group leaves out {100 * rest:.7g}% of the field, whose name would be {_REST!r}; "
            "rename your group of that name, or make the shares add up to 100%"
        )
    return [*given, Group(_REST, rest)]


def _group(text: str) -> "Group":
    from pokerphysics.model.groups import Group

    if not (match := _GROUP.fullmatch(text)):
        raise InputError(
            "--group takes a name, a share and any chance of winning, such as sharks=20%:0.6 or "
            f"fish=0.8, once for each group; got {text!r}"
        )
    name, share, share_sign, chance, chance_sign = match.groups()
    return Group(
        name,
        _fraction(f"the share of {name!r}", share, share_sign),
        _fraction(f"the chance of {name!r}", chance or "0.5", chance_sign),
    )


def _fraction(label: str, digits: str, sign: str | None) -> float:
    if not sign and 1 < float(digits) <= 100:
        raise InputError(
            f"in --group, {label} is {digits}, above 1; write {digits}% or {float(digits) / 100:g}"
        )
    return float(digits) / (100 if sign else 1)


def _chips(text: str) -> float:
    """The model's chips need not be whole, so here 1.125 is never read as thousands."""
    from pokerphysics._readers import parse_amount

    try:
        return float(text)
    except ValueError:
        return parse_amount("--stack", text)


def _schedule(
    first_blind: float | None, growth_time: float | None, blinds: str | None, deals: str | None
) -> "ExponentialBlinds | LevelBlinds":
    from pokerphysics._support import checks
    from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds

    if blinds is None and deals is None:
        first = _FIRST_BLIND if first_blind is None else first_blind
        growth = _GROWTH_TIME if growth_time is None else growth_time
        return ExponentialBlinds(
            checks.number("--first-blind", first, above=0),
            checks.number("--growth-time", growth, above=0),
        )
    if blinds is None or deals is None:
        raise InputError("levels need both options, as in --blinds 1,2,4 --level-deals 50")
    if first_blind is not None or growth_time is not None:
        raise InputError("--blinds replaces --first-blind and --growth-time; leave those two out")
    return LevelBlinds(numbers("--blinds", blinds), numbers("--level-deals", deals))
