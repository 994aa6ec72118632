"""What the text around a blind sheet says about the lengths of its levels and breaks."""

import re
from bisect import bisect
from itertools import accumulate

from pokerphysics._support.errors import InputError

from ..notes import listed, quoted
from ..table import MAX_CELL_LENGTH, TextTable, words
from ..times import lengths_in
from .blinds import BREAK, LONGEST_LEVEL, is_break

_CLAUSE_END = re.compile(r"[;|]|\. |(?<!\d), |, (?!\d+(?:,| and|\W*$)|and \d)")
_ABOUT_LEVELS = re.compile(r"\b(?:levels?|blinds|rounds)\b")
_ABOUT_SOME = re.compile(
    r"\b(?:reg|regist\w+|late|first|last|after|until|from|levels? \d+ \d+|\d+ (?:to|and) \d+)\b"
)
_RANGE = re.compile(r"^\W*(?:level|round)s? (\d+) ?(?:(?:[-–]|to) ?(\d+)|\+|onwards?|and up)")
_EVERY = re.compile(r"\bevery (?:([1-9]\d*)(?:nd|rd|th)? )?(?:level|round)s?\b")
_MENTION = re.compile(  # of a break in passing: "colour up at every break"
    rf"\b(?:at|after|before|during|until|till|by|from|in|on|every) (?:[a-z]+ ){{0,2}}(?:{BREAK})\b"
)
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_AFTER = re.compile(r"\bafter (?:level|round)s? (\d+(?:(?:,|,? and| &) ?\d+)*)(?![-–\d])")


class Remarks:
    """The clauses of the titles and of the rows that are not levels, with the levels above each."""

    def __init__(self, table: TextTable, playing: list[int]) -> None:
        others = sorted(set(range(len(table.rows))) - set(playing))
        texts = [(line, title, 0) for line, title in table.titles]
        texts += [(table.lines[i], " ".join(table.rows[i]), bisect(playing, i)) for i in others]
        self.table, self.levels = table, len(playing)
        clauses = [
            (line, clause[:MAX_CELL_LENGTH].lower(), below)
            for line, text, below in texts
            for clause in _CLAUSE_END.split(text.strip())
        ]
        self.clauses = [(text, below) for _, text, below in clauses]
        self.on_breaks = {  # each in plain words, and as a message cites it
            _plain(text): f"{table.unit} {line}: {quoted(text)}"
            for line, text, below in clauses
            if below in (0, self.levels) and is_break(text)
            if lengths_in(text) or not re.search(r"\b(?:reg|late|re-?buy|re-?entr)", text)
        }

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
        for clause, cited in self.on_breaks.items():
            every, after = _EVERY.search(clause), _AFTER.search(clause)
            places = [int(n) for n in re.findall(r"\d+", after[1])] if after else []
            places = [*range(0, self.levels, int(every[1] or 1))] if every else places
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
                raise InputError(f"{cited} does not say {lack} 0 as {option}")
        return breaks


def _plain(clause: str) -> str:
    """The clause with "every 1 hour" for "each hour" or "hourly", and 4 for "four"."""
    clause = re.sub(r"\b(?:after )?(?:each|every)\b(?= \w)", "every", clause)
    clause = re.sub(r"\bevery hour\b|\bhourly\b(.*)", r"\1 every 1 hour", clause)
    number = rf"\b(?:{'|'.join(_NUMBERS)})\b"
    return re.sub(number, lambda word: str(_NUMBERS.index(word[0]) + 1), clause)


def _is_regular(clause: str) -> bool:
    """Whether a clause sets breaks, unlike "colour up at every break"."""
    is_about_them = _break_length(clause) or not _MENTION.search(clause)
    return bool(is_about_them and re.search(r"\b(?:every|after)\b", clause))


def _timed_places(clause: str, minutes: list[float]) -> list[int] | None:
    """The levels before the breaks of "every 2 hours", if none would fall within a level."""
    period = clause.partition("every ")[2]
    if not (period[:1].isdecimal() and (lengths := lengths_in(period)) and lengths[0]):
        return None
    ends = list(accumulate(minutes))
    places = [level for level, end in enumerate(ends, 1) if end % lengths[0] == 0]
    return places if len(places) == ends[-1] // lengths[0] else None


def _break_length(clause: str) -> float | None:
    """The length of the break in a clause; not the two hours of "every 2 hours"."""
    lengths = lengths_in(re.sub(r"\b(?:every|after) \S+ ?\w*", "", clause))
    return lengths[0] if len(lengths) == 1 else None
