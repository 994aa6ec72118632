"""``pokerphysics evolve``."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import pokerphysics as pp
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics.cli._model import tournament_options
from pokerphysics.cli._shared.options import Csv, Json, Plot, numbers
from pokerphysics.cli._shared.output import Item, progress, report
from pokerphysics.cli._shared.reading import Column, Decimal, Sheet, reading_notes, what_was_read

if TYPE_CHECKING:
    from pokerphysics.model.term import Term
    from pokerphysics.model.tournament import Tournament
    from pokerphysics.solvers import Evolution

_LEAST_SIGMA = 1e-3  # blinds a deal; the betting rule gives about 1
_DEEPEST = 1e6  # blinds; real tournaments start a few hundred deep


def command(
    context: typer.Context,
    players: tournament_options.Players = "10000",
    stack: tournament_options.Stack = "100",
    first_blind: tournament_options.FirstBlind = None,
    growth_time: tournament_options.GrowthTime = None,
    blinds: tournament_options.Blinds = None,
    level_deals: tournament_options.LevelDeals = None,
    seats: tournament_options.Seats = 10,
    sigma: tournament_options.Sigma = None,
    all_in_rate: tournament_options.AllInRate = None,
    model: tournament_options.Model = None,
    group: tournament_options.Groups = None,
    times: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="The deals to report.", show_default="to the finish"),
    ] = None,
    method: Annotated[str, typer.Option(help="fipy or spectral.")] = "fipy",
    tol: Annotated[
        float | None,
        typer.Option(
            help="Relative error allowed in the players left.",
            show_default="1e-4 for fipy, 1e-6 for spectral",
        ),
    ] = None,
    stacks: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Chip counts to start from, in place of equal stacks."),
    ] = None,
    start_deal: Annotated[float, typer.Option(help="The deal to start from.")] = 0.0,
    late_entries: Annotated[
        float | None, typer.Option(help="Further players, who join at a steady rate.")
    ] = None,
    entry_closes: Annotated[
        float | None, typer.Option(help="The deal at which late entry closes.")
    ] = None,
    rebuy_chance: Annotated[
        float | None,
        typer.Option(help="The chance that a player who is out returns."),
    ] = None,
    rebuys_close: Annotated[
        float | None, typer.Option(help="The deal at which rebuys close.")
    ] = None,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
    column: Column = None,
    decimal: Decimal = None,
    sheet: Sheet = None,
) -> None:
    """Integrate the Fokker–Planck equation from the first deal to the last player.

    Example: `pokerphysics evolve --players 10000 --growth-time 2000 --plot evolution.png`
    """
    from pokerphysics._readers import Options, read_chip_list

    if model is not None:
        tournament = tournament_options.from_file(model, context)
    else:
        tournament = tournament_options.build(
            players=players,
            stack=stack,
            first_blind=first_blind,
            growth_time=growth_time,
            blinds=blinds,
            level_deals=level_deals,
            seats=seats,
            sigma=sigma,
            all_in_rate=all_in_rate,
        )
    added = [*_late_entry(late_entries, entry_closes), *_rebuy(rebuy_chance, rebuys_close)]
    if group and tournament.groups:
        raise InputError(f"{model} has groups already; change them there, and leave out --group")
    groups = tournament.groups or tournament_options.groups(group or [])
    tournament = replace(tournament, terms=[*tournament.terms, *added], groups=groups)
    wanted = None if times is None else numbers("--times", times)
    if stacks is None and (column, decimal, sheet) != (None, None, None):
        raise InputError("--column, --decimal and --sheet say how to read --stacks; give that too")
    options = Options(column, decimal, sheet, flags={})
    reading = None if stacks is None else read_chip_list(stacks, options)
    with progress("Integrating") as advance:
        try:
            evolution = pp.solve_fokker_planck(
                tournament,
                wanted,
                method=method,
                tol=tol,
                stacks=None if reading is None else reading.value.stacks,
                start=start_deal,
                progress=lambda done: advance(done / 2),  # the estimate of the error takes the rest
            )
        except ConvergenceError:
            _refuse_if_absurd(tournament)
            raise
        summary = _summary(evolution)
    if plot is not None:
        pp.plots.save(pp.plots.evolution(evolution), plot)
    notes = _notes(evolution)
    if reading is not None:
        summary.insert(0, what_was_read("stacks", "stacks", reading))
        notes += reading_notes(reading)
    by_group = _group_table(evolution)
    # Beside the others, the groups' columns would be too wide for a terminal.
    table = _table(evolution) + [replace(column, label=None) for column in by_group]
    has_second = bool(by_group) and not as_json
    title, first_notes = "The course of the tournament", [] if has_second else notes
    report(title, summary, table, notes=first_notes, as_json=as_json, csv_path=csv)
    if has_second:
        report("The groups", [], [table[0], *by_group], notes=notes)


def _late_entry(players: float | None, closes: float | None) -> "list[Term]":
    if players is None and closes is None:
        return []
    if players is None or closes is None:
        raise InputError("late entry needs both --late-entries and --entry-closes")
    return [pp.LateEntry(players, until=closes)]


def _rebuy(chance: float | None, closes: float | None) -> "list[Term]":
    if chance is None and closes is None:
        return []
    if chance is None or closes is None:
        raise InputError("rebuys need both --rebuy-chance and --rebuys-close")
    return [pp.Rebuy(chance, until=closes)]


def _refuse_if_absurd(tournament: "Tournament") -> None:
    """Name a number that no table could have, where the solver could only blame its cells.

    The equation itself allows such numbers, so they are refused only once it has failed.
    """
    rate, sigma, blinds = tournament.all_in_rate, tournament.sigma, tournament.blinds
    if isinstance(rate, float) and rate > 1:
        raise InputError(
            f"the all-in rate is {rate:g} per player per deal, but a deal allows one all-in; "
            "give a rate under 1, such as 0.001"
        )
    if isinstance(sigma, float) and 0 < sigma < _LEAST_SIGMA:
        raise InputError(f"sigma is {sigma:g} blinds a deal, so stacks hardly move; give about 1")
    if (growth_time := getattr(blinds, "growth_time", 1)) < 1:
        raise InputError(
            f"the blind grows by a factor e in {growth_time:g} deals; let that take a deal or more"
        )
    if (depth := tournament.stack / tournament.blind_at(0)) > _DEEPEST:
        raise InputError(f"the stack is {depth:.3g} blinds deep; give larger blinds or fewer chips")


def _notes(evolution: "Evolution") -> list[str]:
    from pokerphysics.model.primitives import Entry
    from pokerphysics.model.tournament import primitives

    parts = primitives(evolution.tournament)
    closes = [part.until for part in parts if isinstance(part, Entry) and part.rate]
    if closes and (evolution.players_left == 1).any() and evolution.time_at(1) < max(closes):
        return ["One player was left before late entry closed, so not all entrants joined."]
    return []


def _summary(evolution: "Evolution") -> list[Item]:
    seats = evolution.tournament.seats
    # The finish is reported only when it was reached: it may be far beyond the times asked for.
    final_table, finish = (
        float(evolution.time_at(size)) if evolution.players_left.min() <= size else None
        for size in (seats, 1)
    )
    return [
        Item("method", "method", evolution.method),
        Item("tol", None, evolution.tol),
        Item("final_table", f"deal with {seats} players left", final_table, _amount),
        Item("finish", "deal with 1 player left", finish, _amount),
        Item("error_estimate", "relative error in players left", evolution.error_estimate, ".0e"),
        Item("chip_error", "relative error in total chips", evolution.chip_error, ".0e"),
    ]


def _table(evolution: "Evolution") -> list[Item]:
    entries = Item("entries", "\nentries", evolution.entries, ",.1f")
    return [
        Item("time", "deal", evolution.times, _amount),
        Item("players_left", "players\nleft", evolution.players_left, ",.2f"),
        Item("lost_to_blinds", "out by\nblinds", evolution.lost_to_blinds, ",.1f"),
        Item("lost_to_all_ins", "out by\nall-ins", evolution.lost_to_all_ins, ",.1f"),
        Item("mean_stack", "mean\nstack", evolution.mean_stack, _amount),
        Item("median_stack", "median\nstack", evolution.quantile(0.5), _amount),
        Item("leader", "chip\nleader", evolution.leader, _amount),
        *([entries] if evolution.entries_by_term else []),
    ]


def _group_table(evolution: "Evolution") -> list[Item]:
    """Two columns for each group, under the keys that `to_frame` gives them."""
    return [
        column
        for name, group in evolution.groups.items()
        for column in (
            Item(f"players_left: {name}", f"{name}\nleft", group.players_left, ",.2f"),
            Item(f"chip_share: {name}", f"{name}\nchips", group.chip_share, ".1%"),
        )
    ]


def _amount(value: float) -> str:
    """Four figures at least, and no more than a column of an 80-character table holds."""
    return f"{value:,.0f}" if 1e3 <= value < 1e8 else f"{value:.4g}"
