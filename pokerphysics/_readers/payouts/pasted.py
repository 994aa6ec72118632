"""The places and prizes in pasted lines such as "4th-6th: $500" or "1st Ann (Spain) $4,100"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..amounts import SUFFIX, is_amount
from ..labels import mentions_event
from ..notes import quoted
from ..patterns import DIGITS
from ..table import MAX_CELL_LENGTH, MAX_COLUMNS, SAMPLE, Row, TextTable
from .prizes import BOUNTY, MONEY, NOTATIONS, prizes_in, without_remarks

# The ending of an ordinal in any language: 1st, 1er, 2ème, 1.º, 1:a, 1-й; but no k or M.
_ENDING = rf"(?:[.:]?(?!(?:{SUFFIX}|x)\b)(?:[^\W\d_]{{1,4}}\b|°)|-[а-я]{{1,2}}\b|[.)](?!\d))"
_WORD = r"(?:places?|pos(?:ition)?|rank|prize|pl[aä]tze?|puestos?|lugar(?:es)?|posto|место)\b"
_PLACE = rf"(?:{_WORD} ?|#|no\. ?|t-?)?(?!0)(\d{{1,7}})(?:[.,]0+)?{_ENDING}?(?: ?{_WORD})?"
_TO = r" ?(?:[-–—&]+|\.\.|to|through|thru|and|bis|au?|à|al|y|et|und) ?"
PLACES = re.compile(rf"(?i){_PLACE}(?:{_TO}{_PLACE})?[.:]?")
_ORDINALS = [
    *("first|winner|champion|🥇", "second|runner.?up|🥈", "third|🥉", "fourth", "fifth"),
    *("sixth", "seventh", "eighth", "ninth", "tenth"),
]
_ORDINAL = re.compile(rf"(?i)(?:{'|'.join(f'({word})' for word in _ORDINALS)})(?!\w)")

# How a line may start: with a span, or else with one place.
_STARTS = [
    re.compile(rf"(?i)(?:[-*•] )?(?P<places>{places})(?![\w%]|[.,']\d| 0\d\d| ?{MONEY}$)")
    for places in (f"{_PLACE}{_TO}{_PLACE}", _PLACE)
]
_IS_MARKED = re.compile(rf"(?i)\D|\d+(?:{_ENDING}|{_TO}\d| ?{_WORD})").match  # 1st, and not 1
# A place and its prize within a line of several. Only a place that is marked as one can be found.
_ENTRY = re.compile(
    rf"(?i)(?<![^\s,;/|])(?:{_WORD} \d+|(?:\d+{_TO})?\d+(?:{_ENDING}|(?=[:=])))"
    rf"(?:{_TO}\d+{_ENDING})?(?: {_WORD})?[ :=–—-]+"
    rf"(?:[^\d,;]{{0,40}}{MONEY} ?)?\d[\d.,]*+(?![^\W\d_km])"
)
_PRIZE_FIRST = re.compile(rf"(?i)((?:{MONEY})?{DIGITS}\S?) (?:for|to) (\d+{_ENDING})")
_REPEATED = re.compile(r"(?i)(\d{1,6}) ?(?:[x×]|winners?\b[ :=-]*) ?(.+)|(.+?) ?[x×] ?(\d{1,6})")


def numbered(text: str) -> str:
    """The text with "2." in place of a leading "Second" or "Runner-up"."""
    word = _ORDINAL.match(text)
    return f"{word.lastindex}.{text[word.end() :]}" if word else text


def from_format(blank: TextTable, lines: list[str]) -> list[TextTable]:
    """The lines whose commas part no columns: prose, or the falling list 500,300,200."""
    texts = [line.strip(' \t",;') for line in lines]
    filled = list(filter(None, texts))
    if len(filled) == 1 and re.fullmatch(r"[1-9]\d{0,14}(?:,[1-9]\d{0,14})+", filled[0]):
        prizes = filled[0].split(",")
        is_list = prizes == sorted(prizes, key=int, reverse=True)
        return [blank.of((1, (prize,)) for prize in prizes)] if is_list else []
    for text in filled[:SAMPLE]:
        headings = [cell for cell in re.split("[\t|;,]|  ", text) if not re.search(r"\d", cell)]
        if {"place", "prize"} <= set(map(blank.subject.role, headings[:MAX_COLUMNS])):
            break
        places, rest = _parts(text) or ("", "")
        is_prose = _IS_MARKED(places) and rest[:1] in " :" and not re.search("[\t|;]|  ", rest)
        if (is_prose and prizes_in(rest)) or len(_entries(text)) > 1:
            return [from_text(blank.of(enumerate(zip(texts), 1)))]
    return []


def from_text(table: TextTable) -> TextTable:
    """Whole lines as places and prizes; or, if no line has first place, as a list of prizes."""
    table.check_length()
    entries = zip(table.lines, map(_entries, table.column(0)), strict=True)
    table = table.of(
        ((n, (text,)) for n, texts in entries for text in texts), table.name, table.unit
    )
    texts = table.column(0)
    found = {i: parts for i, text in enumerate(texts) if (parts := _parts(text))}
    found = {i: found[i] for i in sorted(found.keys() - _titles(found))}
    if not _has_places(texts, found):
        return _listed(table)
    if all(re.search(rf"[^\W\d] {_first(place)} ", rest) for place, rest in found.values()):
        # Player 1, Player 2: the numbers are part of the names
        found = {i: (p, rest.replace(f" {_first(p)} ", " ", 1)) for i, (p, rest) in found.items()}
    rests = [without_remarks(rest)[0] for _, rest in found.values() if prizes_in(rest)]
    common = (n for n in NOTATIONS if 2 * len(list(filter(n.search, rests))) >= len(rests))
    notation = next(common, NOTATIONS[-1])
    rows = [
        _row(table, i, *found[i], notation) if i in found else (text,)
        for i, text in enumerate(texts)
    ]
    return replace(table, rows=rows, header=("place", "prize"))


def _titles(found: dict[int, tuple[str, str]]) -> Iterator[int]:
    """The lines such as "25 players, $40 buy-in", whose number follows that of no place."""
    numbers = {0, *(int(n) for places, _ in found.values() for n in re.findall(r"\d+", places))}
    for i, (places, rest) in found.items():
        is_title = mentions_event(rest) or (i == 0 and re.match(r" ?[^\W\d]{3}", rest))
        is_stray = places.isdecimal() and int(places) - 1 not in numbers
        if (is_title and is_stray) or re.match(r"(?i) annual\b", rest):
            yield i


def _has_places(texts: list[str], found: dict[int, tuple[str, str]]) -> bool:
    """Whether the lines start with places, and not with the thousands of 1 500 or 1 x $500."""
    places = [places for places, rest in found.values() if prizes_in(rest)]
    if any(_IS_MARKED(each) and _first(each) == 1 for each in places):
        return True
    if any(re.match(r"(?i)\d+ ?(?:[x×] ?\W?\d|winners)", text) for text in texts):
        return False
    is_spaced = any(re.fullmatch(r"\d+(?: \d{3})+\D*", text) for text in texts)
    return places[:2] == ["1", "2"] or ("1" in places and not is_spaced)


def _entries(line: str) -> list[str]:
    """A line, or its parts if it holds several places: "1st $300, 2nd $180"."""
    line = _PRIZE_FIRST.sub(r"\2 \1", line) if len(line) <= MAX_CELL_LENGTH else line
    line = re.sub(r",(?=\d\d?(?:st|nd|rd|th)\b)", ", ", line)
    starts = [entry.start() for entry in _ENTRY.finditer(line)]
    if len(starts) < 2 and not (starts and re.fullmatch(r"\D+: *", line[: starts[0]])):
        return [line]
    ends = [*starts[1:], None]
    return [line[start:end].rstrip(" \t,;./|") for start, end in zip(starts, ends, strict=True)]


def _parts(text: str) -> tuple[str, str] | None:
    """The places that a line starts with, and the rest. "3 - 500" is no span, as "3-5 100" is."""
    text = numbered(text) if len(text) <= MAX_CELL_LENGTH else ""
    span, place = (start.match(text) for start in _STARTS)
    if span and not prizes_in(without_remarks(rest := text[span.end() :])[0]):
        is_unpaid = rest.startswith(":") or not span["places"][-1].isdecimal()
        span = span if is_unpaid else None
    match = span or place
    return (match["places"], text[match.end() :]) if match else None


def _first(places: str) -> int:
    return int(re.findall(r"\d+", places)[0])


def _row(table: TextTable, index: int, places: str, rest: str, notation: re.Pattern[str]) -> Row:
    """The places of a line and its prize, with any remarks. Names are left out."""
    text, remarks = without_remarks(rest)
    prizes = notation.findall(text)
    if not prizes and is_amount(bare := text.strip(" :=–—-")):
        prizes = [bare]
    if len(prizes) > 1:
        problem = f"{quoted(prizes[0])} and {quoted(prizes[1])} may each be the prize"
        raise table.error(index, f"{problem}; keep one, or put the other in brackets")
    if prizes and (cut := re.search(rf'{re.escape(prizes[0])}[" ]*,[" ]*\d{{3}}\b', text)):
        raise table.error(index, f"a comma splits {quoted(cut[0])} in two; write it as one number")
    bounties = re.findall(rf"(?i)\b(?:{BOUNTY})\b", text)
    return places, " ".join([*prizes, *remarks, *bounties] if prizes else [text.strip(" :=–—-")])


def _listed(table: TextTable) -> TextTable:
    """A list of prizes on one line, or on a line each. "3 x $50" is three prizes."""
    lines = [i for i, text in enumerate(table.column(0)) if re.search(r"\d", text)]
    if len(lines) == 1 and not re.search(r"\d 0\d\d", text := table.cell(lines[0], 0)):
        cells = re.split(r",? +(?![/%€])| */ *", re.sub(r"^\D*: *|(?<=[x×]) | (?=[x×])", "", text))
        table = table.of(((table.lines[lines[0]], (c,)) for c in cells), table.name, table.unit)
    rows = []
    for line, text in zip(table.lines, table.column(0), strict=True):
        match = _REPEATED.fullmatch(text[:MAX_CELL_LENGTH])
        count, prize = (match[1] or match[4], match[2] or match[3]) if match else ("1", text)
        if match and prize.isdecimal():
            raise table.error(0, f"{quoted(text)} has two readings; mark the prize, as in 3 x $50")
        rows.append((line, (count, prize)))
    is_counted = any(count != "1" for _, (count, _) in rows)
    return replace(table.of(rows), header=("winners", "prize")) if is_counted else table
