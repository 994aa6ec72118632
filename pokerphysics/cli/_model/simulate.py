"""``pokerphysics simulate``: Monte Carlo tournaments."""

import importlib
import logging
import math
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import pokerphysics as pp
from pokerphysics._support.errors import InputError
from pokerphysics._support.postponed import postponed
from pokerphysics.cli._model import tournament_options
from pokerphysics.cli._shared import options, output
from pokerphysics.cli._shared.output import Item
from pokerphysics.cli._shared.streams import complain

if TYPE_CHECKING:
    from pokerphysics._support.types import Array
    from pokerphysics.simulation import Estimate, Simulation

_CLUSTER_SECONDS = 30
_PANEL = "Long runs"


def command(
    players: tournament_options.Players = "10000",
    stack: tournament_options.Stack = "100",
    first_blind: tournament_options.FirstBlind = None,
    growth_time: tournament_options.GrowthTime = None,
    blinds: tournament_options.Blinds = None,
    level_deals: tournament_options.LevelDeals = None,
    seats: tournament_options.Seats = 10,
    all_in_rate: tournament_options.AllInRate = None,
    q: Annotated[
        float | None,
        typer.Option("--q", help="Probability of an all-in card.", show_default="Eq. 13"),
    ] = None,
    runs: Annotated[int, typer.Option("--runs", help="Tournaments to play.")] = 100,
    seed: options.Seed = 1,
    method: Annotated[
        Literal["fast", "reference"],
        typer.Option("--method", help="One draw a table, or card by card. The law is the same."),
    ] = "fast",
    snapshots: Annotated[
        str,
        typer.Option(
            "--snapshots", metavar="LIST", help="Fractions of the field at which to take stacks."
        ),
    ] = "0.5,0.3,0.1",
    table: Annotated[
        Literal["snapshots", "times", "stacks", "runs"],
        typer.Option("--table", help="What the rows of the table, the JSON and the CSV are."),
    ] = "snapshots",
    workers: Annotated[
        int | None,
        typer.Option(
            "--workers", help="Threads to use.", show_default="all", rich_help_panel=_PANEL
        ),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(
            "--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.", rich_help_panel=_PANEL
        ),
    ] = None,
    checkpoint: Annotated[
        Path | None,
        typer.Option(
            "--checkpoint",
            metavar="FILE",
            help="Save progress here, and resume from it.",
            rich_help_panel=_PANEL,
        ),
    ] = None,
    as_json: options.Json = False,
    csv: options.Csv = None,
    plot: options.Plot = None,
) -> None:
    """Play tournaments deal by deal, and measure durations, stacks and chip leaders.

    Example: `pokerphysics simulate --players 500 --runs 1000 --plot tournaments.png`
    """
    tournament = tournament_options.build(
        players=players,
        stack=stack,
        first_blind=first_blind,
        growth_time=growth_time,
        blinds=blinds,
        level_deals=level_deals,
        seats=seats,
        all_in_rate=all_in_rate,
    )
    fractions = options.numbers("--snapshots", snapshots)
    cluster = nullcontext((None, None)) if scheduler is None else _cluster(scheduler)
    with cluster as (executor, threads), _short_warnings(), output.progress("Playing") as progress:
        result = pp.simulate(
            tournament,
            runs,
            seed=seed,
            method=method,
            snapshots=fractions,
            q=q,
            workers=threads if workers is None else workers,
            executor=executor,
            checkpoint=checkpoint,
            progress=progress,
        )
    tables = {"snapshots": _by_snapshot, "times": _by_time, "stacks": _by_stack, "runs": _by_run}
    if plot is not None:
        with postponed():  # the plot solves for the scaling law, which may fail
            pp.plots.save(pp.plots.simulation(result), plot)
    output.report(
        "Simulated tournaments",
        _summary(result),
        tables[table](result),
        notes=["± is one standard error. X is a stack divided by the mean stack."],
        as_json=as_json,
        csv_path=csv,
    )


@contextmanager
def _short_warnings() -> Iterator[None]:
    """Show a warning, such as that of a skipped checkpoint, once and in one line."""
    with warnings.catch_warnings(action="default", category=RuntimeWarning):
        warnings.showwarning = lambda message, *_, **__: complain("warning", message)
        yield


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor of a Dask cluster, and the number of its threads."""
    try:
        distributed = importlib.import_module("distributed")
    except ImportError:
        raise InputError("--scheduler needs Dask; install pokerphysics[cluster]") from None
    try:
        client = distributed.Client(address, timeout=_CLUSTER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with _quiet_logs(), client:
        try:
            client.wait_for_workers(1, timeout=_CLUSTER_SECONDS)
        except TimeoutError:
            raise InputError(f"the Dask cluster at {address} has no workers; start one") from None
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (CancelledError, ImportError, OSError, RuntimeError, distributed.KilledWorker) as e:
            raise InputError(
                f"the Dask cluster at {address} failed ({e!r}); check that it is up, and that its "
                "scheduler and workers have this release of pokerphysics"
            ) from None


@contextmanager
def _quiet_logs() -> Iterator[None]:
    """Dask logs a traceback for the failures that the command reports in one line."""
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


def _summary(result: "Simulation") -> list[Item]:
    return [
        Item("players", "players", result.tournament.players, ","),
        Item("runs", "runs", result.runs, ","),
        Item("method", "method", result.method),
        Item("seed", "seed", result.seed),
        Item("q", "all-in probability q", result.q, ".6g"),
        *_single("duration", "duration (deals)", result.duration),
        *_single("sigma_squared", "σ², measured", result.sigma_squared),
        Item("exact_sigma_squared", "σ², exact", result.exact_sigma_squared, ".6g"),
        *_single("all_in_rate", "all-in rate, measured", result.all_in_rate),
        Item("exact_all_in_rate", "all-in rate, exact", result.exact_all_in_rate, ".6g"),
        *_single("leaders", "different leaders", result.leaders),
        *_single("lead_changes", "lead changes", result.lead_changes),
        *_single("r_max", "r_max, peak of the mean", result.r_max),
        *_single("r_max_per_run", "r_max, mean of the peaks", result.r_max_per_run),
    ]


def _by_snapshot(result: "Simulation") -> list[Item]:
    rows = result.snapshots
    return [
        Item("fraction", "left", [row.fraction for row in rows], _percent),
        *_column("time", "deal", [row.time for row in rows]),
        *_column("second_moment", "mean X²", [row.second_moment for row in rows]),
        *_column("leader_ratio", "leader's X", [row.leader_ratio for row in rows]),
        *_column("leader_skewness", None, [row.leader_skewness for row in rows]),
        *_column("gumbel_distance", "gap to Gumbel", [row.gumbel_distance for row in rows]),
    ]


def _by_time(result: "Simulation") -> list[Item]:
    return [
        Item("time", "deal", result.times, ","),
        *_column("players_left", "players left", _each(result.players_left)),
        *_column("leader_ratio", "leader's X", _each(result.leader_ratio)),
    ]


def _by_stack(result: "Simulation") -> list[Item]:
    """One row for each bin of each snapshot. The cumulative share is at the upper edge."""
    rows = result.snapshots
    return [
        Item("fraction", "left", [row.fraction for row in rows for _ in row.edges[1:]], _percent),
        Item("x_from", "X from", [x for row in rows for x in row.edges[:-1]], ".2f"),
        Item("x_to", "to", [x for row in rows for x in row.edges[1:]], ".2f"),
        *_column("pdf", "density", [y for row in rows for y in _each(row.pdf)]),
        *_column("cdf", "cumulative", [y for row in rows for y in _each(row.cdf)[1:]]),
    ]


def _by_run(result: "Simulation") -> list[Item]:
    return [
        Item("run", "run", range(1, result.runs + 1), ","),
        Item("duration", "deals", result.durations, ","),
        *(
            Item(f"leader_ratio_{s.fraction:.15g}", f"leader at {_percent(s.fraction)}", x, ".3f")
            for s in result.snapshots
            for x in [s.leader_ratios]
        ),
    ]


def _each(estimate: "Estimate[Array]") -> "list[Estimate[float]]":
    from pokerphysics.simulation import Estimate

    return list(map(Estimate, estimate.value.tolist(), estimate.error.tolist()))


def _single(key: str, label: str, estimate: "Estimate[float] | None") -> list[Item]:
    return [Item(f.key, f.label, f.value[0], f.style) for f in _column(key, label, [estimate])]


def _column(
    key: str, label: str | None, estimates: "Sequence[Estimate[float] | None]"
) -> list[Item]:
    """Two columns in JSON and CSV, and one, "value ± error", in the terminal."""
    values = [None if e is None else _Measured(e.value, e.error) for e in estimates]
    errors = [None if e is None else e.error for e in estimates]
    return [Item(key, label, values, _with_error), Item(f"{key}_error", None, errors)]


class _Measured(float):
    """A number that remembers its standard error until it is shown."""

    error: float

    def __new__(cls, value: float, error: float) -> "_Measured":
        number = super().__new__(cls, value)
        number.error = error
        return number


def _with_error(number: _Measured) -> str:
    """The error to two figures, and the value to the same place."""
    if not 1e-12 * abs(number) < number.error < math.inf:
        return f"{number:,.6g}"
    places = max(1 - math.floor(math.log10(number.error)), 0)
    return f"{number:,.{places}f} ± {number.error:,.{places}f}"


def _percent(fraction: float) -> str:
    return f"{100 * fraction:g}%"
