"""Derivations as the text of a file."""

from collections.abc import Iterable, Mapping
from typing import Any

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics.model.tournament import Tournament
from pokerphysics.symbolic._blocks import Block, Correction, Prose
from pokerphysics.symbolic._contents import CONTENTS, select
from pokerphysics.symbolic._derivation import Derivation, derive
from pokerphysics.symbolic._worksheet import one_line
from pokerphysics.symbolic._writers.document import Section
from pokerphysics.symbolic._writers.latex import Latex
from pokerphysics.symbolic._writers.markdown import Markdown
from pokerphysics.symbolic._writers.python import python_module

_FORMATS = ("article", "fragment", "markdown", "python")
_TITLE, _AUTHOR = "The mathematics of poker, step by step", "pokerphysics"
_LONGEST_TITLE = 1000


def export(
    names: str | Derivation | Iterable[str | Derivation] | None = None,
    *,
    format: str = "article",
    title: str | None = None,
    author: str | None = None,
    errata: bool = True,
) -> str:
    r"""Run derivations and write them out. The same call always gives the same text.

    Parameters
    ----------
    names
        One or several names from `derivations`, and results of `derive_model` or `derivation`.
        None is all the names. Ours come first, in reading order, and then yours as given.
    format
        ``"article"`` is a standalone LaTeX document, and ``"markdown"`` the same with ``$math$``
        and without figures. Both append the derivations that the chosen ones refer to.
        ``"fragment"`` is the sections alone, for ``\input`` into a document that loads amsmath.
        ``"python"`` is a module of the closed forms: for all derivations, `pokerphysics.formulas`.
    title, author
        Plain text of up to 1,000 characters, for an article or Markdown.
    errata
        Whether to show where the sources differ from what is derived.
    """
    format = checks.choice("format", format, _FORMATS)
    errata = checks.choice("errata", errata, (True, False))
    if format in ("fragment", "python") and (title, author) != (None, None):
        raise InputError(f"the format {format!r} has no title or author; leave them out")
    title, author = _text("title", title, _TITLE), _text("author", author, _AUTHOR)
    chosen = in_reading_order(names)
    if format == "python":
        if not any(derivation._formulas for derivation in chosen.values()):
            raise InputError(
                f"there is no function to write for {', '.join(chosen)}; "
                "name another derivation, or choose another format"
            )
        return python_module({name: derivation._formulas for name, derivation in chosen.items()})
    sections = {name: Section(d.title, _blocks(d, errata=errata)) for name, d in chosen.items()}
    if format == "fragment":
        return Latex(sections).fragment()
    writer = Latex if format == "article" else Markdown
    return writer(sections | _appendix(sections)).article(title, author)


def in_reading_order(given: object) -> dict[str, Derivation]:
    """Each derivation once, by a name of its own: a second "model" is "model-2"."""
    if given is None:
        given = list(CONTENTS)
    items: list[Any] = (
        list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    )
    if any(isinstance(item, Tournament) for item in items):
        raise InputError("export takes derivations; pass derive_model(tournament)")
    own = dict.fromkeys(d for d in items if isinstance(d, Derivation) and not d._is_ours)
    ours = [d.name if isinstance(d, Derivation) else d for d in items if d not in list(own)]
    chosen = {name: derive(name) for name in select(ours)} if ours or not own else {}
    for derivation in own:
        name, number = derivation.name, 1
        while name in chosen or name in CONTENTS:
            number += 1
            name = f"{derivation.name}-{number}"
        chosen[name] = derivation
    return chosen


def _text(what: str, text: str | None, default: str) -> str:
    line = one_line(f"the {what}", default if text is None else text)
    checks.integer(f"the length of the {what}", len(line), at_least=0, at_most=_LONGEST_TITLE)
    return line


def _blocks(derivation: Derivation, *, errata: bool) -> list[Block]:
    def is_erratum(block: Block) -> bool:
        return isinstance(block, Correction) or (isinstance(block, Prose) and block.is_erratum)

    return [block for block in derivation._blocks if errata or not is_erratum(block)]


def _appendix(sections: Mapping[str, Section]) -> dict[str, Section]:
    """Our derivations that the sections refer to, directly or through one another."""
    found, unread = {}, list(sections.values())
    for section in unread:
        for name in (link[1:] for link in section.links if link.startswith("§")):
            if name in sections or name in found:
                continue
            if name not in CONTENTS:
                raise InputError(
                    f"“{section.title}” refers to [[§{name}]], which is not among the derivations; "
                    "export it too, or correct the name"
                )
            blocks = _blocks(derive(name), errata=False)
            found[name] = Section(CONTENTS[name].title, blocks, is_appended=True)
            unread.append(found[name])
    return {name: found[name] for name in CONTENTS if name in found}
