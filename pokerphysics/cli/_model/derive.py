"""The ``derive`` command."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pokerphysics._support.errors import InputError
from pokerphysics._support.postponed import postponed
from pokerphysics.cli._shared.options import Json, writable
from pokerphysics.cli._shared.output import Item, report, show

if TYPE_CHECKING:
    from pokerphysics.symbolic import Derivation

_FORMAT_BY_SUFFIX = {".tex": "article", ".md": "markdown", ".py": "python"}


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="NAME",
            help="The derivations to run; by default all. A FILE.py is run, and adds the "
            "derivations that it defines or, if there are none, the equations of its tournaments.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", metavar="FILE", callback=writable, help="Write a .tex, .md or .py file."
        ),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="article, fragment (for LaTeX's input), markdown or python. By default it follows "
            "from the file name. Without --output, the text goes to standard output.",
        ),
    ] = None,
    title: Annotated[
        str | None, typer.Option("--title", metavar="TEXT", help="The title of the notes.")
    ] = None,
    author: Annotated[
        str | None, typer.Option("--author", metavar="TEXT", help="Their author.")
    ] = None,
    errata: Annotated[
        bool, typer.Option("--errata/--no-errata", help="Show where the sources differ.")
    ] = True,
    list_only: Annotated[bool, typer.Option("--list", help="Name the derivations.")] = False,
    as_json: Json = False,
) -> None:
    """Derive the closed forms with SymPy, check each step, and write them out.

    Example: `pokerphysics derive von-neumann borel --output games.tex`
    """
    from pokerphysics import symbolic
    from pokerphysics._support.files import write_atomically
    from pokerphysics.symbolic._contents import select

    files = [Path(name) for name in names or [] if name.lower().endswith(".py")]
    words = " ".join(name for name in names or [] if not name.lower().endswith(".py"))
    ours = select(re.findall(r"[^,\s]+", words) if names else None) if words or not files else []
    if output is None and format is None and (title, author, errata) != (None, None, True):
        raise InputError("--title, --author and --no-errata shape a document; add --output FILE")
    if list_only:
        if output or format or files:
            raise InputError(
                "--list runs and writes nothing; leave out files, --output and --format"
            )
        titles = [symbolic.derivations()[name] for name in ours]
        columns = [Item("name", "name", ours), Item("title", "title", titles)]
        report("Derivations", [], columns, as_json=as_json)
        return
    if output is not None:
        format = format or _format_of(output)
        if output.exists() and any(file.exists() and file.samefile(output) for file in files):
            raise InputError(f"--output would overwrite your own {output}; choose another name")
    elif format is not None and as_json:
        raise InputError("--format and --json both want standard output; add --output FILE")

    given: list[str | Derivation] = [*ours, *(d for file in files for d in _defined(file))]
    written = None
    if format is not None:
        text = symbolic.export(given, format=format, title=title, author=author, errata=errata)
        if output is None:
            sys.stdout.write(text)
            return
        with postponed():
            write_atomically(output, text)
            written = output
    _report(given, written, as_json=as_json, with_results=bool(names) and format is None)


def _defined(file: Path) -> list["Derivation"]:
    """The derivations in a user's file, or else those of its tournaments."""
    from pokerphysics import Tournament, symbolic
    from pokerphysics.cli._shared.user_file import defined_in

    defined = defined_in(file)
    if found := [value for value in defined.values() if isinstance(value, symbolic.Derivation)]:
        return found
    if models := {name: value for name, value in defined.items() if isinstance(value, Tournament)}:
        title = "The model" if len(models) == 1 else "The model “{}”"
        return [symbolic.derive_model(t, title=title.format(name)) for name, t in models.items()]
    raise InputError(
        f"{file} defines no derivation and no tournament; give a function in it the decorator "
        '@symbolic.derivation("A title"), or give a Tournament a name'
    )


def _format_of(path: Path) -> str:
    try:
        return _FORMAT_BY_SUFFIX[path.suffix.lower()]
    except KeyError:
        raise InputError(
            f"cannot tell the format from the name {path.name}; end it in .tex, .md or .py, or "
            "give --format (for a PDF, write .tex and run pdflatex on it)"
        ) from None


def _report(
    given: list["str | Derivation"], output: Path | None, *, as_json: bool, with_results: bool
) -> None:
    from pokerphysics.symbolic._export import in_reading_order

    chosen = in_reading_order(given)
    names, found = list(chosen), chosen.values()
    results = [{label: str(value) for label, value in d.results.items()} for d in found]
    corrected = [[correction.name for correction in d.corrections] for d in found]
    report(
        "Derivations",
        [
            Item("steps", "steps checked", sum(map(len, results))),
            Item("output", "written to" if output else None, output, str),
        ],
        [
            Item("name", "name", names),
            Item("title", None, [d.title for d in found]),
            Item("steps", "steps", [len(steps) for steps in results]),
            Item("corrections", "corrections", corrected, ", ".join),
            Item("results", None, results),
        ],
        as_json=as_json,
    )
    for derivation in found if with_results and not as_json else ():
        show(derivation.title)
        for label, value in derivation.results.items():
            show(f"  {label}: {value}")
