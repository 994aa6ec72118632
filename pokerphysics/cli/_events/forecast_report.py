"""How ``forecast`` and ``design`` show a forecast."""

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

from pokerphysics.cli._events.forecast_options import DAY
from pokerphysics.cli._shared.output import Field

if TYPE_CHECKING:
    from pokerphysics._support.types import Array
    from pokerphysics.events import Forecast, Levels, Milestone, Outlook

_PLAY = (
    "{name}: σ = {sigma:.3g}, all-in rate {all_in_rate:.3g}, {deals_per_hour:.3g} deals an hour, "
    "{seats} seats"
)


def summary(result: "Forecast", first_deal: float | None) -> list[Field]:
    """The profile, any level length that was found, and the milestones."""
    length = result.level_minutes
    return [
        Field("profile", "profile", asdict(result.profile), _PLAY.format_map),
        Field("level_minutes", "level length" if length else None, length, "{:g} minutes".format),
        _milestone("bubble", result.bubble, first_deal),
        _milestone("final_table", result.final_table, first_deal),
        _milestone("finish", result.finish, first_deal),
    ]


def _milestone(key: str, moment: "Milestone | None", first_deal: float | None) -> Field:
    if moment is None:
        return Field(key, None, None)
    when, earliest, latest = (
        clock(first_deal, minutes)
        for minutes in (moment.clock_minutes, moment.earliest, moment.latest)
    )
    text = f"{'after' if first_deal is None else 'at'} {when} (90%: {earliest} to {latest})"
    text += f", in level {moment.level}"
    return Field(key, key.replace("_", " "), asdict(moment), lambda _: text)


def prospects(mine: "Outlook", result: "Forecast") -> Field:
    """One player's chances, on a few lines."""
    chances = {
        "cashes": mine.cash,
        "makes the final table": mine.final_table if result.final_table else None,
        "wins": mine.win,
    }
    lines = [
        f"{mine.stack:,.10g} chips",
        ", ".join(f"{what} {_percent(p)}" for what, p in chances.items() if p is not None),
        f"lasts {clock(None, mine.minutes)} of play on average",
    ]
    if mine.value is not None:
        lines.append(f"is worth {mine.value:,.{0 if mine.value >= 100 else 2}f} in prizes")
    return Field("my_stack", "my stack", asdict(mine), lambda _: "\n".join(lines))


def counts(players_left: "Array", fewest: "Array", most: "Array") -> list[Field]:
    """The columns of the players left and their interval."""
    return [
        Field("players_left", "players\nleft", players_left, ".0f"),
        Field("fewest", "90%\nfewest", fewest, ".0f"),
        Field("most", "90%\nmost", most, ".0f"),
    ]


def table(levels: "Levels", first_deal: float | None) -> list[Field]:
    """The field and its stacks, level by level."""
    return [
        Field("level", "level", levels.number),
        Field("big_blind", "big\nblind", levels.big_blind, _short),
        Field("minutes", None, levels.minutes),
        Field("clock_minutes", "ends", levels.clock_minutes, partial(clock, first_deal)),
        *counts(levels.players_left, levels.fewest, levels.most),
        Field("mean_stack", "mean\nstack", levels.mean_stack, _short),
        Field("depth", "in\nBB", levels.depth, ".0f"),
        Field("short_stack", "short", levels.short_stack, _short),
        Field("median_stack", "median", levels.median_stack, _short),
        Field("leader", "leader", levels.leader, _short),
        Field("small_blind", None, levels.small_blind),
        Field("ante", None, levels.ante),
    ]


def clock(first_deal: float | None, minutes: float) -> str:
    """The time of day, with +1 for the next day; or hours and minutes since the first deal."""
    if first_deal is None:
        return "{}:{:02d}".format(*divmod(round(minutes), 60))
    days, time = divmod(round(first_deal + minutes), DAY)
    return "{:02d}:{:02d}".format(*divmod(time, 60)) + (f"+{days}" if days else "")


def _percent(chance: float) -> str:
    if 0.99 < chance < 1:
        return "over 99%"
    return f"{chance:.0%}" if chance >= 0.0995 else f"{100 * chance:.2g}%"


def _short(chips: float) -> str:
    """Chips to three digits, such as 1.25M."""
    rounded = float(f"{chips:.3g}")
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if rounded >= size:
            return f"{rounded / size:.3g}{suffix}"
    return f"{rounded:g}"
