"""The levels in pasted lines such as "Level 4: 100/200, 20 min" or "25/50, 50/100, 75/150"."""

import re
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, zip_longest

from ..amounts import is_amount, rough_value
from ..notes import quoted
from ..patterns import DIGITS, amount_pattern, headings_in, set_off_counters, standalone
from ..table import MAX_CELL_LENGTH, SAMPLE, Subject, TextTable
from ..times import WITH_COLON, WITH_UNIT, has_colon, unit_of
from .blinds import are_blinds, is_break, pairs_in, rough_big_blind, spans_as_lengths

_Records = tuple[str, dict[int, dict[str, str]]]  # any line of headings, and each level's values

_ANTES = ("ante", "bb_ante")
_LINKS = ("l", "with", "a", "an", "for")
_NO_LEVEL = re.compile(  # "Levels 1-6: 30 minutes", or a date
    r"\W*(?:(?:level|round)(?:s \d| \d\d?[-–]\d\d?\b(?![-–,.]\d| ?/))|[0-3]?\d/[0-3]?\d/20\d\d\b)"
    r"|20\d\d-\d\d-\d\d(?! \d\d?:)|©",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[,;.(][^,;.(]*\blevels\b")
_LONE_VALUE = re.compile(
    rf"(?:(?:duration|length|time):? )?{WITH_UNIT}|(?:bb |big blind )?ante:? \S+", re.IGNORECASE
)
_PLAIN, _SPACED = (
    re.compile(
        rf"(?P<blinds>{standalone(f'{amount}(?: ?/ ?{amount}){{1,2}}')})"
        rf"|(?P<minutes>(?!\S*\d(?-i:M)\b){WITH_UNIT})|(?P<clock>{WITH_COLON})"
        rf"|(?P<number>{standalone(amount)}|(?<=[a-z])\d+\b)|(?P<dash>[-–—])"
        r"|(?P<word>(?:bb|big blind) ante(?= \d)|(?:small|big) blind|[^\W\d]+|\d\S*)",
        re.IGNORECASE,
    )
    for digits in (DIGITS, rf"(?:[1-9]\d? \d{{3}}(?: 000)?|[1-9]\d\d 000)(?!\d)|{DIGITS}")
    for amount in [amount_pattern(digits)]
)


@dataclass
class _Line:
    """The values on a line: those whose form or label gives their role, and the bare others."""

    named: dict[str, str] = field(default_factory=dict)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    remark: str = ""

    @property
    def has_blinds(self) -> bool:
        return bool(self.named.keys() & {"blinds", "big"}) or len(self.before) > 1

    def add(self, value: str, role: str | None) -> None:
        if role and role not in self.named:
            self.named[role] = value
        else:
            (self.after if "blinds" in self.named else self.before).append(value)

    def by_place(self) -> dict[str, str]:
        """Bare values count from the left before the blinds, and from the right after them."""
        before = {f"@{place}": value for place, value in enumerate(self.before)}
        after = {f"@{place}": value for place, value in enumerate(self.after, -len(self.after))}
        return before | self.named | after

    def under(self, roles: list[str]) -> dict[str, str]:
        """The values under headings with these roles, if they fit. The ante may be left out."""
        given = {*self.named, "other"}
        given |= {"small", "big"} if "blinds" in given else set()
        given |= {"time"} if "minutes" in given else set()
        free, values = [role for role in roles if role not in given], self.before + self.after
        if len(values) < len(free):
            free = [role for role in free if role not in _ANTES]
        has_blinds = "big" in {*free, *given} and not {"blinds", "stakes"} & {*free}
        if not has_blinds or len(values) != len(set(free)):
            return {}
        return dict(zip(dict.fromkeys(free), values, strict=True)) | self.named


def several_on_a_line(blank: TextTable, lines: list[str]) -> list[TextTable]:
    """The table of lines that hold several levels each, if they rise across or down the page."""
    filled = [(n, line) for n, line in enumerate(lines, 1) if line.strip()]
    if len(filled) > SAMPLE or any(_is_header(line, blank.subject) for _, line in filled):
        return []
    table = blank.of((n, (_loosened(line),)) for n, line in filled)
    texts = spans_as_lengths(table, table.column(0))
    grid = [
        [(n, piece) for piece in _pieces(text)] for n, text in zip(table.lines, texts, strict=True)
    ]
    bigs = [[rough_big_blind(p[0]) for p in pairs_in(text)] for text in texts]
    bigs = [row for row in bigs if len(row) > 1]
    are_limits = len(bigs) > 1 and all(row[1:] == [2 * row[0]] for row in bigs)
    is_one_level = any(re.match(r"\D*(?:\d[^\s/]* [-–] ){3}", t) for t in texts)  # 4 - 5 - 10 - 15
    if not bigs or is_one_level or (are_limits and bigs[0][1] == bigs[1][0]):
        return []
    across = [piece for row in grid for piece in row]
    down = [piece for column in zip_longest(*grid) for piece in column if piece]
    for pieces in (across, down):
        rising = [rough_big_blind(pair[0]) for _, text in pieces for pair in pairs_in(text)]
        if rising == sorted(rising):
            return [from_text(table.of((n, (text,)) for n, text in pieces))]
    return []


def _is_header(line: str, subject: Subject) -> bool:
    """Whether a line heads the columns of one level, or those of blocks that `headers` unfolds."""
    cells = re.split(r"[,;|\t]|  ", line)[:50]
    is_doubled = len(set(cells)) == 1  # "Level Blinds  Level Blinds" has no cells to unfold
    known = sum(map(bool, map(subject.role, cells)))
    return known > 1 and not is_doubled and not re.search(r"\d", line)


def _loosened(line: str) -> str:
    """The line with a space after each comma that ends a pair, as in 25/50,50/100."""
    pair = re.compile(r"(?<!\d)(\d{1,9})[/-]\W?(\d{1,9}),(?=\W?[1-9])")
    return pair.sub(lambda m: m[0] + " " * (0 < int(m[1]) <= int(m[2])), line.replace("\t", "  "))


def _pieces(text: str) -> list[str]:
    """A line cut before each level: before its pair, or its label if the first pair has one."""
    pairs = pairs_in(text)
    if len(pairs) < 2:
        return [text.strip(' ",;|')]
    label = re.compile(r"(?i)(?:(?:level|round|lvl|l) ?)?\d[\d.,:]*+")
    count = len(label.findall(text[: pairs[0].start()]))
    cuts = []
    for before, pair in pairwise(pairs):
        labels = [found.start() for found in label.finditer(text, before.end(), pair.start())]
        cuts.append(labels[-count] if 0 < count <= len(labels) else pair.start())
    cuts += [pairs[0].start()] if cuts[0] == pairs[1].start() else []
    cuts += [remark.start() for remark in _REMARK.finditer(text, pairs[-1].end())]
    pieces = (text[a:b].strip(' ",;|>→-.') for a, b in pairwise([0, *sorted(cuts), len(text)]))
    return list(filter(None, pieces))


def from_text(table: TextTable) -> TextTable:
    """The table of whole lines as columns. A line that is no level goes into a column of notes."""
    table = _joined(table)
    texts = spans_as_lengths(table, table.column(0))
    lines = _lines(table, set_off_counters(texts, [text for text in texts if not is_break(text)]))
    levels = {i: line for i, line in enumerate(lines) if line.has_blinds}
    if not levels:
        return table
    first = min(levels)
    for i in set(range(first, max(levels))) - levels.keys():
        has_blinds = any(rough_value(pair[1]) >= 25 for pair in pairs_in(texts[i]))
        if has_blinds and not is_break(texts[i]):
            problem = f"blinds are mixed with other text in {quoted(texts[i])}"
            cause = "as when a page's columns run together"
            raise table.error(i, f"{problem}, {cause}; keep only the levels, one on each line")
    headings, records = _headed(texts[:first], levels, table.subject) or _unheaded(table, levels)
    fullest = sorted(records.values(), key=len, reverse=True)
    keys = list(dict.fromkeys(key for record in fullest for key in record))
    clock = next((key for key, value in fullest[0].items() if has_colon(value)), "")
    for i in set(range(first, len(lines))) - levels.keys():  # "19:40 Break"
        if is_break(texts[i]):
            records[i] = {clock: next(filter(has_colon, lines[i].before), "")}
    is_meant = re.compile(r"\W?\d\S*[ /]+\W?\d").match  # as a level, though it could not be read
    for i, text in enumerate(texts):
        values = (records.get(i, {}).get(key, "") for key in keys)
        table.rows[i] = (*values, levels[i].remark if i in levels else text)
    titles = (i for i in range(first) if _NO_LEVEL.match(texts[i]) or not is_meant(texts[i]))
    table.titles = tuple(zip(table.lines[:first], texts, strict=False))
    table.skip(titles, "titles")
    unit = unit_of(headings) or ""
    names = {"minutes": unit if unit == "minutes" else f"duration {unit}", "time": f"time {unit}"}
    header = (*("" if key[0] == "@" else names.get(key, key).strip() for key in keys), "notes")
    return replace(table, header=header)


def _joined(table: TextTable) -> TextTable:
    """The table with lines such as "Ante: 25" or "20 min" put behind the blinds above them."""
    texts = table.column(0)
    lone = {i for i, text in enumerate(texts) if _LONE_VALUE.fullmatch(text)}
    starts = {i for i, text in enumerate(texts) if pairs_in(text) or is_break(text)}
    if len(lone) < 2 or not starts or min(starts) - 1 in lone:
        return table
    kept: list[int] = []
    for i, text in enumerate(texts):
        if i in lone and kept and kept[-1] in starts:
            table.rows[kept[-1]] = (f"{table.rows[kept[-1]][0]} {text}",)
        else:
            kept.append(i)
    return table.only(kept)


def _lines(table: TextTable, texts: list[str]) -> list[_Line]:
    """Each line's values. Spaces group digits from the first 1 000 on, since blinds only rise."""
    lines = []
    spaced = accumulate((bool(re.search(r"\d 000\b", text)) for text in texts), max)
    for i, (text, is_spaced) in enumerate(zip(texts, spaced, strict=True)):
        if len(pairs_in(text)) > 4 or len(re.findall(r"(?<!\S)\d+(?!\S)", text)) > 16:
            problem = "it holds many levels, as when a table's columns run together in pasting"
            raise table.error(i, f"{problem}; put each level on a line of its own")
        matches = (_SPACED if is_spaced else _PLAIN).finditer(text[:MAX_CELL_LENGTH])
        tokens = _with_dashed_pair([(m.lastgroup or "", m[0], m.start()) for m in matches])
        lines.append(_Line() if _NO_LEVEL.match(text) else _parse(text, tokens, table.subject))
    return lines


def _with_dashed_pair(tokens: list[tuple[str, str, int]]) -> list[tuple[str, str, int]]:
    """The tokens with the first "100 - 200" that may be blinds as one; not "Level 10 - 25"."""
    kinds, values = [token[0] for token in tokens], [rough_value(token[1]) for token in tokens]
    starts = [i for i in range(len(tokens)) if kinds[i : i + 3] == ["number", "dash", "number"]]
    starts = [i for i in starts if are_blinds(values[i], values[i + 2])]
    if "blinds" in kinds or not starts:
        return tokens
    i = starts[len(starts) > 1 and starts[0] == kinds.index("number") and values[starts[0]] < 25]
    pair = ("blinds", f"{tokens[i][1]}/{tokens[i + 2][1]}", tokens[i][2])
    return [*tokens[:i], pair, *tokens[i + 3 :]]


def _parse(text: str, tokens: list[tuple[str, str, int]], subject: Subject) -> _Line:
    """The values up to the first remark; none if the line opens with words that no level has."""
    line, label = _Line(), None
    for (kind, word, start), (_, following, _) in pairwise([*tokens, ("", "", 0)]):
        role = subject.role(word) if kind == "word" else None
        is_prose = kind == "word" and role in (None, "other") and word.lower() not in _LINKS
        is_pause = is_break(following if kind == "minutes" else word)
        if is_pause or (is_prose and (line.has_blinds or not (line.named or line.before))):
            return replace(line, remark=text[start:])
        if role in _ANTES and line.after and not is_amount(following):
            line.add(line.after.pop(), role)  # "25 ante"
        elif kind == "word":
            label = role if role not in ("other", "blinds", "stakes") else None
        elif kind != "dash" or (line.has_blinds and not line.named):  # a dash for no ante
            line.add(word, kind if kind in ("blinds", "minutes") else label)
            label = None
    return line


def _headed(titles: list[str], levels: dict[int, _Line], subject: Subject) -> _Records | None:
    """The levels under a line of headings, in which "BB Ante" may be one heading or two."""
    for text in (text for text in reversed(titles) if not re.search(r"\d", text)):
        for one_word in ((), ("blinds",), ("blinds", "bb_ante")):
            headings = headings_in(text, subject, one_word=one_word)
            roles = list(filter(None, map(subject.role, headings)))
            records = {i: line.under(roles) for i, line in levels.items()}
            if len(headings) > 1 and all(records.values()):
                return text, records
    return None


def _unheaded(table: TextTable, levels: dict[int, _Line]) -> _Records:
    most = max(len(line.before) for line in levels.values())
    for i, line in levels.items():
        if len(line.before) < most and not line.named.keys() & {"blinds", "big"}:
            problem = f"{quoted(table.rows[i][0])} has fewer numbers than other levels"
            raise table.error(i, f"{problem}; write 0 for no ante, or add a line of headings")
    return "", {i: line.by_place() for i, line in levels.items()}
