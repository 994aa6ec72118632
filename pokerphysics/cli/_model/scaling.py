"""``pokerphysics scaling``."""

import math
from typing import Annotated

import typer

import pokerphysics as pp
from pokerphysics.cli._shared.options import Csv, Json, Plot, numbers
from pokerphysics.cli._shared.output import Item, report


def command(
    intensity: Annotated[
        float, typer.Option(help="Called all-ins per player in one growth time of the blinds.")
    ] = 2.0,
    at: Annotated[
        str, typer.Option(metavar="X,X,…", help="The stacks to tabulate, in mean stacks.")
    ] = "0,0.1,0.25,0.5,0.75,1,1.5,2,3,5,10,20",
    top: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Add the chance of finishing in this share, as 0.15."),
    ] = None,
    tol: Annotated[
        float | None, typer.Option(help="The error allowed in μ.", show_default="about 1e-12")
    ] = None,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
) -> None:
    """Solve for the universal distribution f(X) of X = stack / mean stack.

    Example: `pokerphysics scaling --intensity 2 --plot scaling.png`
    """
    x = numbers("--at", at)
    law = pp.solve_scaling(intensity, tol=tol)
    table = [
        Item("x", "X", x, "g"),
        Item("pdf", "density f(X)", law.pdf(x), "#.9g"),
        Item("cdf", "share below F(X)", law.cdf(x), ".9f"),
        Item("sf", "share above", law.sf(x), "#.9g"),
    ]
    if top is not None:
        table.append(Item("chance_of_top", f"in the top {top:g}", law.chance_of_top(top, x), ".4f"))
    relaxation_rate = law.relaxation_rate if law.mean_over_xhat < math.inf else None
    if plot is not None:
        pp.plots.save(pp.plots.scaling(law), plot)
    summary = [
        Item("intensity", "all-in intensity a", law.intensity, ".16g"),
        Item("mu", "tail rate μ", law.mu, ".12f"),
        Item("error_estimate", "error in μ, at most", law.error_estimate, ".1e"),
        Item("mode", "mode", law.mode, ".9f"),
        Item("median", "median", law.median(), ".9f"),
        Item("mean_over_xhat", "mean stack / σb√(t₀/2)", law.mean_over_xhat, ".10g"),
        Item("relaxation_rate", "relaxation rate × t₀", relaxation_rate, ".4f"),
        Item("residual", "residual", law.residual, ".1e"),
        Item("iterations", "Newton steps", law.iterations),
    ]
    report("The universal stack distribution", summary, table, as_json=as_json, csv_path=csv)
