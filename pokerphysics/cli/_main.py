"""Dispatch to a subcommand, and turn failures into one line and an exit status."""

import importlib
import io
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from typing import Annotated

import typer

import pokerphysics
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.postponed import collected
from pokerphysics.cli._shared.output import show, warnings_as_notes
from pokerphysics.cli._shared.streams import Guarded, complain

# Each command, and the folder of its family.
COMMANDS = {
    "scaling": "model",
    "evolve": "model",
    "equilibrium": "model",
    "simulate": "model",
    "derive": "model",
    "validate": "model",
    "game": "games",
    "fit": "events",
    "forecast": "events",
    "design": "events",
    "prizes": "events",
    "range": "holdem",
    "equity": "holdem",
    "board": "holdem",
    "odds": "holdem",
    "upgrade": "files",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status.

    The status is 0 on success, 1 if a solver or a validation claim fails, 2 for bad input or
    output that cannot be written, and 130 after Ctrl-C.
    """
    arguments = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.closed:
            # Files and pipes get UTF-8 in any locale. A terminal that cannot show μ prints "?".
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    output = Guarded(sys.stdout)
    with redirect_stdout(output), redirect_stderr(Guarded(sys.stderr)), collected() as failures:
        status = _run(arguments, failures)
        output.flush()
        if output.failure and not isinstance(output.failure, BrokenPipeError):  # as after `head`
            failures.append(f"cannot write to standard output: {output.failure.strerror}")
        if failures:
            complain("error", "; ".join(failures))
    return status or (2 if failures else 0)


def _run(arguments: list[str], failures: list[str]) -> int:
    """Run a command, add the cause to `failures` if it fails, and return its status."""
    chosen = [name for name in COMMANDS if name == arguments[0]]
    try:
        with warnings_as_notes():
            app = _app(chosen or COMMANDS)
            status = app(arguments, prog_name="pokerphysics", standalone_mode=False)
    except (InputError, ConvergenceError) as error:
        failures.append(str(error))
        return 2 if isinstance(error, InputError) else 1
    except typer.TyperException as error:
        command = " ".join(["pokerphysics", *chosen])
        failures.append(f"{error.format_message().rstrip('.')}. See {command} --help.")
        return 2
    except (KeyboardInterrupt, typer.Abort) as error:
        if isinstance(error.__context__, EOFError):  # Typer takes it for Ctrl-D at a prompt
            raise error.__context__ from None
        return 130
    return status if isinstance(status, int) else 0


def _app(names: Iterable[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_overview)
    for name in names:
        command = importlib.import_module(f"pokerphysics.cli._{COMMANDS[name]}.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        show(f"pokerphysics {pokerphysics.__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Numerical solvers for the mathematics of poker.

    Example: `pokerphysics scaling --plot scaling.png`
    """
