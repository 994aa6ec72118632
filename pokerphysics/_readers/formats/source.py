"""From a path, standard input or an open file to its content, and from that to clean text."""

import os
import re
import sys
import unicodedata
from pathlib import Path
from typing import IO, TypeAlias

from pokerphysics._support.checks import shown
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import FilePath

Source: TypeAlias = FilePath | IO[str] | IO[bytes]

MAX_BYTES = 128 * 2**20
_SAMPLES = {
    f"sample:{Path(name).stem}": Path(__file__).parents[2] / "data" / name
    for name in (
        "wsop_main_structure.csv",
        "wsop_main_2024_players_left.csv",
        "wsop_main_2024_day7_stacks.txt",
    )
}

# UTF-16 and UTF-32 are known by their byte-order marks. Latin-1 takes any bytes, so other code
# pages keep their digits and garble only their names.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as xlsx or CSV",
    rb"%PDF": "a PDF; copy its table into a text file or a spreadsheet",
    rb"\{\\rtf": "rich text; save it as plain text",
    rb"(?i)<(!doctype|html|table|\?xml)": "a web page or XML; copy its table into a text file",
}
_BINARY = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f]")
# Superscripts are footnote marks, which normalisation would turn into digits of the number.
_DECORATION = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff¹²³⁰⁴-⁹]")
# A plain space between two numbers stays distinct from the no-break spaces inside the second.
_BEFORE_GROUPED = re.compile(r"(?<=\d) (?=\d{1,3}[\xa0\u2009\u202f]\d{3}(?!\d))")


def source_name(source: Source) -> str:
    """What messages call the source."""
    if isinstance(source, str | os.PathLike):
        name = str(os.fspath(source))
        if "\n" in name:
            raise InputError("give a file name, or pasted text as io.StringIO(text)")
        return "standard input" if name == "-" else name
    if not hasattr(source, "read"):
        raise InputError(f"give a file name, '-' or an open file; got {shown(source)}")
    return str(getattr(source, "name", "the text"))


def content(source: Source) -> str | bytes:
    """All that the source holds, unless that is beyond the size limit."""
    if isinstance(source, str | os.PathLike) and os.fspath(source) == "-":
        if sys.stdin is None or sys.stdin.closed:
            raise InputError("it is closed; pipe the text in, or name a file")
        source = getattr(sys.stdin, "buffer", sys.stdin)
    if isinstance(source, str | os.PathLike) and str(source).startswith("sample:"):
        source = _sample(str(source))
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                data: str | bytes = file.read(MAX_BYTES + 1)
        else:
            data = source.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read it: {cause}; check the path") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"it is over the limit of {MAX_BYTES >> 20} MB; keep only what is needed")
    return data


def _sample(name: str) -> FilePath:
    """The file that ships with the package under this name, unless the user has one so called."""
    if os.path.exists(name):  # noqa: PTH110 (Path's raises)
        return name
    if name not in _SAMPLES:
        raise InputError(f"there is no such sample; choose one of {', '.join(_SAMPLES)}")
    return _SAMPLES[name]


def text_of(data: str | bytes) -> str:
    """The content as clean text, with the fences of a Markdown code block left empty."""
    text = clean(data if isinstance(data, str) else _decoded(data))
    return re.sub(r"(?m)^ *```.*", "", text) if "```" in text else text


def _decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    for start, problem in _OTHER_FORMATS.items():
        if re.match(start, data):
            raise InputError(f"it is {problem}")
    # A sample of one character turns off the ranking by natural language, which tables lack.
    best = from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, language_threshold=2
    ).best()
    head = str(best)[:4096]
    if best is None or len(_BINARY.findall(head)) > 0.02 * len(head):
        raise InputError("it is damaged or is not text; save it as UTF-8 CSV, xlsx or JSON")
    return str(best)


def clean(text: str) -> str:
    """The text with one kind of line end, space and digit, and nothing invisible."""
    if not text.isascii():
        text = _BEFORE_GROUPED.sub("  ", _DECORATION.sub("", text))
        text = unicodedata.normalize("NFKC", text)
        text = text.replace("’", "'").replace("−", "-").replace("\u2028", "\n")
    if not text.replace("\n", "").isprintable():
        text = _INVISIBLE.sub("", text)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n")
