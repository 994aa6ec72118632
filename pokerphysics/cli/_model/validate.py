"""``pokerphysics validate``."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

import pokerphysics as pp
from pokerphysics._support.errors import InputError
from pokerphysics._support.postponed import postponed
from pokerphysics.cli._shared.options import Csv, Json, Seed
from pokerphysics.cli._shared.output import Item, progress, report
from pokerphysics.cli._shared.reading import Column, Decimal, Sheet, reading_notes


def command(
    full: Annotated[
        bool,
        typer.Option("--full/--quick", help="The paper's 10,000 tournaments, or about a hundred."),
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the report here: HTML, JSON, Markdown and JUnit."),
    ] = None,
    data: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Real chip counts to test against. May be repeated."),
    ] = None,
    only: Annotated[
        str | None, typer.Option(metavar="NAME,…", help="Run only these claims, and no figures.")
    ] = None,
    claims: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.py", help="Run this file's claims, and cross-check its tournaments."
        ),
    ] = None,
    list_claims: Annotated[bool, typer.Option("--list", help="Name the claims, and stop.")] = False,
    seed: Seed = 1,
    as_json: Json = False,
    csv: Csv = None,
    column: Column = None,
    decimal: Decimal = None,
    sheet: Sheet = None,
) -> None:
    """Recompute every claim in the sources, or your own. Exits with 1 if one fails.

    Example: `pokerphysics validate --quick --output output/validation`
    """
    from pokerphysics._readers import Options, read_chip_lists
    from pokerphysics.validation._claims import CLAIMS
    from pokerphysics.validation._report import check_folder
    from pokerphysics.validation._run import gather, select
    from pokerphysics.validation._templates import ours

    chosen = None if only is None else [name.strip() for name in only.split(",")]
    own = {} if claims is None else _defined(claims)
    if list_claims:
        listed = select(gather(**own) if own else CLAIMS, chosen)
        names = Item("name", "claim", [claim.name for claim in listed])
        sources = Item("source", "source", [claim.source for claim in listed])
        report("The claims", [], [names, sources], as_json=as_json, csv_path=csv)
        return
    if output is not None:
        check_folder(output)
    options = Options(column=column, decimal=decimal, sheet=sheet, flags={})
    readings: list[Any] = [each for file in data or () for each in read_chip_lists(file, options)]
    # What a user's claim prints must not mix with the JSON.
    with progress("Validating") as advance, redirect_stdout(sys.stderr):
        result = pp.validate(
            full=full, data=readings, only=chosen, seed=seed, progress=advance, **own
        )
    outcomes = result.outcomes.values()
    summary = [
        Item("passed", None, result.passed),
        *(Item(name.replace(" ", "_"), name, count) for name, count in result.counts.items()),
        Item("seconds", "seconds", result.seconds, ".1f"),
    ]
    table = [
        Item("name", "claim", list(result.outcomes)),
        Item("verdict", "verdict", [outcome.verdict for outcome in outcomes]),
        Item("ours", "our value", [ours(outcome) for outcome in outcomes]),
    ]
    notes = reading_notes(*readings) + [
        f"{each.claim.name} {each.verdict}. {each.note or each.claim.statement}"
        for each in outcomes
        if each.verdict == "failed" or (own and each.verdict == "skipped")
    ]
    if output is not None:
        with postponed():
            result.write(output)
            notes.append(f"the report is in {output / 'report.html'}")
    title = f"Validation {'passed' if result.passed else 'FAILED'} ({result.mode})"
    report(title, summary, table, notes=notes, as_json=as_json, csv_path=csv)
    if not result.passed:
        raise typer.Exit(1)


def _defined(file: Path) -> dict[str, Any]:
    """The tournaments and the claims in a user's file, as arguments for `validate`."""
    from pokerphysics.cli._shared.user_file import defined_in

    defined = defined_in(file)
    models = {
        name: value
        for name, value in defined.items()
        if isinstance(value, pp.Tournament) and not name.startswith("_")
    }
    claims = {
        id(each): each  # a claim may be in a list as well as under its own name
        for value in defined.values()
        for each in (value if isinstance(value, list | tuple) else [value])
        if isinstance(each, pp.validation.Claim)
    }
    if not (models or claims):
        raise InputError(
            f"{file} defines no claim and no tournament; give a function in it the decorator "
            "@pp.validation.claim(…), or give a Tournament a name"
        )
    return {"tournament": models, "claims": list(claims.values())}
