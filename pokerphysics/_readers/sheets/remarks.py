"""What the text around a blind sheet says about the lengths of its levels and breaks."""

import re
from bisect import bisect
from itertools import accumulate

from pokerphysics._support.errors import InputError

from ..notes import listed, quoted
from ..table import MAX_CELL_LENGTH, TextTable, words
from ..times import lengths_in
from .blinds import LONGEST_LEVEL, is_break

_CLAUSE_END = re.compile(r"[;|]|\. |(?<!\d), |, (?!\d+(?:,| and|\W*$)|and \d)")
_ABOUT_LEVELS = re.compile(r"\b(?:levels?|blinds|rounds)\b")
_ABOUT_SOME = re.compile(
    r"\b(?:reg|regist\w+|late|first|last|after|until|from|levels? \d+ \d+|\d+ (?:to|and) \d+)\b"
)
_RANGE = re.compile(r"^\W*(?:level|round)s? (\d+) ?(?:(?:[-–]|to) ?(\d+)|\+|onwards?|and up)")
_EVERY = re.compile(r"\bevery ([1-9]\d*)(?:nd|rd|th)? (?:level|round)s?\b")
_AFTER = re.compile(r"\bafter (?:level|round)s? (\d+(?:(?:,|,? and| &) ?\d+)*)(?![-–\d])")


class Remarks:
    """The clauses of the titles and of the rows that are not levels, with the levels above each."""

    def __init__(self, table: TextTable, playing: list[int]) -> None:
        others = sorted(set(range(len(table.rows))) - set(playing))
        texts = [(title, 0) for title in table.titles]
        texts += [(" ".join(table.rows[i]).strip(), bisect(playing, i)) for i in others]
        self.table, self.levels = table, len(playing)
        self.clauses = [
            (clause[:MAX_CELL_LENGTH].lower(), below)
            for text, below in texts
            for clause in _CLAUSE_END.split(text)
        ]
        self.on_breaks = [
            text
            for text, below in self.clauses
            if below in (0, self.levels) and is_break(text)
            if lengths_in(text) or not re.search(r"\b(?:reg|late|re-?buy|re-?entr)", text)
        ]

    def level_lengths(self) -> list[float]:
        """The length of each level, if the remarks give just one.

        "20-minute levels" holds for all of them, or up to the next such line if it heads a section.
        "Levels 1-6: 30 minutes" holds for those named.
        """
        general: dict[int, float] = {}
        named: dict[int, float] = {}
        for text, below in self.clauses:
            if not (lengths := set(lengths_in(text))) or is_break(text):
                continue
            length, span = lengths.pop(), _RANGE.match(text)
            is_general = _ABOUT_LEVELS.search(words(text)) and not _ABOUT_SOME.search(words(text))
            if lengths or not (span or is_general) or not 1 <= length <= LONGEST_LEVEL:
                return []
            if span:
                covered = range(int(span[1]) - 1, min(int(span[2] or self.levels), self.levels))
                if any(named.setdefault(level, length) != length for level in covered):
                    return []
            elif general.setdefault(below % self.levels, length) != length:  # footer or title
                return []
        minutes, current = [], 0.0
        for level in range(self.levels):
            current = general.get(level, current)
            minutes.append(named.get(level, current))
        return minutes if all(minutes) else []

    def usual_break(self) -> float | None:
        """The length in "Breaks are 15 minutes", if no other is given."""
        general = [text for text in self.on_breaks if re.search(r"\bbreaks\b|\bevery\b", text)]
        lengths = set(filter(None, map(_break_length, general)))
        return lengths.pop() if len(lengths) == 1 else None

    def scheduled_breaks(self, minutes: list[float], default: float | None) -> list[float]:
        """The breaks of a sheet that has them only in words: "15-minute break every 4 levels"."""
        breaks = [0.0] * self.levels
        for clause in self.on_breaks:
            every, after = _EVERY.search(clause), _AFTER.search(clause)
            places = [int(n) for n in re.findall(r"\d+", after[1])] if after else []
            places = [*range(0, self.levels, int(every[1]))] if every else places
            timed = _timed_places(clause, minutes)
            places = places or timed or []
            is_partial = re.search(r"\b(?:until|first|last)\b", clause)
            places = [n for n in places if 0 < n < self.levels and not is_partial]
            if places and (length := _break_length(clause) or default):
                for level in places:
                    breaks[level - 1] = max(breaks[level - 1], length)  # dinner wins
                found = f"{length:g}-minute breaks after level {listed(places)}"
                self.table.note(f"took {found} from the text")
            elif default == 0 or timed == []:  # left out, or the sheet ends before the first
                continue
            elif places or _is_regular(clause):
                lack = "how long; give the minutes or" if places else "when; add rows, or give"
                option = self.table.options.name("break_minutes")
                raise InputError(f"{quoted(clause)} does not say {lack} 0 as {option}")
            elif re.search(r"\b(?:every|after|each)\b", clause):
                self.table.doubt(f"counted no time for {quoted(clause)}; add a row for each break")
        return breaks


def _is_regular(clause: str) -> bool:
    """Whether a clause sets breaks, unlike "colour up at every break"."""
    is_timed = _break_length(clause) and re.search(r"\b(?:every|after|each)\b", clause)
    return bool(is_timed or re.search(r"\bevery (?:\d|hour)", clause))


def _timed_places(clause: str, minutes: list[float]) -> list[int] | None:
    """The levels before the breaks of "every 2 hours", if none would fall within a level."""
    period = re.sub(r"^hour", "1 hour", clause.partition("every ")[2])
    if not (period[:1].isdecimal() and (lengths := lengths_in(period)) and lengths[0]):
        return None
    ends = list(accumulate(minutes))
    places = [level for level, end in enumerate(ends, 1) if end % lengths[0] == 0]
    return places if len(places) == ends[-1] // lengths[0] else None


def _break_length(clause: str) -> float | None:
    """The length of the break in a clause; not the two hours of "every 2 hours"."""
    lengths = lengths_in(re.sub(r"\b(?:every|after) \S+ ?\w*", "", clause))
    return lengths[0] if len(lengths) == 1 else None
